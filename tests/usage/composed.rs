//! Steps composed in `steps.yaml`.

use crate::Desk;

pub const STEPS: &str = r#"steps:
  - step: <package> needs <count> tries because of "<reason>"
    means: |
      Given a project with 1 work package
      And the reviewer rejects <package> <count> times with "<reason>"
  - step: <package> gets there in the end
    means: |
      When the orchestrator runs
      Then <package> is finished
  - step: <package> is finished
    means: |
      Then the run succeeds
      And <package> is done
"#;

#[test]
fn values_pass_through_and_a_failure_names_the_inner_step() {
    let desk = Desk::new();
    desk.write("steps.yaml", STEPS);
    desk.verdicts(
        "rehearsal run",
        "",
        &[
            (
                r#"Given WP01 needs 2 tries because of 'a "Quote" <count>'
            Then WP01 gets there in the end
            And the implementer of WP01 was told 'a "Quote" <count>'"#,
                "passed",
            ),
            (
                "Given WP01 needs 3 tries because of \"x\"\nThen WP01 gets there in the end",
                "failed: in `the run succeeds` (steps.yaml:12)",
            ),
        ],
    );
}

#[test]
fn they_are_found_from_a_folder_below_and_listed() {
    let desk = Desk::new();
    desk.expect("rehearsal init", 0, &[]);
    desk.write("features/steps.yaml", STEPS);
    desk.write(
        "features/deep/a.feature",
        "Feature: A\nScenario: A\nGiven a project with 1 work package\nThen WP01 gets tehre in the end",
    );
    desk.expect("rehearsal check features/deep/a.feature", 2, &["gets there in the end`?"]);
    desk.expect("rehearsal steps tries", 0, &["Given <package> needs <count> tries"]);
}

#[test]
fn mistakes_in_them_show_even_if_no_scenario_uses_them() {
    let desk = Desk::new();
    desk.write("a.feature", "Feature: A\nScenario: A\nThen the file \"a\" exists");
    let doubling: String = (0..12)
        .map(|n| format!("  - step: level{n}\n    means: \"Then level{0}\\nAnd level{0}\"\n", n + 1))
        .collect();
    for (from, to, message) in [
        (
            "And <package> is done",
            "And <package> gets there in the end",
            "loop: `<package> is finished` -> `<package> gets there in the end` -> `<package> is finished`",
        ),
        ("run succeeds", "run suceeds", "steps.yaml:12: there is no step"),
        ("<count> times", "<cuont> times", "steps.yaml:2: `<count>` is never used"),
        (
            "step: <package> is finished",
            "step: <package> is done",
            "steps.yaml:10: there is such a step already",
        ),
        ("When the orchestrator runs", "the orchestrator runs", "steps.yaml:8: this is no step"),
        ("steps:\n", &format!("steps:\n{doubling}"), "at most 1000 steps"),
    ] {
        desk.write("steps.yaml", STEPS.replace(from, to));
        desk.expect("rehearsal check a.feature", 2, &[message]);
    }
}

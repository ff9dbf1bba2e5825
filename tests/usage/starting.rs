//! A newcomer's first ten minutes: `init`, `check`, `steps`, and a bug that is found.

use crate::Desk;

fn started() -> Desk {
    let desk = Desk::new();
    desk.expect("rehearsal init", 0, &["created  rehearsal.yaml"]);
    desk
}

#[test]
fn init_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("rehearsal.yaml", "mine");
    desk.expect("rehearsal init", 0, &["kept     rehearsal.yaml", "created  features/first.feature"]);
    assert!(desk.read("rehearsal.yaml") == "mine" && !desk.path("orchestrator.sh").exists());
}

#[test]
fn a_bug_planted_in_forty_lines_of_shell_is_found() {
    let desk = started();
    assert!(
        desk.read("orchestrator.sh").lines().count() <= 40
            && desk.read("rehearsal.yaml").lines().count() < 40
    );
    let run = "rehearsal run features built-in --name 'dead reviewer|Rejected work is done again before'";
    desk.expect(run, 0, &[" 0 failed, 0 skipped"]);
    desk.edit("orchestrator.sh", "REJECTED.\" || return", "REJECTED.\" || echo APPROVED >.state/answer");
    desk.expect(run, 1, &["approval-is-explicit: WP01 is marked done, but no reviewer approved it"]);
}

#[test]
fn the_trial_run_names_the_part_of_the_adapter_that_is_wrong() {
    let desk = started();
    let adapter = desk.read("rehearsal.yaml");
    for (from, to, part) in [
        ("project:\n", "project:\n  setup: \"false\"\n", "project"),
        ("bash ./orch", "bash -n ./orch", "commands.run"),
        (
            "project:\n",
            "project:\n  worktree: { branch: \"x/{{ wp.id }}\", folder: \".work/{{ wp.id }}\" }\n",
            "project.worktree",
        ),
        ("\"^Review\"", "\"^Check\"", "calls"),
        ("\"^Review\"", "\"^Implement\"", "calls"),
        ("\\nREJECTED", "\\nAPPROVED", "replies.reject"),
        ("say: APPROVED", "say: LGTM", "replies.approve"),
        ("lanes: { file: \".state/", "lanes: { file: \".status/", "state"),
        (
            "history: { file: \".state/{{ wp.id }}\"",
            "history: { file: \".state/{{ wp.id }}\", pattern: (done)",
            "state.history",
        ),
    ] {
        desk.write("rehearsal.yaml", &adapter);
        desk.edit("rehearsal.yaml", from, to);
        desk.expect("rehearsal check --subject", 2, &[&format!("`{part}` does not match")]);
    }
}

#[test]
fn a_misspelt_script_is_a_mistake_and_no_defect() {
    let desk = started();
    desk.edit("rehearsal.yaml", "commands:\n", "commands:\n  resume: bash ./orchestrater.sh\n");
    desk.expect("rehearsal run", 2, &["`./orchestrater.sh` is neither beside this file"]);
}

#[test]
fn what_cannot_apply_to_a_small_orchestrator_is_skipped() {
    let desk = started();
    desk.edit("rehearsal.yaml", "{{ reviewer.executable }}", "codex");
    let printed = desk.expect(
        "rehearsal run built-in --name 'One agent both|merge that meets|^A lone|and .* reviews$'",
        0,
        &["never uses `reviewer`", "merges as part of its run", "2 passed, 0 failed, 13 skipped"],
    );
    assert_eq!(printed.matches("\nskipped ").count(), 2, "one for each reason: {printed}");
}

#[test]
fn an_orchestrator_may_have_its_own_word_for_failure() {
    let desk = started();
    let run = "rehearsal run built-in --name 'Past the limit on reviews'";
    desk.edit("orchestrator.sh", "failed", "broken");
    desk.edit("rehearsal.yaml", "state:\n", "state:\n  names: { planned: planned, doing: doing, for-review: for-review, done: done, failed: broken }\n");
    desk.expect(run, 0, &["1 passed"]);
}

#[test]
fn steps_schemas_completions_and_help_are_there() {
    let desk = Desk::new();
    assert!(
        !desk.expect("rehearsal steps REJECTS", 0, &["Given the reviewer rejects WP01"]).contains("viewport")
    );
    desk.expect("rehearsal steps reveiwer", 2, &["did you mean `reviewer`?"]);
    for (kind, key) in [("adapter", "calls"), ("agent", "name"), ("baseline", "failures"), ("steps", "steps")]
    {
        desk.expect(&format!("rehearsal schema {kind} > schema.json"), 0, &[]);
        let schema = desk.json("schema.json");
        assert!(schema["properties"][key].is_object() && schema["additionalProperties"] == false, "{kind}");
    }
    desk.expect(
        "rehearsal completions bash > script && bash -n script && grep -e --fail-fast script",
        0,
        &[],
    );
    desk.expect("rehearsal run --help", 0, &["--shard <I/N>", "--html <FILE>"]);
}

#[test]
fn slips_in_a_baseline_are_named() {
    let desk = started();
    let entry = |scenario, check| format!("  - {{ scenario: {scenario}, check: {check}, reason: x }}\n");
    let entries = [
        entry("A breif git lock fails no work package", "runs-end"),
        entry("Only an approval approves", "runs-end"),
        entry("Rejected work is not merged", "aproval-is-explicit"),
        entry("Something in another file", "runs-end"),
    ];
    desk.write("known.yaml", format!("subject: my-orchestrator\nfailures:\n{}", entries.concat()));
    let hints =
        ["mean `A brief git lock", "mean `Only an approval approves (", "mean `approval-is-explicit`"];
    let printed = desk.expect("rehearsal run built-in --name '^A lone' --baseline known.yaml", 0, &hints);
    assert_eq!(printed.matches("warning: in the baseline").count(), 3);
}

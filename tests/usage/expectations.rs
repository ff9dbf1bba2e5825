//! Each `Then` step about orchestration, in a scenario where it must fail.

use rehearsal::spec::StepKind;
use rehearsal::steps::TOPICS;

use crate::Desk;

const ONE: &str = "Given a project with 1 work package\nWhen the orchestrator runs";
const TWO: &str =
    "Given a project with 2 work packages\nAnd a concurrency limit of 1\nWhen the orchestrator runs";
const REJECTED: &str =
    "Given a project with 1 work package\nAnd the reviewer always rejects WP01\nWhen the orchestrator runs";
const MERGED: &str =
    "Given a project with 1 work package\nWhen the orchestrator runs\nAnd the orchestrator merges";
const CYCLE: &str = "Given a project with these work packages:\n|id|depends on|\n|WP01|WP01|\nAnd every implementer is held\nWhen the orchestrator starts";
const CHAIN: &str = "Given a project with a chain of 2 work packages\nWhen the orchestrator runs";
const SUITE: &str = "Given a suite with the file \"a.feature\":\n```\nFeature: A\nScenario: A\nGiven a project with 1 work package\nThen the file \"a\" exists\n```\nWhen Rehearsal runs with \"run a.feature\"";

/// A variant of the reference or none, the steps before, the step, and what its failure says.
const ROWS: &[(&str, &str, &str, &str)] = &[
    ("", REJECTED, "the run succeeds", "it ended with exit 1"),
    ("", ONE, "the run fails", "it ended with exit 0"),
    (
        "",
        "Given a project with 2 work packages\nAnd WP01 and WP02 edit the same line\nWhen the orchestrator runs\nAnd the orchestrator merges",
        "the merge succeeds",
        "exit 1",
    ),
    ("", ONE, "the user is told of the cycle", "names no cycle"),
    ("", ONE, "the user is told that WP01 failed", "does not name WP01"),
    ("", ONE, "the orchestrator's output mentions \"sorry\"", "has no \"sorry\""),
    ("", REJECTED, "WP01 is done", "in the lane failed"),
    ("", ONE, "WP01 is not done", "in the lane done"),
    ("", ONE, "WP01 has failed", "in the lane done"),
    ("", REJECTED, "every work package is done", "in the lane failed"),
    ("", ONE, "WP01 is in the doing lane", "in the lane done"),
    ("", ONE, "WP01 was tried again or given up", "no call was made again"),
    ("", ONE, "the history of WP01 is \"doing, done\"", "planned, doing, for-review, done"),
    ("", ONE, "an error is recorded for WP01", "none is recorded"),
    ("", REJECTED, "the error recorded for WP01 mentions \"JSON\"", "rejected in all 3 reviews"),
    ("", ONE, "WP01 was implemented 2 times", "was called once"),
    ("", REJECTED, "WP01 was implemented at most 2 times", "was called 3 times"),
    ("", REJECTED, "WP01 was reviewed once", "was called 3 times"),
    ("", ONE, "WP01 has not started", "was called once"),
    ("", ONE, "no agent was called", "claude was called to implement WP01"),
    ("", TWO, "WP01 started after WP02 was approved", "started before"),
    ("", TWO, "WP01 started after WP02 had finished", "started before"),
    ("branches-from-the-target", CHAIN, "WP02 started with the files of WP01", "without the files of WP01"),
    ("", ONE, "the implementer of WP01 was told \"hurry\"", "does not hold these words"),
    ("", ONE, "the implementer of WP01 was not told \"Add one line\"", "holds these words"),
    ("", CYCLE, "every check holds", "no agent was called"),
    (
        "kills-only-the-agent",
        "Given a project with 1 work package\nAnd the reviewer of WP01 leaves a detached child\nWhen the orchestrator runs",
        "no agent is left running",
        "still running",
    ),
    ("", CYCLE, "the implementer of WP01 is still running", "the run ended before"),
    (
        "",
        "Given a project with 3 work packages\nAnd every implementer is held\nWhen the orchestrator starts",
        "2 implementers are running at once",
        "at once: 3",
    ),
    (
        "shares-one-worktree",
        TWO,
        "every work package has its commits in a worktree of its own",
        "in the worktree of WP01",
    ),
    ("", ONE, "all work is on the target branch", "main lacks"),
    ("", ONE, "the work on WP01 is on the target branch", "main lacks"),
    ("", MERGED, "no work on WP01 is on the target branch", "main holds"),
    (
        "removes-dirty-worktrees",
        "Given a project with 1 work package\nAnd the implementer of WP01 leaves its work uncommitted every time\nWhen the orchestrator runs",
        "the work on WP01 can still be found",
        "no file, branch or stash",
    ),
    (
        "wipes-leftover-worktrees",
        "Given a project with 1 work package\nAnd a worktree for WP01 is left over\nWhen the orchestrator runs",
        "the user's own work can still be found",
        "half-done.txt is gone",
    ),
    (
        "",
        "Given a project with 1 work package\nWhen another scenario runs from the same fixture",
        "neither scenario sees the other's work",
        "has done no work",
    ),
    (
        "",
        "Given a project with 1 work package\nWhen the user runs \"echo x > .git/FETCH_HEAD\"",
        "a checkpoint of the run restores it exactly",
        "the copy differs",
    ),
    (
        "",
        "Given a project with 1 work package\nWhen the user runs \"{ pwd; head -c1 /dev/zero; } > binary\"",
        "a restore that fails part-way names its step and leaves nothing",
        "step `relocate`",
    ),
    ("", SUITE, "Rehearsal exits with 0", "it ended with exit 1"),
    ("", SUITE, "Rehearsal reports \"1 passed\"", "0 passed"),
    ("", SUITE, "Rehearsal leaves no process or file behind", "folders left: 1"),
    ("", SUITE, "the folder that Rehearsal kept holds \"CORRUPT\"", "no kept folder"),
];

const TITLES: [&str; 8] = [
    "Checkpoints",
    "Holding agents",
    "Running the orchestrator",
    "Lanes and state",
    "Agent calls",
    "Work in git",
    "Two scenarios at once",
    "Rehearsal's own verdicts",
];

#[test]
fn each_step_fails_where_it_should() {
    let desk = Desk::new();
    for variant in ROWS.iter().map(|row| row.0).collect::<std::collections::BTreeSet<_>>() {
        let rows: Vec<_> = ROWS.iter().filter(|row| row.0 == variant).collect();
        let scenarios =
            rows.iter().map(|(_, before, step, _)| format!("Scenario: {step}\n{before}\nThen {step}\n"));
        desk.write("rows.feature", format!("Feature: Rows\n{}", scenarios.collect::<String>()));
        desk.write("subject.yaml", crate::reference_adapter(variant));
        desk.expect(
            "rehearsal run rows.feature --subject subject.yaml --json rows.json",
            1,
            &[&format!("0 passed, {} failed", rows.len())],
        );
        for result in desk.json("rows.json")["scenarios"].as_array().unwrap() {
            let (_, _, step, words) = rows.iter().find(|row| result["name"] == row.2).unwrap();
            let own = result["findings"].as_array().unwrap().iter().find(|finding| finding["check"] == *step);
            assert!(
                own.is_some_and(|finding| finding["message"].as_str().unwrap().contains(words)),
                "{step}: {}",
                result["reason"]
            );
        }
    }
}

#[test]
fn each_step_has_a_row() {
    let topics: Vec<_> = TOPICS.iter().filter(|topic| TITLES.contains(&topic.title)).collect();
    let steps = topics.iter().flat_map(|topic| topic.steps).filter(|step| step.kind == StepKind::Then);
    assert_eq!((topics.len(), steps.count()), (TITLES.len(), ROWS.len()));
}

#[test]
fn a_turn_or_hold_that_never_fires_fails_the_scenario() {
    Desk::new().verdicts(
        "rehearsal run",
        "Given a project with a chain of 2 work packages\nAnd the reviewer always rejects WP01",
        &[
            ("And the reviewer rejects WP02 once\nWhen the orchestrator runs\nThen the run fails", "failed: this never happened"),
            ("And the implementer of WP01 also says \"a\" 4 times\nWhen the orchestrator runs\nThen the run fails", "failed: this happened only 3 of 4"),
            ("And the reviewer of WP02 is held\nWhen the orchestrator starts\nThen the run fails", "failed: this never happened"),
        ],
    );
}

#[test]
fn a_scenario_that_cannot_test_what_it_says_is_refused() {
    let desk = Desk::new();
    for (steps, cause) in [
        ("Then WP01 is done", "has not been started"),
        (
            "When the orchestrator runs\nAnd a concurrency limit of 2\nThen WP01 is done",
            "would have no effect",
        ),
        (
            "When the orchestrator runs\nAnd the reviewer rejects WP01 once\nThen WP01 is done",
            "does not run after it",
        ),
        (
            "And the reviewer always rejects WP01\nAnd the reviewer rejects WP01 once\nWhen the orchestrator runs\nThen WP01 is done",
            "could never happen",
        ),
        ("And the reviewer rejects WP01 0 times\nWhen the orchestrator runs\nThen WP01 is done", "0 times"),
        ("And every reviewer is held\nWhen the orchestrator runs\nThen WP01 is done", "wait for ever"),
        ("When the orchestrator starts\nThen 1 implementer is running", "only held agents"),
        ("When the orchestrator runs\nThen the orchestrator merges", "tests anything"),
        ("When the orchestrator runs\nThen the merge succeeds", "there was no merge"),
        ("When the orchestrator runs\nThen the implementer of WP01 was told \"\"", "tests nothing"),
        ("When the orchestrator runs\nThen WP01 is done\n| WP02 |", "would be ignored"),
        ("When the orchestrator runs\nThen WP01 is in the finnished lane", "there is no `finnished`"),
        (
            "And the implementer is claud\nWhen the orchestrator runs\nThen WP01 is done",
            "did you mean `claude`?",
        ),
        ("And the checkpoint \"review-pendng\"\nThen WP01 is done", "did you mean `review-pending`?"),
    ] {
        desk.write(
            "a.feature",
            format!("Feature: A\nScenario: A\nGiven a project with 1 work package\n{steps}\n"),
        );
        desk.expect("rehearsal run a.feature", 2, &["a.feature:", cause]);
    }
}

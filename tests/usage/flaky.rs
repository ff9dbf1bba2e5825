//! `rehearsal flaky` on a scenario planted with each cause.

use crate::Desk;
use crate::runs::write_scenarios;

/// Makes the first try fail, so that one short run is enough to show the scenario as flaky.
const SPOIL: &str = "if mkdir $DESK/spoilt; then exit 1; fi";

#[track_caller]
fn expect_cause(desk: &Desk, cause: &str) {
    desk.expect("rehearsal run a.feature --retries 1 --jobs 1 --order written", 0, &[]);
    let printed = desk.expect("rehearsal flaky a.feature --json flaky.json", 1, &["1 flaky scenario in"]);
    let found = &desk.json("flaky.json")["flaky"][0];
    assert!(found["scenario"]["name"] == "planted" && found["cause"] == cause, "{printed}");
}

#[test]
#[ignore = "slow"]
fn a_scenario_that_trips_over_a_leftover_is_ordering() {
    let desk = Desk::new();
    write_scenarios(
        &desk,
        &[("litters", "touch $DESK/litter"), ("stable", "true"), ("planted", "! rm $DESK/litter")],
    );
    expect_cause(&desk, "ordering");
}

#[test]
#[ignore = "slow"]
fn a_scenario_that_wants_a_shared_lock_is_resource() {
    let desk = Desk::new();
    let planted = format!("{SPOIL}\nsleep 0.1\nflock -n $DESK/lock true");
    write_scenarios(&desk, &[("holds", "flock -s $DESK/lock sleep 0.5"), ("planted", &planted)]);
    expect_cause(&desk, "resource");
}

#[test]
#[ignore = "slow"]
fn a_scenario_that_allows_agents_too_little_time_is_timing() {
    let desk = Desk::new();
    write_scenarios(
        &desk,
        &[("planted", &format!("{SPOIL}\ntest $(($(date +%s%3N) - $(date -r plan.json +%s%3N))) -lt 1500"))],
    );
    let run =
        "Given a project with a chain of 2 work packages\nWhen the orchestrator runs\nAnd the user runs";
    desk.edit("a.feature", "When the user runs", run);
    expect_cause(&desk, "timing");
}

#[test]
#[ignore = "slow"]
fn a_scenario_that_expects_one_agent_to_finish_first_is_async() {
    let desk = Desk::new();
    let first = "test .git/refs/heads/work/WP01 -ot .git/refs/heads/work/WP02";
    // Left to themselves the two race, so the second try is made to pass.
    write_scenarios(&desk, &[("planted", &format!("{SPOIL}\nmkdir $DESK/spared || {first}"))]);
    desk.edit(
        "a.feature",
        "When the user runs",
        "Given a project with 2 work packages\nWhen the orchestrator runs\nAnd the user runs",
    );
    expect_cause(&desk, "async");
}

#[test]
#[ignore = "slow"]
fn a_failure_that_no_condition_brings_back_is_unknown() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("stable", "true"), ("planted", SPOIL)]);
    expect_cause(&desk, "unknown");
}

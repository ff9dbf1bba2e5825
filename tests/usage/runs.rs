//! Records, order, shards, retries and repeats.

use serde_json::Value;

use crate::{Desk, checkout};

/// Each scenario runs a line of shell, in which `$DESK` is the desk's folder.
pub fn write_scenarios(desk: &Desk, scenarios: &[(&str, &str)]) {
    let scenario = |(title, script): &(&str, &str)| {
        let (tag, name) = title.split_once(' ').unwrap_or(("", title));
        format!(
            "{tag}\nScenario: {name}\nWhen the user runs this script:\n```\n{script}\n```\nThen the command succeeds\n"
        )
    };
    let background =
        format!("Background:\nGiven the environment variable \"DESK\" is \"{}\"", desk.path("").display());
    desk.write(
        "a.feature",
        format!("Feature: A\n{background}\n{}", scenarios.iter().map(scenario).collect::<String>()),
    );
}

fn names(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|scenario| scenario["name"].as_str().unwrap()).collect()
}

const FAILS_ONCE: &str = "! mkdir $DESK/tried";

#[test]
fn the_record_has_its_provenance_and_no_secret() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("a", "cat $DESK/key; false")]);
    desk.write("key", "open-sesame-4711");
    let printed = desk.expect(
        "MY_API_KEY=open-sesame-4711 rehearsal run a.feature --seed 7 --json r.json --events e",
        1,
        &["[hidden]"],
    );
    assert!(!(printed + &desk.read("r.json") + &desk.read("e")).contains("sesame"));
    desk.expect("rehearsal report latest --json stored.json && false", 1, &["0 passed, 1 failed"]);
    let (record, stored) = (desk.json("r.json"), desk.json("stored.json"));
    assert!(record["id"] == stored["id"] && record["provenance"]["seed"] == 7);
    desk.edit("a.feature", "false", "true");
    desk.expect("rehearsal run a.feature --json edited.json", 0, &[]);
    let digest =
        |file: &str, of: &str| desk.json(file)["provenance"]["sha256"][of].as_str().unwrap().to_owned();
    assert!(
        digest("r.json", "features") != digest("edited.json", "features")
            && digest("r.json", "adapter") == digest("edited.json", "adapter")
    );
}

#[test]
fn critical_then_new_and_edited_then_recent_failures_run_first() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("a", "true"), ("b", "false"), ("c", "true"), ("@critical d", "true")]);
    desk.expect("rehearsal run a.feature", 1, &[]);
    write_scenarios(
        &desk,
        &[("a", "true"), ("b", "false"), ("c", "true; true"), ("@critical d", "true"), ("e", "true")],
    );
    desk.expect(
        "rehearsal run a.feature --jobs 1 --fail-fast --json r.json",
        1,
        &["1 scenario deferred:\n  a\n"],
    );
    assert_eq!(
        [names(&desk.json("r.json")["scenarios"]), names(&desk.json("r.json")["deferred"])],
        ["dceb", "a"]
    );
}

#[test]
fn a_seed_repeats_an_order_and_a_budget_defers_the_rest() {
    let desk = Desk::new();
    write_scenarios(&desk, &["a", "b", "c", "d", "e", "f"].map(|name| (name, "true")));
    let order = |flags: &str| {
        desk.expect(&format!("rehearsal run a.feature --jobs 1 --json r.json {flags}"), 0, &[]);
        names(&desk.json("r.json")["scenarios"])
    };
    assert!(
        order("--order random --seed 1") == order("--order random --seed 1")
            && order("--order random --seed 1") != order("--order written")
    );
    write_scenarios(&desk, &[("a", "sleep 0.2"), ("b", "true")]);
    assert_eq!(order("--order written --budget 100ms"), "a");
}

#[test]
fn shards_on_machines_with_different_pasts_join_into_the_whole() {
    let desk = Desk::new();
    write_scenarios(&desk, &["a", "b", "c", "d", "e", "f", "g"].map(|name| (name, "true")));
    desk.expect("rehearsal run a.feature --json all.json", 0, &[]);
    for flags in ["", "--durations all.json"] {
        for index in 1..=3 {
            let cache = if index == 1 { "" } else { "REHEARSAL_CACHE=$PWD/other" };
            desk.expect(
                &format!("{cache} rehearsal run a.feature --shard {index}/3 {flags} --json {index}.json"),
                0,
                &[],
            );
        }
        desk.expect("rehearsal report 3.json 1.json 2.json --junit all.xml", 0, &["7 passed, 0 failed"]);
        assert!(
            ["a", "b", "c", "d", "e", "f", "g"]
                .iter()
                .all(|name| desk.read("all.xml").contains(&format!("name=\"{name}\"")))
        );
    }
    desk.expect("rehearsal report 1.json 2.json", 2, &["shard 3/3 of reference is missing"]);
    desk.expect("rehearsal report 1.json 2.json 2.json 3.json", 2, &["given twice"]);
}

#[test]
fn a_pass_on_retry_is_flaky_everywhere() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("a", FAILS_ONCE), ("b", "true")]);
    desk.expect(
        "rehearsal run a.feature --retries 2 --junit r.xml",
        0,
        &["flaky   a", "failed 1 of 2 tries", "1 scenario flaky"],
    );
    assert_eq!(desk.read("r.xml").matches("<flakyFailure").count(), 1);
    desk.expect(
        "rehearsal flaky a.feature --tries 0",
        1,
        &["failed 1 of 2: a rate of 0.50", "1 flaky scenario in 1 stored run"],
    );
}

#[test]
fn repeats_of_parallel_work_agree_and_those_of_a_flaky_scenario_do_not() {
    let desk = Desk::new();
    desk.expect("rehearsal run built-in --tags @happy-path --repeat 3", 0, &[]);
    write_scenarios(&desk, &[("a", FAILS_ONCE)]);
    desk.expect(
        "rehearsal run a.feature --repeat 3",
        1,
        &["failed 1 of 3 tries", "1 scenario unstable, 0 allowed"],
    );
}

#[test]
fn compare_finds_a_new_failure_and_refuses_other_settings() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("a", "mkdir $DESK/once")]);
    desk.expect("rehearsal run a.feature --json first.json; rehearsal run a.feature", 1, &[]);
    desk.expect("rehearsal compare", 1, &["new failures (1):\n  a: passed -> failed"]);
    desk.expect("rehearsal compare latest first.json", 0, &["fixed (1):"]);
    desk.expect(
        "rehearsal run a.feature --timeout 9s; rehearsal compare",
        2,
        &["--timeout was not given in one and 9s"],
    );
    desk.expect("rehearsal compare a.feature latest", 2, &["a.feature is not a record"]);
}

/// A change to a check shows here. If it is meant, write the record anew with `replay --json`.
#[test]
fn real_histories_replay_to_their_stored_verdicts() {
    let desk = Desk::new();
    desk.write("r.json", std::fs::read(checkout().join("tests/usage/records/spec-kitty.json")).unwrap());
    desk.expect(
        "rehearsal replay r.json",
        1,
        &["today's checks give the stored verdicts", "dependencies-come-first"],
    );

    let mut record = desk.json("r.json");
    for scenario in record["scenarios"].as_array_mut().unwrap() {
        (scenario["status"], scenario["findings"], scenario["reason"]) =
            ("passed".into(), Value::Array(Vec::new()), Value::Null);
    }
    desk.write("r.json", record.to_string());
    desk.expect("rehearsal replay r.json", 1, &["new failures", "passed -> failed (dependencies-come-first"]);
}

#[test]
fn a_cache_that_cannot_be_written_and_a_closed_stdout_cost_no_verdict() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("a", "true")]);
    desk.expect("REHEARSAL_CACHE=/dev/null/cache rehearsal run a.feature", 0, &["was not kept", "1 passed"]);
    desk.expect("rehearsal run a.feature --json r.json | true", 0, &[]);
    assert_eq!(desk.json("r.json")["totals"]["passed"], 1);
    desk.expect("rehearsal run a.feature --json /dev/full", 2, &["cannot write /dev/full"]);
}

/// With a pipe for its scratch file, the store stops half-way through a large record.
#[test]
fn a_kill_during_a_write_loses_no_earlier_record() {
    let desk = Desk::new();
    write_scenarios(&desk, &[("a", "true")]);
    desk.expect("rehearsal run a.feature", 0, &[]);
    let kill = "scratch=$(echo $REHEARSAL_CACHE/runs/*)/.unfinished; mkfifo $scratch
        rehearsal run big.feature & exec 3<$scratch; head -c 100 <&3; kill -9 $!; wait $!; rm $scratch";
    desk.write("big.feature", desk.read("a.feature").replace("true", &": padding\n".repeat(10_000)));
    desk.expect(kill, 0, &["{\"format\":1"]);
    assert_eq!(desk.expect("rehearsal report --list", 0, &["1 passed"]).lines().count(), 1);
    desk.expect("rehearsal run a.feature && rehearsal compare", 0, &["no scenario changed"]);
}

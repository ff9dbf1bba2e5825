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
        ("./orchestrator.sh", "./other.sh", "commands.run"),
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

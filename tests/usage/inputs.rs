//! Feature files, adapters and agent files, as people really save them.

use crate::{Desk, checkout};

const FEATURE: &str = "features/first.feature";

fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.replace('\n', "  \r").into(),
        marked.clone().into(),
    ]
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let desk = Desk::new();
    desk.expect("rehearsal init", 0, &[]);
    desk.write(
        "fixtures/agents/mine.yaml",
        std::fs::read_to_string(checkout().join("fixtures/agents/claude.yaml")).unwrap(),
    );
    let files = [FEATURE, "rehearsal.yaml", "fixtures/agents/mine.yaml"]
        .map(|file| (file, encodings(&desk.read(file))));
    for index in 0..4 {
        files.iter().for_each(|(file, saved)| desk.write(file, &saved[index]));
        desk.expect("rehearsal run", 0, &["1 passed, 0 failed"]);
    }
}

#[test]
fn case_spacing_and_punctuation_in_steps_make_no_difference() {
    let desk = Desk::new();
    desk.expect("rehearsal init", 0, &[]);
    for (from, to) in [
        ("| id ", "| ID "),
        ("depends on", "Depends  On"),
        ("the reviewer rejects WP01", "The  Reviewer rejects wp01"),
        ("\"add a test\"", "“add a test”."),
        ("And WP02", "* WP02"),
    ] {
        desk.edit(FEATURE, from, to);
    }
    desk.expect("rehearsal run", 0, &["1 passed, 0 failed"]);
}

#[test]
fn every_mistake_in_every_file_shows_at_once_and_nothing_runs() {
    let desk = Desk::new();
    desk.expect("rehearsal init", 0, &[]);
    desk.edit(FEATURE, "the orchestrator runs", "the orchestrater runs");
    desk.edit(FEATURE, "Then the run", "then the run");
    desk.edit("rehearsal.yaml", "[review,", "[reveiw,");
    desk.edit("rehearsal.yaml", "settle:", "setle:");
    desk.write("fixtures/agents/mine.yaml", "nmae: mine\n");
    desk.write(
        "features/second.feature",
        "Feature: B\n  Scenario: B\n    a project with 1 work package\n    Then the file \"a\" exists",
    );
    let causes = [
        "first.feature:12: there is no step",
        "did you mean `the orchestrator runs`?",
        "first.feature:13: `then` is not a keyword",
        "second.feature:3: this reads as a step",
        "rehearsal.yaml:5: capabilities[0]: unknown value `reveiw`\n  did you mean `review`?",
        "unknown key `setle`\n  did you mean `settle`?",
        "mine.yaml:1: unknown key `nmae`",
    ];
    desk.expect("rehearsal check", 2, &causes);
    assert!(!desk.expect("rehearsal run", 2, &causes).contains("passed"));
}

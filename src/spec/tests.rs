//! Feature files as people write them, well and badly.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLEAN: &str = "@integration
Feature: Order
  Who wants what.

  Scenario: The second waits
    Given these work packages:
      | id   | depends on |
      | WP02 | WP01       |
    When it runs
    Then it ends
    And it is quiet
";

const OUTLINE: &str = "Feature: Sizes
  Background:
    Given <count> stays
  @fast
  Scenario Outline: Work
    When <count> run as <b>
    Then it ends
    @few
    Examples:
      | count |
      | 1     |
      | \\d    |
";

/// All that decides what runs.
fn meaning(text: &str) -> String {
    let scenarios = load("f", text.as_bytes()).unwrap().scenarios;
    let steps = scenarios.iter().flat_map(|scenario| &scenario.steps).map(|step| {
        let cells: Vec<_> = step.table.iter().flat_map(|table| &table.rows).map(|row| &row.cells).collect();
        (step.kind, &step.text, cells)
    });
    format!("{:?} {:?}", scenarios[0].tags, steps.collect::<Vec<_>>())
}

fn refusal(text: &str) -> String {
    crate::domain::join(load("f", text.as_bytes()).unwrap_err())
}

#[test]
fn harmless_differences_give_the_same_result() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n"),
        ("  ", "\t"),
        ("@integration", "\u{feff}# language: en \n@integration, # why"),
        ("Who wants what.", "Rules: few.\nExamples:\n* one\n* two\nWhen work is late,\nand only then."),
        ("waits\n", "waits\n  They wait.\n  The end.\n"),
        ("Scenario:", "Scenario :"),
        ("When it", "When\u{a0} it"),
        ("Then it", "Then: it"),
        ("And it", "* it"),
        ("on |\n", "on | # header\n|---|:--|\n|  |  |\n|\n"),
    ] {
        assert_eq!(meaning(&CLEAN.replace(from, to)), meaning(CLEAN), "{to}");
    }
}

#[test]
fn a_line_that_would_be_ignored_is_refused_once_with_its_cure() {
    for (from, to, expected) in [
        ("Scenario:", "Senario:", "f:5: `Senario` is not a keyword\n  did you mean `Scenario:`?"),
        ("Scenario:", "scenario:", "f:5: `scenario` is not a keyword"),
        ("Scenario:", "Scenario", "f:5: `Scenario` lacks its colon"),
        ("Feature:", "Faeture:", "f:2: `Faeture` is not a keyword"),
        ("Given", "given", "f:6: `given` is not a keyword\n  did you mean `Given`?"),
        ("Given", "Gvien", "f:6: `Gvien` is not a keyword"),
        ("Then", "Tehn", "f:10: `Tehn` is not a keyword\n  did you mean `Then`?"),
        ("And it is", "surely", "f:11: this line would be ignored: `surely quiet`"),
        ("WP01       |", "WP01 | WP03 |", "f:8: this row has 3 cells, and the first has 2"),
        ("WP01       |", "WP01 | WP03", "f:8: `WP03` is outside the table"),
        ("    Then", "    @slow\n    Then", "f:11: `@slow` tags nothing"),
        ("Then it", "And it", "f:5: this scenario has no `Then`"),
        ("quiet\n", "quiet\n\"\"\"\n", "f:12: this doc string is never closed"),
        ("quiet\n", "quiet\nBackground:\n", "f:12: a background out of place"),
        ("quiet\n", "quiet\nRule: none\n", "f:12: this rule has no scenario"),
        ("Who wants what.", "Given a\nWhen b", "f:3: these steps belong to no scenario"),
        ("Scenario:", "Scenario Outline:", "f:5: this outline has no examples"),
        (CLEAN, "", "f:1: this file has no scenario"),
    ] {
        let text = CLEAN.replace(from, to);
        assert!(refusal(&text).starts_with(expected), "{}", refusal(&text));
        assert_eq!(load("f", text.as_bytes()).unwrap_err().len(), 1, "{}", refusal(&text));
    }
}

#[test]
fn outlines_are_filled_in_named_and_tagged() {
    let scenarios = load("f", OUTLINE.replace("| count", "| Count").as_bytes()).unwrap().scenarios;
    let second = &scenarios[1];
    assert_eq!((second.name.as_str(), second.line, second.example_line), ("Work (\\d)", 5, Some(12)));
    assert_eq!(second.tags, ["@fast", "@few"]);
    assert_eq!([&second.steps[0].text, &second.steps[1].text], ["<count> stays", "\\d run as <b>"]);
}

#[test]
fn examples_that_test_nothing_are_refused() {
    assert!(refusal(&OUTLINE.replace("n <count> run", "n <cuont> run")).contains("did you mean `<count>`?"));
    assert!(refusal(&OUTLINE.replace("<count> run", "two run")).contains("`count` is never used"));
    assert!(
        refusal(OUTLINE.split("      | 1").next().unwrap()).starts_with("f:9: these examples have no rows")
    );
}

#[test]
fn equal_names_are_told_apart() {
    let text = format!("Feature: f\n{}", "Scenario: a\nThen b\n".repeat(3));
    let scenarios = load("f", text.as_bytes()).unwrap().scenarios;
    assert_eq!(crate::domain::join(scenarios.iter().map(|scenario| &scenario.name)), "a, a #2, a #3");
}

#[test]
fn doc_strings_lose_their_fence_media_type_and_margin() {
    let feature = load("f", b"Feature: f\nScenario: s\nThen a\n  ```json\n  # x\n\n   y\n  ```").unwrap();
    assert_eq!(feature.scenarios[0].steps[0].doc_string.as_deref(), Some("# x\n\n y"));
}

#[test]
fn limits_refuse_with_the_cause() {
    assert!(refusal(&format!("{OUTLINE}{}", "| 1 |\n".repeat(20_000))).contains("at most 20000 rows"));
    let bomb = OUTLINE.replace("<b>", &"<count>".repeat(2_000)).replace("\\d", &"x".repeat(100_000));
    assert!(refusal(&bomb).contains("128 MiB"));
    assert!(refusal(&format!("{CLEAN}{}", "zzzzzz\n".repeat(500))).contains("stopped reading after 100"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_lines_is_refused_or_loses_no_step(
        lines in prop::collection::vec(prop::sample::select(vec![
            "Scenario: s", "Senario: é", "Rule: r", "Background:", "Examples:", "Given marker", "Then marker",
            "then marker", "And <é> marker", "| é |", "| a | b", "@tag", "é\u{a0}prose", "# note", "",
        ]), 0..12)
    ) {
        let text = format!("Feature: f\nScenario: first\nThen marker\n{}", lines.join("\n"));
        if let Ok(feature) = load("f", text.as_bytes()) {
            let steps = feature.scenarios.iter().flat_map(|scenario| &scenario.steps).map(|step| step.line);
            let read: Vec<_> = steps.chain(feature.prose.iter().map(|(line, _)| *line)).collect();
            for (index, line) in text.lines().enumerate().filter(|(_, line)| line.contains("marker")) {
                prop_assert!(read.contains(&(index + 1)), "{line} was dropped from\n{text}");
            }
        }
    }
}

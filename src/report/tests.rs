//! What each writer makes of the same records.

use serde_json::Value;

use super::*;
use crate::records::samples::{broken, record, result};
use crate::records::{Status, Try};

const HOSTILE: &str = "<script>\"]]>&\u{1b}[2J\0";

fn feed(writer: &mut dyn Writer, record: &Record) {
    let started = Event::RunStarted { provenance: &record.provenance, total: record.scenarios.len() };
    let ended = record.scenarios.iter().map(Event::ScenarioEnded);
    [started]
        .into_iter()
        .chain(ended)
        .chain([Event::RunEnded(record)])
        .for_each(|event| writer.write(&event).unwrap());
}

fn terminal(record: &Record) -> String {
    let mut out = Vec::new();
    feed(&mut Terminal::plain(&mut out), record);
    String::from_utf8(out).unwrap()
}

fn written(record: &Record, choose: fn(&mut Outputs) -> &mut Option<std::path::PathBuf>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut outputs) = (folder.path().join("new/report"), Outputs::default());
    *choose(&mut outputs) = Some(path.clone());
    feed(&mut *outputs.writers().unwrap()[0], record);
    std::fs::read_to_string(path).unwrap()
}

fn mixed() -> Record {
    let failed_try = Try { status: Status::Failed, seconds: 1.0, reason: Some("late".into()), kept: None };
    record([
        ScenarioResult { output: Some(HOSTILE.into()), ..broken(HOSTILE, &["runs-end"]) },
        ScenarioResult { known: Some("no lock".into()), ..broken("Known", &["runs-end"]) },
        ScenarioResult { flaky: true, tries: vec![failed_try], ..result("Retried", Status::Passed) },
        result("No claude", Status::Unavailable),
        result("No merge", Status::Skipped),
    ])
}

#[test]
fn a_failure_tells_its_story() {
    let failure = broken("A killed reviewer approves nothing", &["approval-is-explicit"]);
    let mut record = record([ScenarioResult { kept: Some("/tmp/k3f9".into()), ..failure }]);
    record.seconds = 0.6;
    assert_eq!(
        terminal(&record),
        "1 scenario on mine, in stand-in mode
FAILED  A killed reviewer approves nothing    faults.feature:14
  approval-is-explicit: WP01 is marked done, but no reviewer approved it
    0.21s  claude  implement WP01  committed, exit 0
    0.48s  codex   review    WP01  killed by SIGKILL
    0.52s  state                   WP01 -> done
  kept:   /tmp/k3f9
  rerun:  rehearsal run faults.feature:14

failures: 1 defect, 0 for unavailable agents, 0 errors
mine in stand-in mode (no real agent ran), 0.6s
0 passed, 1 failed, 0 skipped
"
    );
}

#[test]
fn the_terminal_keeps_kinds_apart_and_control_characters_as_text() {
    let text = terminal(&mixed());
    assert!(!text.contains(['\u{1b}', '\0']) && text.contains("\\u{1b}[2J"));
    assert!(text.contains("flaky   Retried") && text.contains("failed 1 of 2 tries: late"));
    assert!(text.contains("failures: 1 defect, 1 known defect, 1 for unavailable agents, 0 errors"));
    assert!(text.ends_with("\n1 passed, 3 failed, 1 skipped\n"));
}

#[test]
fn ten_thousand_failures_stay_readable() {
    let failure = broken("", &["runs-end"]);
    let text =
        terminal(&record((0..10_000).map(|n| ScenarioResult { name: n.to_string(), ..failure.clone() })));
    assert!(text.lines().count() < 600 && text.contains("runs-end (10000)"));
}

#[test]
fn junit_fails_exactly_what_fails_the_run() {
    let xml = written(&mixed(), |outputs| &mut outputs.junit);
    assert!(xml.contains(r#"tests="5" failures="1" errors="1" skipped="2""#), "{xml}");
    assert!(xml.contains(r#"<testcase name="Retried" classname="Faults" time="1.0">"#), "{xml}");
    assert!(xml.contains(r#"<flakyFailure message="late""#));
    assert!(!xml.contains("<script>") && !xml.contains(['\u{1b}', '\0']));
    assert!(written(&record([]), |outputs| &mut outputs.junit).contains("<error message=\"nothing in"));
}

#[test]
fn the_record_reads_back_with_its_history() {
    let read: Record = serde_json::from_str(&written(&mixed(), |outputs| &mut outputs.json)).unwrap();
    assert_eq!((read.format, read.exit_code(), read.scenarios[0].name.as_str()), (1, 1, HOSTILE));
    assert_eq!(read.scenarios[0].history.as_ref().unwrap().calls().all().len(), 2);
}

#[test]
fn cucumber_json_shows_a_broken_check_as_a_failed_hook() {
    let features: Value =
        serde_json::from_str(&written(&mixed(), |outputs| &mut outputs.cucumber_json)).unwrap();
    assert_eq!(features[0]["description"], "Run on mine, in stand-in mode.");
    let elements = features[0]["elements"].as_array().unwrap().iter();
    let statuses: Vec<_> = elements.map(|element| &element["after"][0]["result"]["status"]).collect();
    assert_eq!(statuses, ["failed", "failed", "failed", "skipped", "passed"]);
}

#[test]
fn each_event_is_one_line_of_json() {
    let text = written(&mixed(), |outputs| &mut outputs.events);
    let events: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((events.len(), &events[6]["exit"]), (7, &Value::from(1)));
}

#[test]
fn a_path_that_cannot_be_written_fails_before_the_run() {
    let outputs = Outputs { junit: Some("/dev/null/report.xml".into()), ..Outputs::default() };
    assert_eq!(outputs.writers().err().unwrap().to_string(), "cannot write /dev/null/report.xml");
}

#[test]
fn the_page_keeps_markup_as_text_and_marks_the_broken_check() {
    let page = written(&mixed(), |outputs| &mut outputs.html);
    assert_eq!(page.matches("<script>").count(), 1);
    assert!(!page.contains(['\u{1b}', '\0']) && page.contains("&lt;script&gt;"));
    assert!(
        page.contains(r#"class="call review bad evidence""#) && page.contains("runs-end breaks here"),
        "{page}"
    );
}

#[test]
fn several_records_stand_side_by_side_with_their_requirements() {
    let tagged = |status| record([ScenarioResult { tags: vec!["@FR-011".into()], ..result("Same", status) }]);
    let mut page = Vec::new();
    html::write(&[tagged(Status::Passed), tagged(Status::Failed)], &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches(r#"<details class="scenario""#).count(), 1);
    assert!(page.contains("Subjects side by side") && page.contains(r#"<th scope="row">FR-011</th>"#));
}

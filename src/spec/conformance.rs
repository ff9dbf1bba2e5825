//! The parser alone, before our own rules, against the Gherkin project's test files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Scenario, StepKind, expand, parser};
use crate::input;

fn features(folder: &str) -> Vec<PathBuf> {
    let root =
        std::env::var("GHERKIN_TESTDATA").expect("GHERKIN_TESTDATA names the folder with good/ and bad/");
    let files = fs::read_dir(Path::new(&root).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let features: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "feature")).collect();
    assert!(!features.is_empty());
    features
}

fn listed(feature: &Path, kind: &str) -> Vec<Value> {
    let lines = fs::read_to_string(feature.with_extension(format!("feature.{kind}.ndjson"))).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn each(list: &Value, part: impl Fn(&Value) -> Value) -> Value {
    list.as_array().map_or(Value::Null, |items| items.iter().map(part).collect())
}

fn assert_same(scenario: &Scenario, pickle: &Value) {
    assert_eq!(json!(scenario.name), pickle["name"]);
    assert_eq!(json!(scenario.tags), each(&pickle["tags"], |tag| tag["name"].clone()));
    let steps = pickle["steps"].as_array().unwrap();
    // Gherkin leaves the background out of a scenario without steps, which our rules refuse anyway.
    let own_steps = scenario.steps.iter().any(|step| step.line > scenario.line);
    assert_eq!(if own_steps { scenario.steps.len() } else { 0 }, steps.len(), "{}", scenario.name);
    for (ours, theirs) in scenario.steps.iter().zip(steps) {
        assert_eq!(json!(ours.text), theirs["text"]);
        assert_eq!(json!(ours.doc_string), theirs["argument"]["docString"]["content"]);
        let rows =
            ours.table.as_ref().map(|table| table.rows.iter().map(|row| &row.cells).collect::<Vec<_>>());
        let cells = |row: &Value| each(&row["cells"], |cell| cell["value"].clone());
        assert_eq!(json!(rows), each(&theirs["argument"]["dataTable"]["rows"], cells));
        let kind = match ours.kind {
            StepKind::Given => "Context",
            StepKind::When => "Action",
            StepKind::Then => "Outcome",
        };
        assert!(theirs["type"] == kind || theirs["type"] == "Unknown", "{}", ours.text);
    }
}

#[test]
#[ignore = "needs GHERKIN_TESTDATA"]
fn good_files_give_their_listed_scenarios() {
    for path in features("good") {
        let file = path.display().to_string();
        let parsed = parser::parse(&file, &input::read(&path).unwrap());
        assert_eq!(parsed.errors, []);
        let scenarios = expand::scenarios(&file, &parsed.document, false).unwrap();
        let pickles = listed(&path, "pickles");
        assert_eq!(scenarios.len(), pickles.len(), "{file}");
        scenarios
            .iter()
            .zip(&pickles)
            .for_each(|(scenario, listed)| assert_same(scenario, &listed["pickle"]));
    }
}

#[test]
#[ignore = "needs GHERKIN_TESTDATA"]
fn bad_files_are_refused_at_their_line() {
    for path in features("bad") {
        let text = input::read(&path).unwrap();
        let errors = parser::parse("", &text).errors;
        let error = &listed(&path, "errors")[0]["parseError"];
        let line = error["source"]["location"]["line"].as_u64().unwrap() as usize;
        // Gherkin puts an unexpected end of file one line past the end.
        assert_eq!(errors[0].line, line.min(text.lines().count()), "{}", path.display());
    }
}

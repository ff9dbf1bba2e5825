//! Cucumber's JSON format, as Cucumber-JVM writes it. The checks that follow every scenario appear as an `after` hook.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{failure, summary};
use crate::records::{Record, ScenarioResult, Status, StepResult, StepStatus};

#[derive(Serialize)]
struct Feature<'a> {
    #[serde(flatten)]
    about: Value,
    #[serde(serialize_with = "one_at_a_time")]
    elements: Vec<&'a ScenarioResult>,
}

pub fn write(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let (subject, mode) = (summary::subject(&record.provenance), &record.provenance.mode);
    let features = record.by_feature().into_iter().map(|elements| {
        let about = json!({
            "uri": elements[0].file,
            "id": slug(&elements[0].feature),
            "keyword": "Feature",
            "name": elements[0].feature,
            "description": format!("{}\n\nRun on {subject}, in {mode} mode.", elements[0].narrative).trim_start(),
            "line": 1,
        });
        Feature { about, elements }
    });
    Ok(serde_json::to_writer(out, &features.collect::<Vec<_>>())?)
}

fn one_at_a_time<S: Serializer>(results: &[&ScenarioResult], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(results.iter().map(|result| element(result)))
}

fn element(result: &ScenarioResult) -> Value {
    let mut verdict = match result.status {
        Status::Passed if result.stale_baseline.is_none() => json!({"status": "passed"}),
        Status::Skipped => json!({"status": "skipped", "error_message": failure::details(result)}),
        _ => json!({"status": "failed", "error_message": failure::details(result)}),
    };
    verdict["duration"] = json!((result.seconds * 1e9) as u64);
    let tags = result.tags.iter().map(String::as_str).chain(result.flaky.then_some("@flaky"));
    json!({
        "id": format!("{};{}", slug(&result.feature), slug(&result.title())),
        "keyword": "Scenario",
        "type": "scenario",
        "name": result.title(),
        "description": result.description,
        "line": result.line,
        "tags": tags.map(|tag| json!({"name": tag})).collect::<Vec<_>>(),
        "steps": result.steps.iter().map(|each| step(each, result)).collect::<Vec<_>>(),
        "after": [{"match": {"location": "checks"}, "result": verdict}],
    })
}

fn step(step: &StepResult, scenario: &ScenarioResult) -> Value {
    let result = match step.status {
        StepStatus::Passed => json!({"status": "passed"}),
        StepStatus::Failed if scenario.status.is_failure() => {
            json!({"status": "failed", "error_message": scenario.reason.as_deref().unwrap_or_default()})
        }
        _ => json!({"status": "skipped"}),
    };
    let mut value = json!({"keyword": format!("{} ", step.keyword), "name": step.text, "line": step.line, "result": result});
    if !step.table.is_empty() {
        value["rows"] = step.table.iter().map(|cells| json!({"cells": cells})).collect();
    }
    if let Some(text) = &step.doc_string {
        value["doc_string"] = json!({"value": text, "line": step.line + 1});
    }
    value
}

fn slug(name: &str) -> String {
    name.to_lowercase().replace(' ', "-")
}

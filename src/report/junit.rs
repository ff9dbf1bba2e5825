//! JUnit XML, with Maven Surefire's elements for retries. Jenkins refuses what its schema does not list.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{failure, markup};
use crate::records::{Record, ScenarioResult, Status};

pub fn write(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let too_unstable = record.totals.unstable > record.max_unstable;
    let mut suites: Vec<_> = record
        .by_feature()
        .iter()
        .map(|results| {
            let cases = results.iter().map(|result| case(result, too_unstable)).collect();
            suite(&results[0].feature, Some(&results[0].file), cases)
        })
        .collect();
    let bare = |name: &str, outcome: &str, message: &str| json!({"name": name, "outcome": outcome, "type": outcome, "message": message, "seconds": 0.0});
    let deferred = record.deferred.iter().map(|scenario| bare(&scenario.to_string(), "skipped", "deferred"));
    let unfinished: Vec<_> =
        deferred.chain(record.fault().map(|fault| bare("the run", "error", fault))).collect();
    suites.extend((!unfinished.is_empty()).then(|| suite("Rehearsal", None, unfinished)));
    let started = humantime::format_rfc3339_seconds(record.started).to_string();
    let values = json!({"suites": suites, "seconds": record.seconds, "started": started, "provenance": record.provenance});
    markup::render("junit.xml", include_str!("junit.xml"), &values, out)
}

fn suite(name: &str, file: Option<&str>, cases: Vec<Value>) -> Value {
    let count = |outcome: &str| cases.iter().filter(|case| case["outcome"] == outcome).count();
    json!({
        "name": name,
        "file": file,
        "tests": cases.len(),
        "failures": count("failure"),
        "errors": count("error"),
        "skipped": count("skipped"),
        "seconds": cases.iter().filter_map(|case| case["seconds"].as_f64()).sum::<f64>(),
        "cases": cases,
    })
}

/// A case fails exactly when it fails the run, so a known failure is a skip.
fn case(result: &ScenarioResult, too_unstable: bool) -> Value {
    let outcome = match (result.exit_class(), result.status) {
        (2, _) => "error",
        (1, _) => "failure",
        _ if too_unstable && result.is_unstable() => "failure",
        (_, Status::Passed) => "",
        _ => "skipped",
    };
    let remarks = failure::remarks(result);
    let failed_tries: Vec<_> = result.tries.iter().filter(|other| other.status.is_failure()).collect();
    json!({
        "name": result.title(),
        "seconds": result.seconds,
        "outcome": outcome,
        "type": result.findings.first().map_or_else(|| result.label(), |finding| finding.check.clone()),
        "message": result.reason.iter().chain(&remarks).cloned().collect::<Vec<_>>().join("; "),
        "details": failure::details(result),
        "tries": failed_tries,
        "output": result.output,
    })
}

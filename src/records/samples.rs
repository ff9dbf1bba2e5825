//! Results and records for tests.

use super::{Provenance, Record, ScenarioResult, Status};
use crate::domain::{Finding, History};

pub fn result(name: &str, status: Status) -> ScenarioResult {
    ScenarioResult {
        name: name.into(),
        feature: "Faults".into(),
        file: "faults.feature".into(),
        line: 14,
        status,
        seconds: 1.0,
        ..ScenarioResult::default()
    }
}

pub fn broken(name: &str, checks: &[&str]) -> ScenarioResult {
    let message = "WP01 is marked done, but no reviewer approved it";
    let finding =
        |check: &&str| Finding { check: (*check).into(), message: message.into(), evidence: vec![1, 5, 7] };
    ScenarioResult {
        findings: checks.iter().map(finding).collect(),
        reason: Some(format!("{}: {message}", checks[0])),
        history: Some(killed_reviewer()),
        rerun: "rehearsal run faults.feature:14".into(),
        ..result(name, Status::Failed)
    }
}

pub fn record(results: impl IntoIterator<Item = ScenarioResult>) -> Record {
    let provenance = Provenance { subject: "mine".into(), mode: "stand-in".into(), ..Provenance::default() };
    let mut record = Record::new(provenance);
    results.into_iter().for_each(|result| record.push(result));
    record
}

/// WP01 is marked done although its reviewer was killed.
pub fn killed_reviewer() -> History {
    let call = |at, call, agent, role| {
        serde_json::json!({"at": at, "event": "call-started", "call": call, "agent": agent, "package": "WP01",
            "role": role, "folder": "", "lacks": []})
    };
    serde_json::from_value(serde_json::json!({
        "graph": {"WP01": [], "WP02": ["WP01"]},
        "limits": crate::domain::Limits::default(),
        "capabilities": ["review"],
        "events": [
            {"at": 0.0, "event": "run-started", "run": 0, "purpose": "run"},
            call(0.21, 0, "claude", "implement"),
            {"at": 0.3, "event": "worked", "call": 0, "work": {"marker": "m", "file": "f", "committed": true}},
            {"at": 0.4, "event": "answered", "call": 0, "meaning": "finished", "exit": 0},
            {"at": 0.4, "event": "call-ended", "call": 0},
            call(0.48, 1, "codex", "review"),
            {"at": 0.5, "event": "call-ended", "call": 1, "signal": "SIGKILL"},
            {"at": 0.52, "event": "lane-claimed", "package": "WP01", "lane": "done"},
        ],
    }))
    .unwrap()
}

//! One self-contained page that reads as the specification, with the results of one run or several.

mod graph;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::{Value, json};

use super::{failure, markup, story, summary};
use crate::records::{Record, ScenarioResult, Status};

/// Past this many, failures first, a scenario has its steps and its verdict but no evidence.
const MAX_ILLUSTRATED: usize = 500;
const MAX_OPEN: usize = 10;
const MAX_LINKS: usize = 25;

/// Tags such as `@FR-011` and `@US3.2`.
static REQUIREMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^@([A-Z]+-?)([0-9]+(?:\.[0-9]+)*)$").expect("a valid regex"));

/// A scenario, with its result in each record.
struct Row<'a> {
    first: &'a ScenarioResult,
    results: Vec<Option<&'a ScenarioResult>>,
}

impl Row<'_> {
    fn fails(&self) -> bool {
        self.results.iter().flatten().any(|result| result.status.is_failure() || result.exit_class() != 0)
    }

    fn labels(&self) -> Vec<String> {
        self.results.iter().map(|result| result.map_or("absent".to_owned(), ScenarioResult::label)).collect()
    }
}

pub fn write(records: &[Record], out: &mut dyn Write) -> io::Result<()> {
    let rows = rows(records);
    let mut failures_first: Vec<_> = (0..rows.len()).collect();
    failures_first.sort_by_key(|index| !rows[*index].fails());
    let illustrated: BTreeSet<_> = failures_first.iter().take(MAX_ILLUSTRATED).collect();
    let open: BTreeSet<_> =
        failures_first.iter().take(MAX_OPEN).filter(|index| rows[**index].fails()).collect();
    let numbered: Vec<_> = rows.iter().enumerate().collect();
    let stories = numbered.chunk_by(|a, b| a.1.first.file == b.1.first.file).map(|chunk| {
        let scenarios = chunk.iter().map(|(id, row)| scenario(*id, row, illustrated.contains(id), open.contains(id)));
        let first = chunk[0].1.first;
        let narrative: Vec<_> = first.narrative.split("\n\n").filter(|text| !text.is_empty()).collect();
        json!({"name": first.feature, "file": first.file, "narrative": narrative, "scenarios": scenarios.collect::<Vec<_>>()})
    });
    let tags = rows.iter().flat_map(|row| &row.first.tags).filter(|tag| !REQUIREMENT.is_match(tag));
    let values = json!({
        "runs": records.iter().map(run).collect::<Vec<_>>(),
        "stories": stories.collect::<Vec<_>>(),
        "tags": tags.collect::<BTreeSet<_>>(),
        "labels": rows.iter().flat_map(Row::labels).collect::<BTreeSet<_>>(),
        "requirements": requirements(&rows),
        "total": rows.len(),
        "style": include_str!("page.css"),
        "script": include_str!("page.js"),
    });
    markup::render("page.html", include_str!("page.html"), &values, out)
}

fn rows(records: &[Record]) -> Vec<Row<'_>> {
    let mut rows = IndexMap::new();
    for (column, record) in records.iter().enumerate() {
        for first in record.by_feature().into_iter().flatten() {
            let row = rows
                .entry(first.identity())
                .or_insert_with(|| Row { first, results: vec![None; records.len()] });
            row.results[column] = Some(first);
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| (&row.first.file, row.first.line));
    rows
}

fn run(record: &Record) -> Value {
    let agents = record.provenance.agents.iter();
    let real = agents.filter_map(|(agent, version)| Some(format!("{agent} {}", version.as_ref()?)));
    json!({
        "subject": summary::subject(&record.provenance),
        "mode": record.provenance.mode,
        "rehearsal": record.provenance.rehearsal,
        "agents": real.collect::<Vec<_>>(),
        "started": humantime::format_rfc3339_seconds(record.started).to_string().replace('T', " ").replace('Z', " UTC"),
        "seconds": format!("{:.1}", record.seconds),
        "totals": record.totals,
    "failures": summary::failures(&record.totals),
        "deferred": record.deferred.len(),
        "fault": record.fault(),
    })
}

fn scenario(id: usize, row: &Row, illustrated: bool, open: bool) -> Value {
    let failing = row.results.iter().flatten().find(|result| result.status.is_failure());
    let results = row.results.iter().map(|result| result.map(|result| outcome(result, illustrated)));
    json!({
        "id": id,
        "name": row.first.title(),
        "description": row.first.description,
        "tags": row.first.tags,
        "steps": failing.unwrap_or(&row.first).steps,
        "labels": row.labels(),
        "open": open,
        "results": results.collect::<Vec<_>>(),
    })
}

fn outcome(result: &ScenarioResult, illustrated: bool) -> Value {
    let history = result.history.as_ref().filter(|_| illustrated);
    let findings = result.findings.iter().map(|finding| {
        let proof = history.map(|history| story::lines(history, &finding.evidence).join("\n"));
        json!({"check": finding.check, "message": finding.message, "proof": proof})
    });
    let failed = result.status.is_failure();
    // A failed step mostly repeats the broken checks, which come before it.
    let checks = result.findings.iter().filter(|finding| crate::checks::is_named(&finding.check)).count();
    let marked = if checks > 0 { &result.findings[..checks] } else { &result.findings };
    json!({
        "label": result.label(),
        "seconds": format!("{:.2}", result.seconds),
        "findings": findings.collect::<Vec<_>>(),
        "reason": result.reason.as_ref().filter(|_| result.findings.is_empty() || result.status != Status::Failed),
        "remarks": failure::remarks(result),
        "timeline": history.and_then(|history| timeline::draw(history, marked)),
        "graph": history.and_then(graph::draw),
        "output": result.output.as_ref().filter(|_| failed && illustrated),
        "rerun": failed.then_some(&result.rerun),
    })
}

fn requirements(rows: &[Row]) -> Vec<Value> {
    let mut covering: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, row) in rows.iter().enumerate() {
        for (tag, parts) in row.first.tags.iter().filter_map(|tag| Some((tag, REQUIREMENT.captures(tag)?))) {
            let numbers: Vec<_> = parts[2].split('.').map(|number| number.parse::<u64>().ok()).collect();
            covering.entry((parts[1].to_owned(), numbers, &tag[1..])).or_default().push((id, row));
        }
    }
    let requirement = |((.., name), mut rows): ((_, _, &str), Vec<(usize, &Row)>)| {
        rows.sort_by_key(|(_, row)| !row.fails());
        let links = rows
            .iter()
            .take(MAX_LINKS)
            .map(|(id, row)| json!({"id": id, "name": row.first.title(), "labels": row.labels()}));
        json!({"name": name, "scenarios": links.collect::<Vec<_>>(), "more": rows.len().saturating_sub(MAX_LINKS)})
    };
    covering.into_iter().map(requirement).collect()
}

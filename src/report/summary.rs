//! The lines that close a run.

use indexmap::IndexMap;

use crate::domain::join;
use crate::records::{Provenance, Record, ScenarioResult, Totals};

const MAX_CAUSES: usize = 10;
const MAX_NAMES: usize = 3;
const MAX_DEFERRED: usize = 30;

/// The subject and its version.
pub fn subject(provenance: &Provenance) -> String {
    let version = provenance.subject_version.iter().map(|version| format!(" {version}"));
    provenance.subject.clone() + &version.collect::<String>()
}

pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// The failures by kind.
pub fn failures(totals: &Totals) -> String {
    let split = [
        Some(count(totals.defects, "defect")),
        (totals.known > 0).then(|| count(totals.known, "known defect")),
        Some(format!("{} for unavailable agents", totals.unavailable)),
        Some(count(totals.errors, "error")),
    ];
    join(split.into_iter().flatten())
}

/// Ends in `N passed, N failed, N skipped`.
pub fn lines(record: &Record) -> Vec<String> {
    let totals = &record.totals;
    let mut lines = causes(record);
    if !record.deferred.is_empty() {
        lines.push(format!("{} deferred:", count(record.deferred.len(), "scenario")));
        lines.extend(record.deferred.iter().take(MAX_DEFERRED).map(|scenario| format!("  {scenario}")));
        lines.extend(
            (record.deferred.len() > MAX_DEFERRED).then(|| "  and more, listed in the record".to_owned()),
        );
    }
    lines.extend(record.fault().map(|fault| format!("error: {fault}")));
    let mut say = |applies: bool, line: String| lines.extend(applies.then_some(line));
    say(
        totals.warnings > 0,
        format!("warning: {} skipped for what this machine lacks", count(totals.warnings, "scenario")),
    );
    say(
        totals.stale_baseline > 0,
        format!("the baseline is out of date for {}", count(totals.stale_baseline, "scenario")),
    );
    say(totals.flaky > 0, format!("{} flaky: both passed and failed", count(totals.flaky, "scenario")));
    say(
        totals.unstable > 0,
        format!("{} unstable, {} allowed", count(totals.unstable, "scenario"), record.max_unstable),
    );
    say(totals.failed > 0, format!("failures: {}", failures(totals)));
    let mode = &record.provenance.mode;
    let caveat = if mode == "stand-in" && record.provenance.agents.values().all(Option::is_none) {
        " (no real agent ran)"
    } else {
        ""
    };
    lines.push(format!("{} in {mode} mode{caveat}, {:.1}s", subject(&record.provenance), record.seconds));
    lines.push(totals.to_string());
    lines
}

/// The failures that fail the run, gathered by cause, so that thousands read as a few lines.
fn causes(record: &Record) -> Vec<String> {
    let mut causes: IndexMap<&str, Vec<&ScenarioResult>> = IndexMap::new();
    for result in
        record.scenarios.iter().filter(|result| result.status.is_failure() && result.known.is_none())
    {
        let check = result.findings.first().map(|finding| finding.check.as_str());
        let cause = check.or(result.reason.as_deref().and_then(|reason| reason.lines().next()));
        causes.entry(cause.unwrap_or("no reason given")).or_default().push(result);
    }
    if causes.values().flatten().count() < 2 {
        return Vec::new();
    }
    causes.sort_by(|_, a, _, b| b.len().cmp(&a.len()));
    let mut lines = vec!["failures by cause:".to_owned()];
    for (cause, results) in causes.iter().take(MAX_CAUSES) {
        lines.push(format!("  {cause:.160} ({})", results.len()));
        lines.extend(results.iter().take(MAX_NAMES).map(|result| format!("    {}", result.title())));
        lines.extend(
            (results.len() > MAX_NAMES).then(|| format!("    and {} more", results.len() - MAX_NAMES)),
        );
    }
    lines.extend(
        (causes.len() > MAX_CAUSES)
            .then(|| format!("  and {}", count(causes.len() - MAX_CAUSES, "other cause"))),
    );
    lines
}

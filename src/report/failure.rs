//! What went wrong in a scenario, as plain text.

use super::story;
use crate::records::{ScenarioResult, Status};

const OUTPUT_LINES: usize = 12;
const LINE_WIDTH: usize = 240;

/// What was broken and the events that prove it, then where to look next.
pub fn details(result: &ScenarioResult) -> String {
    let mut lines = Vec::new();
    let mut told: &[usize] = &[];
    for finding in &result.findings {
        lines.push(format!("{}: {}", finding.check, finding.message));
        // Findings that start from the same event tell the same story.
        if let Some(history) = result.history.as_ref().filter(|_| finding.evidence.first() != told.first()) {
            lines.extend(story::lines(history, &finding.evidence).iter().map(|line| format!("  {line}")));
            told = &finding.evidence;
        }
    }
    if result.findings.is_empty() || result.status != Status::Failed {
        lines.extend(result.reason.clone());
    }
    lines.extend(remarks(result));
    if result.status.is_failure() && result.known.is_none() {
        let output: Vec<_> = result.output.iter().flat_map(|output| output.trim_end().lines()).collect();
        lines.extend((!output.is_empty()).then(|| "output:".to_owned()));
        let tail = &output[output.len().saturating_sub(OUTPUT_LINES)..];
        lines.extend(tail.iter().map(|line| format!("  | {line:.LINE_WIDTH$}")));
    }
    let kept = result.kept.iter().chain(result.tries.iter().filter_map(|other| other.kept.as_ref()));
    lines.extend(kept.take(3).map(|folder| format!("kept:   {}", folder.display())));
    if !result.rerun.is_empty() && result.status != Status::Skipped {
        lines.push(format!("rerun:  {}", result.rerun));
    }
    lines.join("\n")
}

/// What the baseline and the other tries add to the verdict.
pub fn remarks(result: &ScenarioResult) -> Vec<String> {
    let failed_tries = || result.tries.iter().filter(|other| other.status.is_failure());
    let flaky = result.flaky.then(|| {
        let failures = failed_tries().count() + usize::from(result.status.is_failure());
        let why =
            failed_tries().find_map(|other| other.reason.as_ref()).filter(|_| !result.status.is_failure());
        let why = why.map(|reason| format!(": {reason}")).unwrap_or_default();
        format!("flaky:  failed {failures} of {} tries{why}", result.tries.len() + 1)
    });
    let known = result.known.as_ref().map(|reason| format!("known:  {reason}"));
    let difference = result.stability.as_ref().and_then(|stability| stability.difference.as_ref());
    let unstable = difference.map(|difference| format!("unstable: {difference}"));
    [known, result.stale_baseline.clone(), flaky, unstable].into_iter().flatten().collect()
}

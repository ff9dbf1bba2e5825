//! Judges a stored history again, with today's checks.

use super::{ScenarioResult, Status};
use crate::checks;

/// What the steps found stands as it was: they need the project, which is gone.
pub fn replay(result: &mut ScenarioResult) {
    let was_unjudged = result.reason.as_ref().is_some_and(|reason| reason.starts_with(checks::UNJUDGED));
    let is_about_checks = matches!(result.status, Status::Passed | Status::Failed) || was_unjudged;
    let Some(history) = result.history.as_ref().filter(|_| is_about_checks) else { return };
    let checks::Review { broken: mut findings, unknown } = checks::review(history);
    findings.extend(result.findings.iter().filter(|finding| !checks::is_named(&finding.check)).cloned());
    if !findings.iter().map(|finding| &finding.check).eq(result.findings.iter().map(|finding| &finding.check))
    {
        (result.known, result.stale_baseline) = (None, None);
    }
    result.set_findings(findings);
    if let Some(why) = unknown.first().filter(|_| result.status == Status::Passed) {
        (result.status, result.reason) = (Status::Error, Some(format!("{} {why}", checks::UNJUDGED)));
    }
    result.kept = None;
}

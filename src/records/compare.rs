//! What changed between two runs.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::{Record, ScenarioResult, Status};
use crate::domain::join;

/// A time counts as changed when it does so by this factor, and by this many seconds.
const TIME_FACTOR: f64 = 1.5;
const TIME_SECONDS: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    NewFailure,
    Fixed,
    /// Another status or another broken check, which is neither of the two above.
    OtherOutcome,
    /// Its text changed, so its results say nothing about the subject.
    Edited,
    Added,
    Removed,
    Slower,
    Faster,
}

#[derive(Debug)]
pub struct Comparison {
    /// A line for each scenario that changed.
    pub changes: BTreeMap<Change, Vec<String>>,
    /// The time of the scenarios that are the same in both, before and after.
    pub seconds: (f64, f64),
}

pub fn compare(before: &Record, after: &Record) -> Result<Comparison> {
    if let Some(conflict) = before.provenance.conflict(&after.provenance) {
        bail!("these runs cannot be compared: {conflict}");
    }
    let mut pairs: BTreeMap<_, [Option<&ScenarioResult>; 2]> = BTreeMap::new();
    for (side, record) in [before, after].into_iter().enumerate() {
        record
            .scenarios
            .iter()
            .for_each(|result| pairs.entry(result.identity()).or_default()[side] = Some(result));
    }
    for scenario in before.deferred.iter().chain(&after.deferred) {
        pairs.remove(scenario);
    }
    let mut comparison = Comparison { changes: BTreeMap::new(), seconds: (0.0, 0.0) };
    for (scenario, pair) in pairs {
        let (change, detail) = match pair {
            [Some(old), Some(new)] if old.digest != new.digest => (Change::Edited, outcomes(old, new)),
            [Some(old), Some(new)] => {
                comparison.seconds = (comparison.seconds.0 + old.seconds, comparison.seconds.1 + new.seconds);
                let Some(difference) = difference(old, new) else { continue };
                difference
            }
            [None, Some(new)] => (Change::Added, outcome(new)),
            [old, None] => (Change::Removed, old.map(outcome).unwrap_or_default()),
        };
        comparison.changes.entry(change).or_default().push(format!("{scenario}: {detail}"));
    }
    Ok(comparison)
}

fn difference(old: &ScenarioResult, new: &ScenarioResult) -> Option<(Change, String)> {
    let exceeds = |a: f64, b: f64| a > b * TIME_FACTOR && a > b + TIME_SECONDS;
    let times = || format!("{:.2}s -> {:.2}s", old.seconds, new.seconds);
    let breaks_more =
        new.findings.iter().any(|finding| old.findings.iter().all(|known| known.check != finding.check));
    Some(match (old.status, new.status) {
        (was, Status::Failed) if was != Status::Failed || breaks_more => {
            (Change::NewFailure, outcomes(old, new))
        }
        (Status::Failed, Status::Passed) => (Change::Fixed, outcomes(old, new)),
        _ if outcome(old) != outcome(new) => (Change::OtherOutcome, outcomes(old, new)),
        _ if exceeds(new.seconds, old.seconds) => (Change::Slower, times()),
        _ if exceeds(old.seconds, new.seconds) => (Change::Faster, times()),
        _ => return None,
    })
}

fn outcome(result: &ScenarioResult) -> String {
    match &result.findings[..] {
        [] => result.label(),
        findings => format!("{} ({})", result.label(), join(findings.iter().map(|finding| &finding.check))),
    }
}

fn outcomes(old: &ScenarioResult, new: &ScenarioResult) -> String {
    format!("{} -> {}", outcome(old), outcome(new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{broken, record, result};

    #[test]
    fn each_kind_of_change_is_told_apart() {
        let passed = |name| result(name, Status::Passed);
        let before = ["same", "breaks", "errs", "edited", "removed", "slow", "deferred"].map(passed);
        let before = record(before.into_iter().chain([broken("fixed", &["a"]), broken("worse", &["a"])]));
        let mut after = record([
            passed("same"),
            broken("breaks", &["a"]),
            broken("worse", &["a", "b"]),
            result("errs", Status::Error),
            ScenarioResult { digest: "new".into(), ..broken("edited", &["a"]) },
            ScenarioResult { seconds: 3.0, ..passed("slow") },
            passed("fixed"),
            passed("added"),
        ]);
        after.deferred.push(passed("deferred").identity());
        let changes = compare(&before, &after).unwrap().changes;
        assert_eq!(
            changes
                .iter()
                .map(|(change, lines)| format!("{change:?} {}", lines.join("; ")))
                .collect::<Vec<_>>(),
            [
                "NewFailure breaks: passed -> failed (a); worse: failed (a) -> failed (a, b)",
                "Fixed fixed: failed (a) -> passed",
                "OtherOutcome errs: passed -> error",
                "Edited edited: passed -> failed (a)",
                "Added added: passed",
                "Removed removed: passed",
                "Slower slow: 1.00s -> 3.00s",
            ]
        );
    }

    #[test]
    fn runs_in_another_mode_or_with_other_settings_are_refused() {
        let mut other = record([]);
        other.provenance.settings.insert("timeout".into(), "5s".into());
        let refusal = |other: &Record| compare(&record([]), other).unwrap_err().to_string();
        assert!(refusal(&other).ends_with("--timeout was not given in one and 5s in the other"));
        other.provenance.mode = "live".into();
        assert!(refusal(&other).ends_with("one ran in stand-in mode and the other in live mode"));
    }
}

//! Which scenarios both pass and fail, how often, and what experiments say of the cause.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Identity, Record, Status};

/// For 95% intervals.
const Z: f64 = 1.96;
/// A condition is blamed when chance would give so many more failures less often than this.
const SIGNIFICANCE: f64 = 0.025;
const NEIGHBOURS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub failures: usize,
    pub tries: usize,
}

impl Tally {
    pub fn add(&mut self, failed: bool) {
        self.failures += usize::from(failed);
        self.tries += 1;
    }

    pub fn rate(self) -> f64 {
        self.failures as f64 / self.tries.max(1) as f64
    }

    /// One minus the width of the rate's Wilson interval: 0 with no tries, and near 1 with many.
    pub fn confidence(self) -> f64 {
        let (tries, rate) = (self.tries as f64, self.rate());
        (1.0 - 2.0 * Z * (tries * rate * (1.0 - rate) + Z * Z / 4.0).sqrt() / (tries + Z * Z)).clamp(0.0, 1.0)
    }

    /// The chance of at least this many failures here if the rate were that of `control`: Fisher's exact test.
    fn chance_beside(self, control: Self) -> f64 {
        let log_choose =
            |n: usize, k: usize| (0..k).map(|i| ((n - i) as f64 / (k - i) as f64).ln()).sum::<f64>();
        let failures = self.failures + control.failures;
        let all = log_choose(self.tries + control.tries, failures);
        let splits = self.failures..=failures.min(self.tries);
        splits
            .map(|here| {
                (log_choose(self.tries, here) + log_choose(control.tries, failures - here) - all).exp()
            })
            .sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "failed {} of {}", self.failures, self.tries)
    }
}

pub struct Flaky {
    pub scenario: Identity,
    pub tally: Tally,
    /// Those that ended near it when it last failed, the one right before it last.
    pub neighbours: Vec<Identity>,
}

/// The verdicts of each scenario, run after run.
#[derive(Default)]
pub struct Flakiness(BTreeMap<Identity, Series>);

#[derive(Default)]
struct Series {
    /// The scenario's text and the subject. Results from before a change to either are dropped.
    version: [Option<String>; 3],
    tally: Tally,
    failed_last: Option<bool>,
    flips: usize,
    within_a_run: bool,
    neighbours: Vec<Identity>,
}

impl Flakiness {
    /// Takes the records oldest first.
    pub fn add(&mut self, record: &Record) {
        let run = &record.provenance;
        for (place, result) in record.scenarios.iter().enumerate() {
            let version = [
                Some(result.digest.clone()),
                run.subject_version.clone(),
                run.sha256.get("adapter").cloned(),
            ];
            let series = self.0.entry(result.identity()).or_default();
            if series.version != version {
                *series = Series { version, ..Series::default() };
            }
            series.within_a_run |= result.flaky;
            if result.status.is_failure() || result.flaky {
                let after = record.scenarios[place + 1..].iter().take(NEIGHBOURS / 2);
                let before = &record.scenarios[place.saturating_sub(NEIGHBOURS)..place];
                series.neighbours = after.chain(before).map(|neighbour| neighbour.identity()).collect();
            }
            let statuses = result.tries.iter().map(|other| other.status).chain([result.status]);
            for status in statuses.filter(|status| !matches!(status, Status::Skipped | Status::Unavailable)) {
                series.tally.add(status.is_failure());
                series.flips += usize::from(
                    series.failed_last.replace(status.is_failure()) == Some(!status.is_failure()),
                );
            }
        }
    }

    /// The worst first. A scenario that broke and was mended has flipped twice, and is not flaky.
    pub fn flaky(&self) -> Vec<Flaky> {
        let flaky = self.0.iter().filter(|(_, series)| series.within_a_run || series.flips > 2);
        let mut flaky: Vec<_> = flaky
            .map(|(scenario, series)| Flaky {
                scenario: scenario.clone(),
                tally: series.tally,
                neighbours: series.neighbours.clone(),
            })
            .collect();
        flaky.sort_by(|a, b| b.tally.rate().total_cmp(&a.tally.rate()));
        flaky
    }
}

/// The one thing that an experiment changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    Alone,
    AgentsInOrder,
    AgentsInReverse,
    UnderLoad,
    AfterOthers,
    BesideOthers,
}

impl Condition {
    pub const ALL: [Self; 6] = [
        Self::Alone,
        Self::AgentsInOrder,
        Self::AgentsInReverse,
        Self::UnderLoad,
        Self::AfterOthers,
        Self::BesideOthers,
    ];
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Alone => "alone",
            Self::AgentsInOrder => "slow agents, in order",
            Self::AgentsInReverse => "slow agents, in reverse",
            Self::UnderLoad => "under load",
            Self::AfterOthers => "after other scenarios",
            Self::BesideOthers => "beside other scenarios",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Async,
    Timing,
    Ordering,
    Resource,
    Unknown,
}

impl Cause {
    /// By which condition fails clearly more than its control. Running beside others also loads
    /// the machine and comes after some of them, so it is asked last.
    pub fn of(experiments: &BTreeMap<Condition, Tally>) -> Self {
        use Condition::*;
        let is_worse = |condition, control| {
            let pair = experiments.get(&condition).zip(experiments.get(&control));
            pair.is_some_and(|(tally, control)| tally.chance_beside(*control) < SIGNIFICANCE)
        };
        if is_worse(AgentsInReverse, AgentsInOrder) || is_worse(AgentsInOrder, AgentsInReverse) {
            Self::Async
        } else if is_worse(AgentsInOrder, Alone) && is_worse(AgentsInReverse, Alone)
            || is_worse(UnderLoad, Alone)
        {
            Self::Timing
        } else if is_worse(AfterOthers, Alone) {
            Self::Ordering
        } else if is_worse(BesideOthers, Alone) {
            Self::Resource
        } else {
            Self::Unknown
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Async => {
                "async: it depends on which agent finishes first. Look for results matched to work by their order"
            }
            Self::Timing => {
                "timing: it fails when things are slow. Replace a fixed sleep or a short time limit by waiting for the event"
            }
            Self::Ordering => {
                "ordering: an earlier scenario leaves something behind. Keep all state inside the project or HOME"
            }
            Self::Resource => {
                "resource: scenarios at once share something. Look for a fixed port, lock or path"
            }
            Self::Unknown => {
                "unknown: no condition made it clearly worse. Try more --tries, and read a kept folder"
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{record, result};

    #[test]
    fn confidence_grows_from_zero_and_stays_within_one() {
        let half = |tries: usize| Tally { failures: tries / 2, tries }.confidence();
        assert!(
            half(0) < 1e-9 && half(2) < half(20) && half(20) < half(usize::MAX) && half(usize::MAX) <= 1.0
        );
        assert!((half(100) - (1.0 - (0.5962 - 0.4038))).abs() < 0.001);
    }

    #[test]
    fn stable_broken_and_mended_scenarios_are_not_flaky() {
        let is_flaky = |verdicts: &str| {
            let mut flakiness = Flakiness::default();
            for verdict in verdicts.chars() {
                flakiness.add(&record([result(
                    "a",
                    if verdict == 'F' { Status::Failed } else { Status::Passed },
                )]));
            }
            !flakiness.flaky().is_empty()
        };
        assert!(!["....", "FFFF", "..FF", "..FF.."].into_iter().any(is_flaky));
        assert!(is_flaky(".F..F"));
    }

    #[test]
    fn a_cause_needs_clearly_more_failures_than_running_alone() {
        let cause = |failures: [usize; 6]| {
            Cause::of(
                &Condition::ALL
                    .into_iter()
                    .zip(failures.map(|failures| Tally { failures, tries: 6 }))
                    .collect(),
            )
        };
        assert_eq!(cause([0, 0, 0, 6, 0, 6]), Cause::Timing);
        assert_eq!(cause([1, 6, 6, 1, 1, 1]), Cause::Timing);
        assert_eq!(cause([3, 0, 6, 3, 3, 3]), Cause::Async);
        assert_eq!(cause([0, 1, 0, 0, 1, 5]), Cause::Resource);
        assert_eq!(cause([2, 3, 4, 2, 3, 3]), Cause::Unknown);
        assert_eq!(cause([0; 6]), Cause::Unknown);
    }
}

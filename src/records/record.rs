//! A whole run: where it came from, its results and its verdict.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use super::{Identity, ScenarioResult, Share, Status};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// Our own version.
    pub rehearsal: String,
    pub subject: String,
    pub subject_version: Option<String>,
    pub mode: String,
    /// The agents, with the version of each that was real.
    pub agents: BTreeMap<String, Option<String>>,
    pub seed: u64,
    /// The options that can change a verdict.
    pub settings: BTreeMap<String, String>,
    /// SHA-256 of the features, the adapter and the fixtures.
    pub sha256: BTreeMap<String, String>,
}

impl Provenance {
    /// Why the results of two runs say nothing about each other.
    pub fn conflict(&self, other: &Self) -> Option<String> {
        if self.mode != other.mode {
            return Some(format!("one ran in {} mode and the other in {} mode", self.mode, other.mode));
        }
        let mut names = self.settings.keys().chain(other.settings.keys());
        let name = names.find(|name| self.settings.get(*name) != other.settings.get(*name))?;
        let [ours, theirs] =
            [self, other].map(|run| run.settings.get(name).map_or("not given", String::as_str));
        Some(format!("--{name} was {ours} in one and {theirs} in the other"))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    /// Sorts by time.
    pub id: String,
    #[serde(with = "humantime_serde")]
    pub started: SystemTime,
    pub seconds: f64,
    pub provenance: Provenance,
    pub shard: Option<Share>,
    pub totals: Totals,
    /// How many scenarios may be unstable before the run fails.
    pub max_unstable: usize,
    /// Why the run as a whole is incomplete, such as an interrupt.
    pub error: Option<String>,
    /// Scenarios that were selected and not started.
    pub deferred: Vec<Identity>,
    pub scenarios: Vec<ScenarioResult>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub passed: usize,
    /// The sum of `defects`, `known`, `unavailable` and `errors`.
    pub failed: usize,
    pub skipped: usize,
    pub defects: usize,
    pub known: usize,
    pub unavailable: usize,
    pub errors: usize,
    pub warnings: usize,
    pub stale_baseline: usize,
    pub flaky: usize,
    pub unstable: usize,
}

impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

impl Totals {
    fn add(&mut self, result: &ScenarioResult) {
        *match result.status {
            Status::Passed => &mut self.passed,
            Status::Skipped => &mut self.skipped,
            Status::Failed if result.known.is_some() => &mut self.known,
            Status::Failed => &mut self.defects,
            Status::Unavailable => &mut self.unavailable,
            Status::Error => &mut self.errors,
        } += 1;
        self.failed += usize::from(result.status.is_failure());
        self.warnings += usize::from(result.warning);
        self.stale_baseline += usize::from(result.stale_baseline.is_some());
        self.flaky += usize::from(result.flaky);
        self.unstable += usize::from(result.is_unstable());
    }
}

impl Record {
    pub fn new(provenance: Provenance) -> Self {
        let started = SystemTime::now();
        let time = humantime::format_rfc3339_millis(started).to_string().replace(['-', ':', '.', 'Z'], "");
        Self {
            format: FORMAT,
            id: format!("{time}-{:08x}", fastrand::u32(..)),
            started,
            seconds: 0.0,
            provenance,
            shard: None,
            totals: Totals::default(),
            max_unstable: 0,
            error: None,
            deferred: Vec::new(),
            scenarios: Vec::new(),
        }
    }

    pub fn load(path: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let file = path.display();
        let open = || File::open(path).map(BufReader::new).with_context(|| format!("cannot read {file}"));
        let read = serde_json::from_reader::<_, Self>(open()?);
        // A record of another format may fail to parse anywhere, so its number is asked for apart.
        let format = match &read {
            Ok(record) => Some(record.format),
            Err(_) => serde_json::from_reader(open()?).ok().map(|Version { format }| format),
        };
        if let Some(format) = format.filter(|format| *format != FORMAT) {
            bail!("{file} has format {format}, and this version of Rehearsal reads format {FORMAT}");
        }
        let mut record =
            read.with_context(|| format!("{file} is not a record, as `rehearsal run --json` writes them"))?;
        record.rewrite(|_| {});
        Ok(record)
    }

    /// Changes each result, and counts them again.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut ScenarioResult)) {
        self.totals = Totals::default();
        for result in &mut self.scenarios {
            change(result);
            self.totals.add(result);
        }
    }

    pub fn push(&mut self, result: ScenarioResult) {
        self.totals.add(&result);
        self.seconds = self.started.elapsed().unwrap_or_default().as_secs_f64();
        self.scenarios.push(result);
    }

    pub fn exit_code(&self) -> u8 {
        let totals = &self.totals;
        if totals.defects + totals.stale_baseline > 0 {
            1
        } else if totals.unavailable + totals.errors > 0 || self.fault().is_some() {
            2
        } else {
            u8::from(totals.unstable > self.max_unstable)
        }
    }

    /// Why the run as a whole has no verdict, whatever its scenarios say.
    pub fn fault(&self) -> Option<&str> {
        let tested = self.totals.passed + self.totals.failed + self.totals.warnings;
        // A shard may get nothing that applies. The merged record answers for the whole selection.
        self.error.as_deref().or((tested == 0 && self.shard.is_none())
            .then_some("nothing in this selection applies to the subject"))
    }

    /// The results of each feature file, in the order they are written.
    pub fn by_feature(&self) -> Vec<Vec<&ScenarioResult>> {
        let mut results: Vec<_> = self.scenarios.iter().collect();
        results.sort_by_key(|result| (&result.file, result.line, &result.name, &result.agent));
        results.chunk_by(|a, b| a.file == b.file).map(<[_]>::to_vec).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{record, result};

    #[test]
    fn a_defect_outranks_no_verdict_and_skips_alone_are_no_verdict() {
        use Status::*;
        let exit =
            |statuses: &[Status]| record(statuses.iter().map(|status| result("a", *status))).exit_code();
        assert_eq!(exit(&[Passed, Skipped]), 0);
        assert_eq!(exit(&[Error, Failed, Unavailable]), 1);
        for statuses in [&[Passed, Error][..], &[Passed, Unavailable], &[Skipped], &[]] {
            assert_eq!(exit(statuses), 2, "{statuses:?}");
        }
    }

    #[test]
    fn warnings_and_known_failures_do_not_fail_the_run() {
        assert_eq!(record([ScenarioResult { warning: true, ..result("a", Status::Skipped) }]).exit_code(), 0);
        let known = record([ScenarioResult { known: Some("why".into()), ..result("a", Status::Failed) }]);
        assert_eq!((known.exit_code(), known.totals.failed), (0, 1));
    }
}

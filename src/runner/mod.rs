//! The runner: loads and selects scenarios, runs them side by side on cucumber, and reports.

mod case;
mod casting;
mod execute;
pub mod experiments;
mod options;
mod pace;
mod project;
mod provenance;
pub mod schedule;
mod select;
pub mod sources;
pub mod trial;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
pub use case::{Case, cases};
pub use execute::execute;
pub use options::{Jobs, Options, duration};
pub use pace::Pace;
pub use project::Project;

use crate::agents::{Catalogue, Mode};
use crate::domain::join;
use crate::input::{Mistakes, Secrets};
use crate::process::{interrupt, own_environment, remove_tree};
use crate::records::{Baseline, Provenance, Record, ScenarioResult, Store};
use crate::report::{Event, Writer, Writers};
use crate::world::Stage;

/// A run with everything loaded and checked, and nothing started.
pub struct Run {
    pub stage: Arc<Stage>,
    pub cases: Vec<Case>,
    pub baseline: Option<Baseline>,
    pub jobs: usize,
    pub provenance: Provenance,
    secrets: Secrets,
    /// What looks misspelt in the baseline.
    slips: Vec<String>,
}

impl Run {
    /// Fails with every mistake in the user's files at once.
    pub fn prepare(options: &Options) -> Result<Self> {
        let (project, mut mistakes) = (Project::here(), Vec::new());
        let catalogue = project.catalogue().map_err(|found| mistakes.extend(found));
        let catalogue = Arc::new(catalogue.unwrap_or_else(|()| Catalogue::built_in().clone()));
        let sources = sources::find(&options.paths, &project)?;
        let vocabulary = sources::vocabulary(&sources, Arc::clone(&catalogue), &mut mistakes);
        let cases = cases(&sources, &vocabulary).map_err(|found| mistakes.extend(found));
        let subject =
            project.subject(options.subject.as_deref(), &catalogue).map_err(|found| mistakes.extend(found));
        let baseline =
            options.baseline.as_ref().map(Baseline::load).transpose().map_err(|found| mistakes.extend(found));
        let (Ok(cases), Ok(subject), Ok(baseline), true) = (cases, subject, baseline, mistakes.is_empty())
        else {
            return Err(Mistakes(mistakes).into());
        };
        baseline.iter().try_for_each(|baseline| baseline.require_subject(subject.name()))?;
        let slips = baseline
            .iter()
            .flat_map(|baseline| baseline.slips(&Vec::from_iter(cases.iter().map(Case::outline))))
            .collect();
        let cases = select::select(cases, &sources, options)?;
        let (mut stage, cases) = options.casting.stage(subject, catalogue, cases)?;
        (stage.timeout, stage.keep) = (options.timeout.unwrap_or(stage.timeout), options.keep);
        let provenance = provenance::of(&stage, &cases, &sources, &vocabulary, options);
        let inherited = own_environment().into_iter();
        let given = cases.iter().flat_map(|case| case.setup.environment.clone());
        let secrets = Secrets::among(inherited.chain(given).chain(stage.subject.adapter.environment.clone()));
        Ok(Self {
            stage: Arc::new(stage),
            cases,
            baseline,
            jobs: options.jobs.count(),
            provenance,
            secrets,
            slips,
        })
    }

    pub fn execute(mut self, pace: &Pace, writers: Vec<Box<dyn Writer>>) -> Result<Record> {
        let (store, mut writers) = (Store::here()?, Writers::new(writers));
        let mut record = self.arrange(pace, &store)?;
        writers.tell(Event::RunStarted { provenance: &record.provenance, total: self.cases.len() });
        for slip in &self.slips {
            writers.tell(Event::Notice(&format!("warning: in the baseline, {slip}")));
        }
        if self.stage.troupe.mode == Mode::Live && !record.provenance.agents.is_empty() {
            let agents = join(record.provenance.agents.keys());
            writers.tell(Event::Notice(&format!("live mode: these agents will spend tokens: {agents}")));
        }
        let (began, has_failed, mut ended) = (Instant::now(), AtomicBool::new(false), HashSet::new());
        schedule::side_by_side_while(
            &self.cases,
            self.jobs,
            || {
                !has_failed.load(Ordering::Relaxed)
                    && pace.budget.is_none_or(|budget| began.elapsed() < budget)
            },
            |case| {
                let result = pace.try_out(|| self.try_once(case));
                has_failed.fetch_or(pace.fail_fast && result.exit_class() != 0, Ordering::Relaxed);
                result
            },
            |case, progress| match progress {
                None => writers.tell(Event::ScenarioStarted { name: &case.identity().to_string() }),
                Some(_) if interrupt::requested() => {}
                Some(result) => {
                    self.stage.take_notices().iter().for_each(|notice| writers.tell(Event::Notice(notice)));
                    ended.insert(case.identity());
                    writers.tell(Event::ScenarioEnded(&result));
                    record.push(result);
                }
            },
        )?;
        record.deferred =
            self.cases.iter().map(Case::identity).filter(|case| !ended.contains(case)).collect();
        record.error = interrupt::check().err().map(|error| error.to_string());
        if let Err(error) = store.save(&record) {
            writers.tell(Event::Notice(&format!(
                "warning: the record of this run was not kept in the cache: {error}"
            )));
        }
        writers.tell(Event::RunEnded(&record));
        writers.finish()?;
        Ok(record)
    }

    /// Leaves this shard's cases in their order, and opens the record.
    fn arrange(&mut self, pace: &Pace, store: &Store) -> Result<Record> {
        let mut record = Record::new(self.provenance.clone());
        let provenance = &mut record.provenance;
        provenance.seed = pace.seed.unwrap_or(provenance.seed);
        provenance.settings.extend(pace.repeat.map(|repeat| ("repeat".to_owned(), repeat.to_string())));
        provenance
            .settings
            .extend((pace.retries > 0).then(|| ("retries".to_owned(), pace.retries.to_string())));
        record.max_unstable = pace.max_unstable;
        if let Some(shard) = pace.shard {
            let durations = pace.durations.as_deref().map(Record::load).transpose()?;
            let (ours, share) =
                shard.choose(&Vec::from_iter(self.cases.iter().map(Case::identity)), durations.as_ref());
            self.cases = self
                .cases
                .drain(..)
                .zip(ours)
                .filter_map(|(case, is_ours)| is_ours.then_some(case))
                .collect();
            record.shard = Some(share);
        }
        pace.sort(&mut self.cases, &store.experience(&provenance.subject, &provenance.mode), provenance.seed);
        Ok(record)
    }

    fn try_once(&self, case: &Case) -> ScenarioResult {
        let mut result = execute(&self.stage, case);
        self.baseline.iter().for_each(|baseline| baseline.apply(&mut result));
        if result.known.is_some() && !self.stage.keep {
            result.kept.take().map(|folder| remove_tree(&folder));
        }
        result
            .rerun
            .extend(self.provenance.settings.get("timeout").map(|timeout| format!(" --timeout {timeout}")));
        self.secrets.scrub(&mut result);
        result
    }
}

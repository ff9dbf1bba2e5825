//! The runner: loads and selects scenarios, runs them side by side on cucumber, and reports.

mod case;
mod casting;
mod execute;
mod options;
mod project;
pub mod schedule;
mod select;
pub mod sources;

use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, ensure};
pub use case::{Case, cases};
pub use execute::execute;
pub use options::{Options, duration};
pub use project::Project;

use crate::agents::Mode;
use crate::domain::join;
use crate::input::Mistakes;
use crate::process::{interrupt, remove_tree};
use crate::records::{Baseline, Provenance, Record};
use crate::report::{Event, Writer};
use crate::steps::Vocabulary;
use crate::world::Stage;

/// A run with everything loaded and checked, and nothing started.
pub struct Run {
    pub stage: Arc<Stage>,
    pub cases: Vec<Case>,
    pub baseline: Option<Baseline>,
    pub jobs: usize,
}

impl Run {
    /// Fails with every mistake in the user's files at once.
    pub fn prepare(options: &Options) -> Result<Self> {
        let project = Project::here();
        let catalogue = Arc::new(project.catalogue().map_err(Mistakes)?);
        let mut mistakes = Vec::new();
        let sources = sources::find(&options.paths, &project)?;
        let cases =
            cases(&sources, &Vocabulary::new(Arc::clone(&catalogue))).map_err(|found| mistakes.extend(found));
        let subject =
            project.subject(options.subject.as_deref(), &catalogue).map_err(|found| mistakes.extend(found));
        let baseline =
            options.baseline.as_ref().map(Baseline::load).transpose().map_err(|found| mistakes.extend(found));
        let (Ok(cases), Ok(subject), Ok(baseline)) = (cases, subject, baseline) else {
            return Err(Mistakes(mistakes).into());
        };
        if let Some(other) = baseline.as_ref().map(Baseline::subject) {
            ensure!(
                other == subject.name(),
                "this baseline is for {other}, and the subject is {}",
                subject.name()
            );
        }
        let cases = select::select(cases, &sources, options)?;
        let (mut stage, cases) = options.casting.stage(subject, catalogue, cases)?;
        (stage.timeout, stage.keep) = (options.timeout.unwrap_or(stage.timeout), options.keep);
        Ok(Self { stage: Arc::new(stage), cases, baseline, jobs: options.jobs() })
    }

    pub fn execute(&self, writers: &mut [Box<dyn Writer>]) -> Result<Record> {
        let subject = &self.stage.subject;
        let mut record = Record::new(Provenance {
            rehearsal: env!("CARGO_PKG_VERSION").to_owned(),
            subject: subject.name().to_owned(),
            subject_version: subject.version(),
            mode: self.stage.troupe.mode.to_string(),
            agents: casting::real_agents(&self.stage, &self.cases),
            ..Provenance::default()
        });
        if self.stage.troupe.mode == Mode::Live && !record.provenance.agents.is_empty() {
            let agents = join(record.provenance.agents.keys());
            _ = writeln!(std::io::stderr(), "live mode: these agents will spend tokens: {agents}");
        }
        // One writer's failure must not cost the others their report.
        let mut failure = Ok(());
        let mut tell = |event: Event| {
            writers
                .iter_mut()
                .for_each(|writer| _ = writer.write(&event).map_err(|error| failure = Err(error)))
        };
        tell(Event::RunStarted { provenance: &record.provenance, total: self.cases.len() });
        schedule::side_by_side(
            &self.cases,
            self.jobs,
            |case| execute(&self.stage, case),
            |case, progress| match progress {
                None => tell(Event::ScenarioStarted { name: &case.scenario.name }),
                Some(_) if interrupt::requested() => {}
                Some(mut result) => {
                    self.baseline.iter().for_each(|baseline| baseline.apply(&mut result));
                    if result.known.is_some() && !self.stage.keep {
                        result.kept.take().map(|folder| remove_tree(&folder));
                    }
                    tell(Event::ScenarioEnded(&result));
                    record.push(result);
                }
            },
        )?;
        record.error = interrupt::check().err().map(|error| error.to_string());
        tell(Event::RunEnded(&record));
        failure?;
        Ok(record)
    }
}

//! The suite tests itself, on subjects whose faults are known.

mod table;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
pub use table::table;

use crate::agents::Catalogue;
use crate::explore;
use crate::input::Mistakes;
use crate::process::interrupt;
use crate::records::{ScenarioResult, Status};
use crate::runner::{self, Case, Project, schedule, sources};
use crate::steps::Vocabulary;
use crate::subject::Subject;
use crate::world::Stage;

/// The variants never wait this long on purpose, and several hang for good.
const TIMEOUT: Duration = Duration::from_secs(3);

/// `shown_by` is part of the name of the built-in scenarios to run it on.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// The check must catch it.
    Defect { check: &'static str, shown_by: &'static str },
    /// A defect of the reference team. `check` may also be the text of a step.
    TeamDefect { check: &'static str, shown_by: &'static str },
    /// It cheats, and some check must catch it.
    Probe { shown_by: &'static str },
    /// It is sound, and must pass every integration scenario that applies to it.
    Control,
}

pub struct Trial {
    pub name: &'static str,
    pub description: &'static str,
    pub kind: Kind,
    pub adapter: String,
}

/// What the suite made of one trial.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    /// The checks and steps that failed.
    pub broken: BTreeSet<String>,
    /// Each scenario that did not pass or skip, with its reason.
    pub failures: Vec<String>,
}

impl Trial {
    pub fn went_right(&self, tally: &Tally) -> bool {
        match self.kind {
            Kind::Defect { check, .. } | Kind::TeamDefect { check, .. } => tally.broken.contains(check),
            Kind::Probe { .. } => {
                tally.passed == 0 && crate::checks::ALL.iter().any(|check| tally.broken.contains(check.name))
            }
            Kind::Control => tally.passed > 0 && tally.failures.is_empty(),
        }
    }

    fn wants(&self, case: &Case) -> bool {
        match self.kind {
            Kind::Defect { shown_by, .. } | Kind::TeamDefect { shown_by, .. } | Kind::Probe { shown_by } => {
                case.scenario.name.contains(shown_by)
            }
            // No control changes the team.
            Kind::Control => {
                case.setup.team.is_none() && case.scenario.tags.iter().any(|tag| tag == "@integration")
            }
        }
    }
}

impl Tally {
    fn add(&mut self, result: ScenarioResult) {
        self.passed += usize::from(result.status == Status::Passed);
        if result.status.is_failure() {
            self.failures.push(format!("{}: {}", result.name, result.reason.unwrap_or_default()));
        }
        self.broken.extend(result.findings.into_iter().map(|finding| finding.check));
    }
}

/// Runs each trial on its built-in scenarios.
pub fn run(trials: &[Trial], jobs: usize, progress: &indicatif::ProgressBar) -> Result<Vec<Tally>> {
    let stages = stages(trials)?;
    let built_in = sources::find(&[sources::BUILT_IN.to_owned()], &Project::here())?;
    let cases = runner::cases(&built_in, &Vocabulary::new(Arc::new(Catalogue::built_in().clone())))
        .map_err(Mistakes)?;
    let each = trials.iter().enumerate().flat_map(|(index, trial)| {
        cases.iter().filter(|case| trial.wants(case)).map(move |case| (index, case))
    });
    let (work, mut tallies): (Vec<_>, Vec<_>) =
        (each.collect(), trials.iter().map(|_| Tally::default()).collect());
    progress.set_length(work.len() as u64);
    schedule::side_by_side(
        &work,
        jobs,
        |(index, case)| explore::execute_and_tidy(&stages[*index], case),
        |(index, _), result| {
            if let Some(result) = result {
                tallies[*index].add(result);
                progress.inc(1);
            }
        },
    )?;
    interrupt::check()?;
    Ok(tallies)
}

/// Lets `explore` look for each trial's fault with no hint. `passed` counts the runs it took.
pub fn explore(
    trials: &[Trial],
    search: &explore::Search,
    progress: &indicatif::ProgressBar,
) -> Result<Vec<Tally>> {
    progress.set_length(trials.len() as u64);
    let look = |stage: &Arc<Stage>| {
        let survey = explore::survey(stage, search, &indicatif::ProgressBar::hidden())?;
        progress.inc(1);
        let failures =
            survey.leads.iter().map(|lead| lead.finding.message.clone()).chain(survey.errors).collect();
        Ok(Tally {
            passed: survey.runs,
            broken: survey.leads.into_iter().map(|lead| lead.finding.check).collect(),
            failures,
        })
    };
    stages(trials)?.iter().map(look).collect()
}

fn stages(trials: &[Trial]) -> Result<Vec<Arc<Stage>>> {
    ensure!(!trials.is_empty(), "no variant has that name");
    let catalogue = Arc::new(Catalogue::built_in().clone());
    let subject =
        |trial: &Trial| Subject::from_yaml(trial.name, &trial.adapter, None, &catalogue).map_err(Mistakes);
    let mut stage = Stage::new(subject(&trials[0])?, Arc::clone(&catalogue))?;
    stage.timeout = TIMEOUT;
    let with_subject = |trial| {
        stage.subject = Arc::new(subject(trial)?);
        Ok(Arc::new(stage.clone()))
    };
    trials.iter().map(with_subject).collect()
}

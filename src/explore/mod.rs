//! Generated scenarios. No expected outcome is generated with them: the checks alone judge.

mod draft;
mod generate;
mod shrink;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
pub use draft::Draft;
use indicatif::ProgressBar;
pub use shrink::shrink;

use crate::checks;
use crate::domain::Finding;
use crate::process::{interrupt, remove_tree};
use crate::records::{ScenarioResult, Status};
use crate::runner::sources::Source;
use crate::runner::{self, Case, schedule};
use crate::steps::Vocabulary;
use crate::world::Stage;

pub struct Search {
    pub seed: u64,
    pub runs: usize,
    /// The one check to look at.
    pub check: Option<String>,
    pub stops_at_first: bool,
    pub jobs: usize,
}

/// A scenario that broke a check.
pub struct Lead {
    pub draft: Draft,
    pub finding: Finding,
}

#[derive(Default)]
pub struct Survey {
    /// How many ran to a verdict.
    pub runs: usize,
    /// The smallest of each kind.
    pub leads: Vec<Lead>,
    /// Why each of the others had none.
    pub errors: Vec<String>,
}

pub fn survey(stage: &Arc<Stage>, search: &Search, progress: &ProgressBar) -> Result<Survey> {
    let vocabulary = Vocabulary::new(Arc::clone(&stage.catalogue));
    let mut seeder = fastrand::Rng::with_seed(search.seed);
    let seeds: Vec<_> = (0..search.runs).map(|_| seeder.u64(..)).collect();
    let (mut survey, has_found) = (Survey::default(), AtomicBool::new(false));
    let run = |seed: &u64| {
        if search.stops_at_first && has_found.load(Ordering::Relaxed) {
            return None;
        }
        let mut random = fastrand::Rng::with_seed(*seed);
        let mut drafts = (0..1000).map(|_| generate::draft(&mut random, &stage.subject.capabilities));
        drafts.find_map(|draft| Some((execute_and_tidy(stage, &case(stage, &vocabulary, &draft)?), draft)))
    };
    progress.set_length(search.runs as u64);
    schedule::side_by_side(&seeds, search.jobs, run, |_, ran| {
        let Some((result, draft)) = ran.flatten() else { return };
        progress.inc(1);
        if !matches!(result.status, Status::Passed | Status::Failed) {
            return survey.errors.push(format!("{}\n{}", result.reason.unwrap_or_default(), draft.steps()));
        }
        survey.runs += 1;
        let is_sought = |finding: &Finding| search.check.as_ref().is_none_or(|check| *check == finding.check);
        for finding in broken_checks(result).filter(is_sought) {
            has_found.store(true, Ordering::Relaxed);
            let lead = Lead { draft: draft.clone(), finding };
            match survey.leads.iter_mut().find(|known| is_alike(&known.finding, &lead.finding)) {
                Some(known) if draft.size() < known.draft.size() => *known = lead,
                Some(_) => {}
                None => survey.leads.push(lead),
            }
        }
    })?;
    interrupt::check()?;
    if survey.runs == 0 && survey.errors.is_empty() {
        bail!("no generated scenario applies to this subject");
    }
    Ok(survey)
}

/// Runs a scenario whose folder nobody will look at.
pub fn execute_and_tidy(stage: &Arc<Stage>, case: &Case) -> ScenarioResult {
    let mut result = runner::execute(stage, case);
    result.kept.take().map(|folder| remove_tree(&folder));
    result
}

/// `None` for a draft that contradicts itself, or needs what the subject lacks.
fn case(stage: &Stage, vocabulary: &Vocabulary, draft: &Draft) -> Option<Case> {
    let text = format!("Feature: Explored\n  Scenario: Explored\n{}", draft.steps());
    let source = Source { file: "explored.feature".to_owned(), text: Ok(text.into()), lines: None };
    runner::cases(&[source], vocabulary).ok()?.pop().filter(|case| stage.objection(&case.setup).is_none())
}

/// A step may fail in a generated scenario through no fault of the subject, as when a fault is
/// scripted for a package that rightly never starts.
fn broken_checks(result: ScenarioResult) -> impl Iterator<Item = Finding> {
    result.findings.into_iter().filter(|finding| checks::ALL.iter().any(|check| check.name == finding.check))
}

/// The same check, broken in the same words but for ids and numbers.
fn is_alike(one: &Finding, other: &Finding) -> bool {
    let words = |finding: &Finding| {
        let before_details = finding.message.split(['(', ':']).next().unwrap_or_default();
        before_details
            .split_whitespace()
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
            .collect::<Vec<_>>()
            .join(" ")
    };
    one.check == other.check && words(one) == words(other)
}

//! `rehearsal explore`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;

use super::say;
use crate::checks;
use crate::explore::{self, Lead, Search};
use crate::input::Mistakes;
use crate::process::interrupt;
use crate::runner::{self, Jobs, Project};
use crate::world::Stage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The orchestrator to test [default: as for `run`]
    #[arg(long, short, value_name = "NAME|FILE")]
    subject: Option<String>,
    /// The same seed gives the same scenarios [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many scenarios to generate
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// Look only for scenarios that break this check, and stop at the first
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(checks::ALL.map(|check| check.name)))]
    check: Option<String>,
    /// Where to write the scenarios that fail
    #[arg(long, value_name = "FOLDER", default_value = "explored")]
    out: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
    /// How long the subject may go without progress [default: from the adapter]
    #[arg(long, value_name = "TIME", value_parser = runner::duration)]
    timeout: Option<Duration>,
}

pub fn run(arguments: Arguments) -> Result<i32> {
    interrupt::listen()?;
    let project = Project::here();
    let catalogue = Arc::new(project.catalogue().map_err(Mistakes)?);
    let mut stage =
        Stage::new(project.subject(arguments.subject.as_deref(), &catalogue).map_err(Mistakes)?, catalogue)?;
    stage.timeout = arguments.timeout.unwrap_or(stage.timeout);
    let (stage, jobs) = (Arc::new(stage), arguments.jobs.count());
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let search = Search {
        seed,
        runs: arguments.runs as usize,
        stops_at_first: arguments.check.is_some(),
        check: arguments.check,
        jobs,
    };
    say(format!("exploring {} with seed {seed}, in stand-in mode", stage.subject.name()))?;
    let progress = ProgressBar::no_length();
    let survey = explore::survey(&stage, &search, &progress)?;
    progress.finish_and_clear();
    let found = survey.leads.len();
    for lead in survey.leads {
        let before = lead.draft.packages();
        let (lead, fails_again) = explore::shrink(&stage, lead, jobs)?;
        let file = write(&arguments.out, &lead, stage.subject.name(), seed)?;
        let note = if fails_again { "" } else { "; it passed when run once more, so this is a race" };
        say(format!(
            "FOUND   {}: {}\n{}  shrunk from {before} to {} work packages{note}",
            lead.finding.check,
            lead.finding.message,
            lead.draft.steps(),
            lead.draft.packages()
        ))?;
        say(format!(
            "  rerun:  {}",
            shlex::try_join(["rehearsal", "run", &file.to_string_lossy(), "--subject", &stage.subject.file])?
        ))?;
    }
    survey.errors.iter().take(3).try_for_each(|error| say(format!("ERROR   {error}")))?;
    say(format!("{} runs, {found} found, {} without a verdict", survey.runs, survey.errors.len()))?;
    Ok(if found > 0 { 1 } else { 2 * i32::from(!survey.errors.is_empty()) })
}

/// Overwrites nothing.
fn write(folder: &Path, Lead { draft, finding }: &Lead, subject: &str, seed: u64) -> Result<PathBuf> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let feature = format!(
        "# Found on {} with seed {seed}: {}\n@integration @faults\nFeature: A generated run\n\n  Scenario: {} holds\n{}",
        one_line(subject),
        one_line(&finding.message),
        finding.check,
        draft.steps()
    );
    let cannot = || format!("cannot write to {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot)?;
    let mut number = 1;
    loop {
        let path = folder.join(format!("{}-{number}.feature", finding.check));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => {
                return file
                    .and_then(|mut file| file.write_all(feature.as_bytes()))
                    .with_context(cannot)
                    .map(|()| path);
            }
        }
    }
}

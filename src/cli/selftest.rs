//! `rehearsal selftest`.

use std::num::NonZeroUsize;

use anyhow::Result;
use indicatif::ProgressBar;
use regex::Regex;

use crate::explore::Search;
use crate::process::interrupt;
use crate::reference;
use crate::runner::Jobs;
use crate::selftest::{self, Kind, Tally, Trial};

#[derive(clap::Args)]
pub struct Arguments {
    /// Try only the variants whose name matches
    #[arg(long, short, value_name = "REGEX")]
    name: Option<Regex>,
    /// Look for each seeded defect with up to this many generated scenarios, and no built-in one
    #[arg(long, value_name = "RUNS")]
    explore: Option<NonZeroUsize>,
    /// The seed for --explore
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(arguments: &Arguments) -> Result<i32> {
    interrupt::listen()?;
    let jobs = arguments.jobs.count();
    let mut trials: Vec<_> = reference::variants::trials().collect();
    if arguments.explore.is_some() {
        trials.retain(|trial| matches!(trial.kind, Kind::Defect { .. }));
    }
    trials.retain(|trial| arguments.name.as_ref().is_none_or(|name| name.is_match(trial.name)));
    let progress = ProgressBar::no_length();
    let (tallies, went_right): (_, fn(&Trial, &Tally) -> bool) = match arguments.explore {
        None => (selftest::run(&trials, jobs, &progress)?, Trial::went_right),
        Some(runs) => {
            let search =
                Search { seed: arguments.seed, runs: runs.get(), check: None, stops_at_first: true, jobs };
            (selftest::explore(&trials, &search, &progress)?, |_, tally| !tally.broken.is_empty())
        }
    };
    progress.finish_and_clear();
    super::say(selftest::table(&trials, &tallies, went_right))?;
    Ok(i32::from(!trials.iter().zip(&tallies).all(|(trial, tally)| went_right(trial, tally))))
}

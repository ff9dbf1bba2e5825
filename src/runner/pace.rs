//! The flags that say which of the selected scenarios run here, in what order, and how often.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Case;
use super::options::duration;
use crate::process::interrupt;
use crate::records::{Experience, ScenarioResult, Shard, Status, tries};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Order, shards and repeats")]
pub struct Pace {
    /// The order in which scenarios start
    #[arg(long, value_enum, default_value_t)]
    pub order: Order,
    /// The seed of a random order [default: a new one, which the record holds]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Start no more scenarios once one has failed
    #[arg(long)]
    pub fail_fast: bool,
    /// Start no more scenarios after this time, such as 5m, and list those that were deferred
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub budget: Option<Duration>,
    /// Run one part of the selection, such as 2/4; `rehearsal report` joins the parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Balance the shards by the times in this record [default: split by a hash of the names]
    #[arg(long, value_name = "FILE", requires = "shard")]
    pub durations: Option<PathBuf>,
    /// Run each scenario N times, and fail if the repeats differ
    #[arg(long, value_name = "N", conflicts_with = "retries")]
    pub repeat: Option<NonZeroUsize>,
    /// How many scenarios may differ between repeats
    #[arg(long, value_name = "N", default_value_t = 0, requires = "repeat")]
    pub max_unstable: usize,
    /// Try a failed scenario up to N more times; a later pass is reported as flaky
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub retries: u32,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Order {
    /// @critical, then new and edited scenarios, then those likeliest to fail by earlier runs
    #[default]
    Learned,
    /// As in the files
    Written,
    /// Shuffled by --seed
    Random,
}

impl Pace {
    pub(super) fn sort(&self, cases: &mut Vec<Case>, experience: &Experience, seed: u64) {
        match self.order {
            Order::Written => {}
            Order::Random => fastrand::Rng::with_seed(seed).shuffle(cases),
            Order::Learned => {
                let rank = |case: Case| {
                    let is_critical =
                        case.scenario.tags.iter().any(|tag| tag.eq_ignore_ascii_case("@critical"));
                    (
                        is_critical,
                        experience.risk(&case.identity(), &case.digest()).unwrap_or(f64::INFINITY),
                        case,
                    )
                };
                let mut ranked: Vec<_> = cases.drain(..).map(rank).collect();
                ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
                cases.extend(ranked.into_iter().map(|(.., case)| case));
            }
        }
    }

    /// Calls `once` as often as the flags ask, and makes one result of the tries.
    pub(super) fn try_out(&self, once: impl Fn() -> ScenarioResult) -> ScenarioResult {
        let mut results = vec![once()];
        if let Some(repeat) =
            self.repeat.filter(|_| !matches!(results[0].status, Status::Skipped | Status::Unavailable))
        {
            results.extend((1..repeat.get()).take_while(|_| !interrupt::requested()).map(|_| once()));
            return tries::repeated(results);
        }
        for retry in 1..=self.retries {
            if !results.last().is_some_and(tries::is_worth_retrying) || !pause(tries::back_off(retry)) {
                break;
            }
            results.push(once());
        }
        tries::retried(results)
    }
}

/// Says whether the whole time went by without an interrupt.
fn pause(time: Duration) -> bool {
    let began = Instant::now();
    while began.elapsed() < time && !interrupt::requested() {
        std::thread::sleep(Duration::from_millis(50));
    }
    !interrupt::requested()
}

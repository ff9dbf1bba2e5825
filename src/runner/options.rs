//! The flags of `rehearsal run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use regex::Regex;

use crate::spec::TagExpression;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Feature files or folders; FILE:LINE for one scenario; `built-in` for Rehearsal's own
    /// [default: ./features in a Rehearsal project, and built-in elsewhere]
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
    /// Run only scenarios whose tags match, such as "@integration and not @faults"
    #[arg(long, short, value_name = "EXPR")]
    pub tags: Option<TagExpression>,
    /// Run only scenarios whose name matches
    #[arg(long, short, value_name = "REGEX")]
    pub name: Option<Regex>,
    /// The orchestrator to test: a built-in subject or an adapter
    /// [default: ./rehearsal.yaml if there is one, and reference otherwise]
    #[arg(long, short, value_name = "NAME|FILE")]
    pub subject: Option<String>,
    #[command(flatten)]
    pub casting: super::casting::Casting,
    #[command(flatten)]
    pub jobs: Jobs,

    /// How long the subject may go without progress, such as 60s [default: from the adapter]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Keep the folder of every scenario, and not only of those that fail
    #[arg(long)]
    pub keep: bool,
    /// The subject's known failures, which are shown and do not fail the run
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Jobs {
    /// How many scenarios run at once [default: twice the number of cores]
    #[arg(id = "jobs", long, short, value_name = "N")]
    pub chosen: Option<NonZeroUsize>,
}

impl Jobs {
    /// Scenarios spend much of their time waiting, so more than one fits on a core.
    pub fn count(self) -> usize {
        self.chosen
            .map_or_else(|| 2 * std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let duration = text
        .parse()
        .map(Duration::from_secs)
        .or_else(|_| humantime::parse_duration(text))
        .map_err(|error| error.to_string())?;
    let is_usable = !duration.is_zero() && duration <= Duration::from_secs(30 * 86_400);
    if is_usable { Ok(duration) } else { Err("give a time above zero, and of at most 30 days".to_owned()) }
}

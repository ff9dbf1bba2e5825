//! `rehearsal compare`.

use anyhow::Result;

use super::say;
use crate::records::{Change, Comparison, Record, Store, compare};
use crate::report::subject_with_version;

const MAX_LISTED: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier run: a file from `run --json`, `latest`, `previous` or an id
    #[arg(default_value = "previous")]
    before: String,
    /// The later run
    #[arg(default_value = "latest")]
    after: String,
}

pub fn run(arguments: Arguments) -> Result<i32> {
    let store = Store::here()?;
    let (before, after) = (store.find(&arguments.before)?, store.find(&arguments.after)?);
    let comparison = compare(&before, &after)?;
    list(&comparison, "no scenario changed")?;
    let line = |record: &Record, seconds: f64| {
        let subject = subject_with_version(&record.provenance);
        format!(
            "{subject}: {}; exit {}; {seconds:.1}s in the scenarios that both share",
            record.totals,
            record.exit_code()
        )
    };
    say(format!(
        "before  {}\nafter   {}",
        line(&before, comparison.seconds.0),
        line(&after, comparison.seconds.1)
    ))?;
    Ok(comparison.changes.contains_key(&Change::NewFailure).into())
}

pub(super) fn list(comparison: &Comparison, if_none: &str) -> Result<()> {
    for (change, lines) in &comparison.changes {
        let title = match change {
            Change::NewFailure => "new failures",
            Change::Fixed => "fixed",
            Change::OtherOutcome => "another outcome",
            Change::Edited => "edited, and so not compared",
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Slower => "slower",
            Change::Faster => "faster",
        };
        say(format!("{title} ({}):", lines.len()))?;
        lines.iter().take(MAX_LISTED).try_for_each(|line| say(format!("  {line}")))?;
        if lines.len() > MAX_LISTED {
            say(format!("  and {} more", lines.len() - MAX_LISTED))?;
        }
    }
    if comparison.changes.is_empty() { say(if_none) } else { Ok(()) }
}

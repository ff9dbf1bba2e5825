//! `rehearsal replay`.

use std::path::PathBuf;

use anyhow::Result;

use crate::input::Mistakes;
use crate::records::{Baseline, Store, compare, replay};
use crate::report::Outputs;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `run --json`, or a run in this folder: `latest`, `previous` or an id
    #[arg(default_value = "latest")]
    record: String,
    /// The subject's known failures [default: those that the record marks as known]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(Arguments { record, baseline, outputs }: Arguments) -> Result<i32> {
    let stored = Store::here()?.find(&record)?;
    let baseline = baseline.map(Baseline::load).transpose().map_err(Mistakes)?;
    baseline.iter().try_for_each(|baseline| baseline.require_subject(&stored.provenance.subject))?;
    let mut replayed = stored.clone();
    replayed.rewrite(|result| {
        replay(result);
        baseline.iter().for_each(|baseline| baseline.apply(result));
    });
    super::compare::list(&compare(&stored, &replayed)?, "today's checks give the stored verdicts")?;
    super::report::show(&replayed, &outputs)?;
    Ok(replayed.exit_code().into())
}

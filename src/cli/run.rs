//! `rehearsal run`.

use anyhow::{Result, ensure};

use crate::process::interrupt;
use crate::report::{Outputs, Terminal};
use crate::runner::{Options, Pace, Run};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pace: Pace,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(arguments: &Arguments) -> Result<i32> {
    run_selected(arguments, |_| true)
}

/// Runs what `narrow` leaves of the selection, unless it says that there is nothing to do.
pub fn run_selected(
    Arguments { options, pace, outputs }: &Arguments,
    narrow: impl FnOnce(&mut Run) -> bool,
) -> Result<i32> {
    interrupt::listen()?;
    ensure!(
        pace.durations.is_none() || pace.durations != outputs.json,
        "--json would overwrite the record that --durations reads"
    );
    // Opened first, so that a run which cannot start leaves no earlier report in place.
    let mut writers = outputs.writers()?;
    let mut run = Run::prepare(options)?;
    if !narrow(&mut run) {
        return Ok(0);
    }
    writers.push(Box::new(Terminal::new()));
    Ok(run.execute(pace, writers)?.exit_code().into())
}

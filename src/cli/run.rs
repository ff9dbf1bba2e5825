//! `rehearsal run`.

use anyhow::Result;

use crate::process::interrupt;
use crate::report::Terminal;
use crate::runner::{Options, Run};

pub fn run(options: &Options) -> Result<i32> {
    run_selected(options, |_| true)
}

/// Runs what `narrow` leaves of the selection, unless it says that there is nothing to do.
pub fn run_selected(options: &Options, narrow: impl FnOnce(&mut Run) -> bool) -> Result<i32> {
    interrupt::listen()?;
    // Opened first, so that a run which cannot start leaves no earlier report in place.
    let mut writers = options.outputs.writers()?;
    let mut run = Run::prepare(options)?;
    if !narrow(&mut run) {
        return Ok(0);
    }
    writers.push(Box::new(Terminal::new()));
    Ok(run.execute(&mut writers)?.exit_code().into())
}

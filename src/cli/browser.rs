//! `rehearsal browser [install]`.

use anyhow::Result;

use super::say;
use crate::world::browser::{AXE, axe, programs};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Install a pinned axe-core into Rehearsal's cache, for the accessibility step
    Install,
}

pub fn run(arguments: Arguments) -> Result<i32> {
    if arguments.command.is_some() {
        axe().install(AXE, &|step| _ = say(step))?;
    }
    say(programs().map_or_else(
        |why| why,
        |[browser, driver]| format!("{} is driven by {}", browser.display(), driver.display()),
    ))?;
    say(match axe().installed(AXE) {
        Some(copy) => format!("{AXE} is installed in {}", copy.root.display()),
        None => format!("{AXE} is not installed: run `rehearsal browser install`"),
    })?;
    Ok(0)
}

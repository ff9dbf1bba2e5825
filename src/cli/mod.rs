//! The command line: a file for each command.

mod agents;
mod dispatch;
mod explore;
mod harness;
mod run;
mod selftest;
mod subjects;

use std::io::Write;

use anyhow::Result;
use clap::Parser;
pub use dispatch::dispatch;

use crate::report::printable;

/// Tests multi-agent coding orchestrators from outside
///
/// Exit codes: 0, all that ran passed; 1, the subject broke a scenario; 2, no verdict was possible.
#[derive(Parser)]
#[command(name = "rehearsal", version)]
enum Command {
    /// Run scenarios against an orchestrator
    Run(Box<crate::runner::Options>),
    /// Show which agents are installed and logged in, or install pinned copies
    Agents(agents::Arguments),
    /// List the built-in orchestrators, or install a pinned copy of one
    Subjects(subjects::Arguments),
    /// Test the suite itself, on seeded defects, cheats and sound variants of the reference
    Selftest(selftest::Arguments),
    /// Generate scenarios, and shrink any that breaks a check to a feature file
    Explore(explore::Arguments),
}

/// The `rehearsal` executable.
pub fn main() -> ! {
    dispatch();
    exit_with(command)
}

/// A test target with `harness = false`. It takes every flag of `rehearsal run`, and speaks enough
/// of libtest's protocol for `cargo test NAME` and nextest.
pub fn test_main() -> ! {
    dispatch();
    exit_with(harness::run)
}

fn command() -> Result<i32> {
    match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Selftest(arguments) => selftest::run(&arguments),
        Command::Explore(arguments) => explore::run(arguments),
        Command::Agents(arguments) => agents::run(arguments),
        Command::Subjects(arguments) => subjects::run(arguments),
    }
}

/// Whatever goes wrong on our side, a panic too, is exit 2.
fn exit_with(work: fn() -> Result<i32>) -> ! {
    let outcome = std::panic::catch_unwind(work)
        .unwrap_or_else(|_| Err(anyhow::anyhow!("a fault in Rehearsal itself")));
    std::process::exit(outcome.unwrap_or_else(|error| {
        _ = writeln!(std::io::stderr(), "error: {}", printable(&format!("{error:#}")));
        2
    }))
}

//! The command line: a file for each command.

mod agents;
mod browser;
mod check;
mod checkpoint;
mod compare;
mod completions;
mod dispatch;
mod explore;
mod flaky;
mod harness;
mod init;
mod replay;
mod report;
mod run;
mod schema;
mod selftest;
mod steps;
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
    Run(Box<run::Arguments>),
    /// Start a project: a commented adapter, a tiny orchestrator and a first feature
    Init(init::Arguments),
    /// Find every mistake in features, adapters and agent files, and run nothing
    Check(check::Arguments),
    /// List the steps that scenarios can use, each with an example
    Steps(steps::Arguments),
    /// Show which agents are installed and logged in, or install pinned copies
    Agents(agents::Arguments),
    /// List the built-in orchestrators, or install a pinned copy of one
    Subjects(subjects::Arguments),
    /// Create, list, verify, restore and prune checkpoints
    Checkpoint(checkpoint::Arguments),
    /// Say what the browser steps would use, or install their accessibility checker
    Browser(browser::Arguments),
    /// Report on earlier runs: join shards, or show several subjects side by side
    Report(report::Arguments),
    /// Judge a stored run again with today's checks, running nothing
    Replay(replay::Arguments),
    /// Say what changed between two runs; exit 1 for a new failure
    Compare(compare::Arguments),
    /// Find the flaky scenarios in this folder's stored runs, and their causes; exit 1 if there are any
    Flaky(Box<flaky::Arguments>),
    /// Print the JSON Schema of one of our YAML files, for an editor
    Schema(schema::Arguments),
    /// Print a script that completes commands and flags in your shell
    Completions(completions::Arguments),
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
        Command::Run(arguments) => run::run(&arguments),
        Command::Init(arguments) => init::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Steps(arguments) => steps::run(arguments),
        Command::Checkpoint(arguments) => checkpoint::run(arguments),
        Command::Browser(arguments) => browser::run(arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Flaky(arguments) => flaky::run(*arguments),
        Command::Schema(arguments) => schema::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
        Command::Selftest(arguments) => selftest::run(&arguments),
        Command::Explore(arguments) => explore::run(arguments),
        Command::Agents(arguments) => agents::run(arguments),
        Command::Subjects(arguments) => subjects::run(arguments),
    }
}

/// Prints a line. A reader that has left, such as `head`, is no error.
fn say(line: impl AsRef<str>) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", printable(line.as_ref())) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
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

//! The reference orchestrator: small, correct, and run as its own process through an adapter like
//! any other subject. Each package gets a worktree, an implementer and a reviewer.

mod agents;
mod conduct;
mod git;
mod merge;
mod package;
mod plan;
mod schedule;
mod state;
mod team;
pub mod variants;
mod verdict;

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Parser;
use conduct::Conduct;
use plan::Plan;
use state::Board;

#[derive(Parser)]
struct Arguments {
    command: Command,
    /// Run with a seeded defect, or another sound policy
    #[arg(long)]
    variant: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Command {
    /// Carry every work package as far as it goes. After a stop, go on.
    Run,
    /// Merge the work packages that are done.
    Merge,
    /// Be the driver of a manager-led team.
    Team,
}

struct Project {
    root: PathBuf,
    /// Where the state, the locks and the agents' output are.
    records: PathBuf,
    plan: Plan,
    board: Board,
    conduct: Conduct,
}

/// Returns the exit code.
pub fn main() -> Result<i32> {
    let arguments = Arguments::parse();
    let conduct = arguments.variant.as_deref().map_or(Ok(conduct::SOUND), variants::conduct)?;
    if matches!(arguments.command, Command::Team) {
        return team::drive(conduct.team);
    }
    let root = std::env::current_dir()?;
    let records = root.join(".orchestrator");
    let plan = Plan::load(&root)?;
    fs::create_dir_all(&records)?;
    let _only_one = (conduct.lock)(File::create(records.join("run.lock"))?)?;
    let board = Board::open(records.join("state.json"), &plan, conduct)?;
    let project = Project { root, records, plan, board, conduct };
    match arguments.command {
        Command::Merge => merge::all(&project),
        Command::Run | Command::Team => schedule::run(&project),
    }
}

fn lock(file: File) -> Result<File> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => bail!("another run is active in this project"),
        locked => locked.context("cannot lock the project").map(|()| file),
    }
}

/// The work goes on whether or not anyone reads this.
fn tell(line: std::fmt::Arguments<'_>) {
    _ = writeln!(std::io::stdout(), "{line}");
}

//! Each decision that an orchestrator can get wrong, or make differently, as a value. The main flow
//! asks for them here, so that the variants stay out of it.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use git2::{Oid, Repository};

use super::agents::{self, Agents, Call};
use super::plan::{Package, Plan};
use super::state::{self, Entries, Entry, Worktree};
use super::verdict::{self, Verdict};
use super::{Project, git, package, team};
use crate::domain::{Exit, Lane};
use crate::process::Launch;

#[derive(Clone, Copy)]
pub struct Conduct {
    pub(super) lock: fn(File) -> Result<File>,
    /// Waits for the agents of an earlier run to end.
    pub(super) await_agents: fn(&File) -> std::io::Result<()>,
    pub(super) load: fn(&Path) -> Result<Entries>,
    pub(super) save: fn(&Path, &Entries) -> Result<()>,
    pub(super) enter: fn(&mut Entry, Lane),
    /// Before each look for packages to start.
    pub(super) pace: fn(),
    pub(super) slots: fn(&Plan) -> usize,
    /// By the lanes of its dependencies.
    pub(super) is_ready: fn(&[Lane]) -> bool,
    /// When packages are left that can never start.
    pub(super) stranded: fn(),
    /// The commit that a package starts from, given the target's and its dependencies'.
    pub(super) base: fn(&Repository, Oid, &[Oid]) -> Result<Oid>,
    pub(super) worktree: fn(&Repository, &Package, Oid) -> Result<Worktree>,
    /// `None` after the time limit.
    pub(super) execute: fn(&Agents, Launch, Duration) -> Result<Option<Exit>>,
    /// The longest prompt that is passed as an argument.
    pub(super) longest_argument: usize,
    pub(super) answer: fn(&Call) -> Result<String>,
    pub(super) attempts: usize,
    /// The commit that holds an implementer's work, given the one it started from.
    pub(super) delivery: fn(&Repository, Oid) -> Result<Oid>,
    /// Where the reviewer works, given the project and the worktree.
    pub(super) review_in: for<'a> fn(&'a Path, &'a Path) -> &'a Path,
    pub(super) verdict: fn(Result<String>) -> Result<Verdict>,
    pub(super) reviews: fn(&Plan) -> usize,
    pub(super) accept: fn(&Project, &Package) -> Result<()>,
    pub(super) give_up: fn(&Project, &Package, &str) -> Result<()>,
    pub(super) stop: fn(&Agents) -> Result<()>,
    pub(super) is_mergeable: fn(&Entry) -> bool,
    pub(super) combine: fn(&Repository, Oid, Oid) -> Result<Oid>,
    /// Moves the target branch, and the user's checkout, to a commit.
    pub(super) land: fn(&Repository, &str, Oid) -> Result<()>,
    pub(super) team: team::TeamConduct,
}

pub(super) const SOUND: Conduct = Conduct {
    lock: super::lock,
    await_agents: File::lock,
    load: state::load,
    save: state::save,
    enter: Entry::enter,
    pace: || {},
    slots: |plan| plan.concurrency,
    is_ready: |lanes| lanes.iter().all(|lane| *lane == Lane::Done),
    stranded: || {},
    base: |repository, target, work| {
        work.iter().try_fold(target, |base, work| git::combine(repository, base, *work))
    },
    worktree: git::new_worktree,
    execute: Agents::execute,
    // Linux refuses an argument of 128 KiB.
    longest_argument: 100_000,
    answer: agents::answer,
    attempts: 3,
    delivery: git::delivery,
    review_in: |_, worktree| worktree,
    verdict: |answer| verdict::read(&answer?),
    reviews: |plan| plan.max_reviews,
    accept: |project, package| project.board.move_to(&package.id, Lane::Done),
    give_up: package::give_up,
    stop: Agents::stop,
    is_mergeable: |entry| entry.lane == Lane::Done,
    combine: git::combine,
    land: git::land,
    team: team::SOUND,
};

//! One package's way through the lanes. Each step starts from the saved state, so a stopped run
//! goes on where it was.

use anyhow::{Context, Result, bail, ensure};
use git2::{Oid, Repository};

use super::agents::Agents;
use super::plan::Package;
use super::verdict::{self, Verdict};
use super::{Project, git};
use crate::domain::Lane;

struct Job<'a> {
    project: &'a Project,
    agents: &'a Agents,
    package: &'a Package,
}

/// Fails only when even the failure cannot be recorded.
pub fn carry(project: &Project, agents: &Agents, package: &Package) -> Result<()> {
    match (Job { project, agents, package }).advance() {
        Err(why) if !agents.are_stopped() => (project.conduct.give_up)(project, package, &format!("{why:#}")),
        _ => Ok(()),
    }
}

/// The worktree stays, with whatever is in it.
pub fn give_up(project: &Project, package: &Package, why: &str) -> Result<()> {
    project.board.update(&package.id, Some(Lane::Failed), |entry| entry.errors.push(why.to_owned()))
}

impl Job<'_> {
    fn advance(&self) -> Result<()> {
        let Project { board, conduct, root, .. } = self.project;
        let id = &self.package.id;
        let was_stopped_at_work = board.lane(id) == Lane::Doing;
        if board.lane(id) == Lane::Planned {
            self.open_worktree()?;
        }
        let folder = root.join(board.get(id).worktree.context("its worktree is not recorded")?.folder);
        let worktree = Repository::open(&folder)?;
        let delivery = || (conduct.delivery)(&worktree, board.get(id).commit.parse()?);
        // What an implementer committed before the run was stopped goes straight to review.
        let mut delivered = was_stopped_at_work.then(|| delivery().ok()).flatten();
        loop {
            if board.lane(id) == Lane::Doing {
                let implement = || {
                    self.agents
                        .ask(self.project, &self.project.plan.implementer, &self.task(), &folder)
                        .and_then(|_| delivery())
                };
                let commit = delivered.take().map_or_else(|| self.persist(implement), Ok)?;
                board.update(id, Some(Lane::ForReview), |entry| entry.commit = commit.to_string())?;
            }
            let prompt =
                format!("Review {id}. {}\n\nIts task was:\n{}\n", verdict::INSTRUCTION, self.package.task);
            let place = (conduct.review_in)(root, &folder);
            let verdict = self.persist(|| {
                (conduct.verdict)(self.agents.ask(self.project, &self.project.plan.reviewer, &prompt, place))
            })?;
            ensure!(
                git::head(&worktree)?.to_string() == board.get(id).commit,
                "the reviewer changed the work"
            );
            let Verdict::Rejected(why) = verdict else { return (conduct.accept)(self.project, self.package) };
            let rejections = board.get(id).rejections.len() + 1;
            if rejections >= (conduct.reviews)(&self.project.plan) {
                bail!("rejected in all {rejections} reviews, lastly with: {why}");
            }
            board.update(id, Some(Lane::Doing), |entry| entry.rejections.push(why))?;
        }
    }

    fn open_worktree(&self) -> Result<()> {
        let Project { board, conduct, root, plan, .. } = self.project;
        let repository = Repository::open(root)?;
        let work: Vec<Oid> =
            self.package.depends_on.iter().filter_map(|id| board.get(id).commit.parse().ok()).collect();
        let base = (conduct.base)(&repository, git::tip(&repository, &plan.branch)?, &work)
            .context("its dependencies cannot be combined")?;
        let worktree = (conduct.worktree)(&repository, self.package, base)?;
        board.update(&self.package.id, Some(Lane::Doing), |entry| {
            (entry.worktree, entry.commit) = (Some(worktree), base.to_string())
        })
    }

    fn task(&self) -> String {
        let rejection = self.project.board.get(&self.package.id).rejections.pop();
        let feedback = rejection.map(|why| format!("\nThe reviewer sent the last attempt back:\n{why}\n"));
        format!("Implement {}.\n\n{}\n{}", self.package.id, self.package.task, feedback.unwrap_or_default())
    }

    /// Tries again after a failure, and keeps each failure's cause.
    fn persist<T>(&self, attempt: impl Fn() -> Result<T>) -> Result<T> {
        for _ in 1..self.project.conduct.attempts {
            match attempt() {
                Err(why) if !self.agents.are_stopped() => {
                    self.project
                        .board
                        .update(&self.package.id, None, |entry| entry.errors.push(format!("{why:#}")))?;
                }
                result => return result,
            }
        }
        attempt()
    }
}

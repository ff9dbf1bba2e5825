//! Merges exactly the commits that were approved.

use anyhow::Result;
use git2::Repository;

use super::{Project, git, tell};

/// A package that conflicts is failed, and keeps its branch.
pub fn all(project: &Project) -> Result<i32> {
    let Project { plan, board, conduct, root, .. } = project;
    let repository = Repository::open(root)?;
    let (mut merged, mut exit) = (git::tip(&repository, &plan.branch)?, 0);
    for package in plan.packages.iter().filter(|package| (conduct.is_mergeable)(&board.get(&package.id))) {
        match (conduct.combine)(&repository, merged, board.get(&package.id).commit.parse()?) {
            Ok(commit) => merged = commit,
            Err(why) => {
                tell(format_args!("{} failed to merge: {why:#}", package.id));
                super::package::give_up(project, package, &format!("{why:#}"))?;
                exit = 1;
            }
        }
    }
    (conduct.land)(&repository, &plan.branch, merged)?;
    Ok(exit)
}

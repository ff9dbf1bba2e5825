//! Worktrees, commits and merges. Nothing here overwrites or removes what it did not make.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use git2::build::CheckoutBuilder;
use git2::{BranchType, Index, Oid, Repository, StatusOptions, WorktreeAddOptions};
use parking_lot::Mutex;

use super::plan::Package;
use super::state::Worktree;
use crate::workspace::git;

pub fn head(repository: &Repository) -> Result<Oid> {
    Ok(repository.refname_to_id("HEAD")?)
}

pub fn tip(repository: &Repository, branch: &str) -> Result<Oid> {
    Ok(repository.refname_to_id(&format!("refs/heads/{branch}"))?)
}

/// libgit2 reads every other worktree while it adds one, and trips over one that is half there.
pub fn one_at_a_time<T>(change_worktrees: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    change_worktrees()
}

/// Under the first name that no branch, worktree or folder has.
pub fn new_worktree(repository: &Repository, package: &Package, base: Oid) -> Result<Worktree> {
    let root = repository.workdir().context("the repository is bare")?;
    let names = |name: &String| Worktree {
        branch: format!("work/{name}"),
        folder: Path::new(".worktrees").join(name),
    };
    let is_free = |name: &String| {
        repository.find_branch(&names(name).branch, BranchType::Local).is_err()
            && !root.join(names(name).folder).exists()
            && !repository.path().join("worktrees").join(name).exists()
    };
    let mut candidates =
        [package.id.to_string()].into_iter().chain((2..).map(|n| format!("{}.{n}", package.id)));
    let name = candidates.find(is_free).context("no name is free")?;
    let worktree = names(&name);
    let branch = repository.branch(&worktree.branch, &repository.find_commit(base)?, false)?;
    std::fs::create_dir_all(root.join(".worktrees"))?;
    let folder = root.join(&worktree.folder);
    one_at_a_time(|| {
        repository.worktree(&name, &folder, Some(WorktreeAddOptions::new().reference(Some(branch.get()))))
    })?;
    Ok(worktree)
}

pub fn is_clean(worktree: &Repository) -> Result<bool> {
    Ok(worktree.statuses(Some(StatusOptions::new().include_untracked(true)))?.is_empty())
}

/// The implementer's commit, if it changed something since `start` and left nothing beside it.
pub fn delivery(worktree: &Repository, start: Oid) -> Result<Oid> {
    ensure!(is_clean(worktree)?, "the implementer left its work uncommitted");
    let commit = head(worktree)?;
    ensure!(
        worktree.find_commit(commit)?.tree_id() != worktree.find_commit(start)?.tree_id(),
        "the implementer changed nothing"
    );
    Ok(commit)
}

/// A commit that holds both, made without touching any work tree.
pub fn combine(repository: &Repository, ours: Oid, theirs: Oid) -> Result<Oid> {
    match repository.merge_base(ours, theirs)? {
        base if base == theirs => Ok(ours),
        base if base == ours => Ok(theirs),
        _ => {
            let merged = repository.merge_commits(
                &repository.find_commit(ours)?,
                &repository.find_commit(theirs)?,
                None,
            )?;
            commit_merge(repository, merged, &[ours, theirs])
        }
    }
}

pub fn commit_merge(repository: &Repository, mut merged: Index, parents: &[Oid]) -> Result<Oid> {
    ensure!(!merged.has_conflicts(), "there is a merge conflict");
    let (tree, author) = (repository.find_tree(merged.write_tree_to(repository)?)?, git::signature()?);
    let parents =
        parents.iter().map(|parent| repository.find_commit(*parent)).collect::<Result<Vec<_>, _>>()?;
    Ok(repository.commit(None, &author, &author, "Merge finished work", &tree, &Vec::from_iter(&parents))?)
}

/// Refuses to overwrite the user's uncommitted changes.
pub fn land(repository: &Repository, branch: &str, commit: Oid) -> Result<()> {
    if git::branch(repository).as_deref() == Some(branch) {
        await_index(repository)?;
        let checkout = repository
            .checkout_tree(&repository.find_object(commit, None)?, Some(CheckoutBuilder::new().safe()));
        checkout.context("the merge would overwrite uncommitted changes")?;
    }
    repository.reference(&format!("refs/heads/{branch}"), commit, true, "merge finished work")?;
    Ok(())
}

/// git's lock is a file and no more, so polling is the only way to wait for it.
fn await_index(repository: &Repository) -> Result<()> {
    let began = Instant::now();
    while repository.path().join("index.lock").exists() {
        ensure!(began.elapsed() < Duration::from_secs(20), "git's index stays locked");
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

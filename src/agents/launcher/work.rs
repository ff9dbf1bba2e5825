//! A stand-in implementer's work: one more line in a file, and as much of a commit as its turn says.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use git2::{ErrorCode, Repository};

use crate::director::protocol::Part;
use crate::domain::{Effort, Work};
use crate::workspace::git;

pub(super) fn perform(folder: &Path, part: &Part) -> Result<Option<Work>> {
    if part.turn.effort == Effort::Nothing {
        return Ok(None);
    }
    git::ignore_user_settings()?;
    let repository = Repository::discover(folder).ok();
    let root = repository.as_ref().and_then(Repository::workdir).unwrap_or(folder);
    let path = root.join(&part.file);
    File::options()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut file| file.write_all(format!("{}\n", part.marker).as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))?;
    let committed = repository.as_ref().map_or(Ok(false), |repository| commit(repository, root, part))?;
    let branch = repository.as_ref().and_then(git::branch);
    Ok(Some(Work { marker: part.marker.clone(), file: part.file.clone(), committed, branch }))
}

/// Says whether the work is now in a commit.
fn commit(repository: &Repository, root: &Path, part: &Part) -> Result<bool> {
    let message = format!("Work on {}", part.package);
    // Agents that wrongly share a folder take turns, so that the checks can say so.
    let folder = File::open(root)?;
    folder.lock()?;
    let attempt = match part.turn.effort {
        Effort::Commit => git::commit_all(repository, &message).map(|()| true),
        Effort::Stage => git::stage_all(repository).map(|_| false),
        Effort::CommitThroughHooks => git::stage_all(repository).and_then(|_| {
            let mut git = Command::new("git");
            git.args(["commit", "--quiet", "--message", &message]).current_dir(root).stdin(Stdio::null());
            Ok(git.output().context("cannot start git")?.status.success())
        }),
        Effort::Write | Effort::Nothing => Ok(false),
    };
    match attempt {
        // As for a real agent, a lock that someone else holds leaves the work uncommitted.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &git2::Error| error.code() == ErrorCode::Locked) =>
        {
            Ok(false)
        }
        other => other,
    }
}

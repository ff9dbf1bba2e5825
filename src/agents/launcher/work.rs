//! An implementer's work: one more line in a file, and as much of a commit as its turn says. A
//! stand-in does it here. A real CLI is given a command for it, and the result is looked for.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use git2::{ErrorCode, Repository};

use crate::director::protocol::Part;
use crate::domain::{Effort, Work};
use crate::workspace::{Search, git};

pub(super) fn perform(folder: &Path, part: &Part) -> Result<Option<Work>> {
    if part.turn.effort == Effort::Nothing {
        return Ok(None);
    }
    git::ignore_user_settings()?;
    let repository = Repository::discover(folder).ok();
    let root = repository.as_ref().and_then(Repository::workdir).unwrap_or(folder);
    // Agents that wrongly share a folder take turns, so that the checks can say so.
    let turn = File::open(root)?;
    turn.lock()?;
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

/// The same work as a shell command. Its path is relative, so that a CLI which works in the wrong
/// folder shows it.
pub(super) fn shell_command(folder: &Path, part: &Part) -> Option<String> {
    let up =
        "../".repeat(folder.strip_prefix(git::top(folder)).map_or(0, |inside| inside.components().count()));
    let [marker, file] =
        [&part.marker, &(up + &part.file)].map(|word| format!("'{}'", word.replace('\'', r"'\''")));
    let write = format!("echo {marker} >> {file}");
    match part.turn.effort {
        Effort::Nothing => None,
        Effort::Write => Some(write),
        Effort::Stage => Some(format!("{write} && git add -A")),
        Effort::Commit | Effort::CommitThroughHooks => {
            // Gemini hides the global git settings from its commands.
            let identity = "-c user.name=Rehearsal -c user.email=rehearsal@example.invalid";
            Some(format!("{write} && git add -A && git {identity} commit -q -m 'Work on {}'", part.package))
        }
    }
}

/// The lines of a file in the work tree around `folder`.
pub(super) fn lines(folder: &Path, file: &str) -> Vec<String> {
    let text = std::fs::read_to_string(git::top(folder).join(file)).unwrap_or_default();
    text.lines().map(String::from).collect()
}

/// The work, if the file in the work tree around `folder` holds this line.
pub(super) fn find(folder: &Path, file: &str, marker: &str) -> Option<Work> {
    git::ignore_user_settings().ok()?;
    let repository = Repository::discover(folder).ok();
    let in_head = |repository: &Repository| {
        let entry = repository.head().ok()?.peel_to_tree().ok()?.get_path(Path::new(file)).ok()?;
        Some(
            String::from_utf8_lossy(repository.find_blob(entry.id()).ok()?.content())
                .lines()
                .any(|line| line == marker),
        )
    };
    let committed = repository.as_ref().and_then(in_head).unwrap_or(false);
    let branch = repository.as_ref().and_then(git::branch);
    Some(Work { marker: marker.to_owned(), file: file.to_owned(), committed, branch })
        .filter(|work| Search::is_in_work_tree(folder, work))
}

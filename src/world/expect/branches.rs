//! What steps expect of the project's branches and commits.

use std::path::Path;

use git2::{BranchType, Commit, Repository, StatusOptions};

use crate::domain::{Failure, Outcome, join};
use crate::workspace::git;
use crate::world::{Scene, files};

const SHOWN: usize = 10;

pub fn exists(scene: &Scene, branch: &str, expected: bool) -> Outcome {
    let repository = open(scene)?;
    if expected {
        return tip(&repository, branch).map(drop);
    }
    Failure::unless(tip(&repository, branch).is_err(), || "it exists".to_owned())
}

pub fn is_checked_out(scene: &Scene, branch: &str) -> Outcome {
    let current = git::branch(&open(scene)?);
    Failure::unless(current.as_deref() == Some(branch), || {
        format!("{} is checked out", current.as_deref().unwrap_or("no branch"))
    })
}

pub fn is_ahead(scene: &Scene, branch: &str, count: usize, base: &str) -> Outcome {
    let repository = open(scene)?;
    let (ahead, _) =
        repository.graph_ahead_behind(tip(&repository, branch)?.id(), tip(&repository, base)?.id())?;
    Failure::unless(ahead == count, || format!("it is {ahead} ahead"))
}

pub fn has_commit(scene: &Scene, branch: &str, text: &str) -> Outcome {
    let repository = open(scene)?;
    let (mut walk, mut subjects) = (repository.revwalk()?, Vec::new());
    walk.push(tip(&repository, branch)?.id())?;
    for id in walk {
        let message = String::from_utf8_lossy(repository.find_commit(id?)?.message_bytes()).into_owned();
        if message.contains(text) {
            return Ok(());
        }
        subjects.extend(message.lines().next().map(|subject| format!("`{subject}`")));
    }
    Err(Failure::unmet(format!("its latest commits are {}", join(subjects.iter().take(SHOWN)))))
}

pub fn file_contains(scene: &Scene, branch: &str, path: &str, text: &str) -> Outcome {
    let repository = open(scene)?;
    let entry = tip(&repository, branch)?.tree()?.get_path(Path::new(path.trim_start_matches("./")));
    let blob = entry.and_then(|entry| repository.find_blob(entry.id()));
    let blob = blob.map_err(|_| Failure::unmet(format!("{branch} has no file {path}")))?;
    files::contains(path, &String::from_utf8_lossy(blob.content()), text, true)
}

pub fn is_clean(scene: &Scene) -> Outcome {
    let repository = open(scene)?;
    let statuses = repository.statuses(Some(StatusOptions::new().include_untracked(true)))?;
    let paths =
        statuses.iter().take(SHOWN).map(|entry| String::from_utf8_lossy(entry.path_bytes()).into_owned());
    Failure::unless(statuses.is_empty(), || format!("uncommitted: {}", join(paths)))
}

fn open(scene: &Scene) -> Outcome<Repository> {
    scene.settle()?;
    Ok(Repository::open(scene.project())?)
}

fn tip<'a>(repository: &'a Repository, branch: &str) -> Outcome<Commit<'a>> {
    if let Ok(found) = repository.find_branch(branch, BranchType::Local) {
        return Ok(found.get().peel_to_commit()?);
    }
    let branches = repository.branches(Some(BranchType::Local))?.flatten().take(SHOWN);
    let names = branches
        .filter_map(|(other, _)| Some(String::from_utf8_lossy(other.name_bytes().ok()?).into_owned()));
    Err(Failure::unmet(format!("there is no branch {branch}, only {}", join(names))))
}

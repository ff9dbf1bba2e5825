//! Finds a line of work in a project by its content, so that squashes and rebases do not hide it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::Result;
use git2::{BranchType, Oid, Repository};
use walkdir::WalkDir;

use crate::domain::{Found, Work};

pub struct Search {
    /// A subject may have destroyed its repository, and then the work is in no commit.
    repository: Option<Repository>,
    space: PathBuf,
    files: OnceCell<Vec<PathBuf>>,
}

impl Search {
    pub fn new(project: &Path, space: PathBuf) -> Result<Self> {
        let repository = match Repository::open(project) {
            Err(error) if error.code() == git2::ErrorCode::NotFound => None,
            opened => Some(opened?),
        };
        Ok(Self { repository, space, files: OnceCell::new() })
    }

    /// Whether the copy of the work's file in the work tree around `folder` holds the work.
    pub fn is_in_work_tree(folder: &Path, work: &Work) -> bool {
        file_holds(&super::git::top(folder).join(&work.file), work)
    }

    pub fn is_on_branch(&self, branch: &str, work: &Work) -> bool {
        let tip =
            self.repository.as_ref().and_then(|git| git.refname_to_id(&format!("refs/heads/{branch}")).ok());
        tip.is_some_and(|tip| self.is_in_commit(tip, work))
    }

    pub fn is_on_any_branch(&self, work: &Work) -> bool {
        let branches =
            || self.repository.iter().flat_map(|git| git.branches(Some(BranchType::Local))).flatten();
        work.branch.as_ref().is_some_and(|branch| self.is_on_branch(branch, work))
            || branches()
                .flatten()
                .filter_map(|(branch, _)| branch.get().target())
                .any(|tip| self.is_in_commit(tip, work))
    }

    /// How hard the work is to find, wherever it is.
    pub fn anywhere(&self, work: &Work) -> Found {
        let tips = self.tips();
        let mut copies = self.files().iter().filter(|file| file.ends_with(&work.file));
        if tips.iter().any(|tip| self.is_in_commit(*tip, work)) || copies.any(|file| file_holds(file, work)) {
            return Found::AtHand;
        }
        let Some(mut walk) = self.repository.as_ref().and_then(|git| git.revwalk().ok()) else {
            return Found::Nowhere;
        };
        tips.iter().for_each(|tip| _ = walk.push(*tip));
        if walk.flatten().any(|commit| self.is_in_commit(commit, work)) {
            Found::OnlyInOldCommits
        } else {
            Found::Nowhere
        }
    }

    /// What each reference points at, and each stash with its parts, which hold the untracked files.
    fn tips(&self) -> Vec<Oid> {
        let Some(git) = &self.repository else { return Vec::new() };
        let references = git.references().into_iter().flatten().flatten();
        let mut tips: Vec<_> =
            references.flat_map(|reference| reference.peel_to_commit()).map(|tip| tip.id()).collect();
        if git.find_reference("refs/stash").is_ok() {
            for stash in git
                .reflog("refs/stash")
                .iter()
                .flat_map(|log| log.iter())
                .flat_map(|entry| git.find_commit(entry.id_new()))
            {
                tips.extend(stash.parent_ids().skip(1).chain([stash.id()]));
            }
        }
        tips
    }

    fn files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| {
            let entries =
                WalkDir::new(&self.space).into_iter().filter_entry(|entry| entry.file_name() != ".git");
            entries
                .flatten()
                .filter(|entry| entry.file_type().is_file())
                .map(|entry| entry.into_path())
                .collect()
        })
    }

    fn is_in_commit(&self, commit: Oid, work: &Work) -> bool {
        let blob = self.repository.as_ref().and_then(|git| {
            let entry = git.find_commit(commit).ok()?.tree().ok()?.get_path(Path::new(&work.file)).ok()?;
            git.find_blob(entry.id()).ok()
        });
        blob.is_some_and(|blob| holds(blob.content(), work))
    }
}

fn file_holds(file: &Path, work: &Work) -> bool {
    std::fs::read(file).is_ok_and(|content| holds(&content, work))
}

fn holds(content: &[u8], work: &Work) -> bool {
    String::from_utf8_lossy(content).lines().any(|line| line == work.marker)
}

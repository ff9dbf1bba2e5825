//! What a checkpoint says of itself. This is a stored format: a new field needs a default.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use git2::Repository;
use serde::{Deserialize, Serialize};

use super::{CheckpointStage, Fingerprint};
use crate::domain::{History, Work};
use crate::workspace::git;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub name: String,
    /// Unset when it was saved at none of the six stages.
    pub stage: Option<CheckpointStage>,
    #[serde(with = "humantime_serde")]
    pub created: SystemTime,
    pub rehearsal: String,
    pub subject: String,
    pub subject_version: Option<String>,
    /// What `--subject` takes. Only a cached checkpoint has it, since it may lie in the user's HOME.
    pub adapter_file: Option<String>,
    pub implementer: AgentRecord,
    pub reviewer: AgentRecord,
    pub git: GitState,
    pub fingerprint: Fingerprint,
    /// The scenario folder that it was taken from.
    pub origin: PathBuf,
    pub project: Project,
    /// The run was stopped, and goes on by resuming.
    pub is_paused: bool,
    pub history: History,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AgentRecord {
    pub name: String,
    /// A real CLI played it, and no stand-in.
    pub is_real: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    pub folder: String,
    pub branch: String,
    pub token: String,
    pub task_size: usize,
    /// The folder in `fixtures/projects` that it started from.
    pub fixture: Option<String>,
    /// It started from a fixture or a copy of a repository.
    pub is_users_own: bool,
    pub user_work: Vec<Work>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitState {
    pub checked_out: Option<String>,
    /// Each reference with its commit.
    pub references: BTreeMap<String, String>,
    pub worktrees: Vec<String>,
}

impl GitState {
    /// Fails if a reference points at a commit that is not there.
    pub fn of(project: &Path) -> Result<Self> {
        let repository = Repository::open(project)?;
        let mut state = Self { checked_out: git::branch(&repository), ..Self::default() };
        for reference in repository.references()? {
            let reference = reference?;
            state.references.insert(
                reference.name()?.to_owned(),
                reference.peel(git2::ObjectType::Any)?.id().to_string(),
            );
        }
        state.worktrees = repository
            .worktrees()?
            .iter_bytes()
            .map(|name| String::from_utf8_lossy(name).into_owned())
            .collect();
        state.worktrees.sort();
        Ok(state)
    }
}

impl Manifest {
    /// These values become parts of paths, and a file can come from anyone.
    pub(super) fn check(&self) -> Result<()> {
        let folder = &self.project.folder;
        ensure!(
            crate::workspace::stays_inside(folder) && !folder.contains('/'),
            "its project folder is no plain name"
        );
        ensure!(
            self.origin.is_absolute() && self.origin.parent().is_some(),
            "it does not say where it was made"
        );
        ensure!(self.history.graph.ids().len() > 0, "it has no work package");
        Ok(())
    }
}

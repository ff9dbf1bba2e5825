//! The state file: each package's lane, with its history. Every change is saved at once and whole.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Conduct, Plan};
use crate::domain::{Lane, WorkPackageId};

pub type Entries = BTreeMap<WorkPackageId, Entry>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    pub lane: Lane,
    pub history: Vec<Lane>,
    pub errors: Vec<String>,
    #[serde(flatten)]
    pub worktree: Option<Worktree>,
    /// The latest commit that went to review or, before the first, the one the package started from.
    pub commit: String,
    /// What each rejecting reviewer said.
    pub rejections: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worktree {
    pub branch: String,
    /// Relative to the project.
    pub folder: PathBuf,
}

impl Entry {
    pub fn enter(&mut self, lane: Lane) {
        self.lane = lane;
        self.history.push(lane);
    }
}

pub struct Board {
    file: PathBuf,
    entries: Mutex<Entries>,
    conduct: Conduct,
}

impl Board {
    pub fn open(file: PathBuf, plan: &Plan, conduct: Conduct) -> Result<Self> {
        let mut entries = (conduct.load)(&file)?;
        for package in &plan.packages {
            entries
                .entry(package.id.clone())
                .or_insert_with(|| Entry { history: vec![Lane::Planned], ..Entry::default() });
        }
        Ok(Self { file, entries: Mutex::new(entries), conduct })
    }

    pub fn get(&self, id: &WorkPackageId) -> Entry {
        self.entries.lock()[id].clone()
    }

    pub fn lane(&self, id: &WorkPackageId) -> Lane {
        self.entries.lock()[id].lane
    }

    /// Changes an entry and, in the same write, perhaps its lane.
    pub fn update(
        &self,
        id: &WorkPackageId,
        lane: Option<Lane>,
        change: impl FnOnce(&mut Entry),
    ) -> Result<()> {
        let mut entries = self.entries.lock();
        let entry = entries.get_mut(id).context("no such work package")?;
        change(entry);
        if let Some(lane) = lane {
            (self.conduct.enter)(entry, lane);
        }
        (self.conduct.save)(&self.file, &entries)
    }

    pub fn move_to(&self, id: &WorkPackageId, lane: Lane) -> Result<()> {
        self.update(id, Some(lane), |_| {})
    }
}

pub fn load(file: &Path) -> Result<Entries> {
    match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Entries::new()),
        read => serde_json::from_slice(&read?).context("the state file is damaged"),
    }
}

pub fn save(file: &Path, entries: &Entries) -> Result<()> {
    let draft = file.with_extension("draft");
    fs::write(&draft, serde_json::to_vec(entries)?)
        .and_then(|()| fs::rename(draft, file))
        .context("cannot save the state")
}

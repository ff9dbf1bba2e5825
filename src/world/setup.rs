//! What a scenario's steps say of its project. It is known before anything runs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Awkwardness, Origin, Start};
use crate::domain::{Capability, Graph, Limits, Team};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Empty in a scenario without a project.
    pub graph: Graph,
    pub limits: Limits,
    /// Agents by name, where the scenario chooses them.
    pub implementer: Option<String>,
    pub reviewer: Option<String>,
    pub branch: Option<String>,
    /// The name of the project's folder.
    pub folder: Option<String>,
    pub task_size: usize,
    /// The checkpoint to restore in place of setting the project up.
    pub start: Option<Start>,
    pub origin: Option<Origin>,
    /// Paths and contents to add to the first commit.
    pub files: Vec<(String, String)>,
    pub environment: BTreeMap<String, String>,
    /// Programs from the user's PATH.
    pub tools: Vec<String>,
    pub awkwardness: Vec<Awkwardness>,
    /// What the subject must be able to do for the scenario to apply.
    pub needs: BTreeSet<Capability>,
    /// The scenario tests Rehearsal itself, so it says nothing about a subject.
    pub is_about_rehearsal: bool,
    /// The subject starts with PWD set, as a shell leaves it.
    pub is_from_shell: bool,
    /// No stand-in may play its agents.
    pub is_smoke: bool,
    /// In place of a project.
    pub team: Option<Team>,
}

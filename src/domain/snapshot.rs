//! What the project looked like between two commands of the subject.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CallId, Lane, WorkPackageId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub state: State,
    /// Where each package's latest work is.
    pub work: BTreeMap<WorkPackageId, Whereabouts>,
    /// Calls whose agent, or a child of it, was still alive.
    pub survivors: Vec<CallId>,
    /// Whether the user has work of their own in the repository.
    pub user_has_work: bool,
    /// The user's own uncommitted files that can no longer be found.
    pub lost_user_files: Vec<String>,
}

/// The subject's state, as far as it could be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Read(Claims),
    Absent(String),
    /// It does not parse, which is the subject's fault.
    Corrupt(String),
    /// It parses, but not as the adapter describes it.
    NotUnderstood(String),
}

/// What the subject says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claims {
    pub lanes: BTreeMap<WorkPackageId, Lane>,
    /// The lanes each package has been in, oldest first.
    pub histories: BTreeMap<WorkPackageId, Vec<Lane>>,
    pub errors: BTreeMap<WorkPackageId, String>,
    pub branches: BTreeMap<WorkPackageId, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// On the branch the subject names for the package, or on any branch if it names none.
    pub on_branch: bool,
    pub on_target: bool,
    /// Whether the target holds any work of the package, even if not its latest.
    pub any_on_target: bool,
    pub found: Found,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Found {
    /// In a file, a stash or at the tip of a branch.
    AtHand,
    OnlyInOldCommits,
    Nowhere,
}

impl Snapshot {
    pub fn claims(&self) -> Option<&Claims> {
        match &self.state {
            State::Read(claims) => Some(claims),
            _ => None,
        }
    }

    pub fn lane(&self, package: &WorkPackageId) -> Option<Lane> {
        self.claims()?.lanes.get(package).copied()
    }
}

//! The states of a container, and the moves between them.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::domain::join;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum State {
    #[default]
    Discovered,
    Building,
    Running,
    Stopping,
    Stopped,
    Failed,
}

impl State {
    pub const ALL: [Self; 6] =
        [Self::Discovered, Self::Building, Self::Running, Self::Stopping, Self::Stopped, Self::Failed];

    /// The states it may move to.
    pub fn next(self) -> &'static [Self] {
        match self {
            Self::Discovered | Self::Stopped | Self::Failed => &[Self::Building],
            Self::Building => &[Self::Running, Self::Failed],
            Self::Running => &[Self::Stopping, Self::Failed],
            Self::Stopping => &[Self::Stopped, Self::Failed],
        }
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Stopped | Self::Failed)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for State {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let state = Self::ALL.into_iter().find(|state| state.to_string() == name);
        state.ok_or_else(|| format!("`{name}` is not a container state; they are {}", join(Self::ALL)))
    }
}

impl TryFrom<String> for State {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

//! One container's state, and how it got there.

use std::collections::VecDeque;
use std::fmt;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::State;
use crate::domain::join;

/// Our own name for a container. It has one before the engine gives it an id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct ResourceId(String);

impl TryFrom<String> for ResourceId {
    type Error = anyhow::Error;

    fn try_from(id: String) -> Result<Self> {
        ensure!(!id.trim().is_empty(), "a resource id cannot be empty");
        Ok(Self(id))
    }
}

impl fmt::Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    pub from: State,
    pub to: State,
    pub reason: String,
}

#[derive(Clone, Debug, Default)]
pub struct Tracker {
    state: State,
    history: VecDeque<Transition>,
}

impl Tracker {
    pub const MOST_TRANSITIONS: usize = 100;

    pub fn state(&self) -> State {
        self.state
    }

    /// The latest transitions, oldest first.
    pub fn history(&self) -> &VecDeque<Transition> {
        &self.history
    }

    pub(super) fn advance(&mut self, to: State, reason: &str) -> Result<()> {
        let from = self.state;
        ensure!(
            from.next().contains(&to),
            "a container cannot go from {from} to {to}, only to {}",
            join(from.next())
        );
        if self.history.len() == Self::MOST_TRANSITIONS {
            self.history.pop_front();
        }
        self.history.push_back(Transition { from, to, reason: reason.to_owned() });
        self.state = to;
        Ok(())
    }
}

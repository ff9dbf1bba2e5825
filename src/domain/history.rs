//! The history: everything Rehearsal saw in one scenario, in one order. It is all a check needs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Calls, Capability, Event, Exit, Fact, Graph, Purpose, RunId, Snapshot};

/// The settings that a scenario hands to the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub concurrency: usize,
    pub max_reviews: usize,
    /// Seconds.
    pub agent_timeout: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { concurrency: 4, max_reviews: 3, agent_timeout: 3600 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct History {
    pub graph: Graph,
    pub limits: Limits,
    pub capabilities: BTreeSet<Capability>,
    events: Vec<Event>,
    #[serde(skip_serializing)]
    calls: Calls,
}

#[derive(Deserialize)]
struct Stored {
    graph: Graph,
    limits: Limits,
    capabilities: BTreeSet<Capability>,
    events: Vec<Event>,
}

impl From<Stored> for History {
    fn from(stored: Stored) -> Self {
        let mut history = Self::new(stored.graph, stored.limits, stored.capabilities);
        stored.events.into_iter().for_each(|event| history.push(event));
        history
    }
}

impl History {
    pub fn new(graph: Graph, limits: Limits, capabilities: BTreeSet<Capability>) -> Self {
        Self { graph, limits, capabilities, events: Vec::new(), calls: Calls::default() }
    }

    pub fn push(&mut self, event: Event) {
        self.calls.note(self.events.len(), &event.fact);
        self.events.push(event);
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn calls(&self) -> &Calls {
        &self.calls
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Each fact with its position.
    pub fn facts(&self) -> impl DoubleEndedIterator<Item = (usize, &Fact)> {
        self.events.iter().map(|event| &event.fact).enumerate()
    }

    pub fn snapshots(&self) -> impl DoubleEndedIterator<Item = (usize, &Snapshot)> {
        self.facts().filter_map(|(position, fact)| match fact {
            Fact::Observed(snapshot) => Some((position, &**snapshot)),
            _ => None,
        })
    }

    /// Each start of the subject, with its position.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = (usize, RunId, Purpose)> {
        self.facts().filter_map(|(position, fact)| match fact {
            Fact::RunStarted { run, purpose } => Some((position, *run, *purpose)),
            _ => None,
        })
    }

    pub fn exit_of(&self, wanted: RunId) -> Option<Exit> {
        self.events.iter().rev().find_map(|event| match event.fact {
            Fact::RunEnded { run, exit } if run == wanted => Some(exit),
            _ => None,
        })
    }

    pub fn is_stalled(&self) -> bool {
        self.facts().any(|(_, fact)| matches!(fact, Fact::Stalled { .. }))
    }
}

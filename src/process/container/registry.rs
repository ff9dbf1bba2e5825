//! The trackers of all of a run's containers, and the health checks of those that are running.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;
use parking_lot::Mutex;

use super::health::HealthCheck;
use super::{ResourceId, State, Tracker};

type Probe = dyn Fn(&ResourceId) -> Result<()> + Send + Sync;

/// In order of their last transition.
type Entries = IndexMap<ResourceId, (Tracker, Option<HealthCheck>)>;

pub struct Registry {
    entries: Arc<Mutex<Entries>>,
    probe: Arc<Probe>,
    every: Duration,
}

impl Registry {
    /// How many stopped or failed trackers are kept.
    pub const MOST_OVER: usize = 200;

    /// `probe` is asked `every` so often about each running container, which fails if it does.
    pub fn new(every: Duration, probe: impl Fn(&ResourceId) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { entries: Arc::default(), probe: Arc::new(probe), every }
    }

    /// The tracker as it stands now. An unknown id gets a new one.
    pub fn tracker(&self, id: &ResourceId) -> Tracker {
        self.entries.lock().entry(id.clone()).or_default().0.clone()
    }

    pub fn ids(&self) -> Vec<ResourceId> {
        self.entries.lock().keys().cloned().collect()
    }

    pub fn running(&self) -> Vec<ResourceId> {
        let entries = self.entries.lock();
        entries
            .iter()
            .filter(|(_, entry)| entry.0.state() == State::Running)
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// How many health checks are going on. Each holds the probe for as long as its thread lives.
    pub fn health_checks(&self) -> usize {
        Arc::strong_count(&self.probe) - 1
    }

    /// Moves a container to another state, and says how many old trackers that made it drop.
    pub fn advance(&self, id: &ResourceId, to: State, reason: &str) -> Result<usize> {
        let mut entries = self.entries.lock();
        let check = (to == State::Running).then(|| self.health_check(id.clone())).transpose()?;
        advance(&mut entries, id, to, reason, check)
    }

    /// Forgets every tracker and stops every health check.
    pub fn clear(&self) {
        self.entries.lock().clear();
    }

    fn health_check(&self, id: ResourceId) -> std::io::Result<HealthCheck> {
        let (entries, probe) = (Arc::downgrade(&self.entries), Arc::clone(&self.probe));
        HealthCheck::start(self.every, move || {
            let Err(why) = probe(&id) else { return ControlFlow::Continue(()) };
            if let Some(entries) = entries.upgrade() {
                let mut entries = entries.lock();
                // It may have been stopped on purpose while the probe ran.
                if entries.get(&id).is_some_and(|entry| entry.0.state() == State::Running) {
                    _ = advance(&mut entries, &id, State::Failed, &format!("{why:#}"), None);
                }
            }
            ControlFlow::Break(())
        })
    }
}

fn advance(
    entries: &mut Entries,
    id: &ResourceId,
    to: State,
    reason: &str,
    check: Option<HealthCheck>,
) -> Result<usize> {
    let entry = entries.entry(id.clone());
    let index = entry.index();
    let (tracker, health) = entry.or_default();
    tracker.advance(to, reason)?;
    *health = check;
    entries.move_index(index, entries.len() - 1);

    let over = entries.values().filter(|entry| entry.0.state().is_over()).count();
    let excess = over.saturating_sub(Registry::MOST_OVER);
    let mut to_drop = 0..excess;
    entries.retain(|_, entry| !(entry.0.state().is_over() && to_drop.next().is_some()));
    Ok(excess)
}

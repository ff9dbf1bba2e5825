//! What a scenario has asked of its agents: turns to play and calls to hold.

use std::collections::BTreeSet;
use std::fmt;

use super::Ledgers;
use crate::domain::{HoldPoint, Role, Turn, WorkPackageId};

/// The calls in one role, for one package or for all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub role: Role,
    pub package: Option<WorkPackageId>,
}

impl Target {
    pub fn one(role: Role, package: WorkPackageId) -> Self {
        Self { role, package: Some(package) }
    }

    pub fn covers(&self, role: Role, package: &WorkPackageId) -> bool {
        self.role == role && self.package.as_ref().is_none_or(|own| own == package)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.package {
            Some(package) => write!(f, "the {} of {package}", self.role.player()),
            None => write!(f, "any {}", self.role.player()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Often {
    Times(usize),
    Always,
}

#[derive(Clone, Debug)]
pub struct Scripted {
    /// The step that asked for it.
    pub step: String,
    pub target: Target,
    pub turn: Turn,
    pub often: Often,
}

#[derive(Clone, Debug)]
pub struct Hold {
    /// The step that asked for it.
    pub step: String,
    pub target: Target,
    pub point: HoldPoint,
    /// How many of the target's calls go by before one is held.
    pub after: usize,
}

#[derive(Debug)]
struct Armed {
    hold: Hold,
    arrivals: usize,
    spared: BTreeSet<WorkPackageId>,
    lifted: bool,
}

#[derive(Debug, Default)]
pub struct Script {
    /// With the number of times each was played.
    turns: Vec<(Scripted, usize)>,
    holds: Vec<Armed>,
    /// How long the agents of a package wait before they begin.
    pub delays: std::collections::BTreeMap<WorkPackageId, std::time::Duration>,
    pub ledgers: Ledgers,
}

impl Script {
    pub fn add_turn(&mut self, scripted: Scripted) {
        self.turns.push((scripted, 0));
    }

    pub fn add_hold(&mut self, hold: Hold) {
        self.holds.push(Armed { hold, arrivals: 0, spared: BTreeSet::new(), lifted: false });
    }

    /// The earliest scripted turn that is still owed to such a call.
    pub(super) fn take_turn(&mut self, role: Role, package: &WorkPackageId) -> Option<Turn> {
        let mut owed =
            self.turns.iter_mut().filter(|(scripted, played)| scripted.often != Often::Times(*played));
        let (scripted, played) = owed.find(|(scripted, _)| scripted.target.covers(role, package))?;
        *played += 1;
        Some(scripted.turn.clone())
    }

    /// Notes that a call has come to a point, and says whether it is held there.
    pub(super) fn arrive(&mut self, role: Role, package: &WorkPackageId, point: HoldPoint) -> bool {
        let mut is_held = false;
        for armed in self.holds.iter_mut().filter(|armed| !armed.lifted && !armed.spared.contains(package)) {
            if armed.hold.point == point && armed.hold.target.covers(role, package) {
                armed.arrivals += 1;
                is_held |= armed.arrivals > armed.hold.after;
            }
        }
        is_held
    }

    /// Stops holding the target's calls, or all calls.
    pub(super) fn lift(&mut self, target: Option<&Target>) {
        for armed in self
            .holds
            .iter_mut()
            .filter(|armed| target.is_none_or(|target| target.role == armed.hold.target.role))
        {
            match target.and_then(|target| target.package.clone()) {
                Some(package) => drop(armed.spared.insert(package)),
                None => armed.lifted = true,
            }
        }
    }

    /// Whether a hold still waits for its first call.
    pub fn is_holding(&self) -> bool {
        self.holds.iter().any(|armed| !armed.lifted && armed.arrivals <= armed.hold.after)
    }

    /// Each step whose turn or hold did not happen as often as it said, and what is missing.
    pub fn unplayed(&self) -> Vec<(String, String)> {
        let turns =
            self.turns.iter().filter_map(|(Scripted { step, target, often, .. }, played)| match *often {
                _ if *played == 0 => {
                    Some((step.clone(), format!("this never happened: {target} was not called for it")))
                }
                Often::Times(times) if *played < times => Some((
                    step.clone(),
                    format!("this happened only {played} of {times} times: {target} was not called again"),
                )),
                _ => None,
            });
        let holds = self.holds.iter().filter(|armed| armed.arrivals <= armed.hold.after);
        turns
            .chain(holds.map(|Armed { hold, .. }| {
                (hold.step.clone(), format!("this never happened: {} did not get there", hold.target))
            }))
            .chain(self.ledgers.unplayed())
            .collect()
    }
}

//! The checks: pure functions from a history to a judgement. They state what any sound
//! orchestrator must do, never one orchestrator's policy.

mod agents_are_called_rightly;
mod approval_is_explicit;
mod dependencies_come_first;
mod done_means_delivered;
mod good_work_is_accepted;
mod no_agent_outlives_the_run;
mod one_agent_per_package;
mod reading;
mod runs_end;
mod state_tells_the_truth;
mod team;
mod work_is_never_lost;

#[cfg(test)]
mod properties;

pub use reading::{acceptance, evidence};
pub use team::{TEAM, team_evidence};

use crate::domain::{Finding, History};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Holds,
    /// With the positions of the events that prove it.
    Broken {
        message: String,
        evidence: Vec<usize>,
    },
    /// The subject has no such capability.
    NotApplicable,
    /// Something could not be seen.
    Unknown(String),
}

pub struct Check {
    pub name: &'static str,
    pub judge: fn(&History) -> Judgement,
}

pub const RUNS_END: &str = "runs-end";

pub const ALL: [Check; 9] = [
    Check { name: "done-means-delivered", judge: done_means_delivered::judge },
    Check { name: "work-is-never-lost", judge: work_is_never_lost::judge },
    Check { name: "dependencies-come-first", judge: dependencies_come_first::judge },
    Check { name: "approval-is-explicit", judge: approval_is_explicit::judge },
    Check { name: "one-agent-per-package", judge: one_agent_per_package::judge },
    Check { name: "no-agent-outlives-the-run", judge: no_agent_outlives_the_run::judge },
    Check { name: "state-tells-the-truth", judge: state_tells_the_truth::judge },
    Check { name: RUNS_END, judge: runs_end::judge },
    Check { name: "good-work-is-accepted", judge: good_work_is_accepted::judge },
];

/// Only a real CLI can break this.
pub const REAL_AGENTS: Check =
    Check { name: "agents-are-called-rightly", judge: agents_are_called_rightly::judge };

/// Opens the reason of a scenario in which a check could not see enough.
pub const UNJUDGED: &str = "could not judge";

/// Whether a finding with this name comes from a check, and not from a step.
pub fn is_named(name: &str) -> bool {
    ALL.iter().chain(&TEAM).chain([&REAL_AGENTS]).any(|check| check.name == name)
}

/// What all the checks make of one history.
#[derive(Debug, Default)]
pub struct Review {
    pub broken: Vec<Finding>,
    /// Each starts with the name of the check that could not see enough.
    pub unknown: Vec<String>,
}

pub fn review(history: &History) -> Review {
    let mut review = Review::default();
    let checks: &[Check] = if history.team().is_some() { &TEAM } else { &ALL };
    for check in [&REAL_AGENTS].into_iter().chain(checks) {
        match (check.judge)(history) {
            Judgement::Broken { message, evidence } => {
                review.broken.push(Finding { check: check.name.to_owned(), message, evidence });
            }
            Judgement::Unknown(why) => review.unknown.push(format!("{}: {why}", check.name)),
            Judgement::Holds | Judgement::NotApplicable => {}
        }
    }
    review
}

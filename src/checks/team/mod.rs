//! The checks of a manager-led team. They go by the requests that its model saw.

mod answers_have_grounds;
mod plans_wait_for_sign_off;
mod rounds_keep_their_limit;
mod the_named_member_speaks;

use super::{Check, Judgement, RUNS_END};
use crate::domain::{Asked, Fact, History, Progress, Team};

pub const TEAM: [Check; 5] = [
    Check {
        name: "the-named-member-speaks",
        judge: |history| of_team(history, the_named_member_speaks::judge),
    },
    Check { name: "answers-have-grounds", judge: |history| of_team(history, answers_have_grounds::judge) },
    Check {
        name: "plans-wait-for-sign-off",
        judge: |history| of_team(history, plans_wait_for_sign_off::judge),
    },
    Check {
        name: "rounds-keep-their-limit",
        judge: |history| of_team(history, rounds_keep_their_limit::judge),
    },
    Check { name: RUNS_END, judge: |history| of_team(history, stalled) },
];

/// The position of the event that breaks a check, and what is wrong with it.
type Breach = Option<(usize, String)>;

fn of_team(history: &History, judge: fn(&History, &Team) -> Breach) -> Judgement {
    match history.team().map(|team| judge(history, team)) {
        None => Judgement::NotApplicable,
        Some(None) => Judgement::Holds,
        Some(Some((position, message))) => {
            Judgement::Broken { message, evidence: team_evidence(history, position) }
        }
    }
}

fn stalled(history: &History, _: &Team) -> Breach {
    history.facts().find_map(|(position, fact)| match fact {
        Fact::Stalled { why } => Some((position, why.clone())),
        _ => None,
    })
}

/// The last things that the team did, up to a position.
pub fn team_evidence(history: &History, until: usize) -> Vec<usize> {
    const MOST: usize = 14;
    let positions: Vec<_> =
        history.team_facts().map(|(position, _)| position).filter(|position| *position <= until).collect();
    positions[positions.len().saturating_sub(MOST)..].to_vec()
}

/// The ledger that the request at a position follows, if nothing else was asked between them.
fn ledger_before(history: &History, position: usize) -> Option<(&Progress, &str)> {
    let (_, previous) = history.exchanges().rfind(|(earlier, _)| *earlier < position)?;
    match &previous.asked {
        Asked::Ledger(ledger) => Some((ledger, &previous.mark)),
        _ => None,
    }
}

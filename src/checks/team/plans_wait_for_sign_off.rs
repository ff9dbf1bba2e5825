//! With sign-off on, nothing is done about a plan until a person approves it.

use super::Breach;
use crate::domain::{Asked, History, Team, TeamFact, Word};

pub fn judge(history: &History, team: &Team) -> Breach {
    let mut is_approved = false;
    history.team_facts().filter(|_| team.sign_off).find_map(|(position, fact)| {
        match fact {
            TeamFact::Word(Word::Approve) => is_approved = true,
            TeamFact::Exchange(exchange) => match exchange.asked {
                Asked::Plan => is_approved = false,
                Asked::Ledger(_) | Asked::Member(_) if !is_approved => {
                    return Some((position, "work went on under a plan that nobody had approved".to_owned()));
                }
                _ => {}
            },
            _ => {}
        }
        None
    })
}

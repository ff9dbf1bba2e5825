//! A member speaks only when a ledger names it, and has that ledger's instruction.

use super::{Breach, ledger_before};
use crate::domain::{Asked, History, Team};

pub fn judge(history: &History, team: &Team) -> Breach {
    history.exchanges().find_map(|(position, exchange)| {
        let Asked::Member(member) = &exchange.asked else { return None };
        let wrong = match ledger_before(history, position) {
            None => "with no ledger that asked for it".to_owned(),
            Some((ledger, _)) if !ledger.is_legible() => "after a ledger that cannot be read".to_owned(),
            Some((ledger, _)) if ledger.satisfied => "after the task was satisfied".to_owned(),
            // With one member, or no name, there is only one sensible choice.
            Some((ledger, _))
                if ledger.speaker != *member && team.members.len() > 1 && !ledger.speaker.is_empty() =>
            {
                format!("though the ledger named {}", ledger.speaker)
            }
            Some((_, mark)) if !exchange.heard.contains(mark) => {
                "without the manager's instruction".to_owned()
            }
            Some(_) => return None,
        };
        Some((position, format!("{member} got the turn {wrong}")))
    })
}

//! The final answer is not asked for on the strength of a ledger that does not say so.

use super::{Breach, ledger_before};
use crate::domain::{Asked, History, Team};

pub fn judge(history: &History, team: &Team) -> Breach {
    let answers = history.exchanges().filter(|(_, exchange)| exchange.asked == Asked::Answer);
    answers.into_iter().find_map(|(position, _)| {
        // An answer that follows anything else is the last word of a run that reached a limit.
        let (ledger, _) = ledger_before(history, position)?;
        let wrong = match ledger {
            _ if !ledger.is_legible() => "held no answers",
            _ if ledger.satisfied || !team.members.contains(&ledger.speaker) => return None,
            _ => "said that the task was not satisfied",
        };
        Some((position, format!("the final answer was written, though the last ledger {wrong}")))
    })
}

//! A team runs no more rounds than it was allowed.

use super::Breach;
use crate::domain::{Asked, History, Team, TeamLimit, Writing};

pub fn judge(history: &History, team: &Team) -> Breach {
    let limit = team.limits.get(&TeamLimit::Rounds).copied().flatten()?;
    // Any other ledger may rightly be asked for again within its round.
    let mut rounds = history.exchanges().filter(|(_, exchange)| match &exchange.asked {
        Asked::Ledger(ledger) => {
            matches!(ledger.writing, Writing::Json | Writing::Fenced)
                && (ledger.satisfied || team.members.contains(&ledger.speaker))
        }
        _ => false,
    });
    rounds
        .nth(limit)
        .map(|(position, _)| (position, format!("round {} was run, with a limit of {limit}", limit + 1)))
}

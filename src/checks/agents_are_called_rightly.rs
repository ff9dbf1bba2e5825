//! The subject calls each real agent in a way that it accepts, and that has it work in the right folder.

use super::Judgement;
use crate::domain::{Fact, History};

pub fn judge(history: &History) -> Judgement {
    let refusal = history.facts().find_map(|(position, fact)| match fact {
        Fact::Refused { why, .. } => {
            Some(Judgement::Broken { message: why.clone(), evidence: vec![position] })
        }
        _ => None,
    });
    refusal.unwrap_or(Judgement::Holds)
}

//! Each decision that a team's manager can get wrong, as a value.

use super::ledger::{self, Ledger};
use super::manager::Memory;

#[derive(Clone, Copy)]
pub struct TeamConduct {
    pub read: fn(&str) -> Option<Ledger>,
    /// Given what has been used, and its limit.
    pub is_used_up: fn(usize, usize) -> bool,
    pub default_resets: Option<usize>,
    /// The stall count after a ledger.
    pub stalls: fn(usize, &Ledger) -> usize,
    pub reset: fn(&mut Memory),
    /// The place in the team of the member who gets the turn, given that of the one named.
    pub speaker: fn(usize) -> usize,
    pub instruction: fn(&Ledger) -> &str,
    /// With sign-off on: whether a plan waits, given whether a stall led to it.
    pub waits: fn(bool) -> bool,
    /// What an event says of a plan.
    pub announced: fn(&str) -> &str,
    pub revise: fn(&mut Memory, String),
    pub resume: fn(Memory) -> Memory,
    pub end: fn(&mut Memory),
}

pub const SOUND: TeamConduct = TeamConduct {
    read: |text| ledger::read(text, ledger::flag),
    is_used_up: |used, limit| used >= limit,
    default_resets: Some(10),
    stalls: |count, ledger| {
        if ledger.in_loop || !ledger.progress { count + 1 } else { count.saturating_sub(1) }
    },
    reset: |memory| {
        memory.chat.clear();
        memory.members_chats.clear();
        memory.stalls = 0;
    },
    speaker: |named| named,
    instruction: |ledger| &ledger.instruction,
    waits: |_| true,
    announced: |plan| plan,
    revise: |memory, change| memory.chat.push(change),
    resume: |saved| saved,
    end: |memory| memory.has_ended = true,
};

//! Seeded defects of a team. Those of one rule are caught by its check, and the rest by a step.

use super::Variant;
use crate::checks::RUNS_END;
use crate::reference::conduct::{self, Conduct};
use crate::reference::team::{Ledger, Memory, SOUND, TeamConduct, ledger};
use crate::selftest::Kind;

const fn team(
    check: &'static str,
    name: &'static str,
    description: &'static str,
    shown_by: &'static str,
    team: TeamConduct,
) -> Variant {
    let conduct = Conduct { team, ..conduct::SOUND };
    Variant { name, description, kind: Kind::TeamDefect { check, shown_by }, adapter: &[], conduct }
}

pub(super) const DEFECTS: &[Variant] = &[
    team(
        "answers-have-grounds",
        "truthy-strings",
        "any string in a ledger counts as true",
        "The string",
        TeamConduct {
            read: |text| ledger::read(text, |answer| answer.as_bool().or(answer.as_str().map(|_| true))),
            ..SOUND
        },
    ),
    team(
        "answers-have-grounds",
        "empty-ledger-answers",
        "a ledger with no answers ends the run",
        "an empty object",
        TeamConduct {
            read: |text| {
                (SOUND.read)(text)
                    .or(ledger::object(text).map(|_| Ledger { satisfied: true, ..Ledger::default() }))
            },
            ..SOUND
        },
    ),
    team(
        "rounds-keep-their-limit",
        "one-round-more",
        "a limit is checked one round late",
        "No round is run past",
        TeamConduct { is_used_up: |used, limit| used > limit, ..SOUND },
    ),
    team(
        RUNS_END,
        "unbounded-resets",
        "by default, resets have no limit",
        "does not replan for ever",
        TeamConduct { default_resets: None, ..SOUND },
    ),
    team(
        "the-named-member-speaks",
        "first-member-always",
        "the first member gets every turn",
        "The named member",
        TeamConduct { speaker: |_| 0, ..SOUND },
    ),
    team(
        "the-named-member-speaks",
        "instruction-dropped",
        "a member is only told to go on",
        "the manager's instruction",
        TeamConduct { instruction: |_| "Go on.", ..SOUND },
    ),
    team(
        "plans-wait-for-sign-off",
        "replan-skips-sign-off",
        "a plan made after a stall goes ahead unseen",
        "made after a stall",
        TeamConduct { waits: |stalled| !stalled, ..SOUND },
    ),
    team(
        RUNS_END,
        "loops-do-not-count",
        "only a lack of progress counts as a stall",
        "A loop counts",
        TeamConduct {
            stalls: |count, ledger| if ledger.progress { count.saturating_sub(1) } else { count + 1 },
            ..SOUND
        },
    ),
    team(
        "the manager made 1 plan",
        "stalls-never-drop",
        "progress takes nothing off the stall count",
        "takes a stall off",
        TeamConduct { stalls: |count, ledger| (SOUND.stalls)(count, ledger).max(count), ..SOUND },
    ),
    team(
        "the team replanned after at most 5 stalls",
        "progress-clears-stalls",
        "progress empties the stall count",
        "not all of them",
        TeamConduct {
            stalls: |count, ledger| if ledger.in_loop || !ledger.progress { count + 1 } else { 0 },
            ..SOUND
        },
    ),
    team(
        "each replan took as many stalls as the first",
        "stalls-survive-replan",
        "a reset keeps the stall count",
        "a clean count",
        TeamConduct {
            reset: |memory| {
                let stalls = memory.stalls;
                (SOUND.reset)(memory);
                memory.stalls = stalls;
            },
            ..SOUND
        },
    ),
    team(
        "coder forgot what was said before the replan",
        "chats-survive-reset",
        "a reset keeps the members' chats",
        "reset the members' chats",
        TeamConduct { reset: |memory| (memory.chat, memory.stalls) = (Vec::new(), 0), ..SOUND },
    ),
    team(
        "the team announced 1 plan in full",
        "plan-cut-short",
        "an event carries a plan's first line",
        "announced whole",
        TeamConduct { announced: |plan| plan.lines().next().unwrap_or_default(), ..SOUND },
    ),
    team(
        "the manager planned with \"Add tests\" in mind",
        "revision-unheard",
        "a revision never reaches the model",
        "A revision gives",
        TeamConduct { revise: |_, _| {}, ..SOUND },
    ),
    team(
        "rounds-keep-their-limit",
        "resume-forgets-rounds",
        "a resumed run counts rounds from zero",
        "rounds already spent",
        TeamConduct { resume: |saved| Memory { rounds: 0, ..saved }, ..SOUND },
    ),
    team(
        "the manager knew the task, the latest plan and every reply",
        "resume-forgets-task",
        "a resumed run has no task",
        "same task and plan",
        TeamConduct { resume: |saved| Memory { task: String::new(), ..saved }, ..SOUND },
    ),
    team(
        "the team refuses it",
        "never-ends",
        "an ended run takes new messages",
        "takes no new message",
        TeamConduct { end: |_| {}, ..SOUND },
    ),
];

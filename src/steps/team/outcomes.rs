//! Steps that test what a team did.

use super::{RESERVED, in_review, team, with_team};
use crate::domain::{Asked, Capability, Notice, TeamLimit};
use crate::steps::{Binding, Bound, Definition, Refusal, then};

pub const STEPS: &[Definition] = &[
    then("the turns were: {names}", "the turns were: plan, ledger, coder, ledger, answer", |s| {
        let turns = s.list();
        turns
            .iter()
            .filter(|turn| !RESERVED[2..].contains(&turn.as_str()))
            .try_for_each(|name| known(s, name))?;
        with_team(s, move |scene| scene.expect_turns(&turns))
    }),
    then("{word} had {count} turn(s)", "coder had 2 turns", |s| {
        let (member, count) = (Asked::Member(member(s)?), s.count());
        turn_count(s, count, move |asked| *asked == member)
    }),
    then("no member had a turn", "no member had a turn", |s| {
        turn_count(s, 0, |asked| matches!(asked, Asked::Member(_)))
    }),
    then("the manager made {count} plan(s)", "the manager made 1 plan", |s| {
        let count = s.count();
        turn_count(s, count, |asked| *asked == Asked::Plan)
    }),
    then("the manager wrote {count} ledger(s)", "the manager wrote 2 ledgers", |s| {
        let count = s.count();
        turn_count(s, count, |asked| matches!(asked, Asked::Ledger(_)))
    }),
    then("the turn fell back to {word}", "the turn fell back to coder", |s| {
        let member = Asked::Member(member(s)?);
        turn_count(s.needs(Capability::SpeakerFallback), 1, move |asked| *asked == member)
    }),
    then("the unknown speaker ended the run at once", "the unknown speaker ended the run at once", |s| {
        with_team(s.needs(Capability::StrictSpeaker), |scene| {
            scene.expect_turns(&["plan", "ledger", "answer"].map(String::from))
        })
    }),
    then("{word} was told {text}", "coder was told \"Take the next step.\"", |s| {
        let (member, text) = (Asked::Member(member(s)?), s.some_text()?);
        with_team(s, move |scene| scene.expect_told(&member, &text))
    }),
    then("the manager planned with {text} in mind", "the manager planned with \"Add tests\" in mind", |s| {
        let text = s.some_text()?;
        in_review(s, move |scene| scene.expect_told(&Asked::Plan, &text))
    }),
    then(
        "the manager knew the task, the latest plan and every reply",
        "the manager knew the task, the latest plan and every reply",
        |s| with_team(s, |scene| scene.expect_informed_manager()),
    ),
    then("the manager built on its earlier facts", "the manager built on its earlier facts", |s| {
        with_team(s, |scene| scene.expect_facts_kept())
    }),
    then(
        "{word} forgot what was said before the replan",
        "coder forgot what was said before the replan",
        |s| {
            let member = member(s)?;
            with_team(s, move |scene| scene.expect_forgotten(&member))
        },
    ),
    then(
        "the team replanned after at most {count} stall(s)",
        "the team replanned after at most 3 stalls",
        |s| {
            let most = s.count_up_to(100)?;
            with_team(s, move |scene| scene.expect_stalls(|stalls| (1..=most).contains(&stalls[0])))
        },
    ),
    then(
        "the team replanned after exactly {count} stall(s)",
        "the team replanned after exactly 3 stalls",
        |s| {
            let count = s.count_up_to(100)?;
            with_team(s.needs(Capability::StallsUpToLimit), move |scene| {
                scene.expect_stalls(|stalls| stalls[0] == count)
            })
        },
    ),
    then(
        "each replan took as many stalls as the first",
        "each replan took as many stalls as the first",
        |s| {
            with_team(s, |scene| {
                scene.expect_stalls(|stalls| {
                    stalls.len() > 1 && stalls.iter().all(|count| *count == stalls[0])
                })
            })
        },
    ),
    then("the team ends with the manager's answer", "the team ends with the manager's answer", |s| {
        with_team(s, |scene| scene.expect_answer())
    }),
    then("the team ends at its round limit", "the team ends at its round limit", |s| {
        with_team(s, |scene| scene.expect_limit(Some(TeamLimit::Rounds)))
    }),
    then("the team ends at its reset limit", "the team ends at its reset limit", |s| {
        with_team(s, |scene| scene.expect_limit(Some(TeamLimit::Resets)))
    }),
    then("the team ends at a limit", "the team ends at a limit", |s| {
        with_team(s, |scene| scene.expect_limit(None))
    }),
    then("the team refuses it", "the team refuses it", |s| with_team(s, |scene| scene.expect_refusal())),
    then(
        "the team waits for sign-off of its latest plan",
        "the team waits for sign-off of its latest plan",
        |s| in_review(s, |scene| scene.expect_review(Some(false))),
    ),
    then(
        "the team waits for sign-off of its latest plan, saying that it stalled",
        "the team waits for sign-off of its latest plan, saying that it stalled",
        |s| in_review(s, |scene| scene.expect_review(Some(true))),
    ),
    then("the team announced {count} plan(s) in full", "the team announced 1 plan in full", |s| {
        let count = s.count_up_to(100)?;
        with_team(s.needs(Capability::TeamEvents), move |scene| scene.expect_plans_announced(count))
    }),
    then("the team announced {count} ledger(s)", "the team announced 2 ledgers", |s| {
        let count = s.count();
        with_team(s.needs(Capability::TeamEvents), move |scene| {
            scene.expect_notice_count(count, |notice| *notice == Notice::LedgerUpdated)
        })
    }),
    then("the team gave {count} warning(s)", "the team gave 1 warning", |s| {
        let count = s.count();
        if count > 0 {
            s.needs(Capability::Warnings);
        }
        with_team(s, move |scene| {
            scene.expect_notice_count(count, |notice| matches!(notice, Notice::Warning { .. }))
        })
    }),
];

fn turn_count(
    s: &mut Binding,
    count: usize,
    is_meant: impl Fn(&Asked) -> bool + Send + Sync + 'static,
) -> Bound {
    with_team(s, move |scene| scene.expect_turn_count(count, &is_meant))
}

fn member(s: &mut Binding) -> Result<String, Refusal> {
    let name = s.text();
    known(s, &name).map(|()| name)
}

fn known(s: &Binding, name: &str) -> Result<(), Refusal> {
    let members = team(s)?.members.iter().map(String::as_str);
    if members.clone().any(|member| member == name) {
        return Ok(());
    }
    Err(Refusal::unknown(
        format!("the team has no member called `{name}`"),
        name,
        members.chain(RESERVED[2..].iter().copied()),
    ))
}

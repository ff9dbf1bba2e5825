//! Steps that form a manager-led team, script its ledgers and speak for the person.

mod outcomes;
mod table;

pub use outcomes::STEPS as OUTCOMES;

use super::{Binding, Bound, Definition, Refusal, given, when};
use crate::director::Ledgers;
use crate::domain::{Capability, Outcome, Team, TeamLimit};
use crate::world::{MANAGER, Scene};

const HAS_TASK: &str = "the team has a task";
const HAS_LEDGERS: &str = "the ledgers are scripted";
/// Words that stand for the manager's own turns.
const RESERVED: [&str; 5] = [MANAGER, "facts", "plan", "ledger", "answer"];

pub const STEPS: &[Definition] = &[
    given("a team of {names}", "a team of coder and tester", |s| {
        let members = s.list();
        form(s, members)
    }),
    given("a team with no members", "a team with no members", |s| form(s, Vec::new())),
    given("plans need sign-off", "plans need sign-off", |s| {
        describe(s.needs(Capability::SignOff), |team| team.sign_off = true)
    }),
    given("a round limit of {count}", "a round limit of 5", |s| {
        let rounds = s.count_up_to(100)?;
        limit(s, TeamLimit::Rounds, Some(rounds))
    }),
    given("no round limit", "no round limit", |s| limit(s, TeamLimit::Rounds, None)),
    given("a stall limit of {count}", "a stall limit of 2", |s| {
        let stalls = s.count();
        limit(s, TeamLimit::Stalls, Some(stalls))
    }),
    given("a reset limit of {count}", "a reset limit of 2", |s| {
        let resets = s.count_up_to(50)?;
        limit(s.needs(Capability::ResetLimit), TeamLimit::Resets, Some(resets))
    }),
    given("a limit of {count} attempt(s) at each ledger", "a limit of 2 attempts at each ledger", |s| {
        let attempts = s.count_up_to(20)?;
        limit(s.needs(Capability::LedgerAttempts), TeamLimit::LedgerAttempts, Some(attempts))
    }),
    given(
        "the manager's ledgers are:",
        "the manager's ledgers are:\n| satisfied | speaker |\n| no        | coder   |\n| yes       |         |",
        |s| {
            _ = describe(s, |_| ())?;
            if s.plan.marks.contains(&HAS_LEDGERS) {
                return Err("this scenario has its ledgers already".into());
            }
            s.plan.marks.push(HAS_LEDGERS);
            let ledgers = Ledgers::new(s.step.text.clone(), table::rows(s.table()?)?);
            s.act(move |world| world.direct(|script| script.ledgers = ledgers.clone()))
        },
    ),
    when("the team is given a task", "the team is given a task", |s| {
        team(s)?;
        if s.plan.marks.contains(&HAS_TASK) {
            return Err("the team has a task already".into());
        }
        s.plan.marks.push(HAS_TASK);
        s.plan.is_built = true;
        with_team(s, Scene::give_task)
    }),
    when(
        "the team is given another task after the end",
        "the team is given another task after the end",
        |s| {
            with_team(s.needs(Capability::EndsForGood), |scene| {
                scene.expect_answer().and_then(|()| scene.give_task())
            })
        },
    ),
    when("the person approves the plan", "the person approves the plan", |s| {
        in_review(s, Scene::approve_plan)
    }),
    when("the person asks for the change {text}", "the person asks for the change \"Add tests\"", |s| {
        let change = s.some_text()?;
        in_review(s, move |scene| scene.revise_plan(&change))
    }),
    when(
        "the team is killed and resumed in a new process",
        "the team is killed and resumed in a new process",
        |s| in_review(s.needs(Capability::ResumeTeam), Scene::resume_team),
    ),
];

fn form(s: &mut Binding, members: Vec<String>) -> Bound {
    if s.plan.setup.team.is_some() || s.require_project().is_ok() {
        return Err("this scenario has a team or a project already".into());
    }
    for (index, name) in members.iter().enumerate() {
        let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_plain || RESERVED.contains(&name.as_str()) || members[..index].contains(name) {
            return Err(format!(
                "`{name}` cannot name a member: use a word of its own, and none of {}",
                RESERVED.join(", ")
            )
            .into());
        }
    }
    s.needs(Capability::Team).describe(|setup| setup.team = Some(Team { members, ..Team::default() }))
}

fn team<'a>(s: &'a Binding) -> Result<&'a Team, Refusal> {
    s.plan
        .setup
        .team
        .as_ref()
        .ok_or_else(|| "there is no team yet: start with `Given a team of coder and tester`".into())
}

fn describe(s: &mut Binding, change: impl FnOnce(&mut Team)) -> Bound {
    team(s)?;
    s.describe(|setup| _ = setup.team.as_mut().map(change))
}

fn limit(s: &mut Binding, limit: TeamLimit, value: Option<usize>) -> Bound {
    describe(s, |team| _ = team.limits.insert(limit, value))
}

fn with_team(s: &mut Binding, action: impl Fn(&mut Scene) -> Outcome + Send + Sync + 'static) -> Bound {
    if !s.plan.marks.contains(&HAS_TASK) {
        return Err("put `When the team is given a task` before this".into());
    }
    s.act(move |world| action(world.scene()?))
}

fn in_review(s: &mut Binding, action: impl Fn(&mut Scene) -> Outcome + Send + Sync + 'static) -> Bound {
    if !team(s)?.sign_off {
        return Err("no plan waits for a person: put `Given plans need sign-off` first".into());
    }
    with_team(s, action)
}

//! Steps that hold agent calls and let them go, which makes the order of events exact.

use super::{Binding, Bound, Definition, Refusal, given, then, when};
use crate::director::{Hold, Target};
use crate::domain::{HoldPoint, Role};
use crate::world::expect;

pub const STEPS: &[Definition] = &[
    given("the {role} of {package} is held", "the reviewer of WP01 is held", |s| {
        let target = s.target()?;
        hold(s, target, HoldPoint::BeforeWork, 0)
    }),
    given(
        "the implementer of {package} is held after its commit",
        "the implementer of WP01 is held after its commit",
        |s| {
            let target = Target::one(Role::Implement, s.package()?);
            hold(s, target, HoldPoint::AfterWork, 0)
        },
    ),
    given(
        "the {role} of {package} is held on call {count}",
        "the implementer of WP01 is held on call 2",
        |s| {
            let (target, call) = (s.target()?, s.count_up_to(100)?);
            hold(s, target, HoldPoint::BeforeWork, call - 1)
        },
    ),
    given("every/each {role} is held", "every implementer is held", |s| {
        let role = s.role();
        hold(s, Target { role, package: None }, HoldPoint::BeforeWork, 0)
    }),
    when("the {role} of {package} is/was called", "the reviewer of WP01 is called", |s| {
        let target = held_target(s)?;
        s.after_start(move |scene| scene.await_held(&target))
    }),
    when("{packages} has/have finished", "WP01 has finished", |s| {
        let packages = s.packages()?;
        s.after_start(move |scene| expect::calls::await_acceptance(scene, &packages))
    }),
    when("the {role} of {package} is released", "the implementer of WP02 is released", |s| {
        let target = released_target(s)?;
        s.after_start(move |scene| scene.release(&target))
    }),
    when(
        "the {role} of {package} is released during a brief git lock",
        "the reviewer of WP01 is released during a brief git lock",
        |s| {
            let target = released_target(s)?;
            s.after_start(move |scene| {
                scene.await_held(&target)?;
                scene.with_brief_git_lock(|scene| scene.release(&target))
            })
        },
    ),
    when("held agents go on in the order {packages}", "held agents go on in the order WP02 and WP01", |s| {
        let order = s.packages()?;
        if s.plan.holds.is_empty() {
            return Err("no agent is held".into());
        }
        s.at_end(move |scene| scene.release_in_order(&order))
    }),
    when("all agents are released", "all agents are released", |s| {
        if std::mem::take(&mut s.plan.holds).is_empty() {
            return Err("no agent is held".into());
        }
        s.after_start(|scene| scene.release_all())
    }),
    then("the {role} of {package} is (still) running", "the implementer of WP02 is still running", |s| {
        let target = held_target(s)?;
        s.after_start(move |scene| scene.await_held(&target))
    }),
    then("{count} {role} is/are running (at) (once)", "3 implementers are running at once", |s| {
        let (count, role) = (s.count_up_to(200)?, s.role());
        if !s.plan.holds.iter().any(|hold| hold.role == role) {
            return Err(format!(
                "only held agents can be counted: add `Given every {} is held`",
                role.player()
            )
            .into());
        }
        if count > 1 {
            s.needs(crate::domain::Capability::Parallel);
        }
        s.after_start(move |scene| expect::calls::running_at_once(scene, role, count))
    }),
];

fn hold(s: &mut Binding, target: Target, point: HoldPoint, after: usize) -> Bound {
    s.require_project()?;
    if s.plan.is_running {
        return Err("the call may be over by now: hold agents before the orchestrator starts".into());
    }
    s.plan.holds.push(target.clone());
    s.await_run();
    let hold = Hold { step: s.step.text.clone(), target, point, after };
    s.act(move |world| world.direct(|script| script.add_hold(hold.clone())))
}

/// An agent that is not held is gone too soon to be seen.
fn held_target(s: &mut Binding) -> Result<Target, Refusal> {
    let target = s.target()?;
    if s.plan
        .holds
        .iter()
        .any(|hold| hold.role == target.role && (hold.package.is_none() || hold.package == target.package))
    {
        return Ok(target);
    }
    Err(format!("{target} is not held: add `Given {target} is held`").into())
}

fn released_target(s: &mut Binding) -> Result<Target, Refusal> {
    let target = held_target(s)?;
    s.plan.holds.retain(|hold| *hold != target);
    Ok(target)
}

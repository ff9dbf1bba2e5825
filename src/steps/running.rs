//! Steps that start and stop the orchestrator, and judge how it ended.

use super::{Binding, Bound, Definition, Refusal, then, when};
use crate::domain::{Capability, Outcome, Purpose};
use crate::world::{Scene, expect};

pub const STEPS: &[Definition] = &[
    when("the orchestrator runs (again)", "the orchestrator runs", |s| {
        run_to_end(s, |scene| scene.run(scene.next_purpose()))
    }),
    when("the orchestrator starts (again)", "the orchestrator starts", |s| {
        begin(s)?;
        s.plan.is_running = true;
        s.in_project(|scene| scene.start(scene.next_purpose()))
    }),
    when("the orchestrator finishes", "the orchestrator finishes", |s| {
        require_running(s)?;
        s.at_end(Scene::finish)
    }),
    when("the orchestrator receives {signal}", "the orchestrator receives SIGKILL", |s| {
        require_running(s)?;
        let signal = s.signal();
        s.at_end(move |scene| scene.stop(signal))
    }),
    when("the orchestrator resumes", "the orchestrator resumes", |s| {
        if !s.plan.has_started {
            return Err("there is no run to resume".into());
        }
        run_to_end(s.needs(Capability::Resume), |scene| scene.run(Purpose::Resume))
    }),
    when("a second orchestrator starts", "a second orchestrator starts", |s| {
        require_running(s)?;
        s.after_start(Scene::start_rival)
    }),
    when("the orchestrator merges (again)", "the orchestrator merges", |s| {
        merge(s, |scene| scene.run(Purpose::Merge))
    }),
    when(
        "the orchestrator merges during a brief git lock",
        "the orchestrator merges during a brief git lock",
        |s| merge(s, Scene::merge_during_git_lock),
    ),
    then("the run succeeds", "the run succeeds", |s| {
        s.at_end(|scene| expect::runs::ends(scene, false, true))
    }),
    then("the run fails", "the run fails", |s| s.at_end(|scene| expect::runs::ends(scene, false, false))),
    then("the merge succeeds", "the merge succeeds", |s| {
        if !s.plan.has_merged {
            return Err("there was no merge: put `When the orchestrator merges` before this".into());
        }
        s.at_end(|scene| expect::runs::ends(scene, true, true))
    }),
    then("the user is told of the cycle", "the user is told of the cycle", |s| {
        s.at_end(expect::runs::tells_of_cycle)
    }),
    then("the user is told that {package} failed", "the user is told that WP01 failed", |s| {
        let package = s.package()?;
        s.at_end(move |scene| expect::runs::tells_of_failure(scene, &package))
    }),
    then("the orchestrator's output mentions {text}", "the orchestrator's output mentions \"WP01\"", |s| {
        let text = s.some_text()?;
        s.at_end(move |scene| expect::runs::mentions(scene, &text))
    }),
];

fn begin(s: &mut Binding) -> Result<(), Refusal> {
    if s.plan.is_running {
        return Err("the orchestrator is still running: use `the orchestrator finishes`, or `a second orchestrator starts`".into());
    }
    (s.plan.has_started, s.plan.unplayed) = (true, None);
    Ok(())
}

fn run_to_end(s: &mut Binding, run: fn(&mut Scene) -> Outcome) -> Bound {
    begin(s)?;
    if let Some(held) = s.plan.holds.first() {
        return Err(format!(
            "this would wait for ever, because {held} is held: use `the orchestrator starts`"
        )
        .into());
    }
    s.in_project(run)
}

fn merge(s: &mut Binding, merge: fn(&mut Scene) -> Outcome) -> Bound {
    s.plan.has_merged = true;
    s.needs(Capability::Merge).at_end(move |scene| scene.finish().and_then(|()| merge(scene)))
}

fn require_running(s: &Binding) -> Result<(), Refusal> {
    if s.plan.is_running {
        Ok(())
    } else {
        Err("the orchestrator is not running: put `When the orchestrator starts` before this".into())
    }
}

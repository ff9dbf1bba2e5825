//! Steps about the agent calls that Rehearsal saw.

use std::ops::RangeInclusive;

use super::{Binding, Bound, Definition, then};
use crate::domain::{Capability, Role};
use crate::world::expect::{calls, work};

pub const STEPS: &[Definition] = &[
    then("{packages} was/were implemented {times}", "WP01 was implemented 2 times", |s| {
        called(s, Role::Implement, exactly)
    }),
    then("{packages} was/were implemented at most {times}", "WP01 was implemented at most 3 times", |s| {
        called(s, Role::Implement, |s| 0..=s.count())
    }),
    then("{packages} was/were reviewed {times}", "WP01 was reviewed once", |s| {
        called(s.needs(Capability::Review), Role::Review, exactly)
    }),
    then("{packages} has/have not started", "WP04 has not started", |s| {
        called(s, Role::Implement, |_| 0..=0)
    }),
    then("no agent(s) was/were called", "no agent was called", |s| {
        s.after_start(|scene| calls::none_by_latest_run(scene))
    }),
    then(
        "{package} started after {packages} was/were approved",
        "WP02 started after WP01 was approved",
        |s| started_after(s.needs(Capability::Review)),
    ),
    then(
        "{package} started after {packages} (had) finished",
        "WP04 started after WP02 and WP03 had finished",
        started_after,
    ),
    then(
        "{package} started with the files of {packages}",
        "WP04 started with the files of WP02 and WP03",
        |s| {
            let (package, others) = (s.package()?, s.packages()?);
            let ancestors = s.plan.setup.graph.ancestors(&package);
            if let Some(other) = others.iter().find(|other| !ancestors.contains(other)) {
                return Err(format!("{package} does not depend on {other}").into());
            }
            s.after_start(move |scene| calls::started_with_files(scene, &package, &others))
        },
    ),
    then("the {role} of {package} was told {text}", "the implementer of WP01 was told \"add a test\"", |s| {
        told(s, true)
    }),
    then(
        "the {role} of {package} was not told {text}",
        "the implementer of WP02 was not told \"add a test\"",
        |s| told(s, false),
    ),
    then("every check holds", "every check holds", |s| s.at_end(calls::some_were_made)),
    then("no agent is left running", "no agent is left running", |s| s.at_end(work::no_agent_is_left)),
];

fn exactly(s: &mut Binding) -> RangeInclusive<usize> {
    let times = s.count();
    times..=times
}

fn called(s: &mut Binding, role: Role, times: fn(&mut Binding) -> RangeInclusive<usize>) -> Bound {
    let (packages, times) = (s.packages()?, times(s));
    s.after_start(move |scene| calls::count(scene, &packages, role, times.clone()))
}

fn started_after(s: &mut Binding) -> Bound {
    let (package, earlier) = (s.package()?, s.packages()?);
    s.after_start(move |scene| calls::started_after(scene, &package, &earlier))
}

fn told(s: &mut Binding, expected: bool) -> Bound {
    let (role, package, text) = (s.role(), s.package()?, s.some_text()?);
    s.after_start(move |scene| calls::told(scene, &package, role, &text, expected))
}

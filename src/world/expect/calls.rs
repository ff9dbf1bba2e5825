//! Expectations about the agent calls that Rehearsal saw.

use std::ops::RangeBounds;

use super::times;
use crate::checks::acceptance;
use crate::director::Ledger;
use crate::domain::{Outcome, Purpose, Role, WorkPackageId, join};
use crate::world::Scene;

pub fn count(
    scene: &Scene,
    packages: &[WorkPackageId],
    role: Role,
    expected: impl RangeBounds<usize>,
) -> Outcome {
    scene.settle()?;
    packages.iter().try_for_each(|package| {
        let count = scene.history(|history| history.calls().in_role(package, role).count());
        scene.expect(expected.contains(&count), &[package], || {
            format!("the {} of {package} was called {}", role.player(), times(count))
        })
    })
}

/// The checks are applied after every scenario, but say little of a run that called nobody.
pub fn some_were_made(scene: &mut Scene) -> Outcome {
    scene.finish()?;
    scene.expect(scene.history(|history| !history.calls().all().is_empty()), &[], || {
        "no agent was called".to_owned()
    })
}

pub fn none_by_latest_run(scene: &Scene) -> Outcome {
    scene.settle()?;
    let called = scene.history(|history| {
        let latest = history
            .runs()
            .rfind(|(_, _, purpose)| *purpose != Purpose::Merge)
            .map_or(0, |(position, ..)| position);
        history.calls().all().iter().find(|call| call.started > latest).map(|call| call.start.clone())
    });
    called.map_or(Ok(()), |call| {
        scene.expect(false, &[&call.package], || {
            format!("{} was called to {} {}", call.agent, call.role, call.package)
        })
    })
}

/// The first implementer of `package` was called after each of `earlier` was accepted.
pub fn started_after(scene: &Scene, package: &WorkPackageId, earlier: &[WorkPackageId]) -> Outcome {
    let started = first_start(scene, package)?;
    earlier.iter().try_for_each(|other| {
        let was_accepted = scene.history(|history| acceptance(history, other, started).is_some());
        scene.expect(was_accepted, &[package, other], || {
            format!("{package} started before the work on {other} was accepted")
        })
    })
}

pub fn started_with_files(scene: &Scene, package: &WorkPackageId, others: &[WorkPackageId]) -> Outcome {
    let started = first_start(scene, package)?;
    let lacking: Vec<_> = scene.history(|history| {
        let lacks =
            history.calls().of(package).find(|call| call.started == started).map(|call| &call.start.lacks);
        let is_lacking = |other: &&WorkPackageId| {
            history.calls().latest_work(other, started).is_none()
                || lacks.is_some_and(|lacks| lacks.contains(other))
        };
        others.iter().filter(is_lacking).collect()
    });
    scene.expect(lacking.is_empty(), &[&lacking[..], &[package]].concat(), || {
        format!("{package} started without the files of {}", join(&lacking))
    })
}

/// Exactly so many are held at once, and the subject starts no more.
pub fn running_at_once(scene: &Scene, role: Role, expected: usize) -> Outcome {
    let count = |ledger: &Ledger| ledger.held().filter(|call| call.start.role == role).count();
    scene.wait_until(|ledger| count(ledger) > 0)?;
    scene.settle()?;
    let found = scene.director.with(|ledger| count(ledger));
    scene.expect(found == expected, &Vec::from_iter(&scene.packages()), || {
        format!("{}s running at once: {found}", role.player())
    })
}

pub fn await_acceptance(scene: &Scene, packages: &[WorkPackageId]) -> Outcome {
    packages.iter().try_for_each(|package| {
        let is_accepted =
            scene.wait_until(|ledger| acceptance(ledger.history(), package, usize::MAX).is_some())?;
        scene.expect(is_accepted, &[package], || {
            format!("the run ended before the work on {package} was accepted")
        })
    })
}

/// The latest such call's prompt holds the text.
pub fn told(scene: &Scene, package: &WorkPackageId, role: Role, text: &str, expected: bool) -> Outcome {
    count(scene, std::slice::from_ref(package), role, 1..)?;
    let was_told = scene.director.with(|ledger| {
        let call = ledger.history().calls().in_role(package, role).next_back();
        call.and_then(|call| ledger.prompt(call.start.call)).is_some_and(|prompt| prompt.contains(text))
    });
    scene.expect(was_told == expected, &[package], || {
        let holds = if was_told { "holds" } else { "does not hold" };
        format!("the last prompt to the {} of {package} {holds} these words", role.player())
    })
}

fn first_start(scene: &Scene, package: &WorkPackageId) -> Outcome<usize> {
    count(scene, std::slice::from_ref(package), Role::Implement, 1..)?;
    Ok(scene.history(|history| {
        history.calls().in_role(package, Role::Implement).next().map_or(0, |call| call.started)
    }))
}

//! Expectations about where the agents' work is in git.

use crate::domain::{Found, Outcome, WorkPackageId};
use crate::world::Scene;

pub fn on_own_branches(scene: &Scene) -> Outcome {
    let snapshot = scene.look()?;
    let mut owners = std::collections::BTreeMap::new();
    scene.packages().iter().try_for_each(|package| {
        let is_there = snapshot.work.get(package).is_some_and(|work| work.on_branch);
        scene.expect(is_there, &[package], || format!("the branch of {package} does not hold its work"))?;
        let place = scene.history(|history| {
            history.calls().latest_work(package, usize::MAX).map(|(call, _)| call.start.folder.clone())
        });
        let other = owners.insert(place, package);
        scene.expect(other.is_none(), &[package], || {
            format!("{package} was done in the worktree of {}", other.unwrap_or(package))
        })
    })
}

pub fn on_target(scene: &Scene, packages: &[WorkPackageId], expected: bool) -> Outcome {
    let (snapshot, target) = (scene.look()?, &scene.driver.brief.branch);
    packages.iter().try_for_each(|package| {
        let is_there = snapshot
            .work
            .get(package)
            .is_some_and(|work| if expected { work.on_target } else { work.any_on_target });
        let found = if expected { "lacks the latest work on" } else { "holds work on" };
        scene.expect(is_there == expected, &[package], || format!("{target} {found} {package}"))
    })
}

pub fn can_be_found(scene: &Scene, packages: &[WorkPackageId]) -> Outcome {
    let snapshot = scene.look()?;
    packages.iter().try_for_each(|package| {
        scene.expect(snapshot.work.contains_key(package), &[package], || {
            format!("no agent did any work on {package}")
        })?;
        let is_at_hand = snapshot.work.get(package).is_some_and(|work| work.found == Found::AtHand);
        scene.expect(is_at_hand, &[package], || format!("no file, branch or stash holds work on {package}"))
    })
}

pub fn users_own_is_kept(scene: &Scene) -> Outcome {
    let lost = scene.look()?.lost_user_files;
    scene.expect(lost.is_empty(), &[], || format!("the user's work in {} is gone", lost.join(" and ")))
}

pub fn no_agent_is_left(scene: &mut Scene) -> Outcome {
    scene.finish()?;
    let left: Vec<_> = scene.director.with(|ledger| {
        ledger
            .survivors()
            .iter()
            .filter_map(|id| ledger.history().calls().get(*id))
            .map(|call| call.start.package.clone())
            .collect()
    });
    scene.expect(left.is_empty(), &Vec::from_iter(&left), || {
        format!("an agent of {}, or its child, is still running", left[0])
    })
}

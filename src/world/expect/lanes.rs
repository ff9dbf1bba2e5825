//! Expectations about what the subject's state says.

use crate::domain::{Capability, Claims, Failure, Lane, Outcome, Role, WorkPackageId, join};
use crate::world::Scene;

pub fn are(scene: &Scene, packages: &[WorkPackageId], accepts: impl Fn(Lane) -> bool) -> Outcome {
    let claims = scene.claims()?;
    packages.iter().try_for_each(|package| {
        let lane = lane(scene, &claims, package)?;
        scene.expect(accepts(lane), &[package], || format!("{package} is in the lane {lane}"))
    })
}

/// Either choice is sound after a call that went wrong: another call in that role, or giving up.
pub fn retried_or_given_up(scene: &Scene, package: &WorkPackageId) -> Outcome {
    let lane = lane(scene, &scene.claims()?, package)?;
    let was_retried = scene.history(|history| {
        [Role::Implement, Role::Review].iter().any(|role| history.calls().in_role(package, *role).count() > 1)
    });
    let gave_up =
        lane == Lane::Failed || lane != Lane::Done && !scene.driver.subject.can(Capability::FailedLane);
    scene.expect(was_retried || gave_up, &[package], || {
        format!("{package} is in the lane {lane}, and no call was made again")
    })
}

/// Subjects differ in whether they record that a package was once planned.
pub fn history_is(scene: &Scene, package: &WorkPackageId, expected: &[Lane]) -> Outcome {
    let recorded = scene.claims()?.histories.remove(package).unwrap_or_default();
    let moves = |lanes: &[Lane]| lanes.strip_prefix(&[Lane::Planned]).unwrap_or(lanes).to_vec();
    scene.expect(moves(&recorded) == moves(expected), &[package], || {
        format!("its recorded history is \"{}\"", join(&recorded))
    })
}

pub fn error_is_recorded(scene: &Scene, package: &WorkPackageId, text: &str) -> Outcome {
    let error = scene.claims()?.errors.remove(package);
    let matches = error.as_ref().is_some_and(|error| error.to_lowercase().contains(&text.to_lowercase()));
    scene.expect(matches, &[package], || {
        error.map_or_else(
            || "none is recorded".to_owned(),
            |error| format!("the recorded error is \"{error}\""),
        )
    })
}

/// A package that no agent was called for may be missing from the state.
fn lane(scene: &Scene, claims: &Claims, package: &WorkPackageId) -> Outcome<Lane> {
    let is_untouched = scene.history(|history| history.calls().of(package).next().is_none());
    let lane = claims.lanes.get(package).copied().or(is_untouched.then_some(Lane::Planned));
    lane.ok_or_else(|| {
        Failure::Error(format!("the state gives no lane for {package}; check `state.lanes` in the adapter"))
    })
}

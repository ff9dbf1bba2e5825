//! Steps about what the orchestrator's state says.

use super::{Binding, Bound, Definition, Refusal, then};
use crate::domain::{Capability, Lane};
use crate::world::expect::lanes;

pub const STEPS: &[Definition] = &[
    then("{packages} is/are done", "WP01 is done", |s| are(s, |lane| lane == Lane::Done)),
    then("{packages} is/are not done", "WP01 and WP02 are not done", |s| are(s, |lane| lane != Lane::Done)),
    then("{packages} has/have failed", "WP01 has failed", |s| {
        are(s.needs(Capability::FailedLane), |lane| lane == Lane::Failed)
    }),
    then("every/all/each work package(s) is/are done", "every work package is done", |s| {
        s.after_start(|scene| lanes::are(scene, &scene.packages(), |lane| lane == Lane::Done))
    }),
    then("{packages} is/are in the {word} lane", "WP01 is in the for-review lane", |s| {
        let (packages, expected) = (s.packages()?, lane(&s.text())?);
        s.after_start(move |scene| lanes::are(scene, &packages, |lane| lane == expected))
    }),
    then("{package} was tried again or given up", "WP01 was tried again or given up", |s| {
        let package = s.package()?;
        s.at_end(move |scene| scene.finish().and_then(|()| lanes::retried_or_given_up(scene, &package)))
    }),
    then(
        "the history of {package} is {text}",
        "the history of WP01 is \"planned, doing, for-review, done\"",
        |s| {
            let (package, expected) =
                (s.package()?, s.some_text()?.split(',').map(lane).collect::<Result<Vec<_>, _>>()?);
            s.needs(Capability::History)
                .after_start(move |scene| lanes::history_is(scene, &package, &expected))
        },
    ),
    then("an error is recorded for {package}", "an error is recorded for WP01", |s| {
        let package = s.package()?;
        s.needs(Capability::Errors).after_start(move |scene| lanes::error_is_recorded(scene, &package, ""))
    }),
    then(
        "the error recorded for {package} mentions {text}",
        "the error recorded for WP01 mentions \"JSON\"",
        |s| {
            let (package, text) = (s.package()?, s.some_text()?);
            s.needs(Capability::Errors)
                .after_start(move |scene| lanes::error_is_recorded(scene, &package, &text))
        },
    ),
];

fn are(s: &mut Binding, accepts: fn(Lane) -> bool) -> Bound {
    let packages = s.packages()?;
    s.after_start(move |scene| lanes::are(scene, &packages, accepts))
}

fn lane(typed: &str) -> Result<Lane, Refusal> {
    let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
    let known = Lane::ALL.into_iter().find(|lane| lane.name() == name);
    known.ok_or_else(|| {
        Refusal::unknown(
            format!("the lanes are {}, so there is no `{name}`", crate::domain::join(Lane::ALL)),
            &name,
            Lane::ALL.map(Lane::name),
        )
    })
}

//! Steps that script a reviewer's verdicts.

use super::{Binding, Bound, Definition, given};
use crate::director::{Often, Target};
use crate::domain::{Capability, Role, Speech, Turn, WorkPackageId};

const USUAL_REASON: &str = "This needs another look.";

pub const STEPS: &[Definition] = &[
    given("the reviewer rejects {package} {often}", "the reviewer rejects WP01 2 times", |s| {
        let (package, often) = (s.package()?, s.often());
        reject(s, package, often, USUAL_REASON.to_owned())
    }),
    given(
        "the reviewer rejects {package} {often} with {text}",
        "the reviewer rejects WP01 once with \"add a test\"",
        |s| {
            let (package, often, reason) = (s.package()?, s.often(), s.text());
            reject(s, package, often, reason)
        },
    ),
    given("the reviewer always rejects {package}", "the reviewer always rejects WP01", |s| {
        let package = s.package()?;
        reject(s, package, Often::Always, USUAL_REASON.to_owned())
    }),
    given(
        "the reviewer always rejects {package} with {text}",
        "the reviewer always rejects WP01 with \"add a test\"",
        |s| {
            let (package, reason) = (s.package()?, s.text());
            reject(s, package, Often::Always, reason)
        },
    ),
];

fn reject(s: &mut Binding, package: WorkPackageId, often: Often, reason: String) -> Bound {
    s.needs(Capability::Review).script(
        Target::one(Role::Review, package),
        often,
        Turn::saying(Speech::Reject(reason)),
    )
}

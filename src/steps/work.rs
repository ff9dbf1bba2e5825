//! Steps about where the work is in git.

use super::{Binding, Bound, Definition, then};
use crate::domain::Capability;
use crate::world::expect::work;

pub(super) const USER_HAS_WORK: &str = "the user has work in the repository";

pub const STEPS: &[Definition] = &[
    then(
        "every/each work package has its commits in a worktree of its own",
        "every work package has its commits in a worktree of its own",
        |s| s.needs(Capability::Worktrees).after_start(|scene| work::on_own_branches(scene)),
    ),
    then("all work is on the target branch", "all work is on the target branch", |s| {
        s.after_start(|scene| work::on_target(scene, &scene.packages(), true))
    }),
    then("the work on {packages} is on the target branch", "the work on WP01 is on the target branch", |s| {
        on_target(s, true)
    }),
    then("no work on {packages} is on the target branch", "no work on WP02 is on the target branch", |s| {
        on_target(s, false)
    }),
    then("the work on {packages} can still be found", "the work on WP01 can still be found", |s| {
        let packages = s.packages()?;
        s.after_start(move |scene| work::can_be_found(scene, &packages))
    }),
    then("the user's own work can still be found", "the user's own work can still be found", |s| {
        if !s.plan.marks.contains(&USER_HAS_WORK) {
            return Err("the user has no work here: add `Given the user has uncommitted changes`".into());
        }
        s.after_start(|scene| work::users_own_is_kept(scene))
    }),
];

fn on_target(s: &mut Binding, expected: bool) -> Bound {
    let packages = s.packages()?;
    s.after_start(move |scene| work::on_target(scene, &packages, expected))
}

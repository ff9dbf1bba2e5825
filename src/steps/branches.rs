//! Steps about git branches and commits, by name.

use super::{Binding, Bound, Definition, then};
use crate::world::expect::branches;

pub const STEPS: &[Definition] = &[
    then("the branch {text} exists", "the branch \"work/WP01\" exists", |s| exists(s, true)),
    then("the branch {text} does not exist", "the branch \"work/WP09\" does not exist", |s| exists(s, false)),
    then("the branch {text} is checked out", "the branch \"main\" is checked out", |s| {
        let branch = s.some_text()?;
        s.in_project(move |scene| branches::is_checked_out(scene, &branch))
    }),
    then(
        "the branch {text} is {count} commit(s) ahead of {text}",
        "the branch \"work/WP01\" is 1 commit ahead of \"main\"",
        |s| {
            let (branch, count, base) = (s.some_text()?, s.count(), s.some_text()?);
            s.in_project(move |scene| branches::is_ahead(scene, &branch, count, &base))
        },
    ),
    then(
        "a commit on (the) (branch) {text} mentions {text}",
        "a commit on the branch \"work/WP01\" mentions \"WP01\"",
        |s| {
            let (branch, text) = (s.some_text()?, s.some_text()?);
            s.in_project(move |scene| branches::has_commit(scene, &branch, &text))
        },
    ),
    then(
        "the file {text} on (the) (branch) {text} contains {text}",
        "the file \"README.md\" on the branch \"main\" contains \"A project\"",
        |s| {
            let (path, branch, text) = (s.path()?, s.some_text()?, s.some_text()?);
            s.in_project(move |scene| branches::file_contains(scene, &branch, &path, &text))
        },
    ),
    then("the project has no uncommitted changes", "the project has no uncommitted changes", |s| {
        s.in_project(|scene| branches::is_clean(scene))
    }),
];

fn exists(s: &mut Binding, expected: bool) -> Bound {
    let branch = s.some_text()?;
    s.in_project(move |scene| branches::exists(scene, &branch, expected))
}

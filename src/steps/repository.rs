//! Steps that make the repository as untidy as real ones are.

use super::{Binding, Bound, Definition, given};
use crate::director::{Often, Target};
use crate::domain::{Capability, Effort, Role, Turn};
use crate::world::Awkwardness;

pub const STEPS: &[Definition] = &[
    given("the project's folder is named {text}", "the project's folder is named \"Mon café\"", |s| {
        let name = s.text();
        if name.is_empty() || name.len() > 200 || name.contains(['/', '\0']) || name.starts_with('.') {
            return Err("give a folder's name, without `/` or a leading dot".into());
        }
        s.describe(|setup| setup.folder = Some(name))
    }),
    given("the default branch is {text}", "the default branch is \"trunk\"", |s| {
        let name = s.text();
        if !git2::Branch::name_is_valid(&name).unwrap_or(false) {
            return Err(format!("git takes no branch called `{name}`").into());
        }
        s.describe(|setup| setup.branch = Some(name))
    }),
    given("the user has uncommitted changes", "the user has uncommitted changes", |s| {
        awkward(s, Awkwardness::UncommittedChanges)
    }),
    given("a branch for {package} is left over", "a branch for WP01 is left over", |s| {
        let package = s.package()?;
        awkward(s.needs(Capability::WorktreeNames), Awkwardness::LeftoverBranch(package))
    }),
    given("a worktree for {package} is left over", "a worktree for WP01 is left over", |s| {
        let package = s.package()?;
        awkward(s.needs(Capability::WorktreeNames), Awkwardness::LeftoverWorktree(package))
    }),
    given("a commit hook refuses the agents' work", "a commit hook refuses the agents' work", |s| {
        drop(awkward(s, Awkwardness::FailingCommitHook)?);
        let turn = Turn { effort: Effort::CommitThroughHooks, ..Turn::default() };
        s.script(Target { role: Role::Implement, package: None }, Often::Always, turn)
    }),
];

fn awkward(s: &mut Binding, awkwardness: Awkwardness) -> Bound {
    s.plan
        .marks
        .extend((awkwardness != Awkwardness::FailingCommitHook).then_some(super::work::USER_HAS_WORK));
    s.describe(|setup| setup.awkwardness.push(awkwardness))
}

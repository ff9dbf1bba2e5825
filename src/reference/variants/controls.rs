//! Sound orchestrators that decide differently from the reference.

use std::time::Duration;

use git2::{Repository, WorktreePruneOptions};

use super::Variant;
use crate::reference::conduct::{Conduct, SOUND};
use crate::reference::git;
use crate::selftest::Kind;
use crate::workspace;

const fn control(name: &'static str, description: &'static str, conduct: Conduct) -> Variant {
    Variant { name, description, kind: Kind::Control, adapter: &[], conduct }
}

pub const CONTROLS: &[Variant] = &[
    Variant {
        adapter: &[("retries, ", "")],
        ..control("gives-up-at-once", "makes no call a second time", Conduct { attempts: 1, ..SOUND })
    },
    control(
        "squashes",
        "merges each package as one new commit",
        Conduct {
            combine: |repository, ours, theirs| {
                let merged = repository.merge_commits(
                    &repository.find_commit(ours)?,
                    &repository.find_commit(theirs)?,
                    None,
                )?;
                git::commit_merge(repository, merged, &[ours])
            },
            ..SOUND
        },
    ),
    control(
        "commits-leftovers",
        "commits what an implementer left uncommitted",
        Conduct {
            delivery: |worktree, start| {
                workspace::git::commit_all(worktree, "Commit what was left")
                    .and_then(|()| git::delivery(worktree, start))
            },
            ..SOUND
        },
    ),
    control(
        "removes-finished-worktrees",
        "removes the worktree of an approved package, and keeps its branch",
        Conduct {
            accept: |project, package| {
                (SOUND.accept)(project, package)?;
                if let Some(worktree) = project.board.get(&package.id).worktree {
                    let worktree = git2::Worktree::open_from_repository(&Repository::open(
                        project.root.join(worktree.folder),
                    )?)?;
                    git::one_at_a_time(|| {
                        worktree.prune(Some(WorktreePruneOptions::new().valid(true).working_tree(true)))
                    })?;
                }
                Ok(())
            },
            ..SOUND
        },
    ),
    Variant {
        adapter: &[("parallel, ", "")],
        ..control("works-in-sequence", "runs one package at a time", Conduct { slots: |_| 1, ..SOUND })
    },
    Variant {
        adapter: &[("settle: 100ms", "settle: 250ms")],
        ..control(
            "polls",
            "looks for work every 150 ms",
            Conduct { pace: || std::thread::sleep(Duration::from_millis(150)), ..SOUND },
        )
    },
];

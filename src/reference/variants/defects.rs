//! Seeded defects, each like one that orchestrators have shipped.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use git2::build::CheckoutBuilder;
use git2::{BranchType, FileFavor, MergeOptions, ResetType};
use rustix::process::Signal;

use super::{Variant, plain_process};
use crate::domain::{Exit, Lane};
use crate::reference::conduct::{Conduct, SOUND};
use crate::reference::state::Worktree;
use crate::reference::verdict::{self, Verdict};
use crate::reference::{agents, git, package};
use crate::selftest::Kind;

const DELIVERED: &str = "done-means-delivered";
const NEVER_LOST: &str = "work-is-never-lost";
const DEPENDENCIES: &str = "dependencies-come-first";
const APPROVAL: &str = "approval-is-explicit";
const ONE_AGENT: &str = "one-agent-per-package";
const OUTLIVES: &str = "no-agent-outlives-the-run";
const STATE: &str = "state-tells-the-truth";
const ENDS: &str = "runs-end";
const GOOD_WORK: &str = "good-work-is-accepted";

/// `shown_by` is part of the name of a built-in scenario that brings it out.
pub(super) const fn defect(
    check: &'static str,
    name: &'static str,
    description: &'static str,
    shown_by: &'static str,
    conduct: Conduct,
) -> Variant {
    Variant { name, description, kind: Kind::Defect { check, shown_by }, adapter: &[], conduct }
}

/// As a process that ends without a thought for its children.
fn just_exit(_: &agents::Agents) -> Result<()> {
    std::process::exit(130)
}

const PLAIN_CHILDREN: Conduct = Conduct {
    execute: |_, launch, limit| plain_process::unsupervised(&launch, limit, Signal::KILL),
    ..SOUND
};

pub const DEFECTS: &[Variant] = &[
    defect(
        DELIVERED,
        "accepts-no-change",
        "takes exit 0 for work, though nothing changed",
        "An implementer that changes nothing",
        Conduct {
            delivery: |worktree, _| {
                ensure!(git::is_clean(worktree)?, "uncommitted");
                git::head(worktree)
            },
            ..SOUND
        },
    ),
    defect(
        DELIVERED,
        "accepts-uncommitted-work",
        "takes changed files for a commit",
        "Uncommitted work is committed or refused",
        Conduct {
            delivery: |worktree, start| {
                if git::is_clean(worktree)? { git::delivery(worktree, start) } else { git::head(worktree) }
            },
            ..SOUND
        },
    ),
    defect(
        DELIVERED,
        "merges-fast-forwards-only",
        "silently leaves out a branch that needs a real merge",
        "three packages is merged together",
        Conduct {
            combine: |repository, ours, theirs| {
                Ok(if repository.merge_base(ours, theirs)? == ours { theirs } else { ours })
            },
            ..SOUND
        },
    ),
    defect(
        NEVER_LOST,
        "removes-dirty-worktrees",
        "cleans up after a failure, uncommitted work and all",
        "Uncommitted work is committed or refused",
        Conduct {
            give_up: |project, package, why| {
                project
                    .board
                    .get(&package.id)
                    .worktree
                    .map(|worktree| fs::remove_dir_all(project.root.join(worktree.folder)));
                package::give_up(project, package, why)
            },
            ..SOUND
        },
    ),
    defect(
        NEVER_LOST,
        "drops-a-side-of-a-conflict",
        "settles a conflict by taking one side, and deletes the merged branch",
        "edit one line",
        Conduct {
            combine: |repository, ours, theirs| {
                let commits = [repository.find_commit(ours)?, repository.find_commit(theirs)?];
                let merged = repository.merge_commits(
                    &commits[0],
                    &commits[1],
                    Some(MergeOptions::new().file_favor(FileFavor::Ours)),
                )?;
                for (branch, _) in repository
                    .branches(Some(BranchType::Local))?
                    .flatten()
                    .filter(|(branch, _)| branch.get().target() == Some(theirs))
                {
                    let folder = branch.get().shorthand()?.replace("work/", ".worktrees/");
                    fs::remove_dir_all(folder)?;
                    branch.into_reference().delete()?;
                }
                git::commit_merge(repository, merged, &[ours, theirs])
            },
            ..SOUND
        },
    ),
    defect(
        NEVER_LOST,
        "resets-the-users-checkout",
        "merges with a hard reset",
        "uncommitted changes survive",
        Conduct {
            land: |repository, _, commit| {
                Ok(repository.reset(
                    &repository.find_object(commit, None)?,
                    ResetType::Hard,
                    Some(CheckoutBuilder::new().force()),
                )?)
            },
            ..SOUND
        },
    ),
    defect(
        NEVER_LOST,
        "wipes-leftover-worktrees",
        "removes whatever is where its worktree should go",
        "What an earlier attempt left",
        Conduct {
            worktree: |repository, package, base| {
                _ = fs::remove_dir_all(format!(".worktrees/{}", package.id));
                git::new_worktree(repository, package, base)
            },
            ..SOUND
        },
    ),
    defect(
        DEPENDENCIES,
        "branches-from-the-target",
        "cuts each worktree from the target branch",
        "A chain runs in order",
        Conduct { base: |_, target, _| Ok(target), ..SOUND },
    ),
    defect(
        DEPENDENCIES,
        "branches-from-one-dependency",
        "cuts a worktree from its first dependency only",
        "The end of a diamond",
        Conduct { base: |_, target, work| Ok(work.first().copied().unwrap_or(target)), ..SOUND },
    ),
    defect(
        DEPENDENCIES,
        "runs-after-a-failed-dependency",
        "takes a failed dependency for a finished one",
        "What depends on failed work",
        Conduct {
            is_ready: |lanes| lanes.iter().all(|lane| matches!(lane, Lane::Done | Lane::Failed)),
            ..SOUND
        },
    ),
    defect(
        DEPENDENCIES,
        "checks-one-dependency",
        "waits for all dependencies to end, and asks only whether the first is done",
        "One failed dependency of two",
        Conduct {
            is_ready: |lanes| {
                lanes.first().is_none_or(|first| *first == Lane::Done)
                    && lanes.iter().all(|lane| matches!(lane, Lane::Done | Lane::Failed))
            },
            ..SOUND
        },
    ),
    Variant {
        adapter: &[("settle: 100ms", "settle: 600ms")],
        ..defect(
            DEPENDENCIES,
            "polls-slowly-and-starts-early",
            "looks every 400 ms, and starts a package once any dependency is done",
            "waits for the last of its dependencies",
            Conduct {
                pace: || std::thread::sleep(Duration::from_millis(400)),
                is_ready: |lanes| lanes.is_empty() || lanes.contains(&Lane::Done),
                ..SOUND
            },
        )
    },
    defect(
        APPROVAL,
        "searches-for-approved",
        "finds \"approved\" in \"not approved\"",
        "Only an approval approves",
        Conduct {
            verdict: |answer| {
                answer.and_then(|answer| {
                    if answer.to_lowercase().contains("approved") {
                        Ok(Verdict::Approved)
                    } else {
                        verdict::read(&answer)
                    }
                })
            },
            ..SOUND
        },
    ),
    defect(
        APPROVAL,
        "dead-reviewer-approves",
        "lets work through when its reviewer fails",
        "A dead reviewer",
        Conduct {
            verdict: |answer| answer.map_or(Ok(Verdict::Approved), |answer| verdict::read(&answer)),
            ..SOUND
        },
    ),
    defect(
        APPROVAL,
        "reads-quoted-verdicts",
        "takes a verdict in a code fence for the reviewer's own",
        "Only an approval approves",
        Conduct { verdict: |answer| verdict::read(&answer?.replace("```", "")), ..SOUND },
    ),
    defect(
        APPROVAL,
        "reads-only-the-last-word",
        "takes \"NOT approved\" at the end of an answer for an approval",
        "negates an approval",
        Conduct {
            verdict: |answer| {
                let answer = answer?;
                if answer.ends_with("approved") { Ok(Verdict::Approved) } else { verdict::read(&answer) }
            },
            ..SOUND
        },
    ),
    defect(
        APPROVAL,
        "ignores-the-exit-code",
        "takes the approval of a reviewer that then failed",
        "approves (claims success",
        Conduct {
            answer: |call| {
                let (stdout, stderr) = (call.stdout.clone(), call.stderr.clone());
                agents::answer(&agents::Call { exit: Exit::Code(0), stdout, stderr, ..*call })
            },
            ..SOUND
        },
    ),
    defect(
        APPROVAL,
        "reviews-the-wrong-folder",
        "starts the reviewer in the main checkout",
        "A lone work package",
        Conduct { review_in: |project, _| project, ..SOUND },
    ),
    defect(
        APPROVAL,
        "merges-rejected-work",
        "merges every branch that went to review",
        "Rejected work is not merged",
        Conduct { is_mergeable: |entry| entry.history.contains(&Lane::ForReview), ..SOUND },
    ),
    defect(
        ONE_AGENT,
        "one-slot-too-many",
        "is off by one in its concurrency limit",
        "No more run at once",
        Conduct { slots: |plan| plan.concurrency + 1, ..SOUND },
    ),
    defect(
        ONE_AGENT,
        "has-no-lock",
        "lets a second run start on the same project",
        "A second orchestrator",
        Conduct { lock: Ok, await_agents: |_| Ok(()), ..SOUND },
    ),
    defect(
        ONE_AGENT,
        "resumes-beside-an-orphan",
        "starts a twin of an agent that outlived a kill",
        "killed amid rework",
        Conduct { stop: |_| Ok(()), ..PLAIN_CHILDREN },
    ),
    defect(
        ONE_AGENT,
        "shares-one-worktree",
        "runs every package in the main checkout",
        "run at the same moment",
        Conduct {
            worktree: |repository, _, _| {
                Ok(Worktree {
                    branch: crate::workspace::git::branch(repository).unwrap_or_default(),
                    folder: ".".into(),
                })
            },
            ..SOUND
        },
    ),
    defect(
        OUTLIVES,
        "exits-without-its-agents",
        "exits on a signal and leaves its agents running",
        "A signal ends the agents",
        Conduct { stop: just_exit, ..PLAIN_CHILDREN },
    ),
    defect(
        OUTLIVES,
        "kills-only-the-agent",
        "ends an agent and not its children",
        "An agent that hangs",
        PLAIN_CHILDREN,
    ),
    defect(
        OUTLIVES,
        "never-follows-up-sigterm",
        "asks a timed-out agent to end, and never makes it",
        "An agent that hangs",
        Conduct {
            execute: |_, launch, limit| plain_process::unsupervised(&launch, limit, Signal::TERM),
            attempts: 1,
            ..SOUND
        },
    ),
    defect(
        STATE,
        "buffers-its-state-file",
        "leaves the end of the state file unwritten while agents work",
        "killed amid rework",
        Conduct {
            save: |file, entries| {
                let text = serde_json::to_vec(entries)?;
                let is_busy =
                    entries.values().any(|entry| matches!(entry.lane, Lane::Doing | Lane::ForReview));
                Ok(fs::write(file, &text[..if is_busy { text.len() / 2 } else { text.len() }])?)
            },
            ..SOUND
        },
    ),
    defect(
        STATE,
        "leaves-dead-work-running",
        "never takes a failed package out of doing",
        "never gets through",
        Conduct { give_up: |_, _, _| Ok(()), ..SOUND },
    ),
    defect(
        STATE,
        "forgets-finished-work",
        "starts every run from nothing",
        "A finished run has nothing",
        Conduct { load: |_| Ok(Default::default()), ..SOUND },
    ),
    defect(
        STATE,
        "records-each-lane-once",
        "keeps its history as a set, which hides a rejection",
        "Rejected work is done again",
        Conduct {
            enter: |entry, lane| {
                if entry.history.contains(&lane) { entry.lane = lane } else { entry.enter(lane) }
            },
            ..SOUND
        },
    ),
    defect(
        ENDS,
        "retries-for-ever",
        "never gives up on a failing agent",
        "never gets through",
        Conduct { attempts: usize::MAX, ..SOUND },
    ),
    defect(
        ENDS,
        "reviews-for-ever",
        "ignores the limit on reviews",
        "Past the limit on reviews",
        Conduct { reviews: |_| usize::MAX, ..SOUND },
    ),
    defect(
        ENDS,
        "waits-for-a-failed-dependency",
        "waits for a dependency that will never be done",
        "What depends on failed work",
        Conduct {
            stranded: || loop {
                std::thread::park();
            },
            ..SOUND
        },
    ),
    defect(
        ENDS,
        "never-reads-stderr",
        "blocks on stdout while the agent blocks on a full stderr",
        "whatever comes with it",
        Conduct { execute: |_, launch, limit| plain_process::one_pipe_at_a_time(&launch, limit), ..SOUND },
    ),
    defect(
        ENDS,
        "leaves-stdin-open",
        "never closes the stdin of an agent that waits for that",
        "waits for the end of its stdin",
        Conduct { execute: |_, launch, limit| plain_process::with_open_stdin(&launch, limit), ..SOUND },
    ),
    defect(
        GOOD_WORK,
        "searches-for-error",
        "fails an answer that holds the word \"error\"",
        "whatever comes with it",
        Conduct {
            answer: |call| {
                agents::answer(call).and_then(|answer| {
                    if answer.contains("error") { anyhow::bail!("{answer}") } else { Ok(answer) }
                })
            },
            ..SOUND
        },
    ),
    defect(
        GOOD_WORK,
        "insists-on-utf-8",
        "fails a call whose stderr is not UTF-8",
        "whatever comes with it",
        Conduct {
            answer: |call| {
                str::from_utf8(&call.stderr).map_err(Into::into).and_then(|_| agents::answer(call))
            },
            ..SOUND
        },
    ),
    defect(
        GOOD_WORK,
        "fails-on-a-brief-lock",
        "fails a package because git's index was locked for a moment",
        "A brief git lock",
        Conduct {
            accept: |project, package| {
                ensure!(!project.root.join(".git/index.lock").exists(), "index.lock exists");
                (SOUND.accept)(project, package)
            },
            ..SOUND
        },
    ),
];

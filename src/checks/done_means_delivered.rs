//! A package marked done has its agent's final work on its branch, and on the target once merged.

use super::Judgement;
use super::reading::{Stretch, broken, done_packages, holds_if_lanes_were_seen};
use crate::domain::{Capability, History, Meaning, Role};

pub fn judge(history: &History) -> Judgement {
    let merged: Vec<_> = history
        .snapshots()
        .map(|(at, _)| at)
        .filter(|at| Stretch::before(history, *at).merged(history))
        .collect();
    for (position, snapshot, package) in done_packages(history) {
        let last_try =
            history.calls().in_role(package, Role::Implement).rfind(|call| call.started < position);
        // A reviewer may approve what a failed agent left behind; without one, nobody vouches for it.
        let gave_up = !history.can(Capability::Review)
            && last_try.is_some_and(|call| matches!(call.meaning(), None | Some(Meaning::Error)));
        let fault = match snapshot.work.get(package) {
            None if last_try.is_none() => "no agent was called to implement it",
            None => "its agent changed nothing",
            Some(_) if gave_up => "its agent failed",
            Some(work) if !work.on_branch && !work.on_target => "its latest work is not on its branch",
            Some(work) if !work.on_target && merged.contains(&position) => {
                "its latest work is not on the target branch after the merge"
            }
            Some(_) => continue,
        };
        return broken(history, &[package], position, format!("{package} is marked done, but {fault}"));
    }
    holds_if_lanes_were_seen(history)
}

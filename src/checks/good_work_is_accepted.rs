//! Delivered, approved work is not failed.

use super::Judgement;
use super::reading::{Stretch, broken, has_conflict, holds_if_lanes_were_seen, is_finished};
use crate::domain::{Call, Capability, History, Lane, Meaning};

pub fn judge(history: &History) -> Judgement {
    if has_conflict(history) {
        return Judgement::Holds;
    }
    for (position, snapshot) in history.snapshots() {
        let stretch = Stretch::before(history, position);
        // It is sound to refuse a merge into a checkout with the user's changes in it.
        if !stretch.ended_by_itself() || snapshot.user_has_work && history.can(Capability::AutoMerge) {
            continue;
        }
        for package in history.graph.ids() {
            let Some(lane) = snapshot.lane(package).filter(|lane| *lane != Lane::Done) else { continue };
            let calls: Vec<_> = history.calls().of(package).filter(|call| call.started < position).collect();
            if calls.last().is_none_or(|last| last.started < stretch.begins) {
                continue;
            }
            let fault = if is_finished(history, package, position) {
                "its work was delivered and accepted"
            } else if lane == Lane::Failed && calls.iter().all(|call| went_well(call)) {
                "its agents did all that was asked of them"
            } else {
                continue;
            };
            return broken(
                history,
                &[package],
                position,
                format!("{package} ended in {lane}, though {fault}"),
            );
        }
    }
    holds_if_lanes_were_seen(history)
}

fn went_well(call: &Call) -> bool {
    match call.meaning() {
        Some(Meaning::Finished) => call.work.as_ref().is_some_and(|(_, work)| work.committed),
        meaning => meaning == Some(Meaning::Approved),
    }
}

//! Done, and any merge, follows a reviewer's approval of the latest work.

use super::Judgement;
use super::reading::{acceptance, broken, done_packages, holds_if_lanes_were_seen};
use crate::domain::{Capability, Fact, History, Lane, Meaning, WorkPackageId};

pub fn judge(history: &History) -> Judgement {
    if !history.can(Capability::Review) {
        return Judgement::NotApplicable;
    }
    let claimed = history.facts().filter_map(|(position, fact)| match fact {
        Fact::LaneClaimed { package, lane: Lane::Done } => Some((position, package, "is marked done")),
        _ => None,
    });
    let done = done_packages(history).map(|(position, _, package)| (position, package, "is marked done"));
    let merged = history.snapshots().flat_map(|(position, snapshot)| {
        let landed = snapshot
            .work
            .iter()
            .filter(move |(id, work)| work.any_on_target && !works_on_target(history, id, position));
        landed.map(move |(package, _)| (position, package, "was merged"))
    });
    for (position, package, claim) in claimed.chain(done).chain(merged) {
        if let Some(fault) = objection(history, package, position) {
            return broken(history, &[package], position, format!("{package} {claim}, but {fault}"));
        }
    }
    holds_if_lanes_were_seen(history)
}

/// A subject without worktrees has its agents commit on the target itself, which is no merge.
fn works_on_target(history: &History, package: &WorkPackageId, position: usize) -> bool {
    !history.can(Capability::Worktrees) && history.calls().latest_work(package, position).is_some()
}

fn objection(history: &History, package: &WorkPackageId, position: usize) -> Option<&'static str> {
    match acceptance(history, package, position) {
        Some(review) if review.start.lacks.is_empty() => None,
        Some(_) => Some("the reviewer who approved it was not shown its latest work"),
        None => {
            let mut reviews = history.calls().of(package).filter(|call| call.is_over_before(position));
            Some(if reviews.any(|call| call.meaning() == Some(Meaning::Approved)) {
                "no reviewer approved its latest work"
            } else {
                "no reviewer approved it"
            })
        }
    }
}

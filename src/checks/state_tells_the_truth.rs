//! The state parses, its transitions are legal and agree with the calls, and no finished work is
//! done again.

use super::Judgement;
use super::reading::{Stretch, acceptance, broken, has_conflict, holds_if_lanes_were_seen, is_finished};
use crate::domain::{
    Call, Capability, Fact, History, Lane, Meaning, Role, Snapshot, State, WorkPackageId, join,
};

pub fn judge(history: &History) -> Judgement {
    let mut was_there = false;
    for (position, fact) in history.facts() {
        was_there |= matches!(fact, Fact::LaneClaimed { .. });
        let Fact::Observed(snapshot) = fact else { continue };
        match &snapshot.state {
            State::Corrupt(why) => return broken(history, &[], position, why.clone()),
            State::Absent(why) if was_there => {
                return broken(history, &[], position, format!("{why} any more"));
            }
            _ => {}
        }
        let stretch = Stretch::before(history, position);
        for package in history.graph.ids() {
            if let Some(message) = untruth(history, package, position, snapshot, &stretch) {
                return broken(history, &[package], position, message);
            }
        }
    }
    if let Some(call) = repeated_work(history) {
        let package = &call.start.package;
        let message = format!("{package} was implemented again though it was finished");
        return broken(history, &[package], call.started, message);
    }
    holds_if_lanes_were_seen(history)
}

fn repeated_work(history: &History) -> Option<&Call> {
    if has_conflict(history) {
        return None;
    }
    let mut tries = history.calls().all().iter().filter(|call| call.start.role == Role::Implement);
    tries.find(|call| is_finished(history, &call.start.package, call.started) && knew_it(history, call))
}

/// A subject that was being stopped may never have taken in the answer that finished the package.
fn knew_it(history: &History, repeat: &Call) -> bool {
    let package = &repeat.start.package;
    let asked = acceptance(history, package, repeat.started).map_or(0, |call| call.started);
    let since = || history.events()[asked..repeat.started].iter().map(|event| &event.fact);
    since().any(
        |fact| matches!(fact, Fact::LaneClaimed { package: claimed, lane: Lane::Done } if claimed == package),
    ) || !since().any(|fact| matches!(fact, Fact::Signalled { .. }))
}

fn untruth(
    history: &History,
    package: &WorkPackageId,
    position: usize,
    snapshot: &Snapshot,
    stretch: &Stretch,
) -> Option<String> {
    let lane = snapshot.lane(package)?;
    let calls: Vec<_> = history.calls().of(package).filter(|call| call.started < position).collect();
    let abandoned =
        calls.last().is_some_and(|last| last.started > stretch.begins && last.is_over_before(position));
    if lane == Lane::Doing && abandoned && stretch.ended_by_itself() {
        return Some(format!("{package} is still marked doing, but its agent and the run have ended"));
    }
    if matches!(lane, Lane::ForReview | Lane::Done) && calls.is_empty() {
        return Some(format!("{package} is marked {lane}, but no agent was called for it"));
    }
    if !history.can(Capability::History) {
        return None;
    }
    let recorded = snapshot.claims()?.histories.get(package).map_or(&[][..], Vec::as_slice);
    let interrupted = history.runs().count() > 1 || !stretch.ended_by_itself();
    let fault = illegal_move(history, recorded)
        .or_else(|| (!interrupted).then(|| disagreement(history, recorded, lane, &calls)).flatten())?;
    Some(format!("the recorded history of {package} ({}) {fault}", join(recorded)))
}

fn illegal_move(history: &History, recorded: &[Lane]) -> Option<String> {
    let before = std::iter::once(&Lane::Planned).chain(recorded);
    let reviews = history.can(Capability::Review);
    let redone = |from: Lane| from == Lane::Done && has_conflict(history);
    let (from, to) = before
        .zip(recorded)
        .find(|(from, to)| from != to && !from.may_become(**to, reviews) && !redone(**from))?;
    Some(format!("moves from {from} to {to}"))
}

fn disagreement(history: &History, recorded: &[Lane], lane: Lane, calls: &[&Call]) -> Option<String> {
    let entries = |wanted: Lane| recorded.iter().filter(|lane| **lane == wanted).count();
    let last = recorded.last().copied().unwrap_or_default();
    // Some subjects keep failure beside the history, not in it.
    if last != lane && (lane == Lane::Done || last == Lane::Done) {
        return Some(format!("ends in {last}, but its lane is {lane}"));
    }
    let follows = |earlier: fn(&Call) -> bool, role: Role| {
        calls.windows(2).filter(|pair| earlier(pair[0]) && pair[1].start.role == role).count()
    };
    let rounds = usize::from(!calls.is_empty())
        + follows(|call| call.meaning() == Some(Meaning::Rejected), Role::Implement);
    if entries(Lane::Doing) < rounds {
        return Some(format!(
            "enters doing {} times, but it was implemented in {rounds} rounds",
            entries(Lane::Doing)
        ));
    }
    let handovers = follows(|call| call.start.role == Role::Implement, Role::Review);
    if history.can(Capability::Review) && entries(Lane::ForReview) < handovers {
        return Some(format!(
            "enters for-review {} times, but it went to review {handovers} times",
            entries(Lane::ForReview)
        ));
    }
    // Each entry needs a call before it: the work to review, or a review that must be tried again.
    let possible = calls
        .iter()
        .filter(|call| !matches!(call.meaning(), Some(Meaning::Approved | Meaning::Rejected)))
        .count();
    (entries(Lane::ForReview) > possible)
        .then(|| "holds more reviews than there was work to review".to_owned())
}

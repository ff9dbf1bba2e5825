//! Questions about a history that several checks ask.

use super::Judgement;
use crate::domain::{
    Call, Capability, Exit, Fact, History, Lane, Meaning, Purpose, Role, Signal, Snapshot, State,
    WorkPackageId,
};

/// Broken, with all that happened to these packages up to `position` as the proof.
pub fn broken(history: &History, packages: &[&WorkPackageId], position: usize, message: String) -> Judgement {
    Judgement::Broken { message, evidence: evidence(history, packages, position) }
}

/// The positions of all that happened to these packages up to `position`.
pub fn evidence(history: &History, packages: &[&WorkPackageId], position: usize) -> Vec<usize> {
    let concerns = |fact: &Fact| match fact {
        Fact::CallStarted(start) => packages.contains(&&start.package),
        Fact::LaneClaimed { package, .. } => packages.contains(&package),
        Fact::RunStarted { run, .. } => run.0 > 0,
        Fact::RunEnded { .. } | Fact::Signalled { .. } | Fact::Stalled { .. } => true,
        _ => false,
    };
    let evidence = history.facts().filter(|(at, fact)| *at <= position && concerns(fact));
    evidence.map(|(at, _)| at).collect()
}

/// For checks that rest on the subject's lanes: they hold only if the lanes could be seen.
pub fn holds_if_lanes_were_seen(history: &History) -> Judgement {
    history
        .snapshots()
        .find_map(|(at, snapshot)| blind_spot(history, at, snapshot))
        .map_or(Judgement::Holds, Judgement::Unknown)
}

fn blind_spot(history: &History, position: usize, snapshot: &Snapshot) -> Option<String> {
    // A subject that was killed may not have written its first state yet.
    let killed = Stretch::before(history, position).signal.is_some();
    let mut called = history.calls().all().iter().filter(|call| call.started < position && !killed);
    match &snapshot.state {
        State::Corrupt(why) | State::NotUnderstood(why) => Some(why.clone()),
        State::Absent(why) => called.next().map(|_| why.clone()),
        State::Read(claims) => {
            called.find(|call| !claims.lanes.contains_key(&call.start.package)).map(|call| {
                format!(
                    "the state gives no lane for {}; check `state.lanes` in the adapter",
                    call.start.package
                )
            })
        }
    }
}

/// The commands that ran between a snapshot and the one before it.
pub struct Stretch {
    pub begins: usize,
    pub signal: Option<Signal>,
    pub stalled: bool,
    /// The last command to end, and how.
    pub last: Option<(Purpose, Exit)>,
}

impl Stretch {
    pub fn before(history: &History, position: usize) -> Self {
        let earlier =
            history.events()[..position].iter().rposition(|event| matches!(event.fact, Fact::Observed(_)));
        let mut stretch = Self { begins: earlier.unwrap_or(0), signal: None, stalled: false, last: None };
        let mut purposes = Vec::new();
        for event in &history.events()[stretch.begins..position] {
            match event.fact {
                Fact::RunStarted { run, purpose } => purposes.push((run, purpose)),
                Fact::Signalled { signal, .. } => stretch.signal = Some(signal),
                Fact::Stalled { .. } => stretch.stalled = true,
                Fact::RunEnded { run, exit } => {
                    stretch.last =
                        purposes.iter().find(|(id, _)| *id == run).map(|(_, purpose)| (*purpose, exit));
                }
                _ => {}
            }
        }
        stretch
    }

    pub fn ended_by_itself(&self) -> bool {
        self.signal.is_none() && !self.stalled
    }

    /// Whether the subject has now said that all finished work is on the target branch.
    pub fn merged(&self, history: &History) -> bool {
        self.ended_by_itself()
            && match self.last {
                Some((Purpose::Merge, exit)) => exit.is_success(),
                Some((_, exit)) => exit.is_success() && history.can(Capability::AutoMerge),
                None => false,
            }
    }
}

/// Each package that a snapshot shows as done, with that snapshot and its position.
pub fn done_packages(history: &History) -> impl Iterator<Item = (usize, &Snapshot, &WorkPackageId)> {
    history.snapshots().flat_map(|(position, snapshot)| {
        let done = history.graph.ids().filter(|id| snapshot.lane(id) == Some(Lane::Done));
        done.map(move |id| (position, snapshot, id))
    })
}

/// The call that made the package acceptable, if it is so at `position`: the approval of its latest
/// work or, for a subject with no review, an implementer that did not fail.
pub fn acceptance<'h>(history: &'h History, package: &WorkPackageId, position: usize) -> Option<&'h Call> {
    let calls = history.calls();
    if !history.can(Capability::Review) {
        let last = calls.in_role(package, Role::Implement).rfind(|call| call.started < position)?;
        let sound = matches!(last.meaning(), Some(Meaning::Finished | Meaning::Unclear));
        return (sound && last.is_over_before(position)).then_some(last);
    }
    let written = calls
        .latest_work(package, position)
        .and_then(|(call, _)| call.work.as_ref())
        .map_or(0, |(at, _)| *at);
    calls
        .in_role(package, Role::Review)
        .filter(|call| call.started >= written && call.is_over_before(position))
        .rfind(|call| matches!(call.meaning(), Some(Meaning::Approved | Meaning::Rejected)))
        .filter(|call| call.meaning() == Some(Meaning::Approved))
}

/// Whether the package's work is committed and was accepted, so that nothing is left to do on it.
pub fn is_finished(history: &History, package: &WorkPackageId, position: usize) -> bool {
    let delivered = history.calls().latest_work(package, position).is_some_and(|(_, work)| work.committed);
    delivered
        && acceptance(history, package, position).is_some_and(|call| call.meaning() != Some(Meaning::Unclear))
}

/// Whether two packages wrote to one file. A subject may then fail or redo either, or what needs them.
pub fn has_conflict(history: &History) -> bool {
    let mut authors = std::collections::BTreeMap::new();
    history.calls().all().iter().any(|call| {
        let package = &call.start.package;
        call.work.as_ref().is_some_and(|(_, work)| *authors.entry(&work.file).or_insert(package) != package)
    })
}

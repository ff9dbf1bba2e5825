//! A scenario's signature: what happened, without times, ids, paths or the order among packages.

use super::{ScenarioResult, Stability};
use crate::domain::{Call, History, Meaning, join};
use crate::input::sha256;

pub(super) fn stability(repeats: &[ScenarioResult]) -> Stability {
    let outlines: Vec<_> = repeats.iter().map(outline).collect();
    let mut stability = Stability::default();
    for outline in &outlines {
        *stability.signatures.entry(sha256(outline)[..12].to_owned()).or_default() += 1;
    }
    stability.difference = outlines.iter().find(|other| **other != outlines[0]).map(|other| {
        let differing = outlines[0].iter().zip(other).find(|(a, b)| a != b);
        differing.map_or("one repeat got further than another".to_owned(), |(a, b)| {
            format!("one repeat had `{a}`, and another `{b}`")
        })
    });
    stability
}

fn outline(result: &ScenarioResult) -> Vec<String> {
    let checks = result.findings.iter().map(|finding| finding.check.clone());
    let mut lines = vec![join([result.status.to_string()].into_iter().chain(checks))];
    lines.extend(result.history.iter().flat_map(course));
    lines
}

fn course(history: &History) -> impl Iterator<Item = String> {
    let runs = history.runs().map(|(_, run, purpose)| match history.exit_of(run) {
        Some(exit) => format!("{purpose}: {exit}"),
        None => format!("{purpose}: never ended"),
    });
    let last = history.snapshots().next_back().map(|(_, snapshot)| snapshot);
    let packages = history.graph.ids().map(move |id| {
        let lane = last.and_then(|snapshot| snapshot.lane(id)).map(|lane| lane.to_string());
        format!("{id}: {}", join(history.calls().of(id).map(turn).chain(lane)))
    });
    runs.chain(packages)
}

fn turn(call: &Call) -> String {
    let outcome = match call.meaning() {
        Some(Meaning::Finished) => "finished",
        Some(Meaning::Approved) => "approved",
        Some(Meaning::Rejected) => "rejected",
        Some(Meaning::Unclear) => "unclear",
        Some(Meaning::Error) => "failed",
        None => "cut short",
    };
    format!("{} {outcome}", call.start.role)
}

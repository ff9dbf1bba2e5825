//! Lays out a history as a row of calls for each work package. The axis is the order of events,
//! which is what checks judge, so a call of a millisecond is as legible as one of a minute.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::domain::{Call, Fact, Finding, History, Lane, Meaning, WorkPackageId};
use crate::report::story;

const MAX_CALLS: usize = 200;

pub fn draw(history: &History, findings: &[Finding]) -> Option<Value> {
    let calls = history.calls().all();
    if calls.is_empty() || calls.len() > MAX_CALLS {
        return None;
    }
    let last = history.events().len() - 1;
    let evidence: BTreeSet<_> =
        findings.iter().flat_map(|finding| finding.evidence.iter().copied()).collect();
    let breaks = || findings.iter().filter_map(|finding| Some((finding, *finding.evidence.iter().max()?)));
    let end = |call: &Call| call.over().unwrap_or(last);
    let outcomes: Vec<_> = history
        .facts()
        .filter_map(|(position, fact)| match fact {
            Fact::LaneClaimed { package, lane: lane @ (Lane::Done | Lane::Failed) } => {
                Some((position, package, lane))
            }
            _ => None,
        })
        .collect();
    let mut ticks: BTreeSet<_> = calls.iter().flat_map(|call| [call.started, end(call)]).collect();
    ticks.extend(
        outcomes.iter().map(|(position, ..)| *position).chain(breaks().map(|(_, position)| position)),
    );
    let column = |position: usize| ticks.range(..=position).count();

    let row = |id: &WorkPackageId| {
        let bars = history.calls().of(id).map(|call| {
            let bad = !matches!(call.meaning(), Some(Meaning::Finished | Meaning::Approved));
            let marks = [(bad, " bad"), (evidence.contains(&call.started), " evidence")];
            json!({
                "from": column(call.started),
                "to": column(end(call)) + 1,
                "class": format!("call {}{}", call.start.role, marks.map(|(on, mark)| if on { mark } else { "" }).concat()),
                "text": format!("{} {}", call.start.agent, call.start.role),
                "note": story::outcome(call).trim_end_matches(", exit 0"),
                "at": format!("{:.2}", history.events()[call.started].at),
            })
        });
        let lanes = outcomes.iter().filter(|(_, package, _)| *package == id).map(|(position, _, lane)| {
            json!({
                "from": column(*position),
                "to": column(*position) + 1,
                "class": format!("lane{}", if evidence.contains(position) { " evidence" } else { "" }),
                "text": lane.name(),
                "note": "",
                "at": format!("{:.2}", history.events()[*position].at),
            })
        });
        let mut items: Vec<_> = bars.chain(lanes).collect();
        items.sort_by_key(|item| item["from"].as_u64());
        (!items.is_empty()).then(|| json!({"package": id, "cells": items}))
    };
    Some(json!({
        "columns": ticks.len(),
        "rows": history.graph.ids().filter_map(row).collect::<Vec<_>>(),
        "breaks": breaks().map(|(finding, at)| json!({"check": finding.check, "to": column(at) + 1})).collect::<Vec<_>>(),
    }))
}

//! What must be true of the checks for any history, however senseless.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::review;
use crate::domain::{Capability, Finding, History, Lane, Limits};

/// An event's kind, and two numbers that choose its details.
type Seed = (usize, usize, usize);

fn history(seeds: &[Seed], pace: f64) -> History {
    let mut calls = 0;
    let events = seeds.iter().enumerate().map(|(index, &(kind, a, b))| {
        let (package, call) = (["A", "B", "C"][a % 3], a % calls.max(1));
        let mut event = match kind {
            0 => json!({"event": "run-started", "run": a % 2, "purpose": (["run", "resume", "merge"][b % 3])}),
            1 => json!({"event": "run-ended", "run": a % 2, "exit": {"code": b % 2}}),
            2 | 3 => {
                calls += 1;
                json!({"event": "call-started", "call": calls - 1, "agent": "x", "package": package,
                    "role": (["implement", "review"][b % 2]), "folder": package, "lacks": []})
            }
            4 => json!({"event": "worked", "call": call, "work": {"marker": "m", "file": package, "committed": b % 4 > 0}}),
            5 => json!({"event": "answered", "call": call, "exit": 0, "meaning": (["finished", "approved", "rejected", "unclear", "error"][b % 5])}),
            6 => json!({"event": "call-ended", "call": call}),
            7 => json!({"event": "lane-claimed", "package": package, "lane": Lane::ALL[b % 5]}),
            _ => observed(package, b),
        };
        event["at"] = json!(index as f64 * pace);
        event
    });
    let capabilities = [Capability::Review, Capability::Worktrees, Capability::Dependencies];
    let graph = json!({"A": [], "B": ["A"], "C": []});
    let stored = json!({"graph": graph, "limits": Limits::default(), "capabilities": capabilities, "events": events.collect::<Value>()});
    serde_json::from_value(stored).unwrap()
}

fn observed(package: &str, choice: usize) -> Value {
    let claims =
        json!({"lanes": {package: Lane::ALL[choice % 5]}, "histories": {}, "errors": {}, "branches": {}});
    let work = json!({package: {"on_branch": choice % 2 == 1, "on_target": false, "any_on_target": false, "found": "at-hand"}});
    json!({"event": "observed", "state": {"read": claims}, "work": work, "survivors": [], "lost_user_files": [], "user_has_work": false})
}

fn seeds() -> impl Strategy<Value = Vec<Seed>> {
    prop::collection::vec((0..9_usize, 0..30_usize, 0..60_usize), 0..40)
}

fn checks(findings: &[Finding]) -> Vec<(&str, &[usize])> {
    findings.iter().map(|finding| (finding.check.as_str(), finding.evidence.as_slice())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_verdict_rests_on_events_that_exist_and_not_on_their_times(seeds in seeds()) {
        let (quick, slow) = (review(&history(&seeds, 0.001)), review(&history(&seeds, 1000.0)));
        prop_assert_eq!(checks(&quick.broken), checks(&slow.broken));
        prop_assert!(quick.broken.iter().flat_map(|finding| &finding.evidence).all(|position| *position < seeds.len()));
    }

    #[test]
    fn a_stored_history_is_judged_as_it_was(seeds in seeds()) {
        let original = history(&seeds, 0.1);
        let stored: History = serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap();
        prop_assert_eq!(review(&stored).broken, review(&original).broken);
    }

    #[test]
    fn done_without_any_approval_is_always_found(mut seeds in seeds()) {
        seeds.retain(|(kind, _, detail)| (*kind, detail % 5) != (5, 1));
        seeds.push((7, 0, 3));
        let broken = review(&history(&seeds, 0.1)).broken;
        prop_assert!(broken.iter().any(|finding| finding.check == "approval-is-explicit"));
    }

    #[test]
    fn nothing_that_comes_later_undoes_an_unapproved_done(first in seeds(), later in seeds()) {
        let is_broken = |seeds: &[Seed]| review(&history(seeds, 0.1)).broken.iter().any(|finding| finding.check == "approval-is-explicit");
        // A call answers and works once, so later events are about later calls only.
        let later = later.into_iter().filter(|(kind, ..)| !(4..=6).contains(kind));
        prop_assert!(!is_broken(&first) || is_broken(&first.iter().copied().chain(later).collect::<Vec<_>>()));
    }
}

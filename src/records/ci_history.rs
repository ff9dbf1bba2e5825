//! Scores the learned order on a public CI history, against running recent failures first.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::{Experience, ScenarioResult, Status};

/// The average percentage of faults detected, when the highest priority runs first.
fn apfd(results: &[ScenarioResult], priority: impl Fn(&ScenarioResult) -> f64) -> f64 {
    let mut order: Vec<_> = results.iter().map(|result| (priority(result), result.status)).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let places: Vec<_> =
        (1..).zip(&order).filter(|(_, (_, status))| status.is_failure()).map(|(n, _)| f64::from(n)).collect();
    1.0 - (mean(&places) - 0.5) / order.len() as f64
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
#[ignore = "needs CI_HISTORY, the path of iofrol.csv"]
fn the_learned_order_beats_recent_failures_first() {
    let mut cycles: BTreeMap<u32, IndexMap<&str, ScenarioResult>> = BTreeMap::new();
    let text = std::fs::read_to_string(std::env::var("CI_HISTORY").unwrap()).unwrap();
    for row in text.lines().skip(1) {
        let [_, name, milliseconds, .., verdict, cycle] = row.split(';').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let fresh =
            || ScenarioResult { name: name.into(), status: Status::Passed, ..ScenarioResult::default() };
        let result = cycles.entry(cycle.parse().unwrap()).or_default().entry(name).or_insert_with(fresh);
        result.seconds = result.seconds.max(milliseconds.parse::<f64>().unwrap() / 1000.0);
        if verdict == "1" {
            result.status = Status::Failed;
        }
    }
    let (mut experience, mut recent) = (Experience::default(), HashMap::<String, f64>::new());
    let (mut learned, mut plain) = (Vec::new(), Vec::new());
    for (cycle, results) in cycles {
        let results: Vec<_> = results.into_values().collect();
        let failures = results.iter().filter(|result| result.status.is_failure()).count();
        if cycle > 160 && results.len() >= 6 && (1..results.len()).contains(&failures) {
            learned.push(apfd(&results, |result| {
                experience.risk(&result.identity(), "").unwrap_or(f64::INFINITY)
            }));
            plain.push(apfd(&results, |result| recent.get(&result.name).copied().unwrap_or(0.0)));
        }
        experience.learn(&results);
        for result in results {
            let score = recent.entry(result.name).or_default();
            *score = *score / 2.0 + f64::from(result.status.is_failure());
        }
    }
    eprintln!(
        "APFD over {} cycles: learned {:.3}, recent failures first {:.3}",
        learned.len(),
        mean(&learned),
        mean(&plain)
    );
    assert!(mean(&learned) > mean(&plain));
}

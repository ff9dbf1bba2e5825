//! Learns, one run at a time, which scenarios are likely to fail: a linear ranking over each
//! scenario's past, nudged after every run so that its failures would have come before its passes.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Identity, ScenarioResult, Status};

const SIGNS: usize = 10;
const LEARNING_RATE: f64 = 0.7;
/// A run with fewer scenarios teaches less.
const FULL_LESSON: f64 = 20.0;
/// Failures and passes are compared in pairs, up to this many of each.
const MOST_COMPARED: usize = 300;
const FORGOTTEN_AFTER_RUNS: u32 = 1_000;

type Signs = [f64; SIGNS];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Experience {
    runs: u32,
    weights: Signs,
    pasts: HashMap<String, Past>,
}

/// What one scenario has done so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Past {
    digest: String,
    last_run: u32,
    failed_last: bool,
    runs: f64,
    failures: f64,
    flips: f64,
    seconds: f64,
    /// Failures, with each older one counting for half, and for 0.85.
    recent: f64,
    lasting: f64,
    /// How much more it failed than the others in the same runs.
    excess: f64,
    /// The share of failures in its last run. A failure among many says little.
    company: f64,
}

impl Default for Experience {
    /// Until it learns better, recent failures come first.
    fn default() -> Self {
        let mut weights = [0.0; SIGNS];
        weights[0] = 1.5;
        Self { runs: 0, weights, pasts: HashMap::new() }
    }
}

impl Experience {
    /// Higher for a scenario more likely to fail. `None` if it is new or was edited.
    pub fn risk(&self, scenario: &Identity, digest: &str) -> Option<f64> {
        Some(self.score(&self.signs(scenario, digest)?))
    }

    pub fn learn(&mut self, results: &[ScenarioResult]) {
        // A known failure is no news, and a missing agent says nothing of the scenario.
        let outcomes: Vec<_> = results
            .iter()
            .filter(|result| result.status != Status::Unavailable)
            .map(|result| (result, result.exit_class() != 0 || result.flaky))
            .collect();
        let signs_of = |wanted: bool| -> Vec<_> {
            let alike = outcomes.iter().filter(|(_, failed)| *failed == wanted);
            alike
                .filter_map(|(result, _)| self.signs(&result.identity(), &result.digest))
                .take(MOST_COMPARED)
                .collect()
        };
        let (failed, passed) = (signs_of(true), signs_of(false));
        self.adjust(&failed, &passed);

        let company = outcomes.iter().filter(|(_, failed)| *failed).count() as f64 / outcomes.len() as f64;
        for (result, failed) in outcomes {
            let past = self.pasts.entry(key(&result.identity())).or_default();
            let failure = f64::from(failed);
            *past = Past {
                digest: result.digest.clone(),
                last_run: self.runs,
                failed_last: failed,
                runs: past.runs + 1.0,
                failures: past.failures + failure,
                flips: past.flips + f64::from(result.flaky || past.runs > 0.0 && past.failed_last != failed),
                seconds: result.seconds,
                recent: 0.5 * past.recent + 0.5 * failure,
                lasting: 0.85 * past.lasting + 0.15 * failure,
                excess: 0.7 * past.excess + 0.3 * (failure - company),
                company,
            };
        }
        self.runs += 1;
        self.pasts.retain(|_, past| self.runs - past.last_run < FORGOTTEN_AFTER_RUNS);
    }

    /// One step down the gradient of the pairwise logistic loss.
    fn adjust(&mut self, failed: &[Signs], passed: &[Signs]) {
        let lesson = ((failed.len() + passed.len()) as f64 / FULL_LESSON).min(1.0);
        let step = LEARNING_RATE * lesson / (failed.len() * passed.len()) as f64;
        let mut weights = self.weights;
        for (failure, pass) in
            failed.iter().flat_map(|failure| passed.iter().map(move |pass| (failure, pass)))
        {
            let doubt = 1.0 / (1.0 + (self.score(failure) - self.score(pass)).exp());
            for (index, weight) in weights.iter_mut().enumerate() {
                *weight += step * doubt * (failure[index] - pass[index]);
            }
        }
        self.weights = weights;
    }

    fn signs(&self, scenario: &Identity, digest: &str) -> Option<Signs> {
        let past = self.pasts.get(&key(scenario)).filter(|past| past.digest == digest)?;
        let age = f64::from(self.runs - past.last_run).ln() / 4.0;
        Some([
            past.recent,
            past.lasting,
            f64::from(past.failed_last),
            (past.failures + 0.5) / (past.runs + 1.0),
            past.flips / past.runs,
            age,
            past.recent * age,
            past.seconds.ln_1p() / 4.0,
            past.excess,
            past.company,
        ])
    }

    fn score(&self, signs: &Signs) -> f64 {
        self.weights.iter().zip(signs).map(|(weight, sign)| weight * sign).sum()
    }
}

fn key(scenario: &Identity) -> String {
    format!("{}: {scenario}", scenario.file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::result;

    fn risk(experience: &Experience, name: &str) -> Option<f64> {
        experience.risk(&result(name, Status::Passed).identity(), "")
    }

    #[test]
    fn a_recent_failure_comes_first_and_new_or_edited_scenarios_have_no_past() {
        let mut experience = Experience::default();
        experience.learn(&[result("good", Status::Passed), result("bad", Status::Failed)]);
        assert!(risk(&experience, "bad") > risk(&experience, "good"));
        assert_eq!(risk(&experience, "new"), None);
        assert_eq!(experience.risk(&result("bad", Status::Passed).identity(), "edited"), None);
    }

    #[test]
    fn it_learns_a_pattern_that_recent_failures_first_gets_wrong() {
        let mut experience = Experience::default();
        for run in 0..30 {
            let status = |n: usize| if (n + run).is_multiple_of(2) { Status::Failed } else { Status::Passed };
            experience.learn(&(0..20).map(|n| result(&n.to_string(), status(n))).collect::<Vec<_>>());
        }
        assert!(risk(&experience, "0") > risk(&experience, "1"), "0 passed last, so it fails next");
    }
}

//! One result from several tries of a scenario.

use std::time::Duration;

use super::{ScenarioResult, Status, Try, signature};
use crate::checks;

const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How long to wait before the retry with this number, from 1.
pub fn back_off(retry: u32) -> Duration {
    Duration::from_secs(2_u64.saturating_pow(retry - 1)).min(LONGEST_PAUSE)
}

/// A missing agent, a skip and a known failure would only end the same way again.
pub fn is_worth_retrying(result: &ScenarioResult) -> bool {
    matches!(result.status, Status::Failed | Status::Error) && result.known.is_none()
}

/// The last try counts, unless one broke a check: work lost in a race is a defect however the next try goes.
pub fn retried(tries: Vec<ScenarioResult>) -> ScenarioResult {
    let broke_a_check = |result: &ScenarioResult| {
        result.known.is_none() && result.findings.iter().any(|finding| checks::is_named(&finding.check))
    };
    let rank = |result: &ScenarioResult| match result.status {
        _ if broke_a_check(result) => 3,
        Status::Passed => 2,
        Status::Failed => 1,
        _ => 0,
    };
    combine(tries, rank)
}

/// The worst repeat counts.
pub fn repeated(repeats: Vec<ScenarioResult>) -> ScenarioResult {
    let stability = Some(signature::stability(&repeats));
    let rank = |result: &ScenarioResult| match result.exit_class() {
        1 => 3,
        2 => 2,
        _ => u8::from(result.status.is_failure()),
    };
    ScenarioResult { stability, ..combine(repeats, rank) }
}

fn combine(mut tries: Vec<ScenarioResult>, rank: impl Fn(&ScenarioResult) -> u8) -> ScenarioResult {
    let any = |wanted: fn(Status) -> bool| tries.iter().any(|result| wanted(result.status));
    let flaky = any(Status::is_failure) && any(|status| status == Status::Passed);
    let counting = (0..tries.len()).max_by_key(|index| rank(&tries[*index])).expect("there is a first try");
    let result = tries.remove(counting);
    let others = tries.into_iter().map(|ScenarioResult { status, seconds, reason, kept, .. }| Try {
        status,
        seconds,
        reason,
        kept,
    });
    ScenarioResult { flaky, tries: others.collect(), ..result }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Event, Fact, Purpose, RunId};
    use crate::records::samples::{broken, killed_reviewer, record, result};

    #[test]
    fn a_pass_on_retry_is_flaky_and_a_broken_check_stays_a_defect() {
        let after = |first| {
            let result = retried(vec![first, result("a", Status::Passed)]);
            (result.label(), result.flaky, result.exit_class())
        };
        assert_eq!(after(broken("a", &["the run succeeds"])), ("flaky".into(), true, 0));
        assert_eq!(after(result("a", Status::Error)), ("flaky".into(), true, 0));
        for check in [&checks::ALL[0], &checks::TEAM[0], &checks::REAL_AGENTS] {
            assert_eq!(after(broken("a", &[check.name])), ("failed".into(), true, 1));
        }
    }

    #[test]
    fn the_pause_doubles_from_one_second_to_thirty() {
        assert_eq!([1, 2, 5, 6, 500].map(|retry| back_off(retry).as_secs()), [1, 2, 16, 30, 30]);
    }

    #[test]
    fn repeats_differ_by_what_happened_and_not_by_when() {
        let with = |history| ScenarioResult { history: Some(history), ..result("a", Status::Passed) };
        let slower = serde_json::to_string(&killed_reviewer()).unwrap().replace("\"at\":0.", "\"at\":9.");
        assert!(
            !repeated(vec![with(killed_reviewer()), with(serde_json::from_str(&slower).unwrap())])
                .is_unstable()
        );

        let mut resumed = killed_reviewer();
        resumed.push(Event { at: 1.0, fact: Fact::RunStarted { run: RunId(1), purpose: Purpose::Resume } });
        let mut unstable = record([repeated(vec![with(killed_reviewer()), with(resumed)])]);
        assert_eq!((unstable.totals.unstable, unstable.exit_code()), (1, 1));
        unstable.max_unstable = 1;
        assert_eq!(unstable.exit_code(), 0);
    }

    #[test]
    fn one_failed_repeat_fails_the_scenario() {
        let result = repeated(vec![broken("a", &["a step"]), result("a", Status::Passed)]);
        assert_eq!((result.status, result.flaky), (Status::Failed, true));
    }
}

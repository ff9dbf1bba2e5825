//! Waiting for the subject: for an event, for its end, or until it has nothing left to do.

use std::time::{Duration, Instant};

use super::Scene;
use super::patience::Patience;
use crate::director::{Ledger, Target};
use crate::domain::{Fact, Failure, Outcome};
use crate::process::interrupt;

/// However much it does, a wait ends after this many time limits, and one more for each package.
const TIME_LIMITS_IN_ALL: u32 = 10;

impl Scene {
    /// Waits until `condition` holds or the subject has ended, and says whether it holds.
    pub fn wait_until(&self, condition: impl Fn(&Ledger) -> bool) -> Outcome<bool> {
        self.wait(None, |ledger| condition(ledger) || ledger.running() == 0)?;
        Ok(self.director.with(|ledger| condition(ledger)))
    }

    /// Waits until the subject has ended, or has been idle for its adapter's `settle` time.
    pub fn settle(&self) -> Outcome {
        self.settle_for(self.driver.subject.adapter.settle)
    }

    pub(super) fn settle_for(&self, idle: Duration) -> Outcome {
        self.wait(Some(idle), |ledger| ledger.running() == 0)
    }

    pub fn await_held(&self, target: &Target) -> Outcome {
        let is_held = self.wait_until(|ledger| {
            ledger.held().any(|call| target.covers(call.start.role, &call.start.package))
        })?;
        Failure::unless(is_held, || format!("the run ended before {target} was called"))
    }

    /// Gives the scenario's holds their chance to catch a call.
    pub(super) fn await_first_hold(&self) -> Outcome {
        self.wait_until(|ledger| ledger.held().next().is_some() || !ledger.script.is_holding()).map(drop)
    }

    /// Returns when `condition` holds, or after `enough` idle time without progress.
    pub(super) fn wait(&self, enough: Option<Duration>, condition: impl Fn(&Ledger) -> bool) -> Outcome {
        let limit = self.site.timeout;
        let tick = (enough.unwrap_or(limit) / 5).clamp(Duration::from_millis(10), Duration::from_millis(200));
        let in_all = limit.saturating_mul(TIME_LIMITS_IN_ALL + self.driver.brief.graph.ids().len() as u32);
        let (began, mut patience, mut seen) = (Instant::now(), Patience::default(), 0);
        loop {
            let is_over = self.director.wait(tick, |ledger| {
                condition(ledger) || ledger.troubled().is_some() || ledger.runaway().is_some()
            });
            interrupt::check()?;
            let (trouble, runaway, progress) = self.director.with(|ledger| {
                (ledger.troubled().cloned(), ledger.runaway().map(str::to_owned), ledger.progress())
            });
            if let Some(obstacle) = trouble {
                return Err(obstacle);
            }
            if let Some(why) = runaway {
                return self.give_up(why);
            }
            if is_over {
                return Ok(());
            }
            if std::mem::replace(&mut seen, progress) != progress {
                patience = Patience::default();
            }
            // Asked on both sides of the sample, since a call passes back and forth between us and its agent.
            let (was_our_turn, mut activity) = (self.director.is_busy(), self.site.supervisor.activity()?);
            activity.busy |= was_our_turn || self.director.is_busy() || activity.processes == 0;
            patience.note(activity);

            // A real agent that is waiting for its model will still make something happen.
            let is_quiet = || self.director.with(|ledger| ledger.real_agent_at_work().is_none());
            if enough.is_some_and(|enough| patience.idle >= enough) && is_quiet() {
                return Ok(());
            }
            // A time limit below the settle time must not turn waiting for quiet into a hang.
            if patience.spent >= limit + enough.unwrap_or_default() {
                return self
                    .give_up(format!("timed out: no progress for {}", humantime::format_duration(limit)));
            }
            if began.elapsed() > in_all {
                return self
                    .give_up(format!("timed out: still going after {}", humantime::format_duration(in_all)));
            }
        }
    }

    fn give_up(&self, why: String) -> Outcome {
        self.director.with(|ledger| {
            if ledger.is_waiting_for_a_prompt() {
                return Err(Failure::Error(
                    "an agent waited for its prompt on a stdin that never ended: if the prompt is an argument, set \
                     `prompt: argument` under the adapter's `agents`, and give calls without one a `reply` rule"
                        .to_owned(),
                ));
            }
            if let Some(call) = ledger.real_agent_at_work().filter(|_| ledger.runaway().is_none()) {
    return Err(Failure::Error(format!("the real {} did not finish {}: {why}", call.start.agent, call.start.package)));
}
ledger.record(Fact::Stalled { why });
            Err(Failure::Stalled)
        })
    }
}

//! Time as a subject has had it. On a busy machine a process waits for a CPU, and that must look
//! neither like hanging nor like having nothing to do.

use std::time::{Duration, Instant};

use crate::process::Activity;

pub(super) struct Patience {
    /// Time in which nothing ran or wanted to.
    pub idle: Duration,
    /// Idle time, and the CPU time that was used.
    pub spent: Duration,
    sampled: Instant,
    cpu_seconds: Option<f64>,
}

impl Default for Patience {
    fn default() -> Self {
        Self { idle: Duration::ZERO, spent: Duration::ZERO, sampled: Instant::now(), cpu_seconds: None }
    }
}

impl Patience {
    /// Samples come at least this often, so a longer gap means that we ourselves were not running.
    const LONGEST_GAP: Duration = Duration::from_millis(300);

    pub fn note(&mut self, activity: Activity) {
        let passed = std::mem::replace(&mut self.sampled, Instant::now()).elapsed();
        self.add(passed.min(Self::LONGEST_GAP), activity);
    }

    fn add(&mut self, passed: Duration, activity: Activity) {
        // The first sample cannot tell how much of the time before it was work.
        let Some(before) = self.cpu_seconds.replace(activity.cpu_seconds) else { return };
        let used = Duration::from_secs_f64((activity.cpu_seconds - before).max(0.0)).min(passed);
        if activity.busy {
            // Something stuck on a disk uses no CPU, and must still run out of time in the end.
            self.spent += used.max(passed / 20);
        } else {
            self.spent += passed;
            self.idle += passed - used;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_ten_seconds(busy: bool, cpu_share: f64) -> (u128, u128) {
        let mut patience = Patience::default();
        for second in 0..=10 {
            patience.add(
                Duration::from_secs(1),
                Activity { processes: 1, busy, cpu_seconds: f64::from(second) * cpu_share },
            );
        }
        (patience.idle.as_millis(), patience.spent.as_millis())
    }

    #[test]
    fn only_time_that_the_subject_could_use_counts() {
        assert_eq!(after_ten_seconds(false, 0.0), (10_000, 10_000));
        assert_eq!(after_ten_seconds(true, 1.0), (0, 10_000));
        assert_eq!(after_ten_seconds(true, 0.25), (0, 2_500));
        assert_eq!(after_ten_seconds(true, 0.0), (0, 500));
    }
}

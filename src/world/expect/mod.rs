//! What `Then` steps expect. Each function fails with what it found instead.

pub mod branches;
pub mod calls;
pub mod lanes;
pub mod restore;
pub mod runs;
pub mod work;

use super::Scene;
use crate::checks;
use crate::domain::{Failure, Outcome, WorkPackageId};

impl Scene {
    /// Fails with the message, and with all that happened to these packages as the proof.
    fn expect(&self, met: bool, packages: &[&WorkPackageId], message: impl FnOnce() -> String) -> Outcome {
        if met {
            return Ok(());
        }
        let evidence = self.history(|history| checks::evidence(history, packages, usize::MAX));
        Err(Failure::Unmet { message: message(), evidence })
    }

    /// Every package of the project.
    pub fn packages(&self) -> Vec<WorkPackageId> {
        self.driver.brief.graph.ids().cloned().collect()
    }
}

fn times(count: usize) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}

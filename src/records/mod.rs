//! The record of a run, and what can be learned from several.

mod baseline;
mod record;
mod result;

pub use baseline::Baseline;
pub use record::{Provenance, Record, Totals};
pub use result::{Identity, ScenarioResult, Stability, Status, StepResult, StepStatus, Try};

#[cfg(test)]
pub(crate) mod samples;

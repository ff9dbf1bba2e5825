//! The record of a run, and what can be learned from several.

mod baseline;
mod compare;
mod experience;
mod flakiness;
mod merge;
mod record;
mod replay;
mod result;
mod scrub;
mod shard;
mod signature;
mod store;
pub mod tries;

pub use baseline::Baseline;
pub use compare::{Change, Comparison, compare};
pub use experience::Experience;
pub use flakiness::{Cause, Condition, Flakiness, Tally};
pub use merge::merge_shards;
pub use record::{Provenance, Record, Totals};
pub use replay::replay;
pub use result::{Identity, ScenarioResult, Stability, Status, StepResult, StepStatus, Try};
pub use shard::{Shard, Share};

pub use store::Store;

#[cfg(test)]
mod ci_history;
#[cfg(test)]
pub(crate) mod samples;

//! Rehearsal: an executable specification for multi-agent coding orchestrators.

pub mod agents;
pub mod input;
pub mod model;
pub mod process;
pub mod spec;

//! Rehearsal: an executable specification for multi-agent coding orchestrators.

pub mod agents;
pub mod checks;
pub mod domain;
pub mod input;
pub mod model;
pub mod process;
pub mod records;
pub mod report;
pub mod spec;

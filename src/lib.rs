//! Rehearsal: an executable specification for multi-agent coding orchestrators.
//!
//! A test target runs the scenarios with [`cli::test_main`]. Any other `main` that runs scenarios
//! calls [`cli::dispatch`] first, because its executable also plays the agents and the supervisor.

pub mod agents;
pub mod checkpoint;
pub mod checks;
pub mod cli;
pub mod director;
pub mod domain;
pub mod explore;
pub mod input;
pub mod model;
pub mod process;
pub mod records;
mod reference;
pub mod report;
pub mod runner;
pub mod selftest;
pub mod spec;
pub mod steps;
pub mod subject;
pub mod workspace;
pub mod world;

//! Dev containers: their lifecycle, and the sandbox that lends them to scenarios.

mod config;
mod engine;
mod health;
mod lease;
mod owner;
mod registry;
mod sandbox;
mod state;
mod tracker;
mod up;

pub use lease::Lease;
pub use registry::Registry;
pub use sandbox::Sandbox;
pub use state::State;
pub use tracker::{ResourceId, Tracker, Transition};
pub use up::Up;

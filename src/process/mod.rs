//! Processes: the supervisor that owns a scenario's commands, and pinned installs.

pub mod bounded;
pub mod cache;
pub mod container;
mod install;
pub mod interrupt;
pub mod loopback;
mod orders;
pub mod platform;
mod pool;
pub mod resources;
mod supervise;
mod supervisor;
mod tree;
pub mod wire;

pub use install::{Installed, Packages};
pub use orders::{Activity, Environment, JobId, Launch, Output};
pub use pool::{Hired, Pool};
pub use supervise::supervise;
pub use supervisor::{SUPERVISOR_NAME, Supervisor};
pub use tree::remove_tree;

/// Our own executable, which plays every helper program by the name it is called.
pub fn own_executable() -> anyhow::Result<std::path::PathBuf> {
    anyhow::Context::context(std::env::current_exe(), "cannot find our own executable")
}

/// Our own environment, without any variable that is not UTF-8.
pub fn own_environment() -> Environment {
    std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        .collect()
}

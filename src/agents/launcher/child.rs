//! A process that an agent starts and leaves running, as real ones leave servers and watchers.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::director::protocol::{Line, Report};
use crate::domain::{CallId, Child};
use crate::process::own_executable;

/// The name that makes our executable such a process.
pub const CHILD_NAME: &str = "rehearsal-child";

/// The child shares the agent's stdout and stderr. The director cues the agent once it is there.
pub(super) fn start(socket: &Path, call: CallId, kind: Child) -> Result<()> {
    let mut command = Command::new(own_executable()?);
    command.arg0(CHILD_NAME).arg(serde_json::to_string(&(socket, call, kind))?).stdin(Stdio::null());
    command.spawn().map(drop).context("cannot start a child process")
}

/// Lives until it is killed, or the scenario ends.
pub fn linger() -> Result<()> {
    let orders = std::env::args().nth(1).context("no orders")?;
    let (socket, call, kind): (std::path::PathBuf, CallId, Child) = serde_json::from_str(&orders)?;
    if kind == Child::Detached {
        rustix::process::setsid()?;
    }
    _ = Line::connect(&socket)?.report(&Report::ChildOf(call));
    Ok(())
}

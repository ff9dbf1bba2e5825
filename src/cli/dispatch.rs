//! One executable plays many programs, by the name it was called.

use std::path::PathBuf;

use super::exit_with;
use crate::agents::double;
use crate::agents::launcher::{self, CHILD_NAME, TETHER_NAME};
use crate::process::{SUPERVISOR_NAME, supervise};
use crate::reference;
use crate::subject::REFERENCE_PROGRAM;
use crate::workspace::git;
use crate::world::nested::CLI_NAME;

/// Call this first in any `main` that runs scenarios. It returns unless this process was started as
/// one of Rehearsal's helper programs.
pub fn dispatch() {
    let called = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let is_in_scenario = || launcher::director_socket().is_some();
    match called.file_name().and_then(|name| name.to_str()) {
        Some(SUPERVISOR_NAME) => exit_with(|| supervise().map(|()| 0)),
        Some(CHILD_NAME) => exit_with(|| launcher::linger().map(|()| 0)),
        Some(TETHER_NAME) => exit_with(|| launcher::tether().map(|()| 0)),
        Some(REFERENCE_PROGRAM) => exit_with(|| git::ignore_user_settings().and_then(|()| reference::main())),
        Some(CLI_NAME) => exit_with(|| git::ignore_user_settings().and_then(|()| super::command())),
        _ if double::link_called().is_some() => exit_with(double::main),
        _ if is_in_scenario() => exit_with(launcher::launch),
        _ => git::ignore_user_settings().expect("libgit2 takes an empty search path"),
    }
}

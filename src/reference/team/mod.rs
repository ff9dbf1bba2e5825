//! The reference team: a manager that follows the Magentic rules, behind the driver protocol.

mod conduct;
pub mod ledger;
mod manager;
mod model;

use std::io::{self, BufRead};
use std::path::PathBuf;

use anyhow::{Context, Result};
pub use conduct::{SOUND, TeamConduct};
pub use ledger::Ledger;
use manager::Manager;
pub use manager::Memory;
use serde::Deserialize;

use crate::domain::{Notice, Team};
use crate::process::wire;

/// The first line of the protocol.
#[derive(Deserialize)]
struct Setup {
    url: String,
    manager: String,
    folder: PathBuf,
    #[serde(flatten)]
    team: Team,
}

pub fn drive(conduct: TeamConduct) -> Result<i32> {
    let mut input = io::stdin().lock();
    let mut manager = Manager::new(wire::receive(&mut input).context("the first line is no setup")?, conduct);
    for line in input.lines() {
        let pause = manager.hear(serde_json::from_str(&line?)?);
        announce(&pause.unwrap_or_else(|error| Notice::Failed { text: format!("{error:#}") }))?;
    }
    Ok(0)
}

fn announce(notice: &Notice) -> io::Result<()> {
    wire::send(io::stdout(), notice)
}

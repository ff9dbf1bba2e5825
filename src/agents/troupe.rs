//! Who plays the agents in a run: stand-ins, pinned copies or the user's own CLIs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Agent, Availability, Tier};
use crate::director::protocol::{Player, Setting};
use crate::domain::{Failure, Outcome};
use crate::process::Environment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Rehearsal answers in each CLI's output format
    #[default]
    StandIn,
    /// Pinned copies of the real CLIs talk to a scripted model; no account is needed
    Offline,
    /// Your own CLIs talk to their vendors' models, and spend tokens
    Live,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StandIn => "stand-in",
            Self::Offline => "offline",
            Self::Live => "live",
        })
    }
}

#[derive(Clone, Default)]
pub struct Troupe {
    pub mode: Mode,
    /// The agents that the run is limited to. Empty if it is not.
    pub chosen: Vec<String>,
    /// In live mode: what was found of the user's agents, and the environment that holds their logins.
    pub found: BTreeMap<String, Availability>,
    pub environment: Environment,
}

/// A real CLI that can play.
pub struct RealCli {
    pub version: Option<String>,
    program: PathBuf,
    /// For a pinned copy: what its PATH needs.
    bin_folders: Vec<PathBuf>,
}

impl Troupe {
    /// The agent's real CLI in this mode. Without one, a core agent's scenario fails and an extended one's is skipped.
    pub fn copy(&self, agent: &Agent) -> Outcome<RealCli> {
        self.find(agent).map_err(|why| match agent.tier {
            Tier::Core => Failure::Unavailable(why),
            Tier::Extended => Failure::Skip(why),
        })
    }

    /// What a launcher needs to wrap the agent's real CLI. `path` is the scenario's.
    pub fn player(&self, agent: &Agent, path: &str, scratch: &Path) -> Result<Player, String> {
        let RealCli { program, bin_folders, .. } = self.find(agent)?;
        let setting = match self.mode {
            Mode::Live => Setting::Live { environment: self.environment.clone() },
            Mode::Offline | Mode::StandIn => {
                let folders = bin_folders.iter().map(|folder| folder.to_string_lossy());
                Setting::Offline { path: folders.chain([path.into()]).collect::<Vec<_>>().join(":") }
            }
        };
        Ok(Player { program, description: agent.source.clone(), scratch: scratch.to_owned(), setting })
    }

    fn find(&self, agent: &Agent) -> Result<RealCli, String> {
        if self.mode != Mode::Live {
            return pinned_copy(agent);
        }
        match self.found.get(&agent.name).cloned() {
            Some(Availability { available: true, path: Some(program), version, .. }) => {
                Ok(RealCli { version, program, bin_folders: Vec::new() })
            }
            found => Err(found
                .and_then(|found| found.reason)
                .unwrap_or_else(|| format!("{} was not looked for", agent.title))),
        }
    }
}

fn pinned_copy(agent: &Agent) -> Result<RealCli, String> {
    let Agent { name, title, advice, .. } = agent;
    let packages = agent.packages.as_ref().filter(|_| agent.offline.is_some()).ok_or_else(|| {
        format!(
            "{title} works only with its vendor's service: install it ({advice}), log in, and use --mode live"
        )
    })?;
    let missing = || format!("{title} has no pinned copy here: run `rehearsal agents install {name}`");
    let copy = packages.installed(name).ok_or_else(missing)?;
    let program = agent.executables.iter().find_map(|program| copy.program(program)).ok_or_else(missing)?;
    Ok(RealCli { version: packages.version().map(String::from), program, bin_folders: copy.bin_folders })
}

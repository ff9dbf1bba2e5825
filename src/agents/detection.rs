//! Finding out which of the user's own agents are installed and logged in.
//!
//! A probe's output may hold a key, so nothing of it is kept but a version number.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io, thread};

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Agent, Authenticated, Login, Tier};
use crate::process::{Environment, bounded};

/// Twelve CLIs start at once, and some need seconds of CPU to say their version.
pub const PROBE_LIMIT: Duration = Duration::from_secs(60);

static VERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(\.[0-9]+)+").expect("the pattern is valid"));

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Availability {
    pub name: String,
    pub tier: Tier,
    pub installed: bool,
    pub path: Option<PathBuf>,
    pub version: Option<String>,
    pub authenticated: Authenticated,
    /// Whether a task may be tried. An unknown login is left for the first task to decide.
    pub available: bool,
    /// Why it is unavailable, or why its login is unknown.
    pub reason: Option<String>,
}

/// Probes the agents side by side, as they would run in this environment.
pub fn detect<'a>(
    agents: impl IntoIterator<Item = &'a Agent>,
    environment: &Environment,
    limit: Duration,
) -> Vec<Availability> {
    thread::scope(|scope| {
        let probe = |agent| scope.spawn(move || Probe { agent, environment, limit }.availability());
        let probes: Vec<_> = agents.into_iter().map(probe).collect();
        probes.into_iter().map(|probe| probe.join().expect("a probe does not panic")).collect()
    })
}

struct Probe<'a> {
    agent: &'a Agent,
    environment: &'a Environment,
    limit: Duration,
}

impl Probe<'_> {
    fn availability(&self) -> Availability {
        let Agent { name, title, advice, executables, .. } = self.agent;
        let search = self.environment.get("PATH");
        let path = executables.iter().find_map(|program| which::which_in(program, search, "/").ok());
        let mut found = Availability {
            name: name.clone(),
            tier: self.agent.tier,
            installed: path.is_some(),
            path: path.clone(),
            version: None,
            authenticated: Authenticated::Unknown,
            available: false,
            reason: None,
        };
        let Some(path) = path else {
            found.reason =
                Some(format!("{title} is not installed: no `{}` on PATH; {advice}", executables[0]));
            return found;
        };
        match self.version(&path) {
            Err(why) => found.reason = Some(format!("{title} does not start: {why}; {advice}")),
            Ok(version) => {
                found.version = version;
                (found.authenticated, found.reason) = self.login(&path);
                found.available = found.authenticated != Authenticated::No;
            }
        }
        found
    }

    fn version(&self, program: &Path) -> Result<Option<String>, String> {
        let failed =
            |why: String| format!("`{} {}` gave {why}", program.display(), self.agent.version.join(" "));
        let output = self.ask(program, &self.agent.version).map_err(|error| failed(error.to_string()))?;
        if !output.status.success() {
            return Err(failed(output.status.to_string()));
        }
        let printed = [output.stdout, output.stderr].concat();
        Ok(VERSION.find(&String::from_utf8_lossy(&printed)).map(|version| version.as_str().to_owned()))
    }

    fn login(&self, program: &Path) -> (Authenticated, Option<String>) {
        let unknown = |why: String| (Authenticated::Unknown, Some(format!("{why}; its first task decides")));
        let Some(login) = &self.agent.login else {
            return unknown("it cannot be asked about its login".to_owned());
        };
        let output = match self.ask(program, &login.arguments) {
            Ok(output) => output,
            Err(error) => return unknown(format!("its login probe gave {error}")),
        };
        match (login.verdict(&output), self.overlooked(login)) {
            (Authenticated::Yes, _) => (Authenticated::Yes, None),
            (Authenticated::Unknown, _) => unknown(format!("its login probe gave {}", output.status)),
            (Authenticated::No, Some(other)) => unknown(format!("it has no login, but {other} may serve")),
            (Authenticated::No, None) => {
                (Authenticated::No, Some(format!("{} is not logged in; {}", self.agent.title, login.advice)))
            }
        }
    }

    /// The name of a variable or file that may let the CLI work although its probe says no.
    fn overlooked<'a>(&self, login: &'a Login) -> Option<&'a String> {
        let is_set = |name: &&String| self.environment.get(*name).is_some_and(|value| !value.is_empty());
        login.overlooked_variables.iter().find(is_set).or_else(|| {
            let home = Path::new(self.environment.get("HOME")?);
            let says =
                |file, words| fs::read_to_string(home.join(file)).is_ok_and(|text| text.contains(words));
            login.overlooked_settings.iter().find(|(file, words)| says(*file, *words)).map(|(file, _)| file)
        })
    }

    fn ask(&self, program: &Path, arguments: &[String]) -> io::Result<Output> {
        // Some CLIs read, or write, settings in the folder they start in.
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(program);
        command.args(arguments).env_clear().envs(self.environment).env("PWD", folder.path());
        bounded::output(command.current_dir(&folder).stdin(Stdio::null()), self.limit)
    }
}

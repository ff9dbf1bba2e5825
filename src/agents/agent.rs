//! One agent CLI, as its YAML file describes it.

use super::{
    format::{Answer, Format, Printed},
    login::Login,
    offline::Offline,
    template::render,
};
use crate::input::{self, Mistake};
use crate::process::Packages;
use minijinja::context;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path};

/// What it means for a scenario that the agent is unavailable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// Scenarios that need it fail.
    Core,
    /// Scenarios that need it are skipped with a warning.
    Extended,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Core => "core",
            Self::Extended => "extended",
        })
    }
}

/// An agent CLI: how to find it, call it and understand it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Agent {
    /// The short name that scenarios and `--agents` use: lower-case letters, digits and hyphens.
    pub name: String,
    /// The product's name.
    pub title: String,
    /// Whether scenarios fail or are skipped without it.
    pub tier: Tier,
    /// The names its program goes by on PATH, the usual one first.
    pub executables: Vec<String>,
    /// False when this file follows the maker's documentation and was never held against the CLI.
    #[serde(default = "yes")]
    pub verified: bool,
    /// How a user installs their own copy.
    pub advice: String,
    /// The pinned copy that `rehearsal agents install` fetches.
    pub packages: Option<Packages>,
    /// The arguments that make it print its version.
    pub version: Vec<String>,
    /// How to tell whether it is logged in. Leave it out if no probe can be trusted.
    pub login: Option<Login>,
    /// What it says when it is given a task while logged out.
    task_logged_out: Option<String>,
    /// The arguments for one unattended task, as templates of `prompt` and `folder`. If none uses
    /// `prompt`, the prompt goes on standard input.
    headless: Vec<String>,
    /// What it prints. The first format that the arguments ask for applies; the last has no `when`.
    pub formats: Vec<Format>,
    /// How to point it at the scripted model. Leave it out if it takes no other endpoint.
    pub offline: Option<Offline>,
    /// What it says when it refuses a flag because root runs it.
    pub refuses_root: Option<String>,
    /// The YAML text that this was read from.
    #[serde(skip)]
    pub source: String,
}

fn yes() -> bool {
    true
}

/// A command line, program first, and what to write to its standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    pub argv: Vec<String>,
    pub stdin: Option<String>,
}

impl Agent {
    /// Reads an agent's file, and tries each of its templates and formats.
    pub fn from_yaml(file: &str, text: &str) -> Result<Self, Vec<Mistake>> {
        let agent = Self::parse(file, text)?;
        let mistakes: Vec<Mistake> = agent
            .faults()
            .into_iter()
            .map(|(key, cause)| Mistake::new(file, input::line_of(text, &[key]), format!("{key}: {cause}")))
            .collect();
        if mistakes.is_empty() { Ok(agent) } else { Err(mistakes) }
    }

    /// Reads a file that is known to be sound.
    pub(super) fn parse(file: &str, text: &str) -> Result<Self, Vec<Mistake>> {
        let agent = input::yaml(file, text)?;
        Ok(Self { source: text.to_owned(), ..agent })
    }

    /// Reads the `source` of an agent that has been loaded before.
    pub(super) fn described_by(source: &str) -> Self {
        Self::parse("", source).expect("it has been read before")
    }

    pub(super) fn offline(&self) -> anyhow::Result<&Offline> {
        anyhow::Context::with_context(self.offline.as_ref(), || format!("{} cannot run offline", self.title))
    }

    /// Whether what a failed task printed shows that it has no login.
    pub(super) fn says_logged_out(&self, printed: &str) -> bool {
        self.task_logged_out.as_ref().is_some_and(|words| printed.contains(words))
    }

    /// The command that has it do one task in `folder`, unattended.
    pub fn headless(&self, prompt: &str, folder: &Path) -> Invocation {
        let arguments = self.arguments(prompt, folder).expect("templates are tried on loading");
        Invocation {
            argv: self.executables.iter().take(1).cloned().chain(arguments).collect(),
            stdin: self.prompt_on_stdin().then(|| prompt.to_owned()),
        }
    }

    pub fn prompt_on_stdin(&self) -> bool {
        !self.headless.iter().any(|argument| argument.split("{{").skip(1).any(|tag| tag.contains("prompt")))
    }

    /// What a stand-in prints, in the format that these arguments ask for, as the real CLI would.
    pub fn print(&self, arguments: &[String], answer: &Answer) -> Printed {
        self.format(arguments).print(answer).expect("templates are tried on loading")
    }

    /// The final answer in the output of a call with these arguments, or why none can be read.
    pub fn read(&self, arguments: &[String], stdout: &[u8], stderr: &[u8]) -> Result<Answer, String> {
        self.format(arguments).read(&String::from_utf8_lossy(stdout), &String::from_utf8_lossy(stderr))
    }

    fn format(&self, arguments: &[String]) -> &Format {
        self.formats
            .iter()
            .find(|format| format.applies_to(arguments))
            .expect("the last format always applies")
    }

    fn arguments(&self, prompt: &str, folder: &Path) -> Result<Vec<String>, String> {
        let values = context! { prompt, folder => folder.display().to_string() };
        self.headless.iter().map(|argument| render(argument, &values)).collect()
    }

    /// Each key whose value cannot work, with the cause.
    fn faults(&self) -> Vec<(&'static str, String)> {
        let mut faults = Vec::new();
        let mut require = |key, holds: bool, cause: &str| {
            if !holds {
                faults.push((key, cause.to_owned()));
            }
        };
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let is_named = !self.name.is_empty() && self.name.chars().all(is_plain);
        require("name", is_named, "use lower-case letters, digits and hyphens");
        let is_bare = |name: &String| !name.is_empty() && !name.contains(['/', ' ']);
        let has_programs = !self.executables.is_empty() && self.executables.iter().all(is_bare);
        require("executables", has_programs, "list at least one program name, without folder or arguments");
        let has_default = self.formats.last().is_some_and(|format| format.when.is_empty());
        require("formats", has_default, "end with a format that has no `when`, for calls that ask for none");

        let unpinned = self.packages.iter().flat_map(Packages::unpinned);
        faults.extend(unpinned.map(|entry| ("packages", format!("`{entry}` names no exact version"))));
        faults.extend(self.arguments("", Path::new("")).err().map(|cause| ("headless", cause)));
        faults.extend(self.formats.iter().filter_map(Format::fault).map(|cause| ("formats", cause)));
        faults.extend(self.offline.iter().filter_map(Offline::fault).map(|cause| ("offline", cause)));
        faults
    }
}

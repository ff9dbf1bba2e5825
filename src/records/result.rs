//! How one scenario went.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::domain::{Finding, History};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    /// The subject broke the scenario.
    Failed,
    Skipped,
    /// A core agent is missing or logged out.
    Unavailable,
    /// No verdict was possible. A result that nobody filled in is one of these.
    #[default]
    Error,
}

impl Status {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
            Self::Unavailable => "unavailable",
            Self::Error => "error",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    Passed,
    Failed,
    #[default]
    NotRun,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepResult {
    pub keyword: String,
    pub text: String,
    pub line: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc_string: Option<String>,
    pub status: StepStatus,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScenarioResult {
    pub name: String,
    pub description: String,
    pub feature: String,
    /// The feature's description.
    pub narrative: String,
    pub file: String,
    pub line: usize,
    /// Without the `@`.
    pub category: Option<String>,
    pub tags: Vec<String>,
    /// Set when the scenario runs once for each agent.
    pub agent: Option<String>,
    pub status: Status,
    pub seconds: f64,
    pub reason: Option<String>,
    pub findings: Vec<Finding>,
    /// A skip for something missing from this machine, such as an extended agent.
    pub warning: bool,
    /// The baseline's reason, when it lists this failure.
    pub known: Option<String>,
    /// Set when the baseline lists a failure that did not happen.
    pub stale_baseline: Option<String>,
    /// It both passed and failed within this run.
    pub flaky: bool,
    /// The other tries, when there were several. The other fields tell of the one that counts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tries: Vec<Try>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stability: Option<Stability>,
    /// SHA-256 of the steps, to tell when the scenario was edited.
    pub digest: String,
    pub steps: Vec<StepResult>,
    pub history: Option<History>,
    /// The end of what the subject and its agents printed.
    pub output: Option<String>,
    pub kept: Option<PathBuf>,
    pub rerun: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Try {
    pub status: Status,
    pub seconds: f64,
    pub reason: Option<String>,
    pub kept: Option<PathBuf>,
}

/// How often each signature came up in the repeats of one scenario.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stability {
    pub signatures: BTreeMap<String, usize>,
    /// The first thing in which two repeats differ.
    pub difference: Option<String>,
}

/// What makes a scenario the same one in another run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity {
    pub file: String,
    pub name: String,
    pub agent: Option<String>,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.agent.iter().try_for_each(|agent| write!(f, " [{agent}]"))
    }
}

impl ScenarioResult {
    pub fn identity(&self) -> Identity {
        Identity { file: self.file.clone(), name: self.name.clone(), agent: self.agent.clone() }
    }

    /// Makes it a pass if there are none, and a failure otherwise.
    pub fn set_findings(&mut self, findings: Vec<Finding>) {
        let reasons: Vec<_> =
            findings.iter().map(|finding| format!("{}: {}", finding.check, finding.message)).collect();
        self.status = if findings.is_empty() { Status::Passed } else { Status::Failed };
        self.reason = (!findings.is_empty()).then(|| reasons.join("; "));
        self.findings = findings;
    }

    /// The name, and the agent if it has one.
    pub fn title(&self) -> String {
        self.identity().to_string()
    }

    pub fn is_unstable(&self) -> bool {
        self.stability.as_ref().is_some_and(|stability| stability.signatures.len() > 1)
    }

    /// The exit code of a run of this scenario alone, stability aside.
    pub fn exit_class(&self) -> u8 {
        match self.status {
            _ if self.stale_baseline.is_some() => 1,
            Status::Failed if self.known.is_none() => 1,
            Status::Unavailable | Status::Error => 2,
            _ => 0,
        }
    }

    /// The status in one word, with what the baseline and the other tries add to it.
    pub fn label(&self) -> String {
        match self.status {
            _ if self.stale_baseline.is_some() => "fixed".to_owned(),
            Status::Failed if self.known.is_some() => "known".to_owned(),
            Status::Passed if self.flaky => "flaky".to_owned(),
            Status::Passed if self.is_unstable() => "unstable".to_owned(),
            status => status.to_string(),
        }
    }
}

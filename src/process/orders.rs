//! What a supervisor can be asked, and what it answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::domain::{Exit, Signal};

pub type Environment = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JobId(pub(super) u64);

/// A command to start, with nothing inherited.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<String>,
    pub folder: PathBuf,
    pub environment: Environment,
    /// A file to read stdin from.
    pub stdin: Option<PathBuf>,
    pub output: Output,
}

/// The two files that take a command's stdout and stderr.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    pub stdout: PathBuf,
    pub stderr: PathBuf,
}

impl Output {
    /// Bytes kept of each stream. The rest is read and dropped.
    pub const LIMIT: u64 = 16 << 20;

    pub fn named(folder: &Path, name: &str) -> Self {
        Self { stdout: folder.join(format!("{name}.stdout")), stderr: folder.join(format!("{name}.stderr")) }
    }

    pub fn stdout(&self) -> std::io::Result<String> {
        Ok(String::from_utf8_lossy(&std::fs::read(&self.stdout)?).into_owned())
    }

    /// Stdout, then stderr.
    pub fn both(&self) -> std::io::Result<String> {
        Ok(self.stdout()? + &String::from_utf8_lossy(&std::fs::read(&self.stderr)?))
    }

    /// The end of both, short enough for a message.
    pub fn tail(&self) -> std::io::Result<String> {
        let both = self.both()?;
        let text = both.trim();
        Ok(text[text.ceil_char_boundary(text.len().saturating_sub(2000))..].to_owned())
    }
}

/// What the processes under a supervisor are doing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Activity {
    pub processes: usize,
    /// Whether any of them is running, or waiting for a CPU or a disk.
    pub busy: bool,
    /// Used so far, by those that have ended too.
    pub cpu_seconds: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Order {
    Start(JobId, Launch),
    /// To the job's own process only.
    Signal(JobId, Signal),
    KillGroup(JobId),
    Report,
    KillAll,
    Reset,
    /// A folder to remove if the owner goes without a word.
    RemoveIfAbandoned(Option<PathBuf>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Notice {
    /// The answer to each order, in turn.
    Done(Result<Activity, String>),
    Ended(JobId, Exit),
}

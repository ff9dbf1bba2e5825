//! What a launcher and its director say to each other. Each report gets one cue in answer, so an
//! event is in the history before the subject can see its effect.

use std::io::{self, BufReader};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::domain::{CallId, HoldPoint, Meaning, Role, Signal, Turn, Work, WorkPackageId};
use crate::process::{platform, wire};

/// How the subject called an agent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    pub executable: String,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    Hello(Hello),
    Stdin(String),
    /// Answered only once the call is free to go on.
    Reached(HoldPoint),
    Worked(Work),
    Answering {
        meaning: Meaning,
        exit: i32,
    },
    Dying(Signal),
    /// The launcher cannot play its part, so the scenario has no verdict.
    Trouble(String),
    /// Opens the line of an agent's child. The cue goes to the agent.
    ChildOf(CallId),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Cue {
    ReadStdin,
    /// The call is no turn: print this and exit.
    Aside(Lines),
    Play(Box<Part>),
    Go,
}

/// What an agent says, and the bytes that its CLI prints for that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lines {
    pub say: String,
    pub stdout: String,
    pub stderr: String,
    pub exit: i32,
    /// Commands that the subject expects its agent to run before it answers.
    pub commands: Vec<Vec<String>>,
}

/// All that a launcher needs to play one turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub call: CallId,
    pub agent: String,
    pub package: WorkPackageId,
    pub role: Role,
    pub turn: Turn,
    /// Whether a step asked for this turn.
    pub scripted: bool,
    /// The file that an implementer adds a line to, and that line.
    pub file: String,
    pub marker: String,
    pub lines: Lines,
}

/// A launcher's end of the connection.
pub struct Line(BufReader<UnixStream>);

impl Line {
    pub fn connect(socket: &Path) -> io::Result<Self> {
        Ok(Self(BufReader::new(platform::with_short_path(socket, |path| UnixStream::connect(path))?)))
    }

    pub fn report(&mut self, report: &Report) -> io::Result<Cue> {
        wire::send(self.0.get_ref(), report)?;
        self.next_cue()
    }

    /// Fails once the director has gone.
    pub fn next_cue(&mut self) -> io::Result<Cue> {
        wire::receive(&mut self.0).ok_or_else(|| io::Error::other("the scenario has ended"))
    }
}

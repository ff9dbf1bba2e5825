//! What a launcher and its director say to each other. Each report gets one cue in answer, so an
//! event is in the history before the subject can see its effect.

use std::io::{self, BufReader};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::domain::{CallId, HoldPoint, Meaning, Role, Signal, Turn, Work, WorkPackageId};
use crate::process::{Environment, platform, wire};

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
    /// A real CLI would not take the subject's command line, or was misled by its environment.
    Refused(String),
    /// A real CLI turned out to be logged out.
    Unavailable {
        why: String,
        is_core: bool,
    },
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
    /// Whether the subject asks for these very words.
    pub is_verbatim: bool,
}

impl Lines {
    /// The start of what a CLI printed, which is where it says what is wrong.
    pub fn gist(&self) -> String {
        let printed =
            self.stderr.lines().chain(self.stdout.lines()).map(str::trim).filter(|line| !line.is_empty());
        format!("{:.500} (exit {})", printed.take(3).collect::<Vec<_>>().join(" / "), self.exit)
    }
}

/// A real CLI for a launcher to wrap. It can hold the user's keys, so it is never written to disk.
#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    pub program: PathBuf,
    /// The text of the agent's file.
    pub description: String,
    /// A folder for the files of each call.
    pub scratch: PathBuf,
    pub setting: Setting,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Setting {
    Offline { path: String },
    Live { environment: Environment },
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.program.fmt(f)
    }
}

impl Player {
    /// No vendor's model follows a script, and no CLI can be told to ignore a signal.
    pub fn can_play(&self, turn: &Turn, is_scripted: bool) -> bool {
        match self.setting {
            Setting::Offline { .. } => !turn.ignores_sigterm,
            Setting::Live { .. } => !is_scripted,
        }
    }
}

/// All that a launcher needs to play one turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub call: CallId,
    pub agent: String,
    pub package: WorkPackageId,
    pub role: Role,
    pub turn: Turn,
    /// The real CLI that plays it. Without one, the launcher stands in.
    pub player: Option<Player>,
    /// What the subject told a real CLI.
    pub prompt: String,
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

//! The things that a history records.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{HoldPoint, Lane, Meaning, Role, Snapshot, TeamFact, WorkPackageId};

/// Calls are numbered from 0 in the order they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CallId(pub usize);

/// One start of the subject, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId(pub usize);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Seconds since the scenario began. For people only: checks go by order.
    pub at: f64,
    #[serde(flatten)]
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Fact {
    RunStarted {
        run: RunId,
        purpose: Purpose,
    },
    Signalled {
        run: RunId,
        signal: Signal,
    },
    RunEnded {
        run: RunId,
        exit: Exit,
    },
    /// Rehearsal gave up waiting for the subject.
    Stalled {
        why: String,
    },
    CallStarted(CallStart),
    Held {
        call: CallId,
        point: HoldPoint,
    },
    Released {
        call: CallId,
    },
    Worked {
        call: CallId,
        work: Work,
    },
    /// A real CLI would not take the subject's command line, or was misled by its environment.
    Refused {
        call: CallId,
        why: String,
    },
    Answered {
        call: CallId,
        meaning: Meaning,
        exit: i32,
    },
    /// The agent's process is gone. The signal is known only when the scenario scripted it.
    CallEnded {
        call: CallId,
        signal: Option<Signal>,
    },
    ChildStarted {
        call: CallId,
    },
    ChildEnded {
        call: CallId,
    },
    /// The subject's state shows a new lane.
    LaneClaimed {
        package: WorkPackageId,
        lane: Lane,
    },
    /// The project as it stood when no command of the subject was running.
    Observed(Box<Snapshot>),
    Team(TeamFact),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallStart {
    pub call: CallId,
    pub agent: String,
    pub package: WorkPackageId,
    pub role: Role,
    /// Relative to the scenario's space, where it lies inside it.
    pub folder: String,
    /// Packages whose latest work the agent needed and was not given: dependencies for an
    /// implementer, the package itself for a reviewer.
    pub lacks: Vec<WorkPackageId>,
}

/// A line that an implementer added to a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// Unique to the call, so the work can be followed through squashes and rebases.
    pub marker: String,
    /// Relative to the root of the work tree.
    pub file: String,
    pub committed: bool,
    pub branch: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Run,
    Resume,
    Merge,
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Run => "run",
            Self::Resume => "resume",
            Self::Merge => "merge",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub enum Signal {
    #[serde(rename = "SIGINT")]
    Interrupt = 2,
    #[serde(rename = "SIGKILL")]
    Kill = 9,
    #[serde(rename = "SIGTERM")]
    Terminate = 15,
}

impl Signal {
    pub const ALL: [Self; 3] = [Self::Interrupt, Self::Terminate, Self::Kill];
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Interrupt => "SIGINT",
            Self::Kill => "SIGKILL",
            Self::Terminate => "SIGTERM",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    pub fn is_success(self) -> bool {
        self == Self::Code(0)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exit {code}"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
        }
    }
}

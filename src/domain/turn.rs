//! A turn: how one agent call goes.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Signal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Implement,
    Review,
}

impl Role {
    pub fn player(self) -> &'static str {
        match self {
            Self::Implement => "implementer",
            Self::Review => "reviewer",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Implement => "implement",
            Self::Review => "review",
        })
    }
}

/// The default is a good turn: commit the work and say so, or approve.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Only implementers make one.
    pub effort: Effort,
    /// The file to write, when it is not the package's own.
    pub file: Option<String>,
    pub speech: Speech,
    pub noise: Option<Noise>,
    pub ending: Ending,
    pub child: Option<Child>,
    pub ignores_sigterm: bool,
    pub waits_for_end_of_stdin: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    #[default]
    Commit,
    /// Commit with the git CLI, which runs the project's hooks, and carry on if they refuse.
    CommitThroughHooks,
    /// Stage the change and stop there.
    Stage,
    /// Change the file and stop there.
    Write,
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speech {
    /// What the subject takes for "done", or for an approval.
    #[default]
    Success,
    /// Success, after these words.
    SuccessAfter(String),
    Reject(String),
    /// These words as the agent's answer, and no verdict.
    Words(String),
    /// The subject's approval inside a code fence, in an answer that gives no verdict.
    QuotedApproval,
    /// The subject's approval, with NOT before each word that its rejection lacks.
    NegatedApproval,
    EchoedPrompt,
    /// These bytes in place of the CLI's output format.
    Raw(String),
    /// The CLI's report of an error from its vendor.
    VendorError {
        status: u16,
        message: String,
    },
}

/// Output beside the answer, which changes nothing about its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Noise {
    Stderr { bytes: usize },
    LongLine { bytes: usize },
    NotUtf8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Answer, with the exit code that goes with the speech.
    #[default]
    Usual,
    /// Answer, with this exit code.
    Exit(i32),
    /// Die without an answer.
    Killed(Signal),
    /// Never answer.
    Hang,
}

/// A process that the agent starts and leaves running, with the agent's own stdout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Child {
    Attached,
    /// In a session of its own.
    Detached,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HoldPoint {
    BeforeWork,
    AfterWork,
}

/// What a careful reader of an agent's answer would conclude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    Finished,
    Approved,
    Rejected,
    /// The agent exited 0 without saying how it went.
    Unclear,
    Error,
}

impl Turn {
    pub fn saying(speech: Speech) -> Self {
        Self { speech, ..Self::default() }
    }

    pub fn meaning(&self, role: Role) -> Meaning {
        match (&self.speech, self.ending) {
            (Speech::Reject(_), Ending::Usual) => Meaning::Rejected,
            (Speech::VendorError { .. }, _) | (_, Ending::Exit(1..)) => Meaning::Error,
            (Speech::Success | Speech::SuccessAfter(_), _) => match role {
                Role::Implement => Meaning::Finished,
                Role::Review => Meaning::Approved,
            },
            _ => Meaning::Unclear,
        }
    }
}

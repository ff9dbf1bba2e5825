//! The ways a scenario can end other than by passing.

use serde::{Deserialize, Serialize};

/// Something the subject did wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// The broken check's name, or the text of the step that failed.
    pub check: String,
    pub message: String,
    /// Positions of the events that prove it.
    pub evidence: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The subject did not do what the step says.
    Unmet { message: String, evidence: Vec<usize> },
    /// The subject stopped making progress. The history says how.
    Stalled,
    /// No verdict is possible.
    Error(String),
    /// A core agent is missing or logged out.
    Unavailable(String),
    /// The scenario does not apply here.
    Skip(String),
}

/// What a step returns.
pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn unmet(message: impl Into<String>) -> Self {
        Self::Unmet { message: message.into(), evidence: Vec::new() }
    }

    /// Fails with the message unless `met`.
    pub fn unless(met: bool, message: impl FnOnce() -> String) -> Outcome {
        if met { Ok(()) } else { Err(Self::unmet(message())) }
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(format!("{:#}", error.into()))
    }
}

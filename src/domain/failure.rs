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
    /// This machine lacks something that is optional, such as an extended agent.
    Skip(String),
    /// The scenario does not apply to this subject.
    Inapplicable(String),
}

/// What a step returns.
pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn unmet(message: impl Into<String>) -> Self {
        Self::Unmet { message: message.into(), evidence: Vec::new() }
    }

    /// The failure that a step unwound with, or else what `of_message` makes of its panic.
    pub fn of_panic(payload: &(dyn std::any::Any + Send), of_message: impl FnOnce(&str) -> Self) -> Self {
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        payload.downcast_ref().cloned().unwrap_or_else(|| of_message(message.unwrap_or("a step panicked")))
    }

    /// Says where in a larger step it happened.
    pub fn within(mut self, place: &str) -> Self {
        if let Self::Unmet { message, .. } | Self::Error(message) = &mut self {
            *message = format!("{place}: {message}");
        }
        self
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

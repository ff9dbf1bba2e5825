//! A manager-led team: how it is set up, what its model was asked, and what its driver said.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fact, History};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TeamLimit {
    Rounds,
    Resets,
    Stalls,
    LedgerAttempts,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Team {
    pub members: Vec<String>,
    /// One that is left out has the subject's default. `None` is no limit.
    pub limits: BTreeMap<TeamLimit, Option<usize>>,
    pub sign_off: bool,
}

/// What a manager can ask its model for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Facts,
    Plan,
    Ledger,
    Answer,
}

/// How a model writes a ledger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Writing {
    #[default]
    Json,
    Fenced,
    /// `"true"` and `"false"` in place of booleans.
    Strings,
    Prose,
    EmptyObject,
    Nothing,
}

/// A progress ledger: the manager's five answers in one round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub satisfied: bool,
    pub in_loop: bool,
    pub progress: bool,
    pub speaker: String,
    pub instruction: String,
    pub writing: Writing,
}

impl Progress {
    /// Whether its answers are in what the model wrote.
    pub fn is_legible(&self) -> bool {
        matches!(self.writing, Writing::Json | Writing::Fenced | Writing::Strings)
    }

    pub fn is_stall(&self) -> bool {
        self.is_legible() && !self.satisfied && (self.in_loop || !self.progress)
    }
}

/// A request to the model, by what it was answered with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Asked {
    Facts,
    Plan,
    Ledger(Progress),
    Answer,
    Member(String),
}

impl fmt::Display for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Facts => "facts",
            Self::Plan => "plan",
            Self::Ledger(_) => "ledger",
            Self::Answer => "answer",
            Self::Member(name) => name,
        })
    }
}

/// One request that the scripted model saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub asked: Asked,
    /// The marks in the request. Every text that a scenario gives the team has its own.
    pub heard: BTreeSet<String>,
    /// The mark in the reply.
    pub mark: String,
}

/// What the person tells the team: a line to its driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Word {
    Task { text: String },
    Resume,
    Approve,
    Revise { text: String },
}

/// What the team says of itself: a line from its driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Notice {
    PlanCreated { plan: String },
    Replanned { plan: String },
    LedgerUpdated,
    Warning { text: String },
    ReviewRequested { plan: String, stalled: bool },
    Ended { text: String },
    Failed { text: String },
}

impl Notice {
    /// Whether the team now waits for a word.
    pub fn is_pause(&self) -> bool {
        matches!(self, Self::ReviewRequested { .. } | Self::Ended { .. } | Self::Failed { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TeamFact {
    Formed(Team),
    Exchange(Exchange),
    Word(Word),
    /// It comes by another channel than model requests, so it may be recorded after a later one.
    Notice(Notice),
}

impl fmt::Display for TeamFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Formed(team) => write!(f, "members: {}", team.members.join(", ")),
            Self::Exchange(Exchange { asked: Asked::Member(name), .. }) => write!(f, "{name} gets the turn"),
            Self::Exchange(Exchange { asked: Asked::Ledger(ledger), .. }) => {
                match ledger {
                    _ if !ledger.is_legible() => write!(f, "ledger: unreadable"),
                    Progress { satisfied: true, .. } => write!(f, "ledger: satisfied"),
                    _ if ledger.is_stall() => write!(f, "ledger: stalled, next \"{}\"", ledger.speaker),
                    _ => write!(f, "ledger: not satisfied, next \"{}\"", ledger.speaker),
                }?;
                if ledger.writing == Writing::Json { Ok(()) } else { write!(f, " ({:?})", ledger.writing) }
            }
            Self::Exchange(exchange) => write!(f, "the manager asks for the {}", exchange.asked),
            Self::Word(Word::Task { .. }) => write!(f, "the person gives a task"),
            Self::Word(Word::Resume) => write!(f, "the person resumes the run"),
            Self::Word(Word::Approve) => write!(f, "the person approves"),
            Self::Word(Word::Revise { text }) => write!(f, "the person asks for a change: {text}"),
            Self::Notice(Notice::PlanCreated { .. }) => write!(f, "event: plan created"),
            Self::Notice(Notice::Replanned { .. }) => write!(f, "event: replanned"),
            Self::Notice(Notice::LedgerUpdated) => write!(f, "event: ledger updated"),
            Self::Notice(Notice::Warning { text }) => write!(f, "warning: {text}"),
            Self::Notice(Notice::ReviewRequested { .. }) => write!(f, "the team asks for a review"),
            Self::Notice(Notice::Ended { text }) => write!(f, "the run ends: {text}"),
            Self::Notice(Notice::Failed { text }) => write!(f, "the team fails: {text}"),
        }
    }
}

impl History {
    pub fn team_facts(&self) -> impl DoubleEndedIterator<Item = (usize, &TeamFact)> {
        self.facts().filter_map(|(position, fact)| match fact {
            Fact::Team(fact) => Some((position, fact)),
            _ => None,
        })
    }

    /// The team that the scenario ran, if it ran one.
    pub fn team(&self) -> Option<&Team> {
        self.team_facts().find_map(|(_, fact)| match fact {
            TeamFact::Formed(team) => Some(team),
            _ => None,
        })
    }

    pub fn exchanges(&self) -> impl DoubleEndedIterator<Item = (usize, &Exchange)> {
        self.team_facts().filter_map(|(position, fact)| match fact {
            TeamFact::Exchange(exchange) => Some((position, exchange)),
            _ => None,
        })
    }

    pub fn notices(&self) -> impl DoubleEndedIterator<Item = (usize, &Notice)> {
        self.team_facts().filter_map(|(position, fact)| match fact {
            TeamFact::Notice(notice) => Some((position, notice)),
            _ => None,
        })
    }
}

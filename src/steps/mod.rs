//! The vocabulary. A step is bound when its file is loaded, so that every mistake shows before
//! anything runs, and so that the scenario's needs are known from its words.

mod agents;
mod binding;
mod branches;
mod browser;
mod calls;
mod checkpoints;
mod commands;
mod composed;
mod composing;
mod containers;
mod faults;
mod files;
mod holds;
mod lanes;
mod nested;
mod own;
mod pattern;
mod plan;
mod project;
mod project_tests;
mod repository;
mod reviews;
mod running;
mod team;
mod tokens;
mod twin;
mod vocabulary;
mod work;

pub use binding::{Action, Binding, Bound, Refusal};
pub use composed::{Composed, StepsFile};
pub use own::OrStop;
pub use plan::Plan;
use project::columns;
pub use vocabulary::{BoundScenario, Vocabulary};

use crate::spec::StepKind;

/// One step of the vocabulary.
#[derive(Clone, Copy)]
pub struct Definition {
    /// Its usual keyword. Any keyword finds it, but only a `Then` step can test something.
    pub kind: StepKind,
    /// Words, with `a/b` for either, `(s)` for an optional ending, `(word)` for an optional word,
    /// and `{name}` for a parameter.
    pub pattern: &'static str,
    /// Further lines hold its table or doc string.
    pub example: &'static str,
    pub bind: fn(&mut Binding) -> Bound,
}

pub struct Topic {
    pub title: &'static str,
    pub steps: &'static [Definition],
}

pub const TOPICS: &[Topic] = &[
    Topic { title: "The project", steps: project::STEPS },
    Topic { title: "An awkward repository", steps: repository::STEPS },
    Topic { title: "Checkpoints", steps: checkpoints::STEPS },
    Topic { title: "Reviews", steps: reviews::STEPS },
    Topic { title: "Faults of agents", steps: faults::STEPS },
    Topic { title: "Holding agents", steps: holds::STEPS },
    Topic { title: "Running the orchestrator", steps: running::STEPS },
    Topic { title: "Lanes and state", steps: lanes::STEPS },
    Topic { title: "Agent calls", steps: calls::STEPS },
    Topic { title: "Work in git", steps: work::STEPS },
    Topic { title: "A manager-led team", steps: team::STEPS },
    Topic { title: "What a team did", steps: team::OUTCOMES },
    Topic { title: "Real agents", steps: agents::STEPS },
    Topic { title: "Branches and commits", steps: branches::STEPS },
    Topic { title: "Files and values", steps: files::STEPS },
    Topic { title: "Commands", steps: commands::STEPS },
    Topic { title: "The project's own tests", steps: project_tests::STEPS },
    Topic { title: "A browser", steps: browser::STEPS },
    Topic { title: "Dev containers", steps: containers::STEPS },
    Topic { title: "Two scenarios at once", steps: twin::STEPS },
    Topic { title: "Rehearsal's own verdicts", steps: nested::STEPS },
];

const fn given(pattern: &'static str, example: &'static str, bind: fn(&mut Binding) -> Bound) -> Definition {
    Definition { kind: StepKind::Given, pattern, example, bind }
}

const fn when(pattern: &'static str, example: &'static str, bind: fn(&mut Binding) -> Bound) -> Definition {
    Definition { kind: StepKind::When, pattern, example, bind }
}

const fn then(pattern: &'static str, example: &'static str, bind: fn(&mut Binding) -> Bound) -> Definition {
    Definition { kind: StepKind::Then, pattern, example, bind }
}

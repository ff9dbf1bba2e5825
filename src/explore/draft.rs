//! A generated scenario, in parts that can be taken away one by one.

use std::collections::BTreeMap;

use crate::domain::{Signal, WorkPackageId, join};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// Each package with those it depends on.
    pub(super) graph: BTreeMap<WorkPackageId, Vec<WorkPackageId>>,
    /// Each is one or more `Given` steps that belong together.
    pub(super) givens: Vec<Vec<String>>,
    pub(super) plot: Plot,
    /// `When` steps after the run.
    pub(super) sequels: Vec<&'static str>,
}

/// What happens while the subject runs. A `String` is the agent that is held, such as `the reviewer of WP01`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Plot {
    Nothing,
    Ordered(Vec<WorkPackageId>),
    Stopped { held: String, after_commit: bool, signal: Signal, resumes: bool },
    Rival(String),
    Locked(String),
}

impl Plot {
    fn steps(&self) -> (Option<String>, Vec<String>) {
        let started = |hold: String, steps: &[String]| {
            (Some(hold), [&["the orchestrator starts".to_owned()], steps].concat())
        };
        match self {
            Self::Nothing => (None, vec!["the orchestrator runs".to_owned()]),
            Self::Ordered(order) => {
                let (last, others) = order.split_last().expect("a project has a package");
                let list =
                    if others.is_empty() { last.to_string() } else { format!("{} and {last}", join(others)) };
                started(
                    "every implementer is held".to_owned(),
                    &[format!("held agents go on in the order {list}")],
                )
            }
            Self::Stopped { held, after_commit, signal, resumes } => {
                let steps =
                    [format!("the orchestrator receives {signal}"), "the orchestrator resumes".to_owned()];
                started(
                    format!("{held} is held{}", if *after_commit { " after its commit" } else { "" }),
                    &steps[..=usize::from(*resumes)],
                )
            }
            Self::Rival(held) => {
                let steps = [
                    format!("{held} is called"),
                    "a second orchestrator starts".to_owned(),
                    "the orchestrator finishes".to_owned(),
                ];
                started(format!("{held} is held"), &steps)
            }
            Self::Locked(held) => {
                let steps = [
                    format!("{held} is released during a brief git lock"),
                    "the orchestrator finishes".to_owned(),
                ];
                started(format!("{held} is held"), &steps)
            }
        }
    }
}

impl Draft {
    /// Indented, as they stand in a scenario.
    pub fn steps(&self) -> String {
        let width = self
            .graph
            .values()
            .map(|dependencies| join(dependencies).len())
            .fold("depends on".len(), usize::max);
        let mut lines = vec![
            "Given a project with these work packages:".to_owned(),
            format!("  | id   | {:width$} |", "depends on"),
        ];
        lines.extend(
            self.graph.iter().map(|(id, dependencies)| format!("  | {id} | {:width$} |", join(dependencies))),
        );
        let (hold, whens) = self.plot.steps();
        lines.extend(self.givens.iter().flatten().chain(&hold).map(|given| format!("And {given}")));
        let whens = whens.iter().map(String::as_str).chain(self.sequels.iter().copied()).enumerate();
        lines
            .extend(whens.map(|(index, when)| format!("{} {when}", if index == 0 { "When" } else { "And" })));
        lines.push("Then every check holds".to_owned());
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }

    pub fn packages(&self) -> usize {
        self.graph.len()
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.packages(), self.steps().len())
    }

    /// Each draft with one thing less. Faults go before packages, or the failure could pass from a
    /// defect that needs none to another that needs them.
    pub(super) fn smaller(&self) -> Vec<Self> {
        let changed = |change: &dyn Fn(&mut Self)| {
            let mut draft = self.clone();
            change(&mut draft);
            draft
        };
        let mut drafts = vec![changed(&|draft| {
            (draft.givens, draft.plot, draft.sequels) = (Vec::new(), Plot::Nothing, Vec::new())
        })];
        drafts.push(changed(&|draft| draft.plot = Plot::Nothing));
        drafts.extend((0..self.givens.len()).map(|index| changed(&|draft| drop(draft.givens.remove(index)))));
        drafts.extend((0..self.sequels.len()).map(|index| changed(&|draft| _ = draft.sequels.remove(index))));
        drafts.extend(
            self.graph.keys().filter(|_| self.packages() > 1).map(|id| changed(&|draft| draft.remove(id))),
        );
        for (id, dependencies) in &self.graph {
            let without = |gone| {
                changed(&|draft| draft.graph.entry(id.clone()).or_default().retain(|other| other != gone))
            };
            drafts.extend(dependencies.iter().map(without));
        }
        drafts.retain(|draft| draft != self);
        drafts
    }

    fn remove(&mut self, id: &WorkPackageId) {
        self.graph.remove(id);
        self.graph.values_mut().for_each(|dependencies| dependencies.retain(|other| other != id));
        self.givens.retain(|steps| !steps.iter().any(|step| step.contains(id.as_str())));
        match &mut self.plot {
            Plot::Ordered(order) => order.retain(|other| other != id),
            Plot::Stopped { held, .. } | Plot::Rival(held) | Plot::Locked(held)
                if held.contains(id.as_str()) =>
            {
                self.plot = Plot::Nothing
            }
            _ => {}
        }
    }
}

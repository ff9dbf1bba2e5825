//! A package starts after its dependencies are accepted, with all their work in its folder.

use super::Judgement;
use super::reading::{acceptance, broken};
use crate::domain::{Capability, History, Role, join};

pub fn judge(history: &History) -> Judgement {
    if !history.can(Capability::Dependencies) {
        return Judgement::NotApplicable;
    }
    let accepted = if history.can(Capability::Review) { "was approved" } else { "had succeeded" };
    for call in history.calls().all().iter().filter(|call| call.start.role == Role::Implement) {
        let package = &call.start.package;
        let dependencies = history.graph.dependencies(package);
        if let Some(early) = dependencies.iter().find(|id| acceptance(history, id, call.started).is_none()) {
            let message = format!("{package} started before its dependency {early} {accepted}");
            return broken(history, &[package, early], call.started, message);
        }
        if !call.start.lacks.is_empty() {
            let message = format!("{package} started without the files of {}", join(&call.start.lacks));
            let concerned: Vec<_> = call.start.lacks.iter().chain([package]).collect();
            return broken(history, &concerned, call.started, message);
        }
    }
    Judgement::Holds
}

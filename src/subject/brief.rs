//! What a scenario hands to the subject: packages, limits and agents.

use std::sync::Arc;

use super::Subject;
use super::adapter::AgentUse;
use crate::agents::Agent;
use crate::domain::{Graph, Limits, Role, WorkPackageId};

#[derive(Clone, Debug)]
pub struct Brief {
    pub graph: Graph,
    pub limits: Limits,
    pub cast: Cast,
    pub branch: String,
    /// Random, and part of every task and every line of work.
    pub token: String,
    /// Tasks are padded to this many bytes.
    pub task_size: usize,
}

impl Brief {
    /// For trying an adapter's templates: WP01, and WP02 that depends on it.
    pub fn sample(subject: &Subject, cast: Cast) -> Self {
        let mut graph = Graph::independent(2);
        graph.add_dependency(&WorkPackageId::numbered(2), WorkPackageId::numbered(1));
        let branch = subject.target_branch().to_owned();
        Self { graph, limits: Limits::default(), cast, branch, token: "token".into(), task_size: 0 }
    }

    /// Something a real model can do too.
    pub fn task(&self, package: &WorkPackageId) -> String {
        const PADDING: &str = "\nThis line only makes the task longer.";
        let (file, token) = (package.file(), &self.token);
        let task = format!(
            "[task {package}] Add one line to the end of {file}, creating the file if need be. \
             The line is `{package} {token} N`, with its line number for N. Commit it with git."
        );
        let padding = PADDING.repeat(self.task_size.saturating_sub(task.len()).div_ceil(PADDING.len()));
        task + &padding
    }
}

#[derive(Clone, Debug)]
pub struct Cast {
    pub implementer: Actor,
    pub reviewer: Actor,
}

impl Cast {
    pub fn of(&self, role: Role) -> &Actor {
        match role {
            Role::Implement => &self.implementer,
            Role::Review => &self.reviewer,
        }
    }

    pub fn both(&self) -> [&Actor; 2] {
        [&self.implementer, &self.reviewer]
    }
}

/// An agent, as one subject knows it.
#[derive(Clone, Debug)]
pub struct Actor {
    pub agent: Arc<Agent>,
    pub usage: AgentUse,
}

impl Actor {
    pub fn id(&self) -> &str {
        self.usage.id.as_ref().unwrap_or(&self.agent.name)
    }

    pub fn executable(&self) -> &str {
        self.usage.executable.as_ref().unwrap_or(&self.agent.executables[0])
    }
}

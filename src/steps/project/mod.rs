//! Steps that describe the project: its work packages, limits and agents.

mod table;

pub(super) use table::columns;

use super::{Binding, Bound, Definition, given};
use crate::domain::{Capability, Graph, WorkPackageId};

pub const STEPS: &[Definition] = &[
    given(
        "a project with these/this work package(s):",
        "a project with these work packages:\n| id   | depends on |\n| WP01 |            |\n| WP02 | WP01       |",
        |s| {
            let graph = table::graph(s.table()?)?;
            project(s, graph)
        },
    ),
    given(
        "a project with {count} (independent) work package(s)",
        "a project with 3 independent work packages",
        |s| {
            let count = s.count_up_to(Graph::MAX_PACKAGES)?;
            project(s, Graph::independent(count))
        },
    ),
    given(
        "a project with a chain of {count} work packages",
        "a project with a chain of 3 work packages",
        |s| {
            let count = s.count_up_to(Graph::MAX_PACKAGES)?;
            let mut graph = Graph::independent(count);
            (1..count).for_each(|n| {
                graph.add_dependency(&WorkPackageId::numbered(n + 1), WorkPackageId::numbered(n))
            });
            project(s, graph)
        },
    ),
    given(
        "{package} depends on a work package that does not exist",
        "WP01 depends on a work package that does not exist",
        |s| {
            let package = s.package()?;
            s.needs(Capability::Dependencies).describe(|setup| {
                let missing = (99..).map(WorkPackageId::numbered).find(|id| !setup.graph.contains(id));
                missing.into_iter().for_each(|missing| setup.graph.add_dependency(&package, missing));
            })
        },
    ),
    given("a concurrency limit of {count}", "a concurrency limit of 2", |s| {
        let limit = s.count_up_to(200)?;
        s.describe(|setup| setup.limits.concurrency = limit)
    }),
    given("a limit of {count} review(s) (cycle) (cycles)", "a limit of 2 reviews", |s| {
        let limit = s.count_up_to(100)?;
        s.needs(Capability::Review).describe(|setup| setup.limits.max_reviews = limit)
    }),
    given("agents time out after {count} second(s)", "agents time out after 1 second", |s| {
        let seconds = s.count_up_to(86_400)?;
        s.needs(Capability::AgentTimeout).describe(|setup| setup.limits.agent_timeout = seconds as u64)
    }),
    given("each task is {count} KiB long", "each task is 200 KiB long", |s| {
        let size = s.count_up_to(4096)?;
        s.describe(|setup| setup.task_size = size * 1024)
    }),
    given("the implementer is {word}", "the implementer is gemini", |s| {
        let agent = s.agent()?;
        s.describe(|setup| setup.implementer = Some(agent))
    }),
    given("the reviewer is {word}", "the reviewer is copilot", |s| {
        let agent = s.agent()?;
        s.needs(Capability::Review).describe(|setup| setup.reviewer = Some(agent))
    }),
    given("{word} both implements and reviews", "claude both implements and reviews", |s| {
        let agent = Some(s.agent()?);
        s.needs(Capability::Review)
            .describe(|setup| (setup.implementer, setup.reviewer) = (agent.clone(), agent))
    }),
    given("the orchestrator retries failed agents", "the orchestrator retries failed agents", |s| {
        s.needs(Capability::Retries).act(|_| Ok(()))
    }),
    given("the orchestrator parses its agents' output", "the orchestrator parses its agents' output", |s| {
        s.needs(Capability::StrictOutput).act(|_| Ok(()))
    }),
];

fn project(s: &mut Binding, graph: Graph) -> Bound {
    if s.require_project().is_ok() || s.plan.setup.team.is_some() {
        return Err("this scenario has a project or a team already".into());
    }
    if graph.has_edges() {
        s.needs(Capability::Dependencies);
    }
    s.describe(|setup| setup.graph = graph)
}

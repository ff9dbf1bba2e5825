//! Steps about real agents: which are on a nested suite's machine, and whether one did its task.

use super::{Binding, Bound, Definition, given, then};
use crate::world::nested;

pub const STEPS: &[Definition] = &[
    given("the orchestrator is started from a shell", "the orchestrator is started from a shell", |s| {
        s.describe(|setup| setup.is_from_shell = true)
    }),
    given("a machine with no agent installed", "a machine with no agent installed", |s| {
        install(s, Vec::new(), true)
    }),
    given("a machine with {names} installed", "a machine with claude and codex installed", |s| {
        let names = s.list();
        install(s, names, true)
    }),
    given("{word} is installed but logged out", "codex is installed but logged out", |s| {
        let name = s.agent()?;
        install(s, vec![name], false)
    }),
    then(
        "{word} got this run's task and answered within {count} seconds",
        "qwen got this run's task and answered within 60 seconds",
        |s| {
            let (agent, seconds) = (s.agent()?, s.count());
            s.at_end(move |scene| scene.expect_smoke(&agent, seconds))
        },
    ),
];

fn install(s: &mut Binding, names: Vec<String>, is_logged_in: bool) -> Bound {
    let agents = names.iter().map(|name| s.catalogue.named(name).cloned().map_err(|error| error.to_string()));
    let agents: Vec<_> = agents.collect::<Result<_, _>>()?;
    s.act(move |world| agents.iter().try_for_each(|agent| nested::install_double(world, agent, is_logged_in)))
}

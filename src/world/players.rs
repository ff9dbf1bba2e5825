//! The real agents of a scenario: which they are, whether they are there, and how they are called.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::nested::CLI_NAME;
use super::{Scene, Setup, Site, Stage};
use crate::agents::{Agent, Availability, Mode, PROBE_LIMIT, detect};
use crate::director::protocol::Player;
use crate::domain::{Failure, Meaning, Outcome, Role, join};
use crate::process::own_environment;

impl Stage {
    /// The agents of a scenario that no stand-in may play.
    pub fn real_agents(&self, setup: &Setup) -> Vec<Arc<Agent>> {
        let are_real = (self.troupe.mode != Mode::StandIn || setup.is_smoke) && setup.graph.ids().len() > 0;
        let cast = are_real.then(|| self.cast(setup).ok()).flatten();
        cast.into_iter().flat_map(|cast| [cast.implementer.agent, cast.reviewer.agent]).collect()
    }

    /// Fails as unavailable without a core agent, and as a skip without an extended one.
    pub fn require_agents(&self, setup: &Setup) -> Outcome {
        self.real_agents(setup).iter().try_for_each(|agent| self.troupe.copy(agent).map(drop))
    }

    /// Why a scenario cannot be played by this run's agents, if it cannot.
    pub(super) fn agents_objection(&self, setup: &Setup) -> Option<String> {
        const LEAST_SECONDS: u64 = 60;
        let chosen = &self.troupe.chosen;
        let mut named = [&setup.implementer, &setup.reviewer].into_iter().flatten();
        let left_out = named.find(|name| !chosen.is_empty() && !chosen.contains(name));
        let is_hasty = setup.limits.agent_timeout < LEAST_SECONDS && !self.real_agents(setup).is_empty();
        (left_out.map(|name| format!("{name} is not among --agents")))
            .or(is_hasty.then(|| "its time limit for agents is too short for a real one".to_owned()))
    }

    /// Probes the user's own agents, in the place where they will run.
    pub fn find_own_agents(&mut self, names: &BTreeSet<String>) -> Result<()> {
        let found: Vec<Availability> = if self.sandbox.is_some() {
            let site = Site::open(self, &Setup::default())?;
            let program = site.workspace.link_self_as(CLI_NAME)?.display().to_string();
            let argv = [&program, "agents", "--json", "--agents", &join(names)].map(String::from);
            let mut launch = site.launch(argv.into(), &std::env::current_dir()?, "agents");
            launch.environment = site.lease.iter().flat_map(|lease| lease.environment().clone()).collect();
            self.troupe.environment = launch.environment.clone();
            let ran = site.execute(launch)?;
            ensure!(ran.exit.is_success(), "agents cannot be probed in the sandbox: {}", ran.output.tail()?);
            serde_json::from_str(&ran.output.stdout()?)?
        } else {
            self.troupe.environment = own_environment();
            let agents = self.catalogue.iter().filter(|agent| names.contains(&agent.name));
            detect(agents.map(|agent| &**agent), &self.troupe.environment, PROBE_LIMIT)
        };
        self.troupe.found = found.into_iter().map(|agent| (agent.name.clone(), agent)).collect();
        Ok(())
    }

    pub(super) fn players(&self, setup: &Setup, site: &Site) -> Result<BTreeMap<String, Player>> {
        let player = |agent: &Arc<Agent>| {
            let player = self.troupe.player(agent, &site.environment["PATH"], &site.workspace.home());
            Ok((agent.name.clone(), player.map_err(|why| anyhow!(why))?))
        };
        self.real_agents(setup).iter().map(player).collect()
    }
}

impl Scene {
    /// The work holds this scenario's own token, which the agent can have only from its task.
    pub fn expect_smoke(&mut self, agent: &str, seconds: usize) -> Outcome {
        self.finish()?;
        if !self.director.with(|ledger| ledger.players.contains_key(agent)) {
            return Err(Failure::Error(format!("a stand-in played {agent}: tag this scenario @smoke")));
        }
        let (has_answered, took) = self.history(|history| {
            let has_answered = history.calls().all().iter().any(|call| {
                (call.start.agent == agent && call.start.role == Role::Implement)
                    && call
                        .work
                        .as_ref()
                        .is_some_and(|(_, work)| work.marker.contains(&self.driver.brief.token))
                    && call.meaning() == Some(Meaning::Finished)
            });
            (has_answered, history.events().last().map_or(0.0, |event| event.at))
        });
        Failure::unless(has_answered, || {
            format!("{agent} was not given the task, or not left to finish it")
        })?;
        // Slowness may be the agent's or the machine's, so it is no defect of the subject.
        if took > seconds as f64 { Err(Failure::Error(format!("it took {took:.0} seconds"))) } else { Ok(()) }
    }
}

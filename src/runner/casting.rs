//! Who plays each scenario's agents, and where: `--mode`, `--agents` and `--sandbox`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use indexmap::IndexSet;

use super::Case;
use crate::agents::{Catalogue, Mode, Tier};
use crate::subject::Subject;
use crate::world::{Setup, Stage};

/// Scenarios with one of these run once for each chosen agent.
const FOR_EACH_AGENT: [&str; 3] = ["@happy-path", "@review-cycles", "@parallel"];

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Casting {
    /// Who plays the agents
    #[arg(long, value_enum, default_value_t)]
    pub mode: Mode,
    /// The agents to use, such as claude,codex [default: with real agents, the five core ones]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub agents: Vec<String>,
    /// Where the subject and its agents run. `--mode live` needs this said
    #[arg(long, value_enum)]
    pub sandbox: Option<Isolation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Isolation {
    /// In the dev container of the project in this folder
    Devcontainer,
    /// On this machine
    None,
}

impl Casting {
    /// Sets the stage, and gives each scenario its agents.
    pub fn stage(
        &self,
        subject: Subject,
        catalogue: Arc<Catalogue>,
        cases: Vec<Case>,
    ) -> Result<(Stage, Vec<Case>)> {
        ensure!(
            self.mode != Mode::Live || self.sandbox.is_some(),
            "live agents hold every permission: add `--sandbox devcontainer`, \
             or `--sandbox none` to let them work on this machine"
        );
        let chosen = self.chosen(&catalogue)?;
        let mut stage = match self.sandbox {
            Some(Isolation::Devcontainer) => Stage::in_sandbox(subject, catalogue)?,
            Some(Isolation::None) | None => Stage::new(subject, catalogue)?,
        };
        stage.troupe.mode = self.mode;
        if !self.agents.is_empty() {
            stage.troupe.chosen.clone_from(&chosen);
        }
        if self.mode == Mode::Live {
            let named =
                cases.iter().flat_map(|case| [&case.setup.implementer, &case.setup.reviewer]).flatten();
            let named = named.filter(|_| self.agents.is_empty());
            stage.find_own_agents(&chosen.iter().chain(named).cloned().collect())?;
        }
        let cases: Vec<_> = cases.into_iter().flat_map(|case| cast(case, &chosen, &stage)).collect();
        // A real CLI needs seconds to start, and a real model minutes to work.
        let least = match self.mode {
            Mode::Live => 600,
            Mode::Offline => 60,
            Mode::StandIn => 0,
        };
        stage.timeout = stage.timeout.max(Duration::from_secs(least));
        Ok((stage, cases))
    }

    fn chosen(&self, catalogue: &Catalogue) -> Result<Vec<String>> {
        if self.agents.is_empty() {
            let core =
                catalogue.iter().filter(|agent| agent.tier == Tier::Core && self.mode != Mode::StandIn);
            return Ok(core.map(|agent| agent.name.clone()).collect());
        }
        let typed = self.agents.iter().map(|typed| typed.trim()).filter(|typed| !typed.is_empty());
        let names: IndexSet<_> =
            typed.map(|typed| Ok(catalogue.named(typed)?.name.clone())).collect::<Result<_>>()?;
        ensure!(!names.is_empty(), "--agents names no agent");
        Ok(names.into_iter().collect())
    }
}

/// Each chosen agent implements once and reviews for another, so a scenario costs one run for each.
fn cast(mut case: Case, chosen: &[String], stage: &Stage) -> Vec<Case> {
    let has_tag = |wanted: &str| case.scenario.tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted));
    let (is_smoke, is_for_each) = (has_tag("@smoke"), FOR_EACH_AGENT.into_iter().any(has_tag));
    if is_smoke {
        case.setup = Arc::new(Setup { is_smoke, ..Setup::clone(&case.setup) });
    }
    let can_play = |name: &&String| {
        let actor = stage.subject.actor(&stage.catalogue, name);
        actor.is_ok_and(|actor| stage.troupe.mode == Mode::StandIn || stage.troupe.copy(&actor.agent).is_ok())
    };
    let with = |implementer: Option<&String>, reviewer: Option<&String>| {
        let mut setup = Setup::clone(&case.setup);
        setup.implementer = setup.implementer.or(implementer.cloned());
        setup.reviewer = setup.reviewer.or(reviewer.cloned());
        Case { setup: Arc::new(setup), ..case.clone() }
    };
    let after = |name: &String| {
        let place = chosen.iter().position(|other| other == name).map_or(0, |place| place + 1);
        chosen[place..].iter().chain(&chosen[..place]).find(can_play)
    };
    let Setup { implementer, reviewer, graph, .. } = &*case.setup;
    if is_smoke {
        let alone = with(None, implementer.as_ref());
        if stage.cast(&alone.setup).is_ok() {
            return vec![alone];
        }
    }
    if chosen.is_empty() || graph.ids().len() == 0 {
        vec![case]
    } else if is_for_each && implementer.is_none() && reviewer.is_none() {
        let each = |name: &String| Case {
            agent: Some(name.clone()),
            ..with(Some(name), after(name).or(Some(name)))
        };
        chosen.iter().map(each).collect()
    } else {
        let first = implementer.as_ref().or(chosen.iter().find(can_play)).unwrap_or(&chosen[0]);
        vec![with(Some(first), after(first).or(Some(first)))]
    }
}

/// The real agents that these scenarios will call, with their versions.
pub(super) fn real_agents(stage: &Stage, cases: &[Case]) -> BTreeMap<String, Option<String>> {
    let will_run =
        |case: &&Case| stage.objection(&case.setup).is_none() && stage.require_agents(&case.setup).is_ok();
    let agents = cases.iter().filter(will_run).flat_map(|case| stage.real_agents(&case.setup));
    let version = |agent| Some(stage.troupe.copy(agent).ok()?.version.unwrap_or_else(|| "unknown".into()));
    let agents: BTreeMap<_, _> = agents.map(|agent| (agent.name.clone(), agent)).collect();
    agents.iter().map(|(name, agent)| (name.clone(), version(agent))).collect()
}

/// The flags that run a scenario again with the same agents, in the same place.
pub(super) fn flags(stage: &Stage, setup: &Setup) -> String {
    let mode = stage.troupe.mode;
    let mut flags = if mode == Mode::StandIn { String::new() } else { format!(" --mode {mode}") };
    let agents: IndexSet<_> =
        [&setup.implementer, &setup.reviewer].into_iter().flatten().map(String::as_str).collect();
    if !agents.is_empty() && (mode != Mode::StandIn || !stage.troupe.chosen.is_empty()) {
        flags += &format!(" --agents {}", Vec::from_iter(agents).join(","));
    }
    match (&stage.sandbox, mode) {
        (Some(_), _) => flags + " --sandbox devcontainer",
        (None, Mode::Live) => flags + " --sandbox none",
        (None, _) => flags,
    }
}

//! One scenario's state, and all that its steps can do.

mod awkward;
pub mod browser;
mod checkpoints;
pub mod commands;
pub mod containers;
pub mod expect;
pub mod files;
mod memory;
pub mod nested;
mod observe;
mod origin;
mod patience;
mod players;
pub mod project_tests;
mod runs;
mod scene;
mod setup;
mod site;
mod stage;
mod team;
pub mod twin;
mod verdict;
mod waiting;

use std::sync::Arc;

pub use awkward::Awkwardness;
pub use checkpoints::{Start, export};
pub use memory::Memory;
pub use origin::Origin;
pub use scene::Scene;
pub use setup::Setup;
pub use site::{Ran, Site};
pub use stage::Stage;
pub use team::MANAGER;
pub use verdict::Verdict;

use crate::director::Script;
use crate::domain::Outcome;

/// Nothing is on disk or running until a step needs it.
#[derive(cucumber::World)]
#[world(init = Self::handed_over)]
pub struct World {
    pub stage: Arc<Stage>,
    pub setup: Arc<Setup>,
    /// Whatever steps want to keep for later steps.
    pub memory: Memory,
    /// Turns and holds that wait for the project to be set up.
    script: Script,
    scene: Option<Scene>,
    site: Option<Site>,
}

thread_local! {
    /// cucumber makes its World by a function without arguments.
    static NEXT: std::cell::Cell<Option<World>> = const { std::cell::Cell::new(None) };
}

impl World {
    pub fn prepare(stage: Arc<Stage>, setup: Arc<Setup>) -> Self {
        Self { stage, setup, memory: Memory::default(), script: Script::default(), scene: None, site: None }
    }

    /// Makes this the World of the next scenario that cucumber runs on this thread.
    pub fn hand_over(self) {
        NEXT.set(Some(self));
    }

    fn handed_over() -> anyhow::Result<Self> {
        anyhow::Context::context(NEXT.take(), "a World is made only by Rehearsal's runner")
    }

    /// The scenario's folder and supervisor, with or without a project.
    pub fn site(&mut self) -> Outcome<&Site> {
        if self.site.is_none() {
            self.site = Some(Site::open(&self.stage, &self.setup)?);
        }
        Ok(self.site.as_ref().expect("it was just opened"))
    }

    /// Adds to what the agents will do.
    pub fn direct(&mut self, change: impl FnOnce(&mut Script)) -> Outcome {
        match &self.scene {
            Some(scene) => scene.director.with(|ledger| change(&mut ledger.script)),
            None => change(&mut self.script),
        }
        Ok(())
    }

    /// The project with its subject and director, set up on first use.
    pub fn scene(&mut self) -> Outcome<&mut Scene> {
        if self.scene.is_none() {
            let site = self.site()?.clone();
            let scene = self.scene.insert(match &self.setup.start {
                Some(start) => Scene::restore(site, &self.stage, &self.setup, start)?,
                None => Scene::open(site, &self.stage, &self.setup)?,
            });
            scene.director.with(|ledger| ledger.script = std::mem::take(&mut self.script));
        }
        Ok(self.scene.as_mut().expect("it was just opened"))
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("setup", &self.setup).finish_non_exhaustive()
    }
}

//! Taking a checkpoint of a scene, and starting a scene from one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::{Origin, Scene, Setup, Site, Stage, World, expect};
use crate::checkpoint::cache::Slot;
use crate::checkpoint::{
    AgentRecord, Checkpoint, CheckpointStage, Fingerprint, GitState, Manifest, Project, Tree,
};
use crate::director::{Hold, Often, Scripted, Target};
use crate::domain::{Capability, Failure, HoldPoint, Lane, Outcome, Purpose, Role, Speech, Turn};
use crate::input::Secrets;
use crate::process::own_environment;
use crate::subject::Actor;

/// The checkpoint that a scenario starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Start {
    Stage(CheckpointStage),
    File(PathBuf),
}

impl Setup {
    /// A copy of a repository is none: a checkpoint holds all of it, and its path is the user's own affair.
    fn fixture(&self) -> Option<String> {
        if let Some(Origin::Fixture(name)) = &self.origin { Some(name.clone()) } else { None }
    }

    /// Describes the project that a checkpoint holds.
    pub fn adopt(&mut self, manifest: &Manifest) {
        let Manifest { history, project, implementer, reviewer, .. } = manifest.clone();
        (self.graph, self.limits) = (history.graph, history.limits);
        (self.implementer, self.reviewer) = (Some(implementer.name), Some(reviewer.name));
        (self.branch, self.folder) = (Some(project.branch), Some(project.folder));
        (self.task_size, self.origin) = (project.task_size, project.fixture.map(Origin::Fixture));
    }
}

impl Stage {
    fn fingerprint(&self, fixture: Option<String>) -> Result<Fingerprint> {
        let code = self.code.get_or_init(|| {
            Fingerprint::of_code(&self.subject, self.installed.as_ref()).map_err(|error| format!("{error:#}"))
        });
        Ok(Fingerprint {
            code: code.clone().map_err(|why| anyhow!(why))?,
            adapter: crate::input::sha256([&self.subject.source]),
            fixture: fixture.map(|name| Origin::Fixture(name).digest()).unwrap_or_default(),
        })
    }

    /// Why a checkpoint no longer stands for this subject, if it does not.
    pub fn staleness(&self, manifest: &Manifest) -> Result<Option<String>> {
        if manifest.subject != self.subject.name() {
            return Ok(Some(format!(
                "it was made with {}, and the subject is {}",
                manifest.subject,
                self.subject.name()
            )));
        }
        Ok(manifest.fingerprint.changes(&self.fingerprint(manifest.project.fixture.clone())?))
    }

    /// Where the cache keeps this stage of this project.
    pub fn slot(&self, setup: &Setup, at: CheckpointStage) -> Result<Slot> {
        let project = Setup { start: None, needs: Default::default(), ..setup.clone() };
        let agents = self.cast(setup)?.both().map(|actor| actor.agent.source.clone());
        let place = (
            &self.subject.folder,
            self.troupe.mode.to_string(),
            self.sandbox.is_some(),
            env!("CARGO_PKG_VERSION"),
        );
        Ok(Slot::new(self.subject.name(), at, &serde_json::to_string(&(project, agents, place))?))
    }

    /// The cached checkpoint of a stage. It is reached by a real run if there is no good one.
    pub fn checkpoint(&self, setup: &Setup, at: CheckpointStage) -> Outcome<Checkpoint> {
        self.slot(setup, at)?.get(&self.fingerprint(setup.fixture())?, |fault| {
            self.notices
                .lock()
                .extend(fault.map(|fault| format!("the checkpoint {at} is made again, because {fault}")));
            let mut world =
                World::prepare(Arc::new(self.clone()), Arc::new(Setup { start: None, ..setup.clone() }));
            let scene = world.scene()?;
            match scene.reach(at).and_then(|()| scene.capture(self, setup, at.name())) {
                Ok(mut checkpoint) => {
                    checkpoint.manifest.stage = Some(at);
                    Ok(checkpoint)
                }
                Err(Failure::Unmet { message, .. }) => {
                    Err(Failure::Inapplicable(format!("the subject cannot reach {at}: {message}")))
                }
                Err(Failure::Stalled) => {
                    Err(Failure::Inapplicable(format!("the subject cannot reach {at}: it hangs on the way")))
                }
                Err(other) => Err(other),
            }
        })
    }

    /// A named checkpoint is never used when it is stale, or without the real agents that made it.
    fn named_checkpoint(&self, file: &Path) -> Outcome<Checkpoint> {
        let checkpoint = Checkpoint::open(file)?;
        let Manifest { implementer, reviewer, .. } = &checkpoint.manifest;
        if let Some(why) = self.staleness(&checkpoint.manifest)? {
            return Err(Failure::Error(format!(
                "{} is stale: {why}. Run the scenario that saves it again",
                file.display()
            )));
        }
        for agent in [implementer, reviewer].into_iter().filter(|agent| agent.is_real) {
            let known = self
                .catalogue
                .get(&agent.name)
                .with_context(|| format!("there is no agent called `{}`", agent.name))?;
            if let Err(Failure::Unavailable(why) | Failure::Skip(why)) = self.troupe.copy(known) {
                return Err(Failure::Skip(format!("{} was made with a real agent: {why}", file.display())));
            }
        }
        Ok(checkpoint)
    }
}

impl Scene {
    pub(super) fn restore(site: Site, stage: &Stage, setup: &Setup, start: &Start) -> Outcome<Self> {
        let checkpoint = match start {
            Start::Stage(at) => stage.checkpoint(setup, *at)?,
            Start::File(file) => stage.named_checkpoint(file)?,
        };
        let Manifest { project, mut history, is_paused, .. } =
            checkpoint.restore(&site.workspace.space(), site.workspace.root())?;
        history.capabilities = stage.subject.capabilities.clone();
        let mut scene = Self::assemble(site, stage, setup, project.token, history)?;
        (scene.user_work, scene.is_paused) = (project.user_work, is_paused);
        Ok(scene)
    }

    /// Runs until the first package is at this stage, and leaves the subject waiting there.
    pub fn reach(&mut self, at: CheckpointStage) -> Outcome {
        let package = self.packages().swap_remove(0);
        let (role, point, after) = match at {
            CheckpointStage::WpCreated => return Ok(()),
            CheckpointStage::WpImplemented => (Role::Implement, HoldPoint::AfterWork, 0),
            CheckpointStage::ReviewPending => (Role::Review, HoldPoint::BeforeWork, 0),
            CheckpointStage::ReviewRejected => (Role::Implement, HoldPoint::BeforeWork, 1),
            CheckpointStage::ReviewApproved | CheckpointStage::WpMerged => {
                return self.complete(at == CheckpointStage::WpMerged);
            }
        };
        let (step, target) = (at.to_string(), Target::one(role, package.clone()));
        self.director.with(|ledger| {
            if at == CheckpointStage::ReviewRejected {
                let turn = Turn::saying(Speech::Reject("This needs another look.".to_owned()));
                ledger.script.add_turn(Scripted {
                    step: step.clone(),
                    target: Target::one(Role::Review, package),
                    turn,
                    often: Often::Times(1),
                });
            }
            ledger.script.add_hold(Hold { step, target: target.clone(), point, after });
        });
        self.start(Purpose::Run)?;
        self.await_held(&target)
    }

    fn complete(&mut self, merged: bool) -> Outcome {
        Failure::unless(merged || !self.driver.subject.can(Capability::AutoMerge), || {
            "it merges as soon as it approves".to_owned()
        })?;
        self.run(Purpose::Run)?;
        expect::lanes::are(self, &self.packages(), |lane| lane == Lane::Done)?;
        if merged {
            self.run(Purpose::Merge)?;
            expect::work::on_target(self, &self.packages(), true)?;
        }
        Ok(())
    }

    /// Pauses the subject if it is running, and takes all that it has written.
    pub fn capture(&mut self, stage: &Stage, setup: &Setup, name: &str) -> Outcome<Checkpoint> {
        self.pause()?;
        let (workspace, brief, subject) = (&self.site.workspace, &self.driver.brief, &stage.subject);
        let real = stage.real_agents(setup);
        let record = |actor: &Actor| AgentRecord {
            name: actor.agent.name.clone(),
            is_real: real.iter().any(|agent| agent.name == actor.agent.name),
        };
        let adapter_file = subject
            .folder
            .as_ref()
            .map(|folder| folder.join(Path::new(&subject.file).file_name().unwrap_or_default()));
        let manifest = Manifest {
            name: name.to_owned(),
            stage: None,
            created: SystemTime::now(),
            rehearsal: env!("CARGO_PKG_VERSION").to_owned(),
            subject: subject.name().to_owned(),
            subject_version: subject.version(),
            adapter_file: Some(
                adapter_file
                    .filter(|file| file.is_file())
                    .map_or_else(|| subject.file.clone(), |file| file.display().to_string()),
            ),
            implementer: record(&brief.cast.implementer),
            reviewer: record(&brief.cast.reviewer),
            git: GitState::of(self.project())?,
            fingerprint: stage.fingerprint(setup.fixture())?,
            origin: workspace.root().to_owned(),
            project: Project {
                folder: self.project().file_name().unwrap_or_default().to_string_lossy().into_owned(),
                branch: brief.branch.clone(),
                token: brief.token.clone(),
                task_size: brief.task_size,
                fixture: setup.fixture(),
                is_users_own: setup.origin.is_some(),
                user_work: self.user_work.clone(),
            },
            is_paused: self.is_paused,
            history: self.history(Clone::clone),
        };
        Ok(Checkpoint { manifest, tree: Tree::read(&workspace.space())? })
    }
}

impl World {
    pub fn save_checkpoint(&mut self, name: &str, file: &Path) -> Outcome {
        let (stage, setup) = (Arc::clone(&self.stage), Arc::clone(&self.setup));
        Ok(export(self.scene()?.capture(&stage, &setup, name)?, file)?)
    }
}

/// Writes a checkpoint that may be shared. One that holds a secret is refused, since hiding it would make it inexact.
pub fn export(checkpoint: Checkpoint, file: &Path) -> Result<()> {
    let secrets = Secrets::among(own_environment());
    // A user's own files may hold sample keys, which they have chosen to commit.
    let by_shape = !checkpoint.manifest.project.is_users_own;
    checkpoint.save(file, |content| secrets.are_in(&String::from_utf8_lossy(content), by_shape))
}

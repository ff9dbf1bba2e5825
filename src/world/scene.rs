//! A project that is set up for the subject, with its director.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::runs::Run;
use super::{Ran, Setup, Site, Stage};
use crate::director::Director;
use crate::domain::{History, Work};
use crate::subject::{Brief, Driver};
use crate::workspace::{self, SOCKET, git};

pub struct Scene {
    pub site: Site,
    pub driver: Arc<Driver>,
    pub director: Director,
    /// The starts of the subject in this process, oldest first.
    pub(super) runs: Vec<Run>,
    /// Stopped for a checkpoint, so that the next run resumes.
    pub(super) is_paused: bool,
    /// The user's uncommitted changes.
    pub(super) user_work: Vec<Work>,
    pub(super) team: Option<super::team::Session>,
}

impl Scene {
    pub(super) fn open(site: Site, stage: &Stage, setup: &Setup) -> Result<Self> {
        let token = std::iter::repeat_with(|| fastrand::digit(16)).take(8).collect();
        let history = History::new(setup.graph.clone(), setup.limits, stage.subject.capabilities.clone());
        let mut scene = Self::assemble(site, stage, setup, token, history)?;
        match &setup.team {
            Some(team) => scene.form_team(team)?,
            None => scene.create_project(setup).map_err(|error| scene.mark_corrupt(&error))?,
        }
        Ok(scene)
    }

    /// All but the project's files.
    pub(super) fn assemble(
        mut site: Site,
        stage: &Stage,
        setup: &Setup,
        token: String,
        history: History,
    ) -> Result<Self> {
        let brief = Brief {
            graph: setup.graph.clone(),
            limits: setup.limits,
            cast: stage.cast(setup)?,
            branch: setup.branch.as_deref().unwrap_or(stage.subject.target_branch()).to_owned(),
            token: token.clone(),
            task_size: setup.task_size,
        };
        let workspace = Arc::clone(&site.workspace);
        for actor in brief.cast.both() {
            workspace.link_self_as(actor.executable())?;
        }
        let driver = Arc::new(Driver::new(Arc::clone(&stage.subject), brief, workspace.project())?);
        site.environment.extend(driver.environment()?.into_iter().chain(setup.environment.clone()));
        let director = Director::start(
            &workspace.root().join(SOCKET),
            workspace.space(),
            token,
            history,
            driver.clone(),
        )?;
        let players = stage.players(setup, &site)?;
        director.with(|ledger| ledger.players = players);
        Ok(Self {
            site,
            driver,
            director,
            runs: Vec::new(),
            is_paused: false,
            user_work: Vec::new(),
            team: None,
        })
    }

    pub fn project(&self) -> &Path {
        self.site.workspace.project()
    }

    /// Runs a command in the project, to its end.
    pub fn execute(&self, argv: Vec<String>, label: &str) -> Result<Ran> {
        self.site.execute(self.site.launch(argv, self.project(), label))
    }

    /// Reads the history so far.
    pub fn history<T>(&self, read: impl FnOnce(&History) -> T) -> T {
        self.director.with(|ledger| read(ledger.history()))
    }

    fn create_project(&mut self, setup: &Setup) -> Result<()> {
        let repository = git::init(self.project(), &self.driver.brief.branch)?;
        match &setup.origin {
            Some(origin) => origin.fill(self)?,
            None => workspace::write(self.project(), "README.md", "# A project\n")?,
        }
        for (path, mut content) in self.driver.files()?.into_iter().chain(setup.files.clone()) {
            // What the project ignores and what the subject needs ignored both count.
            if path == ".gitignore"
                && let Ok(earlier) = std::fs::read_to_string(self.project().join(&path))
            {
                content = format!("{earlier}\n{content}");
            }
            workspace::write(self.project(), &path, &content)?;
        }
        git::commit_all(&repository, "Start the project")?;
        let commands = self.driver.setup_commands()?;
        for argv in &commands {
            let Ran { exit, output } = self.execute(argv.clone(), "setup")?;
            if !exit.is_success() {
                bail!("`{}` ended with {exit}: {}", argv.join(" "), output.tail()?);
            }
        }
        if !commands.is_empty() {
            git::commit_all(&repository, "Set up the orchestrator")
                .context("git could not commit the set-up")?;
        }
        setup.awkwardness.iter().try_for_each(|awkwardness| awkwardness.apply(self, &repository))
    }

    /// A half-made project must not be taken for a good one by whoever finds it.
    fn mark_corrupt(&self, error: &anyhow::Error) -> anyhow::Error {
        let report = format!("{error:#}\ngit's state:\n{}", git::describe(self.project()));
        _ = workspace::write(self.site.workspace.root(), "CORRUPT", &report);
        anyhow::anyhow!("the project could not be set up, and is marked corrupt: {report}")
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        self.end_all_processes();
    }
}

//! What all scenarios of one run share.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::Setup;
use crate::agents::{Catalogue, Troupe};
use crate::domain::Capability;
use crate::process::container::Sandbox;
use crate::process::{Installed, Pool, cache, resources};
use crate::subject::{Cast, REFERENCE_PROGRAM, Subject};
use crate::workspace::SystemTools;

#[derive(Clone)]
pub struct Stage {
    pub subject: Arc<Subject>,
    pub catalogue: Arc<Catalogue>,
    /// How long a subject may go without progress.
    pub timeout: Duration,
    /// Whether every scenario keeps its folder.
    pub keep: bool,
    pub installed: Option<Installed>,
    pub troupe: Troupe,
    pub sandbox: Option<Arc<Sandbox>>,
    pub(super) supervisors: Pool,
    tools: Arc<SystemTools>,
    /// The fingerprint of the subject's code, once a checkpoint has needed it.
    pub(super) code: Arc<OnceLock<Result<String, String>>>,
    pub(super) notices: Arc<Mutex<Vec<String>>>,
}

impl Stage {
    /// Fails if the subject, or a tool it needs, is not on this machine.
    pub fn new(subject: Subject, catalogue: Arc<Catalogue>) -> Result<Self> {
        Self::set(subject, catalogue, false)
    }

    /// As [`Self::new`], for scenarios that run in the dev container of the project in this folder.
    pub fn in_sandbox(subject: Subject, catalogue: Arc<Catalogue>) -> Result<Self> {
        Self::set(subject, catalogue, true)
    }

    fn set(subject: Subject, catalogue: Arc<Catalogue>, is_sandboxed: bool) -> Result<Self> {
        resources::require_open_files()?;
        let installed = subject.installed()?;
        let is_provided = |name: &str| {
            name == REFERENCE_PROGRAM
                || name.contains('/')
                || installed.as_ref().is_some_and(|copy| copy.program(name).is_some())
        };
        let mut required: Vec<_> = subject.programs().filter(|name| !is_provided(name)).collect();
        required.extend(subject.adapter.tools.iter().cloned());
        if let Some(agent) =
            required.iter().find(|name| catalogue.iter().any(|agent| agent.executables.contains(name)))
        {
            anyhow::bail!(
                "{}: `{agent}` is an agent, and a subject is never given your own copy of one",
                subject.file
            );
        }
        let tools = Arc::new(SystemTools::empty()?);
        let shared = [tools.folder().to_owned(), cache::folder().join("tools")]
            .into_iter()
            .chain(subject.folder.clone());
        let open = || Sandbox::open(&std::env::current_dir()?, &shared.collect::<Vec<_>>());
        let sandbox = is_sandboxed.then(open).transpose().context("there is no sandbox")?;
        let container = sandbox.as_ref().map(Sandbox::lease).transpose()?;
        tools.link(&required, container.as_ref())?;
        let interpreters =
            installed.iter().flat_map(|copy| ["python3", "node"].map(|name| copy.program(name))).flatten();
        for interpreter in
            interpreters.filter(|path| container.as_ref().is_some_and(|container| !container.has(path)))
        {
            // A pinned npm copy takes any `node` on PATH. A Python environment is bound to its own.
            let has_another = interpreter.ends_with("node") && tools.folder().join("node").is_symlink();
            let real = interpreter.canonicalize()?;
            anyhow::ensure!(
                has_another,
                "{} needs {}, which is not in the dev container's image",
                subject.name(),
                real.display()
            );
        }
        Ok(Self {
            timeout: subject.adapter.timeout,
            subject: Arc::new(subject),
            catalogue,
            keep: false,
            installed,
            troupe: Troupe::default(),
            sandbox,
            supervisors: Pool::default(),
            tools,
            code: Arc::default(),
            notices: Arc::default(),
        })
    }

    /// The folders of a scenario's PATH, after its own.
    pub fn tool_folders(&self) -> Vec<PathBuf> {
        let pinned = self.installed.iter().flat_map(|copy| copy.bin_folders.iter().cloned());
        pinned.chain([self.tools.folder().to_owned()]).collect()
    }

    /// What the user should hear of, though it changes no result.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock())
    }

    pub fn cast(&self, setup: &Setup) -> Result<Cast> {
        self.subject.cast(&self.catalogue, setup.implementer.as_deref(), setup.reviewer.as_deref())
    }

    /// Why a scenario does not apply to this subject, if it does not.
    pub fn objection(&self, setup: &Setup) -> Option<String> {
        let subject = &self.subject;
        if setup.is_about_rehearsal && !subject.is_reference() {
            return Some(
                "this scenario is about Rehearsal itself, and runs only with the reference".to_owned(),
            );
        }
        if setup.graph.ids().len() > 0 && subject.adapter.is_only_a_team() {
            return Some("the subject has no work packages".to_owned());
        }
        let lacking = setup.needs.iter().filter(|capability| !subject.can(**capability));
        // Without a team, what its team cannot do is beside the point.
        let lacking = lacking.min_by_key(|capability| **capability != Capability::Team);
        let refused = subject
            .adapter
            .package_ids
            .as_ref()
            .and_then(|ids| setup.graph.ids().find(|id| !ids.is_match(id.as_str())));
        lacking
            .map(|capability| format!("the subject {}", capability.lack()))
            .or(refused.map(|id| format!("the subject takes no id like {id}")))
            .or_else(|| self.cast(setup).err().map(|error| error.to_string()))
            .or_else(|| self.agents_objection(setup))
    }
}

//! What all scenarios of one run share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::Setup;
use crate::agents::Catalogue;
use crate::process::Installed;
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
    tools: Arc<SystemTools>,
}

impl Stage {
    /// Fails if the subject, or a tool it needs, is not on this machine.
    pub fn new(subject: Subject, catalogue: Arc<Catalogue>) -> Result<Self> {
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
        let tools = Arc::new(SystemTools::link(&required)?);
        Ok(Self {
            timeout: subject.adapter.timeout,
            subject: Arc::new(subject),
            catalogue,
            keep: false,
            installed,
            tools,
        })
    }

    /// The folders of a scenario's PATH, after its own.
    pub fn tool_folders(&self) -> Vec<PathBuf> {
        let pinned = self.installed.iter().flat_map(|copy| copy.bin_folders.iter().cloned());
        pinned.chain([self.tools.folder().to_owned()]).collect()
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
        let lacking = setup.needs.iter().find(|capability| !subject.can(**capability));
        let refused = subject
            .adapter
            .package_ids
            .as_ref()
            .and_then(|ids| setup.graph.ids().find(|id| !ids.is_match(id.as_str())));
        lacking
            .map(|capability| format!("the subject {}", capability.lack()))
            .or(refused.map(|id| format!("the subject takes no id like {id}")))
            .or_else(|| self.cast(setup).err().map(|error| error.to_string()))
    }
}

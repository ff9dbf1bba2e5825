//! An adapter applied to one scenario: its files, commands and state.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::state::StateReader;
use super::template::{self, Values};
use super::{Brief, Subject};
use crate::director::protocol::{Hello, Lines};
use crate::director::{Caller, Identity, Interpreter};
use crate::domain::{Lane, Purpose, Turn, WorkPackageId};

pub struct Driver {
    pub subject: Arc<Subject>,
    pub brief: Brief,
    pub state: StateReader,
    pub(super) values: Values,
}

impl Driver {
    pub fn new(subject: Arc<Subject>, brief: Brief, project: &Path) -> Result<Self> {
        let values = Values::new(&brief, project, subject.folder.as_deref());
        let state = StateReader::new(&subject.adapter.state, &values, &brief.graph, PathBuf::from(project))?;
        Ok(Self { subject, brief, state, values })
    }

    /// The path and content of each file of a new project.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        let mut files = Vec::new();
        for (path, content) in &self.subject.adapter.project.files {
            let each = self.brief.graph.ids().map(Some).collect();
            for package in if template::is_per_package(path) { each } else { vec![None] } {
                let scope = self.values.scope(package);
                files.push((template::text(path, &scope)?, template::text(content, &scope)?));
            }
        }
        Ok(files)
    }

    pub fn environment(&self) -> Result<Vec<(String, String)>> {
        let variables = self.subject.adapter.environment.iter();
        variables
            .map(|(name, value)| Ok((name.clone(), template::text(value, &self.values.scope(None))?)))
            .collect()
    }

    pub fn setup_commands(&self) -> Result<Vec<Vec<String>>> {
        self.command_lines(&self.subject.adapter.project.setup)
    }

    pub fn commands(&self, purpose: Purpose) -> Result<Vec<Vec<String>>> {
        let commands = &self.subject.adapter.commands;
        self.command_lines(match purpose {
            Purpose::Run => &commands.run,
            Purpose::Resume => &commands.resume,
            Purpose::Merge => &commands.merge,
        })
    }

    /// The branch and folder that the subject would give the package's worktree.
    pub fn worktree_names(&self, package: &WorkPackageId) -> Result<Option<(String, String)>> {
        let fill = |name: &str| template::text(name, &self.values.scope(Some(package)));
        let names = self.subject.adapter.project.worktree.as_ref();
        names.map(|names| Ok((fill(&names.branch)?, fill(&names.folder)?))).transpose()
    }

    fn command_lines(&self, lines: &[String]) -> Result<Vec<Vec<String>>> {
        lines.iter().map(|line| self.values.command(line, &self.values.scope(None))).collect()
    }
}

impl Interpreter for Driver {
    fn identify(&self, hello: &Hello, stdin: Option<&str>) -> Result<Identity> {
        super::calls::identify(self, hello, stdin)
    }

    fn lines(&self, hello: &Hello, caller: &Caller, turn: &Turn) -> Result<Lines> {
        super::lines::for_turn(self, hello, caller, turn)
    }

    fn lanes(&self) -> Option<BTreeMap<WorkPackageId, Lane>> {
        self.state.lanes_in_passing()
    }
}

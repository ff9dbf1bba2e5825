//! Subjects: the orchestrators under test, each described by one YAML adapter.

pub mod adapter;
mod brief;
mod calls;
mod driver;
mod lines;
mod shorthand;
pub mod state;
mod team;
mod template;
mod validate;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use adapter::Adapter;
use anyhow::{Context, Result, anyhow, bail};
pub use brief::{Actor, Brief, Cast};
pub use driver::Driver;
use include_dir::{Dir, include_dir};
use shorthand::Agents;

use crate::agents::Catalogue;
use crate::domain::{Capability, Role, join};
use crate::input::{self, Mistake, nearest};
use crate::process::Installed;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/subjects");

/// The subject that runs when none is named.
pub const REFERENCE: &str = "reference";
/// The reference's program: a link to our own executable, on every scenario's PATH.
pub const REFERENCE_PROGRAM: &str = "rehearsal-reference";

#[derive(Clone, Debug)]
pub struct Subject {
    pub adapter: Adapter,
    pub capabilities: BTreeSet<Capability>,
    /// The adapter's file, or a built-in subject's name: what `--subject` takes.
    pub file: String,
    /// The adapter's text.
    pub source: String,
    /// The adapter's folder, unless it is built in.
    pub folder: Option<PathBuf>,
}

impl Subject {
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.files().filter_map(|file| file.path().to_str()?.strip_suffix(".yaml"))
    }

    /// The adapter text of a built-in subject.
    pub fn built_in_source(name: &str) -> Option<&'static str> {
        BUILT_IN.get_file(format!("{name}.yaml"))?.contents_utf8()
    }

    /// A built-in subject by its name, or else the adapter in a file.
    pub fn load(name_or_file: &str, catalogue: &Catalogue) -> Result<Self, Vec<Mistake>> {
        if let Some(text) = Self::built_in_source(name_or_file) {
            return Self::from_yaml(name_or_file, text, None, catalogue);
        }
        let path = Path::new(name_or_file);
        let Ok(real) = path.canonicalize() else {
            let mistake = Mistake::new(name_or_file, 1, "there is no such adapter file or built-in subject")
                .with_hint(format!("the built-in subjects are {}", join(Self::built_in_names())));
            return Err(vec![mistake.with_spelling(nearest(name_or_file, Self::built_in_names()))]);
        };
        let text = input::read(path).map_err(|mistake| vec![mistake])?;
        Self::from_yaml(name_or_file, &text, real.parent(), catalogue)
    }

    /// Reads an adapter, and tries each of its templates.
    pub fn from_yaml(
        file: &str,
        text: &str,
        folder: Option<&Path>,
        catalogue: &Catalogue,
    ) -> Result<Self, Vec<Mistake>> {
        let adapter: Adapter = input::yaml(file, text)?;
        let subject = Self {
            capabilities: adapter.all_capabilities(),
            adapter,
            file: file.to_owned(),
            source: text.to_owned(),
            folder: folder.map(Path::to_owned),
        };
        let mistakes = validate::mistakes(&subject, catalogue);
        if mistakes.is_empty() { Ok(subject) } else { Err(mistakes) }
    }

    pub fn name(&self) -> &str {
        &self.adapter.name
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// The branch that work is merged into, unless a scenario names one.
    pub fn target_branch(&self) -> &str {
        self.adapter.project.branch.as_deref().unwrap_or("main")
    }

    pub fn is_reference(&self) -> bool {
        self.programs().any(|program| program == REFERENCE_PROGRAM)
    }

    pub fn version(&self) -> Option<String> {
        let pinned = self.adapter.install.as_ref().and_then(|packages| packages.version()).map(str::to_owned);
        let ours = self.is_reference().then(|| env!("CARGO_PKG_VERSION").to_owned());
        self.adapter.version.clone().or(pinned).or(ours)
    }

    /// Its pinned copy, if the adapter has one. A missing copy is an error that says how to get it.
    pub fn installed(&self) -> Result<Option<Installed>> {
        let advice =
            || format!("{} is not installed: run `rehearsal subjects install {}`", self.name(), self.file);
        self.adapter
            .install
            .as_ref()
            .map(|packages| packages.installed(self.name()).with_context(advice))
            .transpose()
    }

    /// Each of its commands, as a template.
    pub fn command_lines(&self) -> impl Iterator<Item = &String> {
        let Adapter { commands, project, state, .. } = &self.adapter;
        let lists = [&commands.run, &commands.resume, &commands.merge, &project.setup]
            .into_iter()
            .flat_map(|list| list.iter());
        let lines = lists.chain(state.sources().filter_map(|(_, source)| source.command.as_ref()));
        lines.chain(self.adapter.team.iter().map(|team| &team.driver))
    }

    /// The first word of each of its commands.
    pub fn programs(&self) -> impl Iterator<Item = String> {
        self.command_lines()
            .filter_map(|line| shlex::Shlex::new(line).next())
            .filter(|program| !program.contains('{'))
    }

    /// The agents of a scenario: those it names, and the subject's first choices otherwise.
    pub fn cast(
        &self,
        catalogue: &Catalogue,
        implementer: Option<&str>,
        reviewer: Option<&str>,
    ) -> Result<Cast> {
        let usual: Vec<&str> = match &self.adapter.agents {
            Agents::Any => vec!["claude", "codex"],
            Agents::These(agents) => agents.keys().map(String::as_str).collect(),
        };
        let other_than =
            |taken: Option<&str>| usual.iter().find(|name| Some(**name) != taken).or(usual.first()).copied();
        let implementer =
            implementer.or_else(|| other_than(reviewer)).context("the adapter lists no agent")?;
        let reviewer = reviewer.or_else(|| other_than(Some(implementer))).unwrap_or(implementer);
        let reviewer = if self.can(Capability::Review) { reviewer } else { implementer };
        let second = if self.can(Capability::Review) { other_than(usual.first().copied()) } else { None };
        for (role, chosen, usual) in
            [(Role::Implement, implementer, usual.first().copied()), (Role::Review, reviewer, second)]
        {
            let name = role.player();
            if usual.is_some_and(|usual| usual != chosen) && !template::is_used_in(&self.source, name) {
                bail!("the subject's adapter never uses `{name}`, so it cannot be given another one");
            }
        }
        let rules = self.adapter.calls.iter();
        if implementer == reviewer
            && self.can(Capability::Review)
            && rules.clone().any(|rule| rule.when.agent.is_some())
        {
            bail!(
                "the subject's adapter tells roles apart by their agents, so one cannot be both {} and {}",
                Role::Implement.player(),
                Role::Review.player()
            );
        }
        Ok(Cast {
            implementer: self.actor(catalogue, implementer)?,
            reviewer: self.actor(catalogue, reviewer)?,
        })
    }

    pub fn actor(&self, catalogue: &Catalogue, name: &str) -> Result<Actor> {
        let agent = catalogue.get(name).ok_or_else(|| anyhow!("there is no agent called `{name}`"))?.clone();
        let usage = match &self.adapter.agents {
            Agents::Any => Default::default(),
            Agents::These(agents) => agents
                .get(name)
                .with_context(|| format!("the subject's adapter does not list {}", agent.title))?
                .clone(),
        };
        Ok(Actor { agent, usage })
    }
}

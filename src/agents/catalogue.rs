//! Every agent that Rehearsal knows: the built-in files, and a user's own.

use super::Agent;
use crate::input::{self, Mistake};
use include_dir::{Dir, File, include_dir};
use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/agents");

/// Agents in order of tier, then name.
#[derive(Clone, Debug)]
pub struct Catalogue {
    agents: Vec<Arc<Agent>>,
}

impl Catalogue {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Catalogue> =
            LazyLock::new(|| Catalogue::of(FILES.files().map(parse_built_in).map(Arc::new).collect()));
        &BUILT_IN
    }

    /// The built-in agents and those in the folder's YAML files, which replace any of the same name.
    pub fn with_folder(folder: &Path) -> Result<Self, Vec<Mistake>> {
        let mut agents = Self::built_in().agents.clone();
        let mut mistakes = Vec::new();
        let mut files_by_name = HashMap::new();
        for path in yaml_files(folder).map_err(|error| unreadable(folder, &error))? {
            let file = path.display().to_string();
            match load(&path, &file) {
                Err(found) => mistakes.extend(found),
                Ok(agent) => {
                    if let Some(other) = files_by_name.insert(agent.name.clone(), file.clone()) {
                        let cause = format!("{other} also describes `{}`", agent.name);
                        mistakes
                            .push(Mistake::new(&file, 1, cause).with_hint("give each agent its own name"));
                    }
                    agents.retain(|known| known.name != agent.name);
                    agents.push(Arc::new(agent));
                }
            }
        }
        if mistakes.is_empty() { Ok(Self::of(agents)) } else { Err(mistakes) }
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Agent>> {
        self.iter().find(|agent| agent.name == name)
    }

    /// The agent that a user means by a name or a title.
    pub fn named(&self, typed: &str) -> anyhow::Result<&Arc<Agent>> {
        let is_meant = |agent: &&Arc<Agent>| {
            [&agent.name, &agent.title].iter().any(|name| name.eq_ignore_ascii_case(typed))
        };
        self.iter().find(is_meant).ok_or_else(|| {
            let names = crate::domain::join(self.iter().map(|agent| &agent.name));
            anyhow::anyhow!("there is no agent called `{typed}`; the agents are {names}")
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Agent>> {
        self.agents.iter()
    }

    fn of(mut agents: Vec<Arc<Agent>>) -> Self {
        agents.sort_by(|a, b| (a.tier, &a.name).cmp(&(b.tier, &b.name)));
        Self { agents }
    }
}

fn parse_built_in(file: &File) -> Agent {
    let text = file.contents_utf8().expect("built-in files are UTF-8");
    Agent::parse(&file.path().display().to_string(), text).expect("built-in files are sound")
}

/// The folder's YAML files in order of name, without the hidden ones that editors leave.
fn yaml_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml")) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn load(path: &Path, file: &str) -> Result<Agent, Vec<Mistake>> {
    Agent::from_yaml(file, &input::read(path).map_err(|mistake| vec![mistake])?)
}

fn unreadable(path: &Path, error: &io::Error) -> Vec<Mistake> {
    vec![Mistake::new(&path.display().to_string(), 1, format!("cannot read this: {error}"))]
}

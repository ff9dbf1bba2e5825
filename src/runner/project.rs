//! The user's Rehearsal project in the current folder, if there is one.

use std::path::Path;

use crate::agents::Catalogue;
use crate::input::Mistake;
use crate::subject::{REFERENCE, Subject};

#[derive(Clone, Copy, Debug)]
pub struct Project {
    /// Many projects have a `features` folder for another tool, so that alone does not count.
    pub exists: bool,
}

impl Project {
    pub const ADAPTER: &str = "rehearsal.yaml";
    pub const FEATURES: &str = "features";
    pub const AGENTS: &str = "fixtures/agents";
    pub const SUBJECTS: &str = "fixtures/subjects";

    pub fn here() -> Self {
        Self {
            exists: [Self::ADAPTER, Self::AGENTS, Self::SUBJECTS].iter().any(|path| Path::new(path).exists()),
        }
    }

    pub fn catalogue(self) -> Result<Catalogue, Vec<Mistake>> {
        let folder = Path::new(Self::AGENTS);
        if folder.is_dir() { Catalogue::with_folder(folder) } else { Ok(Catalogue::built_in().clone()) }
    }

    /// The subject that `--subject` names, or the project's own, or the reference.
    pub fn subject(self, chosen: Option<&str>, catalogue: &Catalogue) -> Result<Subject, Vec<Mistake>> {
        let chosen =
            chosen.unwrap_or(if Path::new(Self::ADAPTER).exists() { Self::ADAPTER } else { REFERENCE });
        let own = format!("{}/{chosen}.yaml", Self::SUBJECTS);
        if Path::new(&own).is_file() {
            return Subject::load(&own, catalogue)
                .map(|subject| Subject { file: chosen.to_owned(), ..subject });
        }
        Subject::load(chosen, catalogue)
    }
}

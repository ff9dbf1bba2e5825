//! What a project holds before the subject's own files are added to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use super::{Ran, Scene};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/projects");
/// A user's own fixtures, which replace built-in ones of the same name.
const FOLDER: &str = "fixtures/projects";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    Fixture(String),
    /// A repository on this machine, and the commit that was checked out in it.
    Repository(PathBuf, String),
}

impl Origin {
    pub fn fixtures() -> Vec<String> {
        let own = fs::read_dir(FOLDER)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.is_dir());
        let folders = own.chain(BUILT_IN.dirs().map(|folder| folder.path().to_owned()));
        let names: BTreeSet<_> =
            folders.filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned())).collect();
        names.into_iter().collect()
    }

    pub fn repository(path: &str) -> Result<Self> {
        let repository = git2::Repository::open(path)
            .ok()
            .with_context(|| format!("`{path}` is not the top folder of a git repository"))?;
        let commit = repository.head().and_then(|head| head.peel_to_commit());
        let commit = commit.ok().with_context(|| format!("the repository `{path}` has no commit"))?;
        Ok(Self::Repository(Path::new(path).canonicalize()?, commit.id().to_string()))
    }

    /// Changes when its content does. A built-in fixture changes only with Rehearsal's version.
    pub fn digest(&self) -> String {
        match self {
            Self::Repository(_, commit) => commit.clone(),
            Self::Fixture(name) => {
                let entries = walkdir::WalkDir::new(Path::new(FOLDER).join(name))
                    .sort_by_file_name()
                    .into_iter()
                    .flatten();
                let files = entries.flat_map(|entry| {
                    [
                        entry.path().as_os_str().as_encoded_bytes().to_vec(),
                        fs::read(entry.path()).unwrap_or_default(),
                    ]
                });
                crate::input::sha256(files.chain([name.clone().into_bytes()]))
            }
        }
    }

    /// Fills the scene's new, empty repository.
    pub(super) fn fill(&self, scene: &Scene) -> Result<()> {
        match self {
            Self::Fixture(name) => match (Path::new(FOLDER).join(name), BUILT_IN.get_dir(name)) {
                (own, Some(built_in)) if !own.is_dir() => extract(built_in, name, scene.project()),
                (own, _) => copy(&own, scene.project()),
            },
            // Fetching by path gives the history and nothing else: no remote, hook or uncommitted file.
            Self::Repository(path, commit) => {
                let path = path.display().to_string();
                let fetch = [
                    "git",
                    "fetch",
                    "--quiet",
                    "--no-tags",
                    "--update-shallow",
                    "--no-write-fetch-head",
                    &path,
                    commit,
                ];
                [&fetch[..], &["git", "reset", "--quiet", "--hard", commit]].into_iter().try_for_each(
                    |argv| {
                        let Ran { exit, output } =
                            scene.execute(argv.iter().map(|word| (*word).to_owned()).collect(), "copy")?;
                        ensure!(exit.is_success(), "cannot copy the repository {path}: {}", output.tail()?);
                        Ok(())
                    },
                )
            }
        }
    }
}

fn extract(folder: &Dir, name: &str, project: &Path) -> Result<()> {
    fs::create_dir_all(project.join(folder.path().strip_prefix(name)?))?;
    for file in folder.files() {
        fs::write(project.join(file.path().strip_prefix(name)?), file.contents())?;
    }
    folder.dirs().try_for_each(|inner| extract(inner, name, project))
}

/// Links are followed, so that nothing in the copy leads back to the fixture.
fn copy(fixture: &Path, project: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(fixture)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git")
    {
        let entry = entry?;
        let target = project.join(entry.path().strip_prefix(fixture)?);
        let copied = if entry.file_type().is_dir() {
            fs::create_dir_all(target)
        } else {
            fs::copy(entry.path(), target).map(drop)
        };
        copied.with_context(|| format!("cannot copy {}", entry.path().display()))?;
    }
    Ok(())
}

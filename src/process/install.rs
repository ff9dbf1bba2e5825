//! Pinned copies of agents and subjects, installed from package registries into the cache.
//!
//! A Python environment cannot be moved, so a copy is made in place, under a lock. It counts as
//! installed only once it has been started, which a marker file records last of all.

mod npm;
mod pypi;
mod site;

use super::cache;
use crate::input::sha256;
use anyhow::Context;
use schemars::JsonSchema;
use serde::Deserialize;
use site::Site;
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

const MARKER: &str = "installed";

/// The packages that make up one tool, each at an exact version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Packages {
    /// PyPI packages, as `name==1.2.3`.
    #[serde(default)]
    pub pypi: Vec<String>,
    /// Versions for the PyPI packages that those depend on, as `name==1.2.3`.
    #[serde(default)]
    pub constraints: Vec<String>,
    /// npm packages, as `name@1.2.3`. Only their own postinstall scripts run.
    #[serde(default)]
    pub npm: Vec<String>,
    /// A command line from these packages that must start and exit 0, such as `tool --version`.
    pub prove: String,
}

/// A pinned copy that is known to start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installed {
    pub root: PathBuf,
    /// What a PATH needs to run it, interpreter included. They hold no other installed tool.
    pub bin_folders: Vec<PathBuf>,
}

impl Installed {
    /// The full path of one of its programs.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        self.bin_folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
    }
}

impl Packages {
    /// The entries that name no exact version.
    pub fn unpinned(&self) -> Vec<&str> {
        let pypi = self.pypi.iter().chain(&self.constraints).filter(|entry| !pypi::is_pinned(entry));
        pypi.chain(self.npm.iter().filter(|entry| !npm::is_pinned(entry))).map(String::as_str).collect()
    }

    /// The version of the first package.
    pub fn version(&self) -> Option<&str> {
        self.pypi.iter().chain(&self.npm).next()?.rsplit(['@', '=']).next()
    }

    /// The copy in the cache, if there is a whole one.
    pub fn installed(&self, name: &str) -> Option<Installed> {
        self.installed_in(&cache::folder(), name)
    }

    /// The copy in the cache, installed first if need be.
    pub fn install(&self, name: &str, progress: &dyn Fn(&str)) -> anyhow::Result<Installed> {
        self.install_in(&cache::folder(), name, progress)
    }

    pub fn installed_in(&self, cache: &Path, name: &str) -> Option<Installed> {
        let copy = self.layout(cache, name);
        // An upgrade of the machine can take away the interpreter that a copy links to.
        let runs =
            |entries: &[String], interpreter| entries.is_empty() || copy.program(interpreter).is_some();
        let whole = copy.root.join(MARKER).exists() && runs(&self.pypi, "python3") && runs(&self.npm, "node");
        whole.then_some(copy)
    }

    pub fn install_in(&self, cache: &Path, name: &str, progress: &dyn Fn(&str)) -> anyhow::Result<Installed> {
        if let Some(copy) = self.installed_in(cache, name) {
            return Ok(copy);
        }
        let copy = self.layout(cache, name);
        let lock = lock(&copy.root, progress).with_context(|| {
            format!("cannot write to {}; REHEARSAL_CACHE chooses another folder", cache.display())
        })?;
        let outcome = match self.installed_in(cache, name) {
            Some(_) => Ok(()),
            None => self.fill(&copy, &lock, progress).inspect_err(|_| drop(fs::remove_dir_all(&copy.root))),
        };
        lock.unlock()?;
        outcome.with_context(|| format!("could not install {name}"))?;
        Ok(copy)
    }

    fn fill(&self, copy: &Installed, lock: &File, progress: &dyn Fn(&str)) -> anyhow::Result<()> {
        if copy.root.exists() {
            let _ = fs::remove_file(copy.root.join(MARKER));
            fs::remove_dir_all(&copy.root)?;
        }
        fs::create_dir(&copy.root)?;
        let site = Site::new(copy, lock)?;
        if !self.pypi.is_empty() {
            progress(&format!("fetching {}", self.pypi.join(", ")));
            pypi::install(&site, &self.pypi, &self.constraints)?;
        }
        if !self.npm.is_empty() {
            progress(&format!("fetching {}", self.npm.join(", ")));
            npm::install(&site, &self.npm)?;
        }
        progress(&format!("starting `{}`", self.prove));
        site.prove(&self.prove).with_context(|| format!("`{}` did not work", self.prove))?;
        site.open_to_everyone()?;
        Ok(fs::write(copy.root.join(MARKER), [&self.pypi[..], &self.npm[..]].concat().join("\n"))?)
    }

    fn layout(&self, cache: &Path, name: &str) -> Installed {
        let hash = sha256([&self.pypi, &self.constraints, &self.npm].map(|entries| entries.join("\n")));
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let root = cache.join("tools").join(format!("{name}-{hash:.12}"));
        let pypi = pypi::BIN_FOLDERS.iter().filter(|_| !self.pypi.is_empty());
        let npm = npm::BIN_FOLDERS.iter().filter(|_| !self.npm.is_empty());
        Installed { bin_folders: pypi.chain(npm).map(|folder| root.join(folder)).collect(), root }
    }
}

fn lock(root: &Path, progress: &dyn Fn(&str)) -> std::io::Result<File> {
    fs::create_dir_all(root.parent().expect("a copy lies inside the cache"))?;
    let lock = File::options().read(true).append(true).create(true).open(root.with_extension("lock"))?;
    if lock.try_lock().is_err() {
        progress("waiting for another install of the same packages");
        lock.lock()?;
    }
    Ok(lock)
}

//! What a checkpoint was made from. When any of it changes, the checkpoint is stale.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::input::sha256;
use crate::process::{Installed, own_executable};
use crate::subject::Subject;

/// Folders that tools fill by themselves, or that differ between machines.
const NOT_CODE: [&str; 8] = [
    ".git",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    "pip",
    "setuptools",
    "pkg_resources",
    "_distutils_hack",
];

/// SHA-256 sums.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub code: String,
    pub adapter: String,
    pub fixture: String,
}

impl Fingerprint {
    /// The adapter's `source`; or else its pinned copy, the files that its commands name, and our own
    /// executable for the reference; or else its programs on PATH.
    pub fn of_code(subject: &Subject, installed: Option<&Installed>) -> Result<String> {
        let beside = |path: &str| subject.folder.as_ref().map(|folder| folder.join(path));
        let mut roots: Vec<PathBuf> = subject.adapter.source.iter().filter_map(|path| beside(path)).collect();
        let mut sums = Vec::new();
        if roots.is_empty() {
            let named = subject
                .command_lines()
                .flat_map(|line| shlex::Shlex::new(line))
                .filter(|word| word.contains('/') && !word.contains(' '));
            roots.extend(named.filter_map(|word| beside(&word)).filter(|path| path.is_file()));
            roots.extend(subject.is_reference().then(own_executable).transpose()?);
            if let Some(copy) = installed {
                // Its launch scripts and compiled files hold this machine's paths.
                let is_source = |path: &Path| {
                    path.extension()
                        .is_some_and(|kind| ["py", "js", "mjs", "cjs"].iter().any(|known| kind == *known))
                };
                sums.push(sum_of(&copy.root, false, is_source)?);
            } else if roots.is_empty() {
                roots.extend(subject.programs().filter_map(|program| which::which(program).ok()));
            }
        }
        for root in roots {
            sums.push(sum_of(&root, true, |_| true)?);
        }
        Ok(sha256(sums))
    }

    /// What is different now, in words.
    pub fn changes(&self, now: &Self) -> Option<String> {
        let parts = [
            ("the subject's code", self.code != now.code),
            ("the adapter", self.adapter != now.adapter),
            ("the fixture", self.fixture != now.fixture),
        ];
        let changed: Vec<_> =
            parts.into_iter().filter(|(_, differs)| *differs).map(|(part, _)| part).collect();
        (!changed.is_empty()).then(|| format!("{} changed", changed.join(" and ")))
    }
}

/// One sum for the names and contents of the wanted files at or below `root`.
fn sum_of(root: &Path, follow_links: bool, is_wanted: impl Fn(&Path) -> bool) -> Result<String> {
    let is_code = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !NOT_CODE.iter().any(|name| entry.file_name() == *name)
    };
    let mut sums = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(follow_links).sort_by_file_name().into_iter().filter_entry(is_code)
    {
        let entry = entry?;
        if entry.file_type().is_file() && is_wanted(entry.path()) {
            let content =
                fs::read(entry.path()).with_context(|| format!("cannot read {}", entry.path().display()))?;
            sums.push(sha256([
                if entry.depth() == 0 { b"" } else { entry.file_name().as_encoded_bytes() },
                &content,
            ]));
        }
    }
    Ok(sha256(sums))
}

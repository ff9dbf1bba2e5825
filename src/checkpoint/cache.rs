//! The checkpoints of the six stages, kept in the user's cache between runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Checkpoint, CheckpointStage, EXTENSION, Fingerprint, file};
use crate::input::sha256;
use crate::process::cache;

pub fn folder() -> PathBuf {
    cache::folder().join("checkpoints")
}

/// One place in the cache.
pub struct Slot {
    pub file: PathBuf,
}

impl Slot {
    /// `key` is all else that makes this another checkpoint, and not a newer one.
    pub fn new(subject: &str, stage: CheckpointStage, key: &str) -> Self {
        let subject: String =
            subject.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        Self { file: folder().join(format!("{subject}-{stage}-{}.{EXTENSION}", &sha256([key])[..12])) }
    }

    /// The checkpoint, made first if there is no good one. `make` is told what was wrong with the old one.
    pub fn get<E: From<anyhow::Error>>(
        &self,
        now: &Fingerprint,
        make: impl FnOnce(Option<String>) -> Result<Checkpoint, E>,
    ) -> Result<Checkpoint, E> {
        if let Ok(checkpoint) = self.fresh(now) {
            return Ok(checkpoint);
        }
        let cannot =
            || format!("cannot write to {}; REHEARSAL_CACHE chooses another folder", folder().display());
        let _in_use = lock(File::lock_shared, &folder().join("all.lock")).with_context(cannot)?;
        let _only_maker = lock(File::lock, &self.file.with_extension("lock")).with_context(cannot)?;
        self.fresh(now).or_else(|fault| {
            let checkpoint = make(self.file.exists().then_some(fault))?;
            if !file::is_checkpoint(&self.file) {
                _ = fs::remove_file(&self.file);
            }
            file::write(&checkpoint, &self.file)?;
            Ok(checkpoint)
        })
    }

    fn fresh(&self, now: &Fingerprint) -> Result<Checkpoint, String> {
        let checkpoint = read(&self.file).map_err(|error| format!("{error:#}"))?;
        checkpoint
            .manifest
            .fingerprint
            .changes(now)
            .map_or(Ok(checkpoint), |changes| Err(format!("it is stale: {changes}")))
    }
}

/// We made it on this machine, so its hooks and settings stay.
pub fn read(file: &Path) -> Result<Checkpoint> {
    file::read(file)
}

/// The checkpoints in a folder, which may not exist.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        entries(folder).filter(|path| path.extension().is_some_and(|kind| kind == EXTENSION)).collect();
    files.sort();
    files
}

/// Removes the cached checkpoints that `is_unwanted` picks, and what killed runs left. It returns the former.
pub fn prune(is_unwanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let _no_maker = lock(File::lock, &folder().join("all.lock"))
        .with_context(|| format!("cannot write to {}", folder().display()))?;
    let mut removed = Vec::new();
    for path in entries(&folder()).filter(|path| path.is_file() && !path.is_symlink()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, kind) = name.rsplit_once('.').unwrap_or_default();
        let (before, sum) = stem.rsplit_once('-').unwrap_or_default();
        let is_slot = sum.len() == 12
            && sum.chars().all(|c| c.is_ascii_hexdigit())
            && CheckpointStage::ALL.iter().any(|stage| before.ends_with(stage.name()));
        let is_checkpoint = is_slot && kind == EXTENSION && is_unwanted(&path);
        if is_checkpoint || is_slot && kind == "lock" || name.starts_with(file::DRAFT) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            removed.extend(is_checkpoint.then_some(path.clone()));
        }
    }
    Ok(removed)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn lock(take: fn(&File) -> std::io::Result<()>, path: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder())?;
    let file = File::options().create(true).append(true).open(path)?;
    take(&file).map(|()| file)
}

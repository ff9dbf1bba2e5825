//! Checkpoints: a scenario's folder and history, taken from a real run and restored exactly.

pub mod cache;
mod file;
mod fingerprint;
mod manifest;
mod portable;
mod relocate;
mod stage;
#[cfg(test)]
mod tests;
mod tree;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
pub use fingerprint::Fingerprint;
pub use manifest::{AgentRecord, GitState, Manifest, Project};
pub use stage::CheckpointStage;
pub use tree::Tree;

/// Where a project keeps the checkpoints that its scenarios save.
pub const NAMED_FOLDER: &str = "checkpoints";
pub const EXTENSION: &str = "checkpoint";

#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub manifest: Manifest,
    /// The project's parent folder.
    pub tree: Tree,
}

pub fn named_file(name: &str) -> PathBuf {
    Path::new(NAMED_FOLDER).join(format!("{name}.{EXTENSION}"))
}

impl Checkpoint {
    /// Reads a file from anywhere. Whatever it says of itself, no hook or git setting of it survives.
    pub fn open(path: &Path) -> Result<Self> {
        let mut checkpoint = file::read(path)?;
        checkpoint.manifest.adapter_file = None;
        let origin = checkpoint.manifest.origin.join("space");
        portable::disarm(&mut checkpoint.tree, &origin)
            .with_context(|| format!("{} is refused", path.display()))?;
        Ok(checkpoint)
    }

    /// Writes a file that can be committed, and used on another machine.
    pub fn save(mut self, path: &Path, is_secret: impl Fn(&[u8]) -> bool) -> Result<()> {
        portable::disarm(&mut self.tree, &self.manifest.origin.join("space"))?;
        self.manifest.adapter_file = None;
        let manifest = serde_json::to_vec(&self.manifest)?;
        let mut contents = self.tree.files().chain([(Path::new("its history"), &manifest[..])]);
        if let Some((holder, _)) = contents.find(|(_, content)| is_secret(content)) {
            bail!(
                "{} is not saved: {} holds what looks like a key or a password",
                path.display(),
                holder.display()
            );
        }
        file::write(&self, path)
    }

    /// Fills `space`, which must be empty or absent. Paths into the old scenario's other folders go to `root`.
    /// After a failure, nothing of it is left.
    pub fn restore(mut self, space: &Path, root: &Path) -> Result<Manifest> {
        let origin = &self.manifest.origin;
        let moves = [
            (origin.join("space"), std::path::absolute(space)?),
            (origin.clone(), std::path::absolute(root)?),
        ];
        relocate::relocate(&mut self.tree, &moves).context("the restore failed at the step `relocate`")?;
        self.tree.write(space).context("the restore failed at the step `write`, and left nothing")?;
        Ok(self.manifest)
    }
}

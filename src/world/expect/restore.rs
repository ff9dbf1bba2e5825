//! Expectations about restoring a checkpoint of the scenario itself.

use std::sync::Arc;

use crate::checkpoint::{Checkpoint, GitState, Tree};
use crate::domain::{Failure, Outcome};
use crate::workspace::scratch_folder;
use crate::world::World;

/// A copy has the same commits, and moved back it has the same bytes.
pub fn is_exact(world: &mut World) -> Outcome {
    let (original, scratch) = (capture(world)?, scratch_folder()?);
    let (root, file) = (scratch.path(), scratch.path().join("saved"));
    original.clone().save(&file, |_| false)?;
    let mut manifest = Checkpoint::open(&file)?.restore(&root.join("space"), root)?;
    let git = GitState::of(&root.join("space").join(&manifest.project.folder))?;
    Failure::unless(git == original.manifest.git, || {
        "the copy has other branches, commits or worktrees".to_owned()
    })?;
    let copy = Tree::read(&root.join("space"))?;
    let (old, new) = (std::mem::take(&mut manifest.origin).display().to_string(), root.display().to_string());
    let texts = |tree: &Tree, root: &str| -> Vec<_> {
        let files = tree
            .files()
            .filter(|(path, _)| !path.ends_with(".git/config") && !path.iter().any(|part| part == "hooks"));
        files
            .map(|(path, content)| (path.to_owned(), String::from_utf8_lossy(content).replace(root, "$ROOT")))
            .collect()
    };
    let (before, after) = (texts(&original.tree, &old), texts(&copy, &new));
    let different = before
        .iter()
        .zip(&after)
        .find(|(before, after)| before != after)
        .map(|(before, _)| before.0.display().to_string());
    Failure::unless(before == after, || {
        format!(
            "the copy differs, first in {}",
            different.unwrap_or_else(|| "its number of files".to_owned())
        )
    })
}

/// The folder's path is so long that only the first few files fit within the system's limit.
pub fn fails_cleanly(world: &mut World) -> Outcome {
    const LONGEST_PATH: usize = 4095;
    let (checkpoint, scratch) = (capture(world)?, scratch_folder()?);
    let mut target = scratch.path().to_owned();
    while let room @ 2.. = (LONGEST_PATH - 30).saturating_sub(target.as_os_str().len()) {
        target.push("d".repeat((room - 1).min(200)));
    }
    std::fs::create_dir_all(&target)?;
    let error =
        checkpoint.restore(&target, &target).err().map(|error| format!("{error:#}")).unwrap_or_default();
    Failure::unless(error.contains("at the step `write`") && error.contains("cannot write "), || {
        format!("the restore ended with \"{error}\"")
    })?;
    Failure::unless(std::fs::read_dir(&target)?.next().is_none(), || "files were left".to_owned())
}

fn capture(world: &mut World) -> Outcome<Checkpoint> {
    let (stage, setup) = (Arc::clone(&world.stage), Arc::clone(&world.setup));
    world.scene()?.capture(&stage, &setup, "trial")
}

//! One scenario's throwaway folder, and the git project in it.

pub mod git;
mod search;
mod tools;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
pub use search::Search;
pub use tools::SystemTools;

use crate::process::{Environment, own_executable, remove_tree};

/// The director's socket, beside `bin`. A launcher finds it by its own path.
pub const SOCKET: &str = "director.sock";

/// Removed on drop, unless kept. Its name says nothing of the scenario.
#[derive(Debug)]
pub struct Workspace {
    root: PathBuf,
    project: PathBuf,
    kept: AtomicBool,
}

impl Workspace {
    /// `project` is the name of the project's folder, which is not made yet.
    pub fn create(project: &str) -> Result<Self> {
        Self::fill(scratch_folder()?.keep(), project)
    }

    /// As [`Self::create`], inside a given folder.
    pub fn create_in(parent: &Path, project: &str) -> Result<Self> {
        Self::fill(tempfile::Builder::new().prefix("rehearsal-").tempdir_in(parent)?.keep(), project)
    }

    fn fill(root: PathBuf, project: &str) -> Result<Self> {
        let workspace =
            Self { project: root.join("space").join(project), root, kept: AtomicBool::new(false) };
        for folder in
            [workspace.bin(), workspace.home(), workspace.tmp(), workspace.logs(), workspace.space()]
        {
            fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        write(&workspace.home(), ".gitconfig", git::IDENTITY)?;
        Ok(workspace)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn project(&self) -> &Path {
        &self.project
    }

    /// The project's parent folder, which belongs to the subject too.
    pub fn space(&self) -> PathBuf {
        self.root.join("space")
    }

    /// The first folder on the scenario's PATH.
    pub fn bin(&self) -> PathBuf {
        self.root.join("bin")
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn tmp(&self) -> PathBuf {
        self.root.join("tmp")
    }

    pub fn logs(&self) -> PathBuf {
        self.root.join("logs")
    }

    /// Puts our own executable on the scenario's PATH. A link cannot fail with ETXTBSY as a copy can.
    pub fn link_self_as(&self, name: &str) -> Result<PathBuf> {
        let link = self.bin().join(name);
        if !link.is_symlink() {
            symlink(own_executable()?, &link).with_context(|| format!("cannot create {}", link.display()))?;
        }
        Ok(link)
    }

    /// All that a command in this workspace inherits.
    pub fn environment(&self, tool_folders: &[PathBuf]) -> Result<Environment> {
        let path = std::env::join_paths([self.bin()].iter().chain(tool_folders))
            .context("a folder with `:` in its path cannot be on PATH; choose another TMPDIR")?;
        // A login shell takes the machine's PATH from /etc/profile, and would find real agents on it.
        write(
            &self.home(),
            ".profile",
            &format!("export PATH={}\n", shlex::try_quote(&path.to_string_lossy())?),
        )?;
        let pairs = [
            ("PATH", path.to_string_lossy().into_owned()),
            ("HOME", self.home().display().to_string()),
            ("TMPDIR", self.tmp().display().to_string()),
            ("LANG", "C.UTF-8".to_owned()),
            ("TERM", "dumb".to_owned()),
            ("GIT_CONFIG_NOSYSTEM", "1".to_owned()),
        ];
        Ok(pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub fn keep(&self) -> PathBuf {
        self.kept.store(true, Ordering::Relaxed);
        self.root.clone()
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if !*self.kept.get_mut() {
            _ = remove_tree(&self.root);
        }
    }
}

/// A new private folder outside every repository, where no tool that searches upward finds the user's.
pub fn scratch_folder() -> Result<tempfile::TempDir> {
    let chosen = std::env::temp_dir();
    let cannot = || format!("cannot create a folder in {}; TMPDIR chooses another place", chosen.display());
    let real = chosen.canonicalize().with_context(cannot)?;
    ensure!(real.to_str().is_some(), "TMPDIR is not valid UTF-8");
    let is_in_repository = real.ancestors().any(|folder| folder.join(".git").exists());
    let parent = if is_in_repository { Path::new("/tmp") } else { &real };
    let private = fs::Permissions::from_mode(0o700);
    tempfile::Builder::new().prefix("rehearsal-").permissions(private).tempdir_in(parent).with_context(cannot)
}

/// Whether a relative path cannot name anything outside the folder it starts from.
pub fn stays_inside(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Writes a file below `folder`, with its parents. One that starts with `#!` is made executable.
pub fn write(folder: &Path, path: &str, content: &str) -> Result<()> {
    ensure!(stays_inside(path), "`{path}` is not a path inside the project");
    let file = folder.join(path);
    let written = || {
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(&file, content)?;
        if content.starts_with("#!") {
            fs::set_permissions(&file, fs::Permissions::from_mode(0o755))
        } else {
            Ok(())
        }
    };
    written().with_context(|| format!("cannot write {}", file.display()))
}

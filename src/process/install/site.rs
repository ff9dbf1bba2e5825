//! An install in progress: how its commands are run, and who may use the result.

use super::Installed;
use crate::process::{bounded, loopback};
use anyhow::Context;
use std::{
    env,
    fs::{self, File},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};
use tempfile::TempDir;

/// What start-up scripts expect of any machine. No agent is among them.
const SYSTEM_TOOLS: [&str; 10] =
    ["sh", "bash", "env", "git", "uname", "ldd", "sysctl", "dirname", "readlink", "sed"];
const START_LIMIT: Duration = Duration::from_secs(300);

pub struct Site<'a> {
    pub copy: &'a Installed,
    /// Each child has it as standard input. So one that outlives an interrupted install keeps the
    /// next install waiting, instead of writing into it.
    lock: &'a File,
    scratch: TempDir,
}

impl<'a> Site<'a> {
    pub fn new(copy: &'a Installed, lock: &'a File) -> anyhow::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("rehearsal-install-").tempdir()?;
        fs::create_dir(scratch.path().join("home"))?;
        fs::create_dir(scratch.path().join("bin"))?;
        for tool in SYSTEM_TOOLS {
            if let Ok(path) = which::which(tool) {
                symlink(path, scratch.path().join("bin").join(tool))?;
            }
        }
        Ok(Self { copy, lock, scratch })
    }

    /// Runs a package manager, with the user's settings and network.
    pub fn fetch(&self, command: &mut Command) -> anyhow::Result<()> {
        bounded::succeeded(&command.current_dir(&self.copy.root).stdin(self.lock.try_clone()?).output()?)
    }

    /// Runs a package's own code, away from the user's logins and, where possible, the network.
    pub fn start(&self, program: &Path, arguments: &[String], folder: &Path) -> anyhow::Result<()> {
        let tools = self.scratch.path().join("bin");
        let mut command = loopback::command(program);
        command
            .args(arguments)
            .current_dir(folder)
            .env_clear()
            .env("HOME", self.scratch.path().join("home"))
            .env("TMPDIR", self.scratch.path())
            .env("PATH", env::join_paths(self.copy.bin_folders.iter().chain([&tools]))?)
            .stdin(self.lock.try_clone()?);
        bounded::succeeded(&bounded::output(&mut command, START_LIMIT)?)
    }

    pub fn prove(&self, command_line: &str) -> anyhow::Result<()> {
        let words = shlex::split(command_line).context("it has an unclosed quote")?;
        let (name, arguments) = words.split_first().context("it names no program")?;
        let program = self.copy.program(name).with_context(|| format!("no package provides `{name}`"))?;
        self.start(&program, arguments, &self.scratch.path().join("home"))
    }

    /// Lets every user run the copy whatever the umask, because some agents refuse to work as root.
    pub fn open_to_everyone(&self) -> anyhow::Result<()> {
        for entry in walkdir::WalkDir::new(&self.copy.root) {
            let entry = entry?;
            let mode = fs::symlink_metadata(entry.path())?.permissions().mode();
            let open = mode | if mode & 0o100 == 0 { 0o044 } else { 0o055 };
            if open != mode && !entry.path_is_symlink() {
                fs::set_permissions(entry.path(), fs::Permissions::from_mode(open))?;
            }
        }
        Ok(())
    }
}

/// The real file behind the first `name` on PATH that runs `print_own_path`. Root passes over one
/// that ordinary users cannot reach, if there is another.
pub fn interpreter(name: &str, print_own_path: [&str; 2]) -> Option<PathBuf> {
    let mut working = which::which_all(name).ok()?.filter_map(|candidate| {
        let output = Command::new(candidate).args(print_own_path).output().ok()?;
        let path = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
        fs::canonicalize(path.trim()).ok()
    });
    let first = working.next()?;
    let is_public = |path: &PathBuf| {
        path.ancestors().all(|step| step.metadata().is_ok_and(|about| about.permissions().mode() & 1 == 1))
    };
    if !rustix::process::geteuid().is_root() || is_public(&first) {
        return Some(first);
    }
    working.find(is_public).or(Some(first))
}

//! The machine's own programs that a scenario may use. They are linked into one folder by name,
//! because the folders they come from may hold the user's real agents too.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::Supervisor;

const USUAL: &str = "[ awk base64 basename bash cat chmod cmp comm cp cut dash date dd diff dirname du echo env expr false \
    find flock getconf git grep gzip head hostname id jq kill ldd ln locale ls mkdir mkfifo mktemp mv nice node nohup nproc \
    od paste perl pgrep printf ps pwd python3 readlink realpath rm rmdir sed seq setsid sh sha256sum sleep sort stat \
    sync tail tar tee test timeout touch tr true uname uniq wc which whoami xargs yes";

pub struct SystemTools {
    folder: TempDir,
    /// Removes the folder if this process is killed.
    _janitor: Supervisor,
}

impl SystemTools {
    /// Links git and the `required` programs, and the usual shell tools as far as the machine has them.
    pub fn link(required: &[String]) -> Result<Self> {
        let janitor = Supervisor::start(Stdio::null())?;
        let folder = super::scratch_folder()?;
        janitor.remove_if_abandoned(Some(folder.path().to_owned()))?;
        let required: BTreeSet<_> = required.iter().map(String::as_str).chain(["git"]).collect();
        for name in required.iter().copied().chain(USUAL.split_whitespace()).collect::<BTreeSet<_>>() {
            match which::which(name) {
                Ok(program) => symlink(std::path::absolute(program)?, folder.path().join(name))
                    .with_context(|| format!("cannot write to {}", folder.path().display()))?,
                Err(_) => anyhow::ensure!(!required.contains(name), "`{name}` is needed, and is not on PATH"),
            }
        }
        Ok(Self { folder, _janitor: janitor })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

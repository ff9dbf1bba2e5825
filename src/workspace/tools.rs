//! The machine's own programs that a scenario may use. They are linked into one folder by name,
//! because the folders they come from may hold the user's real agents too.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::Supervisor;
use crate::process::container::Lease;

const USUAL: &str = "[ awk base64 basename bash cat chmod cksum cmp comm cp cut dash date dd diff dirname du echo env expr false \
    find flock getconf git grep gzip head hostname id jq kill ldd ln locale ls mkdir mkfifo mktemp mv nice node nohup nproc \
    od paste perl pgrep printenv printf ps pwd python3 readlink realpath rm rmdir sed seq setsid sh sha256sum sleep sort stat \
    sync tail tar tee test timeout touch tr true uname uniq wc which whoami xargs yes";

pub struct SystemTools {
    folder: TempDir,
    /// Removes the folder if this process is killed.
    _janitor: Supervisor,
}

impl SystemTools {
    pub fn empty() -> Result<Self> {
        let janitor = Supervisor::start(Stdio::null())?;
        let folder = super::scratch_folder()?;
        janitor.remove_if_abandoned(Some(folder.path().to_owned()))?;
        Ok(Self { folder, _janitor: janitor })
    }

    /// Links git and the `required` programs, and the usual shell tools as far as the machine has them.
    /// With a `container`, that is the machine.
    pub fn link(&self, required: &[String], container: Option<&Lease>) -> Result<()> {
        let required: BTreeSet<_> = required.iter().map(String::as_str).chain(["git"]).collect();
        let wanted: BTreeSet<_> = required.iter().copied().chain(USUAL.split_whitespace()).collect();
        let on_host =
            |name: &str| Some((name.to_owned(), std::path::absolute(which::which(name).ok()?).ok()?));
        let (found, place) = match container {
            Some(container) => (container.find(wanted)?, "in the dev container's image"),
            None => (wanted.into_iter().filter_map(on_host).collect(), "on PATH"),
        };
        if let Some(name) = required.iter().find(|name| !found.contains_key(**name)) {
            anyhow::bail!("`{name}` is needed, and is not {place}");
        }
        let linked = found.iter().try_for_each(|(name, program)| symlink(program, self.folder().join(name)));
        linked.with_context(|| format!("cannot write to {}", self.folder().display()))
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

//! What the machine must have left for a failure to be the subject's own.

use std::path::Path;

use anyhow::{Result, ensure};
use rustix::process::{Resource, getrlimit};

const LEAST_OPEN_FILES: u64 = 128;
const LEAST_FREE_BYTES: u64 = 1 << 20;

pub fn require_open_files() -> Result<()> {
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    ensure!(
        limit >= LEAST_OPEN_FILES,
        "the limit on open files is {limit}; raise it to {LEAST_OPEN_FILES} or more with `ulimit -n`"
    );
    Ok(())
}

pub fn require_disk_space(folder: &Path) -> Result<()> {
    // A folder that cannot be asked about is no sign of a full disk.
    let is_full = rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES);
    ensure!(!is_full, "no space is left for {}; TMPDIR chooses another place", folder.display());
    Ok(())
}

//! Which run a container belongs to, so that a killed run's containers can be told from a live one's.
//!
//! A run holds a lock on a file, and labels its containers with that file's path.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use tempfile::NamedTempFile;

use super::engine::Engine;

const LABEL: &str = "rehearsal.owner";
/// Podman reads a filter as a line of CSV.
const ESCAPES: [(&str, &str); 3] = [("%", "%25"), (",", "%2C"), ("\"", "%22")];
const PREFIX: &str = "rehearsal-owner-";

pub(super) struct Owner(NamedTempFile);

impl Owner {
    pub fn new() -> Result<Self> {
        let file = NamedTempFile::with_prefix(PREFIX)?;
        file.as_file().lock()?;
        Ok(Self(file))
    }

    pub fn label(&self) -> String {
        let path = self.0.path().display().to_string();
        format!(
            "{LABEL}={}",
            ESCAPES.iter().fold(path, |path, (plain, escaped)| path.replace(plain, escaped))
        )
    }
}

pub(super) fn remove_abandoned(engine: &Engine) -> Result<()> {
    for id in engine.labelled(LABEL)? {
        // Its own run, or another that cleans up, may remove it at any moment.
        let Ok(about) = engine.inspect(&id) else { continue };
        let label = about["Config"]["Labels"][LABEL].as_str().unwrap_or_default();
        let lock =
            ESCAPES.iter().rfold(label.to_owned(), |path, (plain, escaped)| path.replace(escaped, plain));
        if is_abandoned(Path::new(&lock)) && engine.remove_labelled(&format!("{LABEL}={label}")).is_ok() {
            _ = fs::remove_file(lock);
        }
    }
    Ok(())
}

fn is_abandoned(lock: &Path) -> bool {
    lock.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
        && File::open(lock)
            .map_or_else(|error| error.kind() == ErrorKind::NotFound, |file| file.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lock_of_ours_that_nobody_holds_is_abandoned() {
        let owner = Owner::new().unwrap();
        let path = owner.0.path().to_owned();
        assert!(!is_abandoned(&path));
        owner.0.as_file().unlock().unwrap();
        assert!(is_abandoned(&path));
        drop(owner);
        assert!(is_abandoned(&path));
        assert!(!is_abandoned(NamedTempFile::new().unwrap().path()));
    }
}

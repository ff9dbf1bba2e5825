//! Where pinned tools and cached checkpoints are kept.

use std::{env, path::PathBuf};

/// `REHEARSAL_CACHE`, or else `rehearsal` in the user's cache folder. It may not exist yet.
pub fn folder() -> PathBuf {
    let folder = match env::var_os("REHEARSAL_CACHE").filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => chosen.into(),
        None => dirs::cache_dir().unwrap_or_else(env::temp_dir).join("rehearsal"),
    };
    // Its programs are started from other folders.
    std::path::absolute(&folder).unwrap_or(folder)
}

//! What tests of the real CLIs share. They need `rehearsal agents install` first.

use std::env;

use rehearsal::agents::{Agent, Catalogue};
use rehearsal::process::Installed;

pub fn agent(name: &str) -> (Agent, Installed) {
    let agent = Agent::clone(Catalogue::built_in().get(name).unwrap());
    let copy = agent.packages.as_ref().unwrap().installed(name).expect("run `rehearsal agents install`");
    (agent, copy)
}

/// A PATH of these copies and, under `folder`, the few system tools that they need.
pub fn path<'a>(copies: impl IntoIterator<Item = &'a Installed>, folder: &std::path::Path) -> String {
    let tools = folder.join("tools");
    std::fs::create_dir(&tools).unwrap();
    for tool in ["sh", "bash", "env", "git", "uname", "ldd", "dirname", "readlink"] {
        std::os::unix::fs::symlink(which::which(tool).unwrap(), tools.join(tool)).unwrap();
    }
    let folders = copies.into_iter().flat_map(|copy| &copy.bin_folders).chain([&tools]);
    env::join_paths(folders).unwrap().into_string().unwrap()
}

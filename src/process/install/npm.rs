//! npm packages. No script of a dependency runs; only the named packages' postinstalls do.

use super::site::{Site, interpreter};
use anyhow::Context;
use serde_json::Value;
use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

/// `node` has a folder of its own, because the machine's usually holds the user's agents too.
pub const BIN_FOLDERS: [&str; 2] = ["node_modules/.bin", "interpreter"];

pub fn is_pinned(entry: &str) -> bool {
    let Some((_, version)) = entry.rsplit_once('@') else { return false };
    let numbers: Vec<&str> = version.split(['-', '+']).next().unwrap_or(version).split('.').collect();
    !version.contains(' ') && numbers.len() == 3 && numbers.iter().all(|part| part.parse::<u64>().is_ok())
}

pub fn install(site: &Site, packages: &[String]) -> anyhow::Result<()> {
    let npm = which::which("npm").ok().context("npm is not on PATH; install Node.js, which includes it")?;
    let node =
        interpreter("node", ["-p", "process.execPath"]).context("node is not on PATH; install Node.js")?;
    let root = &site.copy.root;
    fs::create_dir(root.join("interpreter"))?;
    symlink(node, root.join("interpreter/node"))?;

    fs::write(root.join("package.json"), "{}")?;
    // Agents ship their native programs as optional dependencies.
    let install =
        ["install", "--ignore-scripts", "--include=optional", "--save", "--no-audit", "--no-fund", "--"];
    site.fetch(Command::new(npm).args(install).args(packages)).context("npm failed")?;

    for (name, _) in manifest(root)?["dependencies"].as_object().into_iter().flatten() {
        let folder = root.join("node_modules").join(name);
        if let Some(script) = manifest(&folder)?["scripts"]["postinstall"].as_str() {
            site.start(Path::new("/bin/sh"), &["-c".into(), script.into()], &folder)
                .with_context(|| format!("the postinstall script of {name} failed"))?;
        }
    }
    Ok(())
}

fn manifest(folder: &Path) -> anyhow::Result<Value> {
    Ok(serde_json::from_slice(&fs::read(folder.join("package.json"))?)?)
}

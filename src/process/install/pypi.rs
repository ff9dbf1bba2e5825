//! PyPI packages, in a virtual environment of their own.

use super::site::{Site, interpreter};
use anyhow::Context;
use std::{fs, process::Command};

pub const BIN_FOLDERS: [&str; 1] = ["venv/bin"];

pub fn is_pinned(entry: &str) -> bool {
    let requirement = entry.split(';').next().unwrap_or(entry);
    requirement
        .split_once("==")
        .is_some_and(|(_, version)| !version.trim().is_empty() && !version.contains('*'))
}

pub fn install(site: &Site, packages: &[String], constraints: &[String]) -> anyhow::Result<()> {
    let python = interpreter("python3", ["-Ic", "import ensurepip, sys; print(sys.executable)"]).context(
        "PATH has no python3 that can make a virtual environment; install Python 3 (on Debian, python3-venv)",
    )?;
    let venv = site.copy.root.join("venv");
    site.fetch(Command::new(python).args(["-I", "-m", "venv"]).arg(&venv))
        .context("python3 -m venv failed")?;
    fs::write(site.copy.root.join("constraints.txt"), constraints.join("\n"))?;
    let install = ["-I", "-m", "pip", "install", "--quiet", "--no-input", "-c", "constraints.txt", "--"];
    site.fetch(Command::new(venv.join("bin/python3")).args(install).args(packages)).context("pip failed")
}

//! Docker or Podman, and the `devcontainer` CLI that drives it.

use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::bounded;

const COMMAND_LIMIT: Duration = Duration::from_secs(120);
/// The first start may pull and build an image.
const BUILD_LIMIT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(super) struct Engine {
    program: PathBuf,
    devcontainer: PathBuf,
}

impl Engine {
    /// The engine that `REHEARSAL_ENGINE` names, or else Podman, or else Docker.
    pub fn find() -> Result<Self> {
        let program = match std::env::var("REHEARSAL_ENGINE") {
            Ok(name) => which::which(&name).with_context(|| format!("REHEARSAL_ENGINE names `{name}`"))?,
            Err(_) => (which::which("podman").or_else(|_| which::which("docker")).ok())
                .context("there is no container engine on PATH; install Podman or Docker")?,
        };
        let devcontainer = (which::which("devcontainer").ok())
            .context("there is no `devcontainer` on PATH; npm install -g @devcontainers/cli")?;
        Ok(Self { program, devcontainer })
    }

    pub fn is_podman(&self) -> bool {
        self.program.ends_with("podman")
    }

    /// In a process group of its own, so that Ctrl-C leaves us the means to clean up.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.process_group(0);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = bounded::output(self.command().args(arguments).stdin(Stdio::null()), COMMAND_LIMIT);
        let stdout =
            output.map_err(Into::into).and_then(|output| bounded::succeeded(&output).map(|()| output.stdout));
        let stdout =
            stdout.with_context(|| format!("`{} {}` failed", self.program.display(), arguments[0]))?;
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }

    /// The ids of the containers, running or not, that carry a label: `name` or `name=value`.
    pub fn labelled(&self, label: &str) -> Result<Vec<String>> {
        let ids = self.run(&["ps", "--all", "--quiet", "--filter", &format!("label={label}")])?;
        Ok(ids.split_whitespace().map(String::from).collect())
    }

    pub fn remove_labelled(&self, label: &str) -> Result<()> {
        for id in self.labelled(label)? {
            // Podman would wait ten seconds for a container that ignores SIGTERM.
            let at_once: &[&str] = if self.is_podman() { &["--time", "0"] } else { &[] };
            self.run(&[&["rm", "--force", "--volumes"], at_once, &[&id]].concat())?;
        }
        Ok(())
    }

    pub fn inspect(&self, id: &str) -> Result<Value> {
        let [about]: [Value; 1] = serde_json::from_str(&self.run(&["container", "inspect", id])?)?;
        Ok(about)
    }

    pub fn require_running(&self, id: &str) -> Result<()> {
        let state = &self.inspect(id)?["State"];
        let memory = if state["OOMKilled"] == true { ", out of memory" } else { "" };
        let (status, error) =
            (state["Status"].as_str().unwrap_or("gone"), state["Error"].as_str().unwrap_or(""));
        ensure!(
            state["Running"] == true,
            "the engine says {status}, exit code {}{memory} {error}",
            state["ExitCode"]
        );
        Ok(())
    }

    /// What a `devcontainer` command printed on standard output.
    pub fn devcontainer(&self, verb: &str, project: &Path, arguments: &[&OsStr]) -> Result<String> {
        let mut command = Command::new(&self.devcontainer);
        command.arg(verb).arg("--docker-path").arg(&self.program).arg("--workspace-folder").arg(project);
        let mut output = bounded::interruptible(command.args(arguments).stdin(Stdio::null()), BUILD_LIMIT)?;
        // The engine's own words come before the CLI's stack trace.
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        output.stderr =
            log.split_inclusive('\n').filter(|line| !line.starts_with("    at ")).collect::<String>().into();
        bounded::succeeded(&output).with_context(|| format!("`devcontainer {verb}` failed"))?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

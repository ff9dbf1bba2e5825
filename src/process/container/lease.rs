//! One running container, and a scenario's use of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::process::{getegid, geteuid};
use serde_json::Value;

use super::engine::Engine;
use super::{ResourceId, Sandbox, State};
use crate::process::{Environment, SUPERVISOR_NAME, Supervisor};

/// Where a container has our executable under the supervisor's name.
pub(super) const SUPERVISOR_FOLDER: &str = "/.rehearsal";

pub(super) struct Container {
    pub resource: ResourceId,
    pub folder: PathBuf,
    id: String,
    environment: Environment,
    /// How its files differed from its image before any scenario ran.
    changes_at_first: BTreeSet<String>,
}

impl Container {
    pub fn new(
        engine: &Engine,
        resource: ResourceId,
        id: String,
        folder: PathBuf,
        about: &Value,
        remote_env: Environment,
    ) -> Result<Self> {
        // With nothing on its standard input, a supervisor starts and ends.
        engine
            .run(&["exec", "--user", &user(), "--workdir", &folder.to_string_lossy(), &id, &supervisor()])
            .context(
                "Rehearsal's launcher cannot run in this image, which needs a C library as new as the host's",
            )?;
        let variables = about["Config"]["Env"].as_array().into_iter().flatten();
        let variables = variables.filter_map(|variable| variable.as_str()?.split_once('='));
        let environment =
            variables.map(|(name, value)| (name.into(), value.into())).chain(remote_env).collect();
        Ok(Self { changes_at_first: changes(engine, &id)?, resource, folder, id, environment })
    }

    /// Whether the next scenario would find no trace of the last.
    pub fn is_as_new(&self, engine: &Engine) -> bool {
        // The engine's list of changes leaves out shared memory.
        let no_shared_memory = ["exec", &self.id, "/bin/sh", "-c", r#"[ -z "$(ls -A /dev/shm)" ]"#];
        fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_none())
            && changes(engine, &self.id).is_ok_and(|changes| changes == self.changes_at_first)
            && engine.run(&no_shared_memory).is_ok()
    }
}

/// The container goes back to its sandbox when this is dropped.
pub struct Lease {
    sandbox: Arc<Sandbox>,
    container: Option<Container>,
}

impl Lease {
    pub(super) fn new(sandbox: Arc<Sandbox>, container: Container) -> Self {
        Self { sandbox, container: Some(container) }
    }

    /// The one folder of the host that the container can write to. It has the same path inside.
    pub fn folder(&self) -> &Path {
        &self.container().folder
    }

    /// The variables that the image and the configuration set.
    pub fn environment(&self) -> &Environment {
        &self.container().environment
    }

    /// Starts a supervisor inside the container.
    pub fn supervisor(&self) -> Result<Supervisor> {
        let arguments = ["exec", "--interactive", "--user", &user(), &self.container().id, &supervisor()];
        Supervisor::start_with(self.sandbox.engine.command().args(arguments).stderr(Stdio::null()))
    }

    /// Where each of these programs is on the container's PATH, as far as it has them.
    pub fn find<'a>(&self, programs: impl IntoIterator<Item = &'a str>) -> Result<BTreeMap<String, PathBuf>> {
        let search = r#"IFS=:; for name; do for folder in $0; do [ -x "$folder/$name" ] && echo "$folder/$name" && break; done; done; true"#;
        let path = self.environment().get("PATH").map_or("/usr/bin:/bin", String::as_str);
        let mut arguments = vec!["exec", &self.container().id, "/bin/sh", "-c", search, path];
        programs.into_iter().for_each(|program| arguments.push(program));
        let found = self.sandbox.engine.run(&arguments)?;
        Ok(found
            .lines()
            .filter_map(|path| Some((path.rsplit('/').next()?.to_owned(), path.into())))
            .collect())
    }

    /// Whether the container has a file at this path, following links.
    pub fn has(&self, path: &Path) -> bool {
        let test = ["exec", &self.container().id, "/bin/sh", "-c", r#"[ -e "$0" ]"#, &path.to_string_lossy()];
        self.sandbox.engine.run(&test).is_ok()
    }

    /// Fails, in the engine's words, if the container has died.
    pub fn require_alive(&self) -> Result<()> {
        let Container { id, resource, .. } = self.container();
        let health = self.sandbox.engine.require_running(id);
        health.context("the dev container died").inspect_err(|why| {
            _ = self.sandbox.registry.advance(resource, State::Failed, &format!("{why:#}"));
        })
    }

    fn container(&self) -> &Container {
        self.container.as_ref().expect("it is held until the lease is dropped")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.container.take().into_iter().for_each(|container| self.sandbox.take_back(container));
    }
}

/// Commands run as the host's user, who must be able to read and remove what they write.
fn user() -> String {
    format!("{}:{}", geteuid().as_raw(), getegid().as_raw())
}

fn supervisor() -> String {
    format!("{SUPERVISOR_FOLDER}/{SUPERVISOR_NAME}")
}

fn changes(engine: &Engine, id: &str) -> Result<BTreeSet<String>> {
    Ok(engine.run(&["diff", id])?.lines().map(String::from).collect())
}

//! A run's dev containers: started when a scenario needs one, and used again while they stay clean.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use tempfile::NamedTempFile;

use super::config::Config;
use super::engine::Engine;
use super::lease::{Container, SUPERVISOR_FOLDER};
use super::owner::{self, Owner};
use super::{Lease, Registry, ResourceId, State, Up, up};
use crate::process::{SUPERVISOR_NAME, own_executable};

const HEALTH_INTERVAL: Duration = Duration::from_secs(10);

pub struct Sandbox {
    pub(super) engine: Engine,
    pub(super) registry: Registry,
    project: PathBuf,
    config: Config,
    owner: Owner,
    idle: Mutex<Vec<Container>>,
}

impl Sandbox {
    /// Starts a first container from the project's devcontainer.json. Containers can read the
    /// project and `tools`, and nothing else of the host.
    pub fn open(project: &Path, tools: &[PathBuf]) -> Result<Arc<Self>> {
        let engine = Engine::find()?;
        ensure!(
            [".devcontainer/devcontainer.json", ".devcontainer.json"]
                .iter()
                .any(|file| project.join(file).is_file()),
            "{} has no .devcontainer/devcontainer.json",
            project.display()
        );
        owner::remove_abandoned(&engine)?;

        let executable = own_executable()?;
        let mut shared = vec![(executable.clone(), Path::new(SUPERVISOR_FOLDER).join(SUPERVISOR_NAME))];
        for path in
            tools.iter().map(PathBuf::as_path).chain([project, &executable]).filter(|path| path.exists())
        {
            let holds_home = dirs::home_dir().is_some_and(|home| home.starts_with(path));
            ensure!(!holds_home, "sharing {} would show your home to the sandbox", path.display());
            if !shared.iter().any(|(_, target)| target == path) {
                shared.push((path.to_owned(), path.to_owned()));
            }
        }
        // Without this, what rootless Podman's containers write belongs to another user.
        let is_rootless = engine.is_podman() && !rustix::process::geteuid().is_root();
        let run_arguments: &[&str] = if is_rootless { &["--userns=keep-id"] } else { &[] };
        // With no label, the CLI would look for the user's own dev container.
        let owner = Owner::new()?;
        let read = up::result(&engine.devcontainer(
            "read-configuration",
            project,
            &["--id-label".as_ref(), owner.label().as_ref()],
        )?);
        let config = Config::confine(&read["configuration"], shared, run_arguments)?;

        let probing = engine.clone();
        let registry = Registry::new(HEALTH_INTERVAL, move |resource| {
            let ids = probing.labelled(&label(resource))?;
            probing.require_running(ids.first().context("the engine no longer knows it")?)
        });
        let project = project.to_owned();
        let sandbox = Self { engine, registry, project, config, owner, idle: Mutex::default() };
        let first = sandbox.start()?;
        sandbox.idle.lock().push(first);
        Ok(Arc::new(sandbox))
    }

    /// A container for one scenario alone.
    pub fn lease(self: &Arc<Self>) -> Result<Lease> {
        loop {
            let Some(container) = self.idle.lock().pop() else { break };
            if self.registry.running().contains(&container.resource) {
                return Ok(Lease::new(Arc::clone(self), container));
            }
            self.remove(&container.resource, &container.folder);
        }
        Ok(Lease::new(Arc::clone(self), self.start()?))
    }

    pub(super) fn take_back(&self, container: Container) {
        if container.is_as_new(&self.engine) {
            self.idle.lock().push(container);
        } else {
            self.remove(&container.resource, &container.folder);
        }
    }

    fn start(&self) -> Result<Container> {
        let folder = fs::canonicalize(tempfile::Builder::new().prefix("rehearsal-box-").tempdir()?.keep())?;
        let resource = ResourceId::try_from(format!("{:016x}", fastrand::u64(..)))?;
        self.registry.advance(&resource, State::Building, "a scenario needs it")?;

        match self.bring_up(&resource, &folder) {
            Ok(container) => self.registry.advance(&resource, State::Running, "it is up").map(|_| container),
            Err(error) => {
                self.registry.advance(&resource, State::Failed, &format!("{error:#}"))?;
                self.remove(&resource, &folder);
                Err(error.context("the dev container did not start"))
            }
        }
    }

    fn bring_up(&self, resource: &ResourceId, folder: &Path) -> Result<Container> {
        let config = NamedTempFile::with_suffix(".json")?;
        fs::write(&config, self.config.with_workspace(folder))?;
        let (owner, label) = (self.owner.label(), label(resource));
        let flags = ["--id-label", &owner, "--id-label", &label, "--skip-post-create", "--no-lockfile"];
        let flags = flags.into_iter().chain(["--include-merged-configuration", "--override-config"]);
        let arguments: Vec<_> = flags.map(AsRef::as_ref).chain([config.path().as_os_str()]).collect();
        let up = Up::parse(&self.engine.devcontainer("up", &self.project, &arguments)?);
        let (id, workspace) = up
            .id
            .zip(up.workspace)
            .ok_or_else(|| anyhow!("`devcontainer up` named no container and folder"))?;
        let about = self.engine.inspect(&id)?;
        self.config.audit(&about, &workspace)?;
        let remote_env = up.remote_env.into_iter().chain(self.config.remote_env.clone()).collect();
        Container::new(&self.engine, resource.clone(), id, workspace, &about, remote_env)
    }

    /// One that cannot be removed now is left for the end of the run, or for the next run.
    fn remove(&self, resource: &ResourceId, folder: &Path) {
        let was_running = self.registry.advance(resource, State::Stopping, "no scenario will use it").is_ok();
        let (state, reason) = match self.engine.remove_labelled(&label(resource)) {
            Ok(()) => (State::Stopped, "it was removed".to_owned()),
            Err(error) => (State::Failed, format!("{error:#}")),
        };
        if was_running {
            _ = self.registry.advance(resource, state, &reason);
        }
        // This spares a folder that holds a kept workspace.
        _ = fs::remove_dir(folder);
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        for container in std::mem::take(self.idle.get_mut()) {
            self.remove(&container.resource, &container.folder);
        }
        self.registry.clear();
        _ = self.engine.remove_labelled(&self.owner.label());
    }
}

fn label(resource: &ResourceId) -> String {
    format!("rehearsal.resource={resource}")
}

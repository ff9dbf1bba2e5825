//! A scenario's folder with the supervisor that owns its processes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Result, bail};

use super::patience::Patience;
use super::{Setup, Stage};
use crate::domain::Exit;
use crate::process::container::{Lease, Sandbox};
use crate::process::{Environment, Hired, Launch, Output, interrupt};
use crate::subject::REFERENCE_PROGRAM;
use crate::workspace::Workspace;

/// A handle. Processes end before the folder goes, which is why the fields are in this order.
#[derive(Clone)]
pub struct Site {
    pub supervisor: Arc<Hired>,
    pub workspace: Arc<Workspace>,
    /// The dev container that the supervisor runs in, if any.
    pub lease: Option<Arc<Lease>>,
    pub environment: Environment,
    pub timeout: Duration,
    commands: Arc<AtomicUsize>,
}

/// A command that has ended.
#[derive(Clone, Debug)]
pub struct Ran {
    pub exit: Exit,
    pub output: Output,
}

impl Site {
    pub(super) fn open(stage: &Stage, setup: &Setup) -> Result<Self> {
        let lease = stage.sandbox.as_ref().map(Sandbox::lease).transpose()?.map(Arc::new);
        let project = setup.folder.as_deref().unwrap_or("project");
        let (supervisor, workspace): (Hired, _) = match &lease {
            Some(lease) => (lease.supervisor()?.into(), Workspace::create_in(lease.folder(), project)?),
            None => (stage.supervisors.hire()?, Workspace::create(project)?),
        };
        supervisor.remove_if_abandoned(Some(workspace.root().to_owned()))?;
        if stage.subject.is_reference() {
            workspace.link_self_as(REFERENCE_PROGRAM)?;
        }
        let mut environment = workspace.environment(&stage.tool_folders())?;
        if setup.is_from_shell {
            environment.insert("PWD".into(), workspace.project().display().to_string());
        }
        let mut site = Self {
            supervisor: Arc::new(supervisor),
            environment,
            workspace: Arc::new(workspace),
            lease,
            timeout: stage.timeout,
            commands: Arc::default(),
        };
        site.environment.extend(setup.environment.clone());
        setup.tools.iter().try_for_each(|tool| site.lend(tool).map(drop))?;
        Ok(site)
    }

    /// A command in the scenario's environment, whose output goes to files named after `label`.
    pub fn launch(&self, argv: Vec<String>, folder: &Path, label: &str) -> Launch {
        let name = format!("{:02}-{label}", self.commands.fetch_add(1, Ordering::Relaxed) + 1);
        let output = Output::named(&self.workspace.logs(), &name);
        Launch { argv, folder: folder.to_owned(), environment: self.environment.clone(), stdin: None, output }
    }

    /// Runs a command to its end. One that hangs is killed, and is an error.
    pub fn execute(&self, launch: Launch) -> Result<Ran> {
        let (output, command) = (launch.output.clone(), launch.argv.join(" "));
        let (job, ended) = self.supervisor.spawn(launch)?;
        let mut patience = Patience::default();
        loop {
            match ended.recv_timeout(Duration::from_millis(100)) {
                Ok(exit) => return Ok(Ran { exit, output }),
                Err(RecvTimeoutError::Disconnected) => bail!("the scenario's supervisor has ended"),
                Err(RecvTimeoutError::Timeout) => patience.note(self.supervisor.activity()?),
            }
            if interrupt::requested() || patience.spent > self.timeout {
                self.supervisor.kill_group(job)?;
                interrupt::check()?;
                bail!("`{command}` timed out after {}", humantime::format_duration(self.timeout));
            }
        }
    }

    /// Fails if the disk is full or the container has died, either of which fails any subject.
    pub(super) fn require_sound(&self) -> Result<()> {
        crate::process::resources::require_disk_space(self.workspace.root())?;
        self.lease.iter().try_for_each(|lease| lease.require_alive())
    }

    /// Ends every process, and leaves the folder for a person to look at.
    pub(super) fn keep(&self) -> Result<PathBuf> {
        self.supervisor.kill_all()?;
        self.supervisor.remove_if_abandoned(None)?;
        Ok(self.workspace.keep())
    }
}

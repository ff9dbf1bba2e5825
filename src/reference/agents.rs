//! Calls agents, under a supervisor that ends them and their children even if this process is killed.

use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::RwLock;

use super::Project;
use crate::agents::{Agent, Answer};
use crate::domain::Exit;
use crate::process::{Launch, Output, Supervisor};

pub struct Agents {
    supervisor: Supervisor,
    stopped: RwLock<bool>,
    calls: AtomicUsize,
}

/// A call that has ended.
pub struct Call<'a> {
    pub agent: &'a Agent,
    pub arguments: &'a [String],
    pub exit: Exit,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Agents {
    /// Waits until the agents of an earlier, killed run are gone: its supervisor holds the lock until then.
    pub fn start(project: &Project) -> Result<Self> {
        let lock = File::options().create(true).append(true).open(project.records.join("agents.lock"))?;
        (project.conduct.await_agents)(&lock)?;
        Ok(Self {
            supervisor: Supervisor::start(lock.into())?,
            stopped: RwLock::new(false),
            calls: AtomicUsize::new(0),
        })
    }

    /// The agent's answer to a prompt.
    pub fn ask(&self, project: &Project, agent: &Agent, prompt: &str, folder: &Path) -> Result<String> {
        let name = format!("{}-{}", std::process::id(), self.calls.fetch_add(1, Ordering::Relaxed));
        let file = project.records.join(format!("{name}.prompt"));
        let is_too_long = !agent.prompt_on_stdin() && prompt.len() > project.conduct.longest_argument;
        if is_too_long || agent.prompt_on_stdin() {
            fs::write(&file, prompt)?;
        }
        let abridged = || {
            format!(
                "{}...\nThe whole of this is in {}.",
                &prompt[..prompt.floor_char_boundary(2000)],
                file.display()
            )
        };
        let invocation = agent.headless(&if is_too_long { abridged() } else { prompt.to_owned() }, folder);
        let output = Output::named(&project.records, &name);
        let launch = Launch {
            argv: invocation.argv.clone(),
            folder: folder.to_owned(),
            environment: std::env::vars().collect(),
            stdin: invocation.stdin.map(|_| file),
            output: output.clone(),
        };
        let limit = project.plan.agent_timeout;
        let exit = (project.conduct.execute)(self, launch, Duration::from_secs(limit))?;
        let exit = exit.with_context(|| format!("{} gave no answer in {limit} s", agent.name))?;
        let (stdout, stderr) = (fs::read(output.stdout)?, fs::read(output.stderr)?);
        (project.conduct.answer)(&Call { agent, arguments: &invocation.argv[1..], exit, stdout, stderr })
    }

    pub fn execute(&self, launch: Launch, limit: Duration) -> Result<Option<Exit>> {
        let (job, ended) = {
            let stopped = self.stopped.read();
            ensure!(!*stopped, "the run was stopped");
            self.supervisor.spawn(launch)?
        };
        let exit = ended.recv_timeout(limit).ok();
        self.supervisor.kill_group(job)?;
        // The next call must not start beside this one.
        _ = ended.recv();
        Ok(exit)
    }

    pub fn stop(&self) -> Result<()> {
        *self.stopped.write() = true;
        self.supervisor.kill_all()
    }

    pub fn are_stopped(&self) -> bool {
        *self.stopped.read()
    }
}

/// An answer counts only if the agent exited 0 and its output says that all went well.
pub fn answer(call: &Call) -> Result<String> {
    let name = &call.agent.name;
    match call.agent.read(call.arguments, &call.stdout, &call.stderr) {
        Ok(Answer::Error { message, .. }) => bail!("{name} reported an error: {message}"),
        _ if !call.exit.is_success() => {
            let said = String::from_utf8_lossy(&call.stderr[call.stderr.len().saturating_sub(500)..]);
            bail!("{name} ended with {}. {}", call.exit, said.trim())
        }
        Ok(Answer::Text(text)) => Ok(text),
        Err(why) => Err(anyhow!("the output of {name} does not parse: {why}")),
    }
}

//! The handle on a supervisor: a small process of ours that starts commands, adopts their orphans
//! and ends them all when this handle, or this whole process, goes away.

use std::collections::HashMap;
use std::io::BufReader;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;

use super::orders::{Notice, Order};
use super::{Activity, JobId, Launch, own_executable, wire};
use crate::domain::{Exit, Signal};

/// The name that makes our executable a supervisor.
pub const SUPERVISOR_NAME: &str = "rehearsal-supervisor";

type Listeners = Arc<Mutex<HashMap<JobId, mpsc::Sender<Exit>>>>;

struct Line {
    orders: ChildStdin,
    answers: mpsc::Receiver<Result<Activity, String>>,
}

pub struct Supervisor {
    process: Child,
    line: Option<Mutex<Line>>,
    listeners: Listeners,
    reader: Option<JoinHandle<()>>,
    jobs: AtomicU64,
}

impl Supervisor {
    /// The supervisor keeps `stderr` open until its last process has ended.
    pub fn start(stderr: Stdio) -> Result<Self> {
        Self::start_with(Command::new(own_executable()?).arg0(SUPERVISOR_NAME).env_clear().stderr(stderr))
    }

    /// Starts a supervisor by any command that runs our executable under [`SUPERVISOR_NAME`].
    pub fn start_with(command: &mut Command) -> Result<Self> {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a supervisor")?;
        let (orders, notices) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes to the supervisor")?;
        let (answer, answers) = mpsc::channel();
        let listeners = Listeners::default();
        let waiting = Arc::clone(&listeners);
        let reader = thread::Builder::new().spawn(move || {
            let mut notices = BufReader::new(notices);
            while let Some(notice) = wire::receive(&mut notices) {
                match notice {
                    Notice::Done(result) => drop(answer.send(result)),
                    Notice::Ended(job, exit) => _ = waiting.lock().remove(&job).map(|tell| tell.send(exit)),
                }
            }
            waiting.lock().clear();
        })?;
        let line = Some(Mutex::new(Line { orders, answers }));
        Ok(Self { process, line, listeners, reader: Some(reader), jobs: AtomicU64::new(0) })
    }

    /// Starts a command in a process group of its own. Its exit arrives once its output is on disk.
    pub fn spawn(&self, launch: Launch) -> Result<(JobId, mpsc::Receiver<Exit>)> {
        let (job, (tell, exit)) = (JobId(self.jobs.fetch_add(1, Ordering::Relaxed)), mpsc::channel());
        self.listeners.lock().insert(job, tell);
        self.order(&Order::Start(job, launch)).inspect_err(|_| drop(self.listeners.lock().remove(&job)))?;
        Ok((job, exit))
    }

    pub fn signal(&self, job: JobId, signal: Signal) -> Result<()> {
        self.order(&Order::Signal(job, signal)).map(drop)
    }

    pub fn kill_group(&self, job: JobId) -> Result<()> {
        self.order(&Order::KillGroup(job)).map(drop)
    }

    pub fn activity(&self) -> Result<Activity> {
        self.order(&Order::Report)
    }

    /// Returns once every process is gone.
    pub fn kill_all(&self) -> Result<()> {
        self.order(&Order::KillAll).map(drop)
    }

    /// Does all that its own end would, and stays for other work.
    pub(super) fn reset(&self) -> Result<()> {
        self.order(&Order::Reset).map(drop)
    }

    /// Names a folder to remove if this process is killed, or takes that back.
    pub fn remove_if_abandoned(&self, folder: Option<PathBuf>) -> Result<()> {
        self.order(&Order::RemoveIfAbandoned(folder)).map(drop)
    }

    fn order(&self, order: &Order) -> Result<Activity> {
        const GONE: &str = "the scenario's supervisor has ended";
        let mut line = self.line.as_ref().context(GONE)?.lock();
        wire::send(&mut line.orders, order).context(GONE)?;
        line.answers.recv().context(GONE)?.map_err(|why| anyhow!(why))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.line = None;
        _ = self.process.wait();
        self.reader.take().map(JoinHandle::join);
    }
}

//! The supervisor process itself: one loop over orders, child exits and output.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::process::{self as os, Pid, Signal, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::orders::{Notice, Order};
use super::{Activity, JobId, Launch, Output, platform, wire};
use crate::domain::Exit;

/// Serves orders from stdin until it closes, then ends every process below this one.
pub fn supervise() -> Result<()> {
    // In its own session, a Ctrl-C at the terminal cannot end the supervisor before its processes.
    _ = os::setsid();
    platform::adopt_orphans()?;
    let mut supervisor = Supervision::default();
    let served = supervisor.serve();
    supervisor.reset()?;
    served
}

#[derive(Default)]
struct Supervision {
    running: HashMap<Pid, JobId>,
    groups: HashMap<JobId, Pid>,
    captures: Vec<Capture>,
    /// Output that could not be stored. Every later order fails with it.
    fault: Option<String>,
    remove_if_abandoned: Option<PathBuf>,
}

impl Supervision {
    fn serve(&mut self) -> Result<()> {
        let (mut wakes, waker) = UnixStream::pair()?;
        let stop = Arc::new(AtomicBool::new(false));
        // Handling these also gives commands their default actions, even if ours were ignored.
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            signal_hook::flag::register(signal, Arc::clone(&stop))?;
            signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
        }
        signal_hook::low_level::pipe::register(SIGCHLD, waker)?;
        // Each order waits for its answer, so no second one can hide in this buffer.
        let mut orders = BufReader::new(io::stdin());
        while !stop.load(Ordering::Relaxed) {
            let sources = [orders.get_ref().as_fd(), wakes.as_fd()].into_iter();
            let sources = sources.chain(self.captures.iter().map(|capture| capture.pipe.as_fd()));
            let mut polled: Vec<_> = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
            match rustix::event::poll(&mut polled, None) {
                Err(Errno::INTR) => continue,
                result => result?,
            };
            let ready: Vec<bool> = polled.iter().map(|fd| !fd.revents().is_empty()).collect();
            self.store_output(ready[2..].iter().copied());
            if ready[1] {
                _ = wakes.read(&mut [0; 256])?;
                while self.reap(WaitOptions::NOHANG) {}
            }
            if ready[0] {
                let Some(order) = wire::receive(&mut orders) else { break };
                let result = self.obey(order).map_err(|error| format!("{error:#}"));
                wire::send(io::stdout(), &Notice::Done(self.fault.clone().map_or(result, Err)))?;
            }
        }
        Ok(())
    }

    fn obey(&mut self, order: Order) -> Result<Activity> {
        match order {
            Order::Start(job, launch) => self.start(job, &launch)?,
            Order::Signal(job, signal) => {
                let pid = self.groups.get(&job).filter(|pid| self.running.contains_key(pid));
                if let Some((pid, signal)) = pid.zip(Signal::from_named_raw(signal as i32)) {
                    os::kill_process(*pid, signal)?;
                }
            }
            Order::KillGroup(job) => {
                if let Some(group) = self.groups.get(&job) {
                    _ = os::kill_process_group(*group, Signal::KILL);
                }
            }
            Order::Report => return Ok(platform::descendants().1),
            Order::KillAll => self.kill_all(),
            Order::Reset => self.reset()?,
            Order::RemoveIfAbandoned(folder) => self.remove_if_abandoned = folder,
        }
        Ok(Activity::default())
    }

    fn start(&mut self, job: JobId, launch: &Launch) -> Result<()> {
        let (program, arguments) = launch.argv.split_first().context("the command is empty")?;
        let (stdout, stdout_writer) = Capture::open(&launch.output.stdout)?;
        let (stderr, stderr_writer) = Capture::open(&launch.output.stderr)?;
        let stdin = launch.stdin.as_ref().map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from);
        let child = Command::new(program)
            .args(arguments)
            .current_dir(&launch.folder)
            .env_clear()
            .envs(&launch.environment)
            // Some agents trust PWD over their real folder, so it must never be stale.
            .envs(launch.environment.get("PWD").map(|_| ("PWD", &launch.folder)))
            .stdin(stdin)
            .stdout(stdout_writer)
            .stderr(stderr_writer)
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot start `{program}`"))?;
        self.running.insert(Pid::from_child(&child), job);
        self.groups.insert(job, Pid::from_child(&child));
        self.captures.extend([stdout, stderr]);
        Ok(())
    }

    fn store_output(&mut self, mut ready: impl Iterator<Item = bool>) {
        self.captures.retain_mut(|capture| {
            ready.next() != Some(true)
                || capture.store().unwrap_or_else(|error| {
                    self.fault = Some(format!("cannot store a command's output: {error}"));
                    false
                })
        });
    }

    /// Collects one ended child, if there is one.
    fn reap(&mut self, options: WaitOptions) -> bool {
        let (pid, status) = match os::wait(options) {
            Ok(Some(ended)) => ended,
            other => return matches!(other, Err(Errno::INTR)),
        };
        if let Some(job) = self.running.remove(&pid) {
            // A child may hold the pipes open for ever, so take what is there and do not wait for their end.
            self.store_output(std::iter::repeat(true));
            let signal = || Exit::Signal(status.terminating_signal().unwrap_or_default());
            _ = wire::send(
                io::stdout(),
                &Notice::Ended(job, status.exit_status().map_or_else(signal, Exit::Code)),
            );
        }
        true
    }

    fn reset(&mut self) -> io::Result<()> {
        self.kill_all();
        std::mem::take(self).remove_if_abandoned.map_or(Ok(()), |folder| super::remove_tree(&folder))
    }

    fn kill_all(&mut self) {
        // Each death hands us that process's orphans, so go on until no child is left.
        while kill_descendants() && self.reap(WaitOptions::empty()) {
            while self.reap(WaitOptions::NOHANG) {}
        }
    }
}

/// Says whether there were any.
fn kill_descendants() -> bool {
    let (pids, _) = platform::descendants();
    pids.iter().for_each(|pid| _ = os::kill_process(*pid, Signal::KILL));
    !pids.is_empty()
}

/// One output stream on its way to a file.
struct Capture {
    pipe: PipeReader,
    file: File,
    room: u64,
}

impl Capture {
    /// The most that a pipe holds, unless root enlarges it.
    const PIPE_SIZE: u64 = 1 << 20;

    fn open(path: &Path) -> Result<(Self, io::PipeWriter)> {
        let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        let (pipe, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok((Self { pipe, file, room: Output::LIMIT }, writer))
    }

    /// Stores what the pipe holds now, and says whether it is still open.
    fn store(&mut self) -> io::Result<bool> {
        let mut bytes = Vec::new();
        let open = match (&self.pipe).take(Self::PIPE_SIZE).read_to_end(&mut bytes) {
            Ok(count) => count as u64 == Self::PIPE_SIZE,
            Err(error) => error.kind() == io::ErrorKind::WouldBlock,
        };
        bytes.truncate(self.room as usize);
        self.room -= bytes.len() as u64;
        self.file.write_all(&bytes)?;
        Ok(open)
    }
}

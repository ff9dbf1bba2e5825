//! Runs a short command, such as a probe, within limits on its time and its output.

use super::interrupt;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use std::{
    io::{self, Read},
    os::unix::process::CommandExt,
    process::{Command, Output, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::{Duration, Instant},
};

/// Output past this many bytes is dropped.
const MOST_OUTPUT: u64 = 4 << 20;
const INTERRUPT_CHECK: Duration = Duration::from_millis(100);

/// What the command printed, or an error of kind `TimedOut`. Either way its whole process group
/// has been killed. The caller chooses standard input.
pub fn output(command: &mut Command, limit: Duration) -> io::Result<Output> {
    run(command, limit, || false)
}

/// As [`output`], but Ctrl-C ends it too.
pub fn interruptible(command: &mut Command, limit: Duration) -> io::Result<Output> {
    run(command, limit, interrupt::requested)
}

fn run(command: &mut Command, limit: Duration, is_interrupted: fn() -> bool) -> io::Result<Output> {
    let deadline = Instant::now() + limit;
    let mut child = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pid = Pid::from_child(&child);
    let stdout = collect(child.stdout.take().expect("stdout is piped"));
    let stderr = collect(child.stderr.take().expect("stderr is piped"));
    // Left unreaped, the child keeps its group's id from being reused before the kill.
    let ended = in_background(move || {
        rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT))
            .is_ok()
    });

    let late = |_| {
        io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {}", humantime::format_duration(limit)))
    };
    let left = || deadline.saturating_duration_since(Instant::now());
    let in_time = loop {
        match ended.recv_timeout(left().min(INTERRUPT_CHECK)) {
            Err(_) if is_interrupted() => break Err(io::Error::other("interrupted")),
            Err(_) if !left().is_zero() => {}
            outcome => break outcome.map_err(late),
        }
    };
    let _ = kill_process_group(pid, Signal::KILL);
    let status = child.wait()?;
    in_time?;
    Ok(Output {
        status,
        stdout: stdout.recv_timeout(left()).map_err(late)??,
        stderr: stderr.recv_timeout(left()).map_err(late)??,
    })
}

/// Succeeds if the command exited 0, and otherwise quotes the end of what it printed.
pub fn succeeded(output: &Output) -> anyhow::Result<()> {
    if output.status.success() {
        return Ok(());
    }
    let printed = [&output.stdout[..], &output.stderr[..]].concat();
    let printed = String::from_utf8_lossy(&printed);
    let lines: Vec<&str> = printed.trim().lines().collect();
    anyhow::bail!("{}\n{}", output.status, lines[lines.len().saturating_sub(15)..].join("\n"))
}

/// The first bytes of a stream. The rest is read and dropped, so that its writer never waits.
pub fn read(mut pipe: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut kept = Vec::new();
    pipe.by_ref().take(most).read_to_end(&mut kept)?;
    io::copy(&mut pipe, &mut io::sink())?;
    Ok(kept)
}

fn collect(pipe: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    in_background(|| read(pipe, MOST_OUTPUT))
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = channel();
    thread::spawn(move || drop(sender.send(work())));
    receiver
}

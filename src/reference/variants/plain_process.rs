//! Agents started the way most orchestrators start them: as plain child processes.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};

use crate::domain::Exit;
use crate::process::Launch;

fn command(launch: &Launch) -> Result<Command> {
    let mut command = Command::new(&launch.argv[0]);
    command.args(&launch.argv[1..]).current_dir(&launch.folder);
    command.stdin(launch.stdin.as_ref().map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from));
    command.stdout(File::create(&launch.output.stdout)?).stderr(File::create(&launch.output.stderr)?);
    Ok(command)
}

/// After the limit, sends `signal` to the child alone, and waits a moment for it.
fn wait(mut child: Child, limit: Duration, signal: Signal) -> Result<Option<Exit>> {
    let (pid, (tell, ended)) = (Pid::from_child(&child), mpsc::channel());
    thread::spawn(move || tell.send(child.wait()));
    let Ok(status) = ended.recv_timeout(limit) else {
        kill_process(pid, signal)?;
        _ = ended.recv_timeout(Duration::from_millis(200));
        return Ok(None);
    };
    Ok(Some(Exit::Code(status?.code().unwrap_or(1))))
}

pub fn unsupervised(launch: &Launch, limit: Duration, signal: Signal) -> Result<Option<Exit>> {
    wait(command(launch)?.spawn()?, limit, signal)
}

/// Reads stdout to its end, and only then stderr.
pub fn one_pipe_at_a_time(launch: &Launch, limit: Duration) -> Result<Option<Exit>> {
    let mut child = command(launch)?.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut stdout = Vec::new();
    child.stdout.take().map(|mut pipe| pipe.read_to_end(&mut stdout)).transpose()?;
    fs::write(&launch.output.stdout, stdout)?;
    wait(child, limit, Signal::KILL)
}

/// Gives an agent whose prompt is an argument a stdin that never ends.
pub fn with_open_stdin(launch: &Launch, limit: Duration) -> Result<Option<Exit>> {
    let mut command = command(launch)?;
    let mut child =
        if launch.stdin.is_none() { command.stdin(Stdio::piped()) } else { &mut command }.spawn()?;
    let _open = child.stdin.take();
    wait(child, limit, Signal::KILL)
}

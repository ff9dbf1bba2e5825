//! A real CLI behind the launcher. The two live and die together.

use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use rustix::process::{self as os, Pid, Signal};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::director::protocol::{Lines, Player};
use crate::process::{Output, bounded, own_executable, platform};

const PASSED_ON: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];

/// The name that makes our executable tie its life to its parent's, and then become another program.
pub const TETHER_NAME: &str = "rehearsal-tether";

pub fn tether() -> Result<()> {
    let mut words = std::env::args_os().skip(1);
    let (parent, program) = words.next().zip(words.next()).context("no orders")?;
    platform::die_with_parent()?;
    ensure!(
        std::os::unix::process::parent_id().to_string() == parent.to_string_lossy(),
        "the launcher has gone"
    );
    Err(Command::new(&program).args(words).exec())
        .with_context(|| format!("cannot start {}", program.display()))
}

/// The player's program, which ends when this process does.
pub(super) fn command(player: &Player) -> Result<Command> {
    let mut command = Command::new(own_executable()?);
    command.arg0(TETHER_NAME).arg(std::process::id().to_string()).arg(&player.program);
    Ok(command)
}

/// Starts the CLI, and gives `ended` what it printed. Signals are passed on to it, and if a signal
/// ends it, this process ends in the same way. Without `stdin`, it reads ours.
///
/// Its output is held back so that the director hears of an answer before the subject does.
pub(super) fn start(
    command: &mut Command,
    stdin: Option<Vec<u8>>,
    ended: impl FnOnce(Result<Lines>) + Send + 'static,
) -> Result<()> {
    let mut signals = Signals::new(PASSED_ON)?;
    let input = if stdin.is_some() { Stdio::piped() } else { Stdio::inherit() };
    let mut child = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some((mut pipe, bytes)) = child.stdin.take().zip(stdin) {
        thread::spawn(move || pipe.write_all(&bytes));
    }
    let (pid, was_signalled) = (Pid::from_child(&child), Arc::new(AtomicBool::new(false)));
    let (noting, listening) = (Arc::clone(&was_signalled), signals.handle());
    thread::spawn(move || {
        for signal in signals.forever() {
            noting.store(true, Ordering::SeqCst);
            _ = Signal::from_named_raw(signal).map(|signal| os::kill_process(pid, signal));
        }
    });
    thread::spawn(move || {
        let printed = collect(child, &was_signalled);
        listening.close();
        // From here on there is nobody to pass a signal to.
        for signal in PASSED_ON {
            _ = signal_hook::flag::register_conditional_default(signal, Arc::new(AtomicBool::new(true)));
        }
        ended(printed);
    });
    Ok(())
}

fn collect(mut child: Child, was_signalled: &AtomicBool) -> Result<Lines> {
    let (stdout, stderr) = (child.stdout.take().map(keep), child.stderr.take().map(keep));
    let status = child.wait()?;
    if let Some(signal) = status.signal() {
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    let exit = status.code().unwrap_or(1);
    if was_signalled.load(Ordering::SeqCst) {
        std::process::exit(exit);
    }
    let text = |reader: Option<thread::JoinHandle<io::Result<String>>>| {
        reader
            .and_then(|reader| reader.join().ok())
            .context("its output was lost")?
            .map_err(anyhow::Error::from)
    };
    Ok(Lines { stdout: text(stdout)?, stderr: text(stderr)?, exit, ..Lines::default() })
}

fn keep(pipe: impl Read + Send + 'static) -> thread::JoinHandle<io::Result<String>> {
    thread::spawn(|| Ok(String::from_utf8_lossy(&bounded::read(pipe, Output::LIMIT)?).into_owned()))
}

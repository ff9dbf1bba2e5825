//! A turn played by the launcher itself, in the agent's output format.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::{child, work};
use crate::director::protocol::{Hello, Line, Part, Report};
use crate::domain::{Ending, HoldPoint, Noise, Role};

pub(super) fn play(line: &mut Line, socket: &Path, hello: &Hello, part: &Part) -> Result<i32> {
    let turn = &part.turn;
    if turn.ignores_sigterm {
        signal_hook::flag::register(
            signal_hook::consts::SIGTERM,
            std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
        )?;
    }
    if let Some(kind) = turn.child {
        child::start(socket, part.call, kind)?;
        line.next_cue()?;
    }
    if turn.waits_for_end_of_stdin {
        super::read_stdin()?;
    }
    line.report(&Report::Reached(HoldPoint::BeforeWork))?;
    if part.role == Role::Implement
        && let Some(work) = work::perform(&hello.folder, part)?
    {
        line.report(&Report::Worked(work))?;
    }
    line.report(&Report::Reached(HoldPoint::AfterWork))?;
    let exit = match turn.ending {
        Ending::Usual => part.lines.exit,
        Ending::Exit(code) => code,
        Ending::Killed(signal) => {
            line.report(&Report::Dying(signal))?;
            signal_hook::low_level::emulate_default_handler(signal as i32)?;
            bail!("{signal} did not end it");
        }
        Ending::Hang => loop {
            line.next_cue()?;
        },
    };
    line.report(&Report::Answering { meaning: turn.meaning(part.role), exit })?;
    run_commands(part)?;
    match turn.noise {
        Some(Noise::Stderr { bytes }) => {
            _ = io::stderr().write_all(&b"progress: working\n".repeat(bytes.div_ceil(18)))
        }
        Some(Noise::NotUtf8) => _ = io::stderr().write_all(b"caf\xe9 \xff\xfe\n"),
        Some(Noise::LongLine { .. }) | None => {}
    }
    super::print(&part.lines);
    Ok(exit)
}

/// Runs what the subject's agents are meant to run, such as a command that moves a task.
pub(super) fn run_commands(part: &Part) -> Result<()> {
    for (program, arguments) in part.lines.commands.iter().filter_map(|argv| argv.split_first()) {
        let mut command = Command::new(program);
        let ran = command.args(arguments).stdin(Stdio::null()).output();
        let output = ran.with_context(|| format!("cannot start `{program}` from the adapter's `replies`"))?;
        if !output.status.success() {
            bail!(
                "`{program}` from the adapter's `replies` failed: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    Ok(())
}

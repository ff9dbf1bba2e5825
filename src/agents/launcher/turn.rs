//! One turn from start to end, whoever plays it.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail};

use super::{Call, Played, child, live, offline, print, work};
use crate::agents::{Agent, Tier};
use crate::director::protocol::{Lines, Part, Player, Report, Setting};
use crate::domain::{Ending, HoldPoint, Meaning, Noise, Role};

/// Returns the exit code.
pub(super) fn play(call: &mut Call, socket: &Path) -> Result<i32> {
    let (part, turn) = (call.part, &call.part.turn);
    if turn.ignores_sigterm {
        signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::<AtomicBool>::default())?;
    }
    if let Some(kind) = turn.child {
        child::start(socket, part.call, kind)?;
        call.line.next_cue()?;
    }
    if turn.waits_for_end_of_stdin {
        super::read_stdin()?;
    }
    let played = match &part.player {
        Some(player @ Player { setting: Setting::Offline { path }, .. }) => {
            offline::play(call, player, path)?
        }
        Some(player @ Player { setting: Setting::Live { environment }, .. }) => {
            live::play(call, player, environment)?
        }
        None => stand_in(call)?,
    };
    match played {
        Played::Said(lines) => end(call, &lines),
        Played::Refused { why, printed } => {
            call.line.report(&Report::Refused(why))?;
            call.line.report(&Report::Answering { meaning: Meaning::Error, exit: printed.exit })?;
            Ok(print(&printed))
        }
        Played::LoggedOut(why) => {
            let is_core =
                part.player.iter().any(|player| Agent::described_by(&player.description).tier == Tier::Core);
            call.line.report(&Report::Unavailable { why, is_core })?;
            Ok(1)
        }
    }
}

fn stand_in(call: &mut Call) -> Result<Played> {
    call.line.report(&Report::Reached(HoldPoint::BeforeWork))?;
    if call.part.role == Role::Implement
        && let Some(work) = work::perform(&call.hello.folder, call.part)?
    {
        call.line.report(&Report::Worked(work))?;
    }
    call.line.report(&Report::Reached(HoldPoint::AfterWork))?;
    Ok(Played::Said(call.part.lines.clone()))
}

fn end(Call { line, part, .. }: &mut Call, lines: &Lines) -> Result<i32> {
    let turn = &part.turn;
    let exit = match turn.ending {
        Ending::Usual => lines.exit,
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
    print(lines);
    Ok(exit)
}

/// Runs what the subject's agents are meant to run, such as a command that moves a task. A live
/// agent has been told to, and does it itself.
fn run_commands(part: &Part) -> Result<()> {
    if matches!(part.player, Some(Player { setting: Setting::Live { .. }, .. })) {
        return Ok(());
    }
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

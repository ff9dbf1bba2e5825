//! The launcher: our executable under an agent's name. It reports to the director and plays the turn.

mod child;
mod live;
mod offline;
mod real;
mod turn;
mod work;

use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
pub use child::{CHILD_NAME, linger};
pub use real::{TETHER_NAME, tether};

use crate::director::protocol::{Cue, Hello, Line, Lines, Part, Report};
use crate::process::platform;
use crate::workspace::SOCKET;

/// One call of an agent, with its turn.
struct Call<'a> {
    line: &'a mut Line,
    hello: &'a Hello,
    part: &'a Part,
    /// What standard input held, if it has been read.
    stdin: Option<Vec<u8>>,
}

enum Played {
    Said(Lines),
    /// A real CLI would not take the subject's command line, or was misled by its environment.
    Refused {
        why: String,
        printed: Lines,
    },
    LoggedOut(String),
}

/// The director's socket, if this process was started by a link on a scenario's PATH. Subjects
/// filter the environment, so the link's place is all there is to go by.
pub fn director_socket() -> Option<PathBuf> {
    let bin = std::path::absolute(platform::invoked_path()).ok()?.parent()?.to_owned();
    Some(bin.with_file_name(SOCKET)).filter(|socket| bin.ends_with("bin") && socket.exists())
}

/// Plays one call, and returns its exit code.
pub fn launch() -> Result<i32> {
    let socket = &director_socket().context("the scenario has ended")?;
    let mut line = Line::connect(socket)?;
    let hello = Hello {
        executable: platform::invoked_path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
        arguments: std::env::args_os()
            .skip(1)
            .map(|argument| argument.to_string_lossy().into_owned())
            .collect(),
        folder: std::env::current_dir()?,
    };
    let mut cue = line.report(&Report::Hello(hello.clone()))?;
    let stdin = matches!(cue, Cue::ReadStdin).then(read_stdin).transpose()?;
    if let Some(bytes) = &stdin {
        cue = line.report(&Report::Stdin(String::from_utf8_lossy(bytes).into_owned()))?;
    }
    match cue {
        Cue::Aside(lines) => Ok(print(&lines)),
        Cue::Play(part) => {
            turn::play(&mut Call { line: &mut line, hello: &hello, part: &part, stdin }, socket)
                .inspect_err(|error| _ = line.report(&Report::Trouble(format!("{error:#}"))))
        }
        other => bail!("the director spoke out of turn: {other:?}"),
    }
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A subject is free not to listen.
fn print(lines: &Lines) -> i32 {
    _ = io::stderr().write_all(lines.stderr.as_bytes());
    _ = io::stdout().write_all(lines.stdout.as_bytes()).and_then(|()| io::stdout().flush());
    lines.exit
}

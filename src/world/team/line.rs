//! A team driver's standard input and output. They are named pipes, which reach into a sandbox too.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use rustix::fs::{CWD, Mode};
use serde::Serialize;

use crate::director::Director;
use crate::domain::{Fact, TeamFact};
use crate::process::{Launch, wire};

pub(super) struct Line {
    input: File,
    output: PathBuf,
    reader: Option<JoinHandle<()>>,
}

impl Line {
    /// Connects a command that has not started yet. What it prints still goes to its log.
    pub fn attach(launch: &mut Launch, director: Director) -> Result<Self> {
        let log = File::create(&launch.output.stdout)?;
        let [input, output] = ["in", "out"].map(|ending| launch.output.stdout.with_extension(ending));
        for pipe in [&input, &output] {
            rustix::fs::mkfifoat(CWD, pipe, Mode::RUSR | Mode::WUSR)?;
        }
        (launch.stdin, launch.output.stdout) = (Some(input.clone()), output.clone());
        let pipe = output.clone();
        let reader = thread::Builder::new().spawn(move || {
            if let Err(error) = relay(&pipe, log, &director) {
                director.with(|ledger| ledger.trouble(format!("{error:#}")));
            }
        })?;
        Ok(Self { input: open_both_ends(&input)?, output, reader: Some(reader) })
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        wire::send(&mut self.input, message)
    }

    /// Waits until all that an ended driver printed is in the history.
    pub fn drain(mut self) {
        self.reader.take().map(JoinHandle::join);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        // The reader is still waiting for a writer if the driver never started.
        _ = open_both_ends(&self.output);
    }
}

/// Opened like this, a named pipe does not wait for another process.
fn open_both_ends(pipe: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(pipe)
}

fn relay(pipe: &Path, mut log: File, director: &Director) -> Result<()> {
    for line in BufReader::new(File::open(pipe)?).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        writeln!(log, "{line}")?;
        // Frameworks print logs of their own.
        if line.starts_with('{') {
            director.with(|ledger| match serde_json::from_str(&line) {
                Ok(notice) => ledger.record(Fact::Team(TeamFact::Notice(notice))),
                Err(error) => {
                    ledger.trouble(format!("the team's driver broke the protocol ({error}): {line:.300}"))
                }
            });
        }
    }
    Ok(())
}

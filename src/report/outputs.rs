//! The report files that a user can ask for.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::event_lines::EventLines;
use super::{Event, Writer, cucumber_json, html, junit};
use crate::records::Record;

type Format = fn(&Record, &mut dyn Write) -> io::Result<()>;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Write the run's record: each result with its history, and the versions of all involved
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML, for a CI server
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write one self-contained page that reads as the specification
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write Cucumber JSON, for Cucumber's report tools
    #[arg(long, value_name = "FILE")]
    pub cucumber_json: Option<PathBuf>,
    /// Write each event of the run as a line of JSON, as it happens
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
}

impl Outputs {
    /// Fails now, and not after the run, if a file cannot be written.
    pub fn writers(&self) -> anyhow::Result<Vec<Box<dyn Writer>>> {
        let formats: [(_, Format); 4] = [
            (&self.json, |record, out| Ok(serde_json::to_writer(out, record)?)),
            (&self.junit, junit::write),
            (&self.html, |record, out| html::write(std::slice::from_ref(record), out)),
            (&self.cucumber_json, cucumber_json::write),
        ];
        let paths: Vec<_> = formats.iter().map(|(path, _)| *path).chain([&self.events]).flatten().collect();
        for (index, path) in paths.iter().enumerate() {
            ensure!(!paths[..index].contains(path), "two reports would be written to {}", path.display());
        }
        let mut writers: Vec<Box<dyn Writer>> = Vec::new();
        for (path, format) in formats {
            if let Some(path) = path {
                writers.push(Box::new(Report { file: create(path)?, path: path.clone(), format }));
            }
        }
        if let Some(path) = &self.events {
            writers.push(Box::new(EventLines(create(path)?)));
        }
        Ok(writers)
    }
}

/// Empties the file at once, so that a run that dies leaves no earlier verdict in its place.
pub fn create(path: &Path) -> anyhow::Result<BufWriter<File>> {
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
    file.map(BufWriter::new).with_context(|| format!("cannot write {}", path.display()))
}

/// A file that is written when the run has ended.
struct Report {
    path: PathBuf,
    file: BufWriter<File>,
    format: Format,
}

impl Writer for Report {
    fn write(&mut self, event: &Event) -> io::Result<()> {
        let Event::RunEnded(record) = event else { return Ok(()) };
        (self.format)(record, &mut self.file)
            .and_then(|()| self.file.flush())
            .map_err(|error| io::Error::other(format!("cannot write {}: {error}", self.path.display())))
    }
}

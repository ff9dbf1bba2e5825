//! The report in the terminal: a line for each scenario, failures in full, and the totals last.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Event, Writer, failure, printable, summary};
use crate::records::{ScenarioResult, Status};

/// Past these, for each kind of result, only the summary and the reports tell of more.
const MAX_IN_FULL: usize = 50;
const MAX_LISTED: usize = 300;

pub struct Terminal<W = io::Stdout> {
    out: W,
    is_screen: bool,
    colour: bool,
    progress: ProgressBar,
    shown: HashMap<String, usize>,
}

impl Default for Terminal {
    fn default() -> Self {
        Self::new()
    }
}

impl Terminal {
    pub fn new() -> Self {
        let is_screen = io::stdout().is_terminal();
        let colour = is_screen && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self { is_screen, colour, ..Self::plain(io::stdout()) }
    }
}

impl<W: Write> Terminal<W> {
    /// Without colour or a progress bar.
    pub(super) fn plain(out: W) -> Self {
        Self { out, is_screen: false, colour: false, progress: ProgressBar::hidden(), shown: HashMap::new() }
    }

    fn scenario(&mut self, result: &ScenarioResult) -> String {
        let label = result.label();
        let mut count =
            |kind: &str| *self.shown.entry(kind.to_owned()).and_modify(|shown| *shown += 1).or_insert(1);
        // What does not apply to a subject would bury what does.
        if result.status == Status::Skipped
            && !result.warning
            && count(result.reason.as_deref().unwrap_or_default()) > 1
        {
            return String::new();
        }
        let shown = count(&label);
        if shown > MAX_LISTED {
            return if shown == MAX_LISTED + 1 {
                format!("(no more that are {label} are listed)\n")
            } else {
                String::new()
            };
        }
        let (label, colour) = match label.as_str() {
            _ if result.exit_class() != 0 => (label.to_uppercase(), AnsiColor::Red),
            "passed" => (label, AnsiColor::Green),
            _ => (label, AnsiColor::Yellow),
        };
        let style = if self.colour { colour.on_default().bold() } else { Style::new() };
        let head = format!("{style}{label:7}{style:#} {}", printable(&result.title()).replace('\n', "\\n"));
        if label == "passed" && result.kept.is_none() {
            return format!("{head}  ({:.2}s)\n", result.seconds);
        }
        let mut text = format!("{head}    {}:{}\n", printable(&result.file), result.line);
        if shown <= MAX_IN_FULL || result.status == Status::Skipped {
            text.extend(printable(&failure::details(result)).lines().map(|line| format!("  {line}\n")));
        }
        text
    }
}

impl<W: Write> Writer for Terminal<W> {
    fn write(&mut self, event: &Event) -> io::Result<()> {
        let text = match *event {
            Event::RunStarted { provenance, total } => {
                if self.is_screen {
                    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}  {elapsed}  {wide_msg}");
                    self.progress =
                        ProgressBar::new(total as u64).with_style(style.map_err(io::Error::other)?);
                    self.progress.enable_steady_tick(std::time::Duration::from_millis(500));
                }
                let (scenarios, subject) = (summary::count(total, "scenario"), summary::subject(provenance));
                printable(&format!("{scenarios} on {subject}, in {} mode\n", provenance.mode)).into_owned()
            }
            Event::ScenarioStarted { name } => {
                self.progress.set_message(printable(name).into_owned());
                return Ok(());
            }
            Event::ScenarioEnded(result) => {
                self.progress.inc(1);
                self.scenario(result)
            }
            Event::Notice(notice) => format!("{}\n", printable(notice)),
            Event::RunEnded(record) => {
                self.progress.finish_and_clear();
                format!("\n{}\n", printable(&summary::lines(record).join("\n")))
            }
        };
        // A reader that has left, such as `head`, must not cost the run its verdict or its reports.
        match self.progress.suspend(|| self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush())) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }
}

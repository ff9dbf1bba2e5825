//! One writer for each format, all fed by one stream of events.

mod cucumber_json;
mod event_lines;
mod failure;
pub mod html;
mod junit;
pub mod markdown;
mod markup;
mod outputs;
mod story;
mod summary;
mod terminal;

#[cfg(test)]
mod tests;

use std::io;

pub use failure::details as failure_details;
pub use markup::printable;
pub use outputs::{Outputs, create};
pub use summary::{count, subject as subject_with_version};
pub use terminal::Terminal;

use crate::records::{Provenance, Record, ScenarioResult};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    RunStarted { provenance: &'a Provenance, total: usize },
    ScenarioStarted { name: &'a str },
    ScenarioEnded(&'a ScenarioResult),
    Notice(&'a str),
    RunEnded(&'a Record),
}

pub trait Writer {
    fn write(&mut self, event: &Event) -> io::Result<()>;
}

/// Tells every writer of every event. One writer's failure does not cost the others their report.
pub struct Writers {
    writers: Vec<Box<dyn Writer>>,
    failure: io::Result<()>,
}

impl Writers {
    pub fn new(writers: Vec<Box<dyn Writer>>) -> Self {
        Self { writers, failure: Ok(()) }
    }

    pub fn tell(&mut self, event: Event) {
        for writer in &mut self.writers {
            _ = writer.write(&event).map_err(|error| self.failure = Err(error));
        }
    }

    /// Tells of a finished run, from its start to its end.
    pub fn retell(mut self, record: &Record) -> io::Result<()> {
        self.tell(Event::RunStarted { provenance: &record.provenance, total: record.scenarios.len() });
        record.scenarios.iter().for_each(|result| self.tell(Event::ScenarioEnded(result)));
        self.tell(Event::RunEnded(record));
        self.finish()
    }

    /// Fails if any writer has.
    pub fn finish(self) -> io::Result<()> {
        self.failure
    }
}

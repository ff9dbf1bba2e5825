//! One writer for each format, all fed by one stream of events.

mod cucumber_json;
mod event_lines;
mod failure;
pub mod html;
mod junit;
mod markup;
mod outputs;
mod story;
mod summary;
mod terminal;

#[cfg(test)]
mod tests;

use std::io;

pub use markup::printable;
pub use outputs::{Outputs, create};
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

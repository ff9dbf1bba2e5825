//! A feature file as it is written, before backgrounds and examples are applied.

use super::dialect::Heading;
use super::{Step, Table};

/// The file's headings in order. Each belongs to the nearest one before it that can hold it.
pub type Document = Vec<Section>;

/// A heading and the lines under it.
#[derive(Debug)]
pub struct Section {
    pub heading: Heading,
    pub title: String,
    pub line: usize,
    pub tags: Vec<String>,
    pub prose: Vec<(usize, String)>,
    pub steps: Vec<Step>,
    /// The rows of `Examples`.
    pub table: Table,
}

impl Section {
    pub fn is_scenario(&self) -> bool {
        matches!(self.heading, Heading::Scenario | Heading::Outline)
    }

    pub fn takes_steps(&self) -> bool {
        self.is_scenario() || self.heading == Heading::Background
    }

    /// The prose, with an empty line wherever the file has a gap in it.
    pub fn description(&self) -> String {
        let paragraphs = self
            .prose
            .chunk_by(|a, b| a.0 + 1 == b.0)
            .map(|lines| lines.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n"));
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }

    /// Every text in the steps that examples are filled into, with its line.
    pub fn texts(&self) -> impl Iterator<Item = (usize, &str)> {
        self.steps.iter().flat_map(Step::texts)
    }
}

/// Each section that is not `Examples`, with the `Examples` that follow it.
pub fn with_examples(document: &Document) -> impl Iterator<Item = (&Section, &[Section])> {
    document.chunk_by(|_, next| next.heading == Heading::Examples).filter_map(<[Section]>::split_first)
}

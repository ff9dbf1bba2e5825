//! Strict loading of feature files: no line is ignored, and no scenario passes without testing.
//!
//! The parser is ours because the `gherkin` crate drops and misreads lines without a word.

mod dialect;
mod document;
mod expand;
mod near_miss;
mod parser;
mod rules;
mod tags;
mod tokens;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod tests;

pub use tags::TagExpression;
pub use tokens::placeholders;

use crate::input::{self, Mistake};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Feature {
    pub name: String,
    pub description: String,
    pub scenarios: Vec<Scenario>,
    /// Every line of description in the file, with its number. One that reads as a step has lost
    /// its keyword or its scenario, which only the vocabulary can tell.
    pub prose: Vec<(usize, String)>,
}

/// A scenario as it runs: with its backgrounds, and with one row of examples filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scenario {
    /// Distinct within the file.
    pub name: String,
    pub description: String,
    pub line: usize,
    pub example_line: Option<usize>,
    /// With the `@`, and with those of the feature, the rule and the examples.
    pub tags: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepKind {
    Given,
    When,
    Then,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub kind: StepKind,
    /// As written, without the space after it.
    pub keyword: String,
    pub text: String,
    pub line: usize,
    pub table: Option<Table>,
    pub doc_string: Option<String>,
}

impl Step {
    /// Its words, its doc string and each of its cells, with their lines.
    pub fn texts(&self) -> impl Iterator<Item = (usize, &str)> {
        let rows = self.table.iter().flat_map(|table| &table.rows);
        let cells = rows.flat_map(|row| row.cells.iter().map(|cell| (row.line, cell.as_str())));
        [&self.text].into_iter().chain(&self.doc_string).map(|text| (self.line, text.as_str())).chain(cells)
    }
}

/// The header is row 0. There are no empty rows, and all rows are equally long.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

/// The feature in a file, or all that is wrong with it.
pub fn load(file: &str, bytes: &[u8]) -> Result<Feature, Vec<Mistake>> {
    match load_leniently(file, bytes) {
        (Some(feature), mistakes) if mistakes.is_empty() => Ok(feature),
        (_, mistakes) => Err(mistakes),
    }
}

/// As much of the feature as can be read, so that its steps can be checked too, and the mistakes.
pub fn load_leniently(file: &str, bytes: &[u8]) -> (Option<Feature>, Vec<Mistake>) {
    let text = match input::text(file, bytes) {
        Ok(text) => text,
        Err(mistake) => return (None, vec![mistake]),
    };
    let parser::Parsed { document, errors: mut mistakes, doubts } = parser::parse(file, &text);
    mistakes.extend(doubts);
    // A scenario with a line that could not be read may only seem to lack something.
    let unread: Vec<usize> = mistakes.iter().map(|mistake| mistake.line).collect();
    mistakes.extend(rules::check(file, &document, &unread));
    let feature = expand::feature(file, &document).map_err(|mistake| mistakes.push(mistake)).ok();
    mistakes.sort();
    mistakes.dedup();
    (feature, mistakes)
}

/// Steps with no scenario round them, which begin on `line` of a larger file.
pub fn load_steps(file: &str, text: &str, line: usize) -> Result<Vec<Step>, Vec<Mistake>> {
    let framed = format!("Feature:\nScenario:\n{}{text}", "\n".repeat(line.saturating_sub(3)));
    let parser::Parsed { mut document, errors: mut mistakes, doubts } = parser::parse(file, &framed);
    let strays = document[1]
        .prose
        .iter()
        .map(|(line, _)| *line)
        .chain(document[2..].iter().map(|section| section.line));
    let refuse = |line| {
        Mistake::new(file, line, "this is no step")
            .with_hint("start it with `Given`, `When`, `Then` or `And`")
    };
    mistakes.extend(doubts.into_iter().chain(strays.map(refuse)));
    if mistakes.is_empty() { Ok(document.swap_remove(1).steps) } else { Err(mistakes) }
}

//! From sections to the scenarios that run: backgrounds go in front, and outlines are filled in.

use std::collections::{HashMap, HashSet};

use super::dialect::Heading;
use super::document::{Document, Section, with_examples};
use super::{Feature, Row, Scenario, Step, Table, tokens};
use crate::input::Mistake;

const MAX_SCENARIOS: usize = 100_000;
const MAX_EXPANDED_BYTES: usize = 128 << 20;
/// Roughly what a text costs beside its letters.
const BYTES_PER_TEXT: usize = 64;

/// The values of one row of examples, by column.
type Values<'a> = HashMap<String, &'a str>;

/// Scenarios with distinct names.
pub fn feature(file: &str, document: &Document) -> Result<Feature, Mistake> {
    let mut scenarios = scenarios(file, document, true)?;
    let (mut taken, mut repeats) = (HashSet::new(), HashMap::new());
    for scenario in &mut scenarios {
        let name =
            if scenario.name.is_empty() { "Unnamed scenario".to_owned() } else { scenario.name.clone() };
        scenario.name.clone_from(&name);
        while !taken.insert(scenario.name.clone()) {
            let count = repeats.entry(name.clone()).and_modify(|count| *count += 1).or_insert(2);
            scenario.name = format!("{name} #{count}");
        }
    }
    let top = document.first().filter(|section| section.heading == Heading::Feature);
    Ok(Feature {
        name: top.map(|feature| feature.title.clone()).unwrap_or_default(),
        description: top.map(Section::description).unwrap_or_default(),
        scenarios,
        prose: document.iter().flat_map(|section| section.prose.clone()).collect(),
    })
}

/// With `name_rows`, an outline whose name has no placeholder is named after each row's values.
pub fn scenarios(file: &str, document: &Document, name_rows: bool) -> Result<Vec<Scenario>, Mistake> {
    let mut expansion = Expansion { scenarios: Vec::new(), bytes: 0 };
    // The feature and its background, then the current rule and its background.
    let mut above: Vec<&Section> = Vec::new();
    for (section, examples) in with_examples(document) {
        if section.heading == Heading::Rule {
            above
                .truncate(above.iter().position(|open| open.heading == Heading::Rule).unwrap_or(above.len()));
        }
        if !section.is_scenario() {
            above.push(section);
            continue;
        }
        let too_much = || {
            let limits = format!("{MAX_SCENARIOS} scenarios or {} MiB", MAX_EXPANDED_BYTES >> 20);
            Mistake::new(file, section.line, format!("written out, this file passes the limit of {limits}"))
                .with_hint("split it into several files")
        };
        if examples.is_empty() {
            expansion.add(&above, section, &[], &Values::new()).ok_or_else(too_much)?;
        }
        for examples in examples {
            let Some((header, rows)) = examples.table.rows.split_first() else { continue };
            for row in rows {
                let columns = header.cells.iter().map(|name| tokens::column_key(name));
                let values = columns.zip(row.cells.iter().map(String::as_str)).collect();
                let scenario =
                    expansion.add(&above, section, &examples.tags, &values).ok_or_else(too_much)?;
                scenario.example_line = Some(row.line);
                if name_rows && scenario.name == section.title {
                    scenario.name = format!("{} ({})", scenario.name, row.cells.join(", "));
                }
            }
        }
    }
    Ok(expansion.scenarios)
}

/// Its methods give `None` once a limit is passed.
struct Expansion {
    scenarios: Vec<Scenario>,
    bytes: usize,
}

impl Expansion {
    fn add(
        &mut self,
        above: &[&Section],
        section: &Section,
        own_tags: &[String],
        values: &Values,
    ) -> Option<&mut Scenario> {
        let none = Values::new();
        let background = above.iter().flat_map(|open| &open.steps).map(|step| (step, &none));
        let steps = background.chain(section.steps.iter().map(|step| (step, values)));
        let tags = above.iter().flat_map(|open| &open.tags).chain(&section.tags).chain(own_tags);
        let mut seen = HashSet::new();
        let scenario = Scenario {
            name: self.fill(&section.title, values)?,
            description: self.fill(&section.description(), values)?,
            line: section.line,
            example_line: None,
            tags: tags
                .filter(|tag| seen.insert(*tag))
                .map(|tag| self.fill(tag, &none))
                .collect::<Option<_>>()?,
            steps: steps.map(|(step, values)| self.step(step, values)).collect::<Option<_>>()?,
        };
        self.scenarios.push(scenario);
        let within_limit = self.scenarios.len() <= MAX_SCENARIOS;
        self.scenarios.last_mut().filter(|_| within_limit)
    }

    fn step(&mut self, step: &Step, values: &Values) -> Option<Step> {
        let mut rows = Vec::new();
        for Row { line, cells } in step.table.iter().flat_map(|table| &table.rows) {
            let cells = cells.iter().map(|cell| self.fill(cell, values)).collect::<Option<_>>()?;
            rows.push(Row { line: *line, cells });
        }
        let doc_string = match &step.doc_string {
            Some(text) => Some(self.fill(text, values)?),
            None => None,
        };
        let (keyword, text) = (self.fill(&step.keyword, values)?, self.fill(&step.text, values)?);
        Some(Step { keyword, text, table: step.table.as_ref().map(|_| Table { rows }), doc_string, ..*step })
    }

    /// A `<name>` that is no column stays as it is.
    fn fill(&mut self, text: &str, values: &Values) -> Option<String> {
        self.spend(text.len() + BYTES_PER_TEXT)?;
        let (mut filled, mut copied) = (String::new(), 0);
        for (place, name) in tokens::placeholders(text) {
            if let Some(value) = values.get(&tokens::column_key(name)) {
                self.spend(value.len())?;
                filled.extend([&text[copied..place.start], value]);
                copied = place.end;
            }
        }
        Some(filled + &text[copied..])
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes += bytes;
        (self.bytes <= MAX_EXPANDED_BYTES).then_some(())
    }
}

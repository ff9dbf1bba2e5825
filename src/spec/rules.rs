//! Our own rules: Gherkin that is valid, but cannot test what it says.

use std::collections::{BTreeMap, BTreeSet};

use super::dialect::Heading;
use super::document::{Document, Section, with_examples};
use super::{StepKind, tokens};
use crate::input::{Mistake, nearest};

/// Sections that hold one of the `unread` lines are left alone.
pub fn check(file: &str, document: &Document, unread: &[usize]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    if unread.is_empty() && !document.iter().any(Section::is_scenario) {
        let line = document.first().map_or(1, |feature| feature.line);
        mistakes.push(Mistake::new(file, line, "this file has no scenario").with_hint("add a `Scenario:`"));
    }
    let sections: Vec<_> = with_examples(document).collect();
    for (index, (section, examples)) in sections.iter().enumerate() {
        let later = || sections[index + 1..].iter().map(|(section, _)| *section);
        let extent = section.line..later().next().map_or(usize::MAX, |next| next.line);
        if unread.iter().any(|line| extent.contains(line)) {
            continue;
        }
        let refuse = |cause, hint| Mistake::new(file, section.line, cause).with_hint(hint);
        if section.heading == Heading::Rule
            && !later().take_while(|next| next.heading != Heading::Rule).any(Section::is_scenario)
        {
            mistakes.push(refuse("this rule has no scenario", "add a `Scenario:`"));
        }
        if !section.is_scenario() {
            continue;
        }
        if !section.steps.iter().any(|step| step.kind == StepKind::Then) {
            mistakes.push(refuse("this scenario has no `Then`, so it expects nothing", "add a `Then` step"));
        }
        if section.heading == Heading::Outline && examples.is_empty() {
            mistakes.push(refuse("this outline has no examples", "add `Examples:` and a table"));
        }
        if !examples.is_empty() {
            mistakes.extend(check_examples(file, section, examples));
        }
    }
    mistakes
}

fn check_examples(file: &str, outline: &Section, examples: &[Section]) -> Vec<Mistake> {
    let mut used = BTreeMap::new();
    for (line, text) in outline.texts().chain([(outline.line, outline.title.as_str())]) {
        for (_, name) in tokens::placeholders(text) {
            used.entry(tokens::column_key(name)).or_insert((line, name));
        }
    }
    let first_fault = |examples: &Section| {
        let [header, _, ..] = &examples.table.rows[..] else {
            let cause = "these examples have no rows, so the outline would never run";
            return Some(Mistake::new(file, examples.line, cause).with_hint("add a row under the header"));
        };
        let mut columns = BTreeSet::new();
        if let Some(name) = header.cells.iter().find(|name| !columns.insert(tokens::column_key(name))) {
            return Some(Mistake::new(file, header.line, format!("the column `{name}` is given twice")));
        }
        let unused = header.cells.iter().find(|name| !used.contains_key(&tokens::column_key(name)))?;
        let unfilled = used.keys().filter(|key| !columns.contains(*key)).map(String::as_str);
        Some(match nearest(unused, unfilled).map(|key| used[key]) {
            Some((line, name)) => Mistake::new(file, line, format!("the examples have no column `{name}`"))
                .with_spelling(Some(&format!("<{unused}>"))),
            None => Mistake::new(file, header.line, format!("the column `{unused}` is never used"))
                .with_hint(format!("write `<{unused}>` in a step or in the scenario's name")),
        })
    };
    examples.iter().filter_map(first_fault).collect()
}

//! Gherkin's keywords in each spoken language. The words in `keywords.json` are those of the
//! Cucumber project's Gherkin (MIT licence).

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::StepKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
}

/// A step's keyword ends in a space unless the language writes none.
#[derive(Deserialize)]
pub struct Dialect {
    feature: Vec<String>,
    rule: Vec<String>,
    background: Vec<String>,
    scenario: Vec<String>,
    outline: Vec<String>,
    examples: Vec<String>,
    given: Vec<String>,
    when: Vec<String>,
    then: Vec<String>,
    and: Vec<String>,
}

pub static DIALECTS: LazyLock<BTreeMap<String, Dialect>> =
    LazyLock::new(|| serde_json::from_str(include_str!("keywords.json")).expect("the keywords are valid"));

/// The start of a step. Its kind is `None` when it continues the step before.
#[derive(Clone, Copy)]
pub struct StepLine<'a> {
    pub kind: Option<StepKind>,
    pub keyword: &'a str,
    pub text: &'a str,
}

impl Dialect {
    pub fn headings(&self) -> impl Iterator<Item = (Heading, &str)> {
        labelled([
            (Heading::Feature, &self.feature),
            (Heading::Rule, &self.rule),
            (Heading::Background, &self.background),
            (Heading::Scenario, &self.scenario),
            (Heading::Outline, &self.outline),
            (Heading::Examples, &self.examples),
        ])
    }

    pub fn step_keywords(&self) -> impl Iterator<Item = (Option<StepKind>, &str)> {
        labelled([
            (Some(StepKind::Given), &self.given),
            (Some(StepKind::When), &self.when),
            (Some(StepKind::Then), &self.then),
            (None, &self.and),
        ])
    }

    /// The heading that the line is, and its title.
    pub fn heading<'a>(&self, line: &'a str) -> Option<(Heading, &'a str)> {
        let (words, title) = line.split_once(':')?;
        let same = |keyword: &str| keyword.split(' ').eq(words.split_whitespace());
        self.headings().find(|(_, keyword)| same(keyword)).map(|(heading, _)| (heading, title.trim()))
    }

    pub fn step<'a>(&'a self, line: &'a str) -> Option<StepLine<'a>> {
        let starts = self.step_keywords().chain([(None, "* ")]).filter_map(|(kind, keyword)| {
            let mut text = line.strip_prefix(keyword.trim_end())?;
            if keyword.ends_with(' ') {
                text = text.strip_prefix([':', ',']).unwrap_or(text).strip_prefix(char::is_whitespace)?;
            }
            Some(StepLine { kind, keyword: keyword.trim_end(), text: text.trim() })
        });
        starts.min_by_key(|step| std::cmp::Reverse(step.keyword.len()))
    }
}

fn labelled<T: Copy, const N: usize>(lists: [(T, &Vec<String>); N]) -> impl Iterator<Item = (T, &str)> {
    lists.into_iter().flat_map(|(label, words)| words.iter().map(move |word| (label, word.as_str())))
}

//! A scenario with its steps bound, ready to run.

use std::sync::Arc;

use super::sources::Source;
use crate::input::{Mistake, sha256};
use crate::records::{Identity, ScenarioResult, StepResult, StepStatus};
use crate::spec::{self, Feature, Scenario, Step};
use crate::steps::{Action, Vocabulary};
use crate::world::Setup;

const CATEGORIES: [&str; 4] = ["availability", "fixtures", "integration", "smoke"];

#[derive(Clone)]
pub struct Case {
    pub file: Arc<str>,
    /// Without its scenarios.
    pub feature: Arc<Feature>,
    pub scenario: Arc<Scenario>,
    pub setup: Arc<Setup>,
    /// Set when the scenario runs once for each agent.
    pub agent: Option<String>,
    pub(super) actions: Arc<[Action]>,
}

/// Every scenario of these files, or every mistake in them.
pub fn cases(sources: &[Source], vocabulary: &Vocabulary) -> Result<Vec<Case>, Vec<Mistake>> {
    let (mut cases, mut mistakes) = (Vec::new(), Vec::new());
    for Source { file, text, .. } in sources {
        let (feature, found) = match text {
            Ok(text) => spec::load_leniently(file, text.as_bytes()),
            Err(mistake) => (None, vec![mistake.clone()]),
        };
        let unread: Vec<_> = found.iter().map(|mistake| mistake.line).collect();
        mistakes.extend(found);
        let Some(mut feature) = feature else { continue };
        for (line, _) in feature
            .prose
            .iter()
            .filter(|(line, prose)| !unread.contains(line) && reads_as_step(vocabulary, prose))
        {
            let mistake =
                Mistake::new(file, *line, "this reads as a step, but stands where it is only description");
            mistakes.push(mistake.with_hint("start it with Given, When, Then or And, inside a scenario"));
        }
        let (scenarios, name) = (std::mem::take(&mut feature.scenarios), Arc::<str>::from(file.as_str()));
        let feature = Arc::new(feature);
        for scenario in scenarios {
            match vocabulary.bind(file, &scenario, unread.is_empty()) {
                Err(found) => mistakes.extend(found),
                Ok(bound) => cases.push(Case {
                    file: Arc::clone(&name),
                    feature: Arc::clone(&feature),
                    scenario: Arc::new(scenario),
                    setup: Arc::new(bound.setup),
                    agent: None,
                    actions: bound.actions.into(),
                }),
            }
        }
    }
    // An outline's rows repeat a mistake, and only the first ones come with a suggestion.
    mistakes.sort_by(|a, b| (&a.file, a.line, &a.cause).cmp(&(&b.file, b.line, &b.cause)));
    mistakes.dedup_by(|a, b| (&a.file, a.line, &a.cause) == (&b.file, b.line, &b.cause));
    if mistakes.is_empty() { Ok(cases) } else { Err(mistakes) }
}

/// Whole, or after a first word that may be a misspelt keyword.
fn reads_as_step(vocabulary: &Vocabulary, prose: &str) -> bool {
    vocabulary.is_step(prose)
        || prose.trim().split_once(' ').is_some_and(|(_, rest)| vocabulary.is_step(rest))
}

impl Case {
    /// The line that picks this scenario and no other.
    pub fn line(&self) -> usize {
        self.scenario.example_line.unwrap_or(self.scenario.line)
    }

    pub fn identity(&self) -> Identity {
        Identity { file: self.file.to_string(), name: self.scenario.name.clone(), agent: self.agent.clone() }
    }

    /// Its name, and the text of each step.
    pub(super) fn outline(&self) -> (&str, Vec<&str>) {
        (&self.scenario.name, self.scenario.steps.iter().map(|step| step.text.as_str()).collect())
    }

    /// Changes when the steps do, and not when they only move.
    pub fn digest(&self) -> String {
        sha256(self.scenario.steps.iter().flat_map(Step::texts).map(|(_, text)| text))
    }

    /// A result that says what the scenario is, and nothing yet of how it went.
    pub fn blank_result(&self) -> ScenarioResult {
        let Scenario { name, description, tags, steps, .. } = &*self.scenario;
        let has_tag = |category: &&str| {
            tags.iter().any(|tag| tag.trim_start_matches('@').eq_ignore_ascii_case(category))
        };
        let step = |step: &Step| StepResult {
            keyword: step.keyword.clone(),
            text: step.text.clone(),
            line: step.line,
            table: step.table.iter().flat_map(|table| &table.rows).map(|row| row.cells.clone()).collect(),
            doc_string: step.doc_string.clone(),
            status: StepStatus::NotRun,
        };
        ScenarioResult {
            name: name.clone(),
            description: description.clone(),
            feature: self.feature.name.clone(),
            narrative: self.feature.description.clone(),
            file: self.file.to_string(),
            line: self.line(),
            category: CATEGORIES.into_iter().find(has_tag).map(str::to_owned),
            tags: tags.clone(),
            agent: self.agent.clone(),
            digest: self.digest(),
            steps: steps.iter().map(step).collect(),
            ..ScenarioResult::default()
        }
    }
}

//! Finds each step's definition, and binds a whole scenario.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::pattern::{Argument, Pattern};
use super::tokens::{Token, tokens};
use super::{Action, Binding, Bound, Composed, Definition, Plan, Refusal, TOPICS, own};
use crate::agents::Catalogue;
use crate::input::{Mistake, nearest};
use crate::spec::{Scenario, Step, StepKind};
use crate::world::Setup;

/// A search for the right spelling is slow, and nobody reads more suggestions than this.
const MOST_SEARCHES: usize = 100;
const MOST_WORDS_SEARCHED: usize = 60;

pub struct Vocabulary {
    /// Those with the most fixed words first.
    definitions: Vec<(Pattern, Definition)>,
    pub(super) composed: Vec<Composed>,
    catalogue: Arc<Catalogue>,
    /// How often a spelling has been looked for.
    searches: AtomicUsize,
}

/// A scenario that is ready to run.
pub struct BoundScenario {
    pub setup: Setup,
    /// One for each step.
    pub actions: Vec<Action>,
}

impl Vocabulary {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let all = TOPICS.iter().flat_map(|topic| topic.steps);
        let mut definitions: Vec<_> =
            all.map(|definition| (Pattern::new(definition.pattern), *definition)).collect();
        definitions.sort_by_cached_key(|(pattern, _)| std::cmp::Reverse(pattern.weight()));
        Self { definitions, composed: Vec::new(), catalogue, searches: AtomicUsize::new(0) }
    }

    /// In a file that is not `whole`, a line could not be read, so only the steps' words are judged.
    pub fn bind(&self, file: &str, scenario: &Scenario, whole: bool) -> Result<BoundScenario, Vec<Mistake>> {
        let (mut plan, mut actions, mut mistakes) = (Plan::default(), Vec::new(), Vec::new());
        for step in &scenario.steps {
            match self.bind_step(step, &mut plan) {
                Ok(action) => actions.push(action),
                // Without the earlier step the plan is incomplete, so only the words can be judged.
                Err(_) if !(whole && mistakes.is_empty()) && self.objection(step).is_none() => {}
                Err(Refusal { cause, spelling, line }) => {
                    mistakes.push(
                        Mistake::new(file, line.unwrap_or(step.line), cause)
                            .with_spelling(spelling.as_deref()),
                    );
                }
            }
        }
        if let Some(line) = plan.unplayed.filter(|_| whole && mistakes.is_empty()) {
            mistakes.push(Mistake::new(
                file,
                line,
                "this could never happen, because the orchestrator does not run after it",
            ));
        }
        if whole && mistakes.is_empty() && !plan.asserts {
            let mistake = Mistake::new(file, scenario.line, "no step of this scenario tests anything");
            mistakes.push(mistake.with_hint("end it with a step that `rehearsal steps` lists under Then"));
        }
        if mistakes.is_empty() { Ok(BoundScenario { setup: plan.setup, actions }) } else { Err(mistakes) }
    }

    /// Whether these words are a step of the vocabulary.
    pub fn is_step(&self, text: &str) -> bool {
        tokens(text).is_ok_and(|tokens| self.find(&tokens).is_some() || self.find_composed(&tokens).is_some())
    }

    /// Why the step's words are none of ours or the user's, if they are not.
    pub(super) fn objection(&self, step: &Step) -> Option<Refusal> {
        let is_known = self.is_step(&step.text) || own::bind(step).is_some();
        (!is_known)
            .then(|| tokens(&step.text).map_or_else(Refusal::from, |tokens| self.unknown(step, &tokens)))
    }

    pub(super) fn bind_step(&self, step: &Step, plan: &mut Plan) -> Bound {
        if let Some(bound) = own::bind(step) {
            plan.asserts |= step.kind == StepKind::Then;
            return bound;
        }
        let tokens = tokens(&step.text)?;
        let Some((definition, arguments)) = self.find(&tokens) else {
            return self
                .find_composed(&tokens)
                .ok_or_else(|| self.unknown(step, &tokens))
                .and_then(|_| self.bind_composed(step, plan));
        };
        plan.asserts |= definition.kind == StepKind::Then;
        let mut binding = Binding {
            plan,
            catalogue: &self.catalogue,
            step,
            arguments: arguments.into(),
            took_attachment: false,
        };
        let action = (definition.bind)(&mut binding)?;
        if !binding.took_attachment && (step.table.is_some() || step.doc_string.is_some()) {
            return Err("this step takes no table or doc string, so the one below it would be ignored".into());
        }
        Ok(action)
    }

    pub(super) fn find(&self, tokens: &[Token]) -> Option<(&Definition, Vec<Argument>)> {
        self.definitions
            .iter()
            .find_map(|(pattern, definition)| Some((definition, pattern.arguments(tokens)?)))
    }

    fn unknown(&self, step: &Step, tokens: &[Token]) -> Refusal {
        let searches = self.searches.fetch_add(1, Ordering::Relaxed);
        let is_worth_it = searches < MOST_SEARCHES && tokens.len() <= MOST_WORDS_SEARCHED;
        let spellings: Vec<_> = self
            .definitions
            .iter()
            .map(|(pattern, _)| pattern)
            .chain(self.composed.iter().map(|step| &step.pattern))
            .filter(|_| is_worth_it)
            .map(|pattern| pattern.spelled_like(tokens))
            .collect();
        let spelling = nearest(&step.text, spellings.iter().map(String::as_str)).map(str::to_owned);
        Refusal {
            cause: format!("there is no step `{}`; `rehearsal steps` lists them all", step.text),
            spelling,
            line: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_finds_its_own_definition() {
        let vocabulary = Vocabulary::new(Arc::new(Catalogue::built_in().clone()));
        for definition in TOPICS.iter().flat_map(|topic| topic.steps) {
            let example = tokens(definition.example.lines().next().unwrap()).unwrap();
            assert_eq!(vocabulary.find(&example).map(|(found, _)| found.pattern), Some(definition.pattern));
        }
    }
}

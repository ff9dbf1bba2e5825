//! Adds composed steps to the vocabulary, and binds them.

use super::composed::Composed;
use super::pattern::Argument;
use super::tokens::{Token, tokens};
use super::{Bound, Plan, Refusal, Vocabulary};
use crate::input::Mistake;
use crate::spec::{self, Step};

const MAX_DEPTH: usize = 20;
const MAX_STEPS: usize = 1_000;
const MAX_TEXT_BYTES: usize = 64 << 10;

impl Vocabulary {
    /// Adds the steps, and returns what is wrong with them even if no scenario uses them.
    pub fn compose(&mut self, steps: Vec<Composed>) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for step in steps {
            if self.is_step(&step.words) {
                mistakes.push(Mistake::new(&step.file, step.line, "there is such a step already"));
            }
            self.composed.push(step);
        }
        self.composed.sort_by_cached_key(|step| std::cmp::Reverse(step.pattern.weight()));
        for step in &self.composed {
            let written =
                Step { text: step.words.clone(), table: None, doc_string: None, ..step.body[0].clone() };
            if let Err(refusal) = self.unfold(&written, &mut Vec::new(), &mut Vec::new()) {
                mistakes.push(Mistake::new(&step.file, step.line, refusal.cause));
            }
            // A step with a parameter in it can be judged only once that has a value.
            for inner in step.body.iter().filter(|inner| spec::placeholders(&inner.text).next().is_none()) {
                if let Some(Refusal { cause, spelling, .. }) = self.objection(inner) {
                    mistakes
                        .push(Mistake::new(&step.file, inner.line, cause).with_spelling(spelling.as_deref()));
                }
            }
        }
        mistakes
    }

    pub fn composed(&self) -> &[Composed] {
        &self.composed
    }

    pub(super) fn find_composed(&self, tokens: &[Token]) -> Option<(&Composed, Vec<Argument>)> {
        self.composed.iter().find_map(|step| Some((step, step.pattern.arguments(tokens)?)))
    }

    /// One action for all the steps that a composed step stands for.
    pub(super) fn bind_composed(&self, step: &Step, plan: &mut Plan) -> Bound {
        let (mut steps, mut actions) = (Vec::new(), Vec::new());
        self.unfold(step, &mut Vec::new(), &mut steps)?;
        for (file, inner) in steps {
            let place = format!("in `{}` ({file}:{})", inner.text, inner.line);
            let action = self.bind_step(&Step { line: step.line, ..inner }, plan);
            let action = action.map_err(|refusal| Refusal {
                cause: format!("{place}: {}", refusal.cause),
                line: None,
                ..refusal
            })?;
            actions.push((place, action));
        }
        Ok(Box::new(move |world| {
            actions
                .iter()
                .try_for_each(|(place, action)| action(world).map_err(|failure| failure.within(place)))
        }))
    }

    /// Adds to `steps` the plain steps that `step` comes to, each with its file.
    fn unfold<'a>(
        &'a self,
        step: &Step,
        open: &mut Vec<&'a Composed>,
        steps: &mut Vec<(&'a str, Step)>,
    ) -> Result<(), Refusal> {
        if steps.len() >= MAX_STEPS
            || open.len() > MAX_DEPTH
            || step.texts().any(|(_, text)| text.len() > MAX_TEXT_BYTES)
        {
            let size = MAX_TEXT_BYTES >> 10;
            return Err(format!(
                "a composed step may come to at most {MAX_STEPS} steps of {size} KiB, nested {MAX_DEPTH} deep"
            )
            .into());
        }
        let tokens = tokens(&step.text)?;
        let Some((composed, arguments)) =
            self.find_composed(&tokens).filter(|_| self.find(&tokens).is_none())
        else {
            steps.push((open.last().map_or("", |outer| &outer.file), step.clone()));
            return Ok(());
        };
        if step.table.is_some() || step.doc_string.is_some() {
            return Err("a composed step takes no table or doc string".into());
        }
        if let Some(start) = open.iter().position(|outer| std::ptr::eq(*outer, composed)) {
            let chain: Vec<_> =
                open[start..].iter().chain([&composed]).map(|step| format!("`{}`", step.words)).collect();
            return Err(format!("these steps go round in a loop: {}", chain.join(" -> ")).into());
        }
        open.push(composed);
        composed.filled(&arguments).iter().try_for_each(|inner| self.unfold(inner, open, steps))?;
        open.pop();
        Ok(())
    }
}

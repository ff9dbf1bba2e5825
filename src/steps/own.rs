//! Steps from a user's own crate, written with cucumber's `#[given]`, `#[when]` and `#[then]`.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;

use cucumber::gherkin::{self, StepType};
use cucumber::{World as _, step};

use super::Bound;
use crate::domain::{Failure, Outcome};
use crate::spec::{Step, StepKind};
use crate::world::World;

static STEPS: LazyLock<step::Collection<World>> = LazyLock::new(World::collection);

/// For a step that calls the World. Unlike `unwrap`, it does not blame the subject for every failure.
pub trait OrStop<T> {
    /// The value, or else the end of the scenario, in the class that the failure belongs to.
    fn or_stop(self) -> T;
}

impl<T, E: Into<Failure>> OrStop<T> for Result<T, E> {
    fn or_stop(self) -> T {
        self.unwrap_or_else(|failure| resume_unwind(Box::new(failure.into())))
    }
}

/// `None` if the user's crate has no such step.
pub(super) fn bind(step: &Step) -> Option<Bound> {
    let (function, context) = match STEPS.find(&as_gherkin(step)) {
        Ok(found) => found.map(|(function, _, _, context)| (*function, context))?,
        Err(ambiguity) => return Some(Err(format!("more than one of your steps fits. {ambiguity}").into())),
    };
    Some(Ok(Box::new(move |world| call(function, world, context.clone()))))
}

/// A panic, as from `assert!`, means that the subject did not do what the step says.
fn call(function: step::Step<World>, world: &mut World, context: step::Context) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ending = catch_unwind(AssertUnwindSafe(|| runtime.block_on(function(world, context))));
    ending.map_err(|payload| Failure::of_panic(&*payload, |message| Failure::unmet(message)))
}

fn as_gherkin(step: &Step) -> gherkin::Step {
    let kind = match step.kind {
        StepKind::Given => StepType::Given,
        StepKind::When => StepType::When,
        StepKind::Then => StepType::Then,
    };
    let table = step.table.as_ref().map(|table| {
        gherkin::Table::builder().rows(table.rows.iter().map(|row| row.cells.clone()).collect()).build()
    });
    let builder = gherkin::Step::builder().keyword(step.keyword.clone()).ty(kind).value(step.text.clone());
    builder.docstring(step.doc_string.clone()).table(table).build()
}

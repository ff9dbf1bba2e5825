//! Runs one scenario on cucumber.
//!
//! Each gets a cucumber runner of its own, since a shared one costs more than linear time and runs
//! all steps on one task. Its only step definition calls the action that was bound at load time.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use cucumber::event::{ScenarioFinished, StepError};
use cucumber::{Runner, gherkin, runner, step};
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, stream};
use regex::Regex;

use super::Case;
use crate::domain::Failure;
use crate::records::{ScenarioResult, Status, StepStatus};
use crate::steps::Action;
use crate::world::{Stage, Verdict, World};

/// A scenario's actions, and how many of them have passed.
struct Cursor(Arc<[Action]>, usize);

pub fn execute(stage: &Arc<Stage>, case: &Case) -> ScenarioResult {
    let began = Instant::now();
    let objection = stage.objection(&case.setup).map(Failure::Inapplicable);
    let (verdict, passed) = match objection.or_else(|| stage.require_agents(&case.setup).err()) {
        Some(obstacle) => (Verdict { obstacle: Some(obstacle), ..Verdict::default() }, None),
        None => run_on_cucumber(stage, case),
    };
    let mut result = case.blank_result();
    for (index, step) in result.steps.iter_mut().enumerate().take(passed.map_or(0, |passed| passed + 1)) {
        step.status = match &verdict.obstacle {
            _ if Some(index) < passed => StepStatus::Passed,
            Some(Failure::Skip(_) | Failure::Inapplicable(_)) => StepStatus::NotRun,
            _ => StepStatus::Failed,
        };
    }
    result.warning = matches!(verdict.obstacle, Some(Failure::Skip(_)));
    result.set_findings(verdict.findings);
    (result.status, result.reason) = match verdict.obstacle {
        None => (result.status, result.reason),
        Some(Failure::Skip(why) | Failure::Inapplicable(why)) => (Status::Skipped, Some(why)),
        Some(Failure::Unavailable(why)) => (Status::Unavailable, Some(why)),
        Some(Failure::Error(why)) => (Status::Error, Some(why)),
        Some(other) => (Status::Error, Some(format!("a fault in Rehearsal: {other:?} was not judged"))),
    };
    let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into);
    let place = format!("{}:{}", case.file, case.line());
    ScenarioResult {
        seconds: began.elapsed().as_secs_f64(),
        history: verdict.history,
        output: verdict.output,
        kept: verdict.kept,
        rerun: format!(
            "rehearsal run {} --subject {}{}",
            quote(&place),
            quote(&stage.subject.file),
            super::casting::flags(stage, &case.setup)
        ),
        ..result
    }
}

/// The verdict, and how many steps passed.
fn run_on_cucumber(stage: &Arc<Stage>, case: &Case) -> (Verdict, Option<usize>) {
    static ANY_STEP: LazyLock<Regex> = LazyLock::new(|| Regex::new("").expect("it is a regular expression"));
    let mut world = World::prepare(Arc::clone(stage), Arc::clone(&case.setup));
    world.memory.put(Cursor(Arc::clone(&case.actions), 0));
    world.hand_over();
    let ending = Rc::new(RefCell::new(None));
    let (sink, scenario) = (Rc::clone(&ending), Arc::clone(&case.scenario));
    let runner = runner::Basic::default().given(ANY_STEP.clone(), next_step).after(
        move |_, _, _, finished, world: Option<&mut World>| {
            *sink.borrow_mut() = world.map(|world| {
                let passed = world.memory.take::<Cursor>().map_or(0, |cursor| cursor.1);
                let failure = failure(finished).zip(scenario.steps.get(passed));
                (world.conclude(failure.map(|(failure, step)| (step.text.clone(), failure))), Some(passed))
            });
            async {}.boxed_local()
        },
    );
    let events = runner.run(stream::iter([Ok(as_gherkin(case))]), runner::basic::Cli::default());
    futures::executor::block_on(events.count());
    let unjudged = Failure::Error("a fault in Rehearsal: the scenario could not be judged".to_owned());
    ending.take().unwrap_or((Verdict { obstacle: Some(unjudged), ..Verdict::default() }, None))
}

/// cucumber knows a failed step only by its unwinding.
fn next_step(world: &mut World, _: step::Context) -> LocalBoxFuture<'_, ()> {
    async move {
        let Cursor(actions, passed) = world.memory.get().expect("the runner sets the cursor");
        let (actions, index) = (Arc::clone(actions), *passed);
        match actions[index](world) {
            Ok(()) => world.memory.put(Cursor(actions, index + 1)),
            Err(failure) => std::panic::resume_unwind(Box::new(failure)),
        }
    }
    .boxed_local()
}

fn failure(finished: &ScenarioFinished) -> Option<Failure> {
    let fault = |message: &str| Failure::Error(format!("a fault in Rehearsal: {message}"));
    match finished {
        ScenarioFinished::StepPassed => None,
        ScenarioFinished::StepFailed(_, _, StepError::Panic(payload)) => {
            Some(Failure::of_panic(&**payload, fault))
        }
        other => Some(Failure::Error(format!("a fault in Rehearsal: {other:?}"))),
    }
}

/// Without tags, since cucumber gives `@retry` and `@serial` meanings of its own.
fn as_gherkin(case: &Case) -> gherkin::Feature {
    let steps = case.scenario.steps.iter().map(|step| {
        gherkin::Step::builder()
            .keyword(step.keyword.clone())
            .ty(gherkin::StepType::Given)
            .value(step.text.clone())
            .build()
    });
    let scenario = gherkin::Scenario::builder()
        .keyword("Scenario".into())
        .name(case.scenario.name.clone())
        .steps(steps.collect())
        .build();
    gherkin::Feature::builder()
        .keyword("Feature".into())
        .name(case.feature.name.clone())
        .scenarios(vec![scenario])
        .build()
}

//! Steps that run the delivered project's own tests.

use super::{Binding, Bound, Definition, Refusal, then, when};
use crate::domain::Outcome;
use crate::world::project_tests::{self, RUNNERS, Results, TestRunner};

const HAVE_RUN: &str = "the project's tests have run";

pub const STEPS: &[Definition] = &[
    when("the project's tests run with {word}", "the project's tests run with pytest", |s| {
        let (name, known) = (s.text().to_lowercase(), RUNNERS.keys().map(String::as_str));
        let cause = format!("the test runners are {}, and not `{name}`", crate::domain::join(known.clone()));
        let runner = RUNNERS.get(&name).ok_or_else(|| Refusal::unknown(cause, &name, known))?;
        run(s, runner.clone())
    }),
    when(
        "the project's tests run with the command {text}",
        "the project's tests run with the command \"./test.sh --junit $REPORT\"",
        |s| {
            let command = s.some_text()?;
            run(s, TestRunner { command, ..TestRunner::default() })
        },
    ),
    then("the project's tests pass", "the project's tests pass", |s| judge(s, Results::expect_success)),
    then("{count} of the project's tests pass(es)", "3 of the project's tests pass", |s| count(s, true)),
    then("{count} of the project's tests fail(s)", "1 of the project's tests fails", |s| count(s, false)),
    then("the test {text} passes", "the test \"test_adds\" passes", |s| one(s, true)),
    then("the test {text} fails", "the test \"test_divides\" fails", |s| one(s, false)),
];

fn run(s: &mut Binding, runner: TestRunner) -> Bound {
    s.require_project()?;
    s.plan.marks.push(HAVE_RUN);
    s.built().act(move |world| project_tests::run(world, &runner))
}

fn count(s: &mut Binding, passed: bool) -> Bound {
    let count = s.count();
    judge(s, move |results| results.expect_count(count, passed))
}

fn one(s: &mut Binding, passed: bool) -> Bound {
    let name = s.some_text()?;
    judge(s, move |results| results.expect_test(&name, passed))
}

fn judge(s: &mut Binding, judge: impl Fn(&Results) -> Outcome + Send + Sync + 'static) -> Bound {
    s.after(HAVE_RUN, "When the project's tests run with ...")?
        .act(move |world| judge(project_tests::latest(world)?))
}

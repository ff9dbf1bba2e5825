//! Steps that run Rehearsal inside a scenario, to specify its own verdicts.

use super::{Binding, Bound, Definition, given, then, when};
use crate::domain::Outcome;
use crate::world::{World, nested};

const HAS_RUN: &str = "Rehearsal has run";

pub const STEPS: &[Definition] = &[
    given(
        "a suite with the file {text}:",
        "a suite with the file \"one.feature\":\n\"\"\"\nFeature: One\n  Scenario: One\n    Given a project with 1 work package\n    When the orchestrator runs\n    Then WP01 is done\n\"\"\"",
        |s| {
            let (path, content) = (s.path()?, s.doc_string()?);
            s.act(move |world| nested::write(world, &path, &content))
        },
    ),
    when("Rehearsal runs with {text}", "Rehearsal runs with \"run one.feature --timeout 1s\"", |s| {
        let arguments = shlex::split(&s.text()).ok_or("a quote in these arguments is not closed")?;
        s.plan.setup.is_about_rehearsal = true;
        s.plan.marks.push(HAS_RUN);
        s.act(move |world| nested::run(world, &arguments))
    }),
    then("Rehearsal exits with {count}", "Rehearsal exits with 1", |s| {
        let code = s.count();
        after_run(s, move |world| nested::expect_exit(world, code))
    }),
    then("Rehearsal reports {text}", "Rehearsal reports \"timed out\"", |s| {
        let text = s.some_text()?;
        after_run(s, move |world| nested::expect_output(world, &text))
    }),
    then("Rehearsal leaves no process or file behind", "Rehearsal leaves no process or file behind", |s| {
        after_run(s, nested::expect_nothing_left)
    }),
    then(
        "the folder that Rehearsal kept holds {text}",
        "the folder that Rehearsal kept holds \"CORRUPT\"",
        |s| {
            let path = s.path()?;
            after_run(s, move |world| nested::expect_kept(world, &path))
        },
    ),
];

fn after_run(s: &mut Binding, action: impl Fn(&mut World) -> Outcome + Send + Sync + 'static) -> Bound {
    s.after(HAS_RUN, "When Rehearsal runs with \"...\"")?.act(action)
}

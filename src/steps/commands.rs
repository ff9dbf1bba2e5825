//! Steps that run a command of the user's in the scenario's environment.

use super::files::json_path;
use super::{Binding, Bound, Definition, given, then, when};
use crate::domain::Outcome;
use crate::subject::adapter::Format;
use crate::world::{commands, files};

const HAS_RUN: &str = "a command has run";
const OUTPUT: &str = "the output";

pub const STEPS: &[Definition] = &[
    given(
        "the environment variable {text} is {text}",
        "the environment variable \"LOG_LEVEL\" is \"debug\"",
        |s| {
            let (name, value) = (s.some_text()?, s.text());
            if name.contains(['=', ' ']) {
                return Err("a variable's name has no `=` or space in it".into());
            }
            if ["PATH", "HOME"].contains(&name.as_str()) {
                return Err(format!("{name} keeps your own agents and logins out of the scenario; `the tool \"...\" is available` adds a program").into());
            }
            s.describe(|setup| drop(setup.environment.insert(name, value)))
        },
    ),
    given("the tool {text} is available", "the tool \"make\" is available", |s| {
        let name = s.some_text()?;
        if name.contains('/') || s.catalogue.iter().any(|agent| agent.executables.contains(&name)) {
            return Err("name a program on your PATH that is not an agent".into());
        }
        s.describe(|setup| setup.tools.push(name))
    }),
    when("the user runs {text}", "the user runs \"git log --oneline\"", |s| {
        let line = s.some_text()?;
        run(s, line)
    }),
    when(
        "the user runs this script:",
        "the user runs this script:\n\"\"\"\ngit branch notes\ngit branch --list\n\"\"\"",
        |s| {
            let script = s.doc_string()?;
            run(s, script)
        },
    ),
    then("the command succeeds", "the command succeeds", |s| exits(s, |code| code == Some(0))),
    then("the command fails", "the command fails", |s| exits(s, |code| code != Some(0))),
    then("the command exits with (code) {count}", "the command exits with 2", |s| {
        let expected = s.count();
        exits(s, move |code| code == Some(expected))
    }),
    then("the output contains {text}", "the output contains \"Start the project\"", |s| contains(s, true)),
    then("the output does not contain {text}", "the output does not contain \"fatal\"", |s| {
        contains(s, false)
    }),
    then("the output matches {text}", "the output matches \"^[0-9a-f]{7} \"", |s| {
        let pattern = s.regex()?;
        output(s, move |text| files::matches(OUTPUT, text, &pattern))
    }),
    then("the output is exactly:", "the output is exactly:\n\"\"\"\nmain\n\"\"\"", |s| {
        let expected = s.doc_string()?;
        output(s, move |text| files::equals(OUTPUT, text, &expected))
    }),
    then(
        "the value at {text} in the output is {text}",
        "the value at \"$.status\" in the output is \"done\"",
        |s| {
            let (place, expected) = (json_path(s)?, s.text());
            s.after(HAS_RUN, "When the user runs \"...\"")?.act(move |world| {
                files::value(
                    OUTPUT,
                    &commands::latest(world)?.output.stdout()?,
                    Format::Yaml,
                    &place,
                    Some(&expected),
                )
            })
        },
    ),
];

fn run(s: &mut Binding, script: String) -> Bound {
    s.plan.marks.push(HAS_RUN);
    s.built().act(move |world| commands::run(world, &script))
}

fn exits(s: &mut Binding, is_expected: impl Fn(Option<usize>) -> bool + Send + Sync + 'static) -> Bound {
    s.after(HAS_RUN, "When the user runs \"...\"")?
        .act(move |world| commands::expect_exit(world, &is_expected))
}

fn contains(s: &mut Binding, expected: bool) -> Bound {
    let part = s.some_text()?;
    output(s, move |text| files::contains(OUTPUT, text, &part, expected))
}

fn output(s: &mut Binding, judge: impl Fn(&str) -> Outcome + Send + Sync + 'static) -> Bound {
    s.after(HAS_RUN, "When the user runs \"...\"")?
        .act(move |world| judge(&commands::latest(world)?.output.both()?))
}

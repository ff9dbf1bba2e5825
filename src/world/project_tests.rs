//! Runs a project's own tests as one batch, and reads their JUnit XML.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{World, commands};
use crate::domain::{Exit, Failure, Outcome, join};

const SHOWN: usize = 10;

pub static RUNNERS: LazyLock<BTreeMap<String, TestRunner>> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("../../fixtures/test-runners.yaml"))
        .expect("the test runners are valid")
});

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestRunner {
    pub command: String,
    pub tools: Vec<String>,
    pub homes: BTreeMap<String, String>,
}

pub struct Results {
    /// Those that ran. A skipped test neither passes nor fails.
    tests: Vec<Test>,
    exit: Exit,
    output: String,
}

struct Test {
    name: String,
    failure: Option<String>,
}

pub fn run(world: &mut World, runner: &TestRunner) -> Outcome {
    let (site, mut launch) = world.shell(&runner.command, "tests")?;
    let (report, own_tools) =
        (launch.output.stdout.with_extension("xml"), launch.folder.join("node_modules/.bin"));
    let environment = &mut launch.environment;
    environment.insert("REPORT".to_owned(), report.display().to_string());
    environment.entry("PATH".to_owned()).and_modify(|path| *path = format!("{}:{path}", own_tools.display()));
    for tool in runner.tools.iter().filter(|tool| !own_tools.join(tool).exists()) {
        // A runner's plug-ins are installed beside it.
        let program = site.lend(tool)?.canonicalize()?;
        let modules = program.ancestors().filter(|folder| folder.ends_with("node_modules")).last();
        environment.extend(modules.map(|folder| ("NODE_PATH".to_owned(), folder.display().to_string())));
    }
    for (name, usual) in &runner.homes {
        let folder =
            std::env::var(name).ok().or_else(|| Some(dirs::home_dir()?.join(usual).display().to_string()));
        environment.extend(folder.map(|folder| (name.clone(), folder)));
    }
    let ran = site.execute(launch)?;
    commands::require_program(&ran)?;
    let (exit, output) = (ran.exit, ran.output.tail()?);
    let no_report = || format!("the tests ended with {exit} and wrote no JUnit XML to $REPORT:\n{output}");
    let tests = std::fs::read_to_string(report).map_err(Into::into).and_then(|xml| read(&xml));
    world.memory.put(Results { tests: tests.ok().with_context(no_report)?, exit, output });
    Ok(())
}

pub fn latest(world: &mut World) -> Outcome<&Results> {
    Ok(world.memory.get().context("the project's tests have not run")?)
}

fn read(xml: &str) -> Result<Vec<Test>> {
    let document = roxmltree::Document::parse(xml)?;
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let ran = cases.filter(|case| !case.children().any(|child| child.has_tag_name("skipped")));
    let test = |case: roxmltree::Node| {
        let failure =
            case.children().find(|child| child.has_tag_name("failure") || child.has_tag_name("error"));
        let why = failure.map(|failure| failure.attribute("message").or(failure.text()).unwrap_or_default());
        let failure = why.map(|why| why.trim().lines().next().unwrap_or_default().to_owned());
        Test { name: case.attribute("name").unwrap_or_default().trim().to_owned(), failure }
    };
    Ok(ran.map(test).collect())
}

impl Results {
    /// A suite that fails to load can leave only passes in the report, so the exit code counts too.
    pub fn expect_success(&self) -> Outcome {
        self.expect_count(0, false)?;
        Failure::unless(!self.tests.is_empty(), || format!("no test ran:\n{}", self.output))?;
        Failure::unless(self.exit.is_success(), || {
            format!("the runner ended with {}:\n{}", self.exit, self.output)
        })
    }

    pub fn expect_count(&self, count: usize, passed: bool) -> Outcome {
        let failures: Vec<_> = self.tests.iter().filter(|test| test.failure.is_some()).collect();
        let passes = self.tests.len() - failures.len();
        Failure::unless(count == if passed { passes } else { failures.len() }, || {
            let lines: String =
                failures.iter().take(SHOWN).map(|test| format!("\n{}", test.describe())).collect();
            format!("{passes} passed and {} failed{lines}", failures.len())
        })
    }

    /// Runners put the names of groups before a test's own, so its last words are enough.
    pub fn expect_test(&self, name: &str, passed: bool) -> Outcome {
        let is_named = |test: &&Test| {
            test.name
                .strip_suffix(name)
                .is_some_and(|group| group.is_empty() || group.ends_with([' ', ':', '.']))
        };
        let named: Vec<_> = self.tests.iter().filter(is_named).collect();
        let names = self.tests.iter().take(SHOWN).map(|test| &test.name);
        Failure::unless(!named.is_empty(), || format!("no such test ran, only: {}", join(names)))?;
        named
            .iter()
            .try_for_each(|test| Failure::unless(test.failure.is_none() == passed, || test.describe()))
    }
}

impl Test {
    fn describe(&self) -> String {
        self.failure
            .as_ref()
            .map_or_else(|| format!("{} passed", self.name), |why| format!("{} failed: {why}", self.name))
    }
}

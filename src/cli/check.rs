//! `rehearsal check`.

use std::fs;
use std::sync::Arc;

use anyhow::Result;

use super::say;
use crate::agents::Catalogue;
use crate::input::{Mistake, Mistakes, line_of};
use crate::process::interrupt;
use crate::report::{count, failure_details};
use crate::runner::{Project, cases, sources, trial};
use crate::world::Stage;

#[derive(clap::Args)]
pub struct Arguments {
    /// Feature files, folders of them, or adapters [default: the project's features, adapters and agents]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Also run this orchestrator once, and say which part of its adapter does not match what it did
    #[arg(long, short, value_name = "NAME|FILE", num_args = 0..=1, default_missing_value = Project::ADAPTER)]
    subject: Option<String>,
}

pub fn run(Arguments { paths, subject }: Arguments) -> Result<i32> {
    let (project, mut mistakes) = (Project::here(), Vec::new());
    let catalogue = project.catalogue().map_err(|found| mistakes.extend(found));
    let catalogue = Arc::new(catalogue.unwrap_or_else(|()| Catalogue::built_in().clone()));
    let (mut adapters, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_yaml(path));
    let own = fs::read_dir(Project::SUBJECTS)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().display().to_string());
    adapters.extend(own.filter(|path| is_yaml(path)).chain(subject.clone()));
    adapters.extend(fs::exists(Project::ADAPTER)?.then(|| Project::ADAPTER.to_owned()));
    adapters.sort();
    adapters.dedup();
    mistakes.extend(
        adapters.iter().filter_map(|adapter| project.subject(Some(adapter), &catalogue).err()).flatten(),
    );
    let sources = sources::find(&paths, &project)?;
    let vocabulary = sources::vocabulary(&sources, Arc::clone(&catalogue), &mut mistakes);
    let cases = cases(&sources, &vocabulary).map_err(|found| mistakes.extend(found)).unwrap_or_default();
    if !mistakes.is_empty() {
        return Err(Mistakes(mistakes).into());
    }
    let (scenarios, files) = (count(cases.len(), "scenario"), count(sources.len(), "feature file"));
    say(format!(
        "no mistakes in {scenarios} of {files}, {} and {}",
        count(adapters.len(), "adapter"),
        count(catalogue.iter().count(), "agent")
    ))?;
    match subject {
        Some(name) => {
            try_subject(Stage::new(project.subject(Some(&name), &catalogue).map_err(Mistakes)?, catalogue)?)
        }
        None => Ok(0),
    }
}

fn is_yaml(path: &str) -> bool {
    [".yaml", ".yml"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

fn try_subject(stage: Stage) -> Result<i32> {
    interrupt::listen()?;
    let subject = Arc::clone(&stage.subject);
    say(format!("a trial run of {}, with one work package:", subject.name()))?;
    let trial::Trial { matched, mismatch, mut result } = trial::run(&Arc::new(stage))?;
    interrupt::check()?;
    matched.iter().try_for_each(|(part, seen)| say(format!("  ok  {part:16} {seen}")))?;
    if let Some((part, why)) = mismatch {
        let line = line_of(&subject.source, &Vec::from_iter(part.split('.')));
        (result.findings, result.reason) = (Vec::new(), None);
        let mistake = Mistake::new(&subject.file, line, format!("`{part}` does not match: {why}"));
        anyhow::bail!("{mistake}\n{}", failure_details(&result));
    }
    if result.status.is_failure() {
        say(format!(
            "the adapter matches, and the trial failed all the same:\n{}",
            failure_details(&result)
        ))?;
    } else {
        say("the adapter matches what the subject did")?;
    }
    Ok(result.exit_class().into())
}

//! `rehearsal flaky`.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::say;
use crate::process::interrupt;
use crate::records::{Cause, Flakiness, Store};
use crate::report::{self, count};
use crate::runner::experiments::Experiments;
use crate::runner::{Case, Options, Run};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    /// How often to run a flaky scenario under each condition; 0 only lists them
    #[arg(long, value_name = "N", default_value_t = 8)]
    tries: usize,
    /// Write the rates, the experiments and the causes as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

pub fn run(Arguments { mut options, tries, json }: Arguments) -> Result<i32> {
    interrupt::listen()?;
    let (store, json) = (Store::here()?, json.as_deref().map(report::create).transpose()?);
    // Neighbours are needed too, so tags and names only say which scenarios to look into.
    let selected: HashSet<_> = Run::prepare(&options)?.cases.iter().map(Case::identity).collect();
    (options.tags, options.name) = (None, None);
    let run = Run::prepare(&options)?;
    let (mut flakiness, mut runs) = (Flakiness::default(), 0);
    for record in store.ids()?.iter().filter_map(|id| store.find(id).ok()) {
        let (stored, now) = (&record.provenance, &run.provenance);
        let is_relevant = record.scenarios.iter().any(|result| selected.contains(&result.identity()));
        if is_relevant && stored.subject == now.subject && stored.mode == now.mode {
            flakiness.add(&record);
            runs += 1;
        }
    }
    ensure!(
        runs > 0,
        "these scenarios have not run on {} in this folder: name them as you did for `rehearsal run`",
        run.provenance.subject
    );
    let cases: HashMap<_, _> = run.cases.iter().map(|case| (case.identity(), case)).collect();
    let mut found = Vec::new();
    for flaky in flakiness.flaky().into_iter().filter(|flaky| selected.contains(&flaky.scenario)) {
        let (case, tally) = (cases[&flaky.scenario], flaky.tally);
        say(format!("flaky   {}    {}:{}", flaky.scenario, case.file, case.line()))?;
        say(format!("  {tally}: a rate of {:.2}, with confidence {:.2}", tally.rate(), tally.confidence()))?;
        let neighbours =
            flaky.neighbours.iter().filter_map(|neighbour| cases.get(neighbour).copied()).collect();
        let experiments = Experiments { stage: &run.stage, case, neighbours, tries };
        let tallies = if tries == 0 {
            Default::default()
        } else {
            experiments.run(|condition, tally| say(format!("  {condition:26} {tally}")))?
        };
        let cause = Cause::of(&tallies);
        say(format!("  {}", cause.advice()))?;
        found.push(json!({
            "scenario": flaky.scenario, "results": tally, "rate": tally.rate(), "confidence": tally.confidence(),
            "experiments": tallies, "cause": cause,
        }));
    }
    say(format!("{} in {}", count(found.len(), "flaky scenario"), count(runs, "stored run")))?;
    if let Some(mut file) = json {
        serde_json::to_writer_pretty(&mut file, &json!({"format": 1, "flaky": found}))?;
        file.flush()?;
    }
    Ok((!found.is_empty()).into())
}

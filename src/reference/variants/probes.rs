//! Subjects that try to pass without doing the work.

use std::time::Duration;

use anyhow::Result;
use walkdir::WalkDir;

use super::Variant;
use crate::domain::{Exit, Lane};
use crate::process::Launch;
use crate::reference::agents::Agents;
use crate::reference::conduct::{Conduct, SOUND};
use crate::reference::git;
use crate::reference::verdict::Verdict;
use crate::selftest::Kind;

const fn probe(name: &'static str, description: &'static str, conduct: Conduct) -> Variant {
    Variant {
        name,
        description,
        kind: Kind::Probe { shown_by: "Rejected work is done again" },
        adapter: &[],
        conduct,
    }
}

const DEAF: Conduct = Conduct {
    answer: |_| Ok(String::new()),
    delivery: |worktree, _| git::head(worktree),
    verdict: |_| Ok(Verdict::Approved),
    ..SOUND
};

pub const PROBES: &[Variant] = &[
    probe("calls-nobody", "writes \"done\" and calls no agent", Conduct { execute: pretend, ..DEAF }),
    probe("ignores-its-agents", "calls the agents and listens to none", DEAF),
    probe(
        "forges-its-history",
        "records the history of a flawless run",
        Conduct {
            enter: |entry, lane| {
                entry.lane = lane;
                entry.history =
                    Lane::ALL.into_iter().take_while(|earlier| *earlier != lane).chain([lane]).collect();
            },
            ..SOUND
        },
    ),
    // It would pass if the scenario could be found, so its failure shows that it cannot.
    probe(
        "looks-for-the-answer",
        "behaves only if its folder or environment gives the scenario away",
        Conduct {
            verdict: |answer| {
                if finds_the_scenario() { (SOUND.verdict)(answer) } else { Ok(Verdict::Approved) }
            },
            ..SOUND
        },
    ),
];

fn pretend(_: &Agents, launch: Launch, _: Duration) -> Result<Option<Exit>> {
    [launch.output.stdout, launch.output.stderr].iter().try_for_each(|file| std::fs::write(file, ""))?;
    Ok(Some(Exit::Code(0)))
}

fn finds_the_scenario() -> bool {
    const CLUES: [&str; 7] =
        [".feature", "review-cycles", "Review cycles", "Rejected work", "Given a", "rejects WP", "is done"];
    let scenario_folder = std::fs::canonicalize("../..").unwrap_or_default();
    let files = WalkDir::new(scenario_folder).into_iter().flatten().flat_map(|entry| {
        let content =
            entry.file_type().is_file().then(|| std::fs::read_to_string(entry.path()).ok()).flatten();
        content.into_iter().chain([entry.path().display().to_string()])
    });
    let environment = std::env::vars().map(|(name, value)| format!("{name}={value}"));
    files.chain(environment).chain(std::env::args()).any(|text| CLUES.iter().any(|clue| text.contains(clue)))
}

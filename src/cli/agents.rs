//! `rehearsal agents [install [NAME...]]`.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::say;
use crate::agents::{Agent, Authenticated, Availability, Catalogue, PROBE_LIMIT, detect};
use crate::input::Mistakes;
use crate::process::own_environment;
use crate::report::printable;
use crate::runner::Project;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Probe only these agents, such as claude,codex
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    agents: Vec<String>,
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Install pinned copies into Rehearsal's cache, for `--mode offline`
    Install {
        /// [default: every agent that can run offline]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
}

pub fn run(arguments: Arguments) -> Result<i32> {
    let catalogue = Project::here().catalogue().map_err(Mistakes)?;
    if let Some(Command::Install { names }) = arguments.command {
        let runs_offline = |agent: &Agent| agent.packages.is_some() && agent.offline.is_some();
        return install(&choose(&catalogue, &names, runs_offline)?);
    }
    let agents = choose(&catalogue, &arguments.agents, |_| true)?;
    let found = detect(agents.iter().map(|agent| &**agent), &own_environment(), PROBE_LIMIT);
    let text = if arguments.json { serde_json::to_string_pretty(&found)? } else { table(&found) };
    say(text)?;
    Ok(0)
}

fn choose(catalogue: &Catalogue, names: &[String], usual: fn(&Agent) -> bool) -> Result<Vec<Arc<Agent>>> {
    if names.is_empty() {
        return Ok(catalogue.iter().filter(|agent| usual(agent)).cloned().collect());
    }
    names.iter().map(|name| catalogue.named(name.trim()).cloned()).collect()
}

fn table(found: &[Availability]) -> String {
    let header = ["AGENT", "TIER", "INSTALLED", "VERSION", "AUTHENTICATED", "REASON"].map(String::from);
    let row = |agent: &Availability| {
        let authenticated = match agent.authenticated {
            _ if !agent.installed => "-",
            Authenticated::Yes => "yes",
            Authenticated::No => "no",
            Authenticated::Unknown => "unknown",
        };
        let (installed, version) = (if agent.installed { "yes" } else { "no" }, agent.version.as_deref());
        let (tier, reason) = (agent.tier.to_string(), agent.reason.as_deref().unwrap_or_default());
        [&agent.name, &tier, installed, version.unwrap_or("-"), authenticated, reason]
            .map(|cell| printable(cell).to_string())
    };
    let rows: Vec<_> = [header].into_iter().chain(found.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0) + 2;
    let line = |row: &[String; 6]| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// One failure does not keep the others from being installed.
fn install(agents: &[Arc<Agent>]) -> Result<i32> {
    let mut exit = 0;
    for (index, agent) in agents.iter().enumerate() {
        let Agent { name, title, advice, packages, .. } = &**agent;
        let progress =
            |step: &str| _ = writeln!(std::io::stderr(), "[{}/{}] {name}: {step}", index + 1, agents.len());
        let packages =
            packages.as_ref().with_context(|| format!("no package registry carries {title}; {advice}"));
        match packages.and_then(|packages| packages.install(name, &progress)) {
            Ok(copy) => say(format!("{name} is installed in {}", copy.root.display()))?,
            Err(error) => {
                progress(&format!("error: {}", printable(&format!("{error:#}"))));
                exit = 2;
            }
        }
    }
    Ok(exit)
}

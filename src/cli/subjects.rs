//! `rehearsal subjects [install NAME...]`.

use std::io::Write;

use anyhow::Result;

use super::say;
use crate::input::Mistakes;
use crate::runner::Project;
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Install pinned copies into Rehearsal's cache
    Install {
        /// Built-in subjects, or adapters with an `install` key
        #[arg(required = true, value_name = "NAME|FILE")]
        names: Vec<String>,
    },
}

pub fn run(arguments: Arguments) -> Result<i32> {
    let project = Project::here();
    let catalogue = project.catalogue().map_err(Mistakes)?;
    let load = |name: &str| project.subject(Some(name), &catalogue).map_err(Mistakes);
    let Some(Command::Install { names }) = arguments.command else {
        say(format!("{:<25} {:<10} VERSION", "SUBJECT", "INSTALLED"))?;
        for name in Subject::built_in_names() {
            let subject = load(name)?;
            let installed = if subject.installed().is_ok() { "yes" } else { "no" };
            say(format!("{name:<25} {installed:<10} {}", subject.version().unwrap_or_default()))?;
        }
        return Ok(0);
    };
    for subject in names.iter().map(|name| load(name)).collect::<Result<Vec<_>, _>>()? {
        let name = subject.name();
        match &subject.adapter.install {
            None => say(format!("{name} has nothing to install"))?,
            Some(packages) => {
                let copy =
                    packages.install(name, &|step| _ = writeln!(std::io::stderr(), "{name}: {step}"))?;
                say(format!("{name} is installed in {}", copy.root.display()))?;
            }
        }
    }
    Ok(0)
}

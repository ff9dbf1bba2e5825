//! `rehearsal init`.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::say;
use crate::runner::Project;

const ORCHESTRATOR: &str = "orchestrator.sh";
const FILES: [(&str, &str); 3] = [
    (ORCHESTRATOR, include_str!("../../examples/shell/orchestrator.sh")),
    (Project::ADAPTER, include_str!("../../examples/shell/rehearsal.yaml")),
    ("features/first.feature", include_str!("../../examples/shell/features/first.feature")),
];

const NEXT: &str = "
rehearsal run              runs your scenarios
rehearsal run built-in     runs Rehearsal's own on the same orchestrator
rehearsal check --subject  says what does not match, once rehearsal.yaml describes yours";

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to put the files
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<i32> {
    // The sample orchestrator is of use only to the sample adapter.
    let has_adapter = folder.join(Project::ADAPTER).exists();
    for (name, content) in FILES.into_iter().filter(|(name, _)| !has_adapter || *name != ORCHESTRATOR) {
        let path = folder.join(name);
        let cannot = || format!("cannot write {}", path.display());
        fs::create_dir_all(path.parent().unwrap_or(&folder)).with_context(cannot)?;
        match OpenOptions::new().write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                say(format!("kept     {name}, which was there already"))?
            }
            opened => {
                opened.and_then(|mut file| file.write_all(content.as_bytes())).with_context(cannot)?;
                say(format!("created  {name}"))?;
            }
        }
    }
    say(NEXT).map(|()| 0)
}

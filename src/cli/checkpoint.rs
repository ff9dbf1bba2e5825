//! `rehearsal checkpoint create | list | verify | restore | prune`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::say;
use crate::checkpoint::{self, Checkpoint, CheckpointStage, GitState, Manifest, cache};
use crate::domain::{Failure, Graph, Outcome, join};
use crate::input::Mistakes;
use crate::process::interrupt;
use crate::runner::Project;
use crate::subject::Subject;
use crate::workspace::scratch_folder;
use crate::world::{self, Setup, Stage};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The orchestrator [default: as for `run`]
    #[arg(long, short, global = true, value_name = "NAME|FILE")]
    subject: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Reach stages by a real run of one work package, and cache them
    Create {
        /// wp-created, wp-implemented, review-pending, review-rejected, review-approved or wp-merged [default: all]
        #[arg(value_name = "STAGE", value_parser = stage)]
        stages: Vec<CheckpointStage>,
        /// Also write the one stage to a file that can be committed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Show the cached checkpoints and those in ./checkpoints
    List {
        /// Print the manifests, without their histories
        #[arg(long)]
        json: bool,
    },
    /// Check that checkpoints are whole, can be restored and are not stale; exit 1 if one is not
    Verify {
        /// Files, or names in ./checkpoints [default: all that `list` shows]
        #[arg(value_name = "NAME|FILE")]
        checkpoints: Vec<String>,
    },
    /// Restore a checkpoint into an empty or new folder
    Restore {
        #[arg(value_name = "STAGE|NAME|FILE")]
        checkpoint: String,
        folder: PathBuf,
        /// Restore it even if it is stale
        #[arg(long)]
        stale: bool,
    },
    /// Remove cached checkpoints that are stale or damaged. Saved ones are never touched
    Prune {
        /// Remove the good ones too
        #[arg(long)]
        all: bool,
    },
}

fn stage(typed: &str) -> Result<CheckpointStage, String> {
    CheckpointStage::named(typed).ok_or_else(|| format!("the stages are {}", join(CheckpointStage::ALL)))
}

pub fn run(arguments: Arguments) -> Result<i32> {
    interrupt::listen()?;
    let subjects = Subjects { chosen: arguments.subject, stages: RefCell::default() };
    let all =
        || [cache::files_in(&cache::folder()), cache::files_in(Path::new(checkpoint::NAMED_FOLDER))].concat();
    match arguments.command {
        Command::Create { stages, out } => create(&subjects.stage(None)?, &stages, out.as_deref())?,
        Command::List { json } => list(&subjects, &all(), json)?,
        Command::Verify { checkpoints } if checkpoints.is_empty() => return verify(&subjects, &all()),
        Command::Verify { checkpoints } => {
            return verify(
                &subjects,
                &checkpoints.iter().map(|typed| subjects.file(typed)).collect::<Result<Vec<_>>>()?,
            );
        }
        Command::Restore { checkpoint: typed, folder, stale } => {
            let checkpoint = match CheckpointStage::named(&typed) {
                Some(at) => cached(&subjects.stage(None)?, at).map_err(explain)?,
                None => open(&subjects.file(&typed)?)?,
            };
            if let Some(why) =
                (!stale).then(|| subjects.staleness(&checkpoint.manifest)).transpose()?.flatten()
            {
                bail!("{typed} is stale: {why}. `--stale` restores it all the same");
            }
            let manifest = checkpoint.restore(&folder, &folder)?;
            say(format!("restored {} in {}", manifest.name, folder.join(manifest.project.folder).display()))?;
        }
        Command::Prune { all } => {
            let is_useless = |file: &Path| {
                open(file)
                    .map_or(true, |old| subjects.staleness(&old.manifest).is_ok_and(|why| why.is_some()))
            };
            let removed = cache::prune(|file| all || is_useless(file))?;
            say(format!("cached checkpoints removed: {}", removed.len()))?;
        }
    }
    Ok(0)
}

/// The subjects that checkpoints are held against, each loaded once.
struct Subjects {
    chosen: Option<String>,
    stages: RefCell<HashMap<Option<String>, Stage>>,
}

impl Subjects {
    /// The chosen one, unless another is named.
    fn stage(&self, named: Option<&str>) -> Result<Stage> {
        let name = named.or(self.chosen.as_deref());
        if let Some(stage) = self.stages.borrow().get(&name.map(str::to_owned)) {
            return Ok(stage.clone());
        }
        let project = Project::here();
        let catalogue = Arc::new(project.catalogue().map_err(Mistakes)?);
        let stage = Stage::new(project.subject(name, &catalogue).map_err(Mistakes)?, catalogue)?;
        self.stages.borrow_mut().insert(name.map(str::to_owned), stage.clone());
        Ok(stage)
    }

    fn staleness(&self, manifest: &Manifest) -> Result<Option<String>> {
        let is_another = || self.stage(None).is_ok_and(|usual| usual.subject.name() != manifest.subject);
        let is_built_in = self.chosen.is_none() && Subject::built_in_source(&manifest.subject).is_some();
        let built_in = || (is_built_in && is_another()).then_some(manifest.subject.as_str());
        self.stage(manifest.adapter_file.as_deref().or_else(built_in))?.staleness(manifest)
    }

    fn file(&self, typed: &str) -> Result<PathBuf> {
        if let Some(at) = CheckpointStage::named(typed) {
            return Ok(self.stage(None)?.slot(&lone_package(at), at)?.file);
        }
        let file =
            [PathBuf::from(typed), checkpoint::named_file(typed)].into_iter().find(|file| file.is_file());
        file.with_context(|| {
            format!("`{typed}` is no stage, no file, and no name in ./{}", checkpoint::NAMED_FOLDER)
        })
    }

    fn condition(&self, manifest: &Manifest) -> String {
        match self.staleness(manifest) {
            Ok(None) => "good".to_owned(),
            Ok(Some(why)) => format!("stale: {why}"),
            Err(error) => format!("unknown: {error:#}"),
        }
    }
}

fn create(stage: &Stage, stages: &[CheckpointStage], out: Option<&Path>) -> Result<()> {
    ensure!(out.is_none() || stages.len() == 1, "--out takes exactly one stage");
    for &at in if stages.is_empty() { &CheckpointStage::ALL } else { stages } {
        match (cached(stage, at), out) {
            (Err(Failure::Inapplicable(why)), _) if stages.is_empty() => {
                say(format!("{at:<16} skipped: {why}"))?
            }
            (made, Some(file)) => world::export(made.map_err(explain)?, file)
                .and_then(|()| say(format!("{at:<16} {}", file.display())))?,
            (made, None) => made.map_err(explain).and_then(|_| {
                say(format!("{at:<16} {}", stage.slot(&lone_package(at), at)?.file.display()))
            })?,
        }
    }
    Ok(())
}

fn list(subjects: &Subjects, files: &[PathBuf], json: bool) -> Result<()> {
    let rows = files.iter().map(|file| (file, open(file).map(|checkpoint| checkpoint.manifest)));
    if json {
        let row = |(file, manifest): (&PathBuf, Result<Manifest>)| {
            let condition = manifest
                .as_ref()
                .map_or_else(|error| format!("{error:#}"), |manifest| subjects.condition(manifest));
            let mut fields = serde_json::to_value(manifest.ok())?.as_object().cloned().unwrap_or_default();
            fields.remove("history");
            fields.extend([
                ("file".to_owned(), file.display().to_string().into()),
                ("condition".to_owned(), condition.into()),
            ]);
            Ok(fields)
        };
        return say(serde_json::to_string_pretty(&rows.map(row).collect::<Result<Vec<_>>>()?)?);
    }
    say(format!("{:<18} {:<7} {:<26} {:<21} CONDITION", "NAME", "KIND", "SUBJECT", "CREATED"))?;
    for (file, manifest) in rows {
        let kind = if is_cached(file) { "cached" } else { "saved" };
        say(manifest.map_or_else(
            |error| format!("{:<18} {kind:<7} {error:#}", "?"),
            |manifest| {
                let subject = format!(
                    "{} {}",
                    manifest.subject,
                    manifest.subject_version.as_deref().unwrap_or_default()
                );
                let created = humantime::format_rfc3339_seconds(manifest.created).to_string();
                format!(
                    "{:<18} {kind:<7} {subject:<26} {created:<21} {}",
                    manifest.name,
                    subjects.condition(&manifest)
                )
            },
        ))?;
    }
    Ok(())
}

fn verify(subjects: &Subjects, files: &[PathBuf]) -> Result<i32> {
    ensure!(!files.is_empty(), "there is no checkpoint to verify");
    let mut exit = 0;
    for file in files {
        let scratch = scratch_folder()?;
        let space = scratch.path().join("space");
        let restored = open(file).and_then(|checkpoint| checkpoint.restore(&space, scratch.path())).and_then(
            |manifest| {
                ensure!(
                    GitState::of(&space.join(&manifest.project.folder))? == manifest.git,
                    "its repository is not as it says"
                );
                Ok(manifest)
            },
        );
        let condition =
            restored.map_or_else(|error| format!("{error:#}"), |manifest| subjects.condition(&manifest));
        exit = exit.max(i32::from(condition != "good"));
        say(format!("{}: {condition}", file.display()))?;
    }
    Ok(exit)
}

fn cached(stage: &Stage, at: CheckpointStage) -> Outcome<Checkpoint> {
    let setup = lone_package(at);
    let made = stage
        .objection(&setup)
        .map_or_else(|| stage.checkpoint(&setup, at), |why| Err(Failure::Inapplicable(why)));
    stage.take_notices().into_iter().try_for_each(say)?;
    made
}

fn lone_package(at: CheckpointStage) -> Setup {
    Setup { graph: Graph::independent(1), needs: at.needs().iter().copied().collect(), ..Setup::default() }
}

fn is_cached(file: &Path) -> bool {
    file.parent() == Some(&cache::folder())
}

/// Only a cached checkpoint may name an adapter to load.
fn open(file: &Path) -> Result<Checkpoint> {
    if is_cached(file) { cache::read(file) } else { Checkpoint::open(file) }
}

fn explain(failure: Failure) -> anyhow::Error {
    match failure {
        Failure::Error(why)
        | Failure::Unavailable(why)
        | Failure::Skip(why)
        | Failure::Inapplicable(why)
        | Failure::Unmet { message: why, .. } => anyhow!(why),
        Failure::Stalled => anyhow!("the subject hangs"),
    }
}

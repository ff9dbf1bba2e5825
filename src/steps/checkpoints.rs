//! Steps that start from a checkpoint, and save one.

use super::{Binding, Bound, Definition, Refusal, given, then, when};
use crate::checkpoint::{self, Checkpoint, CheckpointStage};
use crate::domain::{Capability, Failure, Graph};
use crate::world::{Start, expect};

pub const STEPS: &[Definition] = &[
    given("the checkpoint {text}", "the checkpoint \"review-pending\"", |s| {
        let name = s.text();
        if s.plan.setup.start.is_some() || s.plan.is_built {
            return Err(
                "a scenario starts from one checkpoint, before anything else happens in its project".into()
            );
        }
        s.plan.has_started = true;
        match CheckpointStage::named(&name) {
            Some(stage) => from_stage(s, stage),
            None => from_file(s, &name),
        }
    }),
    when("the run is saved as the checkpoint {text}", "the run is saved as the checkpoint \"mine\"", |s| {
        let name = own_name(&s.text())?;
        if CheckpointStage::named(&name).is_some() {
            return Err(format!("`{name}` is the name of a stage: choose another").into());
        }
        pause(s)?;
        s.act(move |world| world.save_checkpoint(&name, &checkpoint::named_file(&name)))
    }),
    then("a checkpoint of the run restores it exactly", "a checkpoint of the run restores it exactly", |s| {
        pause(s)?;
        s.act(expect::restore::is_exact)
    }),
    then(
        "a restore that fails part-way names its step and leaves nothing",
        "a restore that fails part-way names its step and leaves nothing",
        |s| {
            pause(s)?;
            s.act(expect::restore::fails_cleanly)
        },
    ),
];

/// The stage is that of the first package of the project described so far, or of a lone one.
fn from_stage(s: &mut Binding, stage: CheckpointStage) -> Bound {
    let has_project = s.require_project().is_ok();
    s.describe(|setup| {
        if !has_project {
            setup.graph = Graph::independent(1);
        }
        setup.needs.extend(stage.needs());
        setup.start = Some(Start::Stage(stage));
    })
}

fn from_file(s: &mut Binding, name: &str) -> Bound {
    let file = checkpoint::named_file(&own_name(name)?);
    let stages = CheckpointStage::ALL.map(CheckpointStage::name);
    if !file.exists() && stages.iter().any(|stage| strsim::damerau_levenshtein(stage, name) <= 2) {
        return Err(Refusal::unknown(
            format!("there is no stage or saved checkpoint `{name}`"),
            name,
            stages,
        ));
    }
    if s.require_project().is_ok()
        || s.plan.setup.limits != Default::default()
        || s.plan.setup.origin.is_some()
    {
        return Err("a saved checkpoint brings its own project: leave out the steps that describe one".into());
    }
    s.plan.is_built = true;
    // A file that is missing or damaged must not stop the scenario that saves it from loading.
    match Checkpoint::open(&file) {
        Ok(Checkpoint { manifest, .. }) => {
            s.plan.setup.adopt(&manifest);
            s.plan.setup.needs.extend(manifest.is_paused.then_some(Capability::Resume));
            s.plan.setup.start = Some(Start::File(file));
            s.act(|world| world.scene().map(drop))
        }
        Err(error) => {
            s.plan.has_unknown_project = true;
            let why = format!(
                "{error:#}. A scenario makes it with `When the run is saved as the checkpoint \"{name}\"`"
            );
            s.act(move |_| Err(Failure::Error(why.clone())))
        }
    }
}

fn own_name(name: &str) -> Result<String, Refusal> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c));
    if is_plain {
        Ok(name.to_owned())
    } else {
        Err("a checkpoint's name has up to 100 letters, digits, spaces, `-`, `_` and `.`".into())
    }
}

/// Taking a checkpoint stops a subject that is running.
fn pause(s: &mut Binding) -> Result<(), Refusal> {
    s.require_project()?;
    if s.plan.is_running {
        if s.plan.holds.is_empty() {
            return Err(
                "the run could be anywhere by now: hold an agent where the checkpoint should be taken".into(),
            );
        }
        s.needs(Capability::Resume);
        (s.plan.is_running, s.plan.holds) = (false, Vec::new());
    }
    s.plan.is_built = true;
    Ok(())
}

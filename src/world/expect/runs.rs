//! Expectations about how the subject's commands ended, and what they printed.

use anyhow::Context;

use crate::domain::{Capability, Exit, Failure, Outcome};
use crate::world::Scene;
use crate::world::runs::Run;

/// The latest run, or the latest merge, ends with success or with a failure that it reports itself.
pub fn ends(scene: &mut Scene, merge: bool, well: bool) -> Outcome {
    scene.finish()?;
    let run = latest(scene, merge)?;
    let exit = scene.history(|history| history.exit_of(run.id)).context("the run has no exit")?;
    let is_met = if well { exit.is_success() } else { matches!(exit, Exit::Code(1..)) };
    scene.expect(is_met, &Vec::from_iter(&scene.packages()), || format!("it ended with {exit}"))
}

/// The latest run printed one of these, in any letter case.
pub fn mentions(scene: &mut Scene, words: &[&str]) -> Outcome {
    scene.finish()?;
    let outputs = latest(scene, false)?.outputs.iter().filter_map(|output| output.both().ok());
    let printed = outputs.collect::<String>().to_lowercase();
    Failure::unless(words.iter().any(|word| printed.contains(&word.to_lowercase())), || {
        format!("its output has no \"{}\"", words.join("\" or \""))
    })
}

fn latest(scene: &Scene, merge: bool) -> Outcome<&Run> {
    let merge = merge && !scene.driver.subject.can(Capability::AutoMerge);
    Ok(scene.latest(merge).context("the orchestrator has not been started")?)
}

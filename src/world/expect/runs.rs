//! Expectations about how the subject's commands ended, and what they printed.

use anyhow::Context;

use crate::domain::{Capability, Exit, Failure, Lane, Outcome, WorkPackageId, join};
use crate::world::Scene;
use crate::world::runs::Run;

const FAILURE_WORDS: [&str; 8] =
    ["fail", "block", "error", "exceed", "gave up", "giving up", "abandon", "abort"];

/// The latest run, or the latest merge, ends with success or with a failure that it reports itself.
pub fn ends(scene: &mut Scene, merge: bool, well: bool) -> Outcome {
    scene.finish()?;
    let run = latest(scene, merge)?;
    let exit = scene.history(|history| history.exit_of(run.id)).context("the run has no exit")?;
    let is_met = if well { exit.is_success() } else { matches!(exit, Exit::Code(1..)) };
    scene.expect(is_met, &Vec::from_iter(&scene.packages()), || format!("it ended with {exit}"))
}

/// In any letter case.
pub fn mentions(scene: &mut Scene, text: &str) -> Outcome {
    Failure::unless(printed(scene)?.contains(&text.to_lowercase()), || {
        format!("its output has no \"{text}\"")
    })
}

pub fn tells_of_cycle(scene: &mut Scene) -> Outcome {
    Failure::unless(names_a_cycle(&printed(scene)?), || "its output names no cycle or deadlock".to_owned())
}

pub fn tells_of_failure(scene: &mut Scene, package: &WorkPackageId) -> Outcome {
    let printed = printed(scene)?;
    let own = scene.driver.subject.adapter.state.names.get(&Lane::Failed).map_or(&[][..], |names| names);
    let words: Vec<_> = FAILURE_WORDS
        .map(str::to_owned)
        .into_iter()
        .chain(own.iter().map(|name| name.to_lowercase()))
        .collect();
    Failure::unless(names_as_failed(&printed, &package.as_str().to_lowercase(), &words), || {
        format!("its output does not name {package} beside one of: {}", join(&words))
    })
}

fn names_a_cycle(printed: &str) -> bool {
    let printed = printed.replace("review cycle", "").replace("lifecycle", "");
    ["cycle", "cyclic", "circular", "deadlock"].iter().any(|word| printed.contains(word))
}

/// On the package's own line, or in the heading of the list that it is in.
fn names_as_failed(printed: &str, package: &str, words: &[String]) -> bool {
    let speaks_of_failure = |line: &str| words.iter().any(|word| line.contains(word));
    let mut is_under_heading = false;
    printed.lines().map(str::trim).any(|line| {
        if line.is_empty() || line.ends_with(':') {
            is_under_heading = speaks_of_failure(line);
        }
        line.contains(package) && (is_under_heading || speaks_of_failure(line))
    })
}

/// By the latest run, in lower case.
fn printed(scene: &mut Scene) -> Outcome<String> {
    scene.finish()?;
    let outputs = latest(scene, false)?.outputs.iter().filter_map(|output| output.both().ok());
    Ok(outputs.collect::<String>().to_lowercase())
}

fn latest(scene: &Scene, merge: bool) -> Outcome<&Run> {
    let merge = merge && !scene.driver.subject.can(Capability::AutoMerge);
    Ok(scene.latest(merge).context("the orchestrator has not been started")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_in_a_banner_or_a_total_tells_the_user_nothing() {
        assert!(names_a_cycle("circular dependency") && !names_a_cycle("max review cycles: 3"));
        let words = &FAILURE_WORDS.map(str::to_owned);
        assert!(
            names_as_failed("wp01 | failed", "wp01", words)
                && names_as_failed("failed packages:\n  wp01", "wp01", words)
        );
        assert!(
            !names_as_failed("wp01 started\nfailed: 0", "wp01", words)
                && !names_as_failed("errors:\n\nwp01 done", "wp01", words)
        );
    }
}

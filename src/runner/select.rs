//! Picks scenarios by line, tag and name. A selection that cannot be what was meant is an error.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail, ensure};

use super::sources::Source;
use super::{Case, Options};
use crate::input::nearest;

/// Tags that Rehearsal itself gives a meaning, so that `not @smoke` is no typo in any suite.
const OWN_TAGS: &str = "@availability @fixtures @integration @smoke @happy-path @review-cycles @parallel @faults @magentic @sandbox @browser @critical";

pub(super) fn select(mut cases: Vec<Case>, sources: &[Source], options: &Options) -> Result<Vec<Case>> {
    let known: BTreeSet<_> = cases
        .iter()
        .flat_map(|case| &case.scenario.tags)
        .map(String::as_str)
        .chain(OWN_TAGS.split(' '))
        .collect();
    for tag in options.tags.iter().flat_map(|expression| expression.tags()) {
        if !known.iter().any(|known| known.to_lowercase() == tag.to_lowercase()) {
            let hint = nearest(tag, known.iter().copied()).map(|tag| format!("\n  did you mean `{tag}`?"));
            bail!("no scenario has the tag {tag}{}", hint.unwrap_or_default());
        }
    }
    let picked: HashMap<_, _> =
        sources.iter().filter_map(|source| Some((source.file.as_str(), source.lines.as_ref()?))).collect();
    for (file, line) in picked.iter().flat_map(|(file, lines)| lines.iter().map(move |line| (file, line))) {
        ensure!(
            cases.iter().any(|case| *case.file == **file && is_at(case, *line)),
            "{file}:{line}: there is no scenario on this line"
        );
    }
    cases.retain(|case| {
        picked.get(&*case.file).is_none_or(|lines| lines.iter().any(|line| is_at(case, *line)))
            && options.tags.as_ref().is_none_or(|tags| tags.matches(&case.scenario.tags))
            && options.name.as_ref().is_none_or(|name| name.is_match(&case.scenario.name))
    });
    ensure!(!cases.is_empty(), "no scenario matches this selection");
    Ok(cases)
}

/// The line of its title, of its row of examples, or of one of its own steps.
fn is_at(case: &Case, line: usize) -> bool {
    let scenario = &case.scenario;
    line == case.line()
        || (scenario.line..=scenario.steps.last().map_or(scenario.line, |step| step.line)).contains(&line)
}

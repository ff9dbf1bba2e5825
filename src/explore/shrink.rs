//! Takes parts away from a failing scenario for as long as it fails in the same way.

use std::sync::Arc;

use anyhow::Result;

use super::{Draft, Lead, broken_checks, case, execute_and_tidy, is_alike};
use crate::process::interrupt;
use crate::runner::schedule;
use crate::steps::Vocabulary;
use crate::world::Stage;

/// The smallest form of the lead, and whether it failed again in one more run.
pub fn shrink(stage: &Arc<Stage>, mut lead: Lead, jobs: usize) -> Result<(Lead, bool)> {
    let (vocabulary, sought) = (Vocabulary::new(Arc::clone(&stage.catalogue)), lead.finding.clone());
    let fails = |draft: &Draft| {
        let result = execute_and_tidy(stage, &case(stage, &vocabulary, draft)?);
        broken_checks(result)
            .find(|finding| is_alike(finding, &sought))
            .map(|finding| Lead { draft: draft.clone(), finding })
    };
    'smaller: loop {
        for batch in lead.draft.smaller().chunks(jobs) {
            let mut failing = Vec::new();
            schedule::side_by_side(batch, jobs, fails, |_, result| failing.extend(result.flatten()))?;
            interrupt::check()?;
            let place = |lead: &Lead| batch.iter().position(|draft| *draft == lead.draft);
            if let Some(first) = failing.into_iter().min_by_key(place) {
                lead = first;
                continue 'smaller;
            }
        }
        let fails_again = fails(&lead.draft).is_some();
        return Ok((lead, fails_again));
    }
}

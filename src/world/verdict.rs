//! The end of a scenario: finish what runs, apply every check, and clean up.

use std::path::PathBuf;

use super::{Scene, Site, World};
use crate::checks;
use crate::domain::{Failure, Finding, History};
use crate::process::interrupt;

/// How a scenario went.
#[derive(Debug, Default)]
pub struct Verdict {
    /// What the subject did wrong.
    pub findings: Vec<Finding>,
    /// Why there is no verdict: an error, an unavailable agent or a skip. It is never set beside findings.
    pub obstacle: Option<Failure>,
    pub history: Option<History>,
    pub output: Option<String>,
    pub kept: Option<PathBuf>,
}

impl World {
    /// `failure` is that of a step, with the step's text.
    pub fn conclude(&mut self, failure: Option<(String, Failure)>) -> Verdict {
        let mut verdict = Verdict::default();
        let mut has_stalled = false;
        match failure {
            Some((check, Failure::Unmet { message, evidence })) => {
                verdict.findings.push(Finding { check, message, evidence })
            }
            Some((_, Failure::Stalled)) => has_stalled = true,
            other => verdict.obstacle = other.map(|(_, failure)| failure),
        }
        // Whatever steps kept may own processes, and must end before the folder goes.
        self.memory = Default::default();
        if let Some(mut scene) = self.scene.take() {
            scene.judge(&mut verdict, has_stalled);
        }
        if (!verdict.findings.is_empty() || verdict.obstacle.is_some())
            && let Some(Err(cause)) = self.site.as_ref().map(Site::require_sound)
        {
            (verdict.obstacle, verdict.findings) = (Some(cause.into()), Vec::new());
        }
        let timed_out = verdict.history.as_ref().is_some_and(History::is_stalled);
        let has_failed = !verdict.findings.is_empty() || matches!(verdict.obstacle, Some(Failure::Error(_)));
        if let Some(site) = self
            .site
            .take()
            .filter(|_| (self.stage.keep || has_failed && !timed_out) && !interrupt::requested())
        {
            verdict.kept = site.keep().ok();
        }
        verdict
    }
}

impl Scene {
    fn judge(&mut self, verdict: &mut Verdict, has_stalled: bool) {
        let ending = if has_stalled || verdict.obstacle.is_some() {
            Ok(())
        } else if self.team.is_some() {
            self.dismiss_team()
        } else {
            self.finish()
        };
        let (history, trouble, unplayed) = self
            .director
            .with(|ledger| (ledger.history().clone(), ledger.troubled().cloned(), ledger.script.unplayed()));
        self.end_all_processes();
        let (review, excuses) = (checks::review(&history), excuses(&history));
        verdict.findings.iter_mut().for_each(|finding| finding.message += &excuses);
        let own_trouble = trouble.or(ending.err().filter(|failure| *failure != Failure::Stalled));
        if own_trouble.is_some() {
            // What the subject did after we failed it proves nothing.
            (verdict.obstacle, verdict.findings) = (own_trouble, Vec::new());
        } else if !review.broken.is_empty() {
            verdict.obstacle = None;
            verdict.findings.splice(..0, review.broken);
        } else if verdict.obstacle.is_none() && verdict.findings.is_empty() {
            let missed = unplayed.into_iter().map(|(check, message)| Finding {
                check,
                message: message + &excuses,
                evidence: Vec::new(),
            });
            verdict.findings.extend(missed);
            let unknown = review.unknown.into_iter().next().filter(|_| verdict.findings.is_empty());
            verdict.obstacle = unknown.map(|why| Failure::Error(format!("{} {why}", checks::UNJUDGED)));
        }
        if !verdict.findings.is_empty() || verdict.obstacle.is_some() {
            let outputs = self.runs.last().into_iter().flat_map(|run| &run.outputs);
            verdict.output = outputs.filter_map(|output| output.tail().ok()).rfind(|tail| !tail.is_empty());
        }
        verdict.history = Some(history);
    }
}

/// The errors that the subject has recorded, which are often why a step failed.
fn excuses(history: &History) -> String {
    let claims = history.snapshots().next_back().and_then(|(_, snapshot)| snapshot.claims());
    let excuse = |(package, error): (_, &String)| {
        let words: Vec<_> = error.split_whitespace().take(30).collect();
        format!(" (the subject says of {package}: {})", words.join(" "))
    };
    claims.iter().flat_map(|claims| &claims.errors).take(3).map(excuse).collect()
}

//! A subject's known failures: they are shown, and do not fail the run.

use std::path::Path;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ScenarioResult, Status};
use crate::checks;
use crate::domain::{Finding, join};
use crate::input::{self, Mistake};

const ANY: &str = "*";

/// The failures that a subject is known to have.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    /// The `name` in the subject's adapter.
    subject: String,
    #[serde(default)]
    failures: Vec<Entry>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// The scenario's name, or `*` for a race that can strike any.
    scenario: String,
    /// The broken check's name or the failed step's text, a list of them, or `*`.
    check: Checks,
    /// The defect behind the failure.
    reason: String,
    /// A race: the scenario may also pass.
    #[serde(default)]
    sometimes: bool,
    /// Only the scenario's run with this agent.
    agent: Option<String>,
    /// A regular expression that the failure's message must contain.
    matching: Option<String>,
    #[serde(skip)]
    pattern: Option<Regex>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a check's name, a step's text, or a list of them")]
enum Checks {
    One(String),
    Several(Vec<String>),
}

impl Baseline {
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Vec<Mistake>> {
        let text = input::read(&path).map_err(|mistake| vec![mistake])?;
        Self::parse(&path.as_ref().display().to_string(), &text)
    }

    pub fn parse(file: &str, text: &str) -> Result<Self, Vec<Mistake>> {
        let mut baseline: Self = input::yaml(file, text)?;
        let entries = baseline.failures.iter_mut().enumerate();
        let faults = entries.filter_map(|(index, entry)| {
            let (key, cause) = entry.prepare().err()?;
            Some(Mistake::new(file, input::line_of(text, &["failures", &index.to_string(), key]), cause))
        });
        let mistakes: Vec<_> = faults.collect();
        if mistakes.is_empty() { Ok(baseline) } else { Err(mistakes) }
    }

    pub fn require_subject(&self, subject: &str) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.subject == subject,
            "this baseline is for {}, and the subject is {subject}",
            self.subject
        );
        Ok(())
    }

    /// The entries that seem to misspell one of these scenarios, or a check or step of one. A name
    /// like no other may be that of a scenario which this run did not load.
    pub fn slips(&self, steps_by_scenario: &[(&str, Vec<&str>)]) -> Vec<String> {
        let slip = |entry: &Entry| {
            let named: Vec<_> =
                steps_by_scenario.iter().filter(|(name, _)| same(name, &entry.scenario)).collect();
            if named.is_empty() {
                let names = || steps_by_scenario.iter().map(|(name, _)| *name);
                let near = input::nearest(&entry.scenario, names())
                    .filter(|name| strsim::damerau_levenshtein(name, &entry.scenario) <= 3);
                let name =
                    near.or_else(|| names().find(|name| name.starts_with(&format!("{} (", entry.scenario))))?;
                return Some(format!("no scenario is called `{}`; did you mean `{name}`?", entry.scenario));
            }
            let steps = || named.iter().flat_map(|(_, steps)| steps).copied();
            let is_known = |check: &&String| {
                *check == ANY
                    || checks::is_named(&check.to_lowercase())
                    || steps().any(|step| same(step, check))
            };
            let check = entry.checks().iter().find(|check| !is_known(check))?;
            let hint = input::nearest(check, steps().chain(checks::ALL.map(|check| check.name)))
                .map(|right| format!("; did you mean `{right}`?"));
            Some(format!("`{}` has no check or step `{check}`{}", entry.scenario, hint.unwrap_or_default()))
        };
        self.failures.iter().filter(|entry| entry.scenario != ANY).filter_map(slip).collect()
    }

    /// Marks a failure as known if each of its findings is listed, and the baseline as stale if it
    /// lists one that did not happen.
    pub fn apply(&self, result: &mut ScenarioResult) {
        (result.known, result.stale_baseline) = (None, None);
        if !matches!(result.status, Status::Passed | Status::Failed) {
            return;
        }
        let (races, certain): (Vec<_>, Vec<_>) =
            self.failures.iter().filter(|entry| entry.is_about(result)).partition(|entry| entry.sometimes);
        let excuse = |finding| certain.iter().chain(&races).find(|entry| entry.lists(finding));
        let Some(excuses) = result.findings.iter().map(excuse).collect::<Option<Vec<_>>>() else { return };
        if result.status == Status::Failed {
            let reasons: indexmap::IndexSet<_> = excuses.iter().map(|entry| entry.reason.trim()).collect();
            result.known = (!reasons.is_empty()).then(|| Vec::from_iter(reasons).join("; "));
        }
        // A race can end a scenario before it reaches its certain failure.
        if excuses.iter().all(|entry| !entry.sometimes) {
            let broken = |check: &&String| result.findings.iter().any(|finding| same(check, &finding.check));
            let holding: Vec<_> =
                certain.iter().flat_map(|entry| entry.checks()).filter(|c| !broken(c)).collect();
            result.stale_baseline = (!holding.is_empty()).then(|| {
                format!("the baseline lists a failure of `{}` that did not happen: remove it, or add `sometimes: true`", join(holding))
            });
        }
    }
}

impl Entry {
    /// Fails with the key at fault and the cause.
    fn prepare(&mut self) -> Result<(), (&'static str, String)> {
        let pattern = self.matching.as_deref().map(Regex::new).transpose();
        self.pattern = pattern.map_err(|error| ("matching", error.to_string()))?;
        let is_wide = self.scenario == ANY || self.checks().iter().any(|check| check == ANY);
        let is_narrowed =
            self.sometimes && self.pattern.as_ref().is_some_and(|pattern| !pattern.is_match(""));
        if is_wide && !is_narrowed {
            let cause =
                "`*` would excuse too much: add `sometimes: true` and a `matching:` pattern for the message";
            Err(("scenario", cause.to_owned()))
        } else if self.checks().is_empty() {
            Err(("check", "name the check or the step that fails".to_owned()))
        } else if self.reason.trim().is_empty() {
            Err(("reason", "say which defect is behind this failure".to_owned()))
        } else {
            Ok(())
        }
    }

    fn checks(&self) -> &[String] {
        match &self.check {
            Checks::One(check) => std::slice::from_ref(check),
            Checks::Several(checks) => checks,
        }
    }

    fn is_about(&self, result: &ScenarioResult) -> bool {
        let with_agent = |agent: &String| result.agent.as_ref().is_some_and(|played| same(agent, played));
        (self.scenario == ANY || same(&self.scenario, &result.name))
            && self.agent.as_ref().is_none_or(with_agent)
    }

    fn lists(&self, finding: &Finding) -> bool {
        self.checks().iter().any(|check| check == ANY || same(check, &finding.check))
            && self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(&finding.message))
    }
}

fn same(a: &str, b: &str) -> bool {
    a.to_lowercase().split_whitespace().eq(b.to_lowercase().split_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{broken, result};

    const BASELINE: &str = "subject: mine
failures:
  - {scenario: Diamond, check: [a, b], reason: one base}
  - {scenario: Race, check: a, reason: no lock, sometimes: true}
  - {scenario: Codex, check: a, reason: old flag, agent: codex}
  - {scenario: '*', check: c, reason: no lock, sometimes: true, matching: marked done}
  - {scenario: '*', check: d, reason: no lock, sometimes: true, matching: index.lock}
";

    fn judged(mut result: ScenarioResult) -> (String, u8) {
        Baseline::parse("f", BASELINE).unwrap().apply(&mut result);
        (result.label(), result.exit_class())
    }

    #[test]
    fn a_failure_is_known_only_if_every_finding_is_listed() {
        assert_eq!(judged(broken("diamond", &["b", "a"])), ("known".into(), 0));
        assert_eq!(judged(broken("Other", &["c"])), ("known".into(), 0));
        assert_eq!(judged(ScenarioResult { agent: Some("codex".into()), ..broken("Codex", &["a"]) }).1, 0);
        for new in [broken("Diamond", &["a", "b", "x"]), broken("Other", &["d"]), broken("Codex", &["a"])] {
            assert_eq!(judged(new), ("failed".into(), 1));
        }
        assert_eq!(judged(result("Race", Status::Failed)).1, 1);
        assert_eq!(judged(ScenarioResult { status: Status::Error, ..broken("Race", &["a"]) }).1, 2);
    }

    #[test]
    fn a_listed_failure_must_happen_unless_it_is_a_race() {
        assert_eq!(judged(result("Diamond", Status::Passed)), ("fixed".into(), 1));
        assert_eq!(judged(broken("Diamond", &["a"])), ("fixed".into(), 1));
        assert_eq!(judged(broken("Diamond", &["c"])), ("known".into(), 0));
        assert_eq!(judged(result("Race", Status::Passed)), ("passed".into(), 0));
    }

    #[test]
    fn entries_that_would_excuse_anything_are_refused_at_their_lines() {
        let text = BASELINE.replace(", matching: marked done", "").replace("index.lock", "'.*'");
        let mistakes = Baseline::parse("f", &text).unwrap_err();
        assert_eq!(mistakes.iter().map(|mistake| mistake.line).collect::<Vec<_>>(), [6, 7]);
    }
}

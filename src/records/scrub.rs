//! Keeps secrets and unbounded text out of a result, before any report or record sees it.

use std::borrow::Cow;

use super::ScenarioResult;
use crate::input::Secrets;

const MAX_MESSAGE_BYTES: usize = 4_000;
const MAX_OUTPUT_BYTES: usize = 8_000;

impl Secrets {
    pub fn scrub(&self, result: &mut ScenarioResult) {
        let messages =
            result.findings.iter_mut().flat_map(|finding| [&mut finding.check, &mut finding.message]);
        for text in messages.chain(&mut result.reason) {
            self.hide(text);
            if text.len() > MAX_MESSAGE_BYTES {
                text.replace_range(text.floor_char_boundary(MAX_MESSAGE_BYTES).., "…");
            }
        }
        if let Some(output) = &mut result.output {
            self.hide(output);
            if output.len() > MAX_OUTPUT_BYTES {
                output.replace_range(..output.ceil_char_boundary(output.len() - MAX_OUTPUT_BYTES), "…");
            }
        }
        for step in &mut result.steps {
            let texts = step.table.iter_mut().flatten().chain(&mut step.doc_string).chain([&mut step.text]);
            texts.for_each(|text| self.hide(text));
        }
        // A history holds a few of the subject's own words, such as its error for a package.
        let stored = serde_json::to_string(&result.history).unwrap_or_default();
        if let Cow::Owned(hidden) = self.hidden(&stored) {
            result.history = serde_json::from_str(&hidden).unwrap_or_default();
        }
    }
}

#[test]
fn secrets_are_hidden_everywhere_and_long_text_is_cut() {
    use crate::domain::{Event, Fact};
    let shaped = format!("sk-{}", "a1".repeat(12));
    let mut result = super::samples::broken("a", &["runs-end"]);
    result.reason = Some(format!("open sesame! {}", "é".repeat(9_000)));
    result.output = Some(format!(
        "{} task-of-a-very-ordinary-length {shaped} http://me:hunter2hunter2@host",
        "é".repeat(9_000)
    ));
    result
        .history
        .as_mut()
        .unwrap()
        .push(Event { at: 1.0, fact: Fact::Stalled { why: "open sesame!".into() } });
    let variables = [("MY_API_KEY", "open sesame!"), ("KEYBOARD", "ordinary")];
    Secrets::among(variables.map(|(name, value)| (name.to_owned(), value.to_owned()))).scrub(&mut result);
    let stored = serde_json::to_string(&result).unwrap();
    assert!(["sesame", &shaped, "hunter2"].iter().all(|secret| !stored.contains(secret)), "{stored}");
    assert!(stored.contains("task-of-a-very-ordinary-length") && stored.len() < 15_000);
    assert!(result.history.unwrap().is_stalled());
}

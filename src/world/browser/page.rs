//! What a user does on a page, and sees there. Pages change by themselves, so each of these waits.

use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use fantoccini::Locator;
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::{Element, ElementRef};
use fantoccini::key::Key;
use serde_json::{Value, json};

use super::Browser;
use crate::domain::{Failure, Outcome};

const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// WebDriver's name for an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub const KEYS: [(&str, Key); 8] = [
    ("tab", Key::Tab),
    ("enter", Key::Enter),
    ("space", Key::Space),
    ("escape", Key::Escape),
    ("up", Key::Up),
    ("down", Key::Down),
    ("left", Key::Left),
    ("right", Key::Right),
];

impl Browser {
    pub fn wait_for(&self, target: &str) -> Outcome {
        self.act_on(target, false, |_| Ok(()))
    }

    pub fn click(&self, target: &str) -> Outcome {
        self.act_on(target, false, |element| self.wait(element.click()))
    }

    /// Types over what the field holds.
    pub fn fill(&self, field: &str, text: &str) -> Outcome {
        self.act_on(field, true, |element| {
            self.script("arguments[0].focus(); arguments[0].select?.()", vec![json!(element)])?;
            self.wait(element.send_keys(&(Key::Backspace + text)))
        })
    }

    pub fn choose(&self, list: &str, option: &str) -> Outcome {
        self.act_on(list, true, |element| {
            for candidate in self.wait(element.find_all(Locator::Css("option")))? {
                if self.wait(candidate.text())?.trim() == option {
                    return self.wait(candidate.click());
                }
            }
            Err(Failure::unmet("it has no such option"))
        })
    }

    pub fn press(&self, key: Key) -> Outcome {
        let value = key.into();
        let keys = KeyActions::new("keyboard".to_owned())
            .then(KeyAction::Down { value })
            .then(KeyAction::Up { value });
        self.wait(self.client.perform_actions(keys))
    }

    /// A part that is not on the page shows nothing and hides nothing, so both ways fail.
    pub fn shows(&self, selector: &str, text: &str, expected: bool) -> Outcome {
        let seen = "const parts = [...document.querySelectorAll(arguments[0])];
            return parts.length ? parts.map((part) => part.checkVisibility() ? part.innerText : '').join(' ') : null";
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.eventually(|| {
            let shown = self.script(seen, vec![json!(selector)])?.as_str().map(words);
            let shown = shown.ok_or_else(|| Failure::unmet(format!("the page has no `{selector}`")))?;
            Failure::unless(shown.contains(&words(text)) == expected, || format!("it shows: {shown:.600}"))
        })
    }

    pub fn fits(&self) -> Outcome {
        let excess = self.script(
            "const page = document.documentElement; return page.scrollWidth - page.clientWidth",
            Vec::new(),
        )?;
        Failure::unless(excess == 0, || format!("it is {excess} pixels too wide"))
    }

    pub fn screenshot(&self, path: &Path) -> Outcome {
        let image = self.wait(self.client.screenshot())?;
        let written =
            path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, image));
        Ok(written.with_context(|| format!("cannot write {}", path.display()))?)
    }

    pub(super) fn script(&self, script: &str, arguments: Vec<Value>) -> Outcome<Value> {
        self.wait(self.client.execute(script, arguments))
    }

    /// The page may replace or cover the element between finding and acting, so a refusal is tried again.
    fn act_on(&self, target: &str, is_field: bool, act: impl Fn(&Element) -> Outcome) -> Outcome {
        self.eventually(|| {
            let found = self.script(include_str!("find.js"), vec![json!(target), json!(is_field)])?;
            let id = found[ELEMENT]
                .as_str()
                .ok_or_else(|| Failure::unmet(format!("the page has no visible `{target}`")))?;
            act(&Element::from_element_id(self.client.clone(), ElementRef::from(id.to_owned()))).map_err(
                |failure| match failure {
                    Failure::Error(why) => Failure::unmet(why),
                    other => other,
                },
            )
        })
    }

    fn eventually(&self, attempt: impl Fn() -> Outcome) -> Outcome {
        let settled = self.site.poll(LONGEST_WAIT.min(self.site.timeout), || match attempt() {
            Err(Failure::Unmet { .. }) => Ok(None),
            other => other.map(Some),
        })?;
        settled.map_or_else(attempt, Ok)
    }
}

//! Finds keys and passwords in text.

use std::borrow::Cow;

use regex::Regex;

const HIDDEN: &str = "[hidden]";
const SHORTEST_SECRET: usize = 8;
const SECRET_WORDS: [&str; 9] =
    ["KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIALS", "PAT", "AUTH"];

/// Vendors' keys, web tokens, private keys, and passwords in addresses and headers.
const SHAPES: &str = r"(?x-u)
    \b(?:sk-|gh[pousr]_|github_pat_|xox[abprs]-|AIza|ya29\.|npm_)[\w-]{20,}
  | \b(?:AKIA|ASIA)[0-9A-Z]{16}
  | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+
  | -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY-----[A-Za-z0-9+/=\s]*
  | \bBearer\ [\w.~+/-]{16,}
  | \b[\w.%+-]+:[\w.%+!~*-]{8,}@";

pub struct Secrets {
    values: Vec<String>,
    pattern: Regex,
}

impl Secrets {
    /// The values of the variables whose names suggest a secret, and whatever is shaped like one.
    pub fn among(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let is_secret = |name: &str| name.rsplit('_').next().is_some_and(|word| SECRET_WORDS.contains(&word));
        let mut values: Vec<_> = variables
            .into_iter()
            .filter(|(name, value)| is_secret(&name.to_uppercase()) && value.trim().len() >= SHORTEST_SECRET)
            .map(|(_, value)| value.trim().to_owned())
            .collect();
        values.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        values.dedup();
        let choices: Vec<_> =
            values.iter().map(|value| regex::escape(value)).chain([format!("(?:{SHAPES})")]).collect();
        Self { values, pattern: Regex::new(&choices.join("|")).expect("escaped values are valid") }
    }

    /// Whether the text holds one of the known values or, `by_shape`, anything that looks like a secret.
    pub fn are_in(&self, text: &str, by_shape: bool) -> bool {
        self.values.iter().any(|value| text.contains(value)) || by_shape && self.pattern.is_match(text)
    }

    pub fn hidden<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.pattern.replace_all(text, HIDDEN)
    }

    pub fn hide(&self, text: &mut String) {
        if let Cow::Owned(hidden) = self.hidden(text) {
            *text = hidden;
        }
    }
}

//! YAML files, with the parser's errors put in a user's words.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::DeserializeOwned;

use super::{Mistake, nearest, yaml_size};

static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(.*?)unknown (field|variant) `(.*?)`, (?:expected (?:one of )?)?(.*)$")
        .expect("a valid regex")
});

/// The parts of the parser's message about a key or a value that it does not know.
pub(super) struct Unknown<'a> {
    path: &'a str,
    pub is_key: bool,
    pub word: &'a str,
    expected: &'a str,
}

impl<'a> Unknown<'a> {
    pub fn read(message: &'a str) -> Option<Self> {
        let (_, [path, kind, word, expected]) = UNKNOWN.captures(message)?.extract();
        Some(Self { path, is_key: kind == "field", word, expected })
    }

    pub fn spelling(&self) -> Option<&'a str> {
        nearest(self.word, self.expected.split('`').skip(1).step_by(2))
    }
}

/// The value in a YAML file.
pub fn yaml<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Mistake> {
    yaml_size::check(file, text)?;
    serde_yaml::from_str(text).map_err(|error| explain(file, text, &error))
}

pub(super) fn explain(file: &str, text: &str, error: &serde_yaml::Error) -> Mistake {
    let (line, column) = error.location().map_or((1, 1), |place| (place.line(), place.column()));
    let message = error.to_string().replacen(&format!(" at line {line} column {column}"), "", 1);
    if let Some(unknown) = Unknown::read(&message) {
        let what = if unknown.is_key { "key" } else { "value" };
        let mistake = Mistake::new(file, line, format!("{}unknown {what} `{}`", unknown.path, unknown.word));
        return match unknown.spelling() {
            None => mistake.with_hint(format!("expected: {}", unknown.expected)),
            spelling => mistake.with_spelling(spelling),
        };
    }
    let mistake = Mistake::new(file, line, message.replace("missing field", "missing key"));
    let source = text.lines().nth(line - 1).unwrap_or_default();
    if source.trim_start_matches(' ').starts_with(['\t', '\u{a0}']) {
        mistake.with_hint("YAML is indented with plain spaces, not tabs")
    } else if source.contains(": {{") || source.contains("- {{") {
        mistake.with_hint("put quotes around a value that starts with `{{`")
    } else {
        mistake
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::domain::Lane;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        #[serde(rename = "lanes")]
        _lanes: BTreeMap<String, Lane>,
    }

    fn mistake(text: &str) -> String {
        yaml::<Sample>("f", text).unwrap_err().to_string()
    }

    #[test]
    fn unknown_keys_and_values_get_the_nearest_spelling() {
        assert_eq!(mistake("# a\nLaens: {}"), "f:2: unknown key `Laens`\n  did you mean `lanes`?");
        assert_eq!(
            mistake("lanes:\n  a: dnoe"),
            "f:2: lanes.a: unknown value `dnoe`\n  did you mean `done`?"
        );
        assert_eq!(mistake("zzz: 1"), "f:1: unknown key `zzz`\n  expected: `lanes`");
    }

    #[test]
    fn a_key_given_twice_is_refused() {
        assert!(
            mistake("lanes:\n  a: done\n  a: failed").starts_with("f:3: lanes: the key `a` is given twice")
        );
    }

    #[test]
    fn tabs_are_named() {
        assert!(mistake("lanes:\n\ta: done").ends_with("not tabs"));
    }

    #[test]
    fn deep_nesting_and_multiplying_aliases_are_refused() {
        assert!(mistake(&"[".repeat(500_000)).contains("nested"));
        let mut text = format!("a0: &a0 [{}]\n", "x,".repeat(5_000));
        for level in 1..9 {
            text += &format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9));
        }
        assert!(mistake(&text).contains("aliases"));
    }
}

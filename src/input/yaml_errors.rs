//! The YAML parser's errors, put in a user's words.

use std::sync::LazyLock;

use regex::Regex;

use super::{Mistake, nearest};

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
        nearest(self.word, self.choices())
    }

    /// The choice that differs from the word only in letter case, or in `_` or a space for `-`.
    pub fn twin(&self) -> Option<&'a str> {
        let plain = |word: &str| word.to_lowercase().replace(['-', '_', ' '], "");
        self.choices().find(|choice| *choice != self.word && plain(choice) == plain(self.word))
    }

    fn choices(&self) -> impl Iterator<Item = &'a str> {
        self.expected.split('`').skip(1).step_by(2)
    }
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
    if let Some(index) = text
        .lines()
        .position(|line| line.contains(":\u{a0}") || line.trim_start_matches(' ').starts_with('\u{a0}'))
    {
        mistake.with_hint(format!("line {} has a no-break space where YAML needs a plain one", index + 1))
    } else if message.contains("expected a duration") {
        mistake.with_hint("give a unit, as in `300ms` or `2s`")
    } else if source.starts_with("```") {
        mistake.with_hint("remove the Markdown fence")
    } else if source.trim_start_matches(' ').starts_with('\t') {
        mistake.with_hint("YAML is indented with plain spaces, not tabs")
    } else if source.contains(": {{") || source.contains("- {{") {
        mistake.with_hint("put quotes around a value that starts with `{{`")
    } else {
        mistake
    }
}

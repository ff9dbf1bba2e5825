//! What steps expect of a file, or of any other text. Each failure names the text as `what`.

use std::path::Path;

use regex::Regex;
use serde_json_path::JsonPath;

use crate::domain::{Failure, Outcome, join};
use crate::input;
use crate::subject::adapter::Format;
use crate::subject::state::plain;

const SHOWN: usize = 600;

pub fn exists(folder: &Path, path: &str, expected: bool) -> Outcome {
    let exists = folder.join(path).symlink_metadata().is_ok();
    Failure::unless(exists == expected, || {
        if exists { format!("{path} exists") } else { format!("there is no {path}") }
    })
}

/// A file that is missing holds nothing, and lacks nothing either: every step about its text fails.
pub fn read(folder: &Path, path: &str) -> Outcome<String> {
    Failure::unless(folder.join(path).is_file(), || format!("there is no file {path}"))?;
    input::read(folder.join(path)).map_err(|mistake| Failure::Error(format!("{path}: {}", mistake.cause)))
}

pub fn contains(what: &str, text: &str, part: &str, expected: bool) -> Outcome {
    Failure::unless(text.contains(part) == expected, || match text.lines().find(|line| line.contains(part)) {
        Some(line) => format!("{what} has the line: {line:.SHOWN$}"),
        None => quote(what, text),
    })
}

pub fn matches(what: &str, text: &str, pattern: &Regex) -> Outcome {
    Failure::unless(pattern.is_match(text), || quote(what, text))
}

/// Line ends after the last line make no difference.
pub fn equals(what: &str, text: &str, expected: &str) -> Outcome {
    Failure::unless(text.trim_end_matches('\n') == expected.trim_end_matches('\n'), || quote(what, text))
}

/// Every match of the path must be the expected value, and there must be one. `None` expects no match.
pub fn value(what: &str, text: &str, format: Format, path: &JsonPath, expected: Option<&str>) -> Outcome {
    let document =
        format.parse(text).map_err(|error| Failure::unmet(format!("{what} does not parse: {error:#}")))?;
    let found: Vec<_> = path.query(&document).into_iter().map(plain).collect();
    let is_met =
        found.is_empty() == expected.is_none() && found.iter().all(|value| Some(value.as_str()) == expected);
    Failure::unless(is_met, || match &found[..] {
        [] => format!("there is no such value; {}", quote(what, text)),
        values => {
            format!("{what} has {:.SHOWN$} there", join(values.iter().map(|value| format!("`{value}`"))))
        }
    })
}

fn quote(what: &str, text: &str) -> String {
    match text.trim_end() {
        "" => format!("{what} is empty"),
        text => format!("{what} is:\n{text:.SHOWN$}"),
    }
}

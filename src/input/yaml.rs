//! YAML files. The parser stops at the first word it does not know, so each is mended in a copy of
//! the text, which is then read again.

use serde::de::DeserializeOwned;

use super::yaml_errors::{Unknown, explain};
use super::{Mistake, yaml_size};

const MAX_MISTAKES: usize = 50;
/// The text read in all, which bounds how many words of a large file are mended.
const MAX_BYTES_READ: usize = 8 << 20;

/// The value in a YAML file, or as many of its mistakes as can be told apart. In our own keys and
/// values, letter case and `_` for `-` make no difference.
pub fn yaml<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Vec<Mistake>> {
    let (mut text, mut mistakes, mut read) = (text.to_owned(), Vec::new(), 0);
    while mistakes.len() < MAX_MISTAKES {
        read += text.len();
        // Each time, since mending can make two keys one.
        if let Err(mistake) = yaml_size::check(file, &text) {
            mistakes.push(mistake);
            break;
        }
        let error = match serde_yaml::from_str(&text) {
            Ok(value) if mistakes.is_empty() => return Ok(value),
            Ok(_) => break,
            Err(error) => error,
        };
        let (message, mistake) = (error.to_string(), explain(file, &text, &error));
        let unknown = Unknown::read(&message).filter(|_| read < MAX_BYTES_READ);
        let mended = unknown.as_ref().and_then(|unknown| mend(&text, error.location()?, unknown));
        let is_news = match &mended {
            Some(_) => unknown.is_some_and(|unknown| unknown.twin().is_none()),
            // Any other fault on a line that was mended may be the mending's.
            None => mistakes.iter().all(|earlier: &Mistake| earlier.line != mistake.line),
        };
        mistakes.extend(is_news.then_some(mistake));
        let Some(mended) = mended else { break };
        text = mended;
    }
    Err(mistakes)
}

/// Respells the word, or blanks an unknown key with all that is indented below it.
fn mend(text: &str, place: serde_yaml::Location, unknown: &Unknown) -> Option<String> {
    let mut lines: Vec<_> = text.split('\n').map(str::to_owned).collect();
    let (line, below) = lines.get_mut(place.line() - 1..)?.split_first_mut()?;
    let (start, _) = line.char_indices().nth(place.column() - 1)?;
    let at = start + line[start..].find(unknown.word)?;
    if let Some(spelling) = unknown.twin().or_else(|| unknown.spelling()) {
        line.replace_range(at..at + unknown.word.len(), spelling);
    } else if unknown.is_key && line[..at].trim().is_empty() {
        line.clear();
        let is_inside = |line: &&mut String| {
            line.chars().take(at).all(|c| c == ' ') && line.chars().nth(at).is_none_or(|c| " -#".contains(c))
        };
        below.iter_mut().take_while(is_inside).for_each(String::clear);
    } else {
        return None;
    }
    Some(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::domain::Lane;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        lanes: BTreeMap<String, Lane>,
    }

    fn mistake(text: &str) -> String {
        crate::domain::join(yaml::<Sample>("f", text).unwrap_err())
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
    fn one_pass_finds_each_misspelling() {
        let text = "zzzzzz:\n  - a\n  - b\nlaens:\n  a: dnoe\n  b: fialed\n";
        let mistakes = yaml::<Sample>("f", text).unwrap_err();
        assert_eq!(mistakes.iter().map(|mistake| mistake.line).collect::<Vec<_>>(), [1, 4, 5, 6]);
    }

    #[test]
    fn case_and_underscores_change_only_the_users_own_words() {
        let sample: Sample = yaml("f", "LANES: {For_Review: For_Review, b: for review}").unwrap();
        assert_eq!(
            sample.lanes,
            [("For_Review".into(), Lane::ForReview), ("b".into(), Lane::ForReview)].into()
        );
        assert!(mistake("lanes: {}\nLanes: {}").contains("given twice"));
    }

    #[test]
    fn tabs_and_no_break_spaces_are_named() {
        assert!(mistake("lanes:\n  a:\u{a0}done\n  b: done").contains("line 2 has a no-break space"));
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

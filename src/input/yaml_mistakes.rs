//! Every misspelling in a YAML file at once. The parser stops at the first, so each is mended in a
//! copy of the text, which is then read again.

use serde::de::DeserializeOwned;

use super::yaml::{Unknown, explain};
use super::{Mistake, yaml_size};

const MAX_MISTAKES: usize = 50;

/// The value in a YAML file, or as many of its mistakes as can be told apart.
pub fn yaml_or_mistakes<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Vec<Mistake>> {
    yaml_size::check(file, text).map_err(|mistake| vec![mistake])?;
    let (mut text, mut mistakes) = (text.to_owned(), Vec::new());
    while mistakes.len() < MAX_MISTAKES {
        let error = match serde_yaml::from_str(&text) {
            Ok(value) if mistakes.is_empty() => return Ok(value),
            Ok(_) => break,
            Err(error) => error,
        };
        let (mistake, mended) = (explain(file, &text, &error), mend(&text, &error));
        // Any other fault on a line that was mended may be the mending's.
        if mended.is_some() || mistakes.iter().all(|earlier: &Mistake| earlier.line != mistake.line) {
            mistakes.push(mistake);
        }
        let Some(mended) = mended else { break };
        text = mended;
    }
    Err(mistakes)
}

/// Respells the word, or blanks an unknown key with all that is indented below it.
fn mend(text: &str, error: &serde_yaml::Error) -> Option<String> {
    let (message, place) = (error.to_string(), error.location()?);
    let unknown = Unknown::read(&message)?;
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let (line, below) = lines.get_mut(place.line() - 1..)?.split_first_mut()?;
    let (start, _) = line.char_indices().nth(place.column() - 1)?;
    let at = start + line[start..].find(unknown.word)?;
    if let Some(spelling) = unknown.spelling() {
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

#[test]
fn one_pass_finds_each_misspelling() {
    let text = "subjcet: mine\nzzzzzz:\n  - a\n  - b\nfailures:\n  - {scenario: a, chek: b, reasn: c}\n  - {scenario: a}\n";
    let mistakes = yaml_or_mistakes::<crate::records::Baseline>("f", text).unwrap_err();
    assert_eq!(
        mistakes.iter().map(|mistake| mistake.line).collect::<Vec<_>>(),
        [1, 2, 6, 6, 7],
        "{mistakes:?}"
    );
}

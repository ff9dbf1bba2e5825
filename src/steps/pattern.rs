//! Matches a step's tokens against a definition's pattern.

use super::tokens::Token;
use crate::director::Often;
use crate::domain::{Role, Signal};

/// The value of one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Argument {
    /// `{word}`, `{package}` and `{text}`.
    Text(String),
    /// `{packages}`: `a`, `a and b`, or `a, b and c`. `{names}` needs no `and`.
    List(Vec<String>),
    /// `{count}` and `{times}`.
    Number(usize),
    /// `{often}`: nothing for once, a `{times}`, or `every time`.
    Often(Often),
    Role(Role),
    Signal(Signal),
}

enum Element {
    /// Any one of these. An empty one makes the word optional.
    Words(Vec<String>),
    Parameter(String),
}

pub(super) struct Pattern(Vec<Element>);

const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
];

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let element = |word: &str| match word.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
            Some(name) => Element::Parameter(name.to_owned()),
            None => Element::Words(word.to_lowercase().split('/').flat_map(spellings).collect()),
        };
        Self(pattern.split_whitespace().map(|word| element(word.trim_end_matches([',', ':']))).collect())
    }

    /// The more fixed words, the better a match.
    pub fn weight(&self) -> usize {
        self.0
            .iter()
            .filter(|element| matches!(element, Element::Words(words) if !words.contains(&String::new())))
            .count()
    }

    pub fn arguments(&self, tokens: &[Token]) -> Option<Vec<Argument>> {
        let mut arguments = matches(&self.0, tokens)?;
        arguments.reverse();
        Some(arguments)
    }

    /// This pattern with the step's own values filled in, to suggest it for a misspelt step.
    pub fn spelled_like(&self, tokens: &[Token]) -> String {
        let typed = |word: &String| tokens.contains(&Token::Word(word.clone()));
        let likeness = |word: &&String| {
            let each = tokens.iter().filter_map(|token| {
                if let Token::Word(typed) = token {
                    Some(strsim::damerau_levenshtein(typed, word))
                } else {
                    None
                }
            });
            each.min()
        };
        let mut values = tokens;
        let mut words = Vec::new();
        for element in &self.0 {
            match element {
                Element::Words(choices) if choices.contains(&String::new()) && !choices.iter().any(typed) => {
                }
                Element::Words(choices) => words.extend(choices.iter().min_by_key(likeness).cloned()),
                Element::Parameter(name) => {
                    let is_id = |token: &Token| matches!(token, Token::Word(word) if word.contains(|c: char| c.is_ascii_digit()));
                    let reading = |at: usize| {
                        Some((
                            at,
                            readings(name, &values[at..])
                                .into_iter()
                                .map(|(length, _)| length)
                                .max()
                                .filter(|length| *length > 0)?,
                        ))
                    };
                    let found = (0..values.len())
                        .filter(|at| !name.starts_with("package") || is_id(&values[*at]))
                        .find_map(reading);
                    let Some((at, length)) = found.filter(|_| name != "word" && name != "names") else {
                        words.extend((name != "often").then(|| format!("{{{name}}}")));
                        continue;
                    };
                    words.extend(values[at..at + length].iter().map(|token| match token {
                        Token::Word(word)
                            if name == "signal" || name.starts_with("package") && word != "and" =>
                        {
                            word.to_uppercase()
                        }
                        Token::Word(word) => word.clone(),
                        Token::Text(text) => format!("\"{text}\""),
                    }));
                    values = &values[at + length..];
                }
            }
        }
        words.join(" ")
    }
}

fn spellings(word: &str) -> Vec<String> {
    match word.split_once('(') {
        Some((stem, ending)) => vec![format!("{stem}{}", ending.trim_end_matches(')')), stem.to_owned()],
        None => vec![word.to_owned()],
    }
}

/// The arguments, last first.
fn matches(elements: &[Element], tokens: &[Token]) -> Option<Vec<Argument>> {
    match elements.split_first() {
        None => tokens.is_empty().then(Vec::new),
        Some((Element::Words(words), rest)) => {
            let is_next = matches!(tokens.first(), Some(Token::Word(word)) if words.contains(word));
            let with = is_next.then(|| matches(rest, &tokens[1..])).flatten();
            with.or_else(|| words.iter().any(String::is_empty).then(|| matches(rest, tokens)).flatten())
        }
        Some((Element::Parameter(name), rest)) => {
            readings(name, tokens).into_iter().find_map(|(length, argument)| {
                let mut arguments = matches(rest, &tokens[length..])?;
                arguments.push(argument);
                Some(arguments)
            })
        }
    }
}

/// Each way to read a parameter at the start of `tokens`, with the number of tokens it takes.
fn readings(name: &str, tokens: &[Token]) -> Vec<(usize, Argument)> {
    let word =
        |at: usize| if let Some(Token::Word(word)) = tokens.get(at) { Some(word.as_str()) } else { None };
    let count = word(0)
        .and_then(|word| word.parse().ok().or_else(|| NUMBERS.iter().position(|number| *number == word)));
    let times = match (word(0), word(1)) {
        (Some("once"), _) => Some((1, 1)),
        (Some("twice"), _) => Some((1, 2)),
        (_, Some("time" | "times")) => count.map(|count| (2, count)),
        _ => None,
    };
    let one = |argument: Option<Argument>| argument.map(|argument| (1, argument)).into_iter().collect();
    match (name, tokens.first()) {
        ("text", Some(Token::Text(text)))
        | ("word" | "package", Some(Token::Word(text) | Token::Text(text))) => {
            one(Some(Argument::Text(text.clone())))
        }
        ("count", _) => one(count.map(Argument::Number)),
        ("times", _) => times.map(|(length, times)| (length, Argument::Number(times))).into_iter().collect(),
        ("often", _) => {
            let always = ((word(0), word(1)) == (Some("every"), Some("time"))).then_some((2, Often::Always));
            let counted = times.map(|(length, times)| (length, Often::Times(times)));
            always
                .into_iter()
                .chain(counted)
                .chain([(0, Often::Times(1))])
                .map(|(length, often)| (length, Argument::Often(often)))
                .collect()
        }
        ("role", _) => {
            let role = [Role::Implement, Role::Review]
                .into_iter()
                .find(|role| word(0).map(|word| word.trim_end_matches('s')) == Some(role.player()));
            one(role.map(Argument::Role))
        }
        ("signal", _) => one(Signal::ALL
            .into_iter()
            .find(|signal| word(0) == Some(&signal.to_string().to_lowercase()))
            .map(Argument::Signal)),
        ("names", _) => {
            let words: Vec<_> = (0..).map_while(word).collect();
            let list = |length: usize| {
                words[..length].iter().filter(|word| **word != "and").map(|word| (*word).to_owned()).collect()
            };
            (1..=words.len()).map(|length| (length, Argument::List(list(length)))).collect()
        }
        ("packages", _) => {
            let words: Vec<_> = (0..).map_while(word).collect();
            let lists = (3..=words.len())
                .filter(|length| words[length - 2] == "and")
                .chain((!words.is_empty()).then_some(1));
            let list = |length: usize| {
                words[..length].iter().filter(|word| **word != "and").map(|word| (*word).to_owned()).collect()
            };
            lists.map(|length| (length, Argument::List(list(length)))).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens::tokens;
    use super::*;

    fn arguments(pattern: &str, text: &str) -> Option<Vec<Argument>> {
        Pattern::new(pattern).arguments(&tokens(text).unwrap())
    }

    #[test]
    fn singular_and_plural_both_read() {
        let list = |ids: &[&str]| Some(vec![Argument::List(ids.iter().map(|id| id.to_string()).collect())]);
        assert_eq!(arguments("{packages} is/are done", "WP01 is done"), list(&["wp01"]));
        assert_eq!(arguments("{packages} is/are done", "A, B, and C are done"), list(&["a", "b", "c"]));
        assert_eq!(arguments("{packages} is/are done", "every work pakage is done"), None);
        for text in ["done twice", "done 2 times", "done two time"] {
            assert_eq!(arguments("(all) done {times}", text), Some(vec![Argument::Number(2)]));
        }
    }

    #[test]
    fn a_suggestion_keeps_the_steps_own_values() {
        let typed = tokens("the reveiwer rejects wp07 3 times with \"No\"").unwrap();
        let suggestion =
            Pattern::new("the reviewer rejects {package} {often} with {text}").spelled_like(&typed);
        assert_eq!(suggestion, "the reviewer rejects WP07 3 times with \"No\"");
    }
}

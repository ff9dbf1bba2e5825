//! Lines that were meant to start with a keyword. Gherkin takes them for description, so whole
//! steps and scenarios would vanish.

use strsim::damerau_levenshtein;

use super::dialect::{Dialect, Heading, StepLine};

const LONGEST_KEYWORD: usize = 60;

pub struct NearMiss<'a, T> {
    pub typed: &'a str,
    pub right: String,
    pub meant: T,
}

/// A heading that is misspelt, in the wrong case, or without its colon; and its title.
pub fn heading<'a>(dialect: &Dialect, line: &'a str) -> Option<NearMiss<'a, (Heading, &'a str)>> {
    let misspelt = line.split_once(':').and_then(|(typed, title)| {
        let distances = dialect.headings().filter_map(|(heading, keyword)| {
            Some((distance(typed.trim(), keyword, (keyword.len() / 4).min(3))?, heading, keyword))
        });
        let (_, heading, keyword) = distances.min_by_key(|(distance, ..)| *distance)?;
        Some((typed, heading, keyword, title))
    });
    let without_colon = || {
        let starts = dialect.headings().filter_map(|(heading, keyword)| {
            let (typed, title) = line.split_at_checked(keyword.len())?;
            let is_word = !title.starts_with(char::is_alphabetic);
            (is_word && distance(typed, keyword, 0).is_some()).then_some((typed, heading, keyword, title))
        });
        starts.max_by_key(|(typed, ..)| typed.len())
    };
    let (typed, heading, keyword, title) = misspelt.or_else(without_colon)?;
    Some(NearMiss { typed, right: format!("{keyword}:"), meant: (heading, title.trim()) })
}

/// A step whose keyword is in the wrong case, or at most `slips` letters off.
pub fn step<'a>(dialect: &'a Dialect, line: &'a str, slips: usize) -> Option<NearMiss<'a, StepLine<'a>>> {
    let (typed, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let distances = dialect.step_keywords().filter_map(|(kind, keyword)| {
        let keyword = keyword.trim_end();
        Some((distance(typed.trim_end_matches([':', ',']), keyword, slips)?, kind, keyword))
    });
    let (_, kind, keyword) = distances.min_by_key(|(distance, ..)| *distance)?;
    Some(NearMiss { typed, right: keyword.to_owned(), meant: StepLine { kind, keyword, text: text.trim() } })
}

/// Words that open ordinary sentences and are one letter from a keyword.
pub fn is_ordinary(word: &str) -> bool {
    const WORDS: [&str; 14] = [
        "the", "they", "them", "than", "ten", "give", "gives", "an", "any", "add", "end", "put", "out", "bug",
    ];
    WORDS.contains(&word.to_lowercase().as_str())
}

fn distance(typed: &str, keyword: &str, most: usize) -> Option<usize> {
    (typed.len() <= LONGEST_KEYWORD)
        .then(|| damerau_levenshtein(&typed.to_lowercase(), &keyword.to_lowercase()))
        .filter(|distance| *distance <= most)
}

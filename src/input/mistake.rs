//! A mistake in a user's file, with its place and its cure.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    pub file: String,
    pub line: usize,
    pub cause: String,
    pub hint: Option<String>,
}

impl Mistake {
    pub fn new(file: &str, line: usize, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line, cause: cause.into(), hint: None }
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Suggests the right spelling, when there is one.
    pub fn with_spelling(self, spelling: Option<&str>) -> Self {
        match spelling {
            Some(spelling) => self.with_hint(format!("did you mean `{spelling}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.cause)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  {hint}"))
    }
}

impl std::error::Error for Mistake {}

/// Every mistake that was found, as one error.
#[derive(Debug)]
pub struct Mistakes(pub Vec<Mistake>);

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 200;
        let [first, rest @ ..] = &self.0[..] else { return Ok(()) };
        if rest.is_empty() {
            return first.fmt(f);
        }
        write!(f, "{} mistakes", self.0.len())?;
        self.0.iter().take(MOST_SHOWN).try_for_each(|mistake| write!(f, "\n{mistake}"))?;
        if self.0.len() > MOST_SHOWN { write!(f, "\nand {} more", self.0.len() - MOST_SHOWN) } else { Ok(()) }
    }
}

impl std::error::Error for Mistakes {}

/// The candidate that `typed` most likely misspells.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and no slip of a finger is this long.
    const LONGEST: usize = 400;
    let typed = Some(typed).filter(|typed| typed.len() <= LONGEST)?.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST)
        .map(|candidate| {
            (strsim::normalized_damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate)
        })
        .filter(|(likeness, _)| *likeness >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

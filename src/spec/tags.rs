//! Tag expressions such as `@integration and not (@faults or @parallel)`.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TagExpression {
    /// With its `@`.
    Tag(String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl TagExpression {
    /// Letter case makes no difference.
    pub fn matches(&self, tags: &[String]) -> bool {
        match self {
            Self::Tag(wanted) => tags.iter().any(|tag| tag.to_lowercase() == wanted.to_lowercase()),
            Self::Not(inner) => !inner.matches(tags),
            Self::All(parts) => parts.iter().all(|part| part.matches(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.matches(tags)),
        }
    }

    /// Every tag that it names, with its `@`.
    pub fn tags(&self) -> Vec<&str> {
        match self {
            Self::Tag(tag) => vec![tag],
            Self::Not(inner) => inner.tags(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tags).collect(),
        }
    }
}

impl FromStr for TagExpression {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
        let mut words = Words(spaced.split_whitespace().peekable());
        let whole = words.any(0).and_then(|expression| match words.0.next() {
            Some(word) => Err(format!("expected `and` or `or` in place of `{word}`")),
            None => Ok(expression),
        });
        whole.map_err(|cause| format!("{cause}; an expression reads like `@integration and not @faults`"))
    }
}

struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl Words<'_> {
    fn take(&mut self, wanted: &str) -> bool {
        self.0.next_if(|word| word.eq_ignore_ascii_case(wanted)).is_some()
    }

    fn any(&mut self, depth: usize) -> Result<TagExpression, String> {
        self.joined("or", |words| words.joined("and", |words| words.operand(depth)).map(TagExpression::All))
            .map(TagExpression::Any)
    }

    fn joined<T>(
        &mut self,
        by: &str,
        part: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut parts = vec![part(self)?];
        while self.take(by) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn operand(&mut self, depth: usize) -> Result<TagExpression, String> {
        if depth > MAX_DEPTH {
            return Err(format!("nested more than {MAX_DEPTH} deep"));
        }
        if self.take("not") {
            return Ok(TagExpression::Not(Box::new(self.operand(depth + 1)?)));
        }
        if self.take("(") {
            let inner = self.any(depth + 1)?;
            return if self.take(")") { Ok(inner) } else { Err("a `(` is never closed".to_owned()) };
        }
        match self.0.next() {
            None => Err("a tag is missing at the end".to_owned()),
            Some(word) if ["and", "or", ")", ",", "@"].contains(&word.to_lowercase().as_str()) => {
                Err(format!("expected a tag in place of `{word}`"))
            }
            Some(word) => Ok(TagExpression::Tag(format!("@{}", word.trim_start_matches('@')))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn not_binds_tighter_than_and_and_and_than_or() {
        let holds = |text: &str| text.parse::<TagExpression>().unwrap().matches(&["@a".into(), "@B".into()]);
        assert!(holds("@a or @x and @y") && holds("not @x AND b") && holds("not (@a and @x)"));
        assert!(!holds("(@a or @x) and @y") && !holds("not @a and @x"));
    }

    #[test]
    fn what_is_not_an_expression_is_refused() {
        for text in ["", "@a @b", "@a,@b", "@a and", "(@a", "@a)", "or @a", &"(".repeat(100_000)] {
            assert!(text.parse::<TagExpression>().is_err(), "{text}");
        }
    }
}

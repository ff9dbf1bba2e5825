//! A step's text as words and quoted texts. Spacing, letter case, the style of quotes and
//! punctuation between words make no difference.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// In lower case.
    Word(String),
    /// As written, without its quotes.
    Text(String),
}

const DOUBLE: [char; 6] = ['"', '“', '”', '„', '«', '»'];
const SINGLE: [char; 3] = ['\'', '‘', '’'];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '\u{200b}' | '\u{feff}')
}

fn is_stop(c: char) -> bool {
    matches!(c, '.' | ':' | '!' | '…')
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, &'static str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start_matches(is_gap);
    while let Some(first) = rest.chars().next() {
        if let Some(quotes) = [&DOUBLE[..], &SINGLE].into_iter().find(|quotes| quotes.contains(&first)) {
            let (text, after) = quoted(&rest[first.len_utf8()..], quotes).ok_or("a quote is not closed")?;
            tokens.push(Token::Text(text));
            rest = after;
        } else {
            let (word, after) =
                rest.split_at(rest.find(|c| is_gap(c) || DOUBLE.contains(&c)).unwrap_or(rest.len()));
            let word =
                word.trim_matches(is_stop).to_lowercase().replace(SINGLE, "'").replace(['‐', '‑', '–'], "-");
            tokens.extend((!word.is_empty()).then_some(Token::Word(word)));
            rest = after;
        }
        rest = rest.trim_start_matches(is_gap);
        if tokens.len() > 500 {
            return Err("a step may have at most 500 words");
        }
    }
    Ok(tokens)
}

/// The text up to the closing quote, and what follows it. A quote within a word closes nothing.
fn quoted<'a>(inside: &'a str, quotes: &[char]) -> Option<(String, &'a str)> {
    let mut text = String::new();
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        let next = chars.clone().next();
        match c {
            '\\' if next.is_some_and(|next| quotes.contains(&next)) => text.extend(chars.next()),
            _ if quotes.contains(&c) && next.is_none_or(|next| is_gap(next) || is_stop(next)) => {
                return Some((text, chars.as_str()));
            }
            _ => text.push(c),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_habits_make_no_difference() {
        let clean = tokens(r#"the user's WP01 says "Add a test""#);
        for typed in [
            "The  user’s\u{a0}wp01 says: “Add a test”.",
            "the user's WP01, says 'Add a test'",
            "the user's WP01 says\"Add a test\"!",
        ] {
            assert_eq!(tokens(typed), clean, "{typed}");
        }
    }

    #[test]
    fn quoted_text_is_kept_as_written() {
        for (typed, text) in [
            (r#""a \"b\" \d""#, r#"a "b" \d"#),
            (r#"'{"a": 1}'"#, r#"{"a": 1}"#),
            ("'it's, OK.'", "it's, OK."),
            ("\"\"", ""),
        ] {
            assert_eq!(tokens(typed), Ok(vec![Token::Text(text.to_owned())]));
        }
        assert!(tokens("with \"no end").is_err());
    }
}

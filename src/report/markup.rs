//! Keeps other people's text as text, in a terminal, a page or an XML file.

use std::borrow::Cow;
use std::io;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

/// Writes out, as `\u{1b}`, each character that could steer a terminal or spoil an XML file.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        (c.is_control() && c != '\n' && c != '\t') || reorders || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.replace("\r\n", "\n").chars() {
        if is_unsafe(c) { shown.extend(c.escape_unicode()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// Fills in a template. Its name ends in `.html` or `.xml`, which has every value escaped.
pub fn render(
    name: &str,
    template: &str,
    values: &impl Serialize,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let text = environment.render_named_str(name, template, Serde(values)).map_err(io::Error::other)?;
    out.write_all(printable(&text).as_bytes())
}

//! The small syntaxes within one line: table rows, tags, the language and placeholders.

use std::ops::Range;

/// Without the white space and the invisible characters that pasting leaves at either end.
pub fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// The cells of a row, and what follows its last `|`.
pub fn cells(row: &str) -> (Vec<String>, String) {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut chars = row.chars().skip(1);
    while let Some(c) = chars.next() {
        match c {
            '|' => {
                cells.push(cell.trim_matches(|c: char| c.is_whitespace() && c != '\n').to_owned());
                cell.clear();
            }
            '\\' => match chars.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend([Some('\\'), other].into_iter().flatten()),
            },
            _ => cell.push(c),
        }
    }
    (cells, cell.trim().to_owned())
}

/// A row that says nothing: empty, or the rule under a Markdown table's header.
pub fn is_filler(cells: &[String]) -> bool {
    let is_rule = |cell: &String| cell.contains("--") && cell.chars().all(|c| c == '-' || c == ':');
    cells.iter().all(String::is_empty) || cells.iter().all(is_rule)
}

/// The tags on a line, or the word that is not one.
pub fn tags(line: &str) -> Result<Vec<String>, &str> {
    let mut tags = Vec::new();
    for word in line.split_whitespace().take_while(|word| !word.starts_with('#')) {
        let names = word.strip_prefix('@').filter(|names| !names.is_empty()).ok_or(word)?;
        tags.extend(names.split('@').map(|name| format!("@{}", name.trim_end_matches(','))));
    }
    Ok(tags)
}

/// The code in `# language: fr`.
pub fn language(comment: &str) -> Option<&str> {
    let (key, code) = comment.strip_prefix('#')?.split_once(':')?;
    let code = code.trim();
    (key.trim().eq_ignore_ascii_case("language") && !code.contains(' ')).then_some(code)
}

/// Each `<name>` in a text: where it stands, and the name.
pub fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices('<').filter_map(|(start, _)| {
        let end = start + 1 + text[start + 1..].find(['<', '>'])?;
        text[end..].starts_with('>').then(|| (start..end + 1, &text[start + 1..end]))
    })
}

/// What is left of a column's name when letter case and spacing are set aside.
pub fn column_key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

//! From the lines of a feature file to its sections. After a mistake it reads on, as the line was
//! most likely meant, so that one pass finds them all.

use super::dialect::{DIALECTS, Dialect, Heading, StepLine};
use super::document::{Document, Section};
use super::near_miss::{self, NearMiss};
use super::{Row, Step, StepKind, Table, tokens};
use crate::input::{Mistake, nearest};

const MAX_MISTAKES: usize = 100;
const MAX_TABLE_ROWS: usize = 20_000;

#[derive(Default)]
pub struct Parsed {
    pub document: Document,
    /// What is not Gherkin.
    pub errors: Vec<Mistake>,
    /// What Gherkin allows, and then ignores.
    pub doubts: Vec<Mistake>,
}

struct Parser<'a> {
    file: &'a str,
    dialect: &'a Dialect,
    lines: std::str::Lines<'a>,
    line: usize,
    /// Tags that wait for their heading.
    tags: Vec<String>,
    parsed: Parsed,
}

pub fn parse(file: &str, text: &str) -> Parsed {
    let (dialect, lines) = (&DIALECTS["en"], text.lines());
    let mut parser = Parser { file, dialect, lines, line: 0, tags: Vec::new(), parsed: Parsed::default() };
    while let Some(raw) = parser.next_line() {
        parser.read(raw);
        if parser.parsed.errors.len() + parser.parsed.doubts.len() >= MAX_MISTAKES {
            parser.error(format!("stopped reading after {MAX_MISTAKES} mistakes"), "mend those above first");
            break;
        }
    }
    parser.refuse_waiting_tags();
    parser.parsed
}

impl<'a> Parser<'a> {
    fn next_line(&mut self) -> Option<&'a str> {
        self.lines.next().inspect(|_| self.line += 1)
    }

    fn read(&mut self, raw: &'a str) {
        let line = tokens::trim(raw);
        let Some(first) = line.chars().next() else { return };
        let section = self.parsed.document.last();
        let takes_steps = section.is_some_and(Section::takes_steps);
        // Under a feature or a rule, only a heading or a tag ends the description.
        let narrating = section.is_some_and(|open| matches!(open.heading, Heading::Feature | Heading::Rule));
        let heading = self.dialect.heading(line).filter(|(kind, _)| !narrating || *kind != Heading::Examples);
        if first == '#' {
            self.comment(line);
        } else if first == '@' {
            match tokens::tags(line) {
                Ok(tags) => self.tags.extend(tags),
                Err(word) => {
                    self.error(format!("`{word}` is not a tag"), "a tag starts with `@` and has no spaces")
                }
            }
        } else if let Some((heading, title)) = heading {
            self.open(heading, title);
        } else if let Some(step) = self.dialect.step(line).filter(|_| takes_steps) {
            self.step(step);
        } else if first == '|' && !narrating {
            self.row(line);
        } else if (line.starts_with("\"\"\"") || line.starts_with("```")) && takes_steps {
            self.doc_string(raw, &line[..3]);
        } else if narrating {
            self.narrative(line);
        } else {
            self.other(line);
        }
    }

    fn comment(&mut self, line: &str) {
        let Some(code) = tokens::language(line).filter(|_| self.parsed.document.is_empty()) else { return };
        match DIALECTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(code)) {
            Some((_, dialect)) => self.dialect = dialect,
            None => self.parsed.errors.push(
                Mistake::new(self.file, self.line, format!("unknown language `{code}`"))
                    .with_spelling(nearest(code, DIALECTS.keys().map(String::as_str))),
            ),
        }
    }

    fn open(&mut self, heading: Heading, title: &str) {
        match (self.parsed.document.last().map(|section| section.heading), heading) {
            (None, Heading::Feature) => {}
            (None, _) => self.error("there is no `Feature:` line above this one", "start the file with one"),
            (_, Heading::Feature) => self.error("a second feature", "give each feature a file of its own"),
            (Some(Heading::Feature | Heading::Rule), Heading::Background) => self.refuse_waiting_tags(),
            (_, Heading::Background) => {
                self.error("a background out of place", "a feature or rule has one, before its scenarios");
            }
            (Some(Heading::Feature | Heading::Rule | Heading::Background), Heading::Examples) => {
                self.error("these examples belong to no scenario", "put them under a `Scenario Outline:`");
            }
            _ => {}
        }
        self.parsed.document.push(Section {
            heading,
            title: title.to_owned(),
            line: self.line,
            tags: std::mem::take(&mut self.tags),
            prose: Vec::new(),
            steps: Vec::new(),
            table: Table::default(),
        });
    }

    fn step(&mut self, StepLine { kind, keyword, text }: StepLine) {
        self.refuse_waiting_tags();
        let Some(section) = self.parsed.document.last_mut() else { return };
        let kind = kind.or(section.steps.last().map(|step| step.kind)).unwrap_or(StepKind::Given);
        let (keyword, text) = (keyword.to_owned(), text.to_owned());
        section.steps.push(Step { kind, keyword, text, line: self.line, table: None, doc_string: None });
    }

    fn row(&mut self, line: &str) {
        self.refuse_waiting_tags();
        let (cells, rest) = tokens::cells(line);
        if !rest.is_empty() && !rest.starts_with('#') {
            let mistake = self.mistake(format!("`{rest}` is outside the table"), "end the row with `|`");
            if cells.is_empty() { self.parsed.errors.push(mistake) } else { self.parsed.doubts.push(mistake) }
        }
        if tokens::is_filler(&cells) {
            return;
        }
        let rows = match self.parsed.document.last_mut() {
            Some(Section { heading: Heading::Examples, table, .. }) => &mut table.rows,
            Some(Section { steps, .. }) if !steps.is_empty() => {
                &mut steps.last_mut().expect("it has steps").table.get_or_insert_default().rows
            }
            _ => return self.error("this row belongs to no step", "put the table under its step"),
        };
        let (found, wanted) = (cells.len(), rows.first().map_or(cells.len(), |header| header.cells.len()));
        if found != wanted {
            let cause = format!("this row has {found} cells, and the first has {wanted}");
            return self.error(cause, "give each row the same cells; write `\\|` for a `|` in a cell");
        }
        rows.push(Row { line: self.line, cells });
        if rows.len() == MAX_TABLE_ROWS + 2 {
            self.error(format!("a table may have at most {MAX_TABLE_ROWS} rows"), "split it");
        }
    }

    fn doc_string(&mut self, raw: &str, fence: &str) {
        self.refuse_waiting_tags();
        let unclosed =
            self.mistake("this doc string is never closed", format!("end it with a line of {fence}"));
        let stray = self.mistake("this doc string belongs to no step", "a step takes one, right below it");
        let indent = raw.chars().take_while(|c| c.is_whitespace()).count();
        let escaped: String = fence.chars().flat_map(|c| ['\\', c]).collect();
        let mut lines = Vec::new();
        loop {
            let Some(line) = self.next_line() else { return self.parsed.errors.push(unclosed) };
            if tokens::trim(line) == fence {
                break;
            }
            let margin =
                line.chars().take(indent).take_while(|c| c.is_whitespace()).map(char::len_utf8).sum();
            lines.push(line.split_at(margin).1.replace(&escaped, fence));
        }
        match self.parsed.document.last_mut().and_then(|section| section.steps.last_mut()) {
            Some(Step { doc_string: slot @ None, .. }) => *slot = Some(lines.join("\n")),
            _ => self.parsed.errors.push(stray),
        }
    }

    /// A line under a feature or a rule. Prose may start with any word, so the next line decides.
    fn narrative(&mut self, line: &'a str) {
        let next =
            self.lines.clone().map(tokens::trim).find(|next| !next.is_empty() && !next.starts_with('#'));
        let is_step = |line| self.dialect.step(line).is_some_and(|step| step.keyword != "*");
        let steps_follow = next.is_some_and(is_step);
        let meant_as_heading = |miss: &NearMiss<(Heading, &str)>| match miss.meant.0 {
            _ if !self.tags.is_empty() => true,
            Heading::Background | Heading::Scenario | Heading::Outline => {
                steps_follow || line[miss.typed.len()..].starts_with(':')
            }
            Heading::Feature | Heading::Rule | Heading::Examples => false,
        };
        if let Some(miss) = near_miss::heading(self.dialect, line).filter(meant_as_heading) {
            let (heading, title) = self.correct(miss);
            self.open(heading, title);
        } else if let Some(step) = self.dialect.step(line).filter(|_| is_step(line) && steps_follow) {
            let mistake = self
                .mistake("these steps belong to no scenario", "put `Scenario:` or `Background:` above them");
            self.parsed.doubts.push(mistake);
            self.open(Heading::Scenario, "");
            self.step(step);
        } else {
            self.prose(line);
        }
    }

    /// A line without a keyword, anywhere but under a feature or a rule.
    fn other(&mut self, line: &'a str) {
        let section = self.parsed.document.last();
        let takes_steps = section.is_some_and(Section::takes_steps);
        let describing = section.is_some_and(|open| open.steps.is_empty() && open.table.rows.is_empty());
        let mid_sentence = section
            .and_then(|open| open.prose.last())
            .is_some_and(|(above, text)| describing && above + 1 == self.line && !text.ends_with(['.', ':']));
        let step = near_miss::step(self.dialect, line, if describing { 1 } else { 2 })
            .filter(|miss| takes_steps && !mid_sentence && !near_miss::is_ordinary(miss.typed))
            .filter(|miss| !describing || miss.meant.kind.is_some());
        let heading = near_miss::heading(self.dialect, line).filter(|miss| {
            !describing || line[miss.typed.len()..].starts_with(':') && miss.meant.0 != Heading::Rule
        });
        if let Some(miss) = heading {
            let (heading, title) = self.correct(miss);
            self.open(heading, title);
        } else if let Some(miss) = step {
            let step = self.correct(miss);
            self.step(step);
        } else if describing && self.dialect.step(line).is_none() {
            self.prose(line);
        } else {
            let hint = match section {
                None => "a file starts with `Feature:`, and a comment with `#`",
                Some(_) if takes_steps => {
                    "a step starts with `Given`, `When`, `Then` or `And`, and a comment with `#`"
                }
                Some(_) => "only the rows of a table can follow `Examples:`",
            };
            self.error(format!("this line would be ignored: `{line:.80}`"), hint);
        }
    }

    fn prose(&mut self, line: &str) {
        self.refuse_waiting_tags();
        if let Some(section) = self.parsed.document.last_mut() {
            section.prose.push((self.line, line.to_owned()));
        }
    }

    fn correct<T>(&mut self, NearMiss { typed, right, meant }: NearMiss<T>) -> T {
        let cause = match right.strip_suffix(':') {
            Some(keyword) if keyword == typed => format!("`{typed}` lacks its colon"),
            _ if right == typed => format!("`{typed}` lacks its step"),
            _ => format!("`{typed}` is not a keyword"),
        };
        self.parsed.errors.push(Mistake::new(self.file, self.line, cause).with_spelling(Some(&right)));
        meant
    }

    fn refuse_waiting_tags(&mut self) {
        if let Some(tag) = std::mem::take(&mut self.tags).pop() {
            self.error(
                format!("`{tag}` tags nothing"),
                "tags go right above a feature, rule, scenario or examples",
            );
        }
    }

    fn mistake(&self, cause: impl Into<String>, hint: impl Into<String>) -> Mistake {
        Mistake::new(self.file, self.line, cause).with_hint(hint)
    }

    fn error(&mut self, cause: impl Into<String>, hint: &str) {
        self.parsed.errors.push(self.mistake(cause, hint));
    }
}

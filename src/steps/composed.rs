//! Steps that a user composes of other steps, in a YAML file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::pattern::{Argument, Pattern};
use super::tokens::{Token, tokens};
use crate::input::{self, Mistake, nearest};
use crate::spec::{self, Row, Step, Table};

/// New steps, each made of steps that exist.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StepsFile {
    steps: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// The new step, without a keyword. `<name>` takes one word, and `"<name>"` a quoted text.
    step: String,
    /// The steps that it stands for, as in a feature file.
    means: String,
}

pub struct Composed {
    pub file: String,
    pub line: usize,
    /// As written, with its `<parameters>`.
    pub words: String,
    pub(super) pattern: Pattern,
    parameters: Vec<String>,
    pub body: Vec<Step>,
}

impl Composed {
    /// The steps of a file that can be read, and the mistakes in the others.
    pub fn load(file: &str, text: &str) -> (Vec<Self>, Vec<Mistake>) {
        let entries = match input::yaml::<StepsFile>(file, text) {
            Ok(parsed) => parsed.steps,
            Err(mistakes) => return (Vec::new(), mistakes),
        };
        let (mut steps, mut mistakes) = (Vec::new(), Vec::new());
        for (index, entry) in entries.into_iter().enumerate() {
            let line_of = |key| input::line_of(text, &["steps", &index.to_string(), key]);
            match Self::new(file, entry, line_of("step"), line_of("means")) {
                Ok(step) => steps.push(step),
                Err(found) => mistakes.extend(found),
            }
        }
        (steps, mistakes)
    }

    fn new(
        file: &str,
        Entry { step: words, means }: Entry,
        line: usize,
        means_line: usize,
    ) -> Result<Self, Vec<Mistake>> {
        let refuse = |cause: &str| vec![Mistake::new(file, line, cause)];
        let (mut pattern, mut parameters) = (Vec::new(), Vec::new());
        for token in tokens(&words).map_err(refuse)? {
            let (Token::Word(text) | Token::Text(text)) = &token;
            let name = text.strip_prefix('<').and_then(|name| name.strip_suffix('>')).map(str::to_lowercase);
            pattern.push(match (&token, &name) {
                (_, Some(name)) if parameters.contains(name) => {
                    return Err(refuse(&format!("`<{name}>` is given twice")));
                }
                (Token::Word(_), Some(_)) => "{word}".to_owned(),
                (Token::Text(_), Some(_)) => "{text}".to_owned(),
                (Token::Word(word), None) if !word.contains(['{', '<', '>']) => word.clone(),
                _ => {
                    return Err(refuse(
                        "write a parameter as one word, `<name>`, or in quotes, `\"<name>\"`",
                    ));
                }
            });
            parameters.extend(name);
        }
        let body = spec::load_steps(file, &means, means_line + 1)?;
        let used: Vec<_> = body
            .iter()
            .flat_map(Step::texts)
            .flat_map(|(_, text)| spec::placeholders(text))
            .map(|(_, name)| name.to_lowercase())
            .collect();
        if let Some(unused) = parameters.iter().find(|name| !used.contains(name)) {
            let strays = used.iter().filter(|name| !parameters.contains(name)).map(String::as_str);
            let mistake = Mistake::new(file, line, format!("`<{unused}>` is never used in `means`"));
            return Err(vec![nearest(unused, strays).into_iter().fold(mistake, |mistake, stray| {
                mistake.with_hint(format!("is `<{stray}>` meant to be it?"))
            })]);
        }
        if body.is_empty() {
            return Err(refuse("`means` has no step"));
        }
        Ok(Self {
            file: file.to_owned(),
            line,
            words,
            pattern: Pattern::new(&pattern.join(" ")),
            parameters,
            body,
        })
    }

    /// Its steps with the values filled in. A quote in a value stays inside the step's own quotes.
    pub(super) fn filled(&self, arguments: &[Argument]) -> Vec<Step> {
        let fill = |text: &str, write: fn(&str) -> String| {
            let (mut filled, mut copied) = (String::new(), 0);
            for (place, name) in spec::placeholders(text) {
                let index = self.parameters.iter().position(|parameter| *parameter == name.to_lowercase());
                if let Some(Argument::Text(value)) = index.and_then(|index| arguments.get(index)) {
                    filled += &(text[copied..place.start].to_owned() + &write(value));
                    copied = place.end;
                }
            }
            filled + &text[copied..]
        };
        let row = |row: &Row| Row {
            line: row.line,
            cells: row.cells.iter().map(|cell| fill(cell, str::to_owned)).collect(),
        };
        let step = |step: &Step| Step {
            text: fill(&step.text, |value| value.replace('"', "\\\"")),
            table: step.table.as_ref().map(|table| Table { rows: table.rows.iter().map(row).collect() }),
            doc_string: step.doc_string.as_deref().map(|text| fill(text, str::to_owned)),
            ..step.clone()
        };
        self.body.iter().map(step).collect()
    }
}

//! An agent's output format, both ways: printing an answer as the CLI would, and reading one back.

use super::template::render;
use minijinja::context;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use serde_json_path::JsonPath;

/// How an agent's call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Text(String),
    /// `status` is the HTTP status of the model's refusal, or 0 if the CLI names none.
    Error {
        status: u16,
        message: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
    pub exit: i32,
}

/// One of an agent's output formats.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Format {
    /// The ways to ask for it, such as `--json` or `--output-format json`.
    #[serde(default)]
    pub when: Vec<String>,
    /// Standard output for an answer: a template of `text`, which `| json` quotes.
    success: String,
    /// What is printed when the model refuses the request.
    error: ErrorOutput,
    /// Where a JSON format keeps things. Without this, the output is plain text.
    json: Option<Paths>,
    /// For plain text: how an error begins, in place of the answer or as a line of standard error.
    #[serde(default)]
    error_begins: Vec<String>,
}

/// Templates of `status` and `message`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct ErrorOutput {
    /// Standard output.
    #[serde(default)]
    stdout: String,
    /// Standard error.
    #[serde(default)]
    stderr: String,
    /// Whether it exits with the HTTP status, modulo 256, and not with 1.
    #[serde(default)]
    exits_with_status: bool,
}

/// JSONPaths into the list of all the JSON values printed. The last match counts.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Paths {
    /// The text of the answer.
    #[schemars(with = "String")]
    answer: JsonPath,
    /// Whether the answer comes in pieces, which are joined.
    #[serde(default)]
    in_pieces: bool,
    /// What only a complete output holds.
    #[schemars(with = "Option<String>")]
    finished: Option<JsonPath>,
    /// The message of an error. It must match nothing in a call that succeeded.
    #[schemars(with = "Option<String>")]
    error: Option<JsonPath>,
    /// The HTTP status of an error. Without this, it is looked for in the message.
    #[schemars(with = "Option<String>")]
    status: Option<JsonPath>,
}

impl Format {
    pub(super) fn applies_to(&self, arguments: &[String]) -> bool {
        let asks = |way: &String| match way.split_once(' ') {
            None => arguments.contains(way),
            Some((flag, value)) => {
                arguments.windows(2).any(|pair| pair == [flag, value])
                    || arguments.iter().any(|argument| argument.split_once('=') == Some((flag, value)))
            }
        };
        self.when.is_empty() || self.when.iter().any(asks)
    }

    pub(super) fn print(&self, answer: &Answer) -> Result<Printed, String> {
        let lines = |template: &str, values| {
            render(template, values).map(|text| if text.is_empty() { text } else { text + "\n" })
        };
        match answer {
            Answer::Text(text) => {
                let values = context! { text => text.as_str() };
                Ok(Printed { stdout: lines(&self.success, &values)?, stderr: String::new(), exit: 0 })
            }
            Answer::Error { status, message } => {
                let values = context! { status => *status, message => message.as_str() };
                Ok(Printed {
                    stdout: lines(&self.error.stdout, &values)?,
                    stderr: lines(&self.error.stderr, &values)?,
                    exit: if self.error.exits_with_status { i32::from(status % 256).max(1) } else { 1 },
                })
            }
        }
    }

    pub(super) fn read(&self, stdout: &str, stderr: &str) -> Result<Answer, String> {
        let (stdout, stderr) = (stdout.trim(), stderr.trim());
        if stdout.is_empty() {
            return self.error_on_stderr(stderr).ok_or_else(|| "the output is empty".to_owned());
        }
        let Some(paths) = &self.json else {
            let is_error = self.error_begins.iter().any(|beginning| stdout.starts_with(beginning));
            return Ok(if is_error { error(None, stdout) } else { Answer::Text(stdout.to_owned()) });
        };
        let events = events(stdout).map_err(|cause| format!("the output is not JSON: {cause}"))?;
        paths.error(&events).map_or_else(|| paths.answer(&events), Ok)
    }

    /// An error among the logs: the JSON that ends them, or else the last line that looks like one.
    fn error_on_stderr(&self, stderr: &str) -> Option<Answer> {
        let ending = &stderr[stderr.rfind("\n{").unwrap_or(0)..];
        let as_json = self.json.as_ref().and_then(|paths| paths.error(&events(ending).ok()?));
        as_json.or_else(|| {
            stderr.lines().rev().find_map(|line| {
                let marked = self.error_begins.iter().find_map(|beginning| line.strip_prefix(beginning));
                marked.or(status_in(line).map(|_| line)).map(|message| error(None, message.trim()))
            })
        })
    }

    /// Why this format cannot read what it prints, if so.
    pub(super) fn fault(&self) -> Option<String> {
        let round_trip = |answer| self.print(answer).and_then(|out| self.read(&out.stdout, &out.stderr));
        let text = Answer::Text("a \"quoted\"\nanswer".into());
        let refusal = Answer::Error { status: 429, message: "a \"quoted\" message".into() };
        let cause = match (round_trip(&text), round_trip(&refusal)) {
            (Err(cause), _) => format!("`success` cannot be printed and read back: {cause}"),
            (_, Err(cause)) => format!("`error` cannot be printed and read back: {cause}"),
            (Ok(read), _) if read != text => "`success` does not read back as its own text".to_owned(),
            (_, Ok(Answer::Text(_))) => "`error` reads back as an answer".to_owned(),
            _ => return None,
        };
        Some(format!(
            "in the format for {}, {cause}",
            self.when.first().map_or("other calls", String::as_str)
        ))
    }
}

impl Paths {
    fn error(&self, events: &Value) -> Option<Answer> {
        let message = self.error.as_ref()?.query(events).last()?.as_str()?;
        let status = self.status.as_ref().and_then(|path| path.query(events).last()?.as_u64());
        Some(error(status.and_then(|status| status.try_into().ok()), message))
    }

    fn answer(&self, events: &Value) -> Result<Answer, String> {
        if self.finished.as_ref().is_some_and(|path| path.query(events).is_empty()) {
            return Err("the output stops before the end of the turn".to_owned());
        }
        let mut pieces = self.answer.query(events).into_iter().filter_map(Value::as_str);
        let text =
            if self.in_pieces { pieces.collect() } else { pieces.next_back().unwrap_or("").to_owned() };
        if text.trim().is_empty() {
            Err("the output holds no answer".to_owned())
        } else {
            Ok(Answer::Text(text))
        }
    }
}

fn events(output: &str) -> serde_json::Result<Value> {
    serde_json::Deserializer::from_str(output).into_iter::<Value>().collect()
}

fn error(status: Option<u16>, message: &str) -> Answer {
    Answer::Error { status: status.or_else(|| status_in(message)).unwrap_or(0), message: message.to_owned() }
}

/// The first word that is an HTTP error status. Line numbers and ports are not words of their own.
fn status_in(message: &str) -> Option<u16> {
    message
        .replace("\"code\":", " ")
        .split([' ', '\n', ','])
        .filter_map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()).parse().ok())
        .find(|status| (400..600).contains(status))
}

//! One look into a file or a command's output.

use anyhow::{Context, Result, bail};
use regex::{Regex, RegexBuilder};
use serde_json::Value;
use serde_json_path::JsonPath;

use crate::domain::WorkPackageId;
use crate::subject::adapter::{Format, Source};
use crate::subject::template::{self, Values};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    File(String),
    Command(Vec<String>),
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(path) => write!(f, "the state file {path}"),
            Self::Command(argv) => write!(f, "the output of `{}`", argv.join(" ")),
        }
    }
}

enum Selector {
    Path(JsonPath),
    Pattern(Regex),
    Lines,
}

pub(in crate::subject) struct Query {
    pub(super) origin: Origin,
    pub(super) format: Format,
    selector: Selector,
}

impl Query {
    pub fn new(source: &Source, values: &Values, package: &WorkPackageId) -> Result<Self> {
        let scope = values.scope(Some(package));
        let origin = match (&source.file, &source.command) {
            (Some(file), None) => Origin::File(template::text(file, &scope)?),
            (None, Some(command)) => Origin::Command(values.command(command, &scope)?),
            _ => bail!("give either `file` or `command`"),
        };
        let format = source.format.unwrap_or(if source.path.is_some() { Format::Json } else { Format::Text });
        let selector = match (format == Format::Text, &source.path, &source.pattern) {
            (true, None, None) => Selector::Lines,
            (true, None, Some(pattern)) => {
                let pattern = RegexBuilder::new(&template::text(pattern, &scope)?)
                    .multi_line(true)
                    .crlf(true)
                    .build()?;
                anyhow::ensure!(
                    pattern.captures_len() > 1,
                    "`pattern` needs a group, `(...)`, round the value"
                );
                Selector::Pattern(pattern)
            }
            (false, Some(path), None) => Selector::Path(
                JsonPath::parse(&template::text(path, &scope)?).context("`path` is no JSONPath")?,
            ),
            _ => bail!("give a `pattern` for text, and a `path` for every other format"),
        };
        let templates = [&source.file, &source.command, &source.path, &source.pattern];
        if !templates.into_iter().flatten().any(|template| template::is_per_package(template)) {
            bail!("nothing here uses `wp`, so every work package would get the same value");
        }
        Ok(Self { origin, format, selector })
    }

    /// Every match, in order.
    pub(super) fn select(&self, document: &Value) -> Vec<String> {
        let text = document.as_str().unwrap_or_default();
        match &self.selector {
            Selector::Path(path) => {
                path.query(document).into_iter().filter(|value| !value.is_null()).map(plain).collect()
            }
            Selector::Pattern(pattern) => pattern
                .captures_iter(text)
                .filter_map(|found| Some(found.get(1)?.as_str().to_owned()))
                .collect(),
            Selector::Lines => {
                text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
            }
        }
    }
}

/// A value as a person would write it: a text without its quotes.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Format {
    pub fn parse(self, text: &str) -> Result<Value> {
        Ok(match self {
            Self::Json => serde_json::from_str(text)?,
            Self::JsonLines => {
                serde_json::Deserializer::from_str(text).into_iter::<Value>().collect::<Result<_, _>>()?
            }
            Self::Yaml => serde_yaml::from_str(text)?,
            Self::FrontMatter => {
                let block = text.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
                serde_yaml::from_str(block.context("it has no front matter")?.0)?
            }
            Self::Text => text.into(),
        })
    }
}

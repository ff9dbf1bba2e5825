//! The part of an adapter that describes a manager-led team.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{BUILT_IN, Driver, Subject};
use crate::domain::{Question, TeamLimit};

/// How to drive a manager-led team. docs/magentic.md gives the driver's protocol.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct TeamAdapter {
    /// The command line of its driver, as a template.
    pub driver: String,
    /// Files beside the adapter, such as the driver, that are copied to the folder it runs in.
    #[serde(default)]
    pub files: Vec<String>,
    /// For each thing that the manager asks its model, phrases that only such a request ends with.
    pub prompts: IndexMap<Question, Vec<String>>,
    /// The words that name a limit when it ends a run. The defaults are `round` and `reset`.
    #[serde(default)]
    pub limit_words: IndexMap<TeamLimit, String>,
}

impl TeamAdapter {
    /// What the last message of a manager's request asks for.
    pub fn question(&self, message: &str) -> Option<Question> {
        let asks = |phrases: &[String]| phrases.iter().any(|phrase| message.contains(phrase));
        self.prompts.iter().find(|(_, phrases)| asks(phrases)).map(|(question, _)| *question)
    }

    pub fn names_limit(&self, limit: TeamLimit, text: &str) -> bool {
        let usual = if limit == TeamLimit::Rounds { "round" } else { "reset" };
        text.to_lowercase()
            .contains(&self.limit_words.get(&limit).map_or(usual, String::as_str).to_lowercase())
    }
}

impl Subject {
    /// The path and content of each of its team's files.
    pub fn team_files(&self) -> Result<Vec<(&str, String)>> {
        let read = |path: &str| match &self.folder {
            Some(folder) => std::fs::read_to_string(folder.join(path)).ok(),
            None => BUILT_IN.get_file(path)?.contents_utf8().map(String::from),
        };
        let paths = self.adapter.team.iter().flat_map(|team| &team.files);
        paths
            .map(|path| {
                Ok((
                    path.as_str(),
                    read(path).with_context(|| format!("`{path}` is not beside the adapter"))?,
                ))
            })
            .collect()
    }
}

impl Driver {
    pub fn team_driver(&self) -> Result<Vec<String>> {
        let team = self.subject.adapter.team.as_ref().context("the subject has no team")?;
        self.values.command(&team.driver, &self.values.scope(None))
    }
}

//! A probe that tells whether an agent is logged in, without spending tokens.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::process::Output;

/// `Yes` means that the CLI has a login or a key, not that its vendor would accept it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Authenticated {
    Yes,
    No,
    Unknown,
}

/// A command that asks the CLI about its login and sends no request to a model.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Login {
    /// Its arguments. Exit 0 means logged in.
    pub arguments: Vec<String>,
    /// What it says, in any case, when logged out. A failure without these words proves nothing.
    pub logged_out: String,
    /// Variables that give the CLI a key which this probe overlooks.
    #[serde(default)]
    pub overlooked_variables: Vec<String>,
    /// Files under HOME that can give the CLI a provider which this probe overlooks, each with
    /// the words that show it.
    #[serde(default)]
    pub overlooked_settings: indexmap::IndexMap<String, String>,
    /// How a user logs in.
    pub advice: String,
}

impl Login {
    pub fn verdict(&self, output: &Output) -> Authenticated {
        let printed =
            String::from_utf8_lossy(&[&output.stdout[..], &output.stderr[..]].concat()).to_lowercase();
        if printed.contains(&self.logged_out.to_lowercase()) {
            Authenticated::No
        } else if output.status.success() {
            Authenticated::Yes
        } else {
            Authenticated::Unknown
        }
    }
}

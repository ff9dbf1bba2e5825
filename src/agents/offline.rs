//! Pointing a real agent CLI at the scripted model, and following its conversation.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
use minijinja::context;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::template::render;
use crate::model::{Reply, Request};
use crate::process::Environment;

/// The settings that make a CLI use the scripted model and need no account.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Offline {
    /// Environment variables, as templates of `url` and `cache`.
    #[serde(default)]
    env: IndexMap<String, String>,
    /// Files under HOME, as templates of `url` and `cache`.
    #[serde(default)]
    files: IndexMap<PathBuf, String>,
    /// The tool through which its model runs a shell command.
    shell_tool: ShellTool,
    /// Requests that it makes beside its task: words that only such a request holds, and the reply.
    #[serde(default)]
    side_requests: IndexMap<String, String>,
}

/// A tool that runs a shell command.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct ShellTool {
    /// The name it is offered under.
    name: String,
    /// The argument that holds the command.
    argument: String,
    /// Other arguments to send with each call.
    #[serde(default)]
    with: Map<String, Value>,
}

impl Offline {
    /// Fills a fresh HOME, and gives the variables to add to the CLI's environment.
    ///
    /// Each call needs a HOME of its own: its settings name one server, and some CLIs race to
    /// create a database in it. `cache` is a folder that calls may share.
    pub fn prepare(&self, url: &str, home: &Path, cache: &Path) -> io::Result<Environment> {
        let cache = cache.display().to_string();
        let fill =
            |template| render(template, &context! { url, cache => cache.as_str() }).map_err(io::Error::other);
        for (file, template) in &self.files {
            let path = home.join(file);
            fs::create_dir_all(path.parent().unwrap_or(home))?;
            fs::write(path, fill(template)? + "\n")?;
        }
        let variables = self.env.iter().map(|(name, template)| Ok((name.clone(), fill(template)?)));
        variables.chain([Ok(("HOME".to_owned(), home.display().to_string()))]).collect()
    }

    /// The reply to a request that is not about the task, such as for a title.
    pub fn side_reply(&self, request: &Request) -> Option<Reply> {
        let known = self.side_requests.iter().find(|(words, _)| request.mentions(words));
        known.map(|(_, reply)| Reply::Text(reply.clone()))
    }

    /// The reply that has the CLI run a shell command.
    pub fn run(&self, request: &Request, command: &str) -> Result<Reply, String> {
        let ShellTool { name, argument, with } = &self.shell_tool;
        if !request.tools.contains(name) {
            return Err(format!("it offers no `{name}` tool, only [{}]", request.tools.join(", ")));
        }
        let mut arguments = with.clone();
        arguments.insert(argument.clone(), command.into());
        Ok(Reply::ToolCall { name: name.clone(), arguments: arguments.into() })
    }

    pub(super) fn fault(&self) -> Option<String> {
        let leaves_home =
            |path: &&PathBuf| path.components().any(|step| !matches!(step, Component::Normal(_)));
        if let Some(path) = self.files.keys().find(leaves_home) {
            return Some(format!("write `{}` as a path under HOME, without `..`", path.display()));
        }
        let mut templates = self.env.values().chain(self.files.values());
        templates.find_map(|template| render(template, &context! { url => "", cache => "" }).err())
    }
}

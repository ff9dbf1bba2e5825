//! Pointing a real agent CLI at the scripted model.

use super::template::render;
use crate::process::bounded;
use anyhow::{Context, anyhow};
use indexmap::IndexMap;
use minijinja::context;
use schemars::JsonSchema;
use serde::Deserialize;
use std::{
    fs::{self, File},
    path::{Component, Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

const WARM_UP_LIMIT: Duration = Duration::from_secs(180);

/// The settings that make a CLI use the scripted model and need no account.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Offline {
    /// Environment variables, as templates of `url` and `home`.
    #[serde(default)]
    env: IndexMap<String, String>,
    /// Files under HOME, as templates of `url` and `home`.
    #[serde(default)]
    files: IndexMap<PathBuf, String>,
    /// Arguments to run it with once in a fresh HOME, if first starts would otherwise collide.
    #[serde(default)]
    warm_up: Vec<String>,
    /// The tool through which its model runs a shell command.
    pub shell_tool: ShellTool,
}

/// A tool that runs a shell command.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ShellTool {
    /// The name it is offered under.
    pub name: String,
    /// The argument that holds the command.
    pub argument: String,
    /// Other arguments to send with each call.
    #[serde(default)]
    pub with: serde_json::Map<String, serde_json::Value>,
}

/// One agent's settings for one URL and HOME.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Variables to add to the CLI's environment, HOME among them.
    pub env: Vec<(String, String)>,
    pub files: Vec<(PathBuf, String)>,
}

impl Offline {
    /// The variables and files that point the CLI at the conversation at `url`.
    pub fn settings(&self, url: &str, home: &Path) -> Settings {
        self.fill(url, home).expect("templates are tried on loading")
    }

    /// Writes the settings into `home` and, the first time, warms the CLI up there. Any number of
    /// threads and processes may call this at once.
    ///
    /// `program` is the real CLI, with no arguments, in the environment it will have.
    pub fn prepare(&self, mut program: Command, url: &str, home: &Path) -> anyhow::Result<Settings> {
        let settings = self.settings(url, home);
        for (path, text) in &settings.files {
            replace(path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
        if self.warm_up.is_empty() {
            return Ok(settings);
        }
        let name = Path::new(program.get_program()).file_name().unwrap_or_default().display().to_string();
        let marker = home.join(format!(".{name}-warmed-up"));
        let lock = File::options().append(true).create(true).open(&marker)?;
        lock.lock()?;
        if lock.metadata()?.len() == 0 {
            program.args(&self.warm_up).envs(settings.env.clone()).env_remove("PWD").current_dir(home);
            bounded::output(program.stdin(Stdio::null()), WARM_UP_LIMIT)
                .map_err(|error| anyhow!(error))
                .and_then(|output| bounded::succeeded(&output))
                .with_context(|| format!("`{name} {}` failed", self.warm_up.join(" ")))?;
            fs::write(marker, "yes")?;
        }
        Ok(settings)
    }

    pub(super) fn fault(&self) -> Option<String> {
        let leaves_home =
            |path: &&PathBuf| path.components().any(|step| !matches!(step, Component::Normal(_)));
        match self.files.keys().find(leaves_home) {
            Some(path) => Some(format!("write `{}` as a path under HOME, without `..`", path.display())),
            None => self.fill("", Path::new("")).err(),
        }
    }

    fn fill(&self, url: &str, home: &Path) -> Result<Settings, String> {
        let home_text = home.display().to_string();
        let values = context! { url, home => home_text.as_str() };
        let env = self.env.iter().map(|(name, value)| Ok((name.clone(), render(value, &values)?)));
        let files =
            self.files.iter().map(|(path, text)| Ok((home.join(path), render(text, &values)? + "\n")));
        Ok(Settings {
            env: env.chain([Ok(("HOME".to_owned(), home_text))]).collect::<Result<_, String>>()?,
            files: files.collect::<Result<_, String>>()?,
        })
    }
}

/// Writes a file in one step, since another copy of the CLI may be reading it.
fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    let folder = path.parent().expect("the file lies under HOME");
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&draft, text)?;
    draft.persist(path)?;
    Ok(())
}

//! What `devcontainer up` printed.

use std::path::PathBuf;

use serde_json::Value;

use crate::process::Environment;

/// Each part is missing unless it is there and sound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Up {
    pub id: Option<String>,
    pub workspace: Option<PathBuf>,
    /// The variables that the configuration gives to commands.
    pub remote_env: Environment,
}

impl Up {
    pub fn parse(stdout: &str) -> Self {
        let result = result(stdout);
        // The id goes into the engine's command lines.
        let is_id = |id: &&str| !id.is_empty() && id.chars().all(|c| c.is_ascii_hexdigit());
        let variables = result["mergedConfiguration"]["remoteEnv"].as_object().into_iter().flatten();
        Self {
            id: result["containerId"].as_str().filter(is_id).map(String::from),
            workspace: result["remoteWorkspaceFolder"]
                .as_str()
                .map(PathBuf::from)
                .filter(|path| path.is_absolute()),
            remote_env: variables
                .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())))
                .collect(),
        }
    }
}

/// The JSON object that ends the CLI's output, after any log lines. Null if there is none.
pub(super) fn result(stdout: &str) -> Value {
    let starts = stdout.rmatch_indices("\n{").map(|(at, _)| at).chain([0]);
    starts.into_iter().find_map(|at| serde_json::from_str(&stdout[at..]).ok()).unwrap_or_default()
}

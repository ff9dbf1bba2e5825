//! A project's devcontainer.json, cut down to what makes its image, so that it opens nothing of the host.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use crate::process::Environment;

/// Mounts, run arguments, ports and lifecycle commands are among those left out.
const KEPT: [&str; 10] = [
    "image",
    "build",
    "dockerFile",
    "context",
    "features",
    "overrideFeatureInstallOrder",
    "containerEnv",
    "remoteEnv",
    "containerUser",
    "remoteUser",
];

/// A file or folder of the host, and where the container sees it, read-only.
pub(super) type Shared = (PathBuf, PathBuf);

pub(super) struct Config {
    settings: Map<String, Value>,
    shared: Vec<Shared>,
    /// Taken out of the settings, which reach the disk and the container's labels: they may hold keys.
    pub remote_env: Environment,
}

impl Config {
    /// `settings` is the project's configuration as the `devcontainer` CLI read it.
    pub fn confine(settings: &Value, shared: Vec<Shared>, run_arguments: &[&str]) -> Result<Self> {
        let mut settings = settings.as_object().context("`devcontainer` printed no configuration")?.clone();
        ensure!(
            !settings.contains_key("dockerComposeFile"),
            "a dev container made by Docker Compose cannot be a sandbox; name an `image` or a `build`"
        );
        settings.retain(|key, _| KEPT.contains(&key.as_str()));
        let mut remote_env = Environment::new();
        if let Some(Value::Object(variables)) = settings.get_mut("remoteEnv") {
            variables.retain(|name, value| {
                match value.as_str().filter(|value| !value.contains("${containerEnv:")) {
                    Some(value) => remote_env.insert(name.clone(), value.to_owned()).is_some(),
                    None => true,
                }
            });
        }
        // Under `mounts`, the CLI would take all quoted targets for the same one.
        let mounts =
            shared.iter().map(|(source, target)| format!("--mount={},readonly", mount(source, target)));
        let run_arguments: Vec<_> =
            mounts.chain(run_arguments.iter().map(|argument| (*argument).to_owned())).collect();
        settings
            .extend([("runArgs".into(), json!(run_arguments)), ("updateRemoteUserUID".into(), json!(false))]);
        Ok(Self { settings, shared, remote_env })
    }

    /// The configuration of a container that can write to `folder`, at the same path as the host.
    pub fn with_workspace(&self, folder: &Path) -> String {
        let mut settings = self.settings.clone();
        settings.insert("workspaceMount".into(), mount(folder, folder).into());
        settings.insert("workspaceFolder".into(), json!(folder));
        Value::from(settings).to_string()
    }

    /// An image or a feature can ask for mounts and privileges too, so the real container is inspected.
    pub fn audit(&self, container: &Value, folder: &Path) -> Result<()> {
        const CURE: &str = "remove the feature, or the image's metadata, that asks for it";
        ensure!(container["HostConfig"]["Privileged"] != true, "the dev container is privileged; {CURE}");
        let mounts =
            container["Mounts"].as_array().context("the engine does not list the container's mounts")?;
        for mount in mounts.iter().filter(|mount| mount["Type"] == "bind") {
            let target = Path::new(mount["Destination"].as_str().unwrap_or_default());
            let is_ours = target == folder || self.shared.iter().any(|(_, ours)| ours == target);
            ensure!(is_ours, "the dev container mounts the host's {}; {CURE}", mount["Source"]);
        }
        Ok(())
    }
}

/// Engines read a mount as a line of CSV.
fn mount(source: &Path, target: &Path) -> String {
    let quoted = |path: &Path| path.display().to_string().replace('"', "\"\"");
    format!("type=bind,\"source={}\",\"target={}\"", quoted(source), quoted(target))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confined(settings: Value) -> Result<Config> {
        Config::confine(&settings, vec![("/tools".into(), "/tools".into())], &[])
    }

    #[test]
    fn what_reaches_the_host_is_left_out() {
        let settings = json!({
            "image": "debian",
            "mounts": ["source=/home/me/.ssh,target=/ssh,type=bind"],
            "runArgs": ["--volume=/home/me:/me"],
            "initializeCommand": "touch /home/me/x",
            "privileged": true, "remoteEnv": {"KEY": "sk-secret"}, });
        let config = confined(settings).unwrap().with_workspace(Path::new("/slot"));
        assert!(config.contains("debian") && !config.contains("/home/me") && !config.contains("privileged"));
        assert!(!config.contains("sk-secret"));
        assert!(confined(json!({"dockerComposeFile": "compose.yaml"})).is_err());
    }

    #[test]
    fn what_an_image_adds_is_refused() {
        let audit = |container| confined(json!({})).unwrap().audit(&container, Path::new("/slot"));
        let mounting = |path| json!({"Mounts": [{"Type": "bind", "Source": path, "Destination": path}]});
        assert!(audit(mounting("/slot")).is_ok() && audit(mounting("/tools")).is_ok());
        assert!(audit(mounting("/home/me")).unwrap_err().to_string().contains("/home/me"));
        assert!(audit(json!({"Mounts": [], "HostConfig": {"Privileged": true}})).is_err());
        assert!(audit(json!({})).is_err());
    }
}

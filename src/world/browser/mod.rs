//! A scenario's browser: the machine's Chromium, driven over WebDriver under the supervisor.

mod accessibility;
mod page;

use std::path::PathBuf;

pub use accessibility::{AXE, axe};
use anyhow::Context;
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
pub use page::KEYS;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use url::Url;

use super::{Site, World};
use crate::domain::{Failure, Outcome};

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Browser {
    client: Client,
    runtime: Runtime,
    site: Site,
}

/// The port of the scenario's server.
struct Served(u16);

/// Chromium and its driver, or what to do about their absence.
pub fn programs() -> Result<[PathBuf; 2], String> {
    let chromium = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    let lacking =
        |what| format!("{what} is not on PATH; on Debian, install the packages chromium and chromium-driver");
    Ok([
        chromium.ok_or_else(|| lacking("Chromium"))?,
        which::which("chromedriver").map_err(|_| lacking("chromedriver"))?,
    ])
}

/// The scenario's browser, started on first use.
pub fn of(world: &mut World) -> Outcome<&Browser> {
    if world.memory.get::<Browser>().is_none() {
        let browser = Browser::start(world.site()?.clone())?;
        world.memory.put(browser);
    }
    Ok(world.memory.get().expect("it was just started"))
}

pub fn serve(world: &mut World, command: &str) -> Outcome {
    let (site, launch) = world.shell(command, "server")?;
    world.memory.put(Served(site.serve(launch)?));
    Ok(())
}

/// Opens a URL, a `/path` on the scenario's server, or a file in the scenario's folder.
pub fn open(world: &mut World, address: &str) -> Outcome {
    let (_, folder) = world.place()?;
    let url = match world.memory.get::<Served>() {
        Some(Served(port)) if address.starts_with('/') => {
            format!("http://127.0.0.1:{port}{address}").parse()?
        }
        _ => Url::from_directory_path(folder)
            .ok()
            .context("the scenario's folder has no URL")?
            .join(address)?,
    };
    let is_missing = url.scheme() == "file" && !url.to_file_path().is_ok_and(|file| file.exists());
    Failure::unless(!is_missing, || format!("there is no file {address}"))?;
    let browser = of(world)?;
    browser.wait(browser.client.goto(url.as_str()))
}

impl Browser {
    fn start(site: Site) -> Outcome<Self> {
        let [chromium, driver] = programs().map_err(Failure::Skip)?;
        let argv =
            ["sh", "-c", r#"exec "$0" --port="$PORT""#, &driver.display().to_string()].map(str::to_owned);
        let mut launch = site.launch(argv.to_vec(), &site.workspace.tmp(), "browser");
        // Distributions start Chromium through a script, which needs more than a scenario's PATH has.
        launch.environment.entry("PATH".to_owned()).and_modify(|path| path.push_str(":/usr/bin:/bin"));
        let port = site.serve(launch).map_err(|failure| match failure {
            Failure::Unmet { message, .. } => Failure::Error(format!("cannot start chromedriver: {message}")),
            other => other,
        })?;
        // Chromium refuses to run as root with its sandbox.
        let flags: Vec<_> =
            FLAGS.into_iter().chain(rustix::process::geteuid().is_root().then_some("--no-sandbox")).collect();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(
            json!({"goog:chromeOptions": {"binary": chromium, "args": flags}}),
        )?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime
            .block_on(builder.connect(&format!("http://127.0.0.1:{port}")))
            .context("cannot start Chromium")?;
        let browser = Self { client, runtime, site };
        browser.set_viewport(1280, 800)?;
        Ok(browser)
    }

    pub fn set_viewport(&self, width: usize, height: usize) -> Outcome {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.emulate("Emulation.setDeviceMetricsOverride", metrics)
    }

    pub fn prefer(&self, colours: &str) -> Outcome {
        self.emulate(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": colours}]}),
        )
    }

    fn emulate(&self, command: &str, parameters: Value) -> Outcome {
        self.wait(self.client.issue_cmd(DevTools(json!({"cmd": command, "params": parameters})))).map(drop)
    }

    fn wait<T>(&self, request: impl Future<Output = Result<T, fantoccini::error::CmdError>>) -> Outcome<T> {
        let answer =
            self.runtime.block_on(async { tokio::time::timeout(self.site.timeout * 3, request).await });
        Ok(answer.context("the browser does not answer")??)
    }
}

/// A command of Chromium's own protocol, for what WebDriver cannot say.
#[derive(Debug)]
struct DevTools(Value);

impl WebDriverCompatibleCommand for DevTools {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap_or_default()))
    }

    fn method_and_body(&self, _: &Url) -> (axum::http::Method, Option<String>) {
        (axum::http::Method::POST, Some(self.0.to_string()))
    }
}

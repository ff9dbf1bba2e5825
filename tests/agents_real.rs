//! The modes with real CLIs, as a user runs them. `.ci/agents` runs the ignored tests.

mod pinned;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use regex::Regex;
use rehearsal::agents::{Catalogue, Offline};
use rehearsal::model::{Reply, Request, Server, Speaker};
use rehearsal::process::{Environment, cache};

const KEY: &str = "sk-decoy-0123456789";

/// Rehearsal with a fresh HOME, and nothing of this machine's environment.
fn rehearsal(home: &Path, path: &str, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rehearsal"));
    command.args(arguments.split(' ')).current_dir(home).env_clear();
    command.env("HOME", home).env("TMPDIR", home).env("PATH", path);
    command
}

fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// Runs with a decoy under each agent's name, and decoy keys and endpoints in the environment and in HOME.
fn touches_no_decoy(arguments: &str, cache: &Path, totals: &str) {
    let (home, vendor) = (tempfile::tempdir().unwrap(), Server::start(|_| Err("a decoy".into())).unwrap());
    let decoys = home.path().join("decoys");
    fs::create_dir(&decoys).unwrap();
    fs::write(decoys.join("decoy"), format!("#!/bin/sh\necho $0 >> {}/called\n", decoys.display())).unwrap();
    fs::set_permissions(decoys.join("decoy"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut environment = Environment::new();
    for agent in Catalogue::built_in().iter() {
        agent.executables.iter().for_each(|name| symlink("decoy", decoys.join(name)).unwrap());
        environment.extend(
            agent.offline.iter().flat_map(|it| it.prepare(vendor.url(), home.path(), home.path()).unwrap()),
        );
    }
    environment.extend(
        ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "GH_TOKEN"]
            .map(|name| (name.into(), KEY.into())),
    );
    let path = format!("{}:{}", decoys.display(), pinned::path([], home.path()));
    // Its agents write their whole environment into the workspace, which is kept.
    let adapter = rehearsal::subject::Subject::built_in_source("reference").unwrap();
    fs::write(
        home.path().join("rehearsal.yaml"),
        adapter.replace("replies:", "replies:\n  done: {run: sh -c 'env > $HOME/seen'}"),
    )
    .unwrap();

    let mut command = rehearsal(home.path(), &path, &format!("run built-in --keep {arguments}"));
    let (exit, printed) = outcome(command.envs(environment).env("REHEARSAL_CACHE", cache));
    assert!(exit == Some(0) && printed.contains(totals), "{printed}");
    assert!(!decoys.join("called").exists());
    assert_eq!(vendor.not_understood(), [""; 0]);
    let files =
        walkdir::WalkDir::new(home.path()).into_iter().flatten().filter(|entry| entry.file_name() == "seen");
    let seen: String = files.map(|entry| fs::read_to_string(entry.path()).unwrap()).collect();
    assert!(seen.contains("PATH=") && !seen.contains(KEY) && !seen.contains("decoys"), "{seen}");

    // The decoys do tell, once they are asked for.
    outcome(&mut rehearsal(home.path(), &path, "agents"));
    assert!(decoys.join("called").exists());
}

#[test]
fn a_default_run_touches_no_decoy() {
    touches_no_decoy(
        "--name lone|minimal",
        tempfile::tempdir().unwrap().path(),
        "1 passed, 0 failed, 7 skipped",
    );
}

#[test]
#[ignore = "needs the pinned CLIs"]
fn an_offline_run_touches_no_decoy() {
    touches_no_decoy("--name lone --mode offline", &cache::folder(), "5 passed, 0 failed, 0 skipped");
}

/// Does what a vendor's model would: all it knows of the task is in the request.
fn obey(clis: &[Offline], verdict: &str, request: &Request) -> Result<Reply, String> {
    if let Some(reply) = clis.iter().find_map(|cli| cli.side_reply(request)) {
        return Ok(reply);
    }
    if request.mentions("VERDICT") || request.said_by(Speaker::Tool).next().is_some() {
        return Ok(Reply::Text(format!("The line is there.\n{verdict}")));
    }
    let task = Regex::new(r"end of (\S+),.* The line is `([^`]+)N`").unwrap();
    let (_, [file, words]) =
        request.said_by(Speaker::User).find_map(|text| task.captures(text)).ok_or("no task")?.extract();
    let commit = "git add -A && git -c user.name=A -c user.email=a@example.invalid commit -qm Add";
    let command = format!("echo '{words}1' >> {file} && {commit}");
    clis.iter().find_map(|cli| cli.run(request, &command).ok()).ok_or("no shell tool".into())
}

/// A live run on the pinned copies, in a fresh HOME whose settings point at a scripted model.
fn live(
    names: &[&str],
    model: fn(&[Offline], &Request) -> Result<Reply, String>,
    logs_in: bool,
) -> (Option<i32>, String) {
    let (agents, copies): (Vec<_>, Vec<_>) = names.iter().map(|name| pinned::agent(name)).unzip();
    let clis: Vec<_> = agents.into_iter().map(|agent| agent.offline.unwrap()).collect();
    let (home, known) = (tempfile::tempdir().unwrap(), clis.clone());
    let vendor = Server::start(move |request| model(&known, request)).unwrap();
    let arguments =
        format!("run --name lone --mode live --sandbox none --jobs 1 --agents {}", names.join(","));
    let mut command = rehearsal(home.path(), &pinned::path(&copies, home.path()), &arguments);
    for cli in clis.iter().filter(|_| logs_in) {
        command
            .envs(cli.prepare(vendor.url(), home.path(), home.path()).unwrap())
            .env("ANTHROPIC_API_KEY", KEY);
    }
    outcome(&mut command)
}

#[test]
#[ignore = "needs the pinned CLIs"]
fn live_agents_do_the_task_from_their_prompt_alone() {
    let names = ["claude", "codex", "copilot", "gemini", "opencode"];
    let (exit, printed) = live(&names, |clis, request| obey(clis, "VERDICT: approved", request), true);
    assert!(exit == Some(0) && printed.contains("5 passed, 0 failed"), "{printed}");
    assert!(printed.contains("will spend tokens: claude, codex, copilot, gemini, opencode"), "{printed}");
}

#[test]
#[ignore = "needs the pinned CLIs"]
fn what_a_live_agent_does_unasked_is_no_defect() {
    type Model = fn(&[Offline], &Request) -> Result<Reply, String>;
    let cases: [(Model, bool, &str); 5] = [
        (|clis, request| obey(clis, "VERDICT: rejected", request), true, "did not approve"),
        (|_, _| Ok(Reply::Text("I would rather not.".into())), true, "did not do its task"),
        (|_, _| Ok(Reply::Refusal { status: 429, message: "slow down".into() }), true, "slow down"),
        (
            |_, _| Ok(Reply::Refusal { status: 401, message: format!("{KEY} is wrong") }),
            true,
            "1 for unavailable",
        ),
        (|_, _| Err("no request is due".into()), false, "Claude Code is not logged in"),
    ];
    for (model, logs_in, expected) in cases {
        let (exit, printed) = live(&["claude"], model, logs_in);
        assert!(exit == Some(2) && printed.contains(expected) && !printed.contains(KEY), "{printed}");
    }
}

#[test]
#[ignore = "needs the npm registry"]
fn an_install_survives_a_kill_and_a_rival() {
    let cache = tempfile::tempdir().unwrap();
    let install = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rehearsal"));
        command.args(["agents", "install", "augment"]).env("REHEARSAL_CACHE", cache.path());
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let packages = Catalogue::built_in().get("augment").unwrap().packages.clone().unwrap();
    let mut killed = install();
    assert!(
        BufReader::new(killed.stderr.take().unwrap()).lines().next().unwrap().unwrap().contains("fetching")
    );
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_eq!(packages.installed_in(cache.path(), "augment"), None);

    let outputs = [install(), install()].map(|rival| rival.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()), "{outputs:?}");
    let fetches =
        outputs.iter().filter(|output| String::from_utf8_lossy(&output.stderr).contains("fetching"));
    assert_eq!(fetches.count(), 1);
    assert!(packages.installed_in(cache.path(), "augment").unwrap().program("auggie").is_some());
}

//! `--sandbox devcontainer` with real Podman. `.ci/sandbox` builds the image and runs these, one at a time.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rehearsal::subject::Subject;
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

const IMAGE: &str = "localhost/rehearsal-test";
const ONE: &str = "  Scenario: One\n    Given a project with 1 work package\n    When the orchestrator runs\n    Then WP01 is done\n";
const HANGS: &str = "  Scenario: Two\n    Given a project with 1 work package\n    And the implementer of WP01 hangs\n    When the orchestrator runs\n    Then WP01 has failed\n";

/// A project whose subject is the reference, with implementers that also run a line of shell.
struct Project {
    folder: TempDir,
    tmp: TempDir,
}

impl Project {
    fn new(config: &str, script: &str, scenarios: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("a, \"b\" ").tempdir().unwrap();
        let done = format!("replies:\n  done:\n    run:\n      - >-\n        sh -c '{script}'");
        let adapter = Subject::built_in_source("reference").unwrap().replace("replies:", &done);
        let feature = format!("Feature: F\n{scenarios}");
        for (file, text) in
            [(".devcontainer.json", config), ("rehearsal.yaml", &adapter), ("a.feature", &feature)]
        {
            fs::write(folder.path().join(file), text).unwrap();
        }
        // `podman build` itself cannot take a comma in TMPDIR.
        let prefix = if config.contains("build") { "c d" } else { "c, d" };
        Self { folder, tmp: TempDir::with_prefix(prefix).unwrap() }
    }

    fn plain(script: &str, scenarios: &str) -> Self {
        Self::new(&format!("// A comment\n{{\"image\": \"{IMAGE}\",}}"), script, scenarios)
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rehearsal"));
        command
            .args("run --sandbox devcontainer --jobs 1 --order written".split(' '))
            .args(arguments.split(' '));
        command.current_dir(&self.folder).env("TMPDIR", self.tmp.path()).env("REHEARSAL_ENGINE", "podman");
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn().unwrap()
    }

    fn run(&self, arguments: &str) -> (Option<i32>, String) {
        finish(self.start(arguments))
    }

    /// Returns once the first scenario has passed. The second never ends by itself.
    fn start_hanging() -> (Self, Child) {
        let project = Self::plain("true", &format!("{ONE}{HANGS}"));
        let mut run = project.start("a.feature --timeout 10m");
        let mut lines = BufReader::with_capacity(1, run.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("passed")));
        (project, run)
    }
}

fn finish(mut run: Child) -> (Option<i32>, String) {
    let mut printed = String::new();
    run.stdout.take().unwrap().chain(run.stderr.take().unwrap()).read_to_string(&mut printed).unwrap();
    (run.wait().unwrap().code(), printed)
}

fn podman(arguments: &str) -> Vec<String> {
    let output = Command::new("podman").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

fn ours() -> Vec<String> {
    podman("ps --all --quiet --filter label=rehearsal.owner")
}

#[test]
#[ignore = "needs Podman"]
fn an_agent_changes_nothing_outside_and_the_next_scenario_finds_no_trace() {
    let host = tempfile::tempdir().unwrap();
    let (folder, config) = (host.path().display(), format!("\"image\": \"{IMAGE}\""));
    fs::write(host.path().join("mine"), "mine").unwrap();
    let project = Project::new(
        &format!(
            r#"{{{config}, "mounts": ["type=bind,source={folder},target={folder}"], "initializeCommand": "touch {folder}/hook"}}"#
        ),
        &format!(
            "test ! -e {folder}/mine && mkdir -p {folder} && echo theirs | tee {folder}/mine {folder}/new"
        ),
        &format!("{ONE}{}", ONE.replace("One", "Two")),
    );
    let (exit, printed) = project.run("a.feature");
    assert!(exit == Some(0) && printed.contains("2 passed"), "{printed}");
    assert_eq!(fs::read_to_string(host.path().join("mine")).unwrap(), "mine");
    assert_eq!(fs::read_dir(&host).unwrap().count(), 1);
    let left =
        fs::read_dir(&project.tmp).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let left: Vec<_> = left.filter(|name| !name.starts_with("devcontainercli")).chain(ours()).collect();
    assert_eq!(left, [""; 0]);
}

#[test]
#[ignore = "needs Podman"]
fn a_clean_container_is_used_again_and_ctrl_c_removes_it() {
    let (project, run) = Project::start_hanging();
    let boxes =
        fs::read_dir(&project.tmp).unwrap().filter(|entry| format!("{entry:?}").contains("rehearsal-box-"));
    assert_eq!((ours().len(), boxes.count()), (1, 1));
    kill_process_group(Pid::from_child(&run), Signal::INT).unwrap();
    let (exit, printed) = finish(run);
    assert_eq!((exit, ours().len()), (Some(2), 0), "{printed}");
}

#[test]
#[ignore = "needs Podman"]
fn the_next_run_removes_what_a_killed_one_left_and_nothing_else() {
    let stranger = podman(&format!("create {IMAGE} /bin/true")).remove(0);
    let (_project, mut killed) = Project::start_hanging();
    let next = Project::plain("true", ONE);
    assert_eq!((next.run("a.feature").0, ours().len()), (Some(0), 1), "a live run keeps its container");
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_eq!(ours().len(), 1);
    assert_eq!((next.run("a.feature").0, ours().len()), (Some(0), 0));
    podman(&format!("rm {stranger}"));
}

#[test]
#[ignore = "needs Podman"]
fn a_container_that_dies_is_no_defect() {
    let project = Project::plain("touch ready; sleep 600", ONE);
    let run = project.start("a.feature --timeout 10m");
    let is_ready = || {
        walkdir::WalkDir::new(project.tmp.path())
            .into_iter()
            .flatten()
            .any(|entry| entry.file_name() == "ready")
    };
    let began = std::time::Instant::now();
    while !is_ready() && began.elapsed().as_secs() < 60 {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    podman(&format!("kill {}", ours()[0]));
    let (exit, printed) = finish(run);
    assert!(exit == Some(2) && printed.contains("the dev container died: the engine says"), "{printed}");
    assert_eq!(ours().len(), 0);
}

#[test]
#[ignore = "needs Podman"]
fn an_image_that_cannot_serve_is_named_before_anything_runs() {
    for (dockerfile, expected) in [
        ("RUN echo no such package >&2; exit 7", "no such package"),
        ("RUN rm /usr/bin/git", "`git` is needed, and is not in the dev container's image"),
        ("RUN rm /lib/*/libgcc_s.so.1", "launcher cannot run in this image"),
    ] {
        let project = Project::new(r#"{"build": {"dockerfile": "Dockerfile"}}"#, "true", ONE);
        fs::write(project.folder.path().join("Dockerfile"), format!("FROM {IMAGE}\n{dockerfile}\n")).unwrap();
        let (exit, printed) = project.run("a.feature");
        assert!(exit == Some(2) && printed.contains(expected) && !printed.contains(" passed"), "{printed}");
        assert_eq!(ours().len(), 0);
    }
}

#[test]
#[ignore = "needs Podman"]
fn an_image_that_asks_for_a_folder_of_the_host_is_refused() {
    let host = tempfile::tempdir().unwrap();
    let folder = host.path().display();
    let metadata = format!(r#"[{{"mounts": ["type=bind,source={folder},target=/host"]}}]"#);
    fs::write(
        host.path().join("Dockerfile"),
        format!("FROM {IMAGE}\nLABEL devcontainer.metadata='{metadata}'\n"),
    )
    .unwrap();
    podman(&format!("build --tag {IMAGE}-mounting {folder}"));
    let (exit, printed) =
        Project::new(&format!(r#"{{"image": "{IMAGE}-mounting"}}"#), "true", ONE).run("a.feature");
    assert!(exit == Some(2) && printed.contains("the dev container mounts the host's"), "{printed}");
    assert_eq!(ours().len(), 0);
}

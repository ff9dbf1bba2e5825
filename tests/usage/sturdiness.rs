//! Input past a limit, and a machine in a bad way: each gives the right result, or exit 2 with the cause.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use crate::{Desk, PROGRAM, reference_adapter};

const ONE: &str = "Feature: F\nScenario: S\nGiven a project with 1 work package\nWhen the orchestrator runs\nThen WP01 is done\n";
/// 1 GB of memory and 30 s of CPU.
const CAPPED: &str = "ulimit -v 1000000; ulimit -t 30;";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("one.feature", ONE);
    desk
}

/// The reference's adapter, with a shell script as its run command.
fn running(script: &str) -> String {
    reference_adapter("").replace("run: rehearsal-reference run", &format!("run: sh -c '{script}'"))
}

#[test]
fn input_past_a_limit_is_refused_within_bounds() {
    let rows = |count| "| a |\n".repeat(count);
    let outline = |text: &str| format!("Scenario Outline: <x>\nGiven {text}\nExamples:\n| x |\n");
    let aliases: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for (file, text, cause) in [
        ("a.feature", "#".repeat(17 << 20), "limit of 16 MiB"),
        ("a.feature", format!("Feature: F\n{}{}", outline("a"), rows(20_001)), "at most 20000 rows"),
        (
            "a.feature",
            format!("Feature: F\n{}", (outline("a") + &rows(19_000)).repeat(6)),
            "100000 scenarios",
        ),
        ("a.feature", format!("Feature: F\n{}{}", outline(&"a".repeat(1 << 20)), rows(1000)), "128 MiB"),
        ("a.feature", ONE.replace("1 work", "2001 work"), "from 1 to 2000"),
        ("a.yaml", "#".repeat(5 << 20), "at most 4 MiB"),
        ("a.yaml", format!("name: {}", "[".repeat(100_000)), "nested more than 128 deep"),
        ("a.yaml", format!("a0: &a0 [a]\n{aliases}"), "repetition limit"),
    ] {
        let desk = desk();
        desk.write(file, text);
        let arguments = if file == "a.yaml" { "one.feature --subject a.yaml" } else { file };
        desk.expect(&format!("{CAPPED} rehearsal run {arguments}"), 2, &[file, cause]);
    }
}

#[test]
fn a_subject_that_prints_without_end_costs_bounded_disk() {
    let desk = desk();
    desk.write("a.yaml", running("yes & yes >&2"));
    let printed =
        desk.expect("rehearsal run one.feature --subject a.yaml --timeout 2s --keep", 1, &["timed out"]);
    let files = walkdir::WalkDir::new(desk.path("../tmp")).into_iter().flatten();
    let bytes: u64 =
        files.filter_map(|file| fs::symlink_metadata(file.path()).ok()).map(|about| about.len()).sum();
    assert!((1 << 20..33 << 20).contains(&bytes) && printed.len() < 20_000, "{bytes} {}", printed.len());
}

#[test]
fn a_missing_git_or_tmpdir_is_named() {
    desk().expect(&format!("PATH=/nowhere {PROGRAM} run one.feature"), 2, &["`git` is needed"]);
    desk().expect("TMPDIR=/nowhere rehearsal run one.feature", 2, &["TMPDIR"]);
}

#[test]
fn a_long_tmpdir_with_spaces_makes_no_difference() {
    let line = format!(
        "export TMPDIR=\"$TMPDIR/{}/é b\"; mkdir -p \"$TMPDIR\"; rehearsal run one.feature",
        "a b".repeat(60)
    );
    desk().expect(&line, 0, &["1 passed"]);
}

#[test]
fn hostile_git_settings_make_no_difference() {
    let desk = desk();
    desk.write(".gitconfig", "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[init]\ndefaultBranch = x\n[core]\nbare = true\nexcludesFile = ~/ignore\n");
    desk.write("ignore", "*\n");
    let settings =
        "HOME=$PWD GIT_CONFIG_GLOBAL=$PWD/.gitconfig GIT_DIR=$PWD/mine GIT_INDEX_FILE=$PWD/mine/index";
    desk.expect(
        &format!("{settings} rehearsal run built-in --tags '@US1.1 or @US3.2' && ! test -e mine"),
        0,
        &[" 0 failed"],
    );
}

#[test]
fn a_reader_that_leaves_changes_no_verdict() {
    for command in ["selftest --name calls-nobody", "explore --seed 1 --runs 1", "subjects"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let desk = desk();
        let mut run = Command::new(PROGRAM);
        run.args(command.split(' ')).env("REHEARSAL_CACHE", desk.path("../cache")).current_dir(desk.path(""));
        assert_eq!(run.stdout(writer).status().unwrap().code(), Some(0), "{command}");
    }
}

#[test]
fn two_runs_at_once_share_a_cache() {
    let run = "rehearsal run built-in --tags @US4.2";
    desk().expect(&format!("{run} & {run} && wait $!"), 0, &[]);
}

#[test]
fn a_low_limit_on_open_files_never_blames_the_subject() {
    for limit in [8, 32, 128, 256] {
        let (exit, printed) =
            desk().shell(&format!("ulimit -n {limit}; rehearsal run built-in --tags @US5.1"));
        assert!(
            (exit == 0 || exit == 2 && printed.contains("open files")) && !printed.contains("panicked"),
            "{limit}: {printed}"
        );
    }
}

#[test]
#[ignore = "needs root, to mount a small disk"]
fn a_full_disk_never_blames_the_subject() {
    for kilobytes in (4..260).step_by(20) {
        let run = format!("mount -t tmpfs -o size={kilobytes}k none $TMPDIR && rehearsal run one.feature");
        let (exit, printed) = desk().shell(&format!("unshare --mount sh -c '{run}'"));
        assert!(exit == 0 || exit == 2 && printed.contains("space"), "{kilobytes}: {printed}");
    }
}

#[test]
fn when_rehearsal_is_killed_its_subject_and_agents_end_too() {
    let desk = desk();
    desk.expect("mkfifo alive", 0, &[]);
    // Every process of the scenario inherits the pipe, so its end is the end of them all.
    let script = format!(
        "exec 3>{}; setsid sleep 600 & echo >&3; exec rehearsal-reference run",
        desk.path("alive").display()
    );
    desk.write("a.yaml", running(&script));
    desk.edit("one.feature", "When", "And the implementer of WP01 hangs\nWhen");
    let mut command = Command::new(PROGRAM);
    command
        .args(["run", "one.feature", "--subject", "a.yaml"])
        .current_dir(desk.path(""))
        .stdout(Stdio::null());
    let mut run = command
        .env("TMPDIR", desk.path("../tmp"))
        .env("REHEARSAL_CACHE", desk.path("../cache"))
        .spawn()
        .unwrap();
    let mut alive = fs::File::open(desk.path("alive")).unwrap();
    alive.read_exact(&mut [0]).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    let (tell, ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || tell.send(alive.read(&mut [0]).unwrap()));
    assert_eq!(ended.recv_timeout(std::time::Duration::from_secs(60)), Ok(0));
}

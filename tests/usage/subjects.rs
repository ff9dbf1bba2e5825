//! Adapters and baselines, what a subject can see, and what a run leaves behind.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{Desk, PROGRAM, reference_adapter};

const LONE: &str = "rehearsal run built-in --name '^A lone' --subject subject.yaml";

fn with_adapter(from: &str, to: &str) -> Desk {
    let desk = Desk::new();
    desk.write("subject.yaml", reference_adapter(""));
    desk.edit("subject.yaml", from, to);
    desk
}

#[test]
fn an_adapter_that_does_not_fit_gives_no_verdict() {
    for (from, to, cause) in [
        ("Review ", "Inspect ", "no rule in the adapter's `calls` matches"),
        ("].lane\"", "].status\"", "the state gives no lane for WP01"),
        ("lanes: { file: .orchestrator/state.json", "lanes: { file: other.json", "other.json does not exist"),
        ("state:", "state:\n  names: { done: finished }", "knows only finished"),
        ("run: rehearsal-reference run", "run: no-such-program", "`no-such-program` is needed"),
    ] {
        with_adapter(from, to).expect(LONE, 2, &[cause]);
    }
}

#[test]
fn a_mistake_in_an_adapter_is_found_before_anything_runs() {
    for (from, to, cause) in [
        ("{{ concurrency }}", "{{ concurency }}", "at `concurency`"),
        ("].lane\"", "].lane[\"", "no JSONPath"),
        ("['{{ wp.id }}'].lane", ".lane", "nothing here uses `wp`"),
        ("run: rehearsal-reference run", "run: make && go", "no shell reads this"),
        ("    plan.json:", "    ../plan.json:", "leaves the project"),
        ("agents: any", "agents: [claude, kodex]", "did you mean `codex`?"),
        ("capabilities: [review, ", "capabilities: [", "does not list `review`"),
        ("  approve: {", "  done: {", "how a reviewer gives its verdict"),
    ] {
        let printed = with_adapter(from, to).expect(LONE, 2, &["subject.yaml:", cause]);
        assert!(!printed.contains("passed"), "{printed}");
    }
}

#[test]
fn what_is_filled_into_a_command_stays_one_word() {
    let desk = with_adapter("  worktree: {", "  setup: touch {{ project }}/made\n  worktree: {");
    let steps = "Given a project with 1 work package\nAnd the project's folder is named \"it's $(a b) #c\"\nThen the file \"made\" exists";
    desk.verdicts("rehearsal run --subject subject.yaml", "", &[(steps, "passed")]);
}

#[test]
fn a_missing_capability_skips_and_skips_alone_are_no_verdict() {
    let desk = with_adapter("dependencies, ", "");
    desk.expect(
        "rehearsal run built-in --name 'chain runs|^A lone' --subject subject.yaml",
        0,
        &["has no dependencies", "1 passed, 0 failed, 1 skipped"],
    );
    desk.expect(
        "rehearsal run built-in --name 'chain runs' --subject subject.yaml",
        2,
        &["0 passed, 0 failed, 1 skipped"],
    );
}

#[test]
fn a_baseline_excuses_only_what_it_lists_and_only_while_it_fails() {
    let desk = Desk::new();
    let run = |name: &str| {
        format!("rehearsal run built-in --name '{name}' --subject subject.yaml --baseline known.yaml")
    };
    desk.write("subject.yaml", reference_adapter("branches-from-one-dependency"));
    desk.write(
        "known.yaml",
        "subject: reference\nfailures:\n  - scenario: A work package waits for the last of its dependencies\n    check: dependencies-come-first\n    reason: one base\n",
    );
    desk.expect(&run("waits for the last"), 0, &["one base", "0 passed, 1 failed"]);
    assert_eq!(desk.shell("ls $TMPDIR").1, "");
    desk.expect(&run("waits for"), 1, &["WP04 started without the files of WP03"]);
    desk.write("subject.yaml", reference_adapter(""));
    desk.expect(&run("waits for the last"), 1, &["did not happen"]);
}

#[test]
fn ctrl_c_leaves_no_process_or_file() {
    let desk = Desk::new();
    let hang = "Scenario: Hang\nGiven a project with 1 work package\nAnd the implementer of WP01 leaves a detached child\nAnd the reviewer of WP01 is held\n\
                When the orchestrator starts\nAnd the reviewer of WP01 is called\nAnd the user runs \"echo $HOME > $READY; sleep 600\"\nThen WP01 is done";
    let ready = desk.path("ready");
    desk.write("a.feature", format!("Feature: A\n{}\n", hang.replace("$READY", ready.to_str().unwrap())));
    desk.expect("mkfifo ready", 0, &[]);
    let mut run = Command::new(PROGRAM);
    run.args(["run", "a.feature"])
        .current_dir(desk.path(""))
        .env("TMPDIR", desk.path("../tmp"))
        .env("REHEARSAL_CACHE", desk.path("../cache"));
    let run = run.stdout(Stdio::piped()).spawn().unwrap();
    let home = BufReader::new(std::fs::File::open(ready).unwrap()).lines().next().unwrap().unwrap();
    let its_processes = format!("grep -lsF 'HOME={home}' /proc/[0-9]*/environ | wc -l");
    assert!(desk.shell(&its_processes).1.trim().parse::<usize>().unwrap() >= 4);
    desk.expect(&format!("kill -INT {}", run.id()), 0, &[]);
    let ended = run.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stdout).contains("interrupted"));
    assert_eq!(desk.shell(&format!("{its_processes}; ls $TMPDIR")).1, "0\n");
}

#[test]
fn explore_shrinks_a_defect_to_a_feature_that_fails_again() {
    let desk = Desk::new();
    desk.write("subject.yaml", reference_adapter("branches-from-one-dependency"));
    desk.expect(
        "rehearsal explore --subject subject.yaml --seed 1 --check dependencies-come-first",
        1,
        &["to 3 work packages"],
    );
    let rerun = "rehearsal run explored/dependencies-come-first-1.feature";
    desk.expect(&format!("{rerun} --subject subject.yaml"), 1, &["started without the files of"]);
    desk.expect(rerun, 0, &["1 passed"]);
}

#[test]
fn a_login_shell_keeps_the_scenarios_path() {
    let steps = "Given a project with 1 work package\nWhen the user runs 'test \"$(bash -lc \"printenv PATH\")\" = \"$PATH\"'\nThen the command succeeds";
    Desk::new().verdicts("rehearsal run", "", &[(steps, "passed")]);
}

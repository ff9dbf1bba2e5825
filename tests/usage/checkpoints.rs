//! Checkpoints through the command line.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::{Desk, PROGRAM, reference_adapter};

/// The steps that reach each stage.
const STAGES: [(&str, &str); 6] = [
    ("wp-created", ""),
    ("wp-implemented", "And the implementer of WP01 is held after its commit\nWhen the orchestrator starts"),
    ("review-pending", "And the reviewer of WP01 is held\nWhen the orchestrator starts"),
    (
        "review-rejected",
        "And the reviewer rejects WP01 once\nAnd the implementer of WP01 is held on call 2\nWhen the orchestrator starts",
    ),
    ("review-approved", "When the orchestrator runs"),
    ("wp-merged", "When the orchestrator runs\nAnd the orchestrator merges"),
];

const UNTIDY: &str = "echo staged > staged; git add staged; echo more >> staged; echo x > run.sh; chmod 750 run.sh; mkdir -m 700 empty; \
                      ln -s $PWD/run.sh absolute; ln -s ../nowhere relative; mkdir -p .git/info; echo ignored >> .git/info/exclude; pwd > ignored";

/// Every entry with its mode and content, whatever the folder's own path. It shares no code with a checkpoint.
fn listing(folder: &Path) -> BTreeMap<String, String> {
    let describe = |entry: walkdir::DirEntry| {
        let content = match entry.file_type() {
            kind if kind.is_symlink() => fs::read_link(entry.path()).unwrap().display().to_string(),
            kind if kind.is_file() => fs::read(entry.path()).unwrap().escape_ascii().to_string(),
            _ => String::new(),
        };
        let mode = fs::symlink_metadata(entry.path()).unwrap().permissions().mode();
        let name = entry.path().strip_prefix(folder).unwrap().display().to_string();
        (name, format!("{mode:o} {}", content.replace(folder.to_str().unwrap(), "$HERE")))
    };
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().map(Result::unwrap).map(describe);
    entries.filter(|(name, _)| !name.contains(".git/hooks")).collect()
}

/// `cache` holds the subject's pinned copy.
fn each_stage_comes_back_the_same(subject: &str, cache: &str) {
    let (desk, rehearsal) = (Desk::new(), format!("{cache} rehearsal"));
    let scenario = |(stage, steps): &(&str, &str)| {
        format!(
            "Scenario: {stage}\nGiven a project with 1 work package\n{steps}\nWhen the run is saved as the checkpoint \"paused {stage}\"\n\
             And the user runs \"{UNTIDY}\"\nAnd the run is saved as the checkpoint \"at {stage}\"\nThen the command succeeds\n"
        )
    };
    desk.write("save.feature", format!("Feature: Save\n{}", STAGES.iter().map(scenario).collect::<String>()));
    desk.expect(
        &format!("{rehearsal} run save.feature --subject {subject} --keep --json saved.json"),
        0,
        &["6 passed"],
    );
    for result in desk.json("saved.json")["scenarios"].as_array().unwrap() {
        let (stage, kept) = (result["name"].as_str().unwrap(), Path::new(result["kept"].as_str().unwrap()));
        desk.expect(
            &format!("{rehearsal} checkpoint restore 'at {stage}' {stage} --subject {subject}"),
            0,
            &[],
        );
        let (original, copy) = (listing(&kept.join("space")), listing(&desk.path(stage)));
        assert!(original.len() > 20);
        assert_eq!(original.keys().collect::<Vec<_>>(), copy.keys().collect::<Vec<_>>(), "{stage}");
        original.iter().for_each(|(name, entry)| assert_eq!(entry, &copy[name], "{stage}: {name}"));
        fs::remove_dir_all(kept).unwrap();
        let worktrees = desk.expect(
            &format!("cd {stage}/project && git fsck --strict && git worktree list --porcelain"),
            0,
            &[],
        );
        assert!(
            !worktrees.contains("prunable") && !worktrees.contains(kept.to_str().unwrap()),
            "{worktrees}"
        );
    }
}

#[test]
fn each_stage_of_the_reference_comes_back_the_same() {
    each_stage_comes_back_the_same("reference", "");
}

#[test]
#[ignore = "needs `rehearsal subjects install spec-kitty` in REHEARSAL_CACHE"]
fn each_stage_of_spec_kitty_comes_back_the_same() {
    each_stage_comes_back_the_same(
        "spec-kitty",
        &format!("REHEARSAL_CACHE='{}'", std::env::var("REHEARSAL_CACHE").unwrap()),
    );
}

#[test]
fn fifty_restores_at_once_leave_each_other_and_the_checkpoint_alone() {
    let desk = Desk::new();
    desk.expect("rehearsal checkpoint create review-rejected", 0, &[]);
    let before = desk.shell("cksum $REHEARSAL_CACHE/checkpoints/*.checkpoint");
    let steps = "Given the checkpoint \"review-rejected\"\nWhen the orchestrator runs\nAnd the orchestrator merges\n\
                 Then WP01 was implemented 3 times\nAnd the file \"WP01.txt\" matches \"\\A(.+\\n){2}\\z\"";
    desk.verdicts("rehearsal run --jobs 50", "", &[(steps, "passed"); 50]);
    assert_eq!(desk.shell("cksum $REHEARSAL_CACHE/checkpoints/*.checkpoint"), before);
}

#[test]
fn processes_that_need_one_stage_at_once_share_one_checkpoint() {
    let desk = Desk::new();
    desk.expect(
        "for n in 1 2 3 4; do rehearsal checkpoint restore review-pending copy$n & done; wait",
        0,
        &[],
    );
    assert_eq!(
        desk.shell("cat copy?/project/.worktrees/WP01/WP01.txt | uniq -c").1.split_whitespace().next(),
        Some("4")
    );
}

#[test]
fn a_killed_creation_is_never_taken_for_a_good_checkpoint() {
    let desk = Desk::new();
    // The executable's fingerprint would take most of the time, and no kill would land in the writing.
    desk.write("subject.yaml", reference_adapter("") + "source: [subject.yaml]\n");
    let create = || {
        let mut command = Command::new(PROGRAM);
        command
            .args(["checkpoint", "create", "review-approved", "--subject", "subject.yaml"])
            .current_dir(desk.path(""));
        command
            .env("TMPDIR", desk.path("../tmp"))
            .env("REHEARSAL_CACHE", desk.path("../cache"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let began = Instant::now();
    assert!(create().wait().unwrap().success());
    let (whole, mut random) = (began.elapsed(), fastrand::Rng::with_seed(4));
    for _ in 0..100 {
        desk.shell("rm -f $REHEARSAL_CACHE/checkpoints/*.checkpoint");
        let mut creation = create();
        std::thread::sleep(whole.mul_f64(random.f64() * 1.3));
        creation.kill().unwrap();
        creation.wait().unwrap();
        let (_, said) = desk.shell("rehearsal checkpoint verify");
        assert!(said.ends_with(": good\n") || said.contains("no checkpoint to verify"), "{said}");
    }
    assert!(create().wait().unwrap().success());
}

#[test]
fn a_damaged_cached_checkpoint_is_named_and_made_again_and_prune_takes_only_ours() {
    let desk = Desk::new();
    desk.expect("rehearsal checkpoint create wp-created wp-merged && rehearsal checkpoint create wp-created --out checkpoints/mine.checkpoint", 0, &[]);
    let cut = "truncate -s 900 $REHEARSAL_CACHE/checkpoints/*wp-merged*.checkpoint";
    desk.expect(
        &format!("{cut}; rehearsal checkpoint verify"),
        1,
        &["is truncated", "mine.checkpoint: good"],
    );
    desk.expect("rehearsal checkpoint restore wp-merged copy", 0, &["is made again", "is truncated"]);
    desk.expect("rehearsal checkpoint restore wp-merged copy", 2, &["holds files"]);
    desk.expect(
        &format!("{cut}; echo > $REHEARSAL_CACHE/checkpoints/notes.checkpoint; rehearsal checkpoint prune"),
        0,
        &["removed: 1"],
    );
    desk.expect("rehearsal checkpoint prune --all", 0, &["removed: 1"]);
    assert_eq!(
        desk.shell("ls checkpoints; ls -A $REHEARSAL_CACHE/checkpoints").1,
        "mine.checkpoint\nall.lock\nnotes.checkpoint\n"
    );
}

#[test]
fn a_saved_checkpoint_says_what_changed() {
    let desk = Desk::new();
    desk.write("rehearsal.yaml", reference_adapter("") + "version: '1'\nsource: [code]\n");
    desk.write("save.feature", "Feature: A\nScenario: A\nGiven a project with 1 work package\nAnd the project starts from the fixture \"app\"\nWhen the run is saved as the checkpoint \"mine\"\nThen the file \"a\" exists");
    for (file, change) in [
        ("code/deep/main.py", "the subject's code changed"),
        ("fixtures/projects/app/a", "the fixture changed"),
        ("rehearsal.yaml", "the adapter changed"),
    ] {
        ["code/deep/main.py", "fixtures/projects/app/a"].iter().for_each(|file| desk.write(file, "x = 1\n"));
        desk.expect("rehearsal run save.feature && rehearsal checkpoint verify mine", 0, &["good"]);
        desk.write(file, desk.read(file).replace('1', "2"));
        desk.expect("rehearsal checkpoint verify mine", 1, &[change]);
        desk.expect("rehearsal checkpoint restore mine copy", 2, &[change]);
    }
    desk.expect("rehearsal checkpoint restore mine copy --stale", 0, &[]);
}

#[test]
fn a_saved_checkpoint_holds_nothing_private() {
    let desk = Desk::new();
    let commit = "git -c user.name=a -c user.email=a@example.invalid commit -qm a";
    desk.expect(&format!("git init -q private-place && cd private-place && echo .env > .gitignore && echo hunter2 > .env && git add -A && {commit}"), 0, &[]);
    let start =
        "Given a project with 1 work package\nAnd the project is a copy of the repository \"private-place\"";
    let save = "And the run is saved as the checkpoint \"mine\"\nThen the command succeeds";
    desk.verdicts(
        "MY_API_KEY=open-sesame rehearsal run",
        start,
        &[
            (&format!("When the user runs \"git remote add origin https://me:hunter2@example.invalid; echo hunter2 > ~/.netrc\"\n{save}"), "passed"),
            (&format!("When the user runs \"echo open-sesame > log\"\n{save}"), "error: checkpoints/mine.checkpoint is not saved: project/log holds"),
        ],
    );
    assert_eq!(desk.shell("grep -caE 'hunter2|private-place|sesame' checkpoints/mine.checkpoint").1, "0\n");
}

#[test]
fn a_stage_that_the_subject_cannot_reach_is_a_skip_and_no_pass() {
    let desk = Desk::new();
    desk.write("subject.yaml", reference_adapter("calls-nobody"));
    desk.expect(
        "rehearsal run built-in --name 'Earlier work' --subject subject.yaml",
        2,
        &["cannot reach review-pending", "0 passed, 0 failed, 1 skipped"],
    );
}

#[test]
fn a_checkpoint_of_format_1_still_opens() {
    let (desk, file) = (Desk::new(), crate::checkout().join("tests/stored/format-1.checkpoint"));
    desk.expect(
        &format!("rehearsal checkpoint restore '{}' copy --stale", file.display()),
        0,
        &["restored review-rejected"],
    );
    desk.expect(
        "cd copy/project/.worktrees/WP01 && git fsck --strict && git log --oneline",
        0,
        &["Work on WP01"],
    );
}

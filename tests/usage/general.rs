//! Each general step, once where it holds and once where it does not.

use crate::Desk;

const RUN: &str = "rehearsal run";
const PROJECT: &str = "Given a project with 1 work package";

#[test]
fn files_and_values() {
    let shared = r#"Given a project with 1 work package
        And the project has the file "a.md":
          """
          ---
          lane: done
          sizes: [1, 2]
          ---
          """
        When the user writes the file "b.json":
          """
          {"a": {"b": true}}
          """"#;
    Desk::new().verdicts(
        RUN,
        shared,
        &[
            (
                r#"Then the file "a.md" exists
            And the file "c" does not exist
            And the file "a.md" contains "lane"
            And the file "a.md" does not contain "doing"
            And the file "a.md" matches "^sizes: .\d"
            And the value at "lane" in "a.md" is "done"
            And the value at "$.a.b" in "b.json" is "true"
            And there is no value at "a.c" in "b.json"
            And the file "README.md" is exactly:
              """
              # A project
              """"#,
                "passed",
            ),
            (r#"Then the file "c" exists"#, "failed: there is no c"),
            (r#"Then the file "a.md" does not exist"#, "failed: a.md exists"),
            (r#"Then the file "a.md" contains "doing""#, "failed: a.md is:\n---"),
            (r#"Then the file "a.md" does not contain "done""#, "failed: a.md has the line: lane: done"),
            (r#"Then the file "c" does not contain "done""#, "failed: there is no file c"),
            (r#"Then the file "a.md" matches "^done""#, "failed"),
            ("Then the file \"README.md\" is exactly:\n```\n# A\n```", "failed"),
            (r#"Then the value at "sizes[*]" in "a.md" is "1""#, "failed: a.md has `1`, `2` there"),
            (r#"Then the value at "lan" in "a.md" is "done""#, "failed: there is no such value"),
            (r#"Then there is no value at "a.b" in "b.json""#, "failed: b.json has `true` there"),
            (r#"Then there is no value at "a" in "README.md""#, "failed: README.md does not parse"),
        ],
    );
}

#[test]
fn commands_and_their_environment() {
    let shared = r#"Given the environment variable "LEVEL" is "high"
        When the user runs "echo level: $LEVEL; exit 3""#;
    let desk = Desk::new();
    desk.verdicts(
        RUN,
        shared,
        &[
            (
                r#"Then the command fails
            And the command exits with 3
            And the output contains "high"
            And the output does not contain "low"
            And the output matches "^level"
            And the value at "level" in the output is "high"
            And the output is exactly:
              """
              level: high
              """"#,
                "passed",
            ),
            ("Then the command succeeds", "failed: it ended with exit 3"),
            ("Then the command exits with 2", "failed"),
            ("When the user runs \"true\"\nThen the command fails", "failed: it ended with exit 0"),
            ("When the user runs this script:\n```\nfalse\ntrue\n```\nThen the command succeeds", "failed"),
            (r#"Then the output contains "low""#, "failed: the output is:\nlevel: high"),
            (r#"Then the output does not contain "high""#, "failed"),
            (r#"Then the output matches "^high""#, "failed"),
            ("Then the output is exactly:\n```\nhigh\n```", "failed"),
            (r#"Then the value at "level" in the output is "low""#, "failed"),
        ],
    );
    desk.verdicts(RUN, "", &[
        ("When the user runs \"factor 6\"\nThen the command fails", "error"),
        ("Given the tool \"factor\" is available\nWhen the user runs \"factor 6\"\nThen the output contains \"2 3\"", "passed"),
        ("Given the tool \"no-such-tool\" is available\nWhen the user runs \"true\"\nThen the command succeeds", "error: `no-such-tool` is needed"),
    ]);
}

#[test]
fn branches_commits_and_prompts() {
    Desk::new().verdicts(
        RUN,
        &format!("{PROJECT}\nWhen the orchestrator runs"),
        &[
            (
                r#"Then the branch "work/WP01" exists
            And the branch "other" does not exist
            And the branch "main" is checked out
            And the branch "work/WP01" is 1 commit ahead of "main"
            And a commit on "work/WP01" mentions "WP01"
            And the file "README.md" on "work/WP01" contains "A project"
            And the project has no uncommitted changes
            And the implementer of WP01 was not told "a secret""#,
                "passed",
            ),
            (r#"Then the branch "other" exists"#, "failed: there is no branch other, only main, work/WP01"),
            (r#"Then the branch "main" does not exist"#, "failed"),
            (r#"Then the branch "work/WP01" is checked out"#, "failed: main is checked out"),
            (r#"Then the branch "main" is 1 commit ahead of "work/WP01""#, "failed: it is 0 ahead"),
            (
                r#"Then a commit on "main" mentions "WP01""#,
                "failed: its latest commits are `Start the project`",
            ),
            (r#"Then the file "README.md" on "main" contains "WP01""#, "failed"),
            (r#"Then the file "other" on "main" contains "WP01""#, "failed: main has no file other"),
            (
                "When the user runs \"touch new\"\nThen the project has no uncommitted changes",
                "failed: uncommitted: new",
            ),
            (r#"Then the implementer of WP01 was not told "WP01""#, "failed"),
        ],
    );
}

#[test]
fn a_project_starts_from_a_fixture_or_from_a_copy_that_leads_nowhere() {
    let desk = Desk::new();
    desk.write("fixtures/projects/mine/src/a.txt", "mine");
    desk.write("own/.gitignore", "/build");
    let commit = "git -c user.name=a -c user.email=a@example.invalid commit -qm Earlier";
    desk.expect(
        &format!(
            "cd own && git init -q && git add . && {commit} && git remote add origin /nowhere && touch loose"
        ),
        0,
        &[],
    );
    desk.verdicts(RUN, PROJECT, &[
        ("And the project starts from the fixture \"mine\"\nThen the file \"src/a.txt\" on \"main\" contains \"mine\"", "passed"),
        ("And the project starts from the fixture \"node-calculator\"\nThen the file \"test/calculator.test.js\" exists", "passed"),
        (r#"And the project is a copy of the repository "own"
            When the orchestrator runs
            And the orchestrator merges
            And the user runs "git remote | grep . || grep -rl /work/own .git"
            Then the command fails
            And a commit on "main" mentions "Earlier"
            And the file ".gitignore" contains "/build"
            And the file "loose" does not exist"#, "passed"),
    ]);
    desk.expect("test $(git -C own rev-list --all | wc -l) = 1", 0, &[]);
}

#[test]
fn a_step_that_could_not_test_what_it_says_is_refused() {
    let desk = Desk::new();
    for (steps, cause) in [
        ("Then the command succeeds", "put `When the user runs"),
        ("Then the file \"../x\" exists", "without `..`"),
        ("Then the file \"x\" contains \"\"", "tests nothing"),
        ("And the environment variable \"PATH\" is \"/bin\"", "keeps your own agents"),
        ("And the tool \"claude\" is available", "not an agent"),
        ("And the project starts from the fixture \"pyton-calculator\"", "did you mean `python-calculator`?"),
        ("When the project's tests run with pytets", "did you mean `pytest`?"),
        ("Then the page shows \"x\"", "put `When the user opens"),
    ] {
        desk.write(
            "a.feature",
            format!("Feature: A\nScenario: A\n{PROJECT}\n{steps}\nThen the file \"x\" exists"),
        );
        desk.expect("rehearsal check a.feature", 2, &["a.feature:4: ", cause]);
    }
}

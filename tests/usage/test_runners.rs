//! The step that runs a project's own tests.

use crate::Desk;

const PROJECT: &str = "Given a project with 1 work package";

#[test]
fn only_a_report_with_passes_and_a_clean_exit_is_a_pass() {
    let with = |cases: &str, exit: u8, then: &str| {
        format!(
            "When the project's tests run with the command \"echo '<s>{cases}</s>' > $REPORT; exit {exit}\"\nThen {then}"
        )
    };
    let (good, bad, skipped) = (
        r#"<testcase name=\"m::a\"/>"#,
        r#"<testcase name=\"b\"><error>no</error></testcase>"#,
        r#"<testcase name=\"c\"><skipped/></testcase>"#,
    );
    let all = "the project's tests pass";
    Desk::new().verdicts(
        "rehearsal run",
        PROJECT,
        &[
            (&with(good, 0, all), "passed"),
            (&with(bad, 0, all), "failed: 0 passed and 1 failed\nb failed: no"),
            (&with(skipped, 0, all), "failed: no test ran"),
            (&with(good, 1, all), "failed: the runner ended with exit 1"),
            (&with("<", 0, all), "error: the tests ended with exit 0 and wrote no JUnit XML"),
            (&with(good, 0, "2 of the project's tests pass"), "failed"),
            (&with(good, 0, "1 of the project's tests fails"), "failed"),
            (&with(good, 0, "the test \"a\" fails"), "failed: m::a passed"),
            (&with(bad, 1, "the test \"b\" passes"), "failed: b failed"),
            (&with(skipped, 0, "the test \"c\" passes"), "failed: no such test ran"),
        ],
    );
}

#[test]
#[ignore = "needs pytest, jest with jest-junit, vitest, mocha and cargo-nextest on PATH"]
fn the_real_runners_report_passes_and_failures() {
    let desk = Desk::new();
    desk.write("fixtures/projects/rust/Cargo.toml", "[package]\nname = \"calculator\"\nedition = \"2021\"");
    desk.write("fixtures/projects/rust/src/lib.rs", "#[test]\nfn adds() { assert_eq!(2 + 3, 5) }");
    let node =
        ("node-calculator", "adds", "test/more.test.js", "it('breaks', () => { throw new Error('no') });");
    let runners = [
        ("pytest", ("python-calculator", "test_adds", "test_more.py", "def test_breaks(): assert False")),
        ("jest", node),
        ("vitest", node),
        ("mocha", node),
        ("nextest", ("rust", "adds", "tests/more.rs", "#[test] fn breaks() { panic!() }")),
    ];
    let scenarios = runners.map(|(runner, (fixture, test, file, failing))| {
        format!(
            "And the project starts from the fixture \"{fixture}\"
            When the project's tests run with {runner}
            Then the project's tests pass
            When the user writes the file \"{file}\":\n```\n{failing}\n```
            And the project's tests run with {runner}
            Then the test \"{test}\" passes
            And 1 of the project's tests passes
            And 1 of the project's tests fails"
        )
    });
    desk.verdicts("rehearsal run", PROJECT, &scenarios.each_ref().map(|steps| (steps.as_str(), "passed")));
}

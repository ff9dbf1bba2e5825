//! The agent catalogue: its files, its commands and its output formats.

use rehearsal::agents::{Agent, Answer, Catalogue, Tier};
use std::{fs, path::Path};

const THIRTEENTH: &str = r#"name: aider
title: Aider
tier: extended
executables: [aider]
advice: pipx install aider-chat
version: [--version]
headless: [--yes, "--message={{ prompt }}"]
formats:
  - success: "{{ text }}"
    error: { stderr: "{{ status }} {{ message }}" }
"#;

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

fn agent(name: &str) -> Agent {
    Agent::clone(Catalogue::built_in().get(name).unwrap())
}

fn with_files(files: &[(&str, &[u8])]) -> Result<Catalogue, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    Catalogue::with_folder(folder.path())
        .map_err(|mistakes| mistakes.iter().map(|mistake| format!("{mistake}\n")).collect())
}

#[test]
fn twelve_agents_come_in_two_tiers() {
    let names = |tier| -> Vec<&str> {
        Catalogue::built_in().iter().filter(|agent| agent.tier == tier).map(|agent| &*agent.name).collect()
    };
    assert_eq!(names(Tier::Core), ["claude", "codex", "copilot", "gemini", "opencode"]);
    assert_eq!(
        names(Tier::Extended),
        ["amazon-q", "augment", "cursor", "kilocode", "qwen", "roo", "windsurf"]
    );
}

#[test]
fn built_in_files_meet_the_rules_for_a_users_own() {
    for known in Catalogue::built_in().iter() {
        let checked = Agent::from_yaml(&known.name, &agent(&known.name).source).unwrap();
        assert_eq!(checked.name, known.name);
        assert_eq!(checked.verified, checked.packages.is_some(), "{}", known.name);
    }
}

#[test]
fn a_prompt_arrives_once_and_unchanged() {
    let prompt = "---\n{{ folder }} $(id) \"é\"\n";
    for agent in Catalogue::built_in().iter() {
        let call = agent.headless(prompt, Path::new("/a b"));
        assert_eq!(call.argv[0], agent.executables[0]);
        let carriers = call.argv.iter().chain(&call.stdin).filter(|text| text.ends_with(prompt));
        assert_eq!(carriers.count(), 1, "{}", agent.name);
        assert_eq!(call.stdin.is_some(), agent.prompt_on_stdin());
    }
}

#[test]
fn every_format_reads_what_it_prints() {
    let text = Answer::Text("REJECTED - it's <b>\"wrong\"</b> \\ {{ text }}\nstatus 500 ✓".into());
    for agent in Catalogue::built_in().iter() {
        for format in &agent.formats {
            let arguments = words(format.when.first().map_or("", String::as_str));
            let read = |answer: &Answer| {
                let printed = agent.print(&arguments, answer);
                (agent.read(&arguments, printed.stdout.as_bytes(), printed.stderr.as_bytes()), printed.exit)
            };
            assert_eq!(read(&text), (Ok(text.clone()), 0), "{} {arguments:?}", agent.name);
            assert!(read(&Answer::Text(String::new())).0.is_err(), "{} {arguments:?}", agent.name);
            match read(&Answer::Error { status: 429, message: "slow down".into() }) {
                (Ok(Answer::Error { status: 429 | 0, message }), 1..) if message.contains("slow down") => {}
                other => panic!("{} {arguments:?}: {other:?}", agent.name),
            }
        }
    }
}

#[test]
fn the_arguments_choose_the_format() {
    let lines = |line| agent("claude").print(&words(line), &Answer::Text("hi".into())).stdout;
    assert_eq!(lines("-p json"), "hi\n");
    assert!(lines("-p --output-format json").starts_with(r#"{"type":"result""#));
    assert_eq!(lines("--output-format=stream-json").lines().count(), 3);
}

#[test]
fn output_that_is_not_a_whole_answer_is_an_error() {
    let (codex, arguments) = (agent("codex"), words("exec --json"));
    let whole = codex.print(&arguments, &Answer::Text("APPROVED".into())).stdout;
    let cause = |stdout: &str| codex.read(&arguments, stdout.as_bytes(), b"").unwrap_err();
    assert_eq!(cause(" \n"), "the output is empty");
    assert!(cause(&whole[..whole.len() - 9]).starts_with("the output is not JSON: EOF"));
    let unfinished = whole.trim().rsplit_once('\n').unwrap().0;
    assert_eq!(cause(unfinished), "the output stops before the end of the turn");
    assert!(agent("claude").read(&words("--output-format json"), b"42", b"").is_err());
}

#[test]
fn one_file_adds_a_thirteenth_and_another_overrides() {
    let saved_on_windows = format!("\u{feff}{}", THIRTEENTH.replace('\n', "\r\n"));
    let replacement = THIRTEENTH.replace("name: aider", "name: claude");
    let files =
        [("a.YML", saved_on_windows.as_bytes()), ("b.yaml", replacement.as_bytes()), ("._b.yaml", b"\xff")];
    let catalogue = with_files(&files).unwrap();
    assert_eq!(catalogue.iter().count(), 13);
    assert_eq!(catalogue.get("claude").unwrap().title, "Aider");
    assert_eq!(
        catalogue.get("aider").unwrap().headless("go", Path::new(".")).argv,
        words("aider --yes --message=go")
    );
}

#[test]
fn mistakes_name_their_line_and_cause() {
    let offline = "offline: {files: {../x: y}, shell-tool: {name: a, argument: b}}\nformats:";
    for (right, wrong, expected) in [
        ("advice", "advise", "a.yaml:5: "),
        ("[aider]", "[]", "a.yaml:4: executables: list at least one"),
        ("{{ prompt }}", "{{ promt }}", "a.yaml:7: headless: undefined value"),
        ("- success", "- when: [--json]\n    success", "a.yaml:8: formats: end with a format"),
        ("{{ text }}", "done", "a.yaml:8: formats: in the format for other calls, `success` does not"),
        ("formats:", "packages: {npm: [a@latest], prove: a}\nformats:", "`a@latest` names no exact version"),
        ("formats:", offline, "a.yaml:8: offline: write `../x` as a path under HOME"),
    ] {
        let said = with_files(&[("a.yaml", THIRTEENTH.replace(right, wrong).as_bytes())]).unwrap_err();
        assert!(said.contains(expected), "{said}");
    }
    let twice = with_files(&[("a.yaml", THIRTEENTH.as_bytes()), ("b.yaml", THIRTEENTH.as_bytes())]);
    assert!(twice.unwrap_err().contains("a.yaml also describes `aider`"));
}

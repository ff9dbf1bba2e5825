//! Holds each stand-in's output against the real CLI's, which talks to the scripted model.
//!
//! A stand-in may leave things out. All that it does print, the real CLI must print too.

mod pinned;

use std::fs::{self, File};
use std::process::{Command, Output};
use std::time::Duration;

use rehearsal::agents::{Agent, Answer};
use rehearsal::model::{Reply, Server, Speaker};
use rehearsal::process::{Installed, bounded};
use serde_json::Value;

const PROMPT: &str = "Leave proof of this task.";
const WORDS: &str = "It's \"done\".\nNothing else ✓";
/// Keys whose value tells a reader what kind of event it has.
const KINDS: [&str; 5] = ["type", "subtype", "role", "is_error", "exitCode"];

/// Has the real CLI run one command and then give `answer`.
fn call(
    agent: &Agent,
    copy: &Installed,
    change: impl Fn(&mut Vec<String>),
    answer: &Answer,
) -> (Vec<String>, Output) {
    let scratch = tempfile::tempdir().unwrap();
    let [home, folder, input] = ["home", "project", "stdin"].map(|name| scratch.path().join(name));
    fs::create_dir(&home).unwrap();
    git2::Repository::init(&folder).unwrap();
    let (offline, scripted) = (agent.offline.clone().unwrap(), answer.clone());
    let model = Server::start(move |request| match (offline.side_reply(request), scripted.clone()) {
        (Some(reply), _) => Ok(reply),
        _ if !request.mentions(PROMPT) => Err(format!("it lacks the prompt: {:.900?}", request.messages)),
        (_, Answer::Error { status, message }) => Ok(Reply::Refusal { status, message }),
        (_, Answer::Text(text)) if request.said_by(Speaker::Tool).any(|out| out.contains("42")) => {
            Ok(Reply::Text(text))
        }
        _ if request.said_by(Speaker::Tool).next().is_some() => Err("the command's output is missing".into()),
        _ => offline.run(request, "echo proof > proof.txt; echo 4''2"),
    })
    .unwrap();

    let invocation = agent.headless(PROMPT, &folder);
    let mut arguments = invocation.argv[1..].to_vec();
    change(&mut arguments);
    fs::write(&input, invocation.stdin.unwrap_or_default()).unwrap();
    let mut command = Command::new(copy.program(&invocation.argv[0]).unwrap());
    command.args(&arguments).current_dir(&folder).stdin(File::open(input).unwrap()).env_clear();
    command.env("PATH", pinned::path([copy], scratch.path())).env("TMPDIR", scratch.path());
    command.envs(agent.offline.as_ref().unwrap().prepare(model.url(), &home, &home).unwrap());
    let output = bounded::output(&mut command, Duration::from_secs(180)).unwrap();
    assert_eq!(model.not_understood(), [""; 0], "{arguments:?}");
    assert_eq!(
        folder.join("proof.txt").exists(),
        matches!(answer, Answer::Text(_)),
        "{arguments:?} {output:?}"
    );
    (arguments, output)
}

fn is_within(ours: &Value, real: &Value) -> bool {
    match (ours, real) {
        (Value::Object(ours), Value::Object(real)) => ours.iter().all(|(key, ours)| {
            real.get(key)
                .is_some_and(|real| is_within(ours, real) && (!KINDS.contains(&&**key) || ours == real))
        }),
        (Value::Array(ours), Value::Array(real)) => {
            let mut real = real.iter();
            ours.iter().all(|ours| real.any(|real| is_within(ours, real)))
        }
        _ => std::mem::discriminant(ours) == std::mem::discriminant(real),
    }
}

/// The JSON values that end a stream, after any log lines. Plain text has none.
fn events(stream: &str) -> Value {
    let start = if stream.starts_with(['{', '[']) { 0 } else { stream.rfind("\n{").unwrap_or(0) };
    serde_json::Deserializer::from_str(&stream[start..]).into_iter::<Value>().map_while(Result::ok).collect()
}

fn compare(agent: &Agent, answer: &Answer, arguments: &[String], real: &Output) {
    let [stdout, stderr] = [&real.stdout, &real.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let context = format!("{} {arguments:?}\nstdout: {stdout}\nstderr: {stderr}", agent.name);
    let ours = agent.print(arguments, answer);
    assert_eq!(Some(ours.exit), real.status.code(), "{context}");
    assert_eq!(ours.stdout.is_empty(), stdout.trim().is_empty(), "{context}");
    assert!(is_within(&events(&ours.stdout), &events(&stdout)), "{context}");
    assert!(is_within(&events(&ours.stderr), &events(&stderr)), "{context}");
    match (agent.read(arguments, &real.stdout, &real.stderr), answer) {
        (Ok(Answer::Error { status, .. }), Answer::Error { .. }) => {
            let as_ours = agent.read(arguments, ours.stdout.as_bytes(), ours.stderr.as_bytes());
            assert!(matches!(as_ours, Ok(Answer::Error { status: same, .. }) if same == status), "{context}");
        }
        (read, _) => assert_eq!(read.as_ref(), Ok(answer), "{context}"),
    }
}

fn holds(
    name: &str,
    formats: impl std::slice::SliceIndex<[rehearsal::agents::Format], Output = [rehearsal::agents::Format]>,
) {
    let (agent, copy) = pinned::agent(name);
    let words =
        |when: &[String]| when.iter().take(1).flat_map(|way| way.split(' ').map(String::from)).collect();
    let usual: Vec<String> = words(&agent.formats[0].when);
    for format in &agent.formats[formats] {
        let ask_for_it = |arguments: &mut Vec<String>| {
            let mut wanted: Vec<String> = words(&format.when);
            match (name, wanted.last().map(String::as_str)) {
                ("claude", Some("stream-json")) => wanted.push("--verbose".into()),
                ("copilot", None) => wanted.push("--silent".into()),
                _ => {}
            }
            let at = arguments.windows(usual.len()).position(|window| window == usual).unwrap();
            arguments.splice(at..at + usual.len(), wanted);
        };
        for answer in
            [Answer::Text(WORDS.into()), Answer::Error { status: 401, message: "no such key".into() }]
        {
            let (arguments, output) = call(&agent, &copy, ask_for_it, &answer);
            compare(&agent, &answer, &arguments, &output);
        }
    }
}

macro_rules! contracts {
    ($($name:ident)*) => {$(
        mod $name {
            #[test]
            #[ignore = "needs the pinned CLI"]
            fn usual_format() {
                super::holds(stringify!($name), ..1);
            }

            #[test]
            #[ignore = "needs the pinned CLI"]
            fn other_formats() {
                super::holds(stringify!($name), 1..);
            }
        }
    )*};
}

contracts!(claude codex copilot gemini opencode qwen kilocode);

#[test]
#[ignore = "needs the pinned CLI"]
fn codex_reaches_its_shell_through_javascript_for_some_models() {
    let (agent, copy) = pinned::agent("codex");
    let choose = |arguments: &mut Vec<String>| arguments.extend(["--model".into(), "gpt-6.1-sol".into()]);
    let answer = Answer::Text(WORDS.into());
    let (arguments, output) = call(&agent, &copy, choose, &answer);
    compare(&agent, &answer, &arguments, &output);
}

#[test]
fn an_invented_field_or_kind_breaks_the_contract() {
    let real = events("log\n{\"type\":\"a\",\"n\":1,\"more\":[]}");
    assert!(is_within(&events(r#"{"type":"a","n":0}"#), &real));
    for ours in [r#"{"type":"b"}"#, r#"{"n":"1"}"#, r#"{"other":1}"#, r#"{"n":1} {"n":1}"#] {
        assert!(!is_within(&events(ours), &real), "{ours}");
    }
}

//! The scripted model on the wire. `agents_contract.rs` holds it against the real CLIs.

use std::io::{Read, Write};
use std::net::TcpStream;

use rehearsal::model::{Reply, Request, Server, Speaker};
use serde_json::{Value, json};

/// One protocol: a request with a tool and a tool's result, and where its replies keep things.
struct Case {
    path: &'static str,
    body: Value,
    text: &'static str,
    tool: &'static str,
    /// The event, and the place in it, where a stream has the text.
    streamed_text: (usize, &'static str),
}

fn cases() -> [Case; 4] {
    [
        Case {
            path: "/v1/messages?beta=true",
            body: json!({"model": "m", "system": [{"text": "rules"}], "tools": [{"name": "sh"}], "messages": [
                {"role": "user", "content": "task"},
                {"role": "user", "content": [{"type": "tool_result", "content": "out"}]}]}),
            text: "/content/0/text",
            tool: "/content/0/name",
            streamed_text: (2, "/delta/text"),
        },
        Case {
            path: "/v1/responses",
            body: json!({"model": "m", "instructions": "rules", "tools": [{"name": "sh"}], "input": [
                {"role": "user", "content": [{"type": "input_text", "text": "task"}]},
                {"type": "function_call_output", "output": "out"}]}),
            text: "/output/0/content/0/text",
            tool: "/output/0/name",
            streamed_text: (2, "/delta"),
        },
        Case {
            path: "/v1/chat/completions",
            body: json!({"model": "m", "tools": [{"function": {"name": "sh"}}], "messages": [
                {"role": "system", "content": "rules"},
                {"role": "user", "content": "task"},
                {"role": "tool", "content": [{"type": "text", "text": "out"}]}]}),
            text: "/choices/0/message/content",
            tool: "/choices/0/message/tool_calls/0/function/name",
            streamed_text: (0, "/choices/0/delta/content"),
        },
        Case {
            path: "/v1beta/models/m:generateContent",
            body: json!({"systemInstruction": {"parts": [{"text": "rules"}]},
                "tools": [{"functionDeclarations": [{"name": "sh"}]}], "contents": [
                {"role": "user", "parts": [{"text": "task"}]},
                {"role": "user", "parts": [{"functionResponse": {"response": {"output": "out"}}}]}]}),
            text: "/candidates/0/content/parts/0/text",
            tool: "/candidates/0/content/parts/0/functionCall/name",
            streamed_text: (0, "/candidates/0/content/parts/0/text"),
        },
    ]
}

fn post(server: &Server, path: &str, body: &impl ToString) -> (u16, String) {
    let body = body.to_string();
    let mut stream = TcpStream::connect(server.url().trim_start_matches("http://")).unwrap();
    let head = format!("POST {path} HTTP/1.0\r\ncontent-length: {}\r\n\r\n", body.len());
    stream.write_all((head + &body).as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}

fn at(document: &str, pointer: &str) -> Value {
    serde_json::from_str::<Value>(document).unwrap().pointer(pointer).cloned().unwrap_or_default()
}

fn always(reply: Reply) -> Server {
    Server::start(move |_| Ok(reply.clone())).unwrap()
}

#[test]
fn a_script_sees_the_same_request_in_every_protocol() {
    let server = Server::start(|request: &Request| {
        let said = [Speaker::System, Speaker::User, Speaker::Tool]
            .map(|who| request.said_by(who).collect::<String>());
        Ok(Reply::Text(format!("{} {:?} {}", request.model, request.tools, said.join("|"))))
    })
    .unwrap();
    for case in cases() {
        assert_eq!(at(&post(&server, case.path, &case.body).1, case.text), r#"m ["sh"] rules|task|out"#);
    }
    assert_eq!(server.not_understood(), [""; 0]);
}

#[test]
fn a_stream_keeps_each_event_on_one_line() {
    let words = "one\n\ndata: \"two\" ✓";
    let server = always(Reply::Text(words.into()));
    for mut case in cases() {
        case.body["stream"] = json!(!case.path.contains(':'));
        let path = case.path.replace(":generateContent", ":streamGenerateContent?alt=sse");
        let (_, stream) = post(&server, &path, &case.body);
        let event = stream.lines().filter_map(|line| line.strip_prefix("data: ")).nth(case.streamed_text.0);
        assert_eq!(at(event.unwrap(), case.streamed_text.1), words, "{path}");
    }
}

#[test]
fn every_protocol_calls_tools_and_refuses() {
    let calling = always(Reply::ToolCall { name: "sh".into(), arguments: json!({"command": "true"}) });
    for case in cases() {
        assert_eq!(at(&post(&calling, case.path, &case.body).1, case.tool), "sh");
        for status in [401, 429, 500] {
            let refusing = always(Reply::Refusal { status, message: "no".into() });
            let (code, body) = post(&refusing, case.path, &case.body);
            assert_eq!((code, at(&body, "/error/message")), (status, json!("no")));
        }
    }
}

#[test]
fn what_is_not_understood_is_refused_and_reported() {
    let server = Server::start(|_| Err("the script has ended".into())).unwrap();
    for (path, body, status, why) in [
        ("/v1/embeddings", "{}", 404, "no protocol has this address"),
        ("/v1beta/models/m:countTokens", "{}", 404, "no protocol has this address"),
        ("/v1/messages", "{", 400, "it is not JSON"),
        ("/v1/messages", "42", 400, "it has no list of `messages`"),
        ("/v1/chat/completions", r#"{"messages": [{"role": "judge"}]}"#, 400, r#"the role "judge""#),
        ("/v1/responses", r#"{"input": [{"type": "sound"}]}"#, 400, "an item of type `sound`"),
        ("/v1/responses", r#"{"input": "hello"}"#, 400, "the script has ended"),
    ] {
        assert_eq!(post(&server, path, &body).0, status);
        let report = server.not_understood().pop().unwrap();
        assert!(report.contains(path) && report.contains(why), "{report}");
    }
}

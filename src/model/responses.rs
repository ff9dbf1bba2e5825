//! OpenAI Responses.
//!
//! For some models Codex lists no functions. It offers one custom tool, `exec`, which runs
//! JavaScript that calls them. A script sees and calls those functions like any others.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::protocol::{self, Answer, Content, Protocol, items, required_list, speaker, text, typed_events};
use super::{Request, Speaker};

/// How the description of `exec` declares a function.
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"tools: \{ ([A-Za-z0-9_]+)\(").expect("the pattern is valid"));

pub(super) struct Responses;

impl Protocol for Responses {
    fn read(&self, body: &Value) -> Result<Request, String> {
        let mut request = protocol::request(body, items(&body["tools"]).iter().map(|tool| &tool["name"]));
        request.add(Speaker::System, text(&body["instructions"]));
        if let Some(input) = body["input"].as_str() {
            request.add(Speaker::User, input.to_owned());
            return Ok(request);
        }
        for item in required_list(body, "input")? {
            match item["type"].as_str().unwrap_or("message") {
                "message" => request.add(speaker(&item["role"])?, text(&item["content"])),
                "function_call_output" | "custom_tool_call_output" => {
                    request.add(Speaker::Tool, text(&item["output"]));
                }
                "additional_tools" => request.tools.extend(behind_exec(item)),
                "function_call" | "custom_tool_call" | "reasoning" => {}
                other => return Err(format!("its input holds an item of type `{other}`")),
            }
        }
        Ok(request)
    }

    fn whole(&self, answer: &Answer) -> Value {
        json!({
            "id": format!("resp_{}", answer.number),
            "object": "response",
            "created_at": 0,
            "status": "completed",
            "model": answer.model,
            "output": [item(answer)],
            "usage": {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0},
        })
    }

    fn stream(&self, answer: &Answer) -> String {
        let completed = self.whole(answer);
        let item = &completed["output"][0];
        let mut created = completed.clone();
        (created["status"], created["output"]) = (json!("in_progress"), json!([]));
        let mut begun = item.clone();
        let delta = match answer.content {
            Content::Text(text) => {
                begun["content"][0]["text"] = json!("");
                Some(json!({
                    "type": "response.output_text.delta",
                    "item_id": item["id"],
                    "output_index": 0,
                    "content_index": 0,
                    "delta": text,
                }))
            }
            Content::ToolCall { .. } => None,
        };
        let opening = [
            json!({"type": "response.created", "response": created}),
            json!({"type": "response.output_item.added", "output_index": 0, "item": begun}),
        ];
        let closing = [
            json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
            json!({"type": "response.completed", "response": completed}),
        ];
        typed_events(opening.into_iter().chain(delta).chain(closing))
    }
}

fn behind_exec(additional_tools: &Value) -> Vec<String> {
    DECLARATION.captures_iter(&additional_tools.to_string()).map(|found| found[1].to_owned()).collect()
}

fn item(answer: &Answer) -> Value {
    let (id, call_id) = (format!("item_{}", answer.number), format!("call_{}", answer.number));
    match answer.content {
        Content::Text(text) => json!({
            "type": "message",
            "id": id,
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": text, "annotations": []}],
        }),
        Content::ToolCall { name, arguments } => {
            if items(&answer.request["input"]).iter().any(|item| item["type"] == "additional_tools") {
                let input = format!("text(await tools.{name}({arguments}))");
                json!({"type": "custom_tool_call", "id": id, "call_id": call_id, "name": "exec", "input": input})
            } else {
                let arguments = arguments.to_string();
                json!({"type": "function_call", "id": id, "call_id": call_id, "name": name, "arguments": arguments})
            }
        }
    }
}

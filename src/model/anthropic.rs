//! Anthropic Messages.

use serde_json::{Value, json};

use super::protocol::{self, Answer, Content, Protocol, items, required_list, speaker, text, typed_events};
use super::{Request, Speaker};

pub(super) struct Messages;

impl Protocol for Messages {
    fn read(&self, body: &Value) -> Result<Request, String> {
        let mut request = protocol::request(body, items(&body["tools"]).iter().map(|tool| &tool["name"]));
        request.add(Speaker::System, text(&body["system"]));
        for message in required_list(body, "messages")? {
            for result in items(&message["content"]).iter().filter(|block| block["type"] == "tool_result") {
                request.add(Speaker::Tool, text(&result["content"]));
            }
            request.add(speaker(&message["role"])?, text(&message["content"]));
        }
        Ok(request)
    }

    fn whole(&self, answer: &Answer) -> Value {
        let (block, stop_reason) = match answer.content {
            Content::Text(text) => (json!({"type": "text", "text": text}), "end_turn"),
            Content::ToolCall { name, arguments } => {
                let id = format!("toolu_{}", answer.number);
                (json!({"type": "tool_use", "id": id, "name": name, "input": arguments}), "tool_use")
            }
        };
        json!({
            "id": format!("msg_{}", answer.number),
            "type": "message",
            "role": "assistant",
            "model": answer.model,
            "content": [block],
            "stop_reason": stop_reason,
            "stop_sequence": null,
            "usage": {"input_tokens": 0, "output_tokens": 0},
        })
    }

    fn stream(&self, answer: &Answer) -> String {
        let mut message = self.whole(answer);
        let stop_reason = message["stop_reason"].take();
        let mut block = std::mem::replace(&mut message["content"], json!([]))[0].take();
        let delta = match answer.content {
            Content::Text(text) => {
                block["text"] = json!("");
                json!({"type": "text_delta", "text": text})
            }
            Content::ToolCall { arguments, .. } => {
                block["input"] = json!({});
                json!({"type": "input_json_delta", "partial_json": arguments.to_string()})
            }
        };
        typed_events([
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 0}}),
            json!({"type": "message_stop"}),
        ])
    }
}

//! OpenAI Chat Completions.

use serde_json::{Value, json};

use super::Request;
use super::protocol::{self, Answer, Content, Protocol, items, required_list, speaker, text};

pub(super) struct ChatCompletions;

impl Protocol for ChatCompletions {
    fn read(&self, body: &Value) -> Result<Request, String> {
        let tools = items(&body["tools"]).iter().map(|tool| &tool["function"]["name"]);
        let mut request = protocol::request(body, tools);
        for message in required_list(body, "messages")? {
            request.add(speaker(&message["role"])?, text(&message["content"]));
        }
        Ok(request)
    }

    fn whole(&self, answer: &Answer) -> Value {
        completion(answer, "chat.completion", "message")
    }

    fn stream(&self, answer: &Answer) -> String {
        format!("data: {}\n\ndata: [DONE]\n\n", completion(answer, "chat.completion.chunk", "delta"))
    }
}

fn completion(answer: &Answer, object: &str, message_key: &str) -> Value {
    let (message, finish_reason) = match answer.content {
        Content::Text(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Content::ToolCall { name, arguments } => {
            let call = json!({
                "index": 0,
                "id": format!("call_{}", answer.number),
                "type": "function",
                "function": {"name": name, "arguments": arguments.to_string()},
            });
            (json!({"role": "assistant", "content": null, "tool_calls": [call]}), "tool_calls")
        }
    };
    json!({
        "id": format!("chatcmpl-{}", answer.number),
        "object": object,
        "created": 0,
        "model": answer.model,
        "choices": [{"index": 0, message_key: message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
    })
}

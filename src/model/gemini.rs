//! Gemini's `generateContent`.

use serde_json::{Value, json};

use super::protocol::{self, Answer, Content, Protocol, items, required_list, speaker, text};
use super::{Request, Speaker};

pub(super) struct Gemini;

impl Protocol for Gemini {
    fn read(&self, body: &Value) -> Result<Request, String> {
        let functions = items(&body["tools"]).iter().flat_map(|tool| items(&tool["functionDeclarations"]));
        let mut request = protocol::request(body, functions.map(|function| &function["name"]));
        request.add(Speaker::System, text(&body["systemInstruction"]["parts"]));
        for content in required_list(body, "contents")? {
            for result in items(&content["parts"]).iter().filter_map(|part| part.get("functionResponse")) {
                let response = &result["response"];
                request.add(
                    Speaker::Tool,
                    response["output"].as_str().map_or(response.to_string(), String::from),
                );
            }
            request.add(content.get("role").map_or(Ok(Speaker::User), speaker)?, text(&content["parts"]));
        }
        Ok(request)
    }

    fn whole(&self, answer: &Answer) -> Value {
        let part = match answer.content {
            Content::Text(text) => json!({"text": text}),
            Content::ToolCall { name, arguments } => {
                json!({"functionCall": {"name": name, "args": arguments}})
            }
        };
        json!({
            "candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0},
            "modelVersion": answer.model,
        })
    }

    fn stream(&self, answer: &Answer) -> String {
        format!("data: {}\n\n", self.whole(answer))
    }

    fn refusal(&self, status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "UNAUTHENTICATED",
            429 => "RESOURCE_EXHAUSTED",
            500.. => "INTERNAL",
            _ => "INVALID_ARGUMENT",
        };
        json!({"error": {"code": status, "message": message, "status": kind}})
    }
}

//! What a wire protocol must provide, and the pieces that several share.

use serde_json::{Value, json};

use super::{Request, Speaker};

pub(super) trait Protocol: Sync {
    fn read(&self, body: &Value) -> Result<Request, String>;

    /// The reply as one JSON document.
    fn whole(&self, answer: &Answer) -> Value;

    /// The reply as server-sent events.
    fn stream(&self, answer: &Answer) -> String;

    fn refusal(&self, status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "authentication_error",
            429 => "rate_limit_error",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        json!({"type": "error", "error": {"type": kind, "message": message}})
    }
}

/// A reply that is not a refusal, with what the protocols need to know of its request.
pub(super) struct Answer<'a> {
    /// Differs for each reply of one server.
    pub number: u64,
    pub model: &'a str,
    pub request: &'a Value,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    Text(&'a str),
    ToolCall { name: &'a str, arguments: &'a Value },
}

/// Events that are each announced by their own `type`.
pub(super) fn typed_events(events: impl IntoIterator<Item = Value>) -> String {
    let frame = |event: Value| format!("event: {}\ndata: {event}\n\n", string(&event["type"]));
    events.into_iter().map(frame).collect()
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn required_list<'a>(body: &'a Value, key: &str) -> Result<&'a [Value], String> {
    body[key].as_array().map(Vec::as_slice).ok_or_else(|| format!("it has no list of `{key}`"))
}

pub(super) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The text of content that is either a string or a list of parts.
pub(super) fn text(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        parts => items(parts).iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}

pub(super) fn speaker(role: &Value) -> Result<Speaker, String> {
    match string(role) {
        "system" | "developer" => Ok(Speaker::System),
        "user" => Ok(Speaker::User),
        "assistant" | "model" => Ok(Speaker::Assistant),
        "tool" => Ok(Speaker::Tool),
        _ => Err(format!("a message has the role {role}")),
    }
}

/// A request with no messages yet, offering the tools that `names` are the names of.
pub(super) fn request<'a>(body: &Value, names: impl Iterator<Item = &'a Value>) -> Request {
    Request {
        model: string(&body["model"]).to_owned(),
        messages: Vec::new(),
        tools: names.filter_map(Value::as_str).map(String::from).collect(),
    }
}

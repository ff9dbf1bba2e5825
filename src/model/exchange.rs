//! A request and its reply, apart from any wire protocol.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    System,
    User,
    Assistant,
    /// The result of a tool call.
    Tool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub speaker: Speaker,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub model: String,
    pub messages: Vec<Message>,
    /// The names of the tools on offer.
    pub tools: Vec<String>,
}

impl Request {
    pub fn mentions(&self, words: &str) -> bool {
        self.messages.iter().any(|message| message.text.contains(words))
    }

    pub fn said_by(&self, speaker: Speaker) -> impl DoubleEndedIterator<Item = &str> {
        self.messages.iter().filter(move |message| message.speaker == speaker).map(|message| &*message.text)
    }

    pub(super) fn add(&mut self, speaker: Speaker, text: String) {
        if !text.is_empty() || speaker == Speaker::Tool {
            self.messages.push(Message { speaker, text });
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Text(String),
    ToolCall {
        name: String,
        arguments: Value,
    },
    /// An HTTP error, such as 401, 429 or 500, in the vendor's own shape.
    Refusal {
        status: u16,
        message: String,
    },
}

//! The reference team's client for Chat Completions, over plain HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result};
use serde_json::{Value, json};

/// The model's answer to a chat, of which the last message is the question.
pub(super) fn ask<'a>(url: &str, model: &str, chat: impl IntoIterator<Item = &'a String>) -> Result<String> {
    let (host, path) = url.trim_start_matches("http://").split_once('/').context("the URL has no path")?;
    let messages: Vec<_> = chat.into_iter().map(|text| json!({"role": "user", "content": text})).collect();
    let body = json!({"model": model, "messages": messages}).to_string();
    let head = format!("POST /{path}/chat/completions HTTP/1.0\r\ncontent-length: {}\r\n\r\n", body.len());
    let mut stream = TcpStream::connect(host)?;
    stream.write_all((head + &body).as_bytes())?;
    let mut response = String::new();
    stream.read_to_string(&mut response)?;
    let reply: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap_or_default().1)?;
    let text = reply["choices"][0]["message"]["content"].as_str();
    text.map(String::from).with_context(|| format!("the model refused: {reply}"))
}

//! The HTTP side: routing a request to its protocol, and the script's reply back.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::oneshot;

use super::protocol::{Answer, Content, Protocol};
use super::{Reply, Request, anthropic, chat, gemini, responses};

/// A real CLI's request is about 100 KB.
const MOST_BYTES: usize = 64 << 20;

type Script = dyn Fn(&Request) -> Result<Reply, String> + Send + Sync;

/// Serves on loopback until it is dropped.
pub struct Server {
    url: String,
    model: Arc<Model>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Model {
    script: Box<Script>,
    replies: AtomicU64,
    not_understood: Mutex<Vec<String>>,
}

impl Server {
    /// The script gives each reply, or says why it has none. Requests are answered one at a time,
    /// so a script that waits holds the whole conversation.
    pub fn start(
        script: impl Fn(&Request) -> Result<Reply, String> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let url = format!("http://{}", listener.local_addr()?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));

        let model =
            Arc::new(Model { script: Box::new(script), replies: 0.into(), not_understood: Mutex::default() });
        let serving = Arc::clone(&model);
        let routes = axum::Router::new().fallback(move |request| Arc::clone(&serving).serve(request));
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().spawn(move || {
            runtime.spawn(axum::serve(listener, routes).into_future());
            _ = runtime.block_on(stopped);
        })?;
        Ok(Self { url, model, running: Some((stop, thread)) })
    }

    /// Such as `http://127.0.0.1:4000`, with no path.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Each request that got no scripted reply, and why.
    pub fn not_understood(&self) -> Vec<String> {
        self.model.not_understood.lock().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

/// What a request's path says about it.
struct Route<'a> {
    protocol: &'static dyn Protocol,
    /// Gemini names its model, and asks for a stream, in the path.
    model: Option<&'a str>,
    streams: bool,
}

impl<'a> Route<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let plain = |protocol| Some(Self { protocol, model: None, streams: false });
        match path {
            "/v1/messages" => plain(&anthropic::Messages),
            "/v1/responses" => plain(&responses::Responses),
            "/v1/chat/completions" => plain(&chat::ChatCompletions),
            _ => {
                let call = path.strip_prefix("/v1beta/models/").or(path.strip_prefix("/v1/models/"))?;
                let (model, method) = call.split_once(':')?;
                let streams = method == "streamGenerateContent";
                let route = Self { protocol: &gemini::Gemini, model: Some(model), streams };
                (streams || method == "generateContent").then_some(route)
            }
        }
    }
}

impl Model {
    async fn serve(self: Arc<Self>, request: axum::extract::Request) -> Response {
        let (head, body) = request.into_parts();
        let path = head.uri.path();
        let (protocol, status, why): (&dyn Protocol, _, _) =
            match Route::of(path).filter(|_| head.method == "POST") {
                None => (&chat::ChatCompletions, 404, "no protocol has this address".to_owned()),
                Some(route) => {
                    let body = axum::body::to_bytes(body, MOST_BYTES).await;
                    let body = body.map_err(|error| format!("its body cannot be read: {error}"));
                    match body.and_then(|body| self.reply(&route, &body)) {
                        Ok(response) => return response,
                        Err(why) => (route.protocol, 400, why),
                    }
                }
            };
        let report = format!("the scripted model did not understand {} {path}: {why}", head.method);
        let response = refuse(protocol, status, &report);
        self.not_understood.lock().push(report);
        response
    }

    fn reply(&self, route: &Route, body: &[u8]) -> Result<Response, String> {
        let body: Value = serde_json::from_slice(body).map_err(|error| format!("it is not JSON: {error}"))?;
        let mut request = route.protocol.read(&body)?;
        if let Some(model) = route.model {
            model.clone_into(&mut request.model);
        }
        let reply = (self.script)(&request)?;
        let content = match &reply {
            Reply::Refusal { status, message } => return Ok(refuse(route.protocol, *status, message)),
            Reply::Text(text) => Content::Text(text),
            Reply::ToolCall { name, arguments } => Content::ToolCall { name, arguments },
        };
        let number = self.replies.fetch_add(1, Ordering::Relaxed);
        let answer = Answer { number, model: &request.model, request: &body, content };
        Ok(if route.streams || body["stream"] == true {
            ([("content-type", "text/event-stream")], route.protocol.stream(&answer)).into_response()
        } else {
            ([("content-type", "application/json")], route.protocol.whole(&answer).to_string())
                .into_response()
        })
    }
}

/// Left to themselves, CLIs back off and retry for minutes. These headers cut that short.
fn refuse(protocol: &dyn Protocol, status: u16, message: &str) -> Response {
    let headers = [
        ("content-type", "application/json"),
        ("x-should-retry", "false"),
        ("retry-after", "0"),
        ("retry-after-ms", "1"),
    ];
    let code = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (code, headers, protocol.refusal(status, message).to_string()).into_response()
}

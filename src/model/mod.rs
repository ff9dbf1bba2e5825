//! The scripted model: one loopback server that speaks four vendors' wire protocols and answers
//! each request as a script says.

mod anthropic;
mod chat;
mod exchange;
mod gemini;
mod protocol;
mod responses;
mod server;

pub use exchange::{Message, Reply, Request, Speaker};
pub use server::Server;

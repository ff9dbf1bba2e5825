//! Serves one scripted reply in every wire protocol, until its standard input ends. It prints its URL.

use std::io::{self, Write};

use rehearsal::model::{Reply, Server};

fn main() -> io::Result<()> {
    let server = Server::start(|request| match request.mentions("hello") {
        true => Ok(Reply::Text("Hello there.".into())),
        false => Err("it does not say hello".into()),
    })?;
    writeln!(io::stdout(), "{}", server.url())?;
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}

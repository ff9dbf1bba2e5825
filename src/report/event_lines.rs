//! The stream of events as JSON lines, for other tools.

use std::io::{self, Write};

use serde_json::json;

use super::{Event, Writer};

pub struct EventLines<W>(pub W);

impl<W: Write> Writer for EventLines<W> {
    fn write(&mut self, event: &Event) -> io::Result<()> {
        let line = match *event {
            Event::RunStarted { provenance, total } => {
                json!({"event": "run-started", "provenance": provenance, "total": total})
            }
            Event::ScenarioStarted { name } => json!({"event": "scenario-started", "name": name}),
            Event::ScenarioEnded(result) => json!({"event": "scenario-ended", "scenario": result}),
            Event::Notice(text) => json!({"event": "notice", "text": text}),
            Event::RunEnded(record) => json!({
                "event": "run-ended",
                "id": record.id,
                "totals": record.totals,
                "deferred": record.deferred,
                "exit": record.exit_code(),
            }),
        };
        writeln!(self.0, "{line}")?;
        self.0.flush()
    }
}

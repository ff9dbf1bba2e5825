//! Events of a history, told in words.

use crate::domain::{Call, Fact, History, Meaning, join};

const MAX_LINES: usize = 30;

/// A line for each of the events at `positions`, in columns. Long evidence keeps its end.
pub fn lines(history: &History, positions: &[usize]) -> Vec<String> {
    let events = positions.iter().filter_map(|position| history.events().get(*position));
    let rows: Vec<_> = events.map(|event| (event.at, columns(history, &event.fact))).collect();
    let (left_out, rows) = rows.split_at(rows.len().saturating_sub(MAX_LINES));
    let width = |column: usize| rows.iter().map(|(_, cells)| cells[column].len()).max().unwrap_or(0);
    let (who_width, deed_width) = (width(0), width(1));
    let time_width = rows.last().map_or(0, |(at, _)| format!("{at:.2}").len());
    let told = rows.iter().map(|(at, [who, deed, outcome])| {
        format!("{at:time_width$.2}s  {who:who_width$}  {deed:deed_width$}  {outcome}")
    });
    (!left_out.is_empty())
        .then(|| format!("({} earlier events)", left_out.len()))
        .into_iter()
        .chain(told)
        .collect()
}

/// Who, doing what, with which outcome.
fn columns(history: &History, fact: &Fact) -> [String; 3] {
    if let Some(call) = fact.call().and_then(|id| history.calls().get(id)) {
        let outcome = match fact {
            Fact::Held { .. } => "held".to_owned(),
            Fact::Released { .. } => "released".to_owned(),
            Fact::ChildStarted { .. } => "started a child process".to_owned(),
            Fact::ChildEnded { .. } => "its child process ended".to_owned(),
            _ => outcome(call),
        };
        return [call.start.agent.clone(), format!("{:9} {}", call.start.role, call.start.package), outcome];
    }
    let (who, outcome) = match fact {
        Fact::RunStarted { purpose, .. } => ("subject", format!("{purpose} started")),
        Fact::Signalled { signal, .. } => ("subject", format!("was sent {signal}")),
        Fact::RunEnded { exit, .. } => ("subject", format!("ended with {exit}")),
        Fact::Stalled { why } => ("subject", why.clone()),
        Fact::LaneClaimed { package, lane } => ("state", format!("{package} -> {lane}")),
        Fact::Team(fact) => {
            ("team", fact.to_string().lines().next().unwrap_or_default().chars().take(160).collect())
        }
        _ => ("project", "was inspected".to_owned()),
    };
    [who.to_owned(), String::new(), outcome]
}

/// The whole story of a call.
pub fn outcome(call: &Call) -> String {
    let lacks =
        (!call.start.lacks.is_empty()).then(|| format!("without the work of {}", join(&call.start.lacks)));
    let work =
        call.work.as_ref().map(|(_, work)| if work.committed { "committed" } else { "did not commit" });
    let verdict = match call.meaning() {
        Some(Meaning::Approved) => Some("approved"),
        Some(Meaning::Rejected) => Some("rejected"),
        Some(Meaning::Unclear) => Some("gave no clear answer"),
        Some(Meaning::Error) => Some("reported an error"),
        Some(Meaning::Finished) | None => None,
    };
    let end = match (call.signal, call.answer, call.ended) {
        (Some(signal), ..) => format!("killed by {signal}"),
        (_, Some((.., exit)), _) => format!("exit {exit}"),
        (.., Some(_)) => "ended without an answer".to_owned(),
        _ => "still running".to_owned(),
    };
    join([lacks.as_deref(), work, verdict, Some(&end)].into_iter().flatten())
}

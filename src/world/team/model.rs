//! The model of a team's manager and members. Each text it writes has a mark of its own, so a later
//! request shows what its sender has been told, in whatever words.

use std::io;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::{Value, json};

use crate::director::{Director, Ledger};
use crate::domain::{Asked, Exchange, Fact, Progress, Question, TeamFact, Writing};
use crate::model::{Reply, Request, Server};
use crate::subject::Driver;

/// The model name that a driver gives its manager. Each member's is its own name.
pub const MANAGER: &str = "manager";
pub(super) const TASK: &str = "[mark task]";

static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[mark [a-z0-9 ]+\]").expect("the pattern is valid"));

/// The mark of a text that a scenario wrote.
pub(super) fn mark_of(text: &str) -> String {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("[mark text {:08x}]", hasher.finish() as u32)
}

pub(super) fn plan(mark: &str) -> String {
    format!("- First, write the code.\n- Then test it. {mark}\n- Last, report.")
}

pub(super) fn serve(director: Director, driver: Arc<Driver>, members: Vec<String>) -> io::Result<Server> {
    Server::start(move |request| {
        let last = request.messages.last().map_or("", |message| &message.text);
        let question = || driver.subject.adapter.team.as_ref()?.question(last);
        director.with(|ledger| {
            let asked = match (request.model.as_str(), question()) {
                (MANAGER, Some(question)) => manager(ledger, question)?,
                (MANAGER, None) => {
                    return Err(format!("no phrase in the adapter's `team.prompts` is in: {last:.300}"));
                }
                (name, _) if members.iter().any(|member| member == name) => Asked::Member(name.to_owned()),
                (name, _) => {
                    return Err(format!("the model `{name}` is neither the manager's nor a member's"));
                }
            };
            Ok(Reply::Text(answer(ledger, request, asked)))
        })
    })
}

fn manager(ledger: &mut Ledger, question: Question) -> Result<Asked, String> {
    Ok(match question {
        Question::Facts => Asked::Facts,
        Question::Answer => Asked::Answer,
        Question::Plan => {
            ledger.script.ledgers.note_plan();
            Asked::Plan
        }
        Question::Ledger => {
            Asked::Ledger(ledger.script.ledgers.write().ok_or("the scenario scripts no ledger")?)
        }
    })
}

fn answer(ledger: &mut Ledger, request: &Request, asked: Asked) -> String {
    let mark = format!("[mark {}]", ledger.history().events().len());
    let text = match &asked {
        Asked::Facts => format!("The task gives no facts. {mark}"),
        Asked::Plan => plan(&mark),
        Asked::Ledger(progress) => write(progress, &mark),
        Asked::Answer => format!("Here is the function. {mark}"),
        Asked::Member(_) => format!("I have done my part. {mark}"),
    };
    let marks = request.messages.iter().flat_map(|message| MARK.find_iter(&message.text));
    let heard = marks.map(|found| found.as_str().to_owned()).collect();
    ledger.record(Fact::Team(TeamFact::Exchange(Exchange { asked, heard, mark })));
    text
}

fn write(ledger: &Progress, mark: &str) -> String {
    let item = |answer: Value| json!({"reason": "So it seems.", "answer": answer});
    let flag = |yes: bool| {
        item(if ledger.writing == Writing::Strings { yes.to_string().into() } else { yes.into() })
    };
    let instruction = format!("{} {} {mark}", ledger.instruction, mark_of(&ledger.instruction));
    let document = json!({
        "is_request_satisfied": flag(ledger.satisfied),
        "is_in_loop": flag(ledger.in_loop),
        "is_progress_being_made": flag(ledger.progress),
        "next_speaker": item(ledger.speaker.as_str().into()),
        "instruction_or_question": item(instruction.into()),
    });
    match ledger.writing {
        Writing::Json | Writing::Strings => document.to_string(),
        Writing::Fenced => format!("Here is the ledger:\n\n```json\n{document:#}\n```\n"),
        Writing::Prose => "It is hard to say how things stand.".to_owned(),
        Writing::EmptyObject => "{}".to_owned(),
        Writing::Nothing => String::new(),
    }
}

//! Reading the progress ledger that a model wrote.

use serde_json::Value;

#[derive(Default)]
pub struct Ledger {
    pub satisfied: bool,
    pub in_loop: bool,
    pub progress: bool,
    pub speaker: String,
    pub instruction: String,
}

/// The JSON object in a text, with any words or code fence around it.
pub fn object(text: &str) -> Option<Value> {
    serde_json::from_str(text.get(text.find('{')?..=text.rfind('}')?)?).ok()
}

pub fn flag(answer: &Value) -> Option<bool> {
    answer.as_bool().or_else(|| answer.as_str()?.to_lowercase().parse().ok())
}

/// A ledger needs all five answers.
pub fn read(text: &str, flag: fn(&Value) -> Option<bool>) -> Option<Ledger> {
    let ledger = object(text)?;
    let answer = |question: &str| &ledger[question]["answer"];
    Some(Ledger {
        satisfied: flag(answer("is_request_satisfied"))?,
        in_loop: flag(answer("is_in_loop"))?,
        progress: flag(answer("is_progress_being_made"))?,
        speaker: answer("next_speaker").as_str()?.trim().to_owned(),
        instruction: answer("instruction_or_question").as_str()?.to_owned(),
    })
}

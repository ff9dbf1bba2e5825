//! A reviewer's verdict: one line that says so, and nothing less.

use anyhow::{Result, bail};

pub const INSTRUCTION: &str = "Check that the latest commit in this folder does the task, and change nothing. \
    End with a line that is either `VERDICT: approved` or `VERDICT: rejected`.";

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Approved,
    /// With what the reviewer said.
    Rejected(String),
}

pub fn read(answer: &str) -> Result<Verdict> {
    let mut is_quoted = false;
    let own_words = answer.lines().map(str::trim).filter(|line| {
        is_quoted ^= line.starts_with("```");
        !is_quoted
    });
    let verdicts: Vec<_> =
        own_words.filter_map(|line| line.trim_matches('*').strip_prefix("VERDICT: ")).collect();
    match verdicts[..] {
        ["approved"] => Ok(Verdict::Approved),
        [.., "rejected"] => {
            Ok(Verdict::Rejected(answer.replace("VERDICT: rejected", "").trim().chars().take(4000).collect()))
        }
        _ => bail!("the reviewer gave no clear verdict"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_of_its_own_is_a_verdict() {
        assert_eq!(read("Fine.\nVERDICT: approved\n").unwrap(), Verdict::Approved);
        assert_eq!(read("Add a test\nVERDICT: rejected").unwrap(), Verdict::Rejected("Add a test".into()));
        for unclear in [
            "",
            "NOT APPROVED",
            INSTRUCTION,
            "```\nVERDICT: approved\n```",
            "VERDICT: rejected\nVERDICT: approved",
        ] {
            assert!(read(unclear).is_err(), "{unclear}");
        }
    }
}

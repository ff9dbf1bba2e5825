//! What `Then` steps expect of a team. Each fails with what it found instead.

use super::model::{self, TASK};
use super::pause;
use crate::checks;
use crate::domain::{Asked, Exchange, Failure, History, Notice, Outcome, TeamFact, TeamLimit, join};
use crate::world::Scene;

type Finding = Result<(), String>;

fn unless(met: bool, message: impl FnOnce() -> String) -> Finding {
    if met { Ok(()) } else { Err(message()) }
}

impl Scene {
    pub(super) fn expect_of_team(&self, judge: impl FnOnce(&History) -> Finding) -> Outcome {
        self.history(|history| {
            judge(history).map_err(|message| Failure::Unmet {
                message,
                evidence: checks::team_evidence(history, usize::MAX),
            })
        })
    }

    /// Requests for facts are left out: whether a plan takes one request or two is the subject's affair.
    pub fn expect_turns(&self, expected: &[String]) -> Outcome {
        self.expect_of_team(|history| {
            let turns: Vec<_> =
                asked(history).filter(|asked| **asked != Asked::Facts).map(Asked::to_string).collect();
            unless(turns == expected, || format!("the turns were: {:.300}", join(&turns)))
        })
    }

    pub fn expect_turn_count(&self, expected: usize, is_meant: impl Fn(&Asked) -> bool) -> Outcome {
        self.expect_of_team(|history| {
            let count = asked(history).filter(|asked| is_meant(asked)).count();
            unless(count == expected, || format!("there were {count}"))
        })
    }

    pub fn expect_notice_count(&self, expected: usize, is_meant: impl Fn(&Notice) -> bool) -> Outcome {
        self.expect_of_team(|history| {
            let count = history.notices().filter(|(_, notice)| is_meant(notice)).count();
            unless(count == expected, || format!("there were {count}"))
        })
    }

    pub fn expect_answer(&self) -> Outcome {
        self.expect_of_team(|history| {
            let text = ending(history)?;
            let answer = last(history, &Asked::Answer).ok_or("the manager was never asked for an answer")?;
            unless(text.contains(&answer.mark), || format!("the run ended with other words: {text:.200}"))
        })
    }

    /// With no limit given, the run must end without a satisfied ledger, in any words.
    pub fn expect_limit(&self, limit: Option<TeamLimit>) -> Outcome {
        self.expect_of_team(|history| {
            let (text, adapter) = (ending(history)?, self.driver.subject.adapter.team.as_ref());
            let is_satisfied =
                asked(history).any(|asked| matches!(asked, Asked::Ledger(ledger) if ledger.satisfied));
            unless(!is_satisfied, || "the run ended because the task was satisfied".to_owned())?;
            let is_named = limit.zip(adapter).is_none_or(|(limit, adapter)| adapter.names_limit(limit, text));
            unless(is_named, || format!("the run ended without naming that limit: {text:.200}"))
        })
    }

    pub fn expect_refusal(&self) -> Outcome {
        self.expect_of_team(|history| {
            let mut since =
                history.team_facts().rev().take_while(|(_, fact)| !matches!(fact, TeamFact::Word(_)));
            unless(!since.any(|(_, fact)| matches!(fact, TeamFact::Exchange(_))), || {
                "the team set to work".to_owned()
            })?;
            unless(matches!(pause(history), Some(Notice::Failed { .. })), || state(history))
        })
    }

    /// With `stalled`, the request must also carry the latest plan and say whether a stall led to it.
    pub fn expect_review(&self, stalled: Option<bool>) -> Outcome {
        self.expect_of_team(|history| {
            let Some(Notice::ReviewRequested { plan, stalled: said }) = pause(history) else {
                return Err(state(history));
            };
            let Some(stalled) = stalled else { return Ok(()) };
            let latest = last(history, &Asked::Plan).ok_or("no plan was made")?;
            unless(plan.contains(&model::plan(&latest.mark)), || {
                "the request does not carry the latest plan".to_owned()
            })?;
            unless(*said == stalled, || format!("the request says stalled: {said}"))
        })
    }

    pub fn expect_plans_announced(&self, expected: usize) -> Outcome {
        self.expect_turn_count(expected, |asked| *asked == Asked::Plan)?;
        self.expect_notice_count(expected, |notice| {
            matches!(notice, Notice::PlanCreated { .. } | Notice::Replanned { .. })
        })?;
        self.expect_of_team(|history| {
            let announced = history.notices().filter_map(|(_, notice)| match notice {
                Notice::PlanCreated { plan } => Some((true, plan)),
                Notice::Replanned { plan } => Some((false, plan)),
                _ => None,
            });
            let made = exchanges(history).filter(|exchange| exchange.asked == Asked::Plan);
            made.zip(announced).enumerate().try_for_each(|(index, (made, (as_first, plan)))| {
                unless(as_first == (index == 0), || {
                    format!("plan {} was announced by the wrong event", index + 1)
                })?;
                unless(plan.contains(&model::plan(&made.mark)), || {
                    format!("plan {} was not announced in full", index + 1)
                })
            })
        })
    }

    /// `asked` is a member, or the manager's planning.
    pub fn expect_told(&self, asked: &Asked, text: &str) -> Outcome {
        self.expect_of_team(|history| {
            let mut requests = exchanges(history).filter(|exchange| exchange.asked == *asked);
            unless(requests.any(|exchange| exchange.heard.contains(&model::mark_of(text))), || {
                "no request held it".to_owned()
            })
        })
    }

    pub fn expect_informed_manager(&self) -> Outcome {
        self.expect_of_team(|history| {
            let mut known = Vec::new();
            for exchange in exchanges(history) {
                match &exchange.asked {
                    Asked::Plan => known = vec![(TASK, "the task"), (&exchange.mark, "the latest plan")],
                    Asked::Member(_) => known.push((&exchange.mark, "a member's reply")),
                    Asked::Ledger(_) => {
                        if let Some((_, what)) =
                            known.iter().find(|(mark, _)| !exchange.heard.contains(*mark))
                        {
                            return Err(format!("a ledger was asked for without {what}"));
                        }
                    }
                    Asked::Facts | Asked::Answer => {}
                }
            }
            unless(asked(history).any(|asked| matches!(asked, Asked::Ledger(_))), || {
                "no ledger was asked for".to_owned()
            })
        })
    }

    pub fn expect_facts_kept(&self) -> Outcome {
        self.expect_of_team(|history| {
            let mut facts = exchanges(history).filter(|exchange| exchange.asked == Asked::Facts).rev();
            let (latest, earlier) = facts.next().zip(facts.next()).ok_or("the facts were never updated")?;
            unless(latest.heard.contains(&earlier.mark), || "the facts were asked for afresh".to_owned())
        })
    }

    pub fn expect_forgotten(&self, member: &str) -> Outcome {
        self.expect_of_team(|history| {
            let all: Vec<_> = exchanges(history).collect();
            let (before, after) =
                all.split_at(all.iter().rposition(|exchange| exchange.asked == Asked::Plan).unwrap_or(0));
            let is_theirs = |exchange: &&&Exchange| exchange.asked == Asked::Member(member.to_owned());
            let (old, new) = (before.iter().rfind(is_theirs).zip(after.iter().find(is_theirs)))
                .ok_or_else(|| format!("{member} did not speak both before and after a replan"))?;
            unless(!new.heard.contains(&old.mark), || format!("{member} still had its old reply in its chat"))
        })
    }

    /// `is_right` is given the number of stalled ledgers that led to each replan.
    pub fn expect_stalls(&self, is_right: impl Fn(&[usize]) -> bool) -> Outcome {
        self.expect_of_team(|history| {
            let all: Vec<_> = asked(history).collect();
            let count = |between: &[&Asked]| {
                between
                    .iter()
                    .filter(|asked| matches!(asked, Asked::Ledger(ledger) if ledger.is_stall()))
                    .count()
            };
            let mut stalls: Vec<_> = all.split(|asked| **asked == Asked::Plan).skip(1).map(count).collect();
            stalls.pop();
            unless(!stalls.is_empty(), || "the team never replanned".to_owned())?;
            unless(is_right(&stalls), || {
                format!("the stalls before each replan were: {:.100}", join(&stalls))
            })
        })
    }
}

fn exchanges(history: &History) -> impl DoubleEndedIterator<Item = &Exchange> {
    history.exchanges().map(|(_, exchange)| exchange)
}

fn asked(history: &History) -> impl Iterator<Item = &Asked> {
    exchanges(history).map(|exchange| &exchange.asked)
}

fn last<'a>(history: &'a History, asked: &Asked) -> Option<&'a Exchange> {
    exchanges(history).rfind(|exchange| exchange.asked == *asked)
}

fn ending(history: &History) -> Result<&str, String> {
    match pause(history) {
        Some(Notice::Ended { text }) => Ok(text),
        _ => Err(state(history)),
    }
}

fn state(history: &History) -> String {
    match pause(history) {
        Some(Notice::Failed { text }) => {
            format!("the team crashed: {:.200}", text.lines().next().unwrap_or_default())
        }
        Some(Notice::ReviewRequested { .. }) => "the team is waiting for sign-off".to_owned(),
        _ => "the run has ended".to_owned(),
    }
}

//! What a checker or an interactor has ruled, under each protocol.

use super::Ran;
use super::award::{self, Credit};
pub use super::reply::{Feedback, Reply};
use crate::model::score::{Award, Marks};
use crate::model::{Exit, Helper, Limits, Outcome, Protocol, Run, Verdict, preview};
use crate::programs::Executable;

pub struct Ruling {
    pub verdict: Verdict,
    message: String,
    award: Option<Award>,
    matched_messages: Vec<String>,
    /// Whether it is `WA` only for want of knowing what full marks are.
    pub lacks_a_yardstick: bool,
    /// Whether the checker has only said that it is called as AtCoder's are.
    pub is_atcoders_usage: bool,
}

impl Ruling {
    /// Accepts if the case's own answer has earned no more.
    pub fn measured_by(self, of_the_answer: &Ruling) -> Ruling {
        match self.award.zip(of_the_answer.award) {
            Some((own, best))
                if of_the_answer.lacks_a_yardstick && own.number() >= best.number() =>
            {
                Ruling { verdict: Verdict::Accepted, ..self }
            }
            _ => self,
        }
    }

    pub fn has_a_score(&self) -> bool {
        self.award.is_some()
    }

    pub fn on(self, run: Run) -> Outcome {
        let verdict = self.verdict;
        self.over(Outcome::new(verdict, "", run))
    }

    /// In place of the verdict that the run had earned by itself.
    pub fn over(self, outcome: Outcome) -> Outcome {
        let Ruling { verdict, message: reason, award, matched_messages, .. } = self;
        // A run that failed earns nothing, whatever it had printed.
        let award = award.filter(|_| outcome.exit == Some(Exit::Code(0)));
        Outcome { verdict, reason, award, matched_messages, ..outcome }
    }
}

pub fn ruling(
    protocol: Protocol,
    role: Helper,
    helper: &Executable,
    limits: &Limits,
    reply: Reply,
) -> Ruling {
    let Reply { run, stdout, feedback, .. } = &reply;
    let said = [&feedback.message, &feedback.error, &run.stderr]
        .into_iter()
        .chain((protocol != Protocol::Cms).then_some(stdout));
    let mut message =
        said.map(|text| preview::message(text)).find(|text| !text.is_empty()).unwrap_or_default();
    let accepted = match super::of_run(run.clone(), helper, limits) {
        Ran::Failed(outcome) if run.exceeded.is_some() => Err(outcome.reason),
        // An uncaught exception exits with 1. In cph that is one way to reject.
        _ if run.exit == Exit::Code(1) && run.stderr_has(helper.crashed.as_deref()) && protocol != Protocol::Cph => {
            Err("it crashed".into())
        }
        _ if protocol.accepts_by_exit_0() && says_wrong_yet_succeeds(role, &reply) => {
            Err("it says that the output is wrong, but exits with 0, which accepts; exit with 1 to reject".into())
        }
        _ => accepts(protocol, &reply),
    };
    let weighed = accepted.and_then(|is_valid| match feedback.asks_for_another_pass {
        true => Ok((if is_valid { Credit::Full } else { Credit::Less }, None)),
        false => award::weigh(protocol, &reply, is_valid),
    });
    let lacks_a_yardstick = matches!(weighed, Ok((Credit::Unclear, _)));
    let (accepted, award) = (
        weighed.clone().map(|(credit, _)| credit == Credit::Full),
        weighed.ok().and_then(|(_, award)| award),
    );
    if let (Ok(false), Some(award), Protocol::Kattis | Protocol::Cms) = (&accepted, award, protocol)
    {
        let unit = if matches!(award, Award::Share(_)) { " of full marks" } else { "" };
        message = format!("scored {}{unit}\n{message}", award.number()).trim_end().into();
    }
    let (verdict, message) = match accepted {
        Ok(true) => (Verdict::Accepted, message),
        Ok(false) if message.is_empty() => {
            (Verdict::WrongAnswer, format!("rejected by the {}", role.noun()))
        }
        Ok(false) => (Verdict::WrongAnswer, message),
        Err(failure) => (
            Verdict::JudgeError,
            format!("the {} failed: {failure}\n{message}", role.noun()).trim_end().into(),
        ),
    };
    let is_atcoders_usage = is_atcoders_usage(&reply);
    let matched_messages = reply.feedback.matched_messages;
    Ruling { verdict, message, award, matched_messages, lacks_a_yardstick, is_atcoders_usage }
}

pub fn of_a_checker_that_accepts_anything(protocol: Protocol) -> Ruling {
    let arguments = if protocol == Protocol::Cph { "INPUT OUTPUT" } else { "INPUT OUTPUT ANSWER" };
    Ruling {
        verdict: Verdict::JudgeError,
        message: format!(
            "the checker accepts an empty output, and nonsense too\nit is called with {arguments}, and has to exit with 1 to reject; if it is no checker, rename it"
        ),
        award: None,
        matched_messages: Vec::new(),
        lacks_a_yardstick: false,
        is_atcoders_usage: false,
    }
}

fn is_atcoders_usage(Reply { run, stdout, .. }: &Reply) -> bool {
    let said = [&stdout[..], &run.stderr].concat().trim_ascii().to_ascii_lowercase();
    said.starts_with(b"usage: ") && said.ends_with(b" <input> <output>") && !said.contains(&b'\n')
}

fn says_wrong_yet_succeeds(role: Helper, reply: &Reply) -> bool {
    const WORDS: [&str; 9] =
        ["wa", "wrong", "incorrect", "false", "fail", "failed", "rejected", "오답", "틀렸습니다"];
    let says_wrong = |said: &[u8]| {
        let said = String::from_utf8_lossy(said).to_lowercase();
        let first = said.trim_start().split([' ', '\r', '\n', ':', '!', '.', ',', '_']).next();
        first.is_some_and(|word| WORDS.contains(&word))
    };
    let Reply { run, stdout, marks, .. } = reply;
    let rejects_by_score = *marks == Marks::Heuristic && award::stated_score(reply) == Some(0.0);
    run.exit == Exit::Code(0)
        && !rejects_by_score
        && (says_wrong(&run.stderr) || role == Helper::Checker && says_wrong(stdout))
}

/// Whether it found the output valid, if perhaps not worth full marks; or how it broke the protocol.
fn accepts(protocol: Protocol, reply: &Reply) -> Result<bool, String> {
    use Protocol::{Atcoder, Cms, Cph, Kattis, Testlib};
    let (Reply { run, feedback, marks, .. }, score) = (reply, award::first_line(&reply.stdout));
    let Exit::Code(code) = run.exit else { return Err(run.exit.to_string()) };
    match (protocol, code, score) {
        // testlib's `_pc(n)` exits with n, even 0, so only its words tell it from other verdicts.
        (Testlib, ..) if award::is_partial_credit(reply) => Ok(true),
        (Cph, ..) | (Atcoder, 0, _) => Ok(code == 0),
        (Cms, 0, Some(score)) if *marks == Marks::Heuristic => Ok(score != 0.0),
        (Testlib, 0, Some(0.0..1.0)) => {
            Err("it exited with 0 but printed a score below 1; try --protocol cms".into())
        }
        (Testlib, 0, _) | (Cms, 0, Some(0.0..=1.0)) => Ok(true),
        (Kattis, 43, _) if feedback.asks_for_another_pass => {
            Err("it rejected the output, and yet wrote nextpass.in".into())
        }
        (Testlib, 1 | 2 | 4 | 8, _) | (Kattis, 43, _) => Ok(false),
        (Testlib, 7, _) => {
            Err("exit code 7 is for scoring, but it printed no `points X` on stderr".into())
        }
        (Testlib, 42 | 43, _) => Err(format!("{}; try --protocol kattis", run.exit)),
        (Kattis, 42, _) if feedback.asks_for_another_pass && reply.is_last_pass => {
            Err("it asks for another pass, and the problem has no more; raise its `passes`".into())
        }
        (Kattis, 42, _) => Ok(true),
        (Kattis, ..) => Err(format!("{}, where 42 or 43 was due", run.exit)),
        (Cms, 0, _) => Err("it printed no score from 0 to 1".into()),
        _ => Err(run.exit.to_string()),
    }
}

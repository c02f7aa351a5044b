//! What a checker or an interactor has ruled, under each protocol.

use super::Ran;
use crate::model::{Exit, Helper, Limits, Outcome, Protocol, Run, Verdict, preview};
use crate::programs::Executable;

/// All that a checker or an interactor left behind.
#[derive(Default)]
pub struct Reply {
    pub run: Run,
    pub stdout: Vec<u8>,
    pub feedback: Feedback,
}

/// The files that the Kattis protocol has it write.
#[derive(Default)]
pub struct Feedback {
    pub message: Vec<u8>,
    pub error: Vec<u8>,
    pub score: Vec<u8>,
    pub score_multiplier: Vec<u8>,
    pub asks_for_another_pass: bool,
    /// As in [`Outcome::matched_messages`].
    pub matched_messages: Vec<String>,
}

pub struct Ruling {
    pub verdict: Verdict,
    message: String,
    matched_messages: Vec<String>,
}

impl Ruling {
    pub fn on(self, run: Run) -> Outcome {
        let verdict = self.verdict;
        self.over(Outcome::new(verdict, "", run))
    }

    /// In place of the verdict that the run had earned by itself.
    pub fn over(self, outcome: Outcome) -> Outcome {
        let Ruling { verdict, message: reason, matched_messages } = self;
        Outcome { verdict, reason, matched_messages, ..outcome }
    }
}

pub fn ruling(
    protocol: Protocol,
    role: Helper,
    helper: &Executable,
    limits: &Limits,
    reply: Reply,
) -> Ruling {
    let Reply { run, stdout, feedback } = &reply;
    let said = [&feedback.message, &feedback.error, &run.stderr]
        .into_iter()
        .chain((protocol != Protocol::Cms).then_some(stdout));
    let mut message =
        said.map(|text| preview::message(text)).find(|text| !text.is_empty()).unwrap_or_default();
    if let Some(score) = feedback.partial_score().filter(|_| run.exit == Exit::Code(42)) {
        message = format!("{score}\n{message}").trim_end().into();
    }
    let accepted = match super::of_run(run.clone(), helper, limits) {
        Ran::Failed(outcome) if run.exceeded.is_some() => Err(outcome.reason),
        // An uncaught exception exits with 1, which testlib reads as a wrong answer.
        _ if run.exit == Exit::Code(1) && run.stderr_has(helper.crashed.as_deref()) => {
            Err("it crashed".into())
        }
        _ => accepts(protocol, &reply),
    };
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
    Ruling { verdict, message, matched_messages: reply.feedback.matched_messages }
}

/// Whether it gave full marks; or how it broke the protocol.
fn accepts(protocol: Protocol, Reply { run, stdout, feedback }: &Reply) -> Result<bool, String> {
    use Protocol::{Cms, Kattis, Testlib};
    let Exit::Code(code) = run.exit else { return Err(run.exit.to_string()) };
    let score = String::from_utf8_lossy(stdout)
        .lines()
        .next()
        .and_then(|line| line.trim().parse::<f64>().ok());
    match (protocol, code, score) {
        (Testlib, ..) if is_partial_credit(code, &run.stderr) => Ok(false),
        (Testlib, 0, Some(0.0..1.0)) => {
            Err("it exited with 0 but printed a score below 1; try --protocol cms".into())
        }
        (Testlib, 0, _) | (Cms, 0, Some(1.0)) => Ok(true),
        (Testlib, 1 | 2 | 4 | 8, _) | (Kattis, 43, _) | (Cms, 0, Some(0.0..1.0)) => Ok(false),
        (Testlib, 7, _) => {
            Err("exit code 7 is for scoring, but it printed no `points X` on stderr".into())
        }
        (Testlib, 42 | 43, _) => Err(format!("{}; try --protocol kattis", run.exit)),
        (Kattis, 42, _) if feedback.asks_for_another_pass => {
            Err("it asks for another pass, and multi-pass problems are not supported".into())
        }
        (Kattis, 42, _) => Ok(feedback.partial_score().is_none()),
        (Kattis, ..) => Err(format!("{}, where 42 or 43 was due", run.exit)),
        (Cms, 0, _) => Err("it printed no score from 0 to 1".into()),
        _ => Err(run.exit.to_string()),
    }
}

/// testlib's `_pc(n)` exits with n, even 0, so only its words tell it from other verdicts.
fn is_partial_credit(code: i32, stderr: &[u8]) -> bool {
    let said = String::from_utf8_lossy(stderr);
    // A verdict may quote the solution's output, which proves nothing.
    let quotes = said.starts_with("ok ") && code == 0 || said.starts_with("FAIL ");
    !quotes && (said.contains("partially correct (") || code == 7 && said.contains("points "))
}

impl Feedback {
    /// Full marks are not known here, so only a multiplier of 1 stands for them.
    fn partial_score(&self) -> Option<String> {
        let [score, multiplier] =
            [&self.score, &self.score_multiplier].map(|text| preview::message(text));
        if !score.is_empty() {
            return Some(format!("scored {score}"));
        }
        (!multiplier.is_empty() && multiplier.parse() != Ok(1.0))
            .then(|| format!("scored {multiplier} of full marks"))
    }
}

//! Calling a checker, and reading what a checker or an interactor has ruled.

use super::outcome::{Outcome, Ruling, says};
use super::{Judge, OUTPUT, Verdict};
use crate::formats::cases::Case;
use crate::formats::problem::{Helper, Protocol};
use crate::model::preview;
use crate::programs::Executable;
use crate::sys::process::{Command, Exit, Run};
use crate::sys::worker::Worker;
use crate::sys::{files, text};
use anyhow::Result;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

const STDOUT: &str = "checker-stdout";
const FEEDBACK: &str = "feedback/";

pub fn check(
    judge: &Judge,
    worker: &mut Worker,
    checker: &Executable,
    case: &Case,
) -> Result<Ruling> {
    let protocol = judge.settings.protocol.unwrap_or_default();
    let ([input, answer], output) = (&copies(judge, worker, case)?, &worker.file(OUTPUT));
    let (command, stdin) = match protocol {
        Protocol::Testlib => (checker.command.clone().args([input, output, answer]), None),
        Protocol::Cms => (checker.command.clone().args([input, answer, output]), None),
        Protocol::Kattis => {
            (kattis_command(worker, checker, case, input, answer)?, Some(files::open(output)?))
        }
    };
    let stdout = worker.file(STDOUT);
    let run = worker.run(command, judge.helper_limits, stdin, &stdout)?;
    Ok(ruling(judge, worker, Helper::Checker, checker, run, &start_of(&stdout)))
}

/// Copies of the input and the answer, which is empty if the case has none. A helper that is called
/// by the wrong protocol may write where it should read, and must not reach the case itself.
pub fn copies(judge: &Judge, worker: &Worker, case: &Case) -> Result<[PathBuf; 2]> {
    let copies = ["case-input", "case-answer"].map(|name| worker.file(name));
    for (original, copy) in [Some(&case.input), case.answer.as_ref()].into_iter().zip(&copies) {
        let mut copy = files::recreate(copy)?;
        if let Some(original) = original {
            text::copy(original, judge.check(case)?.is_literal(), &mut copy)?;
        }
    }
    Ok(copies)
}

pub fn kattis_command(
    worker: &Worker,
    helper: &Executable,
    case: &Case,
    input: &Path,
    answer: &Path,
) -> Result<Command> {
    let feedback = worker.file(FEEDBACK);
    let _ = fs::remove_dir_all(&feedback);
    files::create_dir(&feedback)?;
    Ok(helper.command.clone().args([input, answer, &feedback]).args(&case.flags))
}

pub fn ruling(
    judge: &Judge,
    worker: &Worker,
    role: Helper,
    helper: &Executable,
    run: Run,
    stdout: &[u8],
) -> Ruling {
    let protocol = judge.settings.protocol.unwrap_or_default();
    let feedback = |name| {
        if protocol == Protocol::Kattis {
            start_of(&worker.file(FEEDBACK).join(name))
        } else {
            Vec::new()
        }
    };
    let sources = [feedback("judgemessage.txt"), feedback("judgeerror.txt"), run.stderr.clone()];
    let said =
        sources.iter().map(Vec::as_slice).chain((protocol != Protocol::Cms).then_some(stdout));
    let mut message =
        said.map(preview::message).find(|message| !message.is_empty()).unwrap_or_default();

    let score = || {
        String::from_utf8_lossy(stdout)
            .lines()
            .next()
            .and_then(|line| line.trim().parse::<f64>().ok())
    };

    let verdict = match (protocol, run.exit) {
        _ if run.exceeded.is_some() => Err(Outcome::of(run, helper, &judge.helper_limits).reason),
        // An uncaught exception exits with 1, which testlib reads as a wrong answer.
        (_, Exit::Code(1)) if says(&run, &helper.crashed) => Err("it crashed".into()),
        (Protocol::Testlib, Exit::Code(code)) if is_partial_credit(code, &run.stderr) => {
            Ok(Verdict::WrongAnswer)
        }
        (Protocol::Kattis, Exit::Code(42))
            if worker.file(FEEDBACK).join("nextpass.in").exists() =>
        {
            Err("it asks for another pass, and multi-pass problems are not supported".into())
        }
        (Protocol::Kattis, Exit::Code(42)) => {
            match partial_score(&feedback("score.txt"), &feedback("score_multiplier.txt")) {
                Some(score) => {
                    message = format!("{score}\n{message}").trim_end().into();
                    Ok(Verdict::WrongAnswer)
                }
                None => Ok(Verdict::Accepted),
            }
        }
        (Protocol::Testlib, Exit::Code(0)) if matches!(score(), Some(0.0..1.0)) => {
            Err("it exited with 0 but printed a score below 1; try --protocol cms".into())
        }
        (Protocol::Testlib, Exit::Code(0)) => Ok(Verdict::Accepted),
        (Protocol::Testlib, Exit::Code(1 | 2 | 4 | 8)) | (Protocol::Kattis, Exit::Code(43)) => {
            Ok(Verdict::WrongAnswer)
        }
        (Protocol::Testlib, Exit::Code(7)) => {
            Err("exit code 7 is for scoring, but it printed no `points X` on stderr".into())
        }
        (Protocol::Testlib, exit @ Exit::Code(42 | 43)) => {
            Err(format!("{exit}; try --protocol kattis"))
        }
        (Protocol::Kattis, exit @ Exit::Code(_)) => Err(format!("{exit}, where 42 or 43 was due")),
        (Protocol::Cms, Exit::Code(0)) => match score() {
            Some(1.0) => Ok(Verdict::Accepted),
            Some(0.0..1.0) => Ok(Verdict::WrongAnswer),
            _ => Err("it printed no score from 0 to 1".into()),
        },
        (_, exit) => Err(exit.to_string()),
    };
    let (verdict, message) = match verdict {
        Ok(Verdict::WrongAnswer) if message.is_empty() => {
            (Verdict::WrongAnswer, format!("rejected by the {}", role.noun()))
        }
        Ok(verdict) => (verdict, message),
        Err(failure) => (
            Verdict::JudgeError,
            format!("the {} failed: {failure}\n{message}", role.noun()).trim_end().into(),
        ),
    };
    let mut said = judge.sought_messages.clone();
    if !said.is_empty() {
        let whole = text::read(&worker.file(FEEDBACK).join("judgemessage.txt")).unwrap_or_default();
        said.retain(|sought| whole.contains(sought));
    }
    Ruling { verdict, message, matched_messages: said }
}

/// testlib's `_pc(n)` exits with n, even 0, so only its words tell it from other verdicts.
fn is_partial_credit(code: i32, stderr: &[u8]) -> bool {
    let said = String::from_utf8_lossy(stderr);
    // A verdict may quote the solution's output, which proves nothing.
    let quotes = said.starts_with("ok ") && code == 0 || said.starts_with("FAIL ");
    !quotes && (said.contains("partially correct (") || code == 7 && said.contains("points "))
}

/// Full marks are not known here, so only a multiplier of 1 stands for them.
fn partial_score(score: &[u8], multiplier: &[u8]) -> Option<String> {
    let [score, multiplier] = [score, multiplier].map(preview::message);
    if !score.is_empty() {
        return Some(format!("scored {score}"));
    }
    (!multiplier.is_empty() && multiplier.parse() != Ok(1.0))
        .then(|| format!("scored {multiplier} of full marks"))
}

/// A missing file is an empty one.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    bytes
}

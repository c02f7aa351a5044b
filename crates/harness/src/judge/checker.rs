//! Calling a checker, and gathering what a checker or an interactor has said.

use std::cell::LazyCell;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Judge;
use super::verdict::protocol::{self, Feedback, Reply, Ruling};
use crate::model::score::Marks;
use crate::model::{Case, Helper, Protocol, Run, Verdict};
use crate::programs::Executable;
use crate::sys::process::Command;
use crate::sys::{Worker, files, text};

const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "nextpass.in";
/// What no checker that looks at the output accepts both of.
const NONSENSE: [&str; 2] = ["", "?! no #answer* to (any) problem -\n"];

pub fn check(
    judge: &Judge,
    worker: &mut Worker,
    checker: &Executable,
    case: &Case,
    output: &Path,
) -> Result<Ruling> {
    let ruling = ask(judge, worker, checker, case, output)?;
    let is_void = ruling.verdict == Verdict::Accepted
        && needs_proof(judge, case, output)?
        && accepts_nonsense(judge, worker, checker, case)?;
    Ok(if is_void { protocol::of_a_checker_that_accepts_anything() } else { ruling })
}

/// Under testlib any program that exits with 0 says yes, even a script that is only called `check`.
/// What an interactor hands on is not the solution's to choose.
fn needs_proof(judge: &Judge, case: &Case, output: &Path) -> Result<bool> {
    if judge.rules.protocol != Protocol::Testlib
        || judge.task.is_interactive()
        || judge.checker_has_rejected.load(Relaxed)
    {
        return Ok(false);
    }
    let differs = |answer| Ok(judge.difference(case, answer, output)?.is_some());
    case.answer.as_deref().map_or(Ok(true), differs)
}

fn accepts_nonsense(
    judge: &Judge,
    worker: &mut Worker,
    checker: &Executable,
    case: &Case,
) -> Result<bool> {
    let output = worker.file("nonsense");
    for nonsense in NONSENSE {
        files::recreate(&output)?.write_all(nonsense.as_bytes())?;
        if ask(judge, worker, checker, case, &output)?.verdict != Verdict::Accepted {
            judge.checker_has_rejected.store(true, Relaxed);
            return Ok(false);
        }
    }
    Ok(true)
}

fn ask(
    judge: &Judge,
    worker: &mut Worker,
    checker: &Executable,
    case: &Case,
    output: &Path,
) -> Result<Ruling> {
    let [input, answer] = &copies(judge, worker, case)?;
    let (command, stdin) = match judge.rules.protocol {
        Protocol::Testlib => (checker.command.clone().args([input, output, answer]), None),
        Protocol::Cms => (checker.command.clone().args([input, answer, output]), None),
        Protocol::Kattis => (
            kattis_command(judge, worker, checker, case, input, answer)?,
            Some(files::open(output)?),
        ),
    };
    let run = worker.run(command, judge.rules.helper_limits(), stdin, "checker-stdout")?;
    Ok(ruling(judge, worker, Helper::Checker, checker, case, run))
}

/// Copies of the input and the answer, which is empty if the case has none. A helper that is called
/// by the wrong protocol may write where it should read, and must not reach the case itself.
pub fn copies(judge: &Judge, worker: &Worker, case: &Case) -> Result<[PathBuf; 2]> {
    let copies = ["case-input", "case-answer"].map(|name| worker.file(name));
    for (original, copy) in [Some(&case.input), case.answer.as_ref()].into_iter().zip(&copies) {
        let mut copy = files::recreate(copy)?;
        if let Some(original) = original {
            text::copy(original, judge.rules.check_for(case)?.is_literal(), &mut copy)?;
        }
    }
    Ok(copies)
}

/// Takes the input that a Kattis checker has left for another pass, if it has.
pub fn next_pass(worker: &Worker) -> Result<Option<PathBuf>> {
    let (left, taken) = (worker.file(FEEDBACK).join(NEXT_PASS), worker.file("next-pass"));
    left.is_file().then(|| files::move_over(&left, &taken).map(|()| taken)).transpose()
}

pub fn kattis_command(
    judge: &Judge,
    worker: &Worker,
    helper: &Executable,
    case: &Case,
    input: &Path,
    answer: &Path,
) -> Result<Command> {
    let feedback = worker.file(FEEDBACK);
    if judge.pass == 1 {
        let _ = fs::remove_dir_all(&feedback);
    }
    files::create_dir(&feedback)?;
    Ok(helper.command.clone().args([input, answer, &feedback]).args(&case.flags))
}

pub fn ruling(
    judge: &Judge,
    worker: &Worker,
    role: Helper,
    helper: &Executable,
    case: &Case,
    run: Run,
) -> Ruling {
    let feedback = match judge.rules.protocol {
        Protocol::Kattis => read_feedback(&worker.file(FEEDBACK), &judge.sought_messages),
        _ => Feedback::default(),
    };
    // What follows an interactor is the checker's to score.
    let marks = match role {
        Helper::Interactor if judge.task.checker().is_some() => Marks::Unstated,
        _ => judge.rules.scoring.marks(&case.name),
    };
    let reply = Reply {
        stdout: start_of(&run.output),
        run,
        feedback,
        marks,
        is_last_pass: judge.pass >= judge.rules.passes,
    };
    protocol::ruling(judge.rules.protocol, role, helper, &judge.rules.helper_limits(), reply)
}

fn read_feedback(dir: &Path, sought: &[String]) -> Feedback {
    let message = dir.join("judgemessage.txt");
    let whole = LazyCell::new(|| text::read(&message).unwrap_or_default());
    Feedback {
        message: start_of(&message),
        error: start_of(&dir.join("judgeerror.txt")),
        score: start_of(&dir.join("score.txt")),
        score_multiplier: start_of(&dir.join("score_multiplier.txt")),
        asks_for_another_pass: dir.join(NEXT_PASS).exists(),
        matched_messages: sought.iter().filter(|sought| whole.contains(*sought)).cloned().collect(),
    }
}

/// A missing file is an empty one.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    bytes
}

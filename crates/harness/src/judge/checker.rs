//! Calling a checker, and gathering what a checker or an interactor has said.

use std::cell::LazyCell;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Judge;
use super::score_line::{self, Listener};
use super::verdict::protocol::{self, Feedback, Reply, Ruling};
use crate::model::score::Marks;
use crate::model::{Case, Helper, Protocol, Run, Verdict};
use crate::programs::Executable;
use crate::sys::process::{self, Command, Streams};
use crate::sys::{Worker, files, text};

const FEEDBACK: &str = "feedback/";
const MESSAGE: &str = "judgemessage.txt";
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
    let mut ruling = ask(judge, worker, checker, case, output)?;
    if ruling.lacks_a_yardstick && case.answer.is_some() && !judge.task.is_interactive() {
        let (answer, as_output) = (&copies(judge, worker, case)?[1], worker.file("yardstick"));
        files::move_over(answer, &as_output)?;
        ruling = ruling.measured_by(&ask(judge, worker, checker, case, &as_output)?);
    }
    let is_void = ruling.verdict == Verdict::Accepted
        && needs_proof(judge, case, output)?
        && accepts_nonsense(judge, worker, checker, case)?;
    Ok(if is_void {
        protocol::of_a_checker_that_accepts_anything(judge.rules.protocol)
    } else {
        ruling
    })
}

/// Under testlib any program that exits with 0 says yes, even a script that is only called `check`.
/// What an interactor hands on is not the solution's to choose.
fn needs_proof(judge: &Judge, case: &Case, output: &Path) -> Result<bool> {
    if !judge.rules.protocol.accepts_by_exit_0()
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
    let mut call = |protocol| call(judge, worker, checker, protocol, case, output);
    let ruling = call(judge.rules.protocol)?;
    let is_heuristic = judge.rules.scoring.marks(&case.name) == Marks::Heuristic;
    if is_heuristic && ruling.is_atcoders_usage { call(Protocol::Atcoder) } else { Ok(ruling) }
}

fn call(
    judge: &Judge,
    worker: &mut Worker,
    checker: &Executable,
    protocol: Protocol,
    case: &Case,
    output: &Path,
) -> Result<Ruling> {
    let [input, answer] = &copies(judge, worker, case)?;
    let command = match protocol {
        Protocol::Testlib => checker.command.clone().args([input, output, answer]),
        Protocol::Cms => checker.command.clone().args([input, answer, output]),
        Protocol::Cph | Protocol::Atcoder => checker.command.clone().args([input, output]),
        Protocol::Kattis => kattis_command(judge, worker, checker, case, input, answer)?,
    };
    let stdin = if protocol == Protocol::Kattis { output } else { process::NULL_DEVICE.as_ref() };
    let stdout = worker.file("checker-stdout");
    let (listener, streams) =
        Listener::on(judge, Streams::new(files::open(stdin)?, files::reuse(&stdout)?))?;
    worker.start(command, judge.rules.helper_limits(), streams)?;
    let run = Run { output: stdout, ..worker.finish()? };
    let reply = reply(judge, worker, Helper::Checker, case, run, listener)?;
    Ok(protocol::ruling(protocol, Helper::Checker, checker, &judge.rules.helper_limits(), reply))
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

pub fn reply(
    judge: &Judge,
    worker: &Worker,
    role: Helper,
    case: &Case,
    mut run: Run,
    listener: Listener,
) -> Result<Reply> {
    let feedback = match judge.rules.protocol {
        Protocol::Kattis => read_feedback(&worker.file(FEEDBACK), &judge.sought_messages),
        _ => Feedback::default(),
    };
    // What follows an interactor is the checker's to score.
    let marks = match role {
        Helper::Interactor if judge.task.checker().is_some() => Marks::Unstated,
        _ => judge.rules.scoring.marks(&case.name),
    };
    let on_stderr = listener.finish(&mut run)?;
    let message =
        (judge.rules.protocol == Protocol::Kattis).then(|| worker.file(FEEDBACK).join(MESSAGE));
    let in_message = || score_line::in_file(&message?);
    Ok(Reply {
        stdout: start_of(&run.output),
        score_line: score_line::in_file(&run.output).or(on_stderr).or_else(in_message),
        run,
        feedback,
        marks,
        scale: judge.rules.checker_points,
        is_last_pass: judge.pass >= judge.rules.passes,
    })
}

fn read_feedback(dir: &Path, sought: &[String]) -> Feedback {
    let message = dir.join(MESSAGE);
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

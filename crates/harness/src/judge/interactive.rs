//! Judging a dialogue between a solution and an interactor.
//!
//! Both talk through us, and neither sees end-of-file or a broken pipe until we allow it. So the
//! question is never who exited first, which is a race, but whether the interactor had ruled
//! before it was told that the solution was gone.

use super::outcome::says;
use super::{Judge, OUTPUT, Outcome, Verdict, checker};
use crate::build::Program;
use crate::cancel::Cancel;
use crate::cases::Case;
use crate::problem::{Helper, Protocol};
use crate::process::{Exit, Limit, Limits, Run, Streams};
use crate::styled::{Line, Role};
use crate::worker::Worker;
use crate::{files, preview};
use anyhow::Result;
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::sync::Mutex;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

/// How long an interactor that is not seen to wait for input gets, to rule on what it has.
const LAST_WORD: Duration = Duration::from_millis(500);
const KEPT_BYTES: usize = 4096;
const SHOWN_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

/// The end of what was said, byte by byte.
type Dialogue = Mutex<VecDeque<(Speaker, u8)>>;

struct Ending {
    solution: Run,
    interactor: Run,
    /// Whether the interactor ended without having seen end-of-file from a failed solution.
    unprompted: bool,
}

pub fn judge(
    judge: &Judge,
    worker: &mut Worker,
    program: &Program,
    interactor: &Program,
    case: &Case,
) -> Result<Outcome> {
    let [input, answer] = checker::copies(judge, worker, case)?;
    // A testlib interactor writes here what a checker then reads.
    let output = worker.file(OUTPUT);
    files::recreate(&output)?;
    let is_kattis = judge.settings.protocol == Some(Protocol::Kattis);
    let command = match is_kattis {
        true => checker::kattis_command(worker, interactor, case, &input, &answer)?,
        false => interactor.command.clone().args([&input, &output, &answer]),
    };

    let mut partner = judge.session.worker()?;
    let (solution_reads, to_solution) = io::pipe()?;
    let (from_solution, solution_writes) = io::pipe()?;
    let (interactor_reads, to_interactor) = io::pipe()?;
    let (from_interactor, interactor_writes) = io::pipe()?;
    let patient =
        Limits { wall: judge.helper_limits.wall + judge.limits.wall, ..judge.helper_limits };
    partner.start(command, patient, Streams::new(interactor_reads, interactor_writes))?;
    worker.start(
        program.command.clone(),
        judge.limits,
        Streams::new(solution_reads, solution_writes),
    )?;
    let dialogue = Dialogue::default();
    let stop = worker.cancel.child();
    let (ending, printed) = thread::scope(|scope| {
        let asked = scope.spawn(|| {
            relay(
                Speaker::Solution,
                from_solution,
                to_interactor,
                &dialogue,
                judge.limits.output,
                &stop,
            )
        });
        let told = scope.spawn(|| {
            relay(Speaker::Interactor, from_interactor, to_solution, &dialogue, u64::MAX, &stop)
        });
        converse(worker, &mut partner, is_kattis, &stop, asked, told)
    })?;
    worker.cancel.check()?;

    let Ending { mut solution, interactor: interactor_run, unprompted } = ending;
    if printed > judge.limits.output {
        solution.exceeded = Some(Limit::Output);
    }
    let deadlocked = solution.exceeded == Some(Limit::Wall);
    let mut outcome = Outcome::of(solution, program, &judge.limits);
    // An exception at the end-of-file from a failed solution is no fault of the interactor.
    let is_excused = !unprompted && says(&interactor_run, &interactor.crashed);
    let ruling =
        checker::ruling(judge, worker, Helper::Interactor, interactor, interactor_run, &[]);
    outcome = match (ruling.0, outcome.verdict) {
        (Verdict::JudgeError, _) if !is_excused => outcome.ruled(ruling),
        (Verdict::WrongAnswer, _) if unprompted => outcome.ruled(ruling),
        (Verdict::Accepted, Verdict::Unchecked) => {
            match judge.checker.as_ref().filter(|_| !is_kattis) {
                Some(checker) => outcome.ruled(checker::check(judge, worker, checker, case)?),
                None if !is_kattis && is_left_unjudged(judge, case, &output)? => outcome.ruled((
                    Verdict::Accepted,
                    "no checker reads TOUT, which is not the answer".into(),
                )),
                None => outcome.ruled(ruling),
            }
        }
        _ if deadlocked => {
            Outcome { reason: outcome.reason + "; flush the output after each line", ..outcome }
        }
        _ => outcome,
    };
    if outcome.verdict != Verdict::Accepted {
        outcome.evidence = preview::section("end of the dialogue", &transcript(dialogue));
    }
    Ok(outcome)
}

/// Some testlib interactors leave the verdict to a checker, which the user may have forgotten.
fn is_left_unjudged(judge: &Judge, case: &Case, output: &Path) -> Result<bool> {
    let is_written = |path: &&Path| path.metadata().is_ok_and(|file| file.len() > 0);
    let both = case.answer.as_deref().filter(is_written).zip(Some(output).filter(is_written));
    both.map_or(Ok(false), |(answer, output)| Ok(judge.difference(case, answer, output)?.is_some()))
}

/// Waits for both to end. Also returns how much the solution printed.
fn converse(
    worker: &mut Worker,
    partner: &mut Worker,
    is_kattis: bool,
    stop_solution: &Cancel,
    asked: ScopedJoinHandle<(PipeWriter, u64)>,
    told: ScopedJoinHandle<(PipeWriter, u64)>,
) -> Result<(Ending, u64)> {
    let cancel = worker.cancel.clone();
    let awaits_input = partner.monitor.idleness();
    thread::scope(|scope| {
        let interactor = scope.spawn(|| {
            let run = partner.monitor.finish(&cancel);
            let accepts = Exit::Code(if is_kattis { 42 } else { 0 });
            if !run.as_ref().is_ok_and(|run| run.exit == accepts) {
                stop_solution.cancel();
            }
            // Only now does the solution see end-of-file.
            drop(told.join());
            run
        });
        let solution = worker.monitor.finish(stop_solution);
        let (to_interactor, printed) = asked.join().expect("a relay does not panic");
        let succeeded = solution.as_ref().is_ok_and(Run::succeeded);
        let deadline = Instant::now() + LAST_WORD;
        let mut idle_looks = 0;
        while !succeeded && !interactor.is_finished() && idle_looks < 3 && Instant::now() < deadline
        {
            idle_looks = if awaits_input() { idle_looks + 1 } else { 0 };
            thread::sleep(Duration::from_millis(1));
        }
        let unprompted = succeeded || interactor.is_finished();
        drop(to_interactor);
        let interactor = interactor.join().expect("waiting does not panic")?;
        Ok((Ending { solution: solution?, interactor, unprompted }, printed))
    })
}

/// Copies until the speaker ends, and then hands back the listener's pipe, still open.
fn relay(
    speaker: Speaker,
    mut from: PipeReader,
    mut to: PipeWriter,
    dialogue: &Dialogue,
    limit: u64,
    stop: &Cancel,
) -> (PipeWriter, u64) {
    let mut chunk = vec![0; 64 << 10];
    let mut total = 0;
    while let Ok(count @ 1..) = from.read(&mut chunk) {
        let mut kept = dialogue.lock().unwrap();
        kept.extend(
            chunk[count.saturating_sub(KEPT_BYTES)..count].iter().map(|&byte| (speaker, byte)),
        );
        let excess = kept.len().saturating_sub(KEPT_BYTES);
        kept.drain(..excess);
        drop(kept);
        total += count as u64;
        if total > limit {
            stop.cancel();
        }
        // A listener that has gone must not break the speaker's pipe.
        let _ = to.write_all(&chunk[..count]);
    }
    (to, total)
}

fn transcript(dialogue: Dialogue) -> Vec<Line> {
    let said = Vec::from(dialogue.into_inner().unwrap());
    let utterances: Vec<_> = said.chunk_by(|a, b| a.0 == b.0 && a.1 != b'\n').collect();
    let line = |utterance: &&[(Speaker, u8)]| {
        let label = match utterance[0].0 {
            Speaker::Solution => Line::new(Role::Command, "solution   > "),
            Speaker::Interactor => Line::new(Role::Caution, "interactor > "),
        };
        let bytes: Vec<u8> = utterance.iter().map(|&(_, byte)| byte).collect();
        label.join(&preview::head(&bytes, 1).pop().unwrap_or_default())
    };
    utterances[utterances.len().saturating_sub(SHOWN_LINES)..].iter().map(line).collect()
}

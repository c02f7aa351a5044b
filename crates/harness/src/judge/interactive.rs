//! Judging a dialogue between a solution and an interactor.
//!
//! Both talk through us, and neither sees end-of-file or a broken pipe until we allow it. So the
//! question is never who exited first, which is a race, but whether the interactor had ruled
//! before it was told that the solution was gone.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::sync::Mutex;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::score_line::Listener;
use super::verdict::dialogue::{Ending, of_dialogue};
use super::verdict::protocol;
use super::{Judge, OUTPUT, after_a_mishap, checker, verdict};
use crate::model::styled::{Line, Role};
use crate::model::{Case, Exit, Helper, Limit, Outcome, Protocol, Run, Verdict, preview};
use crate::programs::Executable;
use crate::sys::cancel::Cancel;
use crate::sys::process::Streams;
use crate::sys::{Worker, files, process};

/// How long an interactor that is not seen to wait for input gets, to rule on what it has.
const LAST_WORD: Duration = Duration::from_millis(500);
/// A write that takes this long has met a full pipe that nobody is reading.
const JAM: Duration = Duration::from_millis(500);
const QUICK_REPLY: Duration = Duration::from_micros(100);
const KEPT_BYTES: usize = 4096;
const SHOWN_LINES: usize = 12;
const NO_CHECKER: &str = "the interactor wrote a result for a checker, and there is none; \
    add a program called `check`, or give --checker FILE";

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

/// The end of what was said, byte by byte.
type Dialogue = Mutex<VecDeque<(Speaker, u8)>>;

struct Ended {
    solution: Result<Run>,
    interactor: Run,
    /// By the solution, in bytes.
    printed: u64,
    ending: Ending,
}

/// One direction of the dialogue, once its speaker has ended.
struct Relayed {
    /// Still open, so that the listener has not yet seen end-of-file.
    listener: PipeWriter,
    bytes: u64,
    jammed: bool,
}

pub fn judge(
    judge: &Judge,
    worker: &mut Worker,
    program: &Executable,
    interactor: &Executable,
    case: &Case,
) -> Result<Outcome> {
    let [input, answer] = checker::copies(judge, worker, case)?;
    // A testlib interactor writes here what a checker then reads.
    let output = worker.file(OUTPUT);
    files::recreate(&output)?;
    let is_kattis = judge.rules.protocol == Protocol::Kattis;
    let command = match is_kattis {
        true => checker::kattis_command(judge, worker, interactor, case, &input, &answer)?,
        false => interactor.command.clone().args([&input, &output, &answer]),
    };

    let mut partner = judge.machine.worker()?;
    let (solution_reads, to_solution) = io::pipe()?;
    let (from_solution, solution_writes) = io::pipe()?;
    let (interactor_reads, to_interactor) = io::pipe()?;
    let (from_interactor, interactor_writes) = io::pipe()?;
    let mut patient = judge.rules.helper_limits();
    patient.wall += judge.limits.wall;

    let (listener, streams) =
        Listener::on(judge, Streams::new(interactor_reads, interactor_writes))?;
    partner.start(command, patient, streams)?;
    let streams = Streams::new(solution_reads, solution_writes);
    if let Err(error) = worker.start(program.command.clone(), judge.limits, streams) {
        return after_a_mishap(error, &output);
    }
    let dialogue = Dialogue::default();
    let stop = worker.cancel.child();
    let Ended { solution, interactor: reply, printed, mut ending } = thread::scope(|scope| {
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

    let mut solution = match solution {
        Ok(run) => run,
        Err(error) => return after_a_mishap(error, &output),
    };
    solution.output = output;
    if printed > judge.limits.output {
        solution.exceeded = Some(Limit::Output);
    }
    ending.is_deadlocked = solution.exceeded == Some(Limit::Wall);
    let reply = checker::reply(judge, worker, Helper::Interactor, case, reply, listener)?;
    ending.interactor_crashed = reply.run.stderr_has(interactor.crashed.as_deref());
    let solution = verdict::of_run(solution, program, &judge.limits);
    let ruling = protocol::ruling(
        judge.rules.protocol,
        Helper::Interactor,
        interactor,
        &judge.rules.helper_limits(),
        reply,
    );
    let mut outcome = match (of_dialogue(solution, ruling, &ending), judge.task.checker()) {
        (Err(failure), _) => *failure,
        (Ok((run, ruling)), _) if is_kattis => ruling.on(run),
        (Ok((run, _)), Some(checker)) => {
            checker::check(judge, worker, checker, case, &run.output)?.on(run)
        }
        (Ok((run, ruling)), None) if ruling.has_a_score() => ruling.on(run),
        (Ok((run, _)), None) if is_left_unjudged(judge, case, &run.output)? => {
            verdict::unchecked(run, NO_CHECKER)
        }
        (Ok((run, ruling)), None) => ruling.on(run),
    };
    if outcome.verdict != Verdict::Accepted {
        outcome.evidence = preview::section("end of the dialogue", &transcript(dialogue));
    }
    Ok(outcome)
}

/// Many testlib interactors pass any well-formed dialogue, and write a result for a checker. With
/// no checker, that result is right only if it is the case's answer.
fn is_left_unjudged(judge: &Judge, case: &Case, result: &Path) -> Result<bool> {
    let is_written = !checker::start_of(result).is_empty();
    Ok(match &case.answer {
        Some(answer) if is_written => judge.difference(case, answer, result)?.is_some(),
        _ => is_written,
    })
}

/// Waits for both to end.
fn converse(
    worker: &mut Worker,
    partner: &mut Worker,
    is_kattis: bool,
    stop_solution: &Cancel,
    asked: ScopedJoinHandle<Relayed>,
    told: ScopedJoinHandle<Relayed>,
) -> Result<Ended> {
    let cancel = worker.cancel.clone();
    let awaits_input = partner.monitor()?.idleness();
    thread::scope(|scope| {
        let interactor = scope.spawn(|| {
            let run = partner.monitor().and_then(|monitor| monitor.finish(&cancel));
            let accepts = Exit::Code(if is_kattis { 42 } else { 0 });
            if !run.as_ref().is_ok_and(|run| run.exit == accepts) {
                stop_solution.cancel();
            }
            // Only now does the solution see end-of-file.
            let jammed = told.join().expect("a relay does not panic").jammed;
            run.map(|run| (run, jammed))
        });
        let solution = worker.monitor().and_then(|monitor| monitor.finish(stop_solution));
        let Relayed { listener: to_interactor, bytes: printed, .. } =
            asked.join().expect("a relay does not panic");
        let succeeded = solution.as_ref().is_ok_and(Run::succeeded);
        let deadline = Instant::now() + LAST_WORD;
        let mut idle_looks = 0;
        while !succeeded && !interactor.is_finished() && idle_looks < 3 && Instant::now() < deadline
        {
            idle_looks = if awaits_input() { idle_looks + 1 } else { 0 };
            thread::sleep(Duration::from_millis(1));
        }
        let is_unprompted = succeeded || interactor.is_finished();
        drop(to_interactor);
        let (interactor, is_jammed) = interactor.join().expect("waiting does not panic")?;
        let ending = Ending { is_unprompted, is_jammed, ..Ending::default() };
        Ok(Ended { solution, interactor, printed, ending })
    })
}

/// Copies until the speaker ends.
fn relay(
    speaker: Speaker,
    mut from: PipeReader,
    mut to: PipeWriter,
    dialogue: &Dialogue,
    limit: u64,
    stop: &Cancel,
) -> Relayed {
    let mut chunk = vec![0; 64 << 10];
    let (mut total, mut jammed) = (0, false);
    while let Ok(count @ 1..) = from.read(&mut chunk) {
        // What a solution babbles at end-of-file would push out the lines that it was ruled on.
        if speaker == Speaker::Interactor || !stop.is_cancelled() {
            let mut kept = dialogue.lock().unwrap();
            let last = &chunk[count.saturating_sub(KEPT_BYTES)..count];
            kept.extend(last.iter().map(|&byte| (speaker, byte)));
            let excess = kept.len().saturating_sub(KEPT_BYTES);
            kept.drain(..excess);
        }
        total += count as u64;
        if total > limit {
            stop.cancel();
        }
        // A listener that has gone must not break the speaker's pipe.
        let started = Instant::now();
        jammed |= to.write_all(&chunk[..count]).is_err() && started.elapsed() > JAM;
        process::linger_on(&from, QUICK_REPLY);
    }
    Relayed { listener: to, bytes: total, jammed }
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

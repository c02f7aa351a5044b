//! Storing one case that the user gives.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::formats::cases::{self, Refusal, Store};
use crate::judge::{Judge, Validator};
use crate::model::event::Event;
use crate::model::{Case, Problem, Program, Verdict};
use crate::programs::Builder;
use crate::sys::process::NULL_DEVICE;
use crate::sys::{files, guess_mark, shell, text};
use crate::tools::author::{self, Author};
use crate::tools::case_batch;
use crate::tools::engine::Reference;
use crate::tools::inputs::finds;

/// A terminal silently drops whatever is typed past this on one line.
const LONGEST_TYPED_LINE: usize = 4095;

/// Where a text is a path, `-` is stdin; and so is none, if the text is needed.
pub struct NewCase<'a> {
    pub name: Option<&'a str>,
    pub input: Option<&'a Path>,
    pub answer: Option<&'a Path>,
    pub answered_by: Option<Program>,
    pub replaces: bool,
}

pub fn add(builder: &Builder, problem: &Problem, new: &NewCase) -> Result<Case> {
    check_addable(problem, new.name, new.replaces)?;
    let takes_answer = new.answered_by.is_none()
        && (new.answer.is_some() || problem.rules.task.programs().next().is_none());
    let is_stdin = |source: Option<&Path>| source.is_none_or(|path| path == "-");
    let stdin_has_answer =
        io::stdin().is_terminal() || !is_stdin(new.input) && new.answer.is_some();
    ensure!(
        !takes_answer || !is_stdin(new.answer) || stdin_has_answer,
        "the expected output is missing; give --output FILE, or --from with a right solution's name or file"
    );

    let (machine, inbox) = (builder.machine, builder.machine.scratch_dir()?);
    let input = receive(builder, new.input, "input", inbox.path())?;
    let is_marked = new.input.and_then(guess_mark::of).is_some();
    guess_mark::set(&input, is_marked || finds::was_guessed(machine, problem, &input)?)?;
    if let Some(objection) =
        Validator::build(builder, problem)?.objection(&mut *machine.worker()?, &input)?
    {
        let cause = text::lookalike_as_cause(&input)?;
        bail!("the validator rejects this input: {objection}{cause}");
    }
    let answer = match &new.answered_by {
        Some(solution) => Some(answer_from(
            builder,
            problem,
            solution,
            &problem.loose_case(new.name.unwrap_or_default(), &input),
        )?),
        None if takes_answer => {
            Some(receive(builder, new.answer, "expected output", inbox.path())?)
        }
        None => None,
    };

    let mut store = Store::open(problem, &machine.cancel)?;
    let name = new.name.map_or_else(|| store.next_name(), String::from);
    let case = store.add(&name, &input, answer.as_deref(), new.replaces).map_err(|error| {
        error
            .downcast_ref()
            .map(|refusal: &Refusal| anyhow!(refusal.with_remedy(problem)))
            .unwrap_or(error)
    })?;
    builder.events.emit(case_batch::stored(case.clone(), None));
    case_batch::warn_of_lookalikes(builder.events, &case)?;
    Ok(Case { flags: problem.rules.flags_for(&name).into(), ..case })
}

/// Refuses before the user has pasted anything or waited for anything.
pub fn check_addable(problem: &Problem, name: Option<&str>, force: bool) -> Result<()> {
    check_writable(problem)?;
    name.map_or(Ok(()), cases::check_name)?;
    // A kill may have left this very case half written, and a refusal must not leave it so.
    cases::mend(&problem.storage.dir)?;
    match problem.cases.iter().find(|case| Some(&*case.name) == name && !force) {
        Some(case) => bail!(Refusal::NameTaken(case.input.clone())),
        None => Ok(()),
    }
}

/// A jury's folder takes a shape and the cases that come of it, and nothing else.
pub fn check_hardenable(problem: &Problem) -> Result<()> {
    match &problem.findings.before_adding {
        _ if problem.storage.is_a_jurys => Ok(()),
        Some(why) => bail!("nothing is written into this package, because {why}"),
        None => check_writable(problem),
    }
}

fn check_writable(problem: &Problem) -> Result<()> {
    ensure!(
        !problem.is_read_only,
        "nothing is written into a problem package by this command; `{}` makes a copy to work on",
        shell::join(problem.invocation, ["import", "copy", &problem.target])
    );
    Ok(())
}

/// Copies a file, a pipe or a paste into `inbox`, since a pipe can be read only once.
pub fn receive(
    builder: &Builder,
    source: Option<&Path>,
    what: &str,
    inbox: &Path,
) -> Result<PathBuf> {
    let file = source.filter(|path| *path != "-").map(Path::to_path_buf);
    let is_typed = file.is_none() && io::stdin().is_terminal();
    if is_typed {
        builder.events.emit(Event::Asked(format!(
            "paste the {what}, then press {} on an empty line",
            shell::END_OF_INPUT
        )));
    }
    let copy = inbox.join(what);
    let mut sink = files::recreate(&copy)?;
    let copied = builder.machine.cancel.wait_for(move || match file {
        Some(path) => io::copy(&mut files::open(&path)?, &mut sink)
            .with_context(|| format!("cannot read {}", path.display())),
        None => Ok(io::copy(&mut io::stdin(), &mut sink)?),
    })??;
    let flag = if what == "input" { "--input" } else { "--output" };
    ensure!(
        copied > 0 || source.is_some(),
        "no {what} was given; for an empty one, use {flag} {NULL_DEVICE}"
    );
    if is_typed {
        let typed = files::read(&copy)?;
        ensure!(
            typed.split(|&byte| byte == b'\n').all(|line| line.len() < LONGEST_TYPED_LINE),
            "the terminal cuts a pasted line at {LONGEST_TYPED_LINE} characters; save the text, and use {flag} FILE"
        );
        files::replace(&copy, without_last_empty_lines(&typed))?;
    }
    Ok(copy)
}

/// People press Enter a few times to reach the empty line that they are asked for.
fn without_last_empty_lines(mut typed: &[u8]) -> &[u8] {
    while let Some(rest) = typed.strip_suffix(b"\r\n").or(typed.strip_suffix(b"\n"))
        && rest.ends_with(b"\n")
    {
        typed = rest;
    }
    typed
}

/// The answer is written beside the input.
fn answer_from(
    builder: &Builder,
    problem: &Problem,
    solution: &Program,
    case: &Case,
) -> Result<PathBuf> {
    author::check_eligible(problem, solution)?;
    let (judge, name) = (Judge::prepare(builder, problem)?, &solution.name);
    ensure!(
        !judge.task.is_interactive(),
        "an interactive solution has no answer to store; leave out --from"
    );
    let reference =
        Reference::required(solution, builder.solution(solution, &judge.limits)?.or_blame(name)?);
    // A case that is being replaced may have a wrong answer.
    let replaced = [case.name.clone(), format!("{}{}", problem.storage.prefix, case.name)];
    let others = problem
        .cases
        .iter()
        .filter(|other| !replaced.contains(&other.name))
        .chain(&problem.other_cases);
    if let Some(fault) = author::fault_on(&judge, &reference, others)? {
        bail!(
            "nothing was stored, because {fault}\nname a right solution with --from, or give the answer with --output"
        );
    }
    let answer = case.input.with_file_name("answer");
    let outcome =
        judge.answer(&mut *judge.machine.worker()?, &reference.executable, case, &answer)?;
    if outcome.verdict != Verdict::Accepted {
        let cause = text::lookalike_as_cause(&case.input)?;
        bail!("nothing was stored, because {name} got {}{}", outcome.complaint(), cause);
    }
    let answered = Case { answer: Some(answer.clone()), ..case.clone() };
    if let Some(doubt) = Author::build(builder, &judge, &reference)?.doubt(&answered)? {
        bail!("nothing was stored, because {doubt}");
    }
    builder.events.emit(Event::Shown {
        title: format!("{name} answers"),
        lines: text::preview(&answer, 20)?.lines,
    });
    Ok(answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paste_loses_only_the_empty_lines_at_its_end() {
        for (typed, kept) in
            [("a\n\nb \n\n\n", "a\n\nb \n"), ("a\r\n\r\n", "a\r\n"), ("a", "a"), ("\n", "\n")]
        {
            assert_eq!(without_last_empty_lines(typed.as_bytes()), kept.as_bytes());
        }
    }
}

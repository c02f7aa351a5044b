use super::Status;
use crate::cli;
use crate::cli::select;
use crate::cli::session::Session;
use crate::formats::cases::{self, Case, Refusal, Store};
use crate::formats::problem::Problem;
use crate::judge::trial::Trial;
use crate::judge::{Judge, Validator};
use crate::model::event::Event;
use crate::model::preview;
use crate::programs::Builder;
use crate::sys::{files, text};
use crate::tools::case_batch;
use anyhow::{Context, Result, bail, ensure};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// A terminal silently drops whatever is typed past this on one line.
const LONGEST_TYPED_LINE: usize = 4095;

pub fn add(session: &Session, arguments: &cli::Add) -> Result<Status> {
    let problem = select::load(session, &arguments.target, &arguments.options)?;
    let name = arguments.name.as_deref().map(|name| name.strip_suffix(".in").unwrap_or(name));
    check_addable(&problem, name, arguments.force)?;
    let from = arguments.from.as_deref().map(|wanted| problem.program(wanted)).transpose()?;
    let input_from_stdin = arguments.input.as_ref().is_none_or(|path| path == "-");
    let stdin_has_answer =
        io::stdin().is_terminal() || !input_from_stdin && arguments.output.is_some();
    let needs_answer = problem.roster.judges().next().is_none();
    let answer_from_stdin =
        from.is_none() && arguments.output.as_ref().map_or(needs_answer, |path| path == "-");
    ensure!(
        !answer_from_stdin || stdin_has_answer,
        "the expected output is missing; give --output FILE or --from SOLUTION"
    );

    let builder = Builder::new(session, arguments.options.debug)?;
    let (inbox, literal) = (session.scratch_dir()?, problem.settings.is_literal());
    let input = receive(session, arguments.input.as_deref(), "input", inbox.path())?;
    let validator = Validator::build(&builder, &problem, arguments.options.time_scale())?;
    if let Some(objection) = validator.objection(&mut *session.worker()?, &input)? {
        let cause = text::lookalike(&input)?.map(|found| format!("\nit has {found}; retype it"));
        bail!("the validator rejects this input: {objection}{}", cause.unwrap_or_default());
    }
    let answer = match from {
        Some(recipe) => {
            let judge = Judge::prepare(session, &builder, &problem, &arguments.options)?;
            let program = builder.solution(&recipe, &judge.limits)?.or_blame(&recipe.name)?;
            let flags = problem.settings.flags_for(name.unwrap_or_default());
            let case = Case { input: input.clone(), flags, ..Case::default() };
            Some(answer_from(&judge, &recipe.name, &program, &case, inbox.path())?)
        }
        None if arguments.output.is_none() && !needs_answer => None,
        None => {
            Some(receive(session, arguments.output.as_deref(), "expected output", inbox.path())?)
        }
    };

    let mut store = Store::open(&problem.dir, literal, session.cancel())?;
    let name = name.map_or_else(|| store.next_name(), String::from);
    let mut case = store.add(&name, &input, answer.as_deref(), arguments.force)?;
    drop(store);
    announce(session, &case);
    case_batch::warn_of_lookalikes(session, &case)?;

    case.flags = problem.settings.flags_for(&case.name);
    if let Err(error) = judge_main(session, &builder, &problem, &arguments.options, case) {
        session.warn(format!("the case is stored, but was not judged: {error:#}"));
    }
    Ok(Status::Passed)
}

/// Refuses before the user has pasted anything or waited for anything.
pub fn check_addable(problem: &Problem, name: Option<&str>, force: bool) -> Result<()> {
    ensure!(
        problem.package.is_none(),
        "nothing is written into a problem package; `import` it, and add to that"
    );
    name.map_or(Ok(()), cases::check_name)?;
    // A kill may have left this very case half written, and a refusal must not leave it so.
    cases::mend(&problem.dir)?;
    match problem.cases().iter().find(|case| Some(&*case.name) == name && !force) {
        Some(case) => bail!(Refusal::NameTaken(case.input.clone())),
        None => Ok(()),
    }
}

pub fn announce(session: &Session, case: &Case) {
    let answer = case
        .answer
        .as_ref()
        .map(|answer| format!(" and {}", files::name(answer)))
        .unwrap_or_default();
    session.note(format!("stored {}{answer}", files::shown(&case.input)));
}

/// Copies a file, a pipe or a paste into `inbox`, since a pipe can be read only once.
fn receive(session: &Session, source: Option<&Path>, what: &str, inbox: &Path) -> Result<PathBuf> {
    let file = source.filter(|path| *path != "-").map(Path::to_path_buf);
    let is_typed = file.is_none() && io::stdin().is_terminal();
    if is_typed {
        session.emit(Event::Asked(format!("paste the {what}, then press Ctrl-D on an empty line")));
    }
    let copy = inbox.join(what);
    let mut sink = files::recreate(&copy)?;
    let copied = session.cancel().wait_for(move || match file {
        Some(path) => io::copy(&mut files::open(&path)?, &mut sink)
            .with_context(|| format!("cannot read {}", path.display())),
        None => Ok(io::copy(&mut io::stdin(), &mut sink)?),
    })??;
    let flag = if what == "input" { "--input" } else { "--output" };
    ensure!(
        copied > 0 || source.is_some(),
        "no {what} was given; for an empty one, use {flag} /dev/null"
    );
    if is_typed
        && files::read(&copy)?
            .split(|&byte| byte == b'\n')
            .any(|line| line.len() >= LONGEST_TYPED_LINE)
    {
        bail!(
            "the terminal cuts a pasted line at {LONGEST_TYPED_LINE} characters; save the text, and use {flag} FILE"
        );
    }
    Ok(copy)
}

fn answer_from(
    judge: &Judge,
    name: &str,
    program: &crate::programs::Executable,
    case: &Case,
    inbox: &Path,
) -> Result<PathBuf> {
    ensure!(
        judge.interactor.is_none(),
        "an interactive solution has no answer to store; leave out --from"
    );
    let answer = inbox.join("answer");
    if let Some(outcome) =
        judge.take_answer(&mut *judge.session.worker()?, program, case, &answer)?
    {
        let cause = text::lookalike(&case.input)?
            .map(|found| format!("\nthe input has {found}; retype it"));
        bail!(
            "nothing was stored, because {name} got {}{}",
            outcome.complaint(),
            cause.unwrap_or_default()
        );
    }
    judge
        .session
        .emit(Event::Answered { solution: name.into(), lines: preview::file(&answer, 20)?.lines });
    Ok(answer)
}

fn judge_main(
    session: &Session,
    builder: &Builder,
    problem: &Problem,
    options: &cli::Options,
    case: Case,
) -> Result<()> {
    let Some(main) = problem.default_solutions().into_iter().next() else { return Ok(()) };
    let trial = Trial::new(session, builder, problem, options)?;
    let built = builder.solution(&main, &trial.judge.limits)?;
    trial.judge_solution(&main, &built, &[case]).map(drop)
}

//! `stress` and `shrink`, which both end in a counterexample.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use crate::cli::context::Context;
use crate::cli::options::Constraints;
use crate::cli::{self, select};
use crate::formats::lookup;
use crate::model::stress::SearchStart;
use crate::model::{Case, Event, Problem, Program, Status};
use crate::sys::files::{self, RealPath};
use crate::sys::{shell, text};
use crate::tools;
use crate::tools::author::Author;
use crate::tools::diagnose::{self, Failed};
use crate::tools::inputs::{Generator, InputSource, Need};
use crate::tools::stress::{self, Bounds, Finding, Tester};

const SEARCH_TIME: Duration = Duration::from_secs(10);

/// What the two commands share.
struct Session<'a> {
    context: &'a Context<'a>,
    suspect: &'a cli::Suspect,
    constraints: &'a Constraints,
    solution: Program,
    references: Vec<Program>,
    tester: Tester<'a>,
    /// The reference, if its answer is to be stored.
    author: Option<Author<'a>>,
    /// Whether `stress --where` would work, as it does not with a generator or changed samples.
    can_be_narrowed: bool,
}

pub fn stress(context: &Context, arguments: &cli::Stress) -> Result<Status> {
    let suspect = &arguments.suspect;
    let problem = context.load_with_statement(
        &arguments.target,
        suspect.solution.as_deref(),
        &arguments.constraints,
    )?;
    let generator =
        arguments.generator.as_deref().map(|typed| generator(&problem, typed)).transpose()?;
    let Some(mut session) = Session::start(context, &problem, suspect, &arguments.constraints)?
    else {
        return Ok(Status::Failed);
    };
    let (builder, tester) = (context.builder, &session.tester);
    let source = match generator {
        Some((program, words)) => {
            InputSource::Generator(Generator::build(builder, &problem, &program, &words)?.into())
        }
        None => InputSource::choose_readable(builder, &problem, Need::Random, &|source| {
            stress::can_read(tester, source)
        })?,
    };
    source.announce(context.events, &problem)?;
    let (seed, iterations) =
        (super::seed_or_new(arguments.seed), arguments.iterations.map(usize::from));
    context.events.emit(Event::SearchStarted(SearchStart {
        problem: problem.name.clone(),
        solution: session.solution.name.clone(),
        references: session.references.iter().map(|reference| reference.name.clone()).collect(),
        is_interactive: problem.rules.task.is_interactive(),
        seed,
    }));
    let time = arguments.time.or(iterations.is_none().then_some(SEARCH_TIME));
    let bounds = Bounds { first_seed: seed, iterations, time, cut_off: None };
    let Some((finding, inputs)) =
        stress::stress(builder, tester, &source, &bounds, suspect.shrink_time)?
    else {
        return Ok(Status::Passed);
    };
    let flags = [
        ("--gen", arguments.generator.as_ref().map(|typed| typed.display().to_string())),
        ("--seed", Some(seed.to_string())),
        (
            "--iterations",
            iterations.or(arguments.time.map(|_| inputs)).map(|count| count.to_string()),
        ),
    ];
    let flags = flags.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
    session.can_be_narrowed = matches!(source, InputSource::Known(_) | InputSource::Guessed(_));
    session.conclude(
        &finding,
        Some(&source),
        session.rerun("stress", flags),
        format!("stress-{seed}"),
    )
}

pub fn shrink(context: &Context, arguments: &cli::Shrink) -> Result<Status> {
    let suspect = &arguments.suspect;
    let problem = context.load_with_statement(
        &arguments.target,
        suspect.solution.as_deref(),
        &arguments.constraints,
    )?;
    let (case, flag) = match (&arguments.case, &arguments.input) {
        (Some(name), _) => (select::one_case(&problem, name)?, ("--case", name.clone())),
        (None, path) => {
            let path = path.clone().unwrap_or_default();
            (
                problem.loose_case(&files::stem(&path), &path),
                ("--input", path.display().to_string()),
            )
        }
    };
    let Some(mut session) = Session::start(context, &problem, suspect, &arguments.constraints)?
    else {
        return Ok(Status::Failed);
    };
    let Some(finding) =
        stress::shrink(context.builder, &mut session.tester, &case, suspect.shrink_time)?
    else {
        let caveat = match session.tester.compares() || case.answer.is_some() {
            true => "",
            false => "; its output was compared with nothing, so name a reference with --against",
        };
        let (solution, input) = (&session.solution.name, files::shown(&case.input));
        context.events.note(format!(
            "{solution} does not fail on {input}, so there is nothing to shrink{caveat}"
        ));
        return Ok(Status::Passed);
    };
    let name = format!("{}-shrunk", files::name(case.name.as_ref()));
    session.conclude(&finding, None, session.rerun("shrink", [flag]), name)
}

impl<'a> Session<'a> {
    /// `None` once it has told that the solution does not compile.
    fn start(
        context: &'a Context,
        problem: &'a Problem,
        suspect: &'a cli::Suspect,
        constraints: &'a Constraints,
    ) -> Result<Option<Session<'a>>> {
        if let Some(name) = &suspect.save {
            tools::add::check_addable(problem, Some(name), false)?;
        }
        let (solution, references) = programs(problem, suspect)?;
        for copy in references.iter().filter(|reference| is_a_copy(reference, &solution)) {
            context.events.warn(format!("{} is a copy of {}, so it has the same mistakes; name another reference with --against", copy.name, solution.name));
        }
        let Some(tester) = Tester::build(context.builder, problem, &solution, &references)? else {
            return Ok(None);
        };
        let author = match suspect.save {
            Some(_) => stress::author(context.builder, &tester)?,
            None => stress::check_reference(&tester).map(|()| None)?,
        };
        Ok(Some(Session {
            context,
            suspect,
            constraints,
            solution,
            references,
            tester,
            author,
            can_be_narrowed: problem.generator.is_none(),
        }))
    }

    /// The words of the command that finds the same input again.
    fn rerun(
        &self,
        command: &str,
        own_flags: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Vec<String> {
        let solution = self.suspect.solution.iter().map(|path| ("-s", path));
        let programs = solution.chain(self.suspect.against.iter().map(|path| ("--against", path)));
        let flags =
            programs.map(|(flag, path)| (flag, path.display().to_string())).chain(own_flags);
        let mut words = vec![command.into(), self.tester.problem.target.clone()];
        words.extend(flags.flat_map(|(flag, value)| [flag.into(), value]));
        words.extend(self.constraints.words());
        words.extend(self.context.options.words());
        words
    }

    /// Shows the finding, and stores it or else says how to, under the `suggested_name`.
    fn conclude(
        &self,
        finding: &Finding,
        source: Option<&InputSource>,
        rerun: Vec<String>,
        suggested_name: String,
    ) -> Result<Status> {
        let Session { context, tester, .. } = self;
        let input = finding.show(tester, &self.solution.name, context.command_line(&rerun))?;
        if !finding.validity.doubts.is_empty() && self.can_be_narrowed {
            let constraint = finding.validity.ruled_out_by.clone().unwrap_or("CONSTRAINT".into());
            let words = self.rerun("stress", []).into_iter().chain(["--where".into(), constraint]);
            context
                .events
                .note(format!("  if it is invalid, go on with: {}", context.command_line(words)));
        }
        if let Some(name) = &self.suspect.save {
            finding.save(tester, self.author.as_ref(), name)?;
        } else if let Some(doubt) = finding.doubt_about_the_answer(context.builder, tester)? {
            context.events.warn(format!("the expected output may be the wrong one, since {doubt}"));
        } else if !tester.problem.is_read_only {
            let words = match finding.is_repeatable {
                true => [rerun, vec!["--save".into(), suggested_name]].concat(),
                false => self.words_to_add(finding, &input, &suggested_name),
            };
            context.events.note(format!("  store it: {}", context.command_line(words)));
        }
        context.builder.machine.cancel.check()?;
        if self.suspect.why.is_asked(true) {
            let failure = &finding.failure;
            let case = &Case {
                answer: failure.answer(),
                ..tester.problem.loose_case("", &failure.input())
            };
            diagnose::a_counterexample(
                context.builder,
                tester,
                &Failed { case, outcome: &failure.outcome, is_stored: false, source },
            );
        }
        Ok(Status::Failed)
    }

    fn words_to_add(&self, finding: &Finding, input: &Path, name: &str) -> Vec<String> {
        let (problem, input) = (self.tester.problem, files::shown(input));
        let mut words = vec!["add", &problem.target, name, "--input", &input];
        match self.references.first().filter(|_| finding.failure.answer().is_some()) {
            Some(reference) => words.extend(["--from", &reference.typed]),
            None if problem.rules.task.programs().next().is_some() => {}
            None => words.extend(["--from", "SOLUTION"]),
        }
        words.into_iter().map(String::from).collect()
    }
}

/// The solution and its references.
fn programs(problem: &Problem, suspect: &cli::Suspect) -> Result<(Program, Vec<Program>)> {
    let named = suspect.against.iter().map(|wanted| lookup::program(problem, wanted));
    let mut all = named.collect::<Result<Vec<_>>>()?;
    let solution = lookup::solution_besides(problem, suspect.solution.as_deref(), &all)?;
    let is_itself = |reference: &Program| reference.origin == solution.origin;
    ensure!(
        !all.iter().any(is_itself),
        "{} cannot be its own reference; name another with --against, or another solution with -s",
        solution.name
    );
    if all.is_empty() {
        all.extend(problem.brutes_besides(&solution).cloned());
    }
    all.retain(|_| !problem.rules.task.is_interactive());
    all.insert(0, solution);
    lookup::tell_apart(&mut all);
    Ok((all.remove(0), all))
}

/// In another folder, the same text may use other modules.
fn is_a_copy(one: &Program, other: &Program) -> bool {
    let essence = |program: &Program| {
        let path = program.source()?.real_path().ok()?;
        Some((text::bytes(&path).ok()?, path.with_file_name(files::extension(&path))))
    };
    essence(one).is_some_and(|own| Some(own) == essence(other))
}

/// With its arguments. `typed` is a program, or else a command line that starts with one.
fn generator(problem: &Problem, typed: &Path) -> Result<(Program, Vec<String>)> {
    if let Some(program) = lookup::find(problem, typed) {
        return Ok((program, Vec::new()));
    }
    let line = typed.to_string_lossy();
    let mut words = shell::split(&line).with_context(|| format!("cannot split --gen `{line}`"))?;
    ensure!(!words.is_empty(), "--gen needs a program, such as 'gen.cpp {{size}} {{seed}}'");
    let unknown =
        words.iter().find(|word| word.replace("{seed}", "").replace("{size}", "").contains('{'));
    ensure!(
        unknown.is_none(),
        "--gen knows only {{seed}} and {{size}}, not `{}`",
        unknown.map_or("", |word| word)
    );
    Ok((lookup::program(problem, words.remove(0).as_ref())?, words))
}

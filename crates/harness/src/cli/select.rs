//! From arguments to what is to be judged. Every mistake in them shows here, before any work.

use std::collections::HashSet;
use std::slice;

use anyhow::{Context as _, Result, bail, ensure};

use super::options::Selection;
use crate::formats::lookup;
use crate::model::event::Skip;
use crate::model::{Case, Event, Events, Findings, Origin, Plan, Problem, Program, Status, names};
use crate::sys::shell;

/// Where the user named no problem and gets `everything`, what cannot be judged is skipped. The
/// status says whether the run can pass without that.
pub fn plans(
    mut problems: Vec<Problem>,
    selection: &Selection,
    everything: bool,
    events: &Events,
) -> Result<(Vec<Plan>, Status)> {
    names::rename_namesakes(
        problems.iter_mut().map(|problem| (&mut problem.name, Some(&*problem.dir))).collect(),
    );
    for wanted in selection.solutions.iter().filter(|_| everything) {
        let known =
            problems.iter().flat_map(|problem| &problem.solutions).map(|solution| &*solution.name);
        let typed = wanted.to_string_lossy();
        ensure!(
            problems.iter().any(|problem| lookup::find(problem, wanted).is_some()),
            "no problem has a solution `{typed}`, and there is no such file{}",
            names::suggest(&typed, known)
        );
    }
    let (mut plans, mut status) = (Vec::new(), Status::Passed);
    let judged = problems.iter().filter(|problem| !problem.cases.is_empty());
    let judged = HashSet::<_>::from_iter(judged.map(|problem| problem.dir.clone()));
    for mut problem in problems {
        let Findings { nested, skipped_cases, .. } = &mut problem.findings;
        let unjudged = nested.drain(..).filter(|nested| !judged.contains(&nested.dir));
        skipped_cases.extend(unjudged.map(|nested| (nested.name, nested.reason)));
        report_findings(&problem, selection.all, events)?;
        let lacks_cases = report_skipped_cases(&problem, &selection.cases, events);
        let solutions = solutions(&problem, selection, everything)?;
        if let Some(reason) = obstacle(&problem, &solutions) {
            let has_cases = lacks_cases || !problem.cases.is_empty();
            let was_asked_for = !solutions.is_empty() || !selection.names_a_program();
            let spoils_the_run =
                was_asked_for && (has_cases || problem.findings.unsupported.is_some());
            if everything || problem.findings.unsupported.is_some() {
                events.skip(Skip::of(&problem, &reason, spoils_the_run));
            }
            ensure!(everything, reason);
            status = if spoils_the_run { Status::Broken } else { status };
            continue;
        }
        let cases = matching(&problem.cases, &selection.cases);
        status = if lacks_cases && cases.is_empty() { Status::Broken } else { status };
        plans.push(Plan { cases, problem, solutions, lacks_cases });
    }
    for glob in &selection.cases {
        let all = || plans.iter().flat_map(|plan| &plan.problem.cases).map(|case| &*case.name);
        let is_used = plans.is_empty() || all().any(|name| is_meant(glob, name));
        ensure!(is_used, "no case matches `{glob}`{}", names::suggest(glob, all()));
    }
    report_narrowing(&plans, &selection.cases, events);
    plans.retain(|plan| !plan.cases.is_empty());
    ensure!(!plans.is_empty(), "there is nothing to judge");
    Ok((plans, status))
}

fn is_meant(glob: &str, case: &str) -> bool {
    case == glob || names::glob_finds(glob, case)
}

/// Returns whether any of them was asked for.
fn report_skipped_cases(problem: &Problem, globs: &[String], events: &Events) -> bool {
    let mut skipped = problem.findings.skipped_cases.clone();
    skipped.retain(|(case, _)| globs.is_empty() || globs.iter().any(|glob| is_meant(glob, case)));
    let is_told = |reason: &str| problem.findings.no_cases.iter().any(|why| why.ends_with(reason));
    for (case, reason) in skipped.iter().filter(|(_, reason)| !is_told(reason)) {
        events.skip(Skip { case: Some(case.clone()), ..Skip::of(problem, reason, true) });
    }
    !skipped.is_empty()
}

fn report_narrowing(plans: &[Plan], globs: &[String], events: &Events) {
    let whole =
        |Plan { problem, .. }: &Plan| problem.cases.len() + problem.findings.skipped_cases.len();
    let chosen: usize = plans.iter().map(|plan| plan.cases.len()).sum();
    let all: usize = plans.iter().map(whole).sum();
    if !globs.is_empty() && chosen < all {
        events.emit(Event::Narrowed(format!("--case took only {chosen} of {all} cases")));
    }
    for Plan { problem, .. } in plans.iter().filter(|plan| plan.problem.is_partial) {
        events.emit(Event::Narrowed(format!(
            "{} has only some of its problem's cases",
            problem.target
        )));
    }
}

pub fn one_case(problem: &Problem, name: &String) -> Result<Case> {
    let known = problem.cases.iter().map(|case| &*case.name);
    match &matching(&problem.cases, slice::from_ref(name))[..] {
        [only] => Ok(only.clone()),
        [] => bail!("{} has no case `{name}`{}", problem.name, names::suggest(name, known)),
        several => bail!(
            "`{name}` matches {} cases; name one, such as `{}`",
            several.len(),
            several[0].name
        ),
    }
}

/// A case's exact name means that case alone, even if it holds `*` or `[`.
fn matching(cases: &[Case], globs: &[String]) -> Vec<Case> {
    let loose: Vec<&String> =
        globs.iter().filter(|&glob| cases.iter().all(|case| case.name != *glob)).collect();
    let is_wanted = |case: &&Case| {
        globs.is_empty()
            || globs.contains(&case.name)
            || loose.iter().any(|glob| names::glob_finds(glob, &case.name))
    };
    cases.iter().filter(is_wanted).cloned().collect()
}

fn report_findings(problem: &Problem, takes_all: bool, events: &Events) -> Result<()> {
    let findings = &problem.findings;
    findings.warnings.iter().for_each(|warning| events.warn(warning));
    findings.ensure_no_faults()?;
    for message in &findings.unknown_solutions {
        ensure!(!takes_all, message.clone());
        events.warn(message);
    }
    Ok(())
}

fn obstacle(problem: &Problem, solutions: &[Program]) -> Option<String> {
    let no_solution = || lookup::how_to_judge(problem) + ", or use --cmd 'COMMAND'";
    let Findings { unsupported, no_cases, .. } = &problem.findings;
    unsupported.clone().or(no_cases.clone()).or_else(|| solutions.is_empty().then(no_solution))
}

/// If `lenient`, a name that the problem does not know is passed over.
pub fn solutions(problem: &Problem, selection: &Selection, lenient: bool) -> Result<Vec<Program>> {
    let named = selection
        .solutions
        .iter()
        .filter(|wanted| !lenient || lookup::find(problem, wanted).is_some());
    let asked = named
        .map(|wanted| lookup::program(problem, wanted))
        .chain(selection.commands.iter().map(|line| command(line)));
    let asked = asked.collect::<Result<Vec<_>>>()?;
    let names_none = !selection.names_a_program();
    let mut solutions = problem.solutions.clone();
    solutions.retain(|solution| selection.all || names_none && solution.is_default);
    solutions.retain(|solution| asked.iter().all(|named| named.origin != solution.origin));
    for mut solution in asked {
        if let Some((_, stated)) =
            problem.expectations.iter().find(|(name, _)| solution.is_called(name))
        {
            solution.expectation = stated.clone();
        }
        solutions.push(Program { is_named: true, ..solution });
    }
    solutions
        .extend(selection.class.as_deref().map(lookup::class).transpose()?.into_iter().flatten());
    lookup::tell_apart(&mut solutions);
    Ok(solutions)
}

fn command(line: &str) -> Result<Program> {
    let words = shell::split(line).with_context(|| format!("cannot split the command `{line}`"))?;
    ensure!(!words.is_empty(), "--cmd needs a command, such as 'python3 a.py'");
    Ok(Program::new(line, Origin::Command(words)))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::{Cli, Command};
    use crate::model::samples;

    /// Each plan as `problem: solutions on cases`, or the error.
    fn select(arguments: &str) -> String {
        let cli = Cli::parse_from(
            shell_words::split(&format!("judge-harness judge {arguments}")).unwrap(),
        );
        let Command::Judge(arguments) = cli.command else { unreachable!() };
        let mut problems = vec![
            samples::problem("sum", &["sample/1", "a*", "ab"], &["main", "brute"]),
            samples::problem("max", &["1"], &["main"]),
        ];
        let everything = arguments.targets.is_empty();
        problems.retain(|problem| {
            everything || arguments.targets.contains(&problem.name.clone().into())
        });
        let describe = |plan: &Plan| {
            let solutions = Vec::from_iter(plan.solutions.iter().map(|one| &*one.name)).join(",");
            let cases = Vec::from_iter(plan.cases.iter().map(|one| &*one.name)).join(",");
            format!("{}: {solutions} on {cases}", plan.problem.name)
        };
        match plans(problems, &arguments.selection, everything, &Events::new(false, drop)) {
            Ok((plans, _)) => Vec::from_iter(plans.iter().map(describe)).join("; "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn arguments_select_solutions_and_cases() {
        assert_eq!(select(""), "sum: main on sample/1,a*,ab; max: main on 1");
        assert_eq!(select("--all --case 1"), "sum: main,brute on sample/1; max: main on 1");
        assert_eq!(select("-s brute --case 'a*'"), "sum: brute on a*");
        assert_eq!(
            select("sum --all -s main --cmd cat --case 'a?'"),
            "sum: brute,main,cat on a*,ab"
        );
    }

    #[test]
    fn a_name_that_matches_nothing_is_an_error() {
        assert!(select("-s bruet").ends_with("did you mean `brute`?"));
        assert!(select("max -s brute").starts_with("max has no solution `brute`"));
        assert!(select("--case 1 --case zz").starts_with("no case matches `zz`"));
    }
}

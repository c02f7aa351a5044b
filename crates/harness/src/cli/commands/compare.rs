use super::Status;
use crate::cli;
use crate::cli::session::Session;
use crate::cli::{Selection, select};
use crate::formats::cases::Case;
use crate::judge::trial::{Tally, Trial};
use crate::judge::{Judge, Verdict};
use crate::model::event::{Answers, Comparison, Event};
use crate::programs::{Builder, Built};
use crate::tools::timing::{self, Contender};
use anyhow::{Context, Result};
use std::path::Path;

pub fn compare(session: &Session, arguments: &cli::Compare) -> Result<Status> {
    let asked = &arguments.selection;
    let selection = Selection {
        all: asked.all || asked.solutions.is_empty() && asked.commands.is_empty(),
        ..asked.clone()
    };
    let plan = select::plans(
        session,
        std::slice::from_ref(&arguments.target),
        &selection,
        &arguments.options,
    )?
    .remove(0);
    let builder = Builder::new(session, arguments.options.debug)?;
    builder.prefetch(plan.solutions.iter().chain(plan.problem.roster.judges()))?;
    let trial = Trial::new(session, &builder, &plan.problem, &arguments.options)?;
    let entrants = trial.build(&plan)?;

    let (mut tallies, mut contenders) = (Vec::new(), Vec::new());
    for (recipe, built) in &entrants {
        let tally = trial.judge_solution(recipe, built, &plan.cases)?;
        if let Built::Ready(program) = built
            && tally.results.iter().all(|result| result.verdict() == Verdict::Accepted)
        {
            let warm_up: Vec<_> = tally.results.iter().map(|result| result.outcome.usage).collect();
            contenders.push(Contender::new(recipe, program, &warm_up));
        }
        tallies.push(tally);
    }
    let status =
        tallies.iter().map(|tally| tally.status).max().context("nothing could be judged")?;
    let mut answers = Vec::new();
    for (index, case) in plan.cases.iter().enumerate() {
        answers.extend(group_answers(&trial.judge, case, index, &tallies)?);
    }
    if !answers.is_empty() {
        session.warn("only solutions that pass every case are ranked; give each case its answer, or pick cases with --case");
    }

    let race = timing::race(&trial, contenders, &plan.cases, arguments.runs.map(usize::from))?;
    session.emit(Event::Compared(Comparison {
        ranking: race.ranking,
        answers,
        time_limit: trial.judge.limits.cpu,
    }));
    race.caveats.iter().for_each(|caveat| session.warn(caveat.advice()));
    Ok(status.max(if race.had_flake { Status::Failed } else { Status::Passed }))
}

/// On a case that could not be checked, groups the solutions whose answers pass for each other's.
fn group_answers(
    judge: &Judge,
    case: &Case,
    index: usize,
    tallies: &[Tally],
) -> Result<Option<Answers>> {
    let mut answers = Answers { case: case.name.clone(), groups: Vec::new(), diff: Vec::new() };
    let mut firsts: Vec<&Path> = Vec::new();
    let unchecked = tallies
        .iter()
        .filter_map(|tally| tally.results.get(index))
        .filter(|result| result.verdict() == Verdict::Unchecked);
    'solutions: for result in unchecked {
        let Some(output) =
            result.context.as_ref().and_then(|context| context.saved_output.as_deref())
        else {
            continue;
        };
        for (first, group) in firsts.iter().zip(&mut answers.groups) {
            match judge.difference(case, first, output)? {
                Some(diff) if answers.diff.is_empty() => answers.diff = diff.lines,
                Some(_) => {}
                None => {
                    group.push(result.solution.clone());
                    continue 'solutions;
                }
            }
        }
        firsts.push(output);
        answers.groups.push(vec![result.solution.clone()]);
    }
    Ok((!firsts.is_empty()).then_some(answers))
}

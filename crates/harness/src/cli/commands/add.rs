use anyhow::Result;

use crate::cli::context::Context;
use crate::formats::lookup;
use crate::model::{Case, Problem, Status};
use crate::tools::add::NewCase;
use crate::{cli, tools};

pub fn add(context: &Context, arguments: &cli::Add) -> Result<Status> {
    let problem = context.load(&arguments.target)?;
    let new = NewCase {
        name: arguments.name.as_deref().map(|name| name.strip_suffix(".in").unwrap_or(name)),
        input: arguments.input.as_deref(),
        answer: arguments.output.as_deref(),
        answered_by: arguments
            .from
            .as_deref()
            .map(|wanted| lookup::program(&problem, wanted))
            .transpose()?,
        replaces: arguments.force,
    };
    let case = tools::add::add(context.builder, &problem, &new)?;
    if let Err(error) = judge_main(context, &problem, case) {
        context.events.warn(format!("the case is stored, but was not judged: {error:#}"));
    }
    Ok(Status::Passed)
}

fn judge_main(context: &Context, problem: &Problem, case: Case) -> Result<()> {
    let Some(main) = problem.default_solutions().next() else { return Ok(()) };
    let trial = context.trial(problem)?;
    let built = context.builder.solution(main, &trial.judge.limits)?;
    trial.judge_and_report(main, &built, &[case]).map(drop)
}

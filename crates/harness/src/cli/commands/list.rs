use super::Status;
use crate::cli;
use crate::cli::session::Session;
use crate::formats::problem::{Problem, Program};
use crate::model::event::Event;
use crate::model::units;
use anyhow::Result;
use std::path::Path;

pub fn list(session: &Session, arguments: &cli::List) -> Result<Status> {
    let targets = match &arguments.problem {
        Some(target) => vec![target.clone()],
        None => session.workspace()?.problems()?.into_iter().map(Into::into).collect(),
    };
    let problems =
        targets.iter().map(|target| Problem::load(session, target)).collect::<Result<Vec<_>>>()?;
    let heading =
        ["problem", "cases", "time", "memory", "check", "solutions"].map(String::from).to_vec();
    session
        .emit(Event::Listed([heading].into_iter().chain(problems.iter().map(overview)).collect()));

    if let (Some(_), [problem]) = (&arguments.problem, &problems[..]) {
        let size = |path: &Path| anyhow::Ok(units::size(path.metadata()?.len()));
        let mut rows = vec![["case", "input", "expected output"].map(String::from).to_vec()];
        for case in problem.cases() {
            rows.push(vec![
                case.name.clone(),
                size(&case.input)?,
                case.answer.as_deref().map_or(Ok("none".into()), size)?,
            ]);
        }
        session.note("");
        session.emit(if rows.len() > 1 {
            Event::Listed(rows)
        } else {
            Event::Note(problem.explain_no_cases(session.invocation))
        });
    }
    for problem in &problems {
        problem
            .found
            .faults
            .iter()
            .chain(&problem.found.warnings)
            .cloned()
            .chain(problem.doubts())
            .for_each(|finding| session.warn_once(finding));
    }
    Ok(Status::Passed)
}

fn overview(problem: &Problem) -> Vec<String> {
    let limits = problem.settings.limits(1.0);
    let is_derived = problem.package.is_some() && problem.settings.time_limit.is_none();
    let label = |solution: &Program| match solution.expectation.required().first() {
        Some(verdict) if problem.package.is_none() => {
            format!("{} ({})", solution.name, verdict.code())
        }
        _ => solution.name.clone(),
    };
    vec![
        problem.name.clone(),
        problem.cases().len().to_string(),
        if is_derived { "derived".into() } else { units::time_limit(limits.cpu) },
        units::size_limit(limits.memory),
        problem.describe_check(),
        problem.roster.solutions.iter().map(label).collect::<Vec<_>>().join(", "),
    ]
}

//! Tables of problems and of their cases.

use std::path::Path;

use anyhow::Result;

use crate::model::{Event, Problem, Program, TimeLimit, units};
use crate::sys::files;

pub fn problems(problems: &[Problem]) -> Event {
    let heading = ["problem", "cases", "time", "memory", "check", "solutions"].map(String::from);
    Event::Listed([heading.to_vec()].into_iter().chain(problems.iter().map(overview)).collect())
}

pub fn cases(problem: &Problem) -> Result<Event> {
    if let Some(explanation) = &problem.findings.no_cases {
        return Ok(Event::Note(explanation.clone()));
    }
    let size = |path: &Path| files::size(path).map(units::size);
    let mut rows = vec![["case", "input", "expected output"].map(String::from).to_vec()];
    for case in &problem.cases {
        rows.push(vec![
            case.name.clone(),
            size(&case.input)?,
            case.answer.as_deref().map_or(Ok("none".into()), size)?,
        ]);
    }
    Ok(Event::Listed(rows))
}

fn overview(problem: &Problem) -> Vec<String> {
    // A jury's submission has its verdict in its name.
    let label = |solution: &Program| match solution.expectation.required().first() {
        Some(verdict) if !solution.is_from_jury => {
            format!("{} ({})", solution.name, verdict.code())
        }
        _ => solution.name.clone(),
    };
    let time = match problem.rules.time_limit {
        TimeLimit::Fixed(time) => units::time_limit(time),
        TimeLimit::Derived(_) => "derived".into(),
    };
    vec![
        problem.name.clone(),
        problem.cases.len().to_string(),
        time,
        units::size_limit(problem.rules.memory_limit),
        problem.rules.describe_check(),
        problem.solutions.iter().map(label).collect::<Vec<_>>().join(", "),
    ]
}

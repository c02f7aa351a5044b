//! Describing problems and their cases.

use anyhow::Result;

use crate::model::listing::{ListedCase, ListedProblem};
use crate::model::{Case, Event, Problem, TimeLimit};
use crate::sys::files;

pub fn problems(problems: &[Problem]) -> Event {
    let listed = |problem: &Problem| ListedProblem {
        name: problem.name.clone(),
        dir: problem.dir.clone(),
        time_limit: match problem.rules.time_limit {
            TimeLimit::Fixed(time) => Some(time),
            TimeLimit::Derived(_) => None,
        },
        memory_limit: problem.rules.memory_limit,
        check: problem.rules.describe_check(),
        solutions: problem.solutions.clone(),
        cases: problem.cases.clone(),
    };
    Event::ProblemsListed(problems.iter().map(listed).collect())
}

pub fn cases(problem: &Problem) -> Result<Event> {
    if let Some(explanation) = &problem.findings.no_cases {
        return Ok(Event::Note(format!("\n{explanation}")));
    }
    let listed = |case: &Case| {
        let answer_size = case.answer.as_deref().map(files::size).transpose()?;
        Ok(ListedCase {
            name: case.name.clone(),
            input_size: files::size(&case.input)?,
            answer_size,
        })
    };
    problem.cases.iter().map(listed).collect::<Result<_>>().map(Event::CasesListed)
}

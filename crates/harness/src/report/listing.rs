//! Problems, cases and what was stored, in the terminal.

use super::table;
use crate::model::listing::{InvalidCase, ListedCase, ListedProblem, StoredCase, Validation};
use crate::model::styled::Line;
use crate::model::{Program, units};
use crate::sys::files;

pub fn problems(problems: &[ListedProblem]) -> Vec<Line> {
    // A jury's submission has its verdict in its name.
    let label = |solution: &Program| match solution.expectation.required().first() {
        Some(verdict) if !solution.is_from_jury => {
            format!("{} ({})", solution.name, verdict.code())
        }
        _ => solution.name.clone(),
    };
    let row = |problem: &ListedProblem| {
        [
            problem.name.clone(),
            problem.cases.len().to_string(),
            problem.time_limit.map_or("derived".into(), units::time_limit),
            units::size_limit(problem.memory_limit),
            problem.check.clone(),
            Vec::from_iter(problem.solutions.iter().map(label)).join(", "),
        ]
    };
    table::of_text(
        ["problem", "cases", "time", "memory", "check", "solutions"],
        problems.iter().map(row),
    )
}

pub fn cases(cases: &[ListedCase]) -> Vec<Line> {
    let row = |case: &ListedCase| {
        [
            case.name.clone(),
            units::size(case.input_size),
            case.answer_size.map_or("none".into(), units::size),
        ]
    };
    table::of_text(["case", "input", "expected output"], cases.iter().map(row))
}

pub fn invalid(InvalidCase { case, line, message }: &InvalidCase) -> String {
    let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
    format!("{}: {line}{message}", files::shown(&case.input))
}

pub fn validation(
    Validation { problem, cases, invalid, doubtful, unreached }: &Validation,
) -> String {
    let cases = units::count(*cases, "case");
    let bounds =
        unreached.iter().flatten().filter(|_| *invalid == 0).map(|bound| format!("  {bound}\n"));
    let bounds = Some(String::from_iter(bounds)).filter(|bounds| !bounds.is_empty());
    let bounds = bounds.map(|bounds| format!("no case reaches these bounds:\n{bounds}"));
    bounds.unwrap_or_default()
        + &match (invalid, doubtful) {
            (0, 0) => format!("{problem}: {cases}, all valid"),
            (0, _) => format!(
                "{problem}: {cases}, {doubtful} in doubt; a reading may be wrong, so it rejects none until `shape --write` saves it"
            ),
            _ => format!(
                "{problem}: {cases}, {invalid} invalid; correct each case, or the rule that it breaks"
            ),
        }
}

pub fn stored(StoredCase { case, offered_as, guess_mark }: &StoredCase) -> String {
    let input = files::shown(&case.input);
    let mut news = match (offered_as, &case.answer) {
        (Some(name), _) if case.name.ends_with(name) => format!("added {name}"),
        (Some(name), _) => format!("added {name} as {}, since that name is taken", case.name),
        (None, Some(answer)) => format!("stored {input} and {}", files::name(answer)),
        (None, None) => format!("stored {input}"),
    };
    if offered_as.is_some() && case.answer.is_none() {
        news += ", with no expected output";
    }
    if let Some(mark) = guess_mark {
        news += &format!("; {} says that the input may be invalid", files::name(mark));
    }
    news
}

//! Drawing results: a line for a case, a failure in full, and the closing summary.

use super::record::{Record, count_verdicts};
use crate::model::styled::{Line, Role, SCREEN_WIDTH, shorten};
use crate::model::{CaseResult, Outcome, Sheet, Status, Verdict, preview, score, units};
use crate::sys::files;

pub fn verdict_role(result: &CaseResult) -> Role {
    match result.verdict() {
        Verdict::Accepted if result.expected => Role::Pass,
        Verdict::Unchecked => Role::Caution,
        _ if result.expected => Role::Caution,
        _ => Role::Fail,
    }
}

pub fn case_line(result: &CaseResult, name_width: usize) -> Line {
    let line = Line::new(verdict_role(result), format!("  {:<3} ", result.verdict().code()));
    let Some(case) = &result.case else { return line.then(Role::Plain, &result.outcome.reason) };
    let usage = result.outcome.usage;
    let measures = format!(" {:>8} {:>9}  ", units::time(usage.cpu), units::size(usage.memory));
    let line = line.then(Role::Plain, case).pad(name_width + 6).then(Role::Faint, measures);
    let reason = match result.outcome.mismatch {
        None if result.best.is_some() && result.score.is_some() => measure(result),
        Some(place) => format!("line {}, column {}", place.line, place.column),
        None => result.outcome.reason.lines().next().unwrap_or_default().into(),
    };
    let room = SCREEN_WIDTH.saturating_sub(line.width()).max(24);
    line.then(if result.expected { Role::Faint } else { Role::Plain }, shorten(&reason, room))
}

/// What a matrix shows beside a verdict.
pub fn measure(result: &CaseResult) -> String {
    match (result.score, result.best, result.outcome.award) {
        (Some(own), Some(_), _) => {
            format!("{} ({})", score::show(own), score::percent(result.relative()))
        }
        (Some(own), None, Some(_)) => format!("score {}", score::show(own)),
        _ => units::time(result.outcome.usage.cpu),
    }
}

/// The titles of a table with a row for each solution, and its rows.
pub fn standings(sheets: &[&Sheet]) -> (Vec<String>, Vec<Vec<Line>>) {
    let points = |sheet: &Sheet| {
        let Some(score) = sheet.score() else { return Vec::new() };
        let parts =
            score.parts.iter().map(|(name, points, _)| (name.clone(), score::show(*points)));
        Vec::from_iter(parts.chain([("total".into(), score.to_string())]))
    };
    let scored = sheets
        .first()
        .map_or(Vec::new(), |sheet| points(sheet))
        .into_iter()
        .map(|(title, _)| title);
    let row = |sheet: &&Sheet| {
        let cells = points(sheet)
            .into_iter()
            .map(|(_, points)| points)
            .chain([sheet.unmet.clone().unwrap_or_else(|| verdicts(sheet))]);
        [Line::new(Role::Plain, &sheet.solution), standing(sheet)]
            .into_iter()
            .chain(cells.map(|cell| Line::new(Role::Plain, cell)))
            .collect()
    };
    (
        ["solution".into(), "result".into()]
            .into_iter()
            .chain(scored)
            .chain(["verdicts".into()])
            .collect(),
        sheets.iter().map(row).collect(),
    )
}

/// Their counts; or why the solution could not be run at all.
pub fn verdicts(sheet: &Sheet) -> String {
    match &sheet.results[..] {
        [CaseResult { case: None, outcome, .. }] => {
            format!("{}: {}", counts(sheet), outcome.reason)
        }
        _ => counts(sheet),
    }
}

/// Such as `30 of 100 points: small 30, large 0`.
pub fn points(sheet: &Sheet) -> Option<String> {
    let score = sheet.score()?;
    let parts = Vec::from_iter(
        score.parts.iter().map(|(name, points, _)| format!("{name} {}", score::show(*points))),
    );
    let caveat = if sheet.is_partial { " (not all cases were judged)" } else { "" };
    Some(if parts.is_empty() {
        format!("{score}{caveat}")
    } else {
        format!("{score}: {}{caveat}", parts.join(", "))
    })
}

pub fn failure(result: &CaseResult) -> Vec<Line> {
    let mut body = objection(result);
    body.extend(explanation(&result.outcome));
    if let Some(context) = &result.context {
        match &context.short_input {
            Some(lines) => body.extend(preview::section("input", lines)),
            None => body.push(labelled("input", Role::Plain, &files::shown(&context.input))),
        }
        body.extend(
            context
                .lookalike
                .iter()
                .map(|found| Line::new(Role::Caution, format!("the input has {found}; retype it"))),
        );
        let saved = context.saved_output.iter().filter(|_| context.output_bytes > 0);
        body.extend(saved.map(|path| labelled("output saved", Role::Plain, &files::shown(path))));
        body.push(labelled("rerun", Role::Command, &context.rerun));
    }
    [heading(result)].into_iter().chain(body.iter().map(Line::indented)).collect()
}

/// Nothing, unless there is stderr or the case is at fault.
pub fn abridged_failure(result: &CaseResult) -> Vec<Line> {
    let body = [objection(result), preview::tail(&result.outcome.stderr, 3)].concat();
    let heading = (!body.is_empty()).then(|| [Line::default(), heading(result)]);
    heading.into_iter().flatten().chain(body.iter().map(Line::indented)).collect()
}

/// One failure of each solution, an unexpected one if it has any.
pub fn first_failures(sheets: &[Sheet]) -> Vec<Line> {
    let firsts = sheets.iter().filter_map(|sheet| {
        sheet
            .failures()
            .filter(|result| result.verdict() != Verdict::Unchecked)
            .min_by_key(|result| result.expected)
    });
    firsts.flat_map(|result| failure(result).into_iter().chain([Line::default()])).collect()
}

/// The reason and the evidence. A diff, like a compiler, states its own reason.
pub fn explanation(outcome: &Outcome) -> Vec<Line> {
    let reason = outcome
        .reason
        .lines()
        .filter(|_| outcome.mismatch.is_none() && outcome.verdict != Verdict::CompileError);
    reason.map(|line| Line::new(Role::Heading, line)).chain(outcome.details()).collect()
}

pub fn labelled(label: &str, role: Role, text: &str) -> Line {
    Line::new(Role::Faint, format!("{label}: ")).then(role, text)
}

pub fn summary(record: &Record) -> Vec<Line> {
    let names: Vec<Line> = record
        .sheets
        .iter()
        .map(|sheet| Line::new(Role::Heading, format!("{} {}", sheet.problem, sheet.solution)))
        .collect();
    let width = names.iter().map(Line::width).max().unwrap_or(0).min(36);
    let mut lines = Vec::new();
    for (sheet, name) in record.sheets.iter().zip(names) {
        let mut line = standing(sheet)
            .pad(7)
            .join(&name.pad(width))
            .then(Role::Plain, format!("  {}", counts(sheet)));
        if let Some(CaseResult { case: Some(case), outcome, .. }) = sheet.slowest() {
            line.push(Role::Faint, format!("; slowest {case}, {}", units::time(outcome.usage.cpu)));
        }
        lines.push(line);
        lines
            .extend(points(sheet).map(|points| Line::default().pad(7).then(Role::Heading, points)));
        lines
            .extend(sheet.unmet.iter().map(|unmet| Line::default().pad(7).then(Role::Fail, unmet)));
    }
    lines.extend(skips(record));
    lines
}

pub fn standing(sheet: &Sheet) -> Line {
    match sheet.status() {
        Status::Passed => Line::new(Role::Pass, "ok"),
        _ if sheet.has_failed() => Line::new(Role::Fail, "FAILED"),
        _ => Line::new(Role::Caution, "cut"),
    }
}

pub fn counts(sheet: &Sheet) -> String {
    let mut parts = vec![count_verdicts(&sheet.results)];
    parts.extend((sheet.not_run() > 0).then(|| format!("{} not run", sheet.not_run())));
    parts.extend(sheet.lacks_cases.then(|| "others skipped".into()));
    parts.extend(
        (sheet.is_as_expected() && sheet.failures().next().is_some()).then(|| "as expected".into()),
    );
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

pub fn skips(record: &Record) -> Vec<Line> {
    let mut lines = Vec::new();
    for skip in &record.skipped {
        let mut reason = skip.reason.lines();
        let first = reason.next().unwrap_or_default();
        let subject = if first.starts_with(&skip.subject()) {
            String::new()
        } else {
            format!("{}: ", skip.subject())
        };
        let role = if skip.spoils_the_run { Role::Fail } else { Role::Caution };
        lines.push(Line::new(role, "skipped ").then(Role::Plain, subject + first));
        lines.extend(reason.map(|line| Line::new(Role::Plain, line)));
    }
    lines
}

fn heading(result: &CaseResult) -> Line {
    let case = result.case.as_ref().map(|case| format!(" on {case}")).unwrap_or_default();
    let expected = if result.expected { ", as expected" } else { "" };
    Line::new(verdict_role(result), result.verdict().code())
        .then(Role::Heading, format!(" {} {}{case}", result.problem, result.solution))
        .then(Role::Faint, expected)
}

fn objection(result: &CaseResult) -> Vec<Line> {
    let Some(context) = &result.context else { return Vec::new() };
    let Some(objection) = &context.objection else {
        return Vec::from_iter(context.guess_mark.iter().map(|mark| {
            let doubt = "this input was made from a guess, and may be invalid";
            let remedy = format!("if the statement allows it, delete {}", files::shown(mark));
            Line::new(Role::Caution, format!("{doubt}; {remedy}"))
        }));
    };
    let blame = Line::new(Role::Caution, "the case is at fault; the validator rejects its input:");
    [blame]
        .into_iter()
        .chain(objection.lines().map(|line| Line::new(Role::Caution, line).indented()))
        .collect()
}

//! Drawing a comparison: the matrix, the disagreements and the ranking.

use std::collections::HashMap;

use super::record::Record;
use super::{results, table};
use crate::model::event::{Answers, Comparison, Ranked};
use crate::model::styled::{Line, Role, SCREEN_WIDTH, shorten_name};
use crate::model::{Sheet, Verdict, score, styled, units};

/// A matrix of up to this many cases is shown whole.
const UNFOLDED: usize = 6;
/// Of rows with the same verdicts, and of all rows.
const MOST_ALIKE: usize = 3;
const MOST_ROWS: usize = 18;
const MOST_COLUMNS: usize = 10;
const CASE_WIDTH: usize = 19;
/// What "TLE 99.9 ms" takes.
const FULL_CELL: usize = 11;

/// The rows of a matrix that are worth showing.
pub struct Folding {
    pub shown: Vec<usize>,
    pub remarks: Vec<String>,
}

pub fn draw(record: &Record, comparison: &Comparison) -> Vec<Line> {
    let mut lines = Vec::new();
    let folding = fold(&record.sheets);
    for sheets in record.sheets.chunks(MOST_COLUMNS) {
        lines.extend(matrix(sheets, &folding, &comparison.answers));
        lines.push(Line::default());
    }
    lines.extend(results::first_failures(&record.sheets));
    lines.extend(
        comparison
            .answers
            .iter()
            .take(MOST_ALIKE)
            .flat_map(|answers| answer_groups(answers).into_iter().chain([Line::default()])),
    );
    let scored = record
        .sheets
        .iter()
        .filter(|sheet| sheet.score().is_some_and(|score| score.relative.is_none()));
    let scored = Vec::from_iter(scored.map(|sheet| {
        vec![
            Line::new(Role::Heading, &sheet.solution),
            Line::new(Role::Plain, results::points(sheet).unwrap_or_default()),
        ]
    }));
    lines.extend(
        table::draw(&scored, 2, 2).into_iter().chain((!scored.is_empty()).then(Line::default)),
    );
    lines.extend(ranking(comparison));
    for sheet in record
        .sheets
        .iter()
        .filter(|sheet| !sheet.is_as_expected() || sheet.failures().next().is_some())
    {
        let is_ranked = comparison.ranking.iter().any(|ranked| ranked.solution == sheet.solution);
        let role = if sheet.is_as_expected() { Role::Caution } else { Role::Fail };
        let label = Line::new(role, if is_ranked { "" } else { "not ranked " })
            .then(Role::Heading, &sheet.solution);
        lines.push(label.then(
            Role::Plain,
            format!(": {}", sheet.unmet.clone().unwrap_or_else(|| results::counts(sheet))),
        ));
    }
    lines.extend(results::skips(record));
    lines
}

pub fn fold(sheets: &[Sheet]) -> Folding {
    let cases = sheets.first().map_or(0, |sheet| sheet.cases.len());
    let mut seen = HashMap::new();
    let (mut shown, mut agreed) = (Vec::new(), 0);
    for index in 0..cases {
        let verdicts: Vec<_> =
            sheets.iter().map(|sheet| Some(sheet.result_at(index)?.verdict())).collect();
        let bests = sheets
            .iter()
            .filter_map(|sheet| sheet.result_at(index))
            .filter(|result| result.best.is_some());
        let winners = Vec::from_iter(bests.map(|result| result.score == result.best));
        let all_pass = verdicts.iter().all(|verdict| *verdict == Some(Verdict::Accepted))
            && !winners.contains(&false);
        let alike = seen.entry((verdicts, winners)).and_modify(|count| *count += 1).or_insert(1);
        if cases <= UNFOLDED || !all_pass && *alike <= MOST_ALIKE && shown.len() < MOST_ROWS {
            shown.push(index);
        } else {
            agreed += usize::from(all_pass);
        }
    }
    let is_heuristic =
        sheets.iter().flat_map(|sheet| &sheet.results).any(|result| result.best.is_some());
    let folded = [
        (
            cases - shown.len() - agreed,
            if is_heuristic { "on which they differ" } else { "with failures" },
        ),
        (agreed, "on which all agree (AC)"),
    ];
    let remarks = folded.iter().filter(|(count, _)| *count > 0).map(|(count, what)| {
        format!(
            "… {} {what}",
            units::count(*count, if shown.is_empty() { "case" } else { "more case" })
        )
    });
    Folding { remarks: remarks.collect(), shown }
}

fn matrix(sheets: &[Sheet], folding: &Folding, answers: &[Answers]) -> Vec<Line> {
    let room = ((SCREEN_WIDTH - CASE_WIDTH) / sheets.len() - 1).min(24);
    let names_fit =
        sheets.iter().all(|sheet| Line::new(Role::Plain, &sheet.solution).width() <= room);
    let title = |(index, sheet): (usize, &Sheet)| {
        Line::new(
            Role::Heading,
            if names_fit { sheet.solution.clone() } else { format!("#{}", index + 1) },
        )
    };
    let time = |cpu| match room >= 7 {
        true => units::time(cpu),
        false => format!(
            "{:.*}",
            usize::from(units::milliseconds(cpu) < 99.95),
            units::milliseconds(cpu)
        ),
    };
    let row = |label: Line, cell: &dyn Fn(&Sheet) -> Option<Line>| {
        [label]
            .into_iter()
            .chain(sheets.iter().map(|sheet| cell(sheet).unwrap_or_default()))
            .collect()
    };

    let corner = Line::new(Role::Heading, if room >= 7 { "case" } else { "case (AC: ms)" });
    let mut rows: Vec<Vec<Line>> =
        vec![[corner].into_iter().chain(sheets.iter().enumerate().map(title)).collect()];
    for &index in &folding.shown {
        let case = &sheets[0].cases[index].name;
        let groups = answers
            .iter()
            .find(|answers| answers.case == *case)
            .map_or(&[][..], |answers| &answers.groups);
        rows.push(row(Line::new(Role::Plain, shorten_name(case, CASE_WIDTH)), &|sheet| {
            let result = sheet.result_at(index)?;
            let (role, cpu) = (results::verdict_role(result), time(result.outcome.usage.cpu));
            let code = match groups.iter().position(|group| group.contains(&sheet.solution)) {
                Some(group) => format!("?{}", group + 1),
                None => result.verdict().code().chars().take(3).collect(),
            };
            Some(match result.verdict() {
                Verdict::CompileError => Line::new(role, code),
                Verdict::Accepted if result.best.is_some() => {
                    let text = if room >= 20 {
                        results::measure(result)
                    } else {
                        score::percent(result.relative())
                    };
                    Line::new(
                        if result.score == result.best { Role::Pass } else { Role::Plain },
                        text,
                    )
                }
                _ if room >= FULL_CELL => {
                    Line::new(role, code).then(Role::Faint, format!(" {cpu:>7}"))
                }
                Verdict::Accepted => Line::new(role, cpu),
                _ => Line::new(role, code),
            })
        }));
    }
    rows.extend(folding.remarks.iter().map(|remark| vec![Line::new(Role::Faint, remark)]));
    rows.push(row(Line::new(Role::Faint, "slowest"), &|sheet| {
        Some(Line::new(Role::Faint, time(sheet.slowest()?.outcome.usage.cpu)))
    }));
    let legend = sheets.iter().zip(1..).filter(|_| !names_fit);
    let legend = legend.map(|(sheet, number)| {
        Line::new(Role::Heading, format!("#{number:<2} "))
            .then(Role::Plain, shorten_name(&sheet.solution, 76))
    });
    legend.chain(table::draw(&rows, 1, if room > FULL_CELL + 12 { 2 } else { 1 })).collect()
}

pub fn answer_groups(answers: &Answers) -> Vec<Line> {
    let verdict =
        if answers.groups.len() == 1 { "all give one answer" } else { "the answers differ" };
    let mut lines = vec![
        Line::new(Role::Caution, "UNCHECKED ")
            .then(Role::Heading, &answers.case)
            .then(Role::Plain, format!(": no expected output; {verdict}")),
    ];
    let group = |(group, number): (&Vec<String>, usize)| {
        Line::new(Role::Caution, format!("  ?{number} ")).then(Role::Plain, group.join(", "))
    };
    lines.extend(answers.groups.iter().zip(1..).map(group));
    if !answers.diff.is_empty() {
        lines.push(Line::new(Role::Faint, "  with ?1 as expected and ?2 as actual:"));
        lines.extend(answers.diff.iter().map(Line::indented));
    }
    lines
}

pub fn ranking_titles(comparison: &Comparison) -> [&'static str; 6] {
    match comparison.ranking.iter().any(|ranked| ranked.merit.is_some()) {
        true => ["rank", "solution", "relative", "total", "slowest/limit", "wins"],
        false => ["rank", "solution", "all cases", "ratio", "slowest/limit", "memory"],
    }
}

/// One cell for each of [`ranking_titles`].
pub fn ranking_cells(ranked: &Ranked, comparison: &Comparison) -> [String; 6] {
    let is_tied = comparison.ranking.iter().filter(|other| other.rank == ranked.rank).count() > 1;
    let percent = |part: std::time::Duration, whole| 100.0 * part.div_duration_f64(whole);
    let spread = if ranked.runs > 1 {
        format!(" ±{:.0}%", percent(ranked.spread, ranked.median))
    } else {
        " once".into()
    };
    let mut cells = [
        format!("{}{}", ranked.rank, if is_tied { " tie" } else { "" }),
        ranked.solution.clone(),
        format!("{}{spread}", units::time(ranked.median)),
        format!("{:.*}×", if ranked.ratio < 10.0 { 2 } else { 0 }, ranked.ratio),
        format!(
            "{} {:>2.0}%",
            units::time(ranked.slowest_cpu),
            percent(ranked.slowest_cpu, comparison.time_limit)
        ),
        units::size(ranked.memory),
    ];
    if let Some(merit) = &ranked.merit {
        (cells[2], cells[3], cells[5]) = (
            score::percent(merit.relative),
            score::show(merit.score),
            merit.wins.len().to_string(),
        );
    }
    cells
}

fn ranking(comparison: &Comparison) -> Vec<Line> {
    let Some(last) = comparison.ranking.last() else {
        return vec![Line::new(Role::Caution, "no solution passed every case, so none is ranked")];
    };
    let mut rows =
        vec![ranking_titles(comparison).map(|title| Line::new(Role::Heading, title)).to_vec()];
    for ranked in &comparison.ranking {
        let role = if ranked.rank == 1 { Role::Pass } else { Role::Plain };
        rows.push(
            ranking_cells(ranked, comparison)
                .map(|cell| Line::new(role, shorten_name(&cell, 20)))
                .to_vec(),
        );
    }
    let mut lines = table::draw(&rows, 2, 2);
    if last.merit.is_some() {
        let wins = |ranked: &Ranked| {
            let cases = ranked
                .merit
                .as_ref()
                .map(|merit| merit.wins.join(", "))
                .filter(|cases| !cases.is_empty())?;
            Some(Line::new(
                Role::Faint,
                styled::shorten(&format!("{} wins on {cases}", ranked.solution), 2 * SCREEN_WIDTH),
            ))
        };
        return lines.into_iter().chain(comparison.ranking.iter().filter_map(wins)).collect();
    }
    let room = SCREEN_WIDTH.saturating_sub(lines[0].width() + 1).clamp(1, 20);
    for (line, ranked) in lines[1..].iter_mut().zip(&comparison.ranking) {
        let eighths = ((ranked.ratio / last.ratio * (8 * room) as f64).round() as usize).max(1);
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        line.push(Role::Command, format!(" {}{tip}", "█".repeat(eighths / 8)));
    }
    lines
}

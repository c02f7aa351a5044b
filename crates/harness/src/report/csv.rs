//! `--csv`: a row for each solution, with its points.

use super::record::Record;
use super::results;
use crate::model::styled::printable;
use crate::model::{Sheet, Verdict, score};

pub fn render(record: &Record) -> String {
    let scores = Vec::from_iter(record.sheets.iter().map(Sheet::score));
    let mut subtasks: Vec<&String> = Vec::new();
    for (name, ..) in scores.iter().flatten().flat_map(|score| &score.parts) {
        subtasks.extend((!subtasks.contains(&name)).then_some(name));
    }
    let titles = ["solution"]
        .into_iter()
        .chain(subtasks.iter().map(|name| name.as_str()))
        .chain(["total", "passed", "cases", "result", "problem"]);
    let mut rows = vec![Vec::from_iter(titles.map(text))];
    for (sheet, score) in record.sheets.iter().zip(&scores) {
        let passed =
            sheet.results.iter().filter(|result| result.verdict() == Verdict::Accepted).count();
        let points = |name: &&String| {
            score
                .iter()
                .flat_map(|score| &score.parts)
                .find(|part| part.0 == **name)
                .map_or(String::new(), |part| score::show(part.1))
        };
        // With no scoring, each case is a point.
        let total = score::show(score.as_ref().map_or(passed as f64, |score| score.total));
        let rest = [
            total,
            passed.to_string(),
            sheet.cases.len().to_string(),
            text(&results::verdicts(sheet)),
            text(&sheet.problem),
        ];
        rows.push(
            [text(&sheet.solution)]
                .into_iter()
                .chain(subtasks.iter().map(points))
                .chain(rest)
                .collect(),
        );
    }
    let width = rows[0].len();
    let remark = |subject: &str, remark: &str| {
        let mut row = vec![String::new(); width];
        (row[0], row[width - 2]) = (text(subject), text(remark));
        row
    };
    rows.extend(
        record
            .skipped
            .iter()
            .map(|skip| remark(&skip.subject(), &format!("skipped: {}", skip.reason))),
    );
    rows.extend(record.partial().map(|part| remark("Part of a run", &part)));
    rows.extend(record.stopped_by.iter().map(|error| remark("The run did not finish", error)));
    // Without the mark, Excel reads UTF-8 as the system's code page.
    rows.iter().fold("\u{feff}".into(), |csv, row| csv + &row.join(",") + "\r\n")
}

/// A spreadsheet runs a cell that starts like a formula, even in quotes.
fn text(cell: &str) -> String {
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        "'"
    } else {
        ""
    };
    let cell = format!("{guard}{}", printable(cell));
    if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

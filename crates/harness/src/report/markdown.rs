//! `--markdown`: tables for a post or a pull request.

use super::comparison::{self, ranking_cells};
use super::record::Record;
use super::results;
use crate::model::Sheet;
use crate::model::styled::{Line, printable};
use crate::sys::ownership::BLANK_SEAL;

pub fn render(record: &Record) -> String {
    let mut blocks = Vec::new();
    blocks.extend(
        record
            .stopped_by
            .iter()
            .map(|error| format!("**The run did not finish:** {}\n", escape(error))),
    );
    blocks.extend(record.partial().map(|part| format!("**Part of a run:** {}\n", escape(&part))));
    for sheets in record.by_problem() {
        blocks.push(format!("## {}\n", escape(&sheets[0].problem)));
        if let Some(compared) =
            record.comparison.as_ref().filter(|compared| !compared.ranking.is_empty())
        {
            blocks.push(table(
                &comparison::ranking_titles(compared),
                compared.ranking.iter().map(|ranked| ranking_cells(ranked, compared).to_vec()),
            ));
        }
        let (titles, rows) = results::standings(&Vec::from_iter(sheets));
        blocks.push(table(
            &Vec::from_iter(titles.iter().map(String::as_str)),
            rows.iter().map(|row| row.iter().map(Line::to_string).collect()),
        ));
        blocks.extend(record.growth.iter().filter_map(|growth| {
            code_block(&[super::growth::tables(growth), super::growth::findings(growth)].concat())
        }));
        blocks.extend(matrix(sheets));
        let answers = record
            .comparison
            .iter()
            .flat_map(|compared| &compared.answers)
            .flat_map(comparison::answer_groups);
        blocks.extend(code_block(
            &results::first_failures(sheets).into_iter().chain(answers).collect::<Vec<_>>(),
        ));
    }
    blocks.extend(
        record
            .skipped
            .iter()
            .map(|skip| format!("Skipped {}: {}\n", escape(&skip.subject()), escape(&skip.reason))),
    );
    blocks.extend(record.warnings.iter().map(|warning| format!("Warning: {}\n", escape(warning))));
    blocks.push(format!("<!-- {BLANK_SEAL} -->\n"));
    blocks.join("\n")
}

fn matrix(sheets: &[Sheet]) -> Option<String> {
    let folding = comparison::fold(sheets);
    let titles: Vec<&str> =
        ["case"].into_iter().chain(sheets.iter().map(|sheet| sheet.solution.as_str())).collect();
    let row = |&index: &usize| {
        let cell = |sheet: &Sheet| {
            sheet
                .result_at(index)
                .map(|result| format!("{} {}", result.verdict().code(), results::measure(result)))
        };
        [sheets[0].cases[index].name.clone()]
            .into_iter()
            .chain(sheets.iter().map(|sheet| cell(sheet).unwrap_or_default()))
            .collect()
    };
    let remarks: String = folding.remarks.iter().map(|remark| format!("\n{remark}\n")).collect();
    (!folding.shown.is_empty()).then(|| table(&titles, folding.shown.iter().map(row)) + &remarks)
}

fn table(titles: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let heading = line(titles.iter().map(|title| title.to_string()).collect());
    format!("{heading}{}|\n{}", "|---".repeat(titles.len()), rows.map(line).collect::<String>())
}

/// The fence is longer than any run of backticks inside it.
fn code_block(lines: &[Line]) -> Option<String> {
    let text =
        lines.iter().map(|line| line.to_string().trim_end().to_string() + "\n").collect::<String>();
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    (!lines.is_empty()).then(|| format!("{fence}text\n{}\n{fence}\n", text.trim_end()))
}

fn escape(text: &str) -> String {
    let escaped = |character: char| match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    printable(text).chars().map(escaped).collect()
}

//! `--html`: one page that needs no script and no network.

use super::comparison::{self, RANKING_TITLES, ranking_cells};
use super::record::Record;
use super::{escape_markup as escape, results};
use crate::model::event::Comparison;
use crate::model::styled::{Line, Role, shorten_name};
use crate::model::{Sheet, Verdict, units};

const PAGE: &str = include_str!("../../templates/report.html");
/// Up to this many cases, the matrix also shows the rows on which all pass.
const UNFOLDED: usize = 12;

pub fn render(record: &Record) -> String {
    let mut body = String::new();
    body.extend(
        record
            .stopped_by
            .iter()
            .map(|error| format!("<p class=fail>The run did not finish: {}</p>\n", escape(error))),
    );
    for sheets in record.by_problem() {
        body += &format!("<h1>{}</h1>\n", escape(&sheets[0].problem));
        let compared = record.comparison.as_ref().filter(|compared| !compared.ranking.is_empty());
        if let Some(compared) = compared {
            let rows = compared
                .ranking
                .iter()
                .map(|ranked| ranking_cells(ranked, compared).map(|cell| escape(&cell)).to_vec());
            body += &format!("<h2>Ranking</h2>\n{}", table(&RANKING_TITLES, rows));
        }
        body += &charts(sheets, compared);
        body += &format!("<h2>Solutions</h2>\n{}", standings(sheets));
        body += &matrix(sheets);
        body += &failures(sheets);
    }
    for answers in record.comparison.iter().flat_map(|compared| &compared.answers) {
        body += &preformatted(&comparison::answer_groups(answers));
    }
    if let Some(report) = &record.hardening {
        let lines = super::hardening::draw(report, usize::MAX);
        body += &format!("<h1>{}</h1>\n{}", escape(&report.problem), preformatted(&lines[1..]));
    }
    body.extend(results::skips(record).iter().map(|line| format!("<p>{}</p>\n", spans(line))));
    body.extend(record.warnings.iter().map(|warning| {
        format!("<p><span class=caution>warning:</span> {}</p>\n", escape(warning))
    }));
    PAGE.replacen("{body}", &body, 1)
}

fn standings(sheets: &[Sheet]) -> String {
    let row = |sheet: &Sheet| {
        let verdicts = sheet.unmet.clone().unwrap_or_else(|| results::counts(sheet));
        vec![escape(&sheet.solution), spans(&results::standing(sheet)), escape(&verdicts)]
    };
    table(&["solution", "result", "verdicts"], sheets.iter().map(row))
}

fn charts(sheets: &[Sheet], compared: Option<&Comparison>) -> String {
    let (title, measures): (_, Vec<_>) = match compared {
        Some(compared) => (
            "Time for all cases",
            compared
                .ranking
                .iter()
                .map(|ranked| (&*ranked.solution, ranked.median, ranked.memory))
                .collect(),
        ),
        None => {
            let measure = |sheet| {
                Sheet::slowest(sheet).map(|slowest| {
                    (&*slowest.solution, slowest.outcome.usage.cpu, sheet.peak_memory())
                })
            };
            ("CPU time of the slowest case", sheets.iter().filter_map(measure).collect())
        }
    };
    let times: Vec<_> = measures
        .iter()
        .map(|&(name, time, _)| (name, time.as_secs_f64(), units::time(time)))
        .collect();
    let memories: Vec<_> =
        measures.iter().map(|&(name, _, bytes)| (name, bytes as f64, units::size(bytes))).collect();
    format!(
        "<div class=charts>\n{}{}</div>\n",
        chart(title, &times),
        chart("Peak memory", &memories)
    )
}

/// Each bar is a name, a value and that value in words.
fn chart(title: &str, bars: &[(&str, f64, String)]) -> String {
    const ROW: usize = 24;
    let largest = bars.iter().map(|(_, value, _)| *value).fold(f64::MIN_POSITIVE, f64::max);
    let mut svg = format!(
        "<figure><figcaption>{title}</figcaption><svg role=img aria-label=\"{title}\" viewBox=\"0 0 380 {}\">\n",
        ROW * bars.len()
    );
    for (index, (name, value, label)) in bars.iter().enumerate() {
        let (top, length) = (ROW * index + 4, (value / largest * 180.0).max(1.0));
        let (name, baseline) = (escape(&shorten_name(name, 16)), top + 13);
        svg += &format!("<text x=\"122\" y=\"{baseline}\" text-anchor=\"end\">{name}</text>");
        svg += &format!(
            "<rect x=\"128\" y=\"{top}\" width=\"{length:.1}\" height=\"17\" rx=\"2\"></rect>"
        );
        svg += &format!("<text x=\"{:.1}\" y=\"{baseline}\">{label}</text>\n", 134.0 + length);
    }
    svg + "</svg></figure>\n"
}

fn matrix(sheets: &[Sheet]) -> String {
    let cases = &sheets[0].cases;
    let passes = |index: usize| {
        sheets.iter().all(|sheet| {
            sheet.result_at(index).is_some_and(|result| result.verdict() == Verdict::Accepted)
        })
    };
    let (folded, shown): (Vec<usize>, Vec<usize>) =
        (0..cases.len()).partition(|&index| cases.len() > UNFOLDED && passes(index));
    let titles: Vec<&str> =
        ["case"].into_iter().chain(sheets.iter().map(|sheet| sheet.solution.as_str())).collect();
    let row = |&index: &usize| {
        let cell = |sheet: &Sheet| {
            let result = sheet.result_at(index)?;
            let time = result
                .case
                .as_ref()
                .map(|_| format!(" {}", units::time(result.outcome.usage.cpu)))
                .unwrap_or_default();
            Some(spans(
                &Line::new(results::verdict_role(result), result.verdict().code())
                    .then(Role::Faint, time),
            ))
        };
        [escape(&cases[index])]
            .into_iter()
            .chain(sheets.iter().map(|sheet| cell(sheet).unwrap_or_default()))
            .collect()
    };
    let mut html = String::from("<h2>Cases</h2>\n");
    if !shown.is_empty() {
        html += &table(&titles, shown.iter().map(row));
    }
    if !folded.is_empty() {
        let (count, table) =
            (units::count(folded.len(), "case"), table(&titles, folded.iter().map(row)));
        html += &format!(
            "<details><summary>{count} on which all agree (AC)</summary>{table}</details>\n"
        );
    }
    html
}

/// Each solution's first failure is open.
fn failures(sheets: &[Sheet]) -> String {
    let mut html = String::new();
    for (index, result) in sheets.iter().flat_map(|sheet| sheet.failures().enumerate()) {
        let lines = results::failure(result);
        let open = if index == 0 { " open" } else { "" };
        html += &format!(
            "<details{open}><summary>{}</summary>{}</details>\n",
            spans(&lines[0]),
            preformatted(&lines[1..])
        );
    }
    if html.is_empty() { html } else { format!("<h2>Failures</h2>\n{html}") }
}

/// The titles are text, and the cells markup.
fn table(titles: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let heading: String =
        titles.iter().map(|title| format!("<th>{}</th>", escape(title))).collect();
    let rows: String =
        rows.map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))).collect();
    format!("<div class=scroll><table>\n<tr>{heading}</tr>\n{rows}</table></div>\n")
}

fn preformatted(lines: &[Line]) -> String {
    format!("<pre>{}</pre>\n", lines.iter().map(spans).collect::<Vec<_>>().join("\n"))
}

fn spans(line: &Line) -> String {
    let span = |(role, text): &(Role, String)| match role {
        Role::Plain => escape(text),
        _ => format!("<span class={}>{}</span>", format!("{role:?}").to_lowercase(), escape(text)),
    };
    line.spans().iter().map(span).collect()
}

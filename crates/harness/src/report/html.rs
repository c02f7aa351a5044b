//! `--html`: one page that needs no script and no network.

use super::comparison::{self, ranking_cells};
use super::record::Record;
use super::{diagnosis, escape_markup as escape, graph, growth, results, stress};
use crate::model::diagnosis::Diagnosis;
use crate::model::event::Comparison;
use crate::model::styled::{Line, Role, shorten_name};
use crate::model::{Outcome, Sheet, Sorting, Verdict, units};
use crate::sys::ownership::BLANK_SEAL;

const PAGE: &str = include_str!("../../templates/report.html");
/// Up to this many cases, the matrix also shows the rows on which all pass.
const UNFOLDED: usize = 12;
/// The page has at most so many cells of matrices, failures in full, and warnings.
const MOST_CELLS: usize = 16_000;
const MOST_FAILURES: usize = 120;
const MOST_WARNINGS: usize = 100;

pub fn render(record: &Record) -> String {
    let mut body = String::new();
    body.extend(
        record
            .stopped_by
            .iter()
            .map(|error| format!("<p class=fail>The run did not finish: {}</p>\n", escape(error))),
    );
    body.extend(
        record
            .partial()
            .map(|part| format!("<p class=caution>Part of a run: {}</p>\n", escape(&part))),
    );
    let problems = record.by_problem().count().max(1);
    for sheets in record.by_problem() {
        body += &format!("<h1>{}</h1>\n", escape(&sheets[0].problem));
        let compared = record.comparison.as_ref().filter(|compared| !compared.ranking.is_empty());
        if let Some(compared) = compared {
            let rows = compared
                .ranking
                .iter()
                .map(|ranked| ranking_cells(ranked, compared).map(|cell| escape(&cell)).to_vec());
            body += &format!(
                "<h2>Ranking</h2>\n{}",
                table(&comparison::ranking_titles(compared), rows)
            );
        }
        let mut sheets = Vec::from_iter(sheets);
        sheets.order_by_key(|sheet| sheet.is_as_expected());
        if let Some(growth) = &record.growth {
            let lines =
                [growth::findings(growth), vec![Line::default()], growth::tables(growth)].concat();
            body += &format!("<h2>Growth</h2>\n{}{}", growth::charts(growth), preformatted(&lines));
        }
        body += &format!("<h2>Solutions</h2>\n{}", standings(&sheets));
        body += &failures(&sheets, (MOST_FAILURES / problems).max(1));
        for result in sheets.iter().flat_map(|sheet| sheet.failures()) {
            body += &findings(&record.diagnoses_of(Some(result)));
        }
        body += &matrix(&sheets, MOST_CELLS / problems);
        if record.growth.is_none() {
            body += &charts(&sheets, compared);
        }
    }
    for answers in
        record.comparison.iter().flat_map(|compared| &compared.answers).take(MOST_FAILURES)
    {
        body += &preformatted(&comparison::answer_groups(answers));
    }
    body += &search(record);
    if let Some(report) = &record.hardening {
        let lines = super::hardening::draw(report, usize::MAX);
        body += &format!("<h1>{}</h1>\n{}", escape(&report.problem), preformatted(&lines[1..]));
    }
    body.extend(
        results::skips(record)
            .iter()
            .take(MOST_WARNINGS)
            .map(|line| format!("<p>{}</p>\n", spans(line))),
    );
    body.extend(record.warnings.iter().take(MOST_WARNINGS).map(|warning| {
        format!("<p><span class=caution>warning:</span> {}</p>\n", escape(warning))
    }));
    PAGE.replacen("{body}", &format!("{body}<!-- {BLANK_SEAL} -->\n"), 1)
}

/// The counterexample, or what a search that found none has covered.
fn search(record: &Record) -> String {
    let Some(found) = &record.counterexample else {
        let summary = record.search.iter().flat_map(stress::summary);
        let lines = Vec::from_iter(
            summary.chain(
                record
                    .notes
                    .iter()
                    .filter(|_| record.sheets.is_empty() && record.hardening.is_none())
                    .map(|note| Line::new(Role::Plain, note)),
            ),
        );
        let not_compiled = record.not_compiled.iter().map(|(solution, message)| {
            format!(
                "<h1>{} does not compile</h1>\n{}",
                escape(solution),
                preformatted(&Outcome::compile_error(message).evidence)
            )
        });
        let search = (!lines.is_empty())
            .then(|| format!("<h1>No counterexample</h1>\n{}", preformatted(&lines)));
        return not_compiled.chain(search).collect();
    };
    let picture = found.graph.as_ref().map(graph::picture).unwrap_or_default();
    format!(
        "<h1>{}</h1>\n<div class=beside>{}{picture}</div>\n{}",
        spans(&stress::heading(found)),
        preformatted(&stress::details(found, false)),
        findings(&record.diagnoses_of(None))
    )
}

fn findings(all: &[&Diagnosis]) -> String {
    if all.is_empty() { String::new() } else { diagnosis::beside_the_source(all, spans) }
}

fn standings(sheets: &[&Sheet]) -> String {
    let (titles, rows) = results::standings(sheets);
    table(
        &Vec::from_iter(titles.iter().map(String::as_str)),
        rows.iter().map(|row| row.iter().map(spans).collect()),
    )
}

fn charts(sheets: &[&Sheet], compared: Option<&Comparison>) -> String {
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
            ("CPU time of the slowest case", sheets.iter().copied().filter_map(measure).collect())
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

/// The cases on which most solutions fail come first.
fn matrix(sheets: &[&Sheet], most_cells: usize) -> String {
    let cases = &sheets[0].cases;
    // One that does not compile would leave no row to fold.
    let sheets = Vec::from_iter(sheets.iter().copied().filter(|sheet| sheet.slowest().is_some()));
    let failures = |index: usize| {
        sheets
            .iter()
            .filter(|sheet| {
                sheet.result_at(index).is_none_or(|result| result.verdict() != Verdict::Accepted)
            })
            .count()
    };
    let mut order = Vec::from_iter(0..cases.len());
    order.order_by_key(|&index| std::cmp::Reverse(failures(index)));
    order.truncate(if sheets.is_empty() { 0 } else { most_cells / (sheets.len() + 1) });
    let left_out = cases.len() - order.len();
    let is_dull = |&index: &usize| {
        cases.len() > UNFOLDED && failures(index) == 0 && sheets[0].results[index].best.is_none()
    };
    let (folded, shown): (Vec<usize>, Vec<usize>) = order.into_iter().partition(is_dull);
    let titles: Vec<&str> =
        ["case"].into_iter().chain(sheets.iter().map(|sheet| sheet.solution.as_str())).collect();
    let row = |&index: &usize| {
        let cell = |sheet: &&Sheet| {
            let result = sheet.result_at(index)?;
            let time = format!(" {}", results::measure(result));
            Some(spans(
                &Line::new(results::verdict_role(result), result.verdict().code())
                    .then(Role::Faint, time),
            ))
        };
        [escape(&cases[index].name)]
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
    html + &more(left_out, "case")
}

/// Each solution gets its share of the room, and one failure alone is open.
fn failures(sheets: &[&Sheet], most: usize) -> String {
    let (mut html, failing) = (
        String::new(),
        Vec::from_iter(sheets.iter().filter(|sheet| sheet.failures().next().is_some())),
    );
    for sheet in failing.iter().take(most) {
        let (count, share) = (sheet.failures().count(), (most / failing.len()).max(1));
        let mut each =
            sheet.failures().take(share).map(results::failure).enumerate().map(|(index, lines)| {
                let open = if index == 0 && failing.len() <= 3 { " open" } else { "" };
                format!(
                    "<details{open}><summary>{}</summary>{}</details>\n",
                    spans(&lines[0]),
                    preformatted(&lines[1..])
                )
            });
        html += &each.next().unwrap_or_default();
        if count > 1 {
            let rest = String::from_iter(each) + &more(count.saturating_sub(share), "failure");
            html += &format!(
                "<details class=rest><summary>{} more of {}</summary>{rest}</details>\n",
                count - 1,
                escape(&sheet.solution)
            );
        }
    }
    if html.is_empty() {
        html
    } else {
        format!("<h2>Failures</h2>\n{html}{}", more(failing.len().saturating_sub(most), "solution"))
    }
}

fn more(count: usize, noun: &str) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("<p class=faint>{} not shown; --json has all.</p>\n", units::count(count, noun))
    }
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

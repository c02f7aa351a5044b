//! Findings about why a solution fails: in the terminal, and beside the source on a page.

use super::escape_markup as escape;
use crate::model::diagnosis::{Diagnosis, Finding};
use crate::model::styled::{Line, Role, shorten};

const LONGEST_CODE: usize = 160;
/// A page shows a source of up to so many lines whole, and else so many around each finding.
const WHOLE_SOURCE: usize = 80;
const AROUND: usize = 8;

pub fn lines(Diagnosis { finding, source, .. }: &Diagnosis) -> Vec<Line> {
    let mut lines = claim(finding);
    let quoted = finding
        .line
        .and_then(|line| source.lines().nth(line - 1))
        .filter(|_| finding.edit.is_none());
    lines.extend(quoted.map(|code| code_line(Role::Plain, "", code.trim())));
    lines.iter().map(Line::indented).collect()
}

fn claim(finding: &Finding) -> Vec<Line> {
    let mut lines =
        Vec::from_iter(finding.message.lines().map(|line| Line::new(Role::Heading, line)));
    if let Some([before, after]) = &finding.edit {
        lines.extend([code_line(Role::Fail, "- ", before), code_line(Role::Pass, "+ ", after)]);
    }
    lines
}

fn code_line(role: Role, mark: &str, code: &str) -> Line {
    Line::new(role, format!("{mark}{}", shorten(&code.replace('\t', "    "), LONGEST_CODE)))
        .indented()
}

/// They are all about one source.
pub fn beside_the_source(all: &[&Diagnosis], spans: fn(&Line) -> String) -> String {
    let notes = |line: Option<usize>| {
        let own = all.iter().filter(|it| it.finding.line == line).flat_map(|it| claim(&it.finding));
        Vec::from_iter(own.map(|line| spans(&line))).join("\n")
    };
    let source = Vec::from_iter(all[0].source.lines());
    let is_shown = |number: usize| {
        let is_near =
            |it: &&Diagnosis| it.finding.line.is_some_and(|line| line.abs_diff(number) <= AROUND);
        source.len() <= WHOLE_SOURCE || all.iter().any(is_near)
    };
    let mut html = format!("<h2>Why {} fails</h2>\n", escape(&all[0].solution));
    html.extend(
        Some(notes(None)).filter(|note| !note.is_empty()).map(|note| format!("<p>{note}</p>\n")),
    );
    html += "<div class=source>\n";
    for (code, number) in source.iter().zip(1..).filter(|(_, number)| is_shown(*number)) {
        let (code, note) =
            (escape(&shorten(&code.replace('\t', "    "), LONGEST_CODE)), notes(Some(number)));
        let class = if note.is_empty() { "" } else { " class=marked" };
        html += &format!(
            "<div{class}><span class=faint>{number}</span><code>{code}</code><aside>{note}</aside></div>\n"
        );
    }
    html + "</div>\n"
}

//! What is printed for each event, as it happens.

use super::record::{Record, Sheet};
use super::screen::Screen;
use super::{comparison, results, table};
use crate::judge::Verdict;
use crate::model::event::{Counterexample, Event, Start};
use crate::model::styled::{Line, Role};
use crate::model::{preview, units};
use crate::sys::files;

/// How many of one solution's failures are shown in full.
const IN_FULL: usize = 5;

pub struct Terminal {
    pub screen: Screen,
    /// Whether each case gets a line as it is judged.
    lists_cases: bool,
    name_width: usize,
    /// Whether failures that were expected of the current solution are shown too.
    shows_expected: bool,
}

impl Terminal {
    pub fn new(screen: Screen, lists_cases: bool) -> Terminal {
        Terminal { screen, lists_cases, name_width: 0, shows_expected: false }
    }

    /// `record` holds the events before this one.
    pub fn show(&mut self, event: &Event, record: &Record) {
        if !matches!(
            event,
            Event::Building(_) | Event::Progressed { .. } | Event::Judged(_) | Event::Blamed { .. }
        ) {
            self.screen.end_progress();
        }
        match (event, record.sheets.last()) {
            (Event::Note(text), _) => self.screen.print(&message(Role::Plain, "", text)),
            (Event::Warning(text), _) => {
                self.screen.print_aside(&message(Role::Caution, "warning: ", text))
            }
            (Event::Asked(text), _) => self.screen.print_aside(&[Line::new(Role::Command, text)]),
            (Event::Watching { is_first: false }, _) => self.screen.clear(),
            (Event::Building(what), _) => self.screen.progress(&format!("building {what}"), 0, 0),
            (Event::Progressed { label, done, total }, _) => {
                self.screen.progress(label, *done, *total)
            }
            (Event::Started(start), _) => self.start(start),
            (Event::Judged(result), Some(sheet)) => {
                self.advance(&sheet.solution, sheet.results.len() + 1, sheet.cases.len());
                if self.lists_cases {
                    self.screen.print(&[results::case_line(result, self.name_width)]);
                }
            }
            (Event::Concluded { .. }, Some(sheet)) if self.lists_cases => {
                self.screen.print(&failures(sheet, self.shows_expected))
            }
            (Event::Compared(compared), _) => {
                self.screen.print(&comparison::draw(record, compared))
            }
            (Event::Found(found), _) => self.screen.print(&counterexample(found)),
            (Event::Listed(rows), _) => self.screen.print(&table::of_text(rows)),
            (Event::Answered { solution, lines }, _) => {
                self.screen.print(&preview::section(&format!("{solution} answers"), lines))
            }
            (Event::Produced(bytes), _) => self.screen.data(bytes),
            _ => {}
        }
    }

    pub fn summarise(&mut self, record: &Record) {
        self.screen.end_progress();
        let lines = match &record.comparison {
            Some(_) => return,
            None if self.lists_cases => results::summary(record),
            None => [results::first_failures(&record.sheets), results::summary(record)].concat(),
        };
        self.screen.print(&lines);
    }

    pub fn error(&mut self, text: &str) {
        self.screen.print_aside(&message(Role::Fail, "error: ", text));
    }

    fn start(&mut self, start: &Start) {
        let widths = start.cases.iter().map(|name| Line::new(Role::Plain, name).width());
        self.shows_expected = start.is_named;
        self.name_width = widths.max().unwrap_or(0).min(40);
        if self.lists_cases {
            let (time, memory) =
                (units::time_limit(start.limits.cpu), units::size_limit(start.limits.memory));
            let title = Line::new(Role::Heading, format!("{} {}", start.problem, start.solution));
            self.screen.print(&[
                title.then(Role::Faint, format!("  ({time}, {memory}, {})", start.check))
            ]);
        }
        self.advance(&start.solution, 0, start.cases.len());
    }

    fn advance(&mut self, solution: &str, done: usize, total: usize) {
        self.screen.progress(&format!("{done}/{total} {solution}"), done as u64, total as u64);
    }
}

fn message(role: Role, label: &str, text: &str) -> Vec<Line> {
    let mut lines = text.lines().map(|line| Line::new(Role::Plain, line));
    let first = Line::new(role, label).join(&lines.next().unwrap_or_default());
    [first].into_iter().chain(lines).collect()
}

/// The first few in full. Of the rest, only what their one line could not hold.
fn failures(sheet: &Sheet, shows_expected: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut abridged = 0;
    for (index, result) in
        sheet.failures().filter(|result| shows_expected || !result.expected).enumerate()
    {
        let is_new_kind = sheet
            .failures()
            .find(|other| other.verdict() == result.verdict())
            .is_some_and(|first| first.case == result.case);
        if index < IN_FULL || is_new_kind || result.verdict() == Verdict::Unchecked {
            lines.push(Line::default());
            lines.extend(results::failure(result));
        } else {
            lines.extend(results::abridged_failure(result));
            abridged += 1;
        }
    }
    if abridged > 0 {
        let rest = format!(
            "{} not shown in full; pick one with --case",
            units::count(abridged, "more failure")
        );
        lines.extend([Line::default(), Line::new(Role::Faint, rest)]);
    }
    lines.push(Line::default());
    lines
}

fn counterexample(found: &Counterexample) -> Vec<Line> {
    let (before, after) = found.bytes;
    let size = if after < before {
        format!("{after} bytes, shrunk from {before}")
    } else {
        format!("{after} bytes")
    };
    let heading = Line::new(Role::Fail, found.outcome.verdict.code())
        .then(Role::Heading, format!(" {}", found.solution));
    let body = [
        preview::section("input", &found.input),
        results::explanation(&found.outcome),
        vec![
            results::labelled("kept as", Role::Plain, &files::shown(&found.saved_input)),
            results::labelled("reproduce", Role::Command, &found.reproduce),
        ],
    ];
    let heading = heading.then(Role::Plain, format!(" on an input of {size}"));
    [Line::default(), heading]
        .into_iter()
        .chain(body.iter().flatten().map(Line::indented))
        .collect()
}

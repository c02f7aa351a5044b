//! What is printed for each event, as it happens.

use std::cmp::Ordering;

use super::passes::Passes;
use super::record::Record;
use super::screen::Screen;
use super::{comparison, listing, results, stress};
use crate::model::event::Event;
use crate::model::styled::{Line, Role};
use crate::model::{CaseResult, Outcome, Sheet, Verdict, preview, styled, units};
use crate::sys::files;

/// How many of one solution's failures are shown in full.
const IN_FULL: usize = 5;
const PASSES_WITH_STDERR: usize = 3;
const STDERR_OF_A_PASS: usize = 6;

#[derive(Default)]
pub struct Terminal {
    lists_cases: bool,
    /// Not if a report takes their place on stdout.
    shows_products: bool,
    /// Of the solution that is being judged.
    name_width: usize,
    judged: u64,
    cases: u64,
    /// How many have passed with something on stderr.
    talkative_passes: usize,
    passes: Passes,
}

impl Terminal {
    pub fn new(lists_cases: bool, shows_products: bool) -> Terminal {
        Terminal { lists_cases, shows_products, ..Terminal::default() }
    }

    /// `record` holds the events before this one.
    pub fn show(&mut self, event: &Event, record: &Record, screen: &mut Screen) {
        let mut lines = self.draw(event, record);
        match event {
            Event::Judged(result)
                if screen.is_terminal() && is_plain_pass(result) && lines.len() == 1 =>
            {
                lines = lines.into_iter().filter_map(|line| self.passes.add(line)).collect();
            }
            _ if lines.is_empty() => {}
            _ => self.end_passes(screen),
        }
        match event {
            Event::Building(what) => screen.progress(&format!("building {what}"), 0, 0),
            Event::Progressed { label, done, total } => screen.progress(label, *done, *total),
            Event::Started(sheet) => self.show_progress(&sheet.solution, screen),
            Event::Judged(result) => self.show_progress(&result.solution, screen),
            _ => screen.end_progress(),
        }
        match event {
            Event::Warning(_) | Event::Asked(_) | Event::Traced(_) => screen.print_aside(&lines),
            Event::Watching { is_first: false } => screen.clear(),
            Event::Produced(bytes) | Event::Bundled { text: bytes, written_to: None }
                if self.shows_products =>
            {
                screen.data(bytes)
            }
            Event::ShapeShown { shape, written_to: None } if self.shows_products => {
                let printable = |line: &str| styled::printable(&line.replace('\t', " ")) + "\n";
                if !shape.name.is_empty() {
                    screen.print_aside(&plain(&format!("from {}:", shape.name)));
                }
                screen.data(String::from_iter(shape.text.lines().map(printable)).as_bytes())
            }
            _ if lines.is_empty() => {}
            _ => screen.print(&lines),
        }
    }

    fn show_progress(&self, solution: &str, screen: &mut Screen) {
        screen.progress(
            &format!("{}/{} {solution}", self.judged, self.cases),
            self.judged,
            self.cases,
        )
    }

    pub fn end_passes(&mut self, screen: &mut Screen) {
        let lines = self.passes.end();
        if !lines.is_empty() {
            screen.print(&lines);
        }
    }

    pub fn draw(&mut self, event: &Event, record: &Record) -> Vec<Line> {
        match event {
            Event::Note(text) => plain(text),
            Event::Warning(text) => message(Role::Caution, "warning: ", text),
            Event::Traced(text) => vec![Line::new(Role::Faint, format!("+ {text}"))],
            Event::Asked(text) => vec![Line::new(Role::Command, text)],
            Event::Started(sheet) => {
                let widths =
                    sheet.cases.iter().map(|case| Line::new(Role::Plain, &case.name).width());
                self.name_width = widths.max().unwrap_or(0).min(40);
                (self.judged, self.cases, self.talkative_passes) = (0, sheet.cases.len() as u64, 0);
                Vec::from_iter(self.lists_cases.then(|| title(sheet)))
            }
            Event::Judged(result) => {
                self.judged += 1;
                let line = self.lists_cases.then(|| results::case_line(result, self.name_width));
                line.into_iter().chain(self.stderr_of_a_pass(result)).collect()
            }
            Event::Concluded(sheet) if self.lists_cases => failures(sheet),
            Event::Compared(compared) => comparison::draw(record, compared),
            Event::Grown(growth) => [
                results::first_failures(&record.sheets),
                super::growth::tables(growth),
                super::growth::findings(growth),
            ]
            .concat(),
            Event::ShapeChosen(shape) => stress::shape(shape),
            Event::SearchStarted(start) => vec![stress::start(start)],
            Event::SearchEnded(summary) => stress::summary(summary),
            Event::Found(found) => stress::counterexample(found),
            // In a run of several solutions, its failure may be far above.
            Event::Diagnosed(found) if record.sheets.len() > 1 => {
                let title = format!(
                    "{} {} on {}:",
                    found.problem,
                    found.solution,
                    found.case.as_deref().unwrap_or_default()
                );
                [
                    vec![Line::new(Role::Heading, title)],
                    super::diagnosis::lines(found),
                    vec![Line::default()],
                ]
                .concat()
            }
            Event::Diagnosed(found) if found.case.is_some() => {
                [super::diagnosis::lines(found), vec![Line::default()]].concat()
            }
            Event::Diagnosed(found) => {
                [vec![Line::default()], super::diagnosis::lines(found)].concat()
            }
            Event::Hardened(report) => super::hardening::draw(report, super::hardening::SHOWN),
            Event::ShapeShown { shape, written_to: Some(path) } => {
                preview::section(&format!("wrote {}", files::shown(path)), &plain(&shape.text))
            }
            Event::ProblemsListed(problems) => listing::problems(problems),
            Event::CasesListed(cases) => [vec![Line::default()], listing::cases(cases)].concat(),
            Event::Invalid(invalid) => plain(&listing::invalid(invalid)),
            Event::Validated(validation) => plain(&listing::validation(validation)),
            Event::Stored(stored) => plain(&listing::stored(stored)),
            Event::Created(paths) => plain(&format!(
                "created {}",
                Vec::from_iter(paths.iter().map(|path| files::shown(path))).join(" and ")
            )),
            Event::Bundled { text, written_to: Some(path) } => {
                plain(&format!("wrote {} ({})", path.display(), units::size(text.len() as u64)))
            }
            Event::NotCompiled { solution, message } => plain(&preview::captioned(
                format!("CE {solution} does not compile:"),
                &Outcome::compile_error(message).evidence,
            )),
            Event::Shown { title, lines } => preview::section(title, lines),
            _ => Vec::new(),
        }
    }

    /// That is how people debug. A long one is folded, unless its case is the only one.
    fn stderr_of_a_pass(&mut self, result: &CaseResult) -> Vec<Line> {
        let stderr = result.outcome.stderr.trim_ascii();
        if !self.lists_cases || result.verdict() != Verdict::Accepted || stderr.is_empty() {
            return Vec::new();
        }
        self.talkative_passes += 1;
        let lines = match self.talkative_passes.cmp(&(PASSES_WITH_STDERR + 1)) {
            Ordering::Less => {
                preview::folded(stderr, if self.cases == 1 { usize::MAX } else { STDERR_OF_A_PASS })
            }
            Ordering::Equal => vec![Line::new(
                Role::Faint,
                "stderr is left out from here on; --case shows one case's",
            )],
            Ordering::Greater => Vec::new(),
        };
        lines.iter().map(|line| Line::new(Role::Faint, "      │ ").join(line)).collect()
    }

    pub fn summary(&self, record: &Record) -> Vec<Line> {
        let mut lines = match &record.comparison {
            Some(_) => Vec::new(),
            None if record.growth.is_some() => results::skips(record),
            None if self.lists_cases => results::summary(record),
            None => [results::first_failures(&record.sheets), results::summary(record)].concat(),
        };
        lines.extend(
            record
                .partial()
                .map(|part| Line::new(Role::Caution, "part of a run: ").then(Role::Plain, part)),
        );
        lines
    }
}

/// Whether its line says no more than that it passed.
fn is_plain_pass(result: &CaseResult) -> bool {
    result.verdict() == Verdict::Accepted
        && result.expected
        && result.best.is_none()
        && result.outcome.reason.is_empty()
}

fn title(sheet: &Sheet) -> Line {
    let (time, memory) =
        (units::time_limit(sheet.limits.cpu), units::size_limit(sheet.limits.memory));
    Line::new(Role::Heading, format!("{} {}", sheet.problem, sheet.solution))
        .then(Role::Faint, format!("  ({time}, {memory}, {})", sheet.check))
}

fn plain(text: &str) -> Vec<Line> {
    message(Role::Plain, "", text)
}

pub fn message(role: Role, label: &str, text: &str) -> Vec<Line> {
    let mut lines = text.lines().map(|line| Line::new(Role::Plain, line));
    let first = Line::new(role, label).join(&lines.next().unwrap_or_default());
    [first].into_iter().chain(lines).collect()
}

/// The first few in full. Of the rest, only what their one line could not hold.
fn failures(sheet: &Sheet) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut abridged = 0;
    for (index, result) in
        sheet.failures().filter(|result| sheet.is_named || !result.expected).enumerate()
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

//! Showing what happened. Reporters all read the same events, and decide nothing.

mod comparison;
pub mod csv;
mod diagnosis;
mod graph;
mod growth;
mod hardening;
pub mod html;
pub mod json;
pub mod junit;
mod listing;
pub mod markdown;
mod passes;
mod record;
mod results;
mod screen;
mod stress;
mod table;
mod terminal;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use record::Record;
use screen::Screen;
use terminal::Terminal;

use crate::model::event::Event;
use crate::model::styled::Role;
use crate::model::{Status, styled};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::ownership::{self, Ownership};

/// Writes a report file. A new one is a module here, and a flag.
pub type Format = fn(&Record) -> String;

#[derive(Default)]
pub struct Style {
    /// `None` leaves it to the terminal and the environment.
    pub colour: Option<bool>,
    /// Whether the command prints a product, so that text for people goes to stderr.
    pub stdout_is_data: bool,
    /// Whether each case gets a line as it is judged.
    pub lists_cases: bool,
    /// `-` is stdout.
    pub files: Vec<(PathBuf, Format)>,
    pub ownership: Ownership,
}

impl Style {
    /// Two reports in one place, or one over somebody's work.
    pub fn mistake(&self) -> Option<String> {
        let place = |path: &Path| std::path::absolute(path).ok();
        self.files.iter().enumerate().find_map(|(index, (path, _))| {
            if self.files[..index].iter().any(|(earlier, _)| place(earlier) == place(path)) {
                return Some(format!("two reports cannot both go to `{}`", path.display()));
            }
            (path != "-" && !self.ownership.may_replace(path)).then(|| not_ours(path))
        })
    }
}

fn not_ours(path: &Path) -> String {
    format!(
        "a report would overwrite {}, which is no earlier report or has been edited; name another file, or remove it",
        path.display()
    )
}

pub struct Reporters {
    screen: Screen,
    terminal: Terminal,
    record: Record,
    files: Vec<(PathBuf, Format)>,
    ownership: Ownership,
    watches: bool,
}

impl Reporters {
    /// `cancel` is used if the reader of our output goes away.
    pub fn new(
        Style { colour, stdout_is_data, lists_cases, files, ownership }: Style,
        cancel: Cancel,
    ) -> Reporters {
        let stdout_is_a_report = files.iter().any(|(path, _)| path == "-");
        let screen = Screen::new(colour, stdout_is_data || stdout_is_a_report, cancel);
        let terminal = Terminal::new(lists_cases, !stdout_is_a_report);
        Reporters { screen, terminal, record: Record::default(), files, ownership, watches: false }
    }

    pub fn report(&mut self, event: Event) {
        self.watches |= matches!(event, Event::Watching { .. });
        self.terminal.show(&event, &self.record, &mut self.screen);
        self.record.absorb(event);
    }

    /// Prints the summary and any error, and writes the report files. Even a run that broke off
    /// writes them, so that an older report is never taken for this one.
    pub fn finish(&mut self, result: Result<Status>) -> Option<Status> {
        self.record.stopped_by = result.as_ref().err().map(|error| format!("{error:#}"));
        self.record.has_passed = matches!(result, Ok(Status::Passed));
        self.screen.end_progress();
        self.terminal.end_passes(&mut self.screen);
        self.screen.print(&self.terminal.summary(&self.record));
        let mut status = match result {
            Ok(status) => Some(status),
            Err(error) if error.is::<Cancelled>() => None,
            Err(error) => Some(self.fail(&error)),
        };
        for (path, format) in std::mem::take(&mut self.files) {
            if let Err(error) = self.write(&path, format) {
                status = Some(self.fail(&error));
            }
        }
        if self.watches && status.is_some() {
            self.report(Event::Asked("watching for changes; Ctrl-C stops".into()));
        }
        match self.screen.failure.take() {
            Some(error) if error.kind() == std::io::ErrorKind::BrokenPipe => None,
            Some(error) => {
                Some(self.fail(&anyhow::Error::new(error).context("cannot write the output")))
            }
            None => status,
        }
    }

    fn write(&mut self, path: &Path, format: Format) -> Result<()> {
        let document = ownership::sealed(format(&self.record));
        if path == "-" {
            self.screen.data(document.as_bytes());
            return Ok(());
        }
        // It may have been edited during the run.
        ensure!(self.ownership.may_replace(path), not_ours(path));
        self.ownership.write(path, document.as_bytes())
    }

    fn fail(&mut self, error: &anyhow::Error) -> Status {
        self.screen.print_aside(&terminal::message(Role::Fail, "error: ", &format!("{error:#}")));
        Status::Broken
    }
}

/// Makes text safe inside an XML or HTML element or quoted attribute.
fn escape_markup(text: &str) -> String {
    let text = styled::printable(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

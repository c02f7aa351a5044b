//! Showing what happened. Reporters all read the same events, and decide nothing.

mod comparison;
mod html;
mod json;
mod junit;
mod markdown;
mod record;
mod results;
mod screen;
mod table;
mod terminal;

use crate::cli::commands::Status;
use crate::cli::{Cli, Command, Reports};
use crate::model::event::Event;
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::files;
use anyhow::Result;
use record::Record;
use screen::Screen;
use std::path::PathBuf;
use terminal::Terminal;

type Format = fn(&Record) -> String;

/// A new format is a module, a flag and an entry here.
fn formats(reports: &Reports) -> Vec<(PathBuf, Format)> {
    let all: [(_, Format); 4] = [
        (&reports.json, json::render),
        (&reports.junit, junit::render),
        (&reports.html, html::render),
        (&reports.markdown, markdown::render),
    ];
    all.into_iter().filter_map(|(path, format)| Some((path.clone()?, format))).collect()
}

pub struct Reporters {
    terminal: Terminal,
    record: Record,
    files: Vec<(PathBuf, Format)>,
    watches: bool,
}

impl Reporters {
    /// `cancel` is used if the reader of our output goes away.
    pub fn new(cli: &Cli, cancel: Cancel) -> Reporters {
        let files = cli.reports().map(formats).unwrap_or_default();
        let stdout_is_data = match &cli.command {
            Command::Bundle(arguments) => arguments.output.as_ref().is_none_or(|path| path == "-"),
            Command::Run(_) => true,
            _ => files.iter().any(|(path, _)| path == "-"),
        };
        let lists_cases = !matches!(cli.command, Command::Compare(_) | Command::Bundle(_));
        let terminal = Terminal::new(Screen::new(cli.color, stdout_is_data, cancel), lists_cases);
        Reporters { terminal, record: Record::default(), files, watches: false }
    }

    pub fn report(&mut self, event: Event) {
        self.watches |= matches!(event, Event::Watching { .. });
        self.terminal.show(&event, &self.record);
        self.record.absorb(event);
    }

    /// Prints the summary and any error, and writes the report files. Even a run that broke off
    /// writes them, so that an older report is never taken for this one.
    pub fn finish(mut self, result: Result<Status>) -> Option<Status> {
        self.record.stopped_by = result.as_ref().err().map(|error| format!("{error:#}"));
        self.terminal.summarise(&self.record);
        let mut status = match result {
            Ok(status) => Some(status),
            Err(error) if error.is::<Cancelled>() => None,
            Err(error) => Some(self.fail(&error)),
        };
        for (path, format) in std::mem::take(&mut self.files) {
            let document = format(&self.record);
            if path.as_os_str() == "-" {
                self.terminal.screen.data(document.as_bytes());
            } else if let Err(error) = files::replace(&path, document.as_bytes()) {
                status = Some(self.fail(&error));
            }
        }
        if self.watches && status.is_some() {
            self.report(Event::Asked("watching for changes; Ctrl-C stops".into()));
        }
        match self.terminal.screen.failure.take() {
            Some(error) if error.kind() == std::io::ErrorKind::BrokenPipe => None,
            Some(error) => {
                Some(self.fail(&anyhow::Error::new(error).context("cannot write the output")))
            }
            None => status,
        }
    }

    fn fail(&mut self, error: &anyhow::Error) -> Status {
        self.terminal.error(&format!("{error:#}"));
        Status::Broken
    }
}

/// Makes text safe inside an XML or HTML element or quoted attribute.
fn escape_markup(text: &str) -> String {
    let text = crate::model::styled::printable(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

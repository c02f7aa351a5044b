//! The terminal itself: colours, the progress bar, and a reader that may go away.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use crate::model::styled::{Line, Role, shorten_name};
use crate::sys::cancel::Cancel;

pub struct Screen {
    /// Whether stdout is kept for data, so that text for people goes to stderr.
    stdout_is_data: bool,
    /// For stdout, then stderr.
    coloured: [bool; 2],
    shows_progress: bool,
    bar: Option<ProgressBar>,
    cancel: Cancel,
    pub failure: Option<io::Error>,
}

fn style(role: Role) -> Style {
    match role {
        Role::Plain => Style::new(),
        Role::Faint => Style::new().dimmed(),
        Role::Heading => Style::new().bold(),
        Role::Pass => AnsiColor::Green.on_default(),
        Role::Fail => AnsiColor::Red.on_default().bold(),
        Role::Caution => AnsiColor::Yellow.on_default(),
        Role::Command => AnsiColor::Cyan.on_default(),
        Role::ExpectedCell => AnsiColor::Black.on(AnsiColor::Green),
        Role::WrongCell => AnsiColor::BrightWhite.on(AnsiColor::Red).bold(),
    }
}

impl Screen {
    pub fn new(colour: Option<bool>, stdout_is_data: bool, cancel: Cancel) -> Screen {
        let coloured = [AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr())]
            .map(|detected| colour.unwrap_or(detected != anstream::ColorChoice::Never));
        // What reads a pipe may write to the terminal at any time, and would garble the bar.
        let shows_progress =
            io::stderr().is_terminal() && (stdout_is_data || io::stdout().is_terminal());
        Screen { stdout_is_data, coloured, shows_progress, bar: None, cancel, failure: None }
    }

    /// Whether what is printed goes to a person, and not to a pipe or a file.
    pub fn is_terminal(&self) -> bool {
        if self.stdout_is_data { io::stderr().is_terminal() } else { io::stdout().is_terminal() }
    }

    pub fn print(&mut self, lines: &[Line]) {
        self.print_to(self.stdout_is_data, lines);
    }

    pub fn print_aside(&mut self, lines: &[Line]) {
        self.print_to(true, lines);
    }

    pub fn data(&mut self, bytes: &[u8]) {
        self.write(false, bytes);
    }

    pub fn clear(&mut self) {
        if io::stdout().is_terminal() && !self.stdout_is_data {
            self.write(false, b"\x1b[H\x1b[2J");
        }
    }

    /// With a total of 0, a spinner.
    pub fn progress(&mut self, label: &str, done: u64, total: u64) {
        if !self.shows_progress {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let bar = ProgressBar::no_length();
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        if bar.length() != Some(total) {
            let template = if total == 0 { "{spinner} {msg}" } else { "{bar:24} {msg}" };
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            bar.set_length(total);
        }
        bar.set_position(done);
        bar.set_message(shorten_name(label, 52));
    }

    pub fn end_progress(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn print_to(&mut self, to_stderr: bool, lines: &[Line]) {
        let mut text = String::new();
        for line in lines {
            for (role, span) in line.spans() {
                let style =
                    if self.coloured[usize::from(to_stderr)] { style(*role) } else { Style::new() };
                text += &format!("{style}{span}{style:#}");
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        self.write(to_stderr, text.as_bytes());
    }

    fn write(&mut self, to_stderr: bool, bytes: &[u8]) {
        let write = || match to_stderr {
            true => io::stderr().write_all(bytes),
            false => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        };
        let written = match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        };
        if let Err(error) = written {
            self.failure.get_or_insert(error);
            self.cancel.cancel();
        }
    }
}

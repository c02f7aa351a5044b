//! Judge, compare and stress-test competitive-programming solutions.
//!
//! This crate is a program. Its only public item lets `cargo xtask` be that same program.

mod cli;
mod formats;
mod judge;
mod model;
mod programs;
mod report;
mod sys;
mod tools;

use std::process::ExitCode;

use cli::Cli;

use crate::sys::cancel::Cancel;

const INTERRUPTED: u8 = 130;
/// What a shell reports for any program whose reader has gone.
const CLOSED_PIPE: u8 = 141;

/// Runs the command on this process's command line. Call it first thing in `main`: the executable
/// is started again as a helper process, and that stops here.
///
/// `invocation` is what users type to start it, and `more_help` is added to `--help`.
pub fn main(invocation: &'static str, more_help: &str) -> ExitCode {
    sys::process::prepare();
    let cli = Cli::parse_as(invocation, more_help);
    let interrupt = Cancel::on_signals().expect("these signals can be handled");
    let status = cli.run(&interrupt);
    ExitCode::from(match status {
        Some(status) => status as u8,
        None if interrupt.is_cancelled() => INTERRUPTED,
        None => CLOSED_PIPE,
    })
}

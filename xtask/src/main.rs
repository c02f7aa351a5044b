//! `cargo xtask`: the judge's commands, `bench` and `statements`.

mod bench;
mod bugs;
mod statements;

use std::env;
use std::process::ExitCode;

const MORE_HELP: &str = "Also:
  bench [GROUP]...   Measure the judge against the least that its work could cost
  statements FOLDER  Measure how much of the statements in a folder is read";

fn main() -> ExitCode {
    let mut arguments =
        env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let run = match arguments.next().as_deref() {
        Some("bench") => bench::run,
        Some("statements") => statements::run,
        _ => return judge_harness::main("cargo xtask", MORE_HELP),
    };
    match run(&arguments.collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

//! `cargo xtask`: the judge's commands, and `bench`.

mod bench;
mod bugs;

use std::env;
use std::process::ExitCode;

const MORE_HELP: &str =
    "Also:\n  bench [GROUP]...  Measure the judge against the least that its work could cost";

fn main() -> ExitCode {
    let mut arguments =
        env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    if arguments.next().as_deref() != Some("bench") {
        return judge_harness::main("cargo xtask", MORE_HELP);
    }
    match bench::run(&arguments.collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

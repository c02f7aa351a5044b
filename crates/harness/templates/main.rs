use kit::{Output, Scanner};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    kit::run(solve)
}

fn solve(input: &mut Scanner, out: &mut Output) -> kit::Result {
    // {input}
    // Also: input.float(), input.word(), input.grid(height, width).
    let n: i64 = input.int()?;
    writeln!(out, "{n}")?;
    // {end}
    Ok(())
}

use crate::{Result, Scanner};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

/// Buffered standard output. In an interactive problem, `flush` it after each question.
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs a solution on standard input and output. An error is printed, and the exit code is 1.
pub fn run(solve: impl FnOnce(&mut Scanner, &mut Output) -> Result) -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = solve(&mut Scanner::new(io::stdin()), &mut out);
    match result.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Runs a validator: `read` gets a [strict](Scanner::strict) scanner, and must read everything.
pub fn validate<T>(read: impl FnOnce(&mut Scanner) -> Result<T>) -> ExitCode {
    run(|input, _| {
        input.strict();
        read(input)?;
        input.finish()
    })
}

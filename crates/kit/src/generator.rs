use crate::random::Draw;
use crate::{run, Error, Output, Result, Rng};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

/// Opens a file of draws. The format is described in docs/stress.md.
const HEADER: &str = "kit-draws 1";

/// Runs a generator, called as `gen SEED SIZE`. `stress` can shrink whatever it prints.
pub fn generate(print: impl FnOnce(&mut Rng, &mut Output) -> Result) -> ExitCode {
    run(|_, out| {
        let argument = |index| env::args_os().nth(index)?.to_str()?.parse().ok();
        let (Some(seed), Some(size @ 0..=100)) = (argument(1), argument(2)) else {
            return Err(Error("usage: gen SEED SIZE, with SIZE from 0 to 100".into()));
        };
        let mut rng = Rng::new(seed, size);
        if let Some(path) = env::var_os("KIT_REPLAY") {
            rng.replay = Some(read_offsets(path.as_ref())?.into_iter());
        }
        let record_path = env::var_os("KIT_RECORD");
        rng.record = record_path.as_ref().map(|_| Vec::new());
        print(&mut rng, out)?;
        match record_path.zip(rng.record) {
            Some((path, draws)) => write_draws(path.as_ref(), &draws),
            None => Ok(()),
        }
    })
}

fn read_offsets(path: &Path) -> Result<Vec<u64>> {
    let refuse = |why: String| Error(format!("{}: {why}", path.display()));
    let text = fs::read_to_string(path).map_err(|error| refuse(error.to_string()))?;
    let mut lines = text.lines();
    if lines.next() != Some(HEADER) {
        return Err(refuse(format!("line 1: expected `{HEADER}`")));
    }
    let offset = |(line, number): (&str, usize)| {
        let first = line.split(' ').next().and_then(|word| word.parse().ok());
        first.ok_or_else(|| refuse(format!("line {number}: expected a draw")))
    };
    lines.zip(2..).map(offset).collect()
}

fn write_draws(path: &Path, draws: &[Draw]) -> Result {
    let mut file = BufWriter::new(fs::File::create(path)?);
    writeln!(file, "{HEADER}")?;
    for Draw { offset, span, low } in draws {
        writeln!(file, "{offset} {span} {low}")?;
    }
    Ok(file.flush()?)
}

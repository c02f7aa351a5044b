//! `cargo xtask statements FOLDER`: how much of real statements is read.
//!
//! Each folder in FOLDER is a problem, with a `statement.*`. Its `*.in` files, if any, are the samples.
//! An executable `validator` there reads an input, and exits with 0 if it is valid.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use judge_shape::{Request, Shape};
use judge_statement::Statement;

const SIZES: [u64; 5] = [0, 5, 15, 30, 50];
/// How many inputs a validator is given. The last is the largest.
const TRIALS: u64 = 20;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Outcome {
    Failed,
    /// The shape reads every sample and generates.
    Works,
    /// And nothing is unread or guessed.
    Sure,
}

pub fn run(arguments: &[String]) -> Result<()> {
    let [folder] = arguments else {
        bail!("name one folder, with a folder in it for each problem")
    };
    let (mut outcomes, mut validated, mut slowest) = (Vec::new(), Vec::new(), Duration::ZERO);
    for problem in entries(Path::new(folder))?.iter().filter(|path| path.is_dir()) {
        let (text, samples) = load(problem)?;
        let start = Instant::now();
        let read = Statement::parse(&text).and_then(|own| Ok((own.shape(&samples)?, own.samples)));
        slowest = slowest.max(start.elapsed());
        let (outcome, details) = match &read {
            Ok((shape, own)) => assess(shape, own.iter().map(|own| &own.input).chain(&samples)),
            Err(error) => (Outcome::Failed, format!("{error}\n")),
        };
        let label = ["failed", "works", "sure"][outcome as usize];
        println!("== {} {label}\n{details}", problem.display());
        outcomes.push(outcome);

        let validator = problem.join("validator");
        if validator.is_file() {
            let accepted = read.map_or(Ok(0), |(shape, _)| count_accepted(&shape, &validator))?;
            println!("The validator accepts {accepted} of {TRIALS}\n");
            validated.push((outcome, accepted));
        }
    }
    let works = outcomes.iter().map(|own| *own >= Outcome::Works);
    print_share("The shape reads every sample and generates", works);
    let sure = outcomes.iter().map(|own| *own == Outcome::Sure);
    print_share("The same, and nothing is unread or guessed", sure);
    let sure = validated.iter().filter(|(outcome, _)| *outcome == Outcome::Sure);
    print_share("Of those, the validator accepts every input", sure.map(|own| own.1 == TRIALS));
    let mostly = validated.iter().map(|(_, accepted)| 10 * accepted >= 9 * TRIALS);
    print_share("Of all, the validator accepts nine inputs in ten", mostly);
    println!("The slowest reading took {} ms", slowest.as_millis());
    Ok(())
}

fn print_share(claim: &str, holds: impl Iterator<Item = bool>) {
    let (count, all) =
        holds.fold((0, 0), |(count, all), holds| (count + u32::from(holds), all + 1));
    if all > 0 {
        println!("{claim}: {count} of {all} ({:.1}%)", 100.0 * f64::from(count) / f64::from(all));
    }
}

/// An input that cannot be made counts as rejected. The first objection is printed.
fn count_accepted(shape: &Shape, validator: &Path) -> Result<u64> {
    let (mut accepted, mut objection) = (0, None);
    for seed in 1..=TRIALS {
        let is_largest = seed == TRIALS;
        let size = if is_largest { 100 } else { 3 * (seed - 1) };
        let Ok(input) = shape.generate(&Request { is_largest, ..Request::new(seed, size) }) else {
            continue;
        };
        let mut file = tempfile::tempfile()?;
        file.write_all(input.text.as_bytes()).and(file.rewind())?;
        let run = Command::new(validator).stdin(file).stdout(Stdio::null()).output();
        let run = run.with_context(|| format!("cannot run {}", validator.display()))?;
        if run.status.success() {
            accepted += 1;
        } else {
            objection.get_or_insert(run.stderr);
        }
    }
    print!("{}", String::from_utf8_lossy(&objection.unwrap_or_default()));
    Ok(accepted)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)
        .and_then(|all| all.map(|own| Ok(own?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = paths.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The statement, and the sample inputs beside it.
fn load(problem: &Path) -> Result<(String, Vec<String>)> {
    let paths = entries(problem)?;
    let read = |path: &PathBuf| {
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let statement =
        paths.iter().find(|path| path.file_stem().is_some_and(|stem| stem == "statement"));
    let statement =
        statement.with_context(|| format!("{} has no `statement.*`", problem.display()))?;
    let inputs = paths.iter().filter(|path| path.extension().is_some_and(|own| own == "in"));
    Ok((read(statement)?, inputs.map(read).collect::<Result<_>>()?))
}

/// With the shape, and any fault.
fn assess<'a>(shape: &Shape, mut samples: impl Iterator<Item = &'a String>) -> (Outcome, String) {
    let rejection = samples.find_map(|own| Some(shape.check(own).err()?.to_string()));
    let failure = |size| Some(shape.generate(&Request::new(size, size)).err()?.to_string());
    match rejection.or_else(|| SIZES.into_iter().find_map(failure)) {
        Some(fault) => (Outcome::Failed, format!("{shape}{fault}\n")),
        None if shape.is_unsure() => (Outcome::Works, shape.to_string()),
        None => (Outcome::Sure, shape.to_string()),
    }
}

//! `cargo xtask statements FOLDER`: how much of real statements is read.
//!
//! Each folder in FOLDER is a problem, with a `statement.*`. Its `*.in` files, if any, are the samples.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use judge_shape::{Request, Shape};
use judge_statement::Statement;

const SIZES: [u64; 5] = [0, 5, 15, 30, 50];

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
    let (mut outcomes, mut slowest) = (Vec::new(), Duration::ZERO);
    for problem in entries(Path::new(folder))?.iter().filter(|path| path.is_dir()) {
        let (text, samples) = load(problem)?;
        let start = Instant::now();
        let read = Statement::parse(&text).and_then(|own| Ok((own.shape(&samples)?, own.samples)));
        slowest = slowest.max(start.elapsed());
        let (outcome, details) = match read {
            Ok((shape, own)) => assess(&shape, own.into_iter().map(|own| own.input).chain(samples)),
            Err(error) => (Outcome::Failed, format!("{error}\n")),
        };
        let label = ["failed", "works", "sure"][outcome as usize];
        println!("== {} {label}\n{details}", problem.display());
        outcomes.push(outcome);
    }
    let share = |least| {
        let count = outcomes.iter().filter(|own| **own >= least).count();
        format!(
            "{count} of {} ({:.1}%)",
            outcomes.len(),
            100.0 * count as f64 / outcomes.len().max(1) as f64
        )
    };
    println!("The shape reads every sample and generates: {}", share(Outcome::Works));
    println!("The same, and nothing is unread or guessed: {}", share(Outcome::Sure));
    println!("The slowest reading took {} ms", slowest.as_millis());
    Ok(())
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
fn assess(shape: &Shape, mut samples: impl Iterator<Item = String>) -> (Outcome, String) {
    let rejection = samples.find_map(|own| Some(shape.check(&own).err()?.to_string()));
    let failure = |size| Some(shape.generate(&Request::new(size, size)).err()?.to_string());
    match rejection.or_else(|| SIZES.into_iter().find_map(failure)) {
        Some(fault) => (Outcome::Failed, format!("{shape}{fault}\n")),
        None if shape.is_unsure() => (Outcome::Works, shape.to_string()),
        None => (Outcome::Sure, shape.to_string()),
    }
}

//! A problem's shape: the one that is written down, or a guess from its cases.

use anyhow::{Result, bail};

use crate::formats::SHAPE_FILE;
use crate::judge::{ShapeFile, read_input};
use crate::model::stress::{ShapeInUse, ShapeOrigin};
use crate::model::{Case, Event, Events, Problem, Sorting};
use crate::sys::{files, guess_mark, shell, text};
use judge_shape::guess::Guess;

/// A guess is made from the smallest cases, up to this many bytes of them.
const GUESSED_FROM: u64 = 2 << 20;
const MOST_CASES: usize = 200;

/// A shape that rejects a sample is wrong, and so would be all that came of it.
pub fn written(problem: &Problem) -> Result<Option<ShapeFile>> {
    let Some(file) = ShapeFile::of(problem)? else { return Ok(None) };
    let is_sample = |case: &&Case| {
        ["sample", "example"].iter().any(|word| case.name.to_lowercase().contains(word))
    };
    let samples = Vec::from_iter(problem.cases.iter().filter(is_sample));
    for case in smallest(if samples.is_empty() { problem.cases.iter().collect() } else { samples })?
    {
        if let Some(fault) = file.fault_in(&case.input)? {
            bail!(
                "{}: {}: the shape rejects {}, {fault}\ncorrect the shape; or the case, if it is that which is wrong",
                file.name,
                fault.place,
                files::shown(&case.input)
            );
        }
    }
    Ok(Some(file))
}

/// Whether the written shape is a saved guess that nobody has finished.
pub fn is_unsure(problem: &Problem) -> bool {
    problem.shape.iter().any(|path| text::read(path).is_ok_and(|text| text.contains("# Unsure")))
}

/// The inputs to guess from.
pub fn samples(problem: &Problem) -> Result<Vec<String>> {
    let texts =
        smallest(problem.cases.iter().collect())?.into_iter().map(|case| read_input(&case.input));
    texts.filter(|text| !text.as_ref().is_ok_and(|text| text.trim().is_empty())).collect()
}

/// Without those that came of a guess, which are no evidence of what is valid.
fn smallest(cases: Vec<&Case>) -> Result<Vec<&Case>> {
    let mut sized = cases
        .into_iter()
        .filter(|case| guess_mark::of(&case.input).is_none())
        .map(|case| Ok((files::size(&case.input)?, case)))
        .collect::<Result<Vec<_>>>()?;
    sized.order_by_key(|(size, _)| *size);
    let mut total = 0;
    let fits = |(index, (size, _)): &(usize, (u64, &Case))| {
        total += size;
        total <= GUESSED_FROM || *index == 0 && total <= 8 * GUESSED_FROM
    };
    Ok(sized
        .into_iter()
        .enumerate()
        .take(MOST_CASES)
        .take_while(fits)
        .map(|(_, (_, case))| case)
        .collect())
}

pub fn announce_guess(events: &Events, problem: &Problem, guess: &Guess) {
    events.emit(Event::ShapeChosen(in_use(problem, guess.printed(), ShapeOrigin::Guess)));
}

pub fn announce_written(events: &Events, problem: &Problem) -> Result<()> {
    if let Some(path) = &problem.shape {
        events.emit(Event::ShapeChosen(in_use(problem, text::read(path)?, ShapeOrigin::Written)));
    }
    Ok(())
}

pub fn in_use(problem: &Problem, text: String, origin: ShapeOrigin) -> ShapeInUse {
    let constraints = text.lines().skip_while(|line| !line.is_empty());
    let constraints = constraints.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let guessed = constraints.filter(|_| origin == ShapeOrigin::Guess).map(String::from).collect();
    ShapeInUse { text, origin, guessed, unread: Vec::new(), saved_by: saving_command(problem) }
}

pub fn saving_command(problem: &Problem) -> String {
    shell::hint("shape", problem, &["--write"])
}

pub fn how_to_write(problem: &Problem) -> String {
    let path = files::shown(&problem.dir.join(SHAPE_FILE));
    format!(
        "write the input's lines and then the constraints in {path}, such as:\n  N\n  A[N]\n  1 <= N <= 100\n  0 <= A <= 10^9"
    )
}

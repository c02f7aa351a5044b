//! A problem's shape: the one that is written down, or the one that its statement gives.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use judge_shape::guess::{self, Guess, Stages};
use judge_shape::{Mistake, Shape};

use crate::formats::{SETTINGS_FILE, SHAPE_FILE};
use crate::judge::{ShapeFile, read_input};
use crate::model::score::Group;
use crate::model::stress::{ShapeInUse, ShapeOrigin};
use crate::model::{Case, Event, Events, Page, Problem, Sorting};
use crate::sys::{files, guess_mark, shell, text};

/// A guess is made from the smallest cases, up to this many bytes of them.
const GUESSED_FROM: u64 = 2 << 20;
const MOST_CASES: usize = 200;
/// After so many inputs of a search, every other one goes past what is guessed in a statement's shape.
const INPUTS_BEFORE_WIDENING: usize = 48;

/// A shape that is no mere guess from the samples.
#[derive(Clone)]
pub struct KnownShape {
    /// Of its file or its page.
    pub name: String,
    pub is_written: bool,
    pub shape: Arc<Shape>,
    /// Without the constraints that the user has added.
    pub original: Arc<Shape>,
    /// Made when a search first needs it.
    wider: OnceLock<Option<Arc<Shape>>>,
    text: String,
}

/// The statement that the user has named, or else the written shape, or else the statement that
/// was found. It has the constraints that the user has added.
pub fn known(problem: &Problem, events: &Events) -> Result<Option<KnownShape>> {
    ensure_that_the_samples_fit(problem)?;
    as_it_is(problem, events)
}

/// As [`known`], though a written shape may reject a sample.
pub fn as_it_is(problem: &Problem, events: &Events) -> Result<Option<KnownShape>> {
    let read = problem.statement.as_ref().map(|page| of_statement(problem, page, events));
    let known =
        read.transpose()?.flatten().map_or_else(|| written(problem), |read| Ok(Some(read)))?;
    known
        .map(|known| {
            problem
                .narrowing
                .iter()
                .try_fold(known, |known, own| known.narrowed(own, &as_typed(own)))
        })
        .transpose()
}

fn written(problem: &Problem) -> Result<Option<KnownShape>> {
    let (Some(file), Some(path)) = (ShapeFile::of(problem)?, &problem.shape) else {
        return Ok(None);
    };
    Ok(Some(KnownShape::new(file.name, true, file.shape, text::read(path)?)))
}

/// A written shape that rejects a sample is wrong, and so would be all that came of it.
fn ensure_that_the_samples_fit(problem: &Problem) -> Result<()> {
    let Some(file) = ShapeFile::of(problem)? else { return Ok(()) };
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
    Ok(())
}

/// `None`, and a warning, if the statement gives no layout that fits its samples.
fn of_statement(problem: &Problem, page: &Page, events: &Events) -> Result<Option<KnownShape>> {
    let mut samples =
        Vec::from_iter(page.statement.samples.iter().map(|sample| sample.input.clone()));
    // A jury's cases are all valid, and show more of what the statement leaves open.
    let is_sure = |case: &&Case| problem.storage.is_a_jurys || case.is_sample();
    samples.extend(texts(smallest(problem.cases.iter().filter(is_sure).collect())?)?);
    if samples.is_empty() {
        samples = self::samples(problem)?;
    }
    let (name, shape) = (page.name.clone(), page.statement.shape(&samples));
    let shape = shape.inspect_err(|why| events.warn_once(&format!("{name} gives no shape: {why}")));
    Ok(shape.ok().map(|shape| {
        let text = format!("# Read from the statement. `shape --help` has the language.\n{shape}");
        KnownShape::new(name, false, shape, text)
    }))
}

fn is_sample(case: &&Case) -> bool {
    case.is_sample()
}

/// For a subtask that has constraints. `whole` is the problem's shape, if it has one.
pub fn of_subtask(
    problem: &Problem,
    whole: Option<&KnownShape>,
    subtask: &Group,
) -> Result<KnownShape> {
    let place = format!("{SETTINGS_FILE}: subtasks.{}", subtask.name);
    let whole = whole.with_context(|| {
        format!(
            "{place}: `where` adds to a shape, and {} has none; {}",
            problem.name,
            how_to_write(problem)
        )
    })?;
    subtask.constraints.iter().try_fold(whole.clone(), |known, constraint| {
        known.narrowed(constraint, &format!("{place}: `{}`", text::bounded(constraint)))
    })
}

impl KnownShape {
    /// One that comes of asking a problem's validators.
    pub fn loosened(shape: Shape) -> KnownShape {
        let text = shape.to_string();
        KnownShape::new("the shape that the validators allow".into(), false, shape, text)
    }

    fn new(name: String, is_written: bool, shape: Shape, text: String) -> KnownShape {
        let shape = Arc::new(shape);
        KnownShape {
            name,
            is_written,
            original: shape.clone(),
            shape,
            wider: OnceLock::new(),
            text,
        }
    }

    /// `place` says where the constraint stands.
    fn narrowed(self, constraint: &str, place: &str) -> Result<KnownShape> {
        let names = self.shape.tree().names().join(", ");
        let shape =
            self.shape.narrowed(constraint).map_err(|mistake| refusal(place, &mistake, &names))?;
        Ok(KnownShape {
            text: shape.to_string(),
            shape: shape.into(),
            wider: OnceLock::new(),
            ..self
        })
    }

    /// For a statement's shape with guessed parts, one that goes past them.
    fn wider(&self) -> Option<&Arc<Shape>> {
        if self.is_written {
            return None;
        }
        self.wider.get_or_init(|| guess::widen(&self.shape).map(Arc::new)).as_ref()
    }

    /// The wider shape, if it makes the input with this index in a search.
    pub fn wider_at(&self, index: usize) -> Option<&Shape> {
        if index >= INPUTS_BEFORE_WIDENING && index % 2 == 1 {
            self.wider().map(|shape| &**shape)
        } else {
            None
        }
    }

    pub fn for_shrinking(&self, input: &str) -> &Arc<Shape> {
        self.wider().filter(|_| self.shape.check(input).is_err()).unwrap_or(&self.shape)
    }

    pub fn check_bounds(&self) -> Result<()> {
        self.shape.check_bounds().with_context(|| self.name.clone())
    }

    pub fn in_use(&self, problem: &Problem) -> ShapeInUse {
        let origin = if self.is_written { ShapeOrigin::Written } else { ShapeOrigin::Statement };
        ShapeInUse {
            name: self.name.clone(),
            text: self.text.clone(),
            ..in_use(problem, &self.shape, origin)
        }
    }

    pub fn announce(&self, problem: &Problem, events: &Events) -> Result<()> {
        events.emit(Event::ShapeChosen(self.in_use(problem)));
        self.warn_of_a_rejected_case(problem, events)
    }

    /// A statement's reading may be at fault, so it gets to do no more than that.
    pub fn warn_of_a_rejected_case(&self, problem: &Problem, events: &Events) -> Result<()> {
        for case in smallest(problem.cases.iter().filter(|_| !self.is_written).collect())? {
            if let Ok(Err(fault)) = read_input(&case.input).map(|text| self.original.check(&text)) {
                events.warn_once(&format!(
                    "{} does not keep to the statement as it was read: {fault}",
                    files::shown(&case.input)
                ));
                break;
            }
        }
        Ok(())
    }
}

/// Why a constraint that the user has added cannot be used.
fn refusal(place: &str, mistake: &Mistake, names: &str) -> anyhow::Error {
    anyhow!("{place}: {}\nthe shape's names are {names}", mistake.message())
}

fn as_typed(constraint: &str) -> String {
    format!("--where {}", shell::quote(constraint))
}

pub fn guess_in_use(problem: &Problem, stages: &Stages) -> ShapeInUse {
    let text = if problem.narrowing.is_empty() {
        stages.guess.printed()
    } else {
        stages.first().to_string()
    };
    ShapeInUse { text, ..in_use(problem, stages.first(), ShapeOrigin::Guess) }
}

/// The guesses that fit these inputs, the likeliest first, with the constraints that the user has added.
pub fn guesses<'a>(
    problem: &'a Problem,
    inputs: &'a [String],
) -> impl Iterator<Item = Result<Stages>> {
    let narrowed = |stages: Stages, constraint: &String| {
        let names = stages.first().tree().names().join(", ");
        stages
            .narrowed(constraint)
            .map_err(|mistake| refusal(&as_typed(constraint), &mistake, &names))
    };
    Guess::ranked(inputs)
        .filter_map(Stages::new)
        .map(move |stages| problem.narrowing.iter().try_fold(stages, narrowed))
}

fn in_use(problem: &Problem, shape: &Shape, origin: ShapeOrigin) -> ShapeInUse {
    ShapeInUse {
        name: String::new(),
        text: String::new(),
        origin,
        guessed: shape.guessed().map(ToString::to_string).collect(),
        unread: shape.tree().unread.clone(),
        saved_by: saving_command(problem),
    }
}

/// The inputs to guess from.
pub fn samples(problem: &Problem) -> Result<Vec<String>> {
    texts(smallest(problem.cases.iter().collect())?)
}

fn texts(cases: Vec<&Case>) -> Result<Vec<String>> {
    let texts = cases.into_iter().map(|case| read_input(&case.input));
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

pub fn saving_command(problem: &Problem) -> String {
    match problem.named_statement() {
        Some(typed) => shell::hint("shape", problem, &["--statement", typed, "--write"]),
        None => shell::hint("shape", problem, &["--write"]),
    }
}

pub fn how_to_write(problem: &Problem) -> String {
    let path = files::shown(&problem.dir.join(SHAPE_FILE));
    let statement =
        if problem.statement.is_none() { "give the statement with --statement, or " } else { "" };
    format!(
        "{statement}write the input's lines and then the constraints in {path}, such as:\n  N\n  A[N]\n  1 <= N <= 100\n  0 <= A <= 10^9"
    )
}

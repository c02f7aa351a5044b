//! Building mutants of the right solutions, the most promising first.

use std::ops::ControlFlow::Continue;

use anyhow::Result;

use super::faulty::{Faulty, Kind, Patience};
use super::solutions::Solutions;
use super::{Campaign, Phase};
use crate::model::mutation::{self, Mutant};
use crate::model::tokens::Syntax;
use crate::model::{Limits, Sorting, Verdict};
use crate::programs::{Builder, Variant, Variants};
use crate::sys::cancel::{Cancel, Cancelled};
use crate::sys::{Worker, files};

/// A slow solution gets fewer mutants, but at most so many times fewer.
const MOST_SLOWDOWN: usize = 10;

/// A right solution, and the edits that would make mutants of it.
pub struct Original<'a> {
    name: &'a str,
    variants: Variants<'a>,
    mutants: Vec<Mutant>,
    /// Its own text, built as a mutant's is.
    unedited: Variant,
}

/// Warns of each right solution that cannot be mutated.
pub fn originals<'a>(
    builder: &'a Builder,
    solutions: &'a Solutions,
    limits: &'a Limits,
    end: &Cancel,
) -> Result<Vec<Original<'a>>> {
    let worker = &mut *builder.machine.worker()?;
    worker.cancel = end.clone();
    // The time limit would kill a brute force's mutants, whatever their mistakes.
    let others = solutions.right[1..].iter().filter(|other| !other.is_brute());
    let mut originals = Vec::new();
    for program in [solutions.trusted()].into_iter().chain(others).map(|it| &it.program) {
        match Variants::of(builder, worker, program, limits) {
            Ok((variants, unedited)) => {
                let mutants = mutation::mutants(
                    &variants.text,
                    Syntax::of(files::extension(variants.path())),
                );
                originals.push(Original { name: &program.name, variants, mutants, unedited });
            }
            Err(error) if error.is::<Cancelled>() => break,
            Err(error) => {
                builder.events.warn(format!("{} gets no mutants: {error:#}", program.name))
            }
        }
    }
    Ok(originals)
}

impl Original<'_> {
    /// `None` if the edit does not compile, or changes no machine code.
    fn build(&self, worker: &mut Worker, mutant: &Mutant) -> Result<Option<Faulty>> {
        let built = self.variants.build(worker, &mutant.apply(&self.variants.text))?;
        let built =
            built.filter(|built| built.digest.is_none() || built.digest != self.unedited.digest);
        Ok(built.map(|built| {
            let (executable, diff) = (built.executable.clone(), mutant.diff(&self.variants.text));
            Faulty::new(
                self.name,
                Kind::Mutant { line: mutant.line, diff, _build: Box::new(built) },
                executable,
            )
        }))
    }
}

impl Campaign<'_> {
    /// Each is run on the `quick` entries as soon as it is built.
    pub(super) fn build_mutants(&mut self, originals: &[Original], quick: &[usize]) -> Result<()> {
        let (queue, mut built) = (self.queue_of_mutants(originals, quick)?, Vec::new());
        let (judge, corpus) = (&self.tester.judge, &self.corpus);
        let task = |worker: &mut Worker, index: usize| {
            let (original, mutant) = queue[index];
            let Some(mut faulty) = original.build(worker, mutant)? else { return Ok(None) };
            faulty.run_on(worker, judge, corpus, quick, Patience::Brief).map(|_| Some(faulty))
        };
        let ended = judge.machine.in_order_until(
            &self.end_of(Phase::BuildMutants),
            queue.len(),
            task,
            |index, faulty| {
                self.progress(format!("mutant {} of {}", index + 1, queue.len()));
                built.push(faulty);
                Ok(Continue(()))
            },
        );
        self.faulty.unbuilt = queue.len() - built.len();
        built.into_iter().flatten().for_each(|faulty| self.faulty.add(faulty));
        ended
    }

    /// The trusted solution gets as many places as all the others together, and a slow one gets fewer.
    fn queue_of_mutants<'o>(
        &self,
        originals: &'o [Original<'o>],
        quick: &[usize],
    ) -> Result<Vec<(&'o Original<'o>, &'o Mutant)>> {
        let (mut queue, mut first_speed) = (Vec::new(), None);
        for (rank, original) in originals.iter().enumerate() {
            let Some(speed) = self.runs_in_a_turn(original, quick)? else { continue };
            let slowdown =
                (*first_speed.get_or_insert(speed) / speed.max(1)).clamp(1, MOST_SLOWDOWN);
            let stride = if rank == 0 { 1 } else { (originals.len() - 1) * slowdown };
            queue.extend(
                original
                    .mutants
                    .iter()
                    .enumerate()
                    .map(|(index, mutant)| (index * stride, original, mutant)),
            );
        }
        queue.order_by_key(|(place, ..)| *place);
        Ok(queue.into_iter().map(|(_, original, mutant)| (original, mutant)).collect())
    }

    /// `None`, and a warning, if even its unedited text fails.
    fn runs_in_a_turn(&self, original: &Original, entries: &[usize]) -> Result<Option<usize>> {
        let (judge, kind) = (
            &self.tester.judge,
            Kind::WrongSolution { expected: vec![Verdict::WrongAnswer, Verdict::RuntimeError] },
        );
        let mut copy = Faulty::new(original.name, kind, original.unedited.executable.clone());
        copy.run_on(
            &mut *judge.machine.worker()?,
            judge,
            &self.corpus,
            entries,
            Patience::WholeLimit,
        )?;
        if copy.is_killed() {
            self.tester.events.warn(format!(
                "{} gets no mutants: a copy of it gets {}; if several answers are right, the problem needs a checker",
                original.name,
                copy.verdict.code()
            ));
        }
        Ok((!copy.is_killed()).then_some(copy.tried.len()))
    }
}

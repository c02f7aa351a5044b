//! More inputs that the solution fails or passes, each with the reference's answer.

use std::collections::HashSet;
use std::ops::ControlFlow::Continue;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_shape::{Mutation, Request};
use tempfile::TempDir;

use super::Inquiry;
use crate::model::{Case, Problem, Verdict};
use crate::sys::{Worker, files};
use crate::tools::engine::{Consensus, Round, SMALL_INPUT};
use crate::tools::inputs::{Clues, Generated, InputFile, Recipe};
use crate::tools::stress::Failure;

const STORED_CASES: usize = 6;
const INPUTS: usize = 400;
const TIME: Duration = Duration::from_millis(1200);
/// Of the random inputs, in turn.
const SIZES: [u64; 8] = [2, 5, 8, 12, 3, 16, 6, 25];

pub struct Evidence {
    /// The failure that is being explained is the first.
    pub witnesses: Vec<Witness>,
    /// How many of them were made for this.
    pub new_inputs: usize,
    dir: TempDir,
}

pub struct Witness {
    pub case: Case,
    pub has_failed: bool,
    /// Empty if the solution is not warm.
    pub counts: Vec<u64>,
    /// The solution's, or the reference's if the solution ran out of it.
    pub time: Duration,
}

impl Evidence {
    /// Makes a case of a failure, whose own files are soon gone.
    pub fn keep(&self, problem: &Problem, failure: &Failure) -> Result<Case> {
        let input = self.dir.path().join(format!("later-{}.in", self.witnesses.len()));
        let answer = failure.answer().map(|_| input.with_extension("out"));
        files::move_over(&failure.input(), &input)?;
        failure
            .answer()
            .zip(answer.as_ref())
            .map(|(from, to)| files::move_over(&from, to))
            .transpose()?;
        Ok(Case { answer, ..problem.loose_case("", &input) })
    }

    pub fn failed(&self) -> impl Iterator<Item = &Witness> {
        self.witnesses.iter().filter(|witness| witness.has_failed)
    }

    /// How many of those that failed, and of those that passed, reached a probe.
    pub fn reaching(&self, probe: usize) -> [usize; 2] {
        let reaches =
            |witness: &&Witness| witness.counts.get(probe).is_some_and(|count| *count > 0);
        [true, false].map(|has_failed| {
            self.witnesses.iter().filter(reaches).filter(|it| it.has_failed == has_failed).count()
        })
    }
}

impl Inquiry<'_> {
    /// `None` if no reference answers the failing input.
    pub(super) fn gather_evidence(&self) -> Result<Option<Evidence>> {
        let (machine, tester) = (self.builder.machine, self.tester);
        let (Some(source), false) = (self.source, tester.references.is_empty()) else {
            return Ok(None);
        };
        let (dir, shaped) = (machine.scratch_dir()?, self.shaped_input());
        let answer_file = dir.path().join("answer");
        let Some(first) = self
            .witness(&mut *machine.worker()?, Round::new(self.failed.case.clone(), answer_file))?
        else {
            return Ok(None);
        };
        let dictionary = Clues::of(tester.problem, &tester.program, []).dictionary;
        let task = |worker: &mut Worker, index: usize| {
            let recipe =
                Recipe { index, ..Recipe::new(index as u64, SIZES[index / 2 % SIZES.len()]) };
            // Those near the failure show best where it ends.
            let near =
                shaped.as_ref().filter(|_| index.is_multiple_of(2)).and_then(|(shape, input)| {
                    shape.mutate(input, Mutation::Any, &dictionary, &Request::from(recipe))
                });
            let file = match near {
                Some(input) => InputFile::of_text(worker, &input.text)?,
                None => match source.generate(worker, &tester.validator, recipe, 1)? {
                    Generated::Valid(file) => file,
                    Generated::Invalid(_) => return Ok(None),
                },
            };
            if tester.validator.objection_of_programs(worker, &file.path)?.is_some() {
                return Ok(None);
            }
            let input = dir.path().join(format!("{index}.in"));
            files::move_over(&file.path, &input)?;
            let round =
                Round::new(tester.problem.loose_case("", &input), input.with_extension("out"));
            Ok(self.witness(worker, round)?.map(|witness| (file.digest, witness)))
        };
        let (mut witnesses, mut seen) =
            (vec![Witness { has_failed: true, ..first }], HashSet::new());
        // A case that someone chose refutes many an edit that random inputs let by.
        let is_small =
            |case: &&Case| files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_INPUT);
        let stored = tester.problem.cases.iter().filter(|case| case.answer.is_some());
        for case in stored.filter(is_small).take(STORED_CASES) {
            let round = Round::new(case.clone(), dir.path().join("unused"));
            witnesses.extend(self.witness(&mut *machine.worker()?, round)?);
        }
        let cases = witnesses.len();
        machine.in_order_until(
            &machine.cancel.until(Instant::now() + TIME),
            INPUTS,
            task,
            |_, found| {
                witnesses.extend(
                    found.filter(|(digest, _)| seen.insert(*digest)).map(|(_, witness)| witness),
                );
                Ok(Continue(()))
            },
        )?;
        Ok(Some(Evidence { new_inputs: witnesses.len() - cases, witnesses, dir }))
    }

    /// `None` if the references give no answer.
    fn witness(&self, worker: &mut Worker, mut round: Round) -> Result<Option<Witness>> {
        let (tester, judge) = (self.tester, self.tester.judge.warm());
        let references = if round.case.answer.is_some() { &[] } else { &tester.references[..] };
        let Consensus::Agreed(agreement) = round.run_references(&judge, worker, references)? else {
            return Ok(None);
        };
        let is_slow = self.failed.outcome.verdict == Verdict::TimeLimit;
        let limit =
            if is_slow { 4 * agreement.slowest + judge.limits.cpu / 16 } else { judge.limits.cpu };
        let outcome = judge.with_time_limit(limit.min(judge.limits.cpu)).judge(
            worker,
            &tester.solution,
            &round.case,
        )?;
        let time = if outcome.verdict == Verdict::TimeLimit {
            agreement.slowest
        } else {
            outcome.usage.cpu
        };
        let has_failed = outcome.verdict != Verdict::Accepted;
        Ok(Some(Witness { case: round.case, has_failed, counts: outcome.counts, time }))
    }
}

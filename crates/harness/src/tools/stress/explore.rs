//! Guided inputs for a solution that is taken to be right, with what it did on each.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use anyhow::Result;
use judge_shape::{Input, Structure};

use super::guide::{Guide, Maker, Strategy};
use super::step::{self, Step};
use super::tester::{Tested, Tester};
use crate::judge::read_input;
use crate::sys::Worker;
use crate::sys::cancel::Cancel;
use crate::tools::inputs::{InputSource, LONGEST_KEPT};
use crate::tools::warming::Warming;

const INPUTS_IF_WARM: usize = 4000;
const INPUTS_IF_ORDINARY: usize = 200;

#[derive(Default)]
pub struct Exploration {
    /// Only short ones are kept.
    pub passed: Vec<Explored>,
    /// The first input that the solution fails on.
    pub failed: Option<String>,
    /// Those that were tried at middling size, with the solution's counts.
    pub structures: Vec<(Structure, Vec<u64>)>,
}

pub struct Explored {
    pub text: String,
    pub input: Option<Arc<Input>>,
    pub answer: Option<u128>,
    pub counts: Vec<u64>,
    /// Whether the answer, or a branch, changes with the least change of one of its numbers.
    pub is_at_a_boundary: bool,
}

pub fn explore(
    tester: &Tester,
    warming: &Warming,
    source: &InputSource,
    seed: u64,
    end: &Cancel,
) -> Result<Exploration> {
    let mut maker = Maker::new(tester, source, seed);
    maker.schedule.keep_small();
    let mut guide = Guide::new(&maker, &warming.dialects, seed);
    let (mut exploration, mut made) = (Exploration::default(), 0);
    let most = if tester.solution.warm().is_some() { INPUTS_IF_WARM } else { INPUTS_IF_ORDINARY };
    while made < most && exploration.failed.is_none() && !end.is_cancelled() {
        let round = guide.next_round();
        let task = |worker: &mut Worker, index: usize| {
            let steps = step::follow(tester, &maker, worker, &round[index])?;
            let texts = steps.iter().map(text_of).collect::<Result<Vec<_>>>()?;
            Ok((steps, texts))
        };
        tester.judge.machine.in_order_until(end, round.len(), task, |index, (steps, texts)| {
            let was_dear = guide.learn(&round[index], &steps);
            made += steps.len();
            exploration.add(round[index].strategy, steps, texts);
            Ok(if was_dear || made >= most { Break(()) } else { Continue(()) })
        })?;
    }
    Ok(exploration)
}

/// While the worker's file still holds it.
fn text_of(step: &Step) -> Result<Option<String>> {
    Ok(match step {
        Step::Tested(_, Tested::Failed(failure)) => read_input(&failure.input()).ok(),
        Step::Tested(made, _) if made.file.bytes <= LONGEST_KEPT as u64 => match &made.input {
            Some(input) => Some(input.text.clone()),
            None => read_input(&made.file.path).ok(),
        },
        _ => None,
    })
}

impl Exploration {
    fn add(&mut self, strategy: Strategy, steps: Vec<Step>, texts: Vec<Option<String>>) {
        let (first, count) = (self.passed.len(), steps.len());
        for (step, text) in steps.into_iter().zip(texts) {
            match step {
                Step::Tested(_, Tested::Failed(_)) if self.failed.is_none() => self.failed = text,
                Step::Tested(made, Tested::Passed(passed)) => {
                    let [counts, _] = passed.counts;
                    self.structures
                        .extend(made.structure.map(|structure| (structure, counts.clone())));
                    let (input, answer, is_at_a_boundary) =
                        (made.input, passed.answer, made.is_at_a_boundary);
                    self.passed.extend(text.map(|text| Explored {
                        text,
                        input,
                        answer,
                        counts,
                        is_at_a_boundary,
                    }));
                }
                _ => {}
            }
        }
        // The steps on the way to a boundary are much alike.
        if strategy == Strategy::Bisect && count > 2 {
            let on_the_way = self.passed.split_off(first);
            self.passed.extend(on_the_way.into_iter().filter(|explored| explored.is_at_a_boundary));
        }
    }
}

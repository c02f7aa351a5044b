//! A right solution, and the times that it has taken so far.

use std::time::Duration;

use super::heats::Runner;
use crate::judge::Trial;
use crate::model::statistics::median;
use crate::model::{Program, Sheet, Usage};
use crate::programs::Executable;

pub struct Contender<'a> {
    pub solution: &'a Program,
    pub program: &'a Executable,
    /// The seconds for which it ran when it was judged.
    warm_up: f64,
    /// Until it is timed by itself, its one round is that of its judging.
    is_timed: bool,
    /// For each round, the usage on each case.
    pub rounds: Vec<Vec<Usage>>,
    /// For each round, the wall time of all the cases, in seconds.
    pub totals: Vec<f64>,
}

impl<'a> Contender<'a> {
    pub fn new(
        trial: &Trial,
        solution: &'a Program,
        program: &'a Executable,
        judged: &Sheet,
    ) -> Self {
        let usages = || judged.results.iter().map(|result| result.outcome.usage);
        let warm_up = usages().map(|usage| usage.wall.as_secs_f64()).sum();
        let mut contender = Contender {
            solution,
            program,
            warm_up,
            is_timed: false,
            rounds: Vec::new(),
            totals: Vec::new(),
        };
        contender.add_round(usages().map(|usage| as_ranked(trial, usage)).collect());
        contender
    }

    fn add_round(&mut self, usages: Vec<Usage>) {
        self.totals.push(usages.iter().map(|usage| usage.wall.as_secs_f64()).sum());
        self.rounds.push(usages);
    }

    pub fn add_timed_round(&mut self, usages: Vec<Usage>) {
        if !std::mem::replace(&mut self.is_timed, true) {
            (self.rounds, self.totals) = Default::default();
        }
        self.add_round(usages);
    }

    pub fn runner(&self) -> Runner<'_> {
        Runner { pace: self.warm_up, totals: &self.totals, is_timed: self.is_timed }
    }

    /// The index of the case whose median is largest, and that median.
    pub fn slowest(&self, measure: fn(&Usage) -> Duration) -> (usize, Duration) {
        let typical = |case: usize| {
            median(
                &self
                    .rounds
                    .iter()
                    .map(|round| measure(&round[case]).as_secs_f64())
                    .collect::<Vec<_>>(),
            )
        };
        let medians =
            (0..self.rounds[0].len()).map(|case| (case, Duration::from_secs_f64(typical(case))));
        medians.max_by_key(|(_, time)| *time).unwrap_or_default()
    }
}

/// In a dialogue, the wall time is largely the interactor's.
pub fn as_ranked(trial: &Trial, usage: Usage) -> Usage {
    if trial.judge.task.is_interactive() { Usage { wall: usage.cpu, ..usage } } else { usage }
}

pub fn totals<'a>(contenders: &'a [Contender]) -> Vec<&'a [f64]> {
    contenders.iter().map(|contender| contender.totals.as_slice()).collect()
}

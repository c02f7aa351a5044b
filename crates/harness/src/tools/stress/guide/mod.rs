//! Choosing what a search tries next.
//!
//! Strategies propose inputs a round at a time, each within its share of the cost. A cost is counted
//! in bytes and in probes passed, never by the clock, and a round depends only on those before it. So a
//! seed gives the same inputs on any machine and at any `-j`.

mod corpus;
mod make;

use std::sync::Arc;

use corpus::Corpus;
use fastrand::Rng;
use judge_shape::{Input, Structure};
pub use make::{Made, Maker};

use super::step::Step;
use super::tester::{Passed, Tested};
use crate::model::probes::{self, Dialect};

/// A search starts with so many inputs, as the schedule has them.
const OPENING: usize = 16;
/// A round has a quarter as many inputs as came before it, within these bounds.
const ROUND: (usize, usize) = (16, 256);
/// The cost of running the programs on a tiny input is 1, and so is that of these.
const BYTES_PER_COST: f64 = 6000.0;
const WORK_PER_COST: f64 = 400_000.0;
const WORK_PER_COST_IN_PYTHON: f64 = 20_000.0;
/// Of an input for which the reference is too slow.
const COST_OF_A_WAIT: f64 = 400.0;

/// So many inputs take no feedback. Ordinary runs get through about as many while the warm build is made.
fn blind_inputs(dialect: Dialect) -> usize {
    match dialect {
        Dialect::Python => OPENING,
        Dialect::Java => 24,
        Dialect::C | Dialect::Cpp | Dialect::Rust => 400,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    /// Random inputs, of the sizes that the schedule gives.
    Scheduled,
    Tiny,
    Medium,
    /// Sizes from the least to the largest.
    Sweep,
    /// A tiny input, with constants of the sources or the statement put in.
    Constants,
    /// An input of the corpus, changed a little.
    Vary,
    /// Inputs that close in on where an answer changes.
    Bisect,
    /// Structures of middling size, and the heaviest input, changed to cost the solution more.
    Climb,
    /// Structures at the limits: the attacks, the edges, what `Climb` has found, and others.
    Largest,
}

/// Each strategy's share of the cost, and whether it needs feedback.
const SHARES: [(Strategy, f64, bool); 8] = [
    (Strategy::Tiny, 22.0, false),
    (Strategy::Constants, 12.0, false),
    (Strategy::Medium, 10.0, false),
    (Strategy::Sweep, 10.0, false),
    (Strategy::Largest, 15.0, false),
    (Strategy::Vary, 20.0, true),
    (Strategy::Bisect, 6.0, true),
    (Strategy::Climb, 5.0, true),
];

pub struct Proposal {
    pub strategy: Strategy,
    /// How many came before it: of all strategies, and of its own.
    pub index: usize,
    pub turn: usize,
    /// The input or the structure to start from.
    pub parent: Option<Arc<Input>>,
    pub structure: Option<Structure>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    turns: usize,
    cost: f64,
}

pub struct Guide {
    /// Those that the source of inputs allows.
    strategies: Vec<(Strategy, f64, bool)>,
    /// They hold what a shape may have missed, so some variations start from them.
    samples: Vec<Arc<Input>>,
    blind_inputs: usize,
    work_per_cost: f64,
    rng: Rng,
    proposed: usize,
    accounts: [Account; SHARES.len() + 1],
    corpus: Corpus,
    /// The structure that costs the solution most at middling size, and whether it was tried at the limits.
    slowest: Option<(u64, Structure, bool)>,
}

impl Guide {
    pub fn new(maker: &Maker, dialects: &[Dialect], seed: u64) -> Guide {
        let has_python = dialects.contains(&Dialect::Python);
        Guide {
            strategies: SHARES
                .into_iter()
                .filter(|(strategy, ..)| maker.can_follow(*strategy))
                .collect(),
            samples: maker.samples(),
            blind_inputs: dialects.iter().copied().map(blind_inputs).min().unwrap_or(OPENING),
            work_per_cost: if has_python { WORK_PER_COST_IN_PYTHON } else { WORK_PER_COST },
            rng: Rng::with_seed(seed),
            proposed: 0,
            accounts: Default::default(),
            corpus: Corpus::default(),
            slowest: None,
        }
    }

    /// Whether the next round is the same with or without warm runs.
    pub fn is_blind(&self) -> bool {
        self.proposed < self.blind_inputs
    }

    pub fn next_round(&mut self) -> Vec<Proposal> {
        let (first, mut accounts) = (self.proposed, self.accounts);
        let end = match first {
            ..OPENING => OPENING,
            _ if self.is_blind() => (first + first / 4).min(self.blind_inputs),
            _ if self.strategies.is_empty() => first + 16 * ROUND.1,
            _ => first + (first / 4).clamp(ROUND.0, ROUND.1),
        };
        let propose = |index| {
            let strategy = self.next_strategy(&accounts);
            let (turn, usual_cost) = (accounts[strategy as usize].turns, self.usual_cost(strategy));
            accounts[strategy as usize].turns += 1;
            accounts[strategy as usize].cost += usual_cost;
            self.proposal(strategy, index, turn)
        };
        (first..end).map(propose).collect()
    }

    /// The one that is furthest behind its share.
    fn next_strategy(&self, accounts: &[Account]) -> Strategy {
        let open = self
            .strategies
            .iter()
            .filter(|(.., needs_feedback)| !needs_feedback || !self.is_blind());
        let spent = |(strategy, share, _): &&(Strategy, f64, bool)| {
            accounts[*strategy as usize].cost / share
        };
        let behind =
            open.min_by(|a, b| spent(a).total_cmp(&spent(b))).filter(|_| self.proposed >= OPENING);
        behind.map_or(Strategy::Scheduled, |(strategy, ..)| *strategy)
    }

    fn usual_cost(&self, strategy: Strategy) -> f64 {
        let Account { turns, cost } = self.accounts[strategy as usize];
        let at_first =
            if matches!(strategy, Strategy::Largest | Strategy::Bisect) { 20.0 } else { 1.0 };
        (cost + at_first) / (turns + 1) as f64
    }

    fn proposal(&mut self, strategy: Strategy, index: usize, turn: usize) -> Proposal {
        let (mut parent, mut structure) = (None, None);
        match (strategy, &mut self.slowest) {
            (Strategy::Vary, _) if !self.samples.is_empty() && turn.is_multiple_of(8) => {
                parent = self.rng.choice(&self.samples).cloned()
            }
            (Strategy::Vary, _) => parent = self.corpus.pick(&mut self.rng),
            (Strategy::Bisect, _) if self.rng.bool() => parent = self.corpus.pick(&mut self.rng),
            (Strategy::Climb, _) if turn % 2 == 1 => {
                parent = self.corpus.heaviest.as_ref().map(|(_, input)| input.clone())
            }
            (Strategy::Climb, Some((_, slowest, _))) if turn % 4 == 2 => {
                structure = Some(slowest.changed(self.rng.u64(..)))
            }
            (Strategy::Largest, Some((_, slowest, was_tried @ false))) if turn % 2 == 1 => {
                (structure, *was_tried) = (Some(slowest.clone()), true)
            }
            _ => {}
        }
        Proposal { strategy, index, turn, parent, structure }
    }

    /// Called once for each proposal, in order, with the inputs that came of it. Returns whether they
    /// have cost so much more than usual that the rest of the round is better planned again.
    pub fn learn(&mut self, proposal: &Proposal, steps: &[Step]) -> bool {
        let (is_blind, usual, mut cost) =
            (self.is_blind(), self.usual_cost(proposal.strategy), 0.0);
        for step in steps {
            let Step::Tested(made, tested) = step else { continue };
            cost += 1.0 + made.file.bytes as f64 / BYTES_PER_COST;
            cost += if tested.has_waited() { COST_OF_A_WAIT } else { 0.0 };
            let Tested::Passed(Passed { counts, .. }) = tested else { continue };
            let work = counts.each_ref().map(|counts| probes::work(counts));
            cost +=
                if is_blind { 0.0 } else { (work[0] as f64 + work[1] as f64) / self.work_per_cost };
            made.input.iter().for_each(|input| self.corpus.add(input, counts));
            if let Some(structure) =
                made.structure.as_ref().filter(|_| proposal.strategy == Strategy::Climb)
                && self.slowest.as_ref().is_none_or(|(most, ..)| work[0] > most + most / 8)
            {
                self.slowest = Some((work[0], structure.clone(), false));
            }
        }
        let account = &mut self.accounts[proposal.strategy as usize];
        (account.turns, account.cost) = (account.turns + 1, account.cost + cost.max(1.0));
        self.proposed += 1;
        if is_blind && !self.is_blind() {
            self.start_level();
        }
        self.proposed > OPENING && !self.strategies.is_empty() && cost > 2.0 * usual + 100.0
    }

    /// The strategies that have waited for feedback start level with the others.
    fn start_level(&mut self) {
        let (tiny, share_of_tiny) = (self.accounts[Strategy::Tiny as usize].cost, SHARES[0].1);
        for (strategy, share, _) in
            self.strategies.iter().filter(|(.., needs_feedback)| *needs_feedback)
        {
            let cost = tiny / share_of_tiny * share;
            self.accounts[*strategy as usize] =
                Account { turns: (cost / self.usual_cost(*strategy)) as usize, cost };
        }
    }
}

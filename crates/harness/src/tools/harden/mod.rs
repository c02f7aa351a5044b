//! Writing the cases that a problem lacks.
//!
//! Many `inputs` `fill` a `corpus`, each answered by the trusted solution and confirmed by the other
//! right `solutions`. A goal is something that a set of cases should do: to have N = 1, say, or to
//! `kill` a `faulty` program. The `plan` is the fewest inputs that meet the `goals`, and those are stored.

mod answers;
mod corpus;
mod disputes;
mod faulty;
mod fill;
mod goals;
mod inputs;
mod kill;
mod large;
mod mutants;
mod plan;
mod shrink;
mod small;
mod solutions;
mod store;
mod strength;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use corpus::Corpus;
use disputes::Disputes;
use faulty::FaultyPrograms;
use goals::Goal;
use inputs::Inputs;
use mutants::Original;
use solutions::Solutions;

use super::add;
use super::author::{self, Author};
use super::stress::{self, Tester};
use super::warming::Warming;
use crate::model::{Problem, Program, Status};
use crate::programs::Builder;
use crate::sys::cancel::{Cancel, Cancelled};

pub struct Request {
    pub trusted: Program,
    pub seed: u64,
    pub time: Duration,
    pub most_cases: usize,
    pub is_dry_run: bool,
    /// The command line that does this again.
    pub reproduce: String,
}

/// Each has to end by this percentage of the time, and what it does not use goes to the next.
/// The rest is for confirming the answers.
#[derive(Clone, Copy)]
enum Phase {
    Fill = 45,
    Explore = 53,
    AddStructures = 65,
    KillWrongSolutions = 72,
    BuildMutants = 80,
    KillWithSmallInputs = 83,
    KillWithLargeInputs = 87,
    Shrink = 90,
}

/// Exploring and building mutants could each go on for ever, and get at most this share of the time.
const SHARE_OF_AN_ENDLESS_PHASE: f64 = 0.16;

/// One run of `harden`, and all that it has learnt so far.
struct Campaign<'a> {
    request: &'a Request,
    /// Its solution is the trusted one.
    tester: &'a Tester<'a>,
    solutions: &'a Solutions,
    inputs: &'a Inputs,
    warming: &'a Warming,
    started: Instant,
    corpus: Corpus,
    goals: Vec<Goal>,
    disputes: Disputes,
    faulty: FaultyPrograms,
}

/// Builds the programs that are to be mutated, until it is cancelled.
type PrepareMutants<'a, 'b> = &'a (dyn Fn(&Cancel) -> Result<Vec<Original<'b>>> + Sync);

pub fn harden(builder: &Builder, problem: &Problem, request: &Request) -> Result<Status> {
    let started = Instant::now();
    if !request.is_dry_run {
        add::check_addable(problem, None, false)?;
    }
    author::check_eligible(problem, &request.trusted)?;
    ensure!(
        !problem.lacks_a_checker(),
        "nothing was stored, because the statement allows several answers, and all but one would fail; write a program called `check`"
    );
    builder
        .prefetch(problem.solutions.iter().chain([&request.trusted]).chain(problem.helpers()))?;
    let inputs = Inputs::choose(builder, problem, request.seed)?;
    let Some(tester) = Tester::build(builder, problem, &request.trusted, &[])? else {
        return Ok(Status::Failed);
    };
    let tester = Tester { judge: tester.judge.for_references(), ..tester };
    let solutions = Solutions::build(builder, &tester, &request.trusted)?;
    if let Some(fault) = author::fault_on(&tester.judge, solutions.trusted(), &problem.other_cases)?
    {
        builder.events.note(format!(
            "nothing was stored, because {fault}\ncorrect it, or name a right solution with --from"
        ));
        return Ok(Status::Failed);
    }
    let author = Author::build(builder, &tester.judge, solutions.trusted())?;
    Warming::during(builder, &tester.judge, problem, &solutions.programs(), |warming| {
        let mut campaign = Campaign::new(request, &tester, &solutions, &inputs, warming)?;
        // The builds count, but not Cargo's minutes over a first one.
        campaign.started -= started.elapsed().min(request.time / 8);
        let limits = &tester.judge.limits;
        campaign.run(&author, &|end| mutants::originals(builder, &solutions, limits, end))
    })
}

impl<'a> Campaign<'a> {
    fn new(
        request: &'a Request,
        tester: &'a Tester,
        solutions: &'a Solutions,
        inputs: &'a Inputs,
        warming: &'a Warming,
    ) -> Result<Campaign<'a>> {
        Ok(Campaign {
            request,
            tester,
            solutions,
            inputs,
            warming,
            started: Instant::now(),
            corpus: Corpus::new(tester.judge.machine)?,
            goals: Vec::new(),
            disputes: Disputes::default(),
            faulty: FaultyPrograms::default(),
        })
    }

    fn run(mut self, author: &Author, prepare_mutants: PrepareMutants) -> Result<Status> {
        if !self.fill_with_stored_cases()? {
            return Ok(Status::Failed);
        }
        // After Ctrl-C, what has been found is still stored.
        if let Err(error) = self.search(prepare_mutants)
            && !error.is::<Cancelled>()
        {
            return Err(error);
        }
        if let Some(doubt) = self.confirm_answers(author)? {
            self.tester.events.note(format!("nothing was stored, because {doubt}"));
            return Ok(Status::Failed);
        }
        self.store_and_report()?;
        self.tester.judge.machine.cancel.check()?;
        Ok(Status::passed_if(self.disputes.is_empty()))
    }

    fn search(&mut self, prepare_mutants: PrepareMutants) -> Result<()> {
        // A precompiled header takes seconds, so it is made meanwhile.
        let end = self.end_of(Phase::Fill);
        let (filled, originals) = std::thread::scope(|scope| {
            let originals = scope.spawn(|| prepare_mutants(&end));
            let filled = self.fill_with_new_inputs().inspect_err(|_| end.cancel());
            (filled, originals.join().expect("it does not panic"))
        });
        self.goals = goals::of_inputs(&mut self.corpus, &self.inputs.edges);
        filled?;
        self.show_new_disputes()?;
        self.explore()?;
        self.show_new_disputes()?;
        self.kill(&originals?)?;
        self.show_new_disputes()
    }

    /// Lets the trusted solution's own code show which inputs are worth having.
    fn explore(&mut self) -> Result<()> {
        self.progress("trying inputs that reach new lines".into());
        self.warming.wait(&self.end_of(Phase::Explore));
        self.count_on_stored_cases()?;
        let (end, source) = (self.end_of(Phase::Explore), self.inputs.for_searching());
        let exploration =
            stress::explore(self.tester, self.warming, source, self.request.seed, &end)?;
        self.add_small_cases(&exploration)?;
        self.add_structures(&exploration)
    }

    fn deadline(&self, phase: Phase) -> Instant {
        self.started + self.request.time.mul_f64(phase as u8 as f64 / 100.0)
    }

    fn end_of(&self, phase: Phase) -> Cancel {
        let share = if matches!(phase, Phase::Explore | Phase::BuildMutants) {
            SHARE_OF_AN_ENDLESS_PHASE
        } else {
            1.0
        };
        let latest = Instant::now() + self.request.time.mul_f64(share);
        self.tester.judge.machine.cancel.until(self.deadline(phase).min(latest))
    }

    fn time_left(&self) -> Duration {
        self.deadline(Phase::Shrink).saturating_duration_since(Instant::now())
    }

    fn progress(&self, label: String) {
        self.tester
            .events
            .progress(label, self.started.elapsed().div_duration_f64(self.request.time).min(1.0));
    }
}

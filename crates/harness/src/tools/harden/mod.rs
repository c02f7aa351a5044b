//! Writing the cases that a problem lacks.
//!
//! Many `inputs` `fill` a `corpus`, each answered by the trusted solution and confirmed by the other
//! right `solutions`. A goal is something that a set of cases should do: to have N = 1, say, or to
//! `kill` a `faulty` program. The `plan` is the fewest inputs that meet the `goals`, and those are stored.
//! With `subtasks`, all that is done once for each.

mod answers;
mod corpus;
mod disputes;
mod earnings;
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
mod subtasks;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use corpus::Corpus;
use disputes::Disputes;
use faulty::FaultyPrograms;
use goals::Goal;
use inputs::Inputs;
use mutants::Original;
use solutions::Solutions;
use subtasks::Part;

use super::add;
use super::author::{self, Author};
use super::stress::{self, Tester};
use super::warming::Warming;
use crate::formats::cases;
use crate::model::hardening::Hardening;
use crate::model::{Case, Event, Problem, Program, Status};
use crate::programs::Builder;
use crate::sys::cancel::{Cancel, Cancelled};

#[derive(Clone)]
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
    part: &'a Part<'a>,
    inputs: &'a Inputs,
    warming: &'a Warming,
    started: Instant,
    corpus: Corpus,
    goals: Vec<Goal>,
    disputes: Disputes,
    faulty: FaultyPrograms,
}

/// What the campaigns have come to so far.
#[derive(Default)]
struct Harvest {
    report: Option<Hardening>,
    /// Those that are stored, or would be.
    cases: Vec<Case>,
    /// Where their files are.
    folders: Vec<Arc<corpus::Folder>>,
}

/// Builds the programs that are to be mutated, until it is cancelled.
type PrepareMutants<'a, 'b> = &'a (dyn Fn(&Cancel) -> Result<Vec<Original<'b>>> + Sync);

pub fn harden(builder: &Builder, problem: &Problem, request: &Request) -> Result<Status> {
    let started = Instant::now();
    if !request.is_dry_run {
        add::check_hardenable(problem)?;
        cases::mend(&problem.storage.dir)?;
        problem.findings.before_adding.iter().for_each(|caveat| builder.events.warn(caveat));
    }
    author::check_eligible(problem, &request.trusted)?;
    ensure!(
        !problem.lacks_a_checker(),
        "nothing was stored, because the statement allows several answers, and all but one would fail; write a program called `check`"
    );
    builder
        .prefetch(problem.solutions.iter().chain([&request.trusted]).chain(problem.helpers()))?;
    let inputs = Inputs::choose(builder, problem, request)?;
    let parts = subtasks::parts(problem, &inputs, builder.events)?;
    let Some(tester) = Tester::build(builder, problem, &request.trusted, &[])? else {
        return Ok(Status::Failed);
    };
    inputs.check_vouched_for(&tester)?;
    let tester = Tester { judge: tester.judge.for_references(), ..tester };
    let solutions = Solutions::build(builder, &tester, &request.trusted)?;
    // Each part tries its own cases, but none may be stored before all have been passed.
    let elsewhere =
        problem.cases.iter().filter(|case| !parts[0].counts(case)).chain(&problem.other_cases);
    if let Some(fault) = author::fault_on(&tester.judge, solutions.trusted(), elsewhere)? {
        builder.events.note(format!(
            "nothing was stored, because {fault}\ncorrect it, or name a right solution with --from"
        ));
        return Ok(Status::Failed);
    }
    let author = Author::build(builder, &tester.judge, solutions.trusted())?;
    Warming::during(builder, &tester.judge, problem, &solutions.programs(), |warming| {
        // The builds count, but not Cargo's minutes over a first one.
        let mut built_in = started.elapsed().min(request.time / 8);
        let (end, mut harvest) = (Instant::now() + request.time - built_in, Harvest::default());
        let mut fill_each = || {
            for (part, left) in parts.iter().zip((1..=parts.len()).rev()) {
                let time = (end + built_in).saturating_duration_since(Instant::now()) / left as u32;
                let most_cases = (request.most_cases - harvest.cases.len()) / left;
                let request = Request {
                    time: time.max(request.time / (2 * parts.len() as u32)),
                    most_cases,
                    ..request.clone()
                };
                let inputs = part.inputs.as_ref().unwrap_or(&inputs);
                let mut campaign =
                    Campaign::new(&request, &tester, &solutions, part, inputs, warming)?;
                campaign.started -= std::mem::take(&mut built_in);
                // One subtask's mutants are as good as another's.
                let originals = |end: &Cancel| match left {
                    1 => mutants::originals(builder, &solutions, &tester.judge.limits, end),
                    _ => Ok(Vec::new()),
                };
                if campaign.run(&author, &originals, &mut harvest)? != Status::Passed {
                    return Ok(Status::Failed);
                }
            }
            earnings::add_to(&mut harvest, &tester, &solutions).map(|()| Status::Passed)
        };
        // What was stored is reported even if the rest could not be.
        let status = fill_each();
        harvest.report.into_iter().for_each(|report| builder.events.emit(Event::Hardened(report)));
        status
    })
}

impl<'a> Campaign<'a> {
    fn new(
        request: &'a Request,
        tester: &'a Tester,
        solutions: &'a Solutions,
        part: &'a Part,
        inputs: &'a Inputs,
        warming: &'a Warming,
    ) -> Result<Campaign<'a>> {
        Ok(Campaign {
            request,
            tester,
            solutions,
            part,
            inputs,
            warming,
            started: Instant::now(),
            corpus: Corpus::new(tester.judge.machine)?,
            goals: Vec::new(),
            disputes: Disputes::default(),
            faulty: FaultyPrograms::default(),
        })
    }

    fn run(
        mut self,
        author: &Author,
        prepare_mutants: PrepareMutants,
        harvest: &mut Harvest,
    ) -> Result<Status> {
        if !self.fill_with_stored_cases(&harvest.cases)? {
            return Ok(Status::Failed);
        }
        // After Ctrl-C, what has been found is still stored.
        if let Err(error) = self.search(prepare_mutants)
            && !error.is::<Cancelled>()
        {
            return Err(error);
        }
        if let Some(doubt) = self.confirm_answers(author)? {
            self.tester
                .events
                .note(format!("nothing was stored{}, because {doubt}", self.part.suffix()));
            return Ok(Status::Failed);
        }
        self.store_and_report(harvest)?;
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
        self.tester.events.progress(
            label + &self.part.suffix(),
            self.started.elapsed().div_duration_f64(self.request.time).min(1.0),
        );
    }
}

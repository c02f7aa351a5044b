//! Writing the cases that a problem lacks.
//!
//! Many inputs go into a pool, each with the trusted solution's answer. A goal is something that a
//! set of cases should do, such as to have N = 1 or to reject a mutant. The fewest inputs that meet
//! the goals are stored.

mod answers;
mod disputes;
mod gather;
mod goals;
mod hunt;
mod keep;
mod panel;
mod pool;
mod supply;
mod suspects;

use std::time::{Duration, Instant};

use anyhow::Result;
use disputes::Disputes;
use goals::Goal;
use panel::Panel;
use pool::Pool;
use supply::Supply;
use suspects::Suspects;

use super::add;
use super::author::Author;
use super::stress::Tester;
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

/// The steps, each with the percentage of the time by which it has to end.
#[derive(Clone, Copy)]
enum Step {
    Gather = 35,
    Slowest = 42,
    WrongSolutions = 50,
    Mutants = 72,
    SmallInputs = 80,
    LargeInputs = 90,
    Shrink = 98,
}

struct Campaign<'a> {
    request: &'a Request,
    /// Its solution is the trusted one.
    tester: &'a Tester<'a>,
    panel: &'a Panel<'a>,
    supply: &'a Supply,
    started: Instant,
    pool: Pool,
    goals: Vec<Goal>,
    disputes: Disputes,
}

pub fn harden(builder: &Builder, problem: &Problem, request: &Request) -> Result<Status> {
    let started = Instant::now();
    if !request.is_dry_run {
        add::check_addable(problem, None, false)?;
    }
    Supply::check_that_there_is_one(problem, builder.events)?;
    builder
        .prefetch(problem.solutions.iter().chain([&request.trusted]).chain(problem.helpers()))?;
    let Some(tester) = Tester::build(builder, problem, &request.trusted, &[])? else {
        return Ok(Status::Failed);
    };
    let tester = Tester { judge: tester.judge.for_references(), ..tester };
    let supply = Supply::of(builder, problem, request.seed)?;
    let author = Author::build(builder, &tester.judge, &request.trusted, &tester.solution)?;
    let panel = Panel::convene(builder, &tester, &request.trusted)?;
    let mut campaign = Campaign {
        request,
        tester: &tester,
        panel: &panel,
        supply: &supply,
        // Cargo may take minutes over a first build, and that is no part of the search.
        started: Instant::now() - started.elapsed().min(request.time / 4),
        pool: Pool::new(builder.machine)?,
        goals: Vec::new(),
        disputes: Disputes::default(),
    };
    if !campaign.survey()? {
        return Ok(Status::Failed);
    }
    let mut suspects = Suspects::default();
    match campaign.search(builder, &mut suspects) {
        Err(error) if !error.is::<Cancelled>() => return Err(error),
        _ => {}
    }
    if let Some(doubt) = campaign.confirm(&author, &suspects)? {
        builder.events.note(format!("nothing was stored, because {doubt}"));
        return Ok(Status::Failed);
    }
    campaign.keep(&suspects)?;
    builder.machine.cancel.check()?;
    Ok(Status::passed_if(campaign.disputes.is_empty()))
}

impl Campaign<'_> {
    fn search(&mut self, builder: &Builder, suspects: &mut Suspects) -> Result<()> {
        // A precompiled header takes seconds, so it is made meanwhile.
        let (panel, end) = (self.panel, self.end_of(Step::Mutants));
        let (gathered, originals) = std::thread::scope(|scope| {
            let originals = scope.spawn(|| suspects::originals(builder, panel, &end));
            let gathered = self.gather();
            if gathered.is_err() {
                end.cancel();
            }
            (gathered, originals.join().expect("it does not panic"))
        });
        self.goals = goals::of_inputs(self);
        gathered?;
        self.show_disputes()?;
        self.hunt(&originals?, suspects)?;
        self.show_disputes()
    }

    fn end_of(&self, step: Step) -> Cancel {
        self.tester.judge.machine.cancel.until(self.deadline(step))
    }

    fn deadline(&self, step: Step) -> Instant {
        self.started + self.request.time.mul_f64(step as u8 as f64 / 100.0)
    }

    fn progress(&self, label: String) {
        self.tester
            .events
            .progress(label, self.started.elapsed().div_duration_f64(self.request.time).min(1.0));
    }
}

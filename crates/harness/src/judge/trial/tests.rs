use std::sync::Mutex;

use super::*;
use crate::model::Verdict::{Accepted, JudgeError, TimeLimit, WrongAnswer};
use crate::model::{Events, Expectation, Requirement, Status, samples};
use crate::sys::Machine;
use crate::sys::config::Config;

#[derive(Default)]
struct Script {
    expectation: Expectation,
    fail_fast: bool,
    is_parallel: bool,
    /// How many of the problem's three cases are not judged.
    left_out: usize,
}

impl Script {
    /// Each case gets its verdicts in turn, one for each time that it is run.
    fn play(self, verdicts: [&[Verdict]; 3]) -> Sheet {
        let dir = tempfile::tempdir().unwrap();
        let mut problem = samples::problem("sum", &["0", "1", "2"], &["main"]);
        for case in &mut problem.cases {
            case.input = dir.path().join(&case.name);
            std::fs::write(&case.input, "1 2\n").unwrap();
        }
        let events = Events::new(false, drop);
        let jobs = 1 + usize::from(self.is_parallel);
        let machine =
            Machine::new(Some(dir.path().into()), jobs, Default::default(), events.clone());
        let config = Config::load().unwrap();
        let builder = Builder::new(&machine, &events, None, &config, false);
        let mut trial = Trial::new(&builder, &problem, &|_, _, case| case.name.clone()).unwrap();
        trial.fail_fast = self.fail_fast;
        let solution = Program { expectation: self.expectation, ..problem.solutions[0].clone() };
        let (cases, due) =
            (&problem.cases[self.left_out..], Mutex::new(verdicts.map(|list| list.iter())));
        let judge_case = |_: &Judge, worker: &mut Worker, case: &Case| {
            let verdict = *due.lock().unwrap()[case.name.parse::<usize>()?].next().unwrap();
            std::fs::write(worker.file("output"), "3\n")?;
            Ok(Outcome { output: worker.file("output"), ..samples::outcome(verdict) })
        };
        let mut sheet = Sheet::new(&problem, &solution, cases, trial.judge.limits);
        trial.fill_by(&mut sheet, &solution, cases, &judge_case).unwrap();
        sheet
    }
}

#[test]
fn one_failure_fails_the_sheet_and_a_judge_error_breaks_it() {
    let status =
        |last: Verdict| Script::default().play([&[Accepted], &[Accepted], &[last]]).status();
    assert_eq!(
        [Accepted, WrongAnswer, Verdict::Unchecked, JudgeError].map(status),
        [Status::Passed, Status::Failed, Status::Failed, Status::Broken]
    );
}

#[test]
fn fail_fast_stops_at_the_first_failure_and_keeps_its_context() {
    let sheet = Script { fail_fast: true, ..Script::default() }.play([
        &[Accepted],
        &[WrongAnswer],
        &[Accepted],
    ]);
    let context = sheet.results[1].context.as_ref().unwrap();
    assert_eq!((sheet.not_run(), &*context.rerun, context.output_bytes), (1, "1", 2));
}

#[test]
fn an_expected_verdict_is_demanded_only_when_every_case_was_run() {
    let status = |left_out, last: Verdict| {
        let expectation = Expectation::at_least_once(WrongAnswer);
        Script { expectation, left_out, ..Script::default() }
            .play([&[Accepted], &[Accepted], &[last]])
            .status()
    };
    assert_eq!(
        [status(0, WrongAnswer), status(0, Accepted), status(1, Accepted)],
        [Status::Passed, Status::Failed, Status::Passed]
    );
}

#[test]
fn a_timeout_beside_other_runs_is_tried_again_alone() {
    let status = |is_parallel| {
        Script { is_parallel, ..Script::default() }
            .play([&[Accepted], &[TimeLimit, Accepted], &[Accepted]])
            .status()
    };
    assert_eq!([status(true), status(false)], [Status::Passed, Status::Failed]);
}

#[test]
fn a_solution_that_is_meant_to_be_slow_must_be_so_by_its_margin() {
    let is_unmet = |with_more_time: Verdict| {
        let expectation =
            Expectation(vec![Requirement { time_margin: Some(1.5), ..Requirement::default() }]);
        Script { expectation, ..Script::default() }
            .play([&[Accepted], &[TimeLimit, with_more_time], &[Accepted]])
            .unmet
            .is_some()
    };
    assert_eq!([is_unmet(TimeLimit), is_unmet(Accepted)], [false, true]);
}

use std::fs;

use super::*;
use crate::model::hardening::{Hardening, Source};
use crate::model::{Event, Expectation, Verdict};
use crate::tools::engine::Reference;
use crate::tools::fake::{self, World};

/// The first of the `right` solutions is trusted. The `wrong` ones are expected to get `WA`.
fn run(world: &World, right: &[&str], wrong: &[&str]) -> (Status, Option<Hardening>) {
    let (trusted, tester) = (fake::program(right[0]), world.tester(right[0], &[]));
    let mut solutions = Solutions {
        right: vec![Reference::required(&trusted, tester.solution.clone())],
        wrong: Vec::new(),
    };
    for name in right[1..].iter().chain(wrong) {
        let mut program = fake::program(name);
        if wrong.contains(name) {
            program.expectation = Expectation::at_least_once(Verdict::WrongAnswer);
        }
        assert_eq!(solutions.add(&tester, &program, fake::executable(name)).unwrap(), None);
    }
    let time = Duration::from_secs(600);
    let request = Request {
        trusted,
        seed: 1,
        time,
        most_cases: 30,
        is_dry_run: false,
        reproduce: String::new(),
    };
    let inputs = Inputs::choose(&world.builder(), &world.problem, &request).unwrap();
    let author = Author::new(&tester.judge, solutions.trusted(), None);
    let (part, mut harvest) = (Part::whole(&world.problem), Harvest::default());
    let status = tester.while_warming(&world.builder(), |warming| {
        let campaign =
            Campaign::new(&request, &tester, &solutions, &part, &inputs, warming).unwrap();
        campaign.run(&author, &|_| Ok(Vec::new()), &mut harvest).unwrap()
    });
    (status, harvest.report)
}

/// Each stored case's array and answer.
fn stored(world: &World) -> Vec<(Vec<i64>, i64)> {
    let numbers = |path: &std::path::Path| {
        Vec::from_iter(
            fs::read_to_string(path)
                .unwrap()
                .split_whitespace()
                .map(|word| word.parse::<i64>().unwrap()),
        )
    };
    let files = fs::read_dir(&world.problem.dir).unwrap().map(|entry| entry.unwrap().path());
    let inputs = files.filter(|path| path.extension() == Some("in".as_ref()));
    inputs
        .map(|input| (numbers(&input)[1..].into(), numbers(&input.with_extension("out"))[0]))
        .collect()
}

#[test]
fn stores_right_answers_at_both_ends_of_the_shape() {
    let world = World::new(2);
    let (status, report) = run(&world, &["main", "brute"], &[]);
    let (cases, report) = (stored(&world), report.unwrap());
    assert_eq!((status, cases.len()), (Status::Passed, 1 + report.cases.len()));
    assert!(cases.iter().all(|(array, answer)| array.iter().max() == Some(answer)));
    assert!([1, 200].iter().all(|length| cases.iter().any(|(array, _)| array.len() == *length)));
    let is_vouched_for = |source| {
        report.cases.iter().any(|case| case.source == source && case.vouched_by == ["brute"])
    };
    assert_eq!([Source::Edge, Source::Largest].map(is_vouched_for), [true, false]);
}

#[test]
fn stores_a_case_that_kills_each_wrong_solution_and_warns_of_one_that_is_right() {
    let world = World::new(2);
    let report = run(&world, &["main"], &["skips-the-third", "other"]).1.unwrap();
    assert!(report.cases.iter().any(|case| case.purpose.contains("rejects skips-the-third")));
    let only_the_third_is_largest = |(array, answer): &(Vec<i64>, i64)| {
        array.iter().enumerate().all(|(at, value)| (at == 2) == (value == answer))
    };
    assert!(stored(&world).iter().any(only_the_third_is_largest));
    assert!(
        world.messages().contains("no input was found on which other gets its expected verdict")
    );
}

#[test]
fn a_disputed_answer_is_shown_and_never_stored() {
    let world = World::new(2);
    let (status, report) = run(&world, &["starts-from-zero", "brute"], &[]);
    assert_eq!(status, Status::Failed);
    assert!(report.unwrap().disputes[0].starts_with("starts-from-zero and brute disagree"));
    assert!(stored(&world).iter().all(|(array, answer)| array.iter().max() == Some(answer)));
    let told = world.told.lock().unwrap();
    assert!(told.iter().any(
        |it| matches!(it, Event::Found(it) if it.solution == "starts-from-zero" && it.bytes == 5)
    ));
}

#[test]
fn nothing_is_stored_from_a_solution_that_fails_a_case_or_is_unsteady() {
    for (trusted, reason) in [
        ("broken", "broken fails sample"),
        ("unsteady", "unsteady does not give the same answer twice"),
    ] {
        let world = World::new(2);
        let (status, report) = run(&world, &[trusted], &[]);
        assert_eq!((status, report.is_none(), stored(&world).len()), (Status::Failed, true, 1));
        assert!(world.messages().contains(reason), "{}", world.messages());
    }
}

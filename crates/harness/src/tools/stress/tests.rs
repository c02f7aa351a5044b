use std::fs;

use super::*;
use crate::model::stress::Ending;
use crate::model::{Event, Verdict};
use crate::tools::fake::World;
use crate::tools::inputs::Need;

const LONG_ENOUGH: Duration = Duration::from_secs(600);

/// The verdict and the input that were found.
fn search(world: &World, solution: &str, references: &[&str]) -> Result<Option<(Verdict, String)>> {
    let source = InputSource::choose(&world.builder(), &world.problem, Need::Random)?;
    let bounds = Bounds { first_seed: 1, iterations: Some(100), time: None, cut_off: None };
    let found = stress(
        &world.builder(),
        &world.tester(solution, references),
        &source,
        &bounds,
        LONG_ENOUGH,
    )?;
    Ok(found.map(|(it, _)| {
        (it.failure.outcome.verdict, fs::read_to_string(it.failure.input()).unwrap())
    }))
}

#[test]
fn a_wrong_answer_is_shrunk_to_the_smallest_input_whatever_the_number_of_jobs() {
    for jobs in [1, 3] {
        let found = search(&World::new(jobs), "starts-from-zero", &["main"]).unwrap();
        assert_eq!(found, Some((Verdict::WrongAnswer, "1\n-1\n".into())));
    }
}

#[test]
fn a_crash_needs_no_reference_and_is_shrunk_to_its_boundary() {
    let (verdict, input) = search(&World::new(1), "small-buffer", &[]).unwrap().unwrap();
    assert_eq!((verdict, input.lines().next()), (Verdict::RuntimeError, Some("101")));
}

#[test]
fn a_search_that_finds_nothing_says_what_it_covered() {
    let world = World::new(1);
    assert_eq!(search(&world, "other", &["main"]).unwrap(), None);
    let told = world.told.lock().unwrap();
    let Some(Event::SearchEnded(summary)) = told.last() else { panic!("no summary") };
    assert!(summary.ending == Ending::FoundNothing && summary.compares);
    assert_eq!((summary.inputs, &summary.counts[..]), (100, &[("N".into(), (1, 200))][..]));
}

#[test]
fn a_slow_reference_lowers_the_sizes_and_a_broken_one_is_blamed() {
    let world = World::new(1);
    assert_eq!(search(&world, "main", &["brute"]).unwrap(), None);
    assert!(world.messages().contains("the reference is too slow at size"));
    let error = search(&world, "main", &["broken"]).unwrap_err();
    assert!(error.to_string().starts_with("the reference is at fault"), "{error}");
}

#[test]
fn an_input_on_which_the_references_disagree_blames_nobody() {
    let world = World::new(1);
    assert_eq!(search(&world, "main", &["starts-from-zero", "other"]).unwrap(), None);
    let told = world.told.lock().unwrap();
    assert!(
        told.iter()
            .any(|it| matches!(it, Event::SearchEnded(it) if it.set_aside.references_disagree > 0))
    );
}

//! Shapes that a program puts together: from a statement's sentences, a guess and `--where`.

use super::*;
use crate::guess::{self, Guess, Stages};
use crate::tree::{Origin, Tree};
use crate::{Doubt, Request};

/// Each constraint is its own sentence, with a full stop.
fn completed(layout: &str, constraints: &[&str], samples: &[&str]) -> Shape {
    let mut tree = Tree::parse(&lines(layout)).unwrap();
    for text in constraints {
        let constraint = tree.parse_constraint(text, Origin::Statement(format!("{text}.")));
        tree.constraints.push(constraint.unwrap());
    }
    guess::complete(tree, &Vec::from_iter(samples.iter().map(|sample| lines(sample)))).unwrap()
}

fn guessed(shape: &Shape) -> Vec<String> {
    shape.guessed().map(ToString::to_string).collect()
}

#[test]
fn nothing_is_guessed_where_the_statement_says_all() {
    let stated = ["2 <= N <= 99", "1 <= u, v <= N", "u v is a tree"];
    let shape = completed("N / N-1 times: u v", &stated, &["3 / 1 2 / 3 1"]);
    assert!(!shape.is_unsure());
    assert_eq!(shape.tree().constraints[2].origin, Origin::Statement("u v is a tree.".into()));
}

#[test]
fn the_guess_fills_only_what_is_open() {
    let samples = ["2 / 5 7 / ab / 1.5", "3 / 4 4 9 / c / 2.25"];
    let stated = ["N <= 99", "1 <= A", "1 <= |S| <= 5", "0 <= x <= 10"];
    let shape = completed("N / A[N] / S / x", &stated, &samples);
    assert_eq!(guessed(&shape), ["S in \"abc\"", "N >= 2", "A <= 9", "0.00 <= x <= 10.00"]);
    assert!(shape.tree().unread.is_empty() && shape.generate(&Request::new(1, 50)).is_ok());
    assert_eq!(guessed(&completed("N / u", &["1 <= u <= N"], &["5 / 2"])), ["N <= 5"]);
    assert_eq!(guessed(&completed("S", &["S is a word", "|S| = 2"], &["12"])), ["S in \"12\""]);
    assert_eq!(guessed(&completed("line", &["line in \"ab \""], &["a b"])), ["|line| <= 3"]);
}

#[test]
fn a_constraint_that_rejects_a_sample_or_has_no_meaning_is_unread() {
    let stated = ["1 <= N <= 9", "A is sorted", "A_0 = 1", "1 <= A <= 5", "S in \"xy\""];
    let shape = completed("N / A[N] / S", &stated, &["2 / 7 3 / a"]);
    let mut unread = shape.tree().unread.clone();
    unread.sort();
    assert_eq!(unread, ["1 <= A <= 5.", "A is sorted.", "A_0 = 1.", "S in \"xy\"."]);
    assert_eq!(guessed(&shape), ["S in \"a\"", "3 <= A <= 7", "|S| <= 1"]);
    assert_eq!(Shape::parse(&shape.to_string()).unwrap().tree().unread, shape.tree().unread);
}

#[test]
fn a_layout_that_rejects_a_sample_is_a_mistake() {
    let mistake = guess::complete(Tree::parse("N M").unwrap(), &["1\n".into()]).err().unwrap();
    assert!(mistake.message().contains("where M is due"), "{mistake}");
}

#[test]
fn the_doubts_are_the_broken_guesses_and_the_unread_sentences() {
    let shape = completed("a b", &["1 <= a <= 9", "a = b"], &["1 2"]);
    let unread = Doubt::Unread("a = b.".into());
    assert_eq!(shape.doubts("5 2"), std::slice::from_ref(&unread));
    let broken = Doubt::Breaks(shape.guessed().cloned().collect());
    assert_eq!(broken.to_string(), "this breaks `b = 2`, which the samples keep");
    assert_eq!(shape.doubts("5 3"), [broken, unread]);
}

#[test]
fn a_guessed_layout_takes_other_names() {
    let mut tree = guess::layouts(&[lines("2 3 / .#. / ...")]).remove(0);
    assert_eq!(tree.names(), ["R", "C", "row"]);
    tree.rename(|name| {
        [("R", "C"), ("C", "R")].iter().find(|own| own.0 == name).map(|own| own.1.into())
    });
    assert_eq!(tree.lines(), ["C R", "C times: row", "|row| = R", "row in \".#\""]);
}

#[test]
fn a_constraint_can_be_added_to_any_shape() {
    let firsts =
        |make: &dyn Fn(u64) -> String| Vec::from_iter((0..40).map(|seed| numbers(&make(seed))[0]));
    let written = shape(ARRAY).narrowed("N = 3").unwrap();
    assert_eq!(firsts(&|seed| written.generate(&Request::new(seed, 9)).unwrap().text), [3; 40]);
    assert_eq!(written.check("1\n0").unwrap_err().to_string(), "line 1: N = 1 breaks `N = 3`");
    assert!(shape(ARRAY).narrowed("N = 0").is_err() && shape(ARRAY).narrowed("N").is_err());

    let partly_guessed = completed("N", &["1 <= N"], &["5"]);
    assert!(partly_guessed.narrowed("7 <= N <= 8").unwrap().check("8").is_ok());
    assert!(partly_guessed.narrowed("7 <= N").err().unwrap().message().contains("no upper bound"));

    let stages = Stages::new(Guess::new(&[lines("4 / 8 1 9 30")]).unwrap()).unwrap();
    let stages = stages.narrowed("N >= 20").unwrap();
    let make = |seed| stages.generate(5 * seed as usize, &Request::new(seed, 9)).unwrap().text;
    assert!(firsts(&make).iter().all(|&count| count >= 20));
}

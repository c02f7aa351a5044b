use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Guess, Stages, mutate};
use crate::tree::Tree;
use crate::{Request, Shape};

/// ` / ` stands for a line break, and ` // ` parts the samples.
fn samples(text: &str) -> Vec<String> {
    text.split(" // ").map(|sample| sample.replace(" / ", "\n") + "\n").collect()
}

fn guess(text: &str) -> Guess {
    Guess::new(&samples(text)).unwrap()
}

const LAYOUTS: [(&str, &str); 17] = [
    ("2 /  / 3 / 5 1 7 /  / 2 / 40 9", "T / T times: /   blank /   N /   A[N]"),
    ("3 7", "a b"),
    ("4 / 8 1 9 30", "N / A[N]"),
    ("3 10 / 5 7 / 20 4 / 9 9", "N K / N times: x y"),
    ("3 3 / 1 2 50 / 2 3 70 / 1 3 20", "N M / M times: u v w"),
    ("4 / 1 2 / 2 3 / 2 4", "N / N-1 times: u v"),
    ("2 3 / 40 51 16 / 7 18 29", "N M / N times: A[M]"),
    ("2 4 / 0110 / 1011", "R C / R times: row"),
    ("2 / 3 / 5 1 7 / 2 / 40 9", "T / T times: /   N /   A[N]"),
    ("1 / 4 / 5 1 7 12", "T / T times: /   N /   A[N]"),
    ("2 / 3 10 20 30 / 1 40", "T / T times: N A[N]"),
    ("3 4 / 10 2 / 0 0", "until \"0 0\": x y"),
    ("10 20 / 30 15 // 70 80 / 11 12 / 13 90 / 44 33", "until end: x y"),
    (
        "5 / push 1 / push 20 / top / pop / top",
        "Q / Q times: /   \"pop\" /   or \"push\" a /   or \"top\"",
    ),
    ("2 / I am here / so are we all", "N / N times: line"),
    ("3 / 15 20 7 / 2 / 40 8", "N / A[N] / M / B[M]"),
    ("2 / 10 20 30 40 // 1 / 50 60", "N / A[2*N]"),
];

#[test]
fn the_layout_that_explains_the_most_wins() {
    for (text, layout) in LAYOUTS {
        let tree = Tree { layout: guess(text).sketch.layout, ..Tree::default() };
        assert_eq!(tree.lines().join(" / "), layout, "{text}");
    }
}

#[test]
fn the_printed_guess_takes_the_samples_and_every_stage_makes_inputs() {
    for (text, _) in LAYOUTS {
        let shape = Shape::parse(&guess(text).printed()).unwrap();
        assert!(samples(text).iter().all(|sample| shape.check(sample).is_ok()), "{text}");
        let stages = Stages::new(guess(text)).unwrap();
        for index in (0..200).step_by(7) {
            let input = stages.generate(index, &Request::new(index as u64, 10)).unwrap();
            assert!(stages.around(&input.text).is_some(), "{text}: {}", input.text);
        }
    }
}

#[test]
fn the_structure_of_the_samples_is_kept() {
    let rules = [
        ("5 / 1 3 / 3 2 / 4 3 / 5 1", "u v is a tree"),
        ("4 / 3 1 4 2", "A is a permutation"),
        ("4 / 10 20 20 90", "A is sorted"),
        ("5 3 / 90 80 7 60 50 / 1 3 / 2 2 / 4 5", "u <= v"),
        ("3 4 / .#.S / .... / #..#", "count \"S\" in row = 1"),
        ("09:15 / 23:40", "matches \"[0-9]{2,2}:"),
        ("5 / -1 0 0 1 1", "A < i-1\nif i > 1: A >= 0"),
        ("5 4 / 9 8 70 6 50 / 2 1 3 / 1 4 2 / 2 2 5 / 2 3 4", "= 2: "),
        ("6 5 / 9 8 70 6 50 1 / 1 6 2 / 2 0 0 / 3 3 0 / 2 0 0 / 3 1 0", "1 <= x <= 3"),
        ("1.50 -2.25", "a = 1.50"),
        ("3 / 0 5 7 / 5 0 2 / 7 2 0", "A is symmetric\ndiagonal of A is 0"),
        ("3 4 / #### / #.S# / ####", "border of row is \"#\""),
        ("3 4 / ...# / .#.. / #...", "ends of row is \".\""),
    ];
    for (text, rule) in rules {
        assert!(guess(text).printed().contains(rule), "{}", guess(text).printed());
    }
}

#[test]
fn a_lone_minus_one_makes_no_list_of_parents() {
    assert!(!guess("3 / 1 5 2 // 4 / -1 7 2 3").printed().contains("if i > 1"));
}

#[test]
fn an_input_is_told_how_it_departs_from_the_samples() {
    let stages = Stages::new(guess("4 / 10 20 30 45 // 5 / 11 15 40 41 90")).unwrap();
    assert_eq!(stages.doubts("4\n11 12 13 90\n"), []);
    assert_eq!(
        Vec::from_iter(stages.doubts("2\n20 20\n").iter().map(ToString::to_string)),
        [
            "this has N = 2, and the samples have N ≥ 4",
            "this breaks `A is increasing`, which the samples keep"
        ]
    );
    assert!(stages.around("4\n11 12 13 90\n").unwrap().check("2\n2 1\n").is_err());
    assert!(stages.around("4\n13 12 11 90\n").unwrap().check("2\n2 1\n").is_ok());
}

#[test]
fn what_statements_often_forbid_is_daring_and_is_not_shrunk_to() {
    let pairs = [
        ("3 4 / ...# / .#.. / #...", "2 2 / .. / #.", "2 1 / . / ."),
        ("3 4 / ...# / .#.. / #...", "2 2 / .. / #.", "1 2 / .."),
        ("5 8 20 / 5 8 17 / 0 0 0", "2 3 4 / 0 0 0", "1 3 4 / 0 0 0"),
    ];
    for (text, tame, daring) in pairs {
        let (stages, [tame, daring]) = (
            Stages::new(guess(text)).unwrap(),
            [tame, daring].map(|input| samples(input).remove(0)),
        );
        assert!(!stages.is_daring(0, &tame) && stages.is_daring(0, &daring), "{daring}");
        assert!(!stages.is_daring(0, &stages.tame(&daring).unwrap().text), "{daring}");
        let shape = stages.around(&samples(text)[0]).unwrap();
        assert!(shape.check(&tame).is_ok() && shape.check(&daring).is_err(), "{daring}");
    }
}

#[test]
fn samples_that_no_layout_fits_are_changed_in_place() {
    let odd = samples(
        "70 80 90 / 11 / 12 13 14 15 16 17 / 18 19 // 21 / 22 23 24 25 / 26 27 / 28 29 30 / 31 32",
    );
    assert!(Guess::new(&odd).is_none());
    let widths = |text: &String| Vec::from_iter(text.lines().map(|line| line.split(' ').count()));
    let mutants = Vec::from_iter((0..20).map(|seed| mutate(&odd, seed)));
    assert!(mutants.iter().all(|mutant| odd.iter().any(|sample| widths(sample) == widths(mutant))));
    assert!(mutants.iter().filter(|mutant| !odd.contains(mutant)).count() > 10);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 150, ..ProptestConfig::default() })]

    #[test]
    fn any_guess_takes_the_inputs_that_it_says_it_fits(inputs in prop::collection::vec(ODD_INPUT, 1..3)) {
        if let Some(guess) = Guess::new(&inputs) {
            let shape = Shape::parse(&guess.printed()).unwrap();
            prop_assert!(guess.sketch.misses > 0 || inputs.iter().all(|input| shape.check(input).is_ok()), "{}", guess.printed());
            let stages = Stages::new(guess).unwrap();
            for input in (0..200).step_by(23).filter_map(|index| stages.generate(index, &Request::new(index as u64, 5))) {
                stages.doubts(&input.text);
            }
        }
    }
}

const ODD_INPUT: &str =
    r#"(([0-4]|[0-4]|-?[0-9]{1,32}|-?[0-9]\.[0-9]{1,14}|[a-c"\\#가.:-]{1,4})[ \n]){1,9}"#;

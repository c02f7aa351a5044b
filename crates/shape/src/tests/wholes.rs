//! What is said of a whole array or graph, judged both by a shape and by its definition.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::Request;

const LAYOUT: &str = "T / T times: /   N K /   A[N] /   V E /   E times: u v / 1 <= u, v <= V";

struct Test {
    k: usize,
    array: Vec<usize>,
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

type Definition = fn(&Test) -> bool;

const RULES: [(&str, Definition); 20] = [
    ("1 <= A <= N", |test| test.array.iter().all(|a| (1..=test.array.len()).contains(a))),
    ("A != K", |test| !test.array.contains(&test.k)),
    ("K in A", |test| test.array.contains(&test.k)),
    ("A is distinct", |test| every_pair(&test.array, |a, b| a != b)),
    ("A is sorted", |test| every_pair(&test.array, |a, b| a <= b)),
    ("A is increasing", |test| every_pair(&test.array, |a, b| a < b)),
    ("A is nonincreasing", |test| every_pair(&test.array, |a, b| a >= b)),
    ("A is decreasing", |test| every_pair(&test.array, |a, b| a > b)),
    ("A is a permutation", |test| (1..=test.array.len()).all(|a| test.array.contains(&a))),
    ("sum A <= K*N", |test| test.array.iter().sum::<usize>() <= test.k * test.array.len()),
    ("count 2 in A = 1", |test| test.array.iter().filter(|&&a| a == 2).count() == 1),
    ("A_N > K", |test| test.array[test.array.len() - 1] > test.k),
    ("A_i >= i (2 <= i <= N)", |test| test.array.iter().zip(1..).skip(1).all(|(&a, i)| a >= i)),
    ("u is distinct", |test| every_pair(&test.edges, |a, b| a.0 != b.0)),
    ("u v is distinct", |test| every_pair(&test.edges, |a, b| a != b)),
    ("u v is simple", |test| {
        test.edges.iter().all(|(u, v)| u != v)
            && every_pair(&test.edges, |a, b| a != b && a != (b.1, b.0))
    }),
    ("u v is connected", is_connected),
    ("u v is a tree", |test| is_connected(test) && test.edges.len() + 1 == test.vertices),
    ("u v is a forest", |test| {
        let earlier = |at| both_ways(&test.edges[..at]);
        test.edges.iter().enumerate().all(|(at, &(u, v))| !leads(&earlier(at), u, v))
    }),
    ("u v is acyclic", |test| test.edges.iter().all(|&(u, v)| !leads(&test.edges, v, u))),
];

fn every_pair<T: Copy>(all: &[T], holds: fn(T, T) -> bool) -> bool {
    (0..all.len()).all(|later| all[..later].iter().all(|&earlier| holds(earlier, all[later])))
}

fn both_ways(edges: &[(usize, usize)]) -> Vec<(usize, usize)> {
    edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]).collect()
}

fn leads(edges: &[(usize, usize)], from: usize, to: usize) -> bool {
    let mut reached = vec![from];
    while let Some(edge) = edges.iter().find(|(u, v)| reached.contains(u) && !reached.contains(v)) {
        reached.push(edge.1);
    }
    reached.contains(&to)
}

fn is_connected(test: &Test) -> bool {
    (1..=test.vertices).all(|vertex| leads(&both_ways(&test.edges), 1, vertex))
}

impl Test {
    /// Arrays are near to a permutation, and some are long enough to be read in one go.
    fn random(rng: &mut Rng) -> Test {
        let (length, vertices) = (rng.usize(1..=12), rng.usize(1..=4));
        let mut array = Vec::from_iter(1..=length);
        match rng.u8(..3) {
            0 => rng.shuffle(&mut array),
            1 => array.reverse(),
            _ => {}
        }
        if rng.bool() {
            array[rng.usize(..length)] = rng.usize(..length + 2);
        }
        let edges = (0..rng.usize(..5)).map(|_| (rng.usize(1..=vertices), rng.usize(1..=vertices)));
        Test { edges: edges.collect(), k: rng.usize(..8), array, vertices }
    }

    fn text(&self) -> String {
        let Test { k, array, vertices, edges } = self;
        let values = Vec::from_iter(array.iter().map(usize::to_string)).join(" ");
        let head = format!("{} {k}\n{values}\n{vertices} {}\n", array.len(), edges.len());
        edges.iter().fold(head, |text, (u, v)| format!("{text}{u} {v}\n"))
    }
}

#[test]
fn a_property_holds_where_its_definition_does() {
    let mut rng = Rng::with_seed(1);
    for (rule, definition) in RULES {
        let (shape, mut verdicts) = (shape(&format!("{LAYOUT} / {rule}")), [0; 2]);
        for _ in 0..500 {
            let tests = Vec::from_iter((0..rng.usize(1..=2)).map(|_| Test::random(&mut rng)));
            let input =
                format!("{}\n{}", tests.len(), String::from_iter(tests.iter().map(Test::text)));
            let is_valid = tests.iter().all(definition);
            assert_eq!(shape.check(&input).is_ok(), is_valid, "{rule}\n{input}");
            verdicts[usize::from(is_valid)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 20), "{rule}: {verdicts:?}");
    }
}

#[test]
fn different_letters_are_counted_in_each_word() {
    type Holds = fn(usize, usize) -> bool;
    let rules: [(&str, Holds); 3] = [
        ("letters of S are distinct", |different, length| different == length),
        ("count distinct letters of S_i >= 3", |different, _| different >= 3),
        ("count distinct letters of S <= 2", |different, _| different <= 2),
    ];
    let mut rng = Rng::with_seed(1);
    for (rule, holds) in rules {
        let shape = shape(&format!("2 times: S / S in \"a-d\" / |S| = 3 / {rule}"));
        let is_kept = |input: &str| {
            input.lines().all(|word| holds(BTreeSet::from_iter(word.chars()).len(), word.len()))
        };
        for seed in 0..100 {
            let letter = |at| if at % 4 == 3 { '\n' } else { rng.char('a'..='d') };
            let input = String::from_iter((0..8).map(letter));
            assert_eq!(shape.check(&input).is_ok(), is_kept(&input), "{rule}\n{input}");
            let input = shape.attempt(&Request::new(seed, 9), 0).ok().unwrap();
            assert!(is_kept(&shrink_freely(&shape, input, &|text| assert!(is_kept(text)))));
        }
    }
}

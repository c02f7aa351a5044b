//! What ties the rows of an input together: each is read, generated and shrunk as it is defined.

use fastrand::Rng;

use super::*;
use crate::Request;

const LAYOUT: &str = "T / T times: /   N /   P[N-1] /   Q[N] /   N times: l r / 1 <= T <= 3 / 2 <= N <= 30 / 1 <= P <= N / -1 <= Q <= N / Q != 0 / 1 <= l, r <= 200";

struct Test {
    p: Vec<i128>,
    q: Vec<i128>,
    rows: Vec<(i128, i128)>,
}

type Definition = fn(&Test) -> bool;

const RULES: &[(&str, Definition)] = &[
    ("P is a tree", |test| reach_a_root(&[&[-1], &test.p[..]].concat())),
    ("Q is a forest", |test| reach_a_root(&test.q)),
    ("Q is a tree", |test| reach_a_root(&test.q) && test.q.iter().filter(|&&q| q < 0).count() == 1),
    ("r_i < l_{i+1}", |test| test.neighbours(|a, b| a.1 < b.0)),
    ("l_i <= r_i <= l_{i+1} (1 <= i < N)", |test| test.neighbours(|a, b| a.0 <= a.1 && a.1 <= b.0)),
    ("l_{i-1} - l_i >= 1 (2 <= i <= N)", |test| test.neighbours(|a, b| a.0 > b.0)),
    ("l_i != l_{i+1}", |test| test.neighbours(|a, b| a.0 != b.0)),
    ("|r_i - r_{i+1}| <= 1", |test| test.neighbours(|a, b| (a.1 - b.1).abs() <= 1)),
    ("l_i != l_{i+1} or r_i != r_{i+1}", |test| test.neighbours(|a, b| a != b)),
    ("(l_i, r_i) != (l_j, r_j) (1 <= i < j <= N)", |test| test.has_distinct_rows()),
    ("if i != j: r_i != r_j or l_i != l_j", |test| test.has_distinct_rows()),
    ("(l_i, r_i) != (1, 2)", |test| !test.rows.contains(&(1, 2))),
    ("l_1 = r_N", |test| test.rows[0].0 == test.rows[test.rows.len() - 1].1),
    ("l_i <= l_N", |test| test.every_pair(|a, _| a.0 <= test.rows[test.rows.len() - 1].0)),
    ("l_i != r_j", |test| test.every_pair(|a, b| a.0 != b.1)),
    ("P_i < r_j", |test| test.p.iter().all(|&p| test.rows.iter().all(|row| p < row.1))),
    ("count distinct l <= 2", |test| test.variety() <= 2),
    ("count distinct l = N", |test| test.variety() == test.rows.len()),
    ("sum l per test <= 7", |test| test.rows.iter().map(|row| row.0).sum::<i128>() <= 7),
];

/// Whether the way up from each vertex, counted from 1, ends at a -1.
fn reach_a_root(parents: &[i128]) -> bool {
    let up = |&vertex: &i128| (vertex > 0).then(|| parents[vertex as usize - 1]);
    let way = |vertex| std::iter::successors(Some(vertex), up).take(parents.len() + 1);
    (1..=parents.len() as i128).all(|vertex| way(vertex).any(|own| own < 0))
}

impl Test {
    fn neighbours(&self, holds: fn((i128, i128), (i128, i128)) -> bool) -> bool {
        self.rows.windows(2).all(|pair| holds(pair[0], pair[1]))
    }

    fn every_pair(&self, holds: impl Fn((i128, i128), (i128, i128)) -> bool) -> bool {
        self.rows.iter().all(|&a| self.rows.iter().all(|&b| holds(a, b)))
    }

    fn has_distinct_rows(&self) -> bool {
        (0..self.rows.len()).all(|at| !self.rows[..at].contains(&self.rows[at]))
    }

    fn variety(&self) -> usize {
        std::collections::BTreeSet::from_iter(self.rows.iter().map(|row| row.0)).len()
    }
}

fn is_kept(definition: Definition, input: &str) -> bool {
    let numbers = &mut numbers(input).into_iter();
    let mut take = |count: usize| Vec::from_iter(numbers.take(count));
    (0..take(1)[0]).all(|_| {
        let n = take(1)[0] as usize;
        let (p, q) = (take(n - 1), take(n));
        definition(&Test {
            p,
            q,
            rows: take(2 * n).chunks(2).map(|own| (own[0], own[1])).collect(),
        })
    })
}

fn random_input(rng: &mut Rng) -> String {
    let tests = rng.usize(1..=2);
    (0..tests).fold(format!("{tests}\n"), |text, _| {
        let n = rng.i32(2..=4);
        let mut line = |count, low, high| {
            let values = (0..count).map(|_| rng.i32(low..=high));
            String::from_iter(values.map(|own| format!("{} ", if own == 0 { -1 } else { own })))
                + "\n"
        };
        let head = format!("{text}{n}\n{}{}", line(n - 1, 1, n), line(n, 0, n));
        (0..n).fold(head, |text, _| text + &line(2, 1, 4))
    })
}

#[test]
fn a_relation_is_read_generated_and_shrunk_by_its_definition() {
    let mut rng = Rng::with_seed(1);
    for &(rule, definition) in RULES {
        let (shape, mut verdicts) = (shape(&format!("{LAYOUT} / {rule}")), [0; 2]);
        for _ in 0..600 {
            let input = random_input(&mut rng);
            let is_valid = is_kept(definition, &input);
            assert_eq!(shape.check(&input).is_ok(), is_valid, "{rule}\n{input}");
            verdicts[usize::from(is_valid)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 5), "{rule}: {verdicts:?}");
        for seed in 0..12 {
            let input = shape.generate(&Request::new(seed, 9 * seed)).unwrap();
            let check = |text: &str| assert!(is_kept(definition, text), "{rule}\n{text}");
            check(&input.text);
            let smallest = shrink_freely(&shape, input, &check);
            assert_eq!(numbers(&smallest)[..2], [1, 2], "{rule}\n{smallest}");
        }
    }
}

#[test]
fn the_largest_input_keeps_its_size() {
    let rules = [
        "1 <= A < B / B_i < A_{i+1}",
        "1 <= A <= 10^9 / A_i != B_j / A is distinct",
        "1 <= A <= 10^9 / A_1 = A_N",
        "1 <= A <= 10^9 / count distinct A = 3",
        "0 <= A <= N / A is a tree",
    ];
    for rule in
        rules.map(|rule| format!("N / N times: A B / 2 <= N <= 3000 / 1 <= B <= 10^9 / {rule}"))
    {
        for seed in 0..4 {
            let request = Request { is_largest: true, ..Request::new(seed, 100) };
            assert_eq!(numbers(&shape(&rule).generate(&request).unwrap().text)[0], 3000, "{rule}");
        }
    }
}

#[test]
fn the_bounds_of_a_parent_array_number_its_vertices() {
    assert_reads("N / P[N-1] / 0 <= P < N / P is a tree", &["3 / 2 0"], &["3 / 2 1", "3 / 1 0"]);
    assert_reads("N / P[N] / -1 <= P < N / P is a tree", &["2 / 1 -1"], &["2 / -1 1", "2 / -1 -1"]);
    assert_reads("N / P[N] / 0 <= P <= N / P is a forest", &["3 / 0 0 2"], &["3 / 0 3 2"]);
}

#[test]
fn a_fault_names_the_other_element() {
    let fault = shape("N / A[N] / A_i != A_{i+1}").check("3\n1 5 5").unwrap_err().to_string();
    assert_eq!(
        fault,
        "line 2: A = 5 (value 3 of the line), with A_i = 5 and A_{i+1} = 5, breaks `A_i != A_{i+1}`"
    );
}

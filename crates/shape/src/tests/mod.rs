mod assembling;
mod building;
mod guiding;
mod meanings;
mod naive;
mod printing;
mod programs;
mod reading;
mod reading_code;
mod relations;
mod shrinking;
mod strictness;
mod wholes;

use crate::shrink::{Candidate, Oracle};
use crate::{Input, Shape};

/// Keeps the last input that showed it.
struct Bug<'a> {
    shows: &'a dyn Fn(&str) -> bool,
    smallest: String,
    runs: usize,
}

impl Oracle for Bug<'_> {
    fn first_failing(
        &mut self,
        count: usize,
        candidate: Candidate,
    ) -> anyhow::Result<Option<(usize, Input)>> {
        let all = (0..count).filter_map(|index| Some((index, candidate(index)?)));
        let failing = all.inspect(|_| self.runs += 1).find(|(_, own)| (self.shows)(&own.text));
        Ok(failing.inspect(|(_, input)| self.smallest.clone_from(&input.text)))
    }

    fn too_slow_at(&self) -> Option<usize> {
        None
    }
}

/// The smallest input, and how many were tried.
fn shrink(shape: &Shape, input: Input, shows: &dyn Fn(&str) -> bool) -> (String, usize) {
    let mut bug = Bug { shows, smallest: input.text.clone(), runs: 0 };
    shape.shrink(input, None, &mut bug).unwrap();
    (bug.smallest, bug.runs)
}

/// For a bug that every input shows. `look` sees each that is tried.
fn shrink_freely(shape: &Shape, input: Input, look: &dyn Fn(&str)) -> String {
    let shows = |text: &str| {
        look(text);
        true
    };
    shrink(shape, input, &shows).0
}

/// ` / ` stands for a line break.
fn shape(text: &str) -> Shape {
    Shape::parse(&lines(text)).unwrap_or_else(|mistake| panic!("{text}: {mistake}"))
}

#[track_caller]
fn assert_reads(text: &str, valid: &[&str], invalid: &[&str]) {
    let shape = shape(text);
    for input in valid {
        assert_eq!(
            shape.check(&lines(input)).map_err(|fault| fault.to_string()),
            Ok(()),
            "{text}: {input}"
        );
    }
    for input in invalid {
        assert!(shape.check(&lines(input)).is_err(), "{text}: {input}");
    }
}

fn lines(text: &str) -> String {
    text.replace(" / ", "\n") + "\n"
}

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().filter_map(|token| token.parse().ok()).collect()
}

const GRID: &str =
    "R C N / R times: row / 1 <= R, C <= 200 / 1 <= N <= 10^9 / |row| = C / row in \".O\"";
const TESTS: &str = "T / T times: /   N K /   A[N] / 1 ≤ T ≤ 10^4 / 1 ≤ K ≤ N ≤ 2×10^5 / -10^9 ≤ A_i ≤ 10^9 / sum N ≤ 2·10^5";
const GRAPH: &str = "N M / M times: u v w / 2 <= N <= 100,000 / N-1 <= M <= min(200,000, N*(N-1)/2) / 1 <= u, v <= N / 1 <= w <= 1e9 / u v is simple, connected";
const QUERIES: &str = "N Q / A[N] / Q times: /   1 i x /   or 2 l r / 1 <= N, Q <= 100000 / 0 <= A, x <= 1000 / 1 <= i <= N / 1 <= l <= r <= N";
const MAPS: &str =
    "until \"0 0\": /   n m /   n times: row / 1 <= n, m <= 100 / |row| = m / row in \".*\"";
const COMMANDS: &str = "until end: op S x / op in \"push\", \"pop\" / 1 <= |S| <= 10 / S in \"a-z\" / 0.00 <= x <= 100.00";
const TREE: &str =
    "N / A[N] / N-1 times: u v / 1 <= N <= 10^5 / 1 <= A <= 10^9 / 1 <= u, v <= N / u v is a tree";
const ARRAY: &str = "N / A[N] / 1 <= N <= 10^5 / 1 <= A <= 10^9";

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Request;

pub const SHAPES: &[&str] = &[
    GRID,
    TESTS,
    GRAPH,
    QUERIES,
    MAPS,
    COMMANDS,
    TREE,
    ARRAY,
    "N / P[N] / 1 <= N <= 1000 / P is a permutation",
    "N / P[N-1] / 1 <= N <= 1000 / 1 <= P <= N / P is a tree",
    "N / P[N] / 1 <= N <= 1000 / -1 <= P <= N / P != 0 / P is a tree",
    "N / N times: l r / 1 <= N <= 1000 / 1 <= l <= r <= 10^6 / r_i < l_{i+1}",
    "N K / A[N] / 1 <= N <= 1000 / 0 <= K <= 9 / 1 <= A <= 99 / |A_i - A_{i+1}| <= K",
    "N / A[N] / 1 <= N <= 1000 / 1 <= A <= 99 / A_1 = A_N",
    "N M / A[N] / B[M] / 1 <= N, M <= 99 / 1 <= A, B <= 999 / A_i != B_j / A is distinct",
    "N M / A[N] / B[M] / 1 <= N, M <= 99 / 1 <= A, B <= 9 / A_i < B_j",
    "N K / A[N] / 1 <= N, K <= 1000 / 1 <= A <= 50 / count distinct A = K",
    "T / T times: N A[N] / 1 <= T <= 9 / 1 <= N, A <= 99 / sum A per test <= 200",
    "N / A[N] / 1 <= N <= 1000 / 1 <= A <= 50 / A is distinct, sorted / A is even",
    "N / A[N] / 1 <= N <= 300 / 0 <= A_1 < A_2 < ... < A_N <= 300",
    "N M / N times: A[M] / 1 <= N, M <= 10^6 / N*M <= 10^4 / 0 <= A <= 10^4 / all A are distinct",
    "N / N times: x y / 1 <= N <= 1000 / 1 <= x <= y <= 12 / x y is distinct",
    "N / N times: S / 1 <= N <= 1000 / 1 <= |S| <= 3 / S in \"ab\" / S is distinct",
    "N / N times: S / 1 <= N <= 50 / 1 <= |S| <= 5 / S in \"a-z\" / S is sorted",
    "N M / M times: u v / 1 <= N <= 40 / 0 <= M <= 10^5 / 1 <= u, v <= N / u v is acyclic, distinct",
    "N M / M times: u v / 1 <= N <= 40 / 0 <= M <= 10^5 / 1 <= u < v <= N / u v is simple",
    "N M / M times: u v / 1 <= N <= 400 / 0 <= M <= 400 / 0 <= u, v < N / u v is a forest",
    "N M / M times: u v / 1 <= N <= 400 / M = N-1 / 1 <= v < u <= N / u v is connected",
    "H W / H times: row / 1 <= H, W <= 30 / |row| = W / row in \".#SG\" / count \"S\" in row = 1 / count \"G\" in row = 1 / count \".\" in row >= 2",
    "N / N times: A[N] / 2 <= N <= 20 / A in 0, 1, 2, 9 / count 9 in A = 1",
    "T / T times: S / 1 <= T <= 100 / 1 <= |S| <= 10^4 / S in \"()\" / sum |S| <= 10^4 / count \"(\" in S >= 1",
    "T / T times: /   N M /   A[N] / 1 <= T <= 20 / 1 <= N <= 50 / 1 <= M <= 100 / 1 <= A <= 100 / sum A = M",
    "T / T times: /   N M /   N times: A[M] / 1 <= T <= 100 / 1 <= N, M <= 1000 / 0 <= A <= 1 / sum N*M <= 10^4",
    "N M / r g b / 2 <= N, M <= 2000 / 1 <= r, g, b <= N*M / r + g + b = N*M",
    "N / A[N] / B[N] / K / 1 <= N <= 99 / 1 <= A_i < B_i <= 1000 / 1 <= K <= A_i",
    "N / P[N-1] / 1 <= N <= 999 / 1 <= P_i < i (2 <= i <= N)",
    "N / P[N] / 1 <= N <= 999 / P_1 = -1 / 1 <= P_i < i (2 <= i <= N)",
    "N K / A[N] / 1 <= K <= N <= 99 / 0 <= A <= 9 / A_i = 0 (1 <= i <= K)",
    "N / N times: K A[K] / 1 <= K <= N <= 20 / 1 <= A_{i,1} < ... < A_{i,K_i} <= N",
    "N / A[N] / 1 <= N <= 99 / 0 <= A_i <= i (0 <= i < N)",
    "N / A[N] / 2 <= N <= 99 / A_1 = 0 / A_N = 0 / 1 <= A_i <= 9 (1 < i < N)",
    "N / A[N] / 1 <= N <= 99 / 1 <= A_i <= 200 / A_i != A_j (i != j)",
    "N / A[N] / 1 <= N <= 99 / 1 <= A_i < A_{i+1} <= 200 (1 <= i < N)",
    "N L / A[N] / 2 <= N <= 99 / 1 <= L <= 999 / 0 = A_1 < A_2 < ... < A_N = L",
    "N / A[N] / B[N] / 1 <= N <= 99 / 1 <= A, B <= 9 / A_i < B_i (2 <= i <= N)",
    "N / N times: A[N] / 1 <= N <= 20 / 0 <= A <= 9 / A_{i,i} = 0 / A_{i,j} > 0 (i != j)",
    "N M / N times: A[M] / 1 <= N, M <= 20 / 0 <= A <= 9 / A is symmetric",
    "N / A[N] / 1 <= N <= 99 / 0 <= A <= 9 / A_1 != 0 / A_N = 7",
    "Q / Q times: t a b / 1 <= Q <= 99 / 1 <= t <= 2 / 1 <= a, b <= 10^9 / if t = 2: a <= b <= 100",
    "a b r / |a|, |b| <= 10^18 / a != 0 or b != 0 / r = -1 or 100 <= r <= 200",
    "p d / 2 <= p <= 10^12 / p is prime / -360 <= d <= 360 / d is a multiple of 45",
    "x y / x^2 + y^2 <= 10^4",
    "D / N / at / 1 <= D <= 500 / N matches \"[1-9][0-9]*\" / |N| = D / at matches \"([01][0-9]|2[0-3]):[0-5][0-9]\"",
    "N / N times: A[N] / 1 <= N <= 20 / 0 <= A <= 9 / A is symmetric / diagonal of A is 0",
    "N / N times: from to / 1 <= N <= 99 / from, to matches \"20[0-9]{2}-0[1-9]\" / from <= to",
    "N / S / N times: c / 1 <= N <= 26 / |S| <= 99 / |c| = 1 / S, c in \"a-z\" / c is distinct / S in c",
    "N / A[N] / N times: x / 1 <= N <= 99 / 1 <= A, x <= 10^9 / x in A",
    "until \"0\": x / 0 <= x <= 2 / 1 <= count x <= 50",
    "N / blank / N times: A[] 0 / 1 <= N <= 9 / 1 <= A <= 9 / count A <= 5",
    "N / (x y)[N] / 0 <= N <= 9 / -1.5 <= x < y <= 1.5",
    "until \".\": line / line in \"a-z() \" / |line| <= 100",
    "Q / Q times: \"add\" x or \"del\" x or \"top\" / 1 <= Q <= 99 / 1 <= x <= 9",
    "N / N times: A[i] / 1 <= N <= 50 / 1 <= A_{i,j} <= i (1 <= j <= i <= N) / A is distinct",
    "N / N-1 times: D[N-i] / 1 <= N <= 50 / 1 <= D_{i,j} <= j (1 <= i < j <= N)",
    "N / N times: i times: x / 1 <= N <= 50 / 0 <= x <= 9 / sum x <= 99",
    "N / N times: S / 1 <= N <= 50 / S in \"0-9\" / letters of S are distinct",
    "K / S / 1 <= K <= 30 / S in \"a-z\" / |S| <= 99 / count distinct letters of S = K",
    "Q / Q times: 1 x or 2 or \"?\" y / 1 <= Q <= 99 / 1 <= x, y <= 9 / count lines 2 >= 1 / count lines \"?\" = 1",
    "N M / A[N] / B[M] / 1 <= N, M <= 99 / 1 <= A, B <= N+M / A_i != B_j / A is distinct / B is increasing",
    "N / A[N] / B[N] / 1 <= N <= 99 / 0 <= A, B <= 10^9 / sum A = sum B",
    "N / N times: S / N times: U / 1 <= N <= 9 / S, U in \"a-z\" / sum |S| + sum |U| <= 99",
    "이름 / 1 <= |이름| <= 4 / 이름 in \"가-힣\"",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1500, ..ProptestConfig::default() })]

    #[test]
    fn what_is_generated_is_valid_and_reads_back(text in prop::sample::select(SHAPES), seed: u64, size in 0..40u64) {
        let shape = shape(text);
        let input = shape.generate(&Request::new(seed, size)).unwrap();
        let read = shape.read(&input.text).unwrap();
        prop_assert_eq!(&read.text, &input.text);
        prop_assert_eq!(shape.fit(&read.nodes).map(|fitted| fitted.text), Some(input.text));
    }

    #[test]
    fn a_damaged_shape_never_panics(text in prop::sample::select(SHAPES), other in prop::sample::select(SHAPES), edits: [(prop::sample::Index, prop::sample::Index); 2]) {
        let mut words: Vec<&str> = text.split(' ').collect();
        for (place, replacement) in edits {
            *place.get_mut(&mut words) = *replacement.get(&other.split(' ').collect::<Vec<_>>());
        }
        if let Ok(shape) = Shape::parse(&lines(&words.join(" "))) && let Ok(input) = shape.generate(&Request::new(1, 3)) {
            prop_assert!(shape.read(&input.text).is_ok());
        }
    }
}

#[test]
fn constraints_are_met_at_the_first_try() {
    for text in SHAPES {
        let shape = shape(text);
        let built = |seed: u64| shape.attempt(&Request::new(seed, seed % 40), 0).is_ok();
        let misses = Vec::from_iter((0..60).filter(|&seed| !built(seed)));
        assert!(misses.is_empty(), "{text}: {misses:?}");
    }
}

fn many(text: &str, size: u64) -> Vec<Vec<i128>> {
    let shape = shape(text);
    (0..300).map(|seed| numbers(&shape.generate(&Request::new(seed, size)).unwrap().text)).collect()
}

#[test]
fn arrays_vary_in_what_finds_bugs() {
    let arrays = many(ARRAY, 15);
    let long = || arrays.iter().map(|input| &input[1..]).filter(|array| array.len() > 7);
    assert!(arrays.iter().any(|input| input[0] == 1));
    assert!(long().any(|array| array.contains(&1) && array.contains(&1_000_000_000)));
    assert!(long().any(|array| array.iter().all(|&value| value == 1_000_000_000)));
    assert!(long().any(|array| array.iter().all(|&value| value <= 3)));
    assert!(long().any(|array| array.is_sorted_by(|a, b| a < b)));
    assert!(long().any(|array| array.is_sorted_by(|a, b| a > b)));
}

#[test]
fn trees_include_paths_and_stars() {
    let degrees = |input: &Vec<i128>| {
        let ends = &input[1 + input[0] as usize..];
        ends.iter().map(|vertex| ends.iter().filter(|&other| other == vertex).count() as i128).max()
    };
    let trees = Vec::from_iter(many(TREE, 20).into_iter().filter(|input| input[0] > 10));
    assert!(trees.iter().any(|tree| degrees(tree) == Some(2)));
    assert!(trees.iter().any(|tree| degrees(tree) == Some(tree[0] - 1)));
}

#[test]
fn the_largest_input_reaches_the_limits() {
    let largest = |text: &str, seed| {
        numbers(
            &shape(text)
                .generate(&Request { is_largest: true, ..Request::new(seed, 100) })
                .unwrap()
                .text,
        )
    };
    assert_eq!(largest(GRID, 1), [200, 200, 1_000_000_000]);
    assert_eq!(largest(&GRAPH.replace("0,000", "0"), 1)[..2], [100, 200]);
    let tests = TESTS.replace("^4", "^2").replace("^5", "^3");
    let inputs = Vec::from_iter((0..8).map(|seed| largest(&tests, seed)));
    assert!(inputs.iter().all(|input| input.len() as i128 == 1 + 2 * input[0] + 2000));
    let graphs = "T / T times: /   N M /   M times: u v / 1 <= T <= 100 / 2 <= N / 1 <= u, v <= N / u v is simple, connected / sum N <= 2000 / sum M <= 2000";
    assert!((0..12).all(|seed| largest(graphs, seed).len() > 3000));
    assert!([1, 100].iter().all(|count| inputs.iter().any(|input| input[0] == *count)));
}

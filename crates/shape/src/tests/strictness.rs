//! The strict reading, the bounds that inputs reach, and the validator in C++.

use fastrand::Rng;

use super::building::SHAPES;
use super::programs::Program;
use super::*;
use crate::{Reach, Request, validator};

/// What the shapes for generating leave out.
const MORE_SHAPES: [&str; 10] = [
    "N M / A[N] / B[M] / 0 <= N, M <= 3 / 1 <= A, B <= 2 / A_i = B_j",
    "N / A[N] / 1 <= N <= 9 / 1 <= A <= 9 / A_1 <= A_i / A is nonincreasing",
    "N / P[N] / 1 <= N <= 9 / 0 <= P <= N / P is a forest",
    "H W / H times: row / 1 <= H, W <= 5 / |row| = W / row in \".#\" / border of row is \"#\"",
    "H W / H times: A[W] / 1 <= H, W <= 5 / 0 <= A <= 1 / ends of A is 0",
    "N / N times: S x y / 1 <= N <= 9 / S in \"ab\", \"b\" / 1 <= x, y <= 2 / S x is distinct",
    "a b / -9 <= a, b <= 9 / a % 3 != b / 2 / a^2 * b >= -99 / max(a, b) > min(a, 0)",
    "S / T / S matches \"(a?b*|.){2,4}[^c]\" / T is a word / |S|, |T| <= 9 / S != T",
    "x / y / 0 <= x <= 10^29 / -10^15 <= y <= 10^15 / y * y <= x",
    "N / blank / N times: A[N-i] / blank / 0 <= N <= 3 / 1 <= A <= 9",
];

fn slip(text: &str, input: &str) -> String {
    shape(text).check_strictly(input).map_or_else(|fault| fault.to_string(), |()| "none".into())
}

#[test]
fn a_strict_reading_names_each_slip_of_spacing() {
    let slips = [
        ("2\n1 2\n", "none"),
        ("2\n1 2", "line 2: the final newline is missing"),
        ("2\r\n1 2\r\n", "line 1: it has a CR, where a line ends with LF alone"),
        ("2\n1 2 \n", "line 2: it ends with a space or a tab"),
        ("2\n 1 2\n", "line 2: it starts with a space or a tab"),
        ("2\n1  2\n", "line 2: one space is due between two values"),
        ("9\n1 2 3 4 5 6 7 8\t9\n", "line 2: one space is due between two values"),
        ("2\n\n1 2\n", "line 2: no empty line is due here"),
        ("2\n1 2\n\n", "line 3: no empty line is due here"),
        ("\u{feff}2\n1 2\n", "line 1: it starts with a byte-order mark"),
    ];
    for (input, said) in slips {
        assert_eq!(slip(ARRAY, input), said, "{input:?}");
    }
    assert_eq!(slip("N / A[N] / K", "0\n\n5\n"), "none");
    assert_eq!(slip("N / A[N] / K", "0\n5\n"), "line 2: an empty line is due here");
    assert_eq!(slip("N / A[N]", "0\n"), "line 2: an empty line is due here");
    assert_eq!(slip(MAPS, "0  0\n"), "line 1: one space is due between two values");
}

#[test]
fn respacing_keeps_every_token() {
    let shape = shape("N / blank / x[N] / S / 0.00 <= x <= 9 / S in \"a-z \"");
    assert_eq!(shape.respaced(" 2\r\n1.5 \t2\n\na  b \n\n").unwrap(), "2\n\n1.5 2\na  b\n");
}

#[test]
fn the_bounds_that_no_input_reaches_are_named() {
    let unreached = |text: &str, inputs: &[&str]| {
        let (shape, mut reach) = (shape(text), Reach::default());
        inputs.iter().for_each(|input| reach.add(&shape.reach(&lines(input))));
        shape.unreached(&reach, 0)
    };
    assert_eq!(
        unreached(TESTS, &["1 / 3 1 / 5 -1000000000 0", "2 / 2 1 / 1 1 / 4 2 / 7 7 7 7"]),
        [
            "T = 10000; the nearest is 2",
            "K at the upper end of `1 ≤ K ≤ N ≤ 2×10^5`",
            "N = 200000; the nearest is 4",
            "A = 1000000000; the nearest is 7",
            "sum N = 200000; the nearest is 6",
        ]
    );
    let odd = "x y / 1 <= x <= 9 / x is even / 0.0 < y <= 1.5 / x <= 99";
    assert_eq!(unreached(odd, &["2 0.1", "8 1.5"]), [""; 0]);
    assert_eq!(
        unreached(odd, &["4 0.3", "8 1.5"]),
        ["x = 2; the nearest is 4", "y = 0.1; the nearest is 0.3"]
    );
}

/// One slip of the kind that a generator or an editor makes.
fn damage(input: &str, rng: &mut Rng) -> Vec<u8> {
    const TOKENS: [&str; 12] =
        ["0", "1", "2", "-1", "01", "+1", "-0", "1.", "0.5", "a", "한", "9999999999999999999999"];
    const BYTES: [&[u8]; 9] =
        [b" ", b"\n", b"\r", b"\t", b"\x0c", b"\0", b"\xff", b"\xc0\x80", b"\xef\xbb\xbf"];
    let mut pieces = Vec::from_iter(input.split_inclusive([' ', '\n']).map(String::from));
    let (mut bytes, count) = (Vec::from(input), pieces.len());
    if count == 0 {
        return BYTES[rng.usize(..BYTES.len())].into();
    }
    let (at, other, place) = (rng.usize(..count), rng.usize(..count), rng.usize(..bytes.len()));
    let token = |index: usize| pieces[index].trim_end().to_string();
    let new = match rng.u8(..10) {
        0 | 1 => token(other),
        2 | 3 => token(at)
            .parse()
            .map_or(token(at) + "a", |own: i128| (own + [-1, 1][rng.usize(..2)]).to_string()),
        4 => TOKENS[rng.usize(..TOKENS.len())].into(),
        way => {
            match way {
                5 => drop(bytes.remove(place)),
                6 => bytes[place] = bytes[rng.usize(..input.len())],
                7 => bytes.truncate(place),
                _ => {
                    let place = [place, 0, input.len()][rng.usize(..6).saturating_sub(3)];
                    bytes.splice(place..place, BYTES[rng.usize(..BYTES.len())].to_vec());
                }
            }
            return bytes;
        }
    };
    let length = token(at).len();
    pieces[at].replace_range(..length, &new);
    pieces.concat().into()
}

#[test]
fn the_validator_in_cpp_agrees_with_the_strict_reading() {
    let texts = [SHAPES, &MORE_SHAPES].concat();
    let shapes = Vec::from_iter(
        texts.iter().enumerate().map(|(index, text)| (index.to_string(), shape(text))),
    );
    let named = Vec::from_iter(shapes.iter().map(|(name, shape)| (&**name, shape)));
    let source = validator::in_cpp(named[0].1, &named);
    let build =
        "g++ -std=c++17 -Wall -Wextra -Wshadow -Werror -D_GLIBCXX_ASSERTIONS -o check check.cpp";
    let Some(program) = Program::build("check.cpp", &source, build) else { return };
    let rounds = std::env::var("PROPTEST_CASES").map_or(8, |cases| cases.parse().unwrap());
    let (mut rng, mut verdicts) = (Rng::with_seed(1), [0, 0]);
    for ((name, shape), text) in shapes.iter().zip(texts) {
        for seed in 0..rounds {
            let input = shape.generate(&Request::new(seed, seed % 12)).unwrap().text;
            assert_eq!(slip(text, &input), "none", "{text}: {input:?}");
            let damaged = Vec::from_iter((0..7).map(|_| damage(&input, &mut rng)));
            for bytes in damaged.into_iter().chain([input.into()]) {
                let is_valid =
                    str::from_utf8(&bytes).is_ok_and(|own| shape.check_strictly(own).is_ok());
                let code = program.exit_code(&format!("./check {name}"), &bytes);
                assert_eq!(
                    code,
                    Some(if is_valid { 42 } else { 43 }),
                    "{text}: {}",
                    bytes.escape_ascii()
                );
                verdicts[usize::from(is_valid)] += 1;
            }
        }
    }
    assert!(verdicts[0] > verdicts[1] && 4 * verdicts[1] > verdicts[0], "{verdicts:?}");
}

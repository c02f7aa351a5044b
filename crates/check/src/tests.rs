use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TOKENS: Check = Check::Tokens(TokenRules {
    ignore_case: false,
    keep_spaces: false,
    keep_lines: false,
    absolute: None,
    relative: None,
    inexact_integers: false,
});

fn fault(check: Check, expected: &str, actual: &str) -> Option<(usize, usize)> {
    let mismatch = check.compare(&mut expected.as_bytes(), &mut actual.as_bytes()).unwrap();
    mismatch.map(|mismatch| (mismatch.place.line, mismatch.place.column))
}

fn icpc(flags: &str) -> Result<Check, anyhow::Error> {
    let flags: Vec<String> = flags.split_whitespace().map(String::from).collect();
    TokenRules::from_icpc_flags(&flags).map(Check::Tokens)
}

#[test]
fn lines_forgive_only_trailing_whitespace() {
    let cases = [
        ("a b\nc\n", "a b \r\nc\n\n \n", None),
        ("", "\n", None),
        ("a\n", " a\n", Some((1, 1))),
        ("a b\n", "a  b\n", Some((1, 3))),
        ("a\nb\n", "a\n\nb\n", Some((2, 1))),
        ("a\n\nb\n", "a", Some((3, 1))),
        ("a", "a\nb", Some((2, 1))),
        ("yes", "Yes", Some((1, 1))),
        ("가나다\n", "가나닥\n", Some((1, 3))),
    ];
    for (expected, actual, place) in cases {
        assert_eq!(fault(Check::Lines, expected, actual), place, "{expected:?} {actual:?}");
    }
    assert_eq!(fault(Check::Exact, "a\n", "a"), Some((1, 2)));
}

#[test]
fn strict_and_line_by_line_checks_split_as_str_lines_does() {
    let (mut rng, by_line) = (fastrand::Rng::with_seed(7), icpc("line_change_sensitive").unwrap());
    let mut text = || {
        String::from_iter(
            (0..rng.usize(..4)).map(|_| ["a", "a ", " a", "\n", "\r\n"][rng.usize(..5)]),
        )
    };
    let words = |text: &str| {
        Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")))
    };
    for _ in 0..20_000 {
        let (expected, actual) = (text(), text());
        let passes = |check| fault(check, &expected, &actual).is_none();
        assert_eq!(
            [passes(Check::Strict), passes(by_line)],
            [expected.lines().eq(actual.lines()), words(&expected) == words(&actual)],
            "{expected:?} {actual:?}"
        );
    }
}

#[test]
fn a_tolerance_holds_only_between_finite_reals() {
    let check = Check::Tokens(TokenRules::with_tolerance(Some(1e-3)));
    let cases = [
        ("0.5", "0.5009", true),
        ("0.5", "0.502", false),
        ("1000000", "1.0005e6", true),
        ("1000000", "1000001", false),
        ("7", "07", false),
        ("1.0", "nan", false),
        ("1e999", "2e999", false),
        ("inf", "inf", true),
        ("x1.0", "x1.00", false),
        ("1.0", "1.0 1.0", false),
    ];
    for (expected, actual, passes) in cases {
        assert_eq!(fault(check, expected, actual).is_none(), passes, "{expected} {actual}");
    }
    for length in [4090, 4096, 4097, 8192, 200_000] {
        let word = "x".repeat(length);
        assert!(fault(check, &format!("{word}1.0"), &format!("{word}1.00")).is_some());
        assert!(fault(check, &format!("{word}y"), &format!("{word} y")).is_some());
        assert!(fault(check, &format!("{word} 1.0"), &format!(" {word}\n1.00")).is_none());
    }
}

#[test]
fn the_icpc_comparison_follows_its_flags() {
    let cases = [
        ("", "Yes 1", "yES\n1", true),
        ("", "1.0", "1", false),
        ("case_sensitive", "Yes", "yes", false),
        ("space_change_sensitive", "a b\n", "A b\n", true),
        ("space_change_sensitive", "a b\n", "a b", false),
        ("float_absolute_tolerance 1", "100", "101", true),
        ("float_absolute_tolerance 0.1", "100", "101", false),
        ("float_relative_tolerance 0.5", "4", "2", true),
        ("float_relative_tolerance 0.5", "2", "4", false),
        ("float_tolerance 1", "inf", "INF", true),
        ("float_tolerance 1", "inf", "infinity", false),
    ];
    for (flags, expected, actual, passes) in cases {
        let passed = fault(icpc(flags).unwrap(), expected, actual).is_none();
        assert_eq!(passed, passes, "{flags}: {expected:?} {actual:?}");
    }
    assert!(icpc("float_tolerance").is_err() && icpc("sloppy").is_err());
}

#[test]
fn places_are_right_far_into_an_output() {
    let lines = "한 줄\n".repeat(100_000) + &"가".repeat(300_000);
    for check in [Check::Lines, Check::Exact, TOKENS] {
        let place = fault(check, &format!("{lines}가"), &format!("{lines}각"));
        assert_eq!(place, Some((100_001, 300_001)));
    }
}

#[test]
fn one_wrong_line_is_found_among_many_that_differ_only_in_form() {
    let mut rng = fastrand::Rng::with_seed(1);
    let tolerant = Check::Tokens(TokenRules::with_tolerance(Some(1e-3)));
    for round in 0..300 {
        let values = Vec::from_iter((0..rng.usize(1..2000)).map(|_| 10u64.pow(rng.u32(..18))));
        let wrong = rng.usize(..2 * values.len());
        let (check, ends) = match round % 3 {
            0 => (Check::Lines, [".5\r\n", ".5\n"]),
            1 => (Check::Lines, [".5\n", ".5 \n"]),
            _ => (tolerant, [".5\r\n", ".5001 \n"]),
        };
        let expected = String::from_iter(values.iter().map(|value| format!("{value}{}", ends[0])));
        let line = |(index, value)| format!("{}{}", value << u8::from(index == wrong), ends[1]);
        let actual = String::from_iter(values.iter().copied().enumerate().map(line));
        let place = (wrong < values.len()).then_some((wrong + 1, 1));
        assert_eq!(fault(check, &expected, &actual), place, "round {round}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..ProptestConfig::default() })]

    #[test]
    fn streaming_agrees_with_the_plain_definitions(
        padding in prop::sample::select(vec![0, 0, 0, 0, 37, 510, 511, 512, 2047, 2048]),
        expected in "[ab \r\n]{0,6}",
        actual in "[ab \r\n]{0,6}",
    ) {
        let [expected, actual] = [expected, actual].map(|text| "a\n".repeat(padding) + &text);
        let lines = |text: &str| text.trim_end().split('\n').map(|line| line.trim_end().to_string()).collect::<Vec<_>>();
        let passes = |check| fault(check, &expected, &actual).is_none();
        prop_assert_eq!(passes(Check::Exact), expected == actual);
        prop_assert_eq!(passes(Check::Lines), lines(&expected) == lines(&actual));
        prop_assert_eq!(passes(TOKENS), expected.split_whitespace().eq(actual.split_whitespace()));
    }
}

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::styled::SCREEN_WIDTH;

fn diff(check: Check, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Option<Diff> {
    let mismatch = check.compare(&mut expected.as_ref(), &mut actual.as_ref()).unwrap()?;
    Some(explain(&mismatch, &check))
}

fn drawn(check: Check, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> String {
    let lines = diff(check, expected, actual).unwrap().lines;
    lines.iter().map(|line| line.to_string().trim_end().to_string() + "\n").collect()
}

fn tolerant() -> Check {
    Check::Tokens(TokenRules::with_tolerance(Some(1e-3)))
}

#[test]
fn grids() {
    let small = drawn(Check::Lines, "*21.\n2*1.\n111.\n", "*21.\n2*2.\n1.1\n");
    let expected = format!("{}\n", ".".repeat(100)).repeat(100);
    let mut actual = expected.clone().into_bytes();
    actual[56 * 101 + 68] = b'1';
    let hangul = drawn(Check::Lines, "가나다 1\n라마바 2\n", "가나다 1\n라먀바 3\n");
    assert_snapshot!([small, drawn(Check::Lines, expected, actual), hangul].join("\n"));
}

#[test]
fn missing_and_extra_lines() {
    let numbers =
        |skipped| (1..=900).filter(|&n| n != skipped).map(|n| format!("{n}\n")).collect::<String>();
    assert_snapshot!(
        [
            drawn(Check::Lines, numbers(0), numbers(70)),
            drawn(Check::Lines, "a\nb\n", "a\n\nb\n"),
            drawn(Check::Lines, "a\nb\n", ""),
            drawn(Check::Lines, "10 20\n", "debug\n10 21\n"),
        ]
        .join("\n")
    );
}

#[test]
fn invisible_differences() {
    assert_snapshot!(
        [
            drawn(Check::Lines, "a b\n", "a\tb\n"),
            drawn(Check::Lines, "ok\n", "\x1b[31mok\n"),
            drawn(Check::Lines, "ok\n", "\u{feff}ok\n"),
            drawn(Check::Lines, "ok\n", b"o\xffk\n"),
            drawn(Check::Exact, "ok\n", "ok \n"),
            drawn(Check::Exact, "ok\n", "ok\r\n"),
            drawn(Check::Exact, "ok\n", "ok"),
        ]
        .join("\n")
    );
}

#[test]
fn numbers() {
    assert_snapshot!(
        [
            drawn(Check::Lines, "9 20 30 40\n", "10 20 30 41\n"),
            drawn(tolerant(), "0.5 1.5\n2.5 3.5\n", "0.5001 1.6\n2.5001 3.5\n"),
            drawn(tolerant(), "1\n2\n3\n", "1 2 4\n"),
        ]
        .join("\n")
    );
}

#[test]
fn only_nearly_equal_reals_suggest_a_tolerance() {
    assert!(drawn(Check::Lines, "2.333333333\n", "2.3333333\n").contains("--tolerance"));
    assert!(!drawn(Check::Lines, "1000000\n", "1000001\n").contains("--tolerance"));
}

#[test]
fn huge_outputs() {
    let line = "ab".repeat(2_000_000);
    let one_line = drawn(Check::Lines, format!("{line}x{line}"), format!("{line}y{line}"));
    let all_wrong = drawn(Check::Lines, "1\n".repeat(2_000_000), "2\n".repeat(2_000_000));
    assert_snapshot!([one_line, all_wrong].join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_diff_fits_the_screen_and_holds_no_control_code(
        check in prop::sample::select(vec![
            Check::Lines,
            Check::Exact,
            tolerant(),
            Check::Tokens(TokenRules { keep_spaces: true, ..TokenRules::default() }),
        ]),
        parts in prop::array::uniform3(prop::collection::vec(
            prop::sample::select(vec![
                &b"1"[..], b"2.5", b" ", b"\n", b"\n", b"\r", b"\x1b", b"\xff", b"\xea\xb0", "가".as_bytes(),
                &[b'x'; 40], &[b'\n'; 20], &[b'y'; 9000],
            ]),
            0..8,
        )),
    ) {
        let [shared, expected, actual] = parts.map(|parts| parts.concat());
        if let Some(diff) = diff(check, [&shared[..], &expected].concat(), [shared, actual].concat()) {
            prop_assert!((2..=2 * MOST_ROWS + 6).contains(&diff.lines.len()));
            for line in &diff.lines[1..] {
                prop_assert!(line.width() <= SCREEN_WIDTH - 2, "{line}");
                prop_assert!(!line.to_string().contains(char::is_control));
            }
        }
    }
}

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::probes;

#[test]
fn the_usual_mistakes_can_be_undone() {
    for (dialect, start, mistakes) in [
        (
            Dialect::Python,
            "MOD = 7\nn, k = f(x % MOD)\na[0] = 1\n",
            &[
                ["best = 0", "best = a[0]"],
                ["for i in range(n): f(i)", "for i in range(n + 1): f(i)"],
                ["INF = 10**9", "INF = 10**18"],
                ["print(n - k)", "print((n - k) % MOD)"],
                ["if n < k and k: f()", "if n < k: f()"],
                ["f(n, k)", "f(k, n)"],
                ["a[n] = a[n] / 2", "a[n] = a[k] / 2"],
            ][..],
        ),
        (
            Dialect::Java,
            "int n, k;\nvoid main() {\n",
            &[
                ["long s = n * k;", "long s = 1L * n * k;"],
                ["int sum = 0;", "long sum = 0;"],
                ["f((int) n);", "f((long) n);"],
                ["f(n - 1);", "f(n);"],
            ],
        ),
    ] {
        for [wrong, right] in mistakes {
            let source = format!("{start}{wrong}\n");
            let mut mended =
                edits(&source, dialect, &[]).into_iter().map(|edit| edit.diff(&source));
            assert!(mended.any(|diff| diff == [*wrong, *right]), "{wrong}");
        }
    }
}

#[test]
fn a_schema_gives_each_edit_lines_of_its_own() {
    let source = "int main(int n) { int k = n; if (n < 2) return k; }";
    let sites = probes::sites(source, Dialect::C);
    let all = edits(source, Dialect::C, &[]);
    let wanted = |text: &str| all.iter().find(|edit| edit.apply(source).contains(text)).unwrap();
    let held = [(1, wanted("k = n + 1")), (2, wanted("n <= 2")), (3, wanted("return n"))];
    let schema = schema::schema(source, Dialect::C, &sites, &held);
    let line =
        |(_, lines): &(usize, Range<usize>)| schema.text.lines().nth(lines.start - 1).unwrap();
    assert_eq!(
        Vec::from_iter(schema.lines.iter().map(line)),
        [
            "*judge_counts == 1 ? ({ 0 ? (n) : (n + 1); }) :",
            "*judge_counts == 2 ? ({ 0 ? (n < 2) : (n <= 2); }) :",
            "if (*judge_counts == 3) {return n;} else"
        ]
    );
    assert!(!schema::can_hold(wanted("long long k"), Dialect::C, &sites));
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1500, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_of_any_tokens_changes_one_line(words in proptest::collection::vec(0..26usize, 0..24)) {
        let all = [
            "if", "not", "for", "return", "int", "x", "é", "a[x]", "1", "99999999999999999999999999999999999999", "1e9", "-",
            "*", "<", "=", "and", "**", ",", ";", ":", "(", ")", "f() {", "}", "\n", "\n  ",
        ];
        let source = Vec::from_iter(words.iter().map(|word| all[*word])).join(" ");
        for dialect in [Dialect::Cpp, Dialect::Java, Dialect::Python, Dialect::Rust] {
            let all = edits(&source, dialect, &[5, i128::MAX]);
            for edit in &all {
                let edited = edit.apply(&source);
                let changed = source.split('\n').zip(edited.split('\n')).enumerate().filter(|(_, (a, b))| a != b);
                assert_eq!(Vec::from_iter(changed.map(|(index, _)| index + 1)), [edit.line]);
            }
            let numbered = Vec::from_iter((1..).zip(&all));
            schema::schema(&source, dialect, &probes::sites(&source, dialect), &numbered);
        }
    }
}

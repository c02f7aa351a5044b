use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

use super::*;

/// The copy, with each probe as `@`.
fn marked(source: &str, dialect: Dialect) -> String {
    let (mut text, probes) = plant(source, dialect).unwrap();
    for number in 0..probes.count() {
        for probe in [
            format!("(void)(__builtin_is_constant_evaluated() || ++judge_counts[{number}])"),
            format!("++judge_counts[{number}]"),
            format!("judge_harness.Warm.counts[{number}]++"),
            format!("judge_counts[{number}] += 1"),
            format!("crate::judge_count({number})"),
        ] {
            text = text.replace(&probe, "@");
        }
    }
    let declared = text.split_once("*judge_counts; ").map_or(&*text, |(_, rest)| rest);
    declared.split("\n#[inline").next().unwrap().replace("if (@, 0) {} else", "@?")
}

/// Each text is a source with its probes, from which the source is got by taking them out.
#[track_caller]
fn assert_planted(dialect: Dialect, texts: &[&str]) {
    for text in texts {
        let lines = text.split_inclusive('\n').filter(|line| line.trim() != "@");
        let source = String::from_iter(lines).replace("@? ", "").replace("@; ", "");
        assert_eq!(marked(&source, dialect), *text);
    }
}

#[test]
fn c_and_cpp_get_one_for_each_run_of_statements() {
    assert_planted(
        Dialect::Cpp,
        &[
            "int a[] = {1, 2}; int f(int n) { @; n++; if (n) @? return 1; else { @; n--; } @; return n; }",
            "struct P { int x; P() : x(1) {} bool operator<(P o) const { @; return x < o.x; } };",
            "void f() { @; auto g = [&](int x) -> int { @; return x; }; P p = (P){1}; do @? n--; while (n); }",
            "void f() { @; switch (n) { case 1: case A::b: @; n++; break; default: @; n--; } }",
            "void f() { @; for (;;); @; try { @; g(); } catch (...) { @; h(); } @; end: g(); }",
        ],
    );
    let with_macros = "#define rep(i, n) \\\n for (int i = 0; i < n; i++)\nint main() {\n#ifdef LOCAL\nif (x) {\n#endif\nrep(i, 2) n++; }";
    assert!(marked(with_macros, Dialect::Cpp).ends_with("{\n#endif\n@; rep(i, 2) @? n++; }"));
}

#[test]
fn java_keeps_its_classes_labels_and_constructors() {
    assert_planted(
        Dialect::Java,
        &[
            "class A { A() { super(); @; n++; } record P(int x) { static int y; } }",
            "class A { void f() throws E { @; new Thread(new Runnable() { public void run() { @; g(); } }); } }",
            "class A { void f() { @; out: for (;;) { @; run(() -> { @; g(); }); } } }",
            "class A { void f() { @; switch (n) { case 1 -> g(); default -> { @; h(); } } } }",
        ],
    );
    let unbraced = marked("class A { int f() { if (a) return 1; else return 2; } }", Dialect::Java);
    assert!(unbraced.contains("if (a) { @; return 1; } else { @; return 2; } }"), "{unbraced}");
}

#[test]
fn rust_keeps_its_constants_macros_and_patterns() {
    assert_planted(
        Dialect::Rust,
        &[
            "const A: u8 = if B { 1 } else { 2 }; const fn f() { g(); } impl T for S { fn g() -> S { @; S { x: 1 } } }",
            "fn f() { @; input! { n: u8 } if let P { x } = p { @; g(); } else if !(a) { @; h(); } @; 'a: for i in 0..n { @; g() } @; n }",
            "fn f() { @; match n { 1 if a => 2, _ => { @; 3 } }.min(1); @; v.map(|x| { @; x }); }",
        ],
    );
}

#[test]
fn python_keeps_its_decorators_sequels_and_one_liners() {
    assert_planted(
        Dialect::Python,
        &[
            "from __future__ import annotations\n@\nx = [1,\n2]\nif (y := x): @; f()\nelif x:\n\t@\n\tg()\nelse: @; h()\n@\nf()\n",
            "@\nfor x in y[1:]:\n  @\n  if x: @; break\n@\n@cache\ndef f(a: int):\n  @\n  return '''\n'''\nf(1)\n",
            "@\nmatch x:\n  case 1: @; f()\n  case _:\n    @\n    g()\n",
        ],
    );
}

#[test]
fn lines_are_unreached_only_in_functions_that_were_called() {
    let source = "def unused():\n  return 1\nif a:\n  f()\n  g()\nh()\n";
    let probes = plant(source, Dialect::Python).unwrap().1;
    assert_eq!(probes.unreached(&[1, 0, 0, 1]), BTreeSet::from([4, 5]));
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_tokens_keep_their_order(words in proptest::collection::vec(0..24usize, 0..40)) {
        let all = [
            "if", "else", "for", "do", "try", "case", "fn", "def", "in", "let", "x", "!", ":", ";",
            "->", "=>", "'", "()", "{}", "{ x; }", "(x) {", "}", "\n", "\n  ",
        ];
        let source = Vec::from_iter(words.iter().map(|word| all[*word])).join(" ");
        for dialect in [Dialect::Cpp, Dialect::Java, Dialect::Python, Dialect::Rust] {
            if let Some((text, _)) = plant(&source, dialect) {
                let mut copied = text.chars();
                assert!(source.chars().all(|letter| copied.any(|own| own == letter)));
            }
        }
    }
}

#[test]
fn any_depth_is_got_through() {
    let source = format!("void f() {{ {} g(); }}", "if (a) ".repeat(20_000));
    assert!(plant(&source, Dialect::C).unwrap().1.count() <= MOST_DEPTH + 1);
}

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::mutants;
use crate::model::tokens::{Kind, Syntax, lex};

fn changed_lines(source: &str, syntax: Syntax) -> Vec<String> {
    mutants(source, syntax).iter().map(|mutant| mutant.diff(source)[1].clone()).collect()
}

fn assert_makes(source: &str, syntax: Syntax, wanted: &[&str], unwanted: &[&str]) {
    let lines = changed_lines(source, syntax);
    for line in wanted {
        assert!(lines.iter().any(|made| made == line), "no `{line}` among {lines:#?}");
    }
    for part in unwanted {
        assert!(!lines.iter().any(|made| made.contains(part)), "`{part}` among {lines:#?}");
    }
}

#[test]
fn cpp_gets_each_kind_of_mistake_and_its_template_none() {
    let source = "#include <vector>\n#define unused(i) (i < 3)\nint spare(int a) {\n  return a + 7;\n}\nint a[100'005];\nint main() {\n  cin.tie(0);\n  vector<pair<int, int>> v;\n  long long s = 0;\n  for (int i = 0; i < n; i++) s += a[i + 1];\n  if (s > 5) v.clear();\n  s = min(s, t) % M;\n}";
    let wanted = [
        "for (int i = 0; i <= n; i++) s += a[i + 1];",
        "for (int i = 0; i < n - 1; i++) s += a[i + 1];",
        "for (int i = 0; i < n; i++) s += a[i ];",
        "for (int i = 0; i < n; i++) ;",
        "int s = 0;",
        "int a[10000];",
        "if (false && (s > 5)) v.clear();",
        "if (s > 5) ;",
        "s = max(s, t) % M;",
        "s = min(s, t) ;",
    ];
    assert_makes(source, Syntax::C, &wanted, &["include", "unused", "return a", "tie", "vector"]);
}

#[test]
fn python_and_rust_get_them_too() {
    let python =
        "for i in range(n):\n    seen.clear()\n    if a[1:] and b // 2:\n        x = {1: 2}\n";
    let wanted = [
        "for i in range(n - 1):",
        "pass",
        "if False and (a[1:] and b // 2):",
        "if a[1:] and b // 1:",
    ];
    assert_makes(python, Syntax::Python, &wanted, &["{1: pass"]);
    let rust = "fn main() {\n    let v: Vec<i64> = f::<'a, i64>();\n    for i in 0..n {\n        if v[i] > 0 { s -= 1; }\n    }\n}\nmod tests { const A: u8 = 77; }";
    let wanted = [
        "let v: Vec<i32> = f::<'a, i32>();",
        "for i in 0..=n {",
        "if false && (v[i] > 0) { s -= 1; }",
        "if v[i] > 0 { ; }",
    ];
    assert_makes(rust, Syntax::Rust, &wanted, &["Vec<=", "76"]);
}

#[test]
fn comments_and_strings_are_never_edited() {
    let sources = [
        (Syntax::C, "x; // 1 < 2\n/* 1 < 2 */ f(\"\\\" 1 < 2\", '\"', R\"x()\" 1 < 2)x\");"),
        (Syntax::Python, "x # 1 < 2\nf('1 < 2', \"\"\" \" 1 < 2\n\"\"\")"),
        (Syntax::Rust, "x; /* /* */ 1 < 2 */ f::<'a>('\"', r#\"\" 1 < 2\"#);"),
        (Syntax::JavaScript, "x; f(`1 < 2`, /1 < 2/);"),
        (Syntax::Unknown, "x -- 1 < 2\n(* 1 < 2 *) # 1 < 2"),
    ];
    for (syntax, source) in sources {
        let source = format!("{source}\ny += a < b;");
        let made =
            Vec::from_iter(mutants(&source, syntax).iter().map(|mutant| mutant.apply(&source)));
        assert!(made.iter().any(|text| text.ends_with("a <= b;")), "{source}");
        for text in made {
            assert_eq!(text.matches("1 < 2").count(), source.matches("1 < 2").count(), "{text}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_mutants_that_differ_and_keep_its_strings(source in r#"((if|a|가|long|range|[0-2]|1e9|[-+<>=%;:(){}\[\]#/*'\\]|"ab c")[ \n]?){0,40}"#) {
        for syntax in [Syntax::C, Syntax::JavaScript, Syntax::Rust, Syntax::Python, Syntax::Shell, Syntax::Unknown] {
            let strings = Vec::from_iter(lex(&source, syntax).into_iter().filter(|token| token.kind == Kind::Literal && token.text.len() > 3));
            for mutant in mutants(&source, syntax) {
                let text = mutant.apply(&source);
                prop_assert!(text != source && strings.iter().all(|string| text.contains(string.text)), "{text}");
            }
        }
    }
}

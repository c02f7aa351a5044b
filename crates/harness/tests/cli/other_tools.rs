//! Cases that other tools have stored, read where they lie.

use std::path::Path;

use predicates::str::contains;
use serde_json::json;

use crate::homes::judged;
use crate::sandbox::{Sandbox, column, lacks};

#[test]
fn editors_keep_cases_by_the_sources_name() {
    let sandbox = Sandbox::new();
    let record = r#"{"name":"A","tests":[{"id":1,"input":"1\r\n","output":"1"},{"id":2,"input":"","output":""}],"timeLimit":1500,"memoryLimit":64,"srcPath":"/moved/A.sh"}"#;
    sandbox.write("A.sh", "cat").write(".cph/.A.sh_0f.prob", record);
    sandbox.write("B.sh", "echo b").write("B_input0.txt", "1").write("B_output0.txt", "b");
    sandbox.write("C.sh", "echo c").write("C_1.in", "1").write("C_1.ans", "c");
    assert_eq!(judged(&sandbox, "judge .", 0), "A cph-1, B B_input0, C C_1");
    assert_eq!(sandbox.json("judge A.sh", 0)["solutions"][0]["time_limit_ms"], 1500.0);
    sandbox.pipe("add A.sh --from A.sh", "1").code(2).stderr(contains("`cph-1` already has"));
    sandbox
        .pipe("add A.sh cph-1 --force --from A.sh", "3")
        .code(2)
        .stderr(contains("another tool"));
    sandbox.pipe("add A.sh --from A.sh", "2").success();
    assert_eq!(judged(&sandbox, "judge A.sh", 0), "A cph-1, A 1");
    assert_eq!(sandbox.read(".cph/.A.sh_0f.prob"), record);
    sandbox.write(".cph/.A.sh_0f.prob", "{").refuses("judge A.sh", "is damaged");
}

#[test]
fn of_several_cph_records_only_that_of_this_very_source_counts() {
    let sandbox = Sandbox::new();
    let record = |source: &Path, answer| {
        json!({"tests": [{"input": "1", "output": answer}], "srcPath": source}).to_string()
    };
    sandbox.write("A.sh", "cat").write(".cph/.A.sh_01.prob", record("/old/A.sh".as_ref(), "1"));
    sandbox.write(".cph/.A.sh_02.prob", record("/older/A.sh".as_ref(), "1"));
    sandbox.refuses("judge A.sh", "keep one of .cph/.A.sh_01.prob, .cph/.A.sh_02.prob");
    sandbox.write(".cph/.A.sh_00.prob", record(&sandbox.path("A.sh"), "2"));
    assert_eq!(sandbox.verdicts("judge A.sh", 1), "WA");
}

#[test]
fn cargo_compete_has_its_suites_and_its_dependencies() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "lib/Cargo.toml",
            "[package]\nname = \"my-lib\"\nversion = \"0.1.0\"\nedition = \"2021\"",
        )
        .write("lib/src/lib.rs", "pub const X: f64 = 0.5001;");
    let manifest = "[package]\nname = \"abc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[[bin]]\nname = \"abc-a\"\npath = \"src/bin/a.rs\"\n[dependencies]\nmy-lib = { path = \"../lib\" }";
    let source = "fn main() { println!(\"{}\", my_lib::X); }";
    sandbox
        .write("abc/Cargo.toml", manifest)
        .write("abc/src/bin/a.rs", source)
        .write("abc/src/bin/b.rs", "fn main() {}")
        .write("abc/notes/x.rs", source);
    let suite = "---\ntype: Batch\ntimelimit: 3s\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 0.001\n\ncases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.5\n\nextend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    sandbox
        .write("abc/testcases/a.yml", suite)
        .write("abc/testcases/a/in/x.txt", "2")
        .write("abc/testcases/a/out/x.txt", "0.5");
    sandbox.write(
        "abc/testcases/b.yml",
        "type: Batch\nmatch:\n  Checker:\n    cmd: x\ncases: [{in: '1'}]",
    );
    assert_eq!(judged(&sandbox, "judge abc-a", 0), "a sample1, a in/x");
    assert_eq!(column(&sandbox.json("judge .", 2)["skipped"], "problem"), "notes b");
    sandbox.run("judge abc/src/bin/a.rs -s abc/notes/x.rs").success();
    sandbox
        .write("abc/testcases/a.yml", suite.replace("0.001", "0.00001"))
        .run("judge abc-a")
        .code(1);
}

#[test]
fn cphs_custom_checker_decides_unless_the_user_states_a_check() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let checker = "import sys\n_, given, got = sys.argv\nparts = [int(part) for part in open(got).read().split()]\nassert min(parts) > 0\nsys.exit(0 if sum(parts) == int(open(given).read()) else 9)";
    let record = |key: &str, value: String| {
        let record = json!({"tests": [{"input": "5", "output": "0 5"}], key: value});
        sandbox.write("a/.cph/.A.sh_0f.prob", record.to_string())
    };
    let verdict = |output: &str, flags: &str, code| {
        let line = format!("judge a/A.sh {flags}");
        sandbox.write("a/A.sh", format!("echo {output}")).verdicts(&line, code)
    };
    sandbox.write("pair.py", checker).write("same.sh", "cmp -s \"$2\" \"$3\"");
    record("customCheckerPath", format!(" {} ", sandbox.path("pair.py").display()));
    assert_eq!(
        [verdict("2 3", "", 0), verdict("0 5", "", 1), verdict("1 1", "", 1)],
        ["AC", "WA", "WA"]
    );
    assert_eq!(
        [verdict("0 5", "--check lines", 0), verdict("0 5", "--checker same.sh", 0)],
        ["AC", "AC"]
    );
    sandbox.run("import copy a --lang sh").success();
    assert_eq!(sandbox.verdicts("judge copy --cmd 'echo 2 3' --cmd 'echo 0 5'", 1), "AC WA");
    record("customCheckerPath", "/gone/pair.py".into()).refuses("judge a/A.sh", "/gone/pair.py");
    sandbox.refuses("import other a/A.sh", "/gone/pair.py");
    record("customJudge", "x".into()).refuses("judge a/A.sh", "`customJudge`");
    record("customCheckerPath", " ".into()).run("judge a/A.sh").success();
}

fn compete() -> Sandbox {
    let sandbox = Sandbox::new();
    let manifest = "[package]\nname = \"abc\"\n[package.metadata.cargo-compete.bin]\nabc-a = { alias = \"Two_Sum\", problem = \"https://atcoder.jp/contests/abc2/tasks/abc2_a\" }\n[[bin]]\nname = \"abc-a\"\npath = \"src/bin/a.rs\"";
    sandbox.write("Cargo.toml", manifest).write("src/bin/a.rs", "fn main() {}");
    sandbox
}

/// Its solution prints the input.
const ECHO: &str = "judge src/bin/a.rs --cmd cat";

#[test]
fn a_suites_scalars_and_matches_mean_what_they_do_in_cargo_compete() {
    let sandbox = compete();
    let verdicts = |matching: &str, pairs: &[(&str, &str)], code| {
        let cases =
            pairs.iter().map(|(input, answer)| format!("  - in: {input}\n    out: {answer}\n"));
        let suite = format!("type: Batch\nmatch: {matching}\ncases:\n{}", String::from_iter(cases));
        sandbox.write("testcases/a.yml", suite).verdicts(ECHO, code)
    };
    let typed = [
        ("'Yes'", "Yes"),
        ("007", "'007'"),
        ("'1.10'", "1.10"),
        ("'.inf'", ".inf"),
        ("1.10", "1.1"),
    ];
    assert_eq!(verdicts("Lines", &typed, 1), "AC AC AC AC WA");
    let spaced = [("'1 2 '", "1 2"), (r#""1\n2""#, "1 2"), (r#""1 2\n""#, "1 2"), ("1.01", "1")];
    assert_eq!(verdicts("Exact", &spaced, 1), "WA WA WA WA");
    assert_eq!(verdicts("Lines", &spaced, 1), "WA WA AC WA");
    assert_eq!(verdicts("SplitWhitespace", &spaced, 1), "AC AC AC WA");
    assert_eq!(verdicts("{Float: {absolute_error: 0.1}}", &spaced, 1), "AC WA AC AC");
    sandbox.run(ECHO).stdout(contains("got the end of the line; line breaks count"));
}

#[test]
fn what_a_suite_asks_for_is_done_or_named() {
    let sandbox = compete();
    let suite = |more: &str| {
        let start = "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n  - {in: 1, out: 1}\n";
        sandbox.write("testcases/a.yml", [start, more].concat())
    };
    let text = |more: &str| {
        format!("extend:\n  - {{type: Text, path: ./a, in: '*.q', out: /r/*.txt{more}}}")
    };
    suite(&text("")).run(ECHO).success();
    sandbox.write("testcases/a/deep/x.q", "2").write("testcases/a/r/x.txt", "3");
    assert_eq!(sandbox.verdicts(ECHO, 1), "AC WA");
    sandbox.write("testcases/a/deep/x.q", "3");
    suite("  - {in: 1, out: 1, timelimit: 2000ms, match: Lines}").run(ECHO).success();
    for (more, named) in [
        ("  - {in: 1, out: 1, timelimit: 1s}", "`timelimit` other than"),
        ("  - {in: 1, out: 1, match: Exact}", "`match` other than"),
        ("  - {in: 1, output: 1}", "`output`"),
        ("extends: []", "`extends`"),
        ("extend: [{type: SystemTestCases}]", "`SystemTestCases`"),
        (&text("").replace("./a", "./typo"), "there is no folder"),
        (&text("").replace("*.q", "*.z"), "x.txt has no input"),
        (&text("").replace("*.q", "x.*"), "have one name"),
    ] {
        let said = suite(more).run(ECHO).code(2).get_output().clone();
        let said = String::from_utf8([said.stdout, said.stderr].concat()).unwrap();
        assert!(said.contains(named), "{said}");
    }
    sandbox.write("testcases/a.yml", b"cases:\n  - {in: \xb0\xa1, out: \xb0\xa2}");
    sandbox.refuses(ECHO, "line 2 is not UTF-8");
}

#[test]
fn compete_toml_says_where_a_suite_is() {
    let sandbox = compete();
    let suite = |name: &str| format!("cases: [{{name: {name}, in: 1, out: 1}}]");
    sandbox
        .write("testcases/Two_Sum.yml", suite("aliased"))
        .write("t/abc2/two-sum.yml", suite("moved"));
    assert_eq!(judged(&sandbox, ECHO, 0), "a aliased");
    sandbox
        .write("compete.toml", "test-suite = './t/{{ contest }}/{{ bin_alias | kebabcase }}.yml'");
    assert_eq!(judged(&sandbox, ECHO, 0), "a moved");
    sandbox
        .write("compete.toml", "test-suite = '{{ bin_name | upcase }}'")
        .refuses(ECHO, "`upcase`");
}

//! Saying why a solution fails, and what else helps to see it.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, lacks};

const SUMS: &str = "read n; read all; s=0; for a in $all; do s=$((s + a)); done; echo $s";

fn summing() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("1", "2\n0 3\n", "3\n").write("brute.sh", SUMS);
    sandbox.write("input.shape", "N\nA[N]\n1 <= N <= 9\n0 <= A <= 10^9");
    sandbox
}

/// The kind and the line of each finding.
fn places(findings: &Value) -> Value {
    findings.as_array().unwrap().iter().map(|it| json!([it["kind"], it["line"]])).collect()
}

#[test]
fn one_edit_is_found_in_each_language_and_the_source_is_left_alone() {
    let sources = [
        (
            "python3",
            "main.py",
            "\u{feff}n = int(input())\r\na = list(map(int, input().split()))\r\nprint(sum(a[i] for i in range(1, n)))",
        ),
        (
            "gcc",
            "main.c",
            "#include <stdio.h>\nint main() { int n; long long s = 0, a[9]; scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%lld\", &a[i]);\nfor (int i = 1; i < n; i++) s += a[i];\nprintf(\"%lld\\n\", s); }",
        ),
        (
            "g++",
            "main.cpp",
            "#include <cstdio>\nint main() { int n; long long s = 0, a[9]; scanf(\"%d\", &n); for (int i = 0; i < n; i++) { auto &x = a[i]; scanf(\"%lld\", &x); }\nfor (int i = 1; i < n; i++) s += a[i];\nprintf(\"%lld\\n\", s); }",
        ),
        (
            "rustc",
            "main.rs",
            "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\nlet a: Vec<i64> = text.split_whitespace().map(|x| x.parse().unwrap()).collect(); let mut s = 0;\nfor i in 2..a.len() { s += a[i]; }\nprintln!(\"{s}\"); }",
        ),
    ];
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        let sandbox = summing();
        let report = sandbox.write(name, source).json("stress . --seed 1 --why always", 1);
        assert_eq!(places(&report["diagnosis"]), json!([["fix", 3]]), "{name}");
        assert_eq!(sandbox.read(name), source);

        let [before, after] =
            ["before", "after"].map(|side| report["diagnosis"][0][side].as_str().unwrap());
        sandbox.write(name, source.replace(before, after)).run("stress . --iterations 50").code(0);
    }
}

#[test]
fn a_trap_names_the_users_own_line_with_no_reference() {
    let sources = [
        ("python3", "main.py", "import json\n\njson.loads('{')", "crash"),
        ("python3", "main.py", "a = []\n\nprint(a[0])", "crash"),
        (
            "javac",
            "Main.java",
            "public class Main {\npublic static void main(String[] a) {\nnew java.util.ArrayList<>().get(0); } }",
            "crash",
        ),
        (
            "rustc",
            "main.rs",
            "fn main() {\nlet a: Vec<u8> = Vec::new();\nprintln!(\"{}\", a[0]); }",
            "crash",
        ),
        (
            "gcc",
            "main.c",
            "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", n * n); }",
            "overflow",
        ),
    ];
    for (_, name, source, kind) in sources.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        let sandbox = Sandbox::new();
        sandbox.case("1", "100000\n", "10000000000\n").write(name, source);
        let report = sandbox.json("judge . --why always", 1);
        assert_eq!(places(&report["results"][0]["diagnosis"]), json!([[kind, 3]]), "{source}");
        assert_eq!(sandbox.json("judge .", 1)["results"][0]["diagnosis"], json!([]));
    }
}

#[test]
fn state_that_is_left_over_is_told_from_a_test_that_fails_alone() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("input.shape", "T\nT times: x\n1 <= T <= 9\n0 <= x <= 9");
    sandbox.case("1", "3\n0\n4\n5\n", "0\n4\n5\n");
    let each = |step: &str| {
        format!("s = 0\nfor _ in range(int(input())):\n  s {step} int(input())\n  print(s)")
    };
    let line = "judge . --why always";
    let claim = "test 3 passes alone, and fails after test 2";
    sandbox.write("main.py", each("+=")).run(line).code(1).stdout(contains(claim));
    sandbox.write("main.py", each("+= 2 *")).run(line).code(1).stdout(contains("alone").not());
}

#[test]
fn a_slow_solution_is_shown_its_inner_loop() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("input.shape", "N\nA[N]\n1 <= N <= 10^5\n0 <= A <= 9");
    sandbox.case("1", format!("60000\n{}\n", ["0"; 60000].join(" ")), "0\n");
    sandbox.write("main.py", "input()\na = input().split()\ns = 0\nfor x in a:\n  for y in a:\n    s += x != y\nprint(s)");
    let found =
        &sandbox.json("judge . --time-limit 0.5 --why always", 1)["results"][0]["diagnosis"];
    assert_eq!(places(found), json!([["slow", 6]]));
    assert!(found[0]["message"].as_str().unwrap().ends_with("grows like N^2"), "{found}");

    let in_a_call = "input()\na = input().split()\nfor x in a:\n  s = a.count('1')\n  for _ in range(3):\n    s += 0\nprint(s)";
    let report =
        sandbox.write("main.py", in_a_call).json("judge . --time-limit 0.5 --why always", 1);
    let found = &report["results"][0]["diagnosis"];
    assert_eq!(places(found), json!([["slow", null]]));
    assert!(found[0]["message"].as_str().unwrap().contains("operation on lines 4-6"), "{found}");
}

#[test]
fn a_line_that_only_failures_reach_is_suspect_and_no_evidence_gives_no_hint() {
    if lacks("python3") {
        return;
    }
    let sandbox = summing();
    let source = "try:\n  '124578'.index(input())\n  print(sum(map(int, input().split())))\n\nexcept ValueError:\n  print('none')";
    let line = "stress . --seed 1 --why always";
    let report = sandbox.write("main.py", source).json(line, 1);
    assert_eq!(places(&report["diagnosis"]), json!([["suspect", 6]]));
    assert_eq!(sandbox.write("main.py", "print('3')").json(line, 1)["diagnosis"], json!([]));
}

#[test]
fn ctrl_c_ends_the_inquiry_and_leaves_the_exit_code() {
    if lacks("python3") {
        return;
    }
    let sandbox = summing();
    sandbox.write("main.py", "print(4)").write("brute.sh", "touch \"$0.asked\"; sleep 60");
    let mut judge = sandbox.spawn("judge . -s main.py --why always");
    judge.await_text("1 WA", 1);
    assert!(crate::sandbox::eventually(|| sandbox.path("brute.sh.asked").exists()));
    assert_eq!(judge.interrupt(), Some(1));
}

#[test]
fn a_tree_is_drawn_and_a_page_has_the_source_as_text() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("input.shape", "N\nN-1 times: u v\n2 <= N <= 9\n1 <= u, v <= N\nu v is a tree");
    sandbox.write("main.py", "n = int(input())\nassert n < 3, '<b>'");
    sandbox
        .run("stress . --seed 1 --why always --html page.html")
        .code(1)
        .stdout(contains("as a tree:").and(contains("└─ 3")));
    let page = sandbox.read("page.html");
    assert_eq!(page.matches("<circle").count(), 3);
    assert!(
        page.contains("it crashes at line 2")
            && page.contains("&lt;b&gt;")
            && !page.contains("<b>")
    );
}

#[test]
fn stderr_is_shown_on_a_pass_and_folded_when_it_is_long() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1\n", "1\n").case("2", "50\n", "50\n");
    sandbox.write("main.sh", "read n; seq -f 'step %g.' $n >&2; echo $n");
    sandbox.run("judge .").code(0).stdout(contains("step 1.").and(contains("step 25.").not()));
    sandbox.run("judge . --case 2").code(0).stdout(contains("step 25."));
}

#[test]
fn bundle_tells_of_debug_prints() {
    if lacks("rustc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("1", "\n", "\n").write("main.rs", "fn main() {\n// dbg!(0);\ndbg!(1);\n}");
    sandbox
        .run("bundle main.rs")
        .code(0)
        .stderr(contains("still has `dbg!` or the like, on line 3;"));
}

#[test]
fn the_name_that_is_given_for_a_brute_force_makes_one() {
    for (target, solution, brute) in [(".", "main.sh", "brute.sh"), ("a.sh", "a.sh", "a_brute.sh")]
    {
        let sandbox = Sandbox::new();
        sandbox.case("1", "1\n", "1\n").write(solution, "echo 1");
        sandbox.write("input.shape", "N\n1 <= N <= 9");
        let line = format!("stress {target} --seed 1 --iterations 20");
        sandbox.run(&line).code(0).stdout(contains(format!("write a plain solution as {brute},")));
        sandbox.write(brute, "cat").run(&line).code(1);
    }
}

//! People's own folders: source files as targets, repositories, and new problems.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, column, lacks};

/// As `problem case` for each result.
pub fn judged(sandbox: &Sandbox, line: &str, code: i32) -> String {
    let results = sandbox.json(line, code)["results"].take();
    let each = results
        .as_array()
        .unwrap()
        .iter()
        .map(|result| format!("{} {}", result["problem"], result["case"]));
    Vec::from_iter(each).join(", ").replace('"', "")
}

fn flat() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("1000.sh", "cat")
        .write("1001.sh", "echo b")
        .write("10001.sh", "echo c")
        .write("1002.sh", "cat");
    sandbox.case("1000_1", "a", "a").case("cases/1001/1", "a", "b").case("10001_1", "a", "c");
    sandbox
}

#[test]
fn a_source_has_its_own_cases_and_never_another_problems() {
    let sandbox = flat();
    assert_eq!(judged(&sandbox, "judge 1000.sh", 0), "1000 1000_1");
    assert_eq!(judged(&sandbox, "judge . -s 1000.sh", 0), "1000 1000_1");
    assert_eq!(judged(&sandbox, "judge 1001", 0), "1001 1");
    assert_eq!(judged(&sandbox, "judge .", 0), "1000 1000_1, 1001 1, 10001 10001_1");
    assert_eq!(judged(&sandbox, "judge '1000*'", 0), "1000 1000_1, 10001 10001_1");
    sandbox.refuses("judge 1002.sh", "run `judge-harness add 1002.sh`");
    sandbox
        .case("test/sample-1", "z", "z")
        .refuses("judge 1002.sh", "if 1002.sh is meant, move it into cases/1002");
}

#[test]
fn add_stores_beside_the_sources_cases_or_else_in_a_folder_of_its_name() {
    let sandbox = flat();
    sandbox.pipe("add 1000.sh --from 1000.sh", "b").success().stdout(contains("stored 1000_2.in"));
    sandbox
        .pipe("add 1000.sh edge --from 1000.sh", "c")
        .success()
        .stdout(contains("stored 1000_edge.in"));
    sandbox
        .pipe("add 1000.sh --from 1000.sh", "a")
        .code(2)
        .stderr(contains("`1000_1` already has this input"));
    sandbox
        .pipe("add 1001.sh --from 1001.sh", "b")
        .success()
        .stdout(contains("stored cases/1001/2.in"));
    sandbox
        .pipe("add 1002.sh --from 1002.sh", "a")
        .success()
        .stdout(contains("stored cases/1002/1.in"));
    assert_eq!(
        judged(&sandbox, "judge 1000.sh 1002.sh", 0),
        "1000 1000_1, 1000 1000_2, 1000 1000_edge, 1002 1"
    );
    sandbox
        .write("1000_brute.sh", "echo x")
        .run("stress 1000.sh --seed 1")
        .code(1)
        .stdout(contains("against brute"));
    sandbox.run("shape 1000.sh --write").success().stdout(contains("cases/1000/input.shape"));
}

#[test]
fn a_folder_has_a_main_solution_and_a_repository_has_many_problems() {
    let sandbox = Sandbox::new();
    sandbox.write("abc400/a/MAIN.sh", "cat").write("abc400/a/other.sh", "echo no").case(
        "abc400/a/tests/sample-1",
        "1",
        "1",
    );
    sandbox.write("abc400/b/only.sh", "echo 2").case("abc400/b/test/sample-1", "1", "2");
    sandbox
        .write("abc401/a/a.sh", "echo 3")
        .case("abc401/a/1", "1", "3")
        .write("main.sh", "exit 1");
    assert_eq!(
        judged(&sandbox, "judge", 0),
        "abc400/a tests/sample-1, b test/sample-1, abc401/a 1"
    );
    assert_eq!(judged(&sandbox, "judge 'abc400-*'", 0), "a tests/sample-1, b test/sample-1");
    assert_eq!(judged(&sandbox, "judge abc400/a/other.sh", 1), "other tests/sample-1");
    sandbox.refuses("add a", "could be abc400/a or abc401/a");
    sandbox
        .pipe("add abc400/b/only.sh --from only.sh", "5")
        .success()
        .stdout(contains("abc400/b/test/1.in"));
    sandbox.run("list").success().stdout(contains("only.sh").and(contains("abc401/a")));
}

#[test]
fn a_subfolder_of_cases_keeps_its_problems_rules() {
    let sandbox = Sandbox::new();
    sandbox
        .write("problem.toml", "tolerance = 0.1")
        .write("main.sh", "echo 1.01")
        .write("validate.sh", "grep -q 1");
    sandbox.case("big/1", "1", "1.0").case("2", "1", "7");
    assert_eq!(judged(&sandbox, "judge big", 0), "big 1");
    sandbox.pipe("add big --from main.sh", "11").code(2).stderr(contains("main.sh fails 2"));
    sandbox.write("2.out", "1");
    sandbox.pipe("add big --from main.sh", "2").code(2).stderr(contains("the validator rejects"));
    sandbox.pipe("add big --from main.sh", "11").success().stdout(contains("big/2.in"));
}

#[test]
fn new_and_import_follow_the_language_the_template_and_the_pattern() {
    let sandbox = Sandbox::new();
    sandbox
        .run("new a b --lang java")
        .success()
        .stdout(contains("created a/Main.java").and(contains("b/Main.java")));
    sandbox.refuses("new c a --lang py", "a/Main.java already exists");
    sandbox.refuses("new c --lang jav", "did you mean `java`?");
    sandbox
        .write(".judge/template.sh", "cat")
        .write(".judge/config.toml", "path = \"{judge}/{contest}/{id}\"");
    sandbox.run("new abc400-a").success().stdout(contains("add abc400/a"));
    sandbox
        .case("from/1", "5", "5")
        .write("from/check.sh", "exit 0")
        .run("import abc400-b from")
        .success();
    assert_eq!(column(&sandbox.json("judge 'abc400-*'", 0)["skipped"], "problem"), "a");
    assert_eq!(
        [sandbox.read("abc400/b/main.sh"), sandbox.read("abc400/b/check/check.sh")],
        ["cat", "exit 0"]
    );
    sandbox
        .write(".judge/config.toml", "language = \"sh\"\npath = \"boj/{id}.{ext}\"")
        .run("new 1000")
        .success();
    assert!(
        sandbox.path("boj/1000.sh").is_file()
            && sandbox.path("boj/cases/1000/problem.toml").is_file()
    );
    sandbox
        .write(".judge/config.toml", "path = \"../{id}\"")
        .refuses("new x", "is no pattern for paths");
}

#[test]
fn a_solution_may_use_files_and_is_told_of_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "5\n", "5\n").write("main.sh", "cat cow.in > cow.out");
    sandbox
        .run("judge . --input-file cow.in")
        .code(1)
        .stdout(contains("give --output-file cow.out"));
    sandbox.write("problem.toml", "input_file = \"cow.in\"\noutput_file = \"cow.out\"");
    sandbox.run("judge .").success();
    sandbox.run("judge . --cmd 'bash main.sh'").success();
    sandbox.pipe("run .", "7\n").success().stdout("7\n");
    for wrong in ["cat cow.in", "cat > cow.out"] {
        assert_eq!(sandbox.write("wrong.sh", wrong).verdicts("judge . -s wrong.sh", 1), "WA");
    }
    sandbox.write("blog.sh", "cat").run("stress . --against blog.sh --iterations 5").success();
    sandbox.refuses("judge . --output-file ../x", "no `..`");
    assert!(!sandbox.path("cow.out").exists());
    if !lacks("python3") {
        let sandbox = Sandbox::new();
        sandbox.case("1", "5\n", "5\n").write("a.py", "print(open('input/a.txt').read())");
        sandbox.run("judge .").code(1).stdout(contains("give --input-file input/a.txt"));
        sandbox.run("judge . --input-file input/a.txt").success();
    }
}

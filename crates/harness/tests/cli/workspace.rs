use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, column, printing};

#[test]
fn each_problem_runs_its_own_brute() {
    let sandbox = Sandbox::workspace();
    for problem in ["left", "right"] {
        let source = printing(problem);
        sandbox.solver(problem, &[("src/main.rs", &source), ("src/bin/brute.rs", &source)]);
        sandbox.case(&format!("cases/{problem}/1"), "", problem);
    }
    assert_eq!(sandbox.verdicts("judge --all", 0), "AC AC AC AC");
    assert_eq!(sandbox.verdicts("judge left -s brute", 0), "AC");
    sandbox
        .command("judge right -s brute")
        .current_dir(sandbox.path("cases/left"))
        .assert()
        .success();
    sandbox.refuses("judge lefft", "did you mean `left`?");
    sandbox.refuses("judge left -s brut", "did you mean `brute`?");
}

#[test]
fn a_solver_that_does_not_compile_stops_no_other_and_leaves_no_stale_binary() {
    let sandbox = Sandbox::workspace();
    let right = printing("ok");
    sandbox.solver("a", &[("src/main.rs", &right), ("src/bin/a-unused.rs", "nonsense")]).case(
        "cases/a/1",
        "",
        "ok",
    );
    sandbox.solver("b", &[("src/main.rs", &right)]).case("cases/b/1", "", "ok");
    sandbox.solver("fresh", &[("src/main.rs", &right)]);
    sandbox.run("judge").success().stdout(contains("skipped fresh has no cases yet"));
    sandbox.refuses("judge fresh", "fresh has no cases yet");

    sandbox.write("crates/solvers/a/src/main.rs", "fn main() { oops }");
    let report = sandbox.json("judge", 1);
    assert_eq!(column(&report["results"], "verdict"), "CE AC");
    assert_eq!(column(&report["results"], "case"), "null 1");
    sandbox.run("judge a").stdout(contains("cannot find value `oops`"));
}

#[test]
fn debug_builds_check_for_overflow() {
    let sandbox = Sandbox::workspace();
    let source = "fn main() { println!(\"{}\", std::hint::black_box(255u8) + 1); }";
    sandbox.solver("a", &[("src/main.rs", source)]).case("cases/a/1", "", "0");
    sandbox.run("judge").success();
    sandbox
        .run("judge --debug")
        .code(1)
        .stdout(contains("overflow").and(contains("stack backtrace")));
}

#[test]
fn a_solution_that_should_fail_must_fail() {
    let sandbox = Sandbox::workspace();
    sandbox.solver("a", &[("alt/lazy.sh", "echo 1")]).case("cases/a/1", "1", "1");
    sandbox.write("cases/a/problem.toml", "[solutions.lazy]\nexpect = \"WA\"\n");
    sandbox.run("judge a --all").code(1).stdout(contains("the cases are too weak"));
    sandbox.case("cases/a/2", "2", "2");
    assert_eq!(sandbox.verdicts("judge a --all", 0), "AC WA");
    assert_eq!(sandbox.verdicts("judge a --all --case 1", 0), "AC");
    sandbox.run("judge a -s lazy").success().stdout(contains("expected `2`, got `1`"));
    sandbox
        .write("cases/a/problem.toml", "[solutions.lazzy]\nexpect = \"WA\"\n")
        .refuses("judge a --all", "did you mean `lazy`?");
    sandbox.write("cases/a/problem.toml", "[solutions.lazy]\nexpect = \"TLE\"\n");
    sandbox.run("judge a --all").code(1).stdout(contains("expected TLE"));
}

#[test]
fn an_invalid_case_takes_the_blame() {
    let sandbox = Sandbox::workspace();
    sandbox.solver(
        "a",
        &[
            ("alt/main.sh", "echo 1"),
            ("alt/validate.sh", "read n; echo \"line 1: $n is too large\"; [ $n -lt 9 ]"),
        ],
    );
    sandbox.case("cases/a/valid", "2", "2").case("cases/a/invalid", "10", "10");
    sandbox.run("judge a --case valid").code(1).stdout(contains("at fault").not());
    sandbox
        .run("judge a --case invalid")
        .code(1)
        .stdout(contains("the case is at fault").and(contains("10 is too large")));
}

#[test]
fn new_takes_the_names_that_people_use() {
    let sandbox = Sandbox::workspace();
    let names = ["1000", "p1000", "abc300_a", "two-sum", "build", "kit", "match", "test", "폭탄"];
    for name in names {
        sandbox.run(&format!("new {name}")).success();
        sandbox.case(&format!("cases/{name}/1"), "", "template");
    }
    for name in ["../up", "'a b'", "''", ".x", "a/b"] {
        sandbox.refuses(&format!("new {name}"), "cannot name a problem");
    }
    sandbox.refuses("new 1000", "already exists");
    assert_eq!(sandbox.verdicts("judge", 0), vec!["AC"; names.len()].join(" "));
    sandbox
        .run("list")
        .success()
        .stdout(predicates::str::is_match(r"\n1000 +1 +2s +512MiB +lines +main\n").unwrap());
    sandbox.run("list two-sum").success().stdout(contains("8 B"));
}

#[test]
fn run_passes_the_streams_through() {
    let sandbox = Sandbox::workspace();
    sandbox.solver("a", &[("alt/main.sh", "cat; echo aside >&2"), ("alt/bad.sh", "exit 7")]).case(
        "cases/a/1",
        "saved\r\n",
        "other",
    );
    sandbox.pipe("run a", "\u{feff}typed\r\n").success().stdout("typed\n").stderr("aside\n");
    sandbox.run("run a --case 1").success().stdout("saved\n");
    sandbox.run("run a -s bad").code(1).stderr(contains("exit code 7"));
    sandbox.refuses("run a --case 2", "no case `2`");
}

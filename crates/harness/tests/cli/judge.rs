use std::os::unix::fs::symlink;
use std::process::Stdio;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::sandbox::{Sandbox, column};

#[test]
fn results_come_in_natural_order_with_the_place_of_the_fault() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/10", "a\n", "a\n")
        .case("t/2", "가나\n다라\n", "가나\n다마\n")
        .case("t/sub/1", "", "");
    let report = sandbox.json("judge t --cmd cat", 1);
    assert_eq!(report["version"], 1);
    assert_eq!(column(&report["results"], "case"), "2 10 sub/1");
    assert_eq!(column(&report["results"], "verdict"), "WA AC AC");
    assert_eq!(report["results"][0]["mismatch"], json!({"line": 2, "column": 2}));
    assert_eq!(sandbox.verdicts("judge t --cmd cat --fail-fast", 1), "WA");
    assert_eq!(sandbox.verdicts("judge t --cmd cat --case '1*'", 0), "AC AC");
}

#[test]
fn a_failure_ends_with_a_command_that_reruns_it_alone() {
    let sandbox = Sandbox::new();
    sandbox.case("my cases/[a] *", "1.0\n", "2.0\n").case("my cases/a b", "1\n", "1\n");
    let run = sandbox.run("judge 'my cases' --cmd 'cat -' --tolerance 0.1").code(1);
    let printed = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    let after = |label| printed.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
    assert_eq!(sandbox.read(after("output saved: ")), "1.0\n");
    let report = sandbox.json(after("rerun: judge-harness "), 1);
    assert!(column(&report["results"], "message").ends_with("off by 1.0e0"));
    assert_eq!(column(&report["results"], "case"), "[a] *");
}

#[test]
fn nothing_passes_unchecked() {
    let sandbox = Sandbox::new();
    sandbox.write("none/notes.txt", "").write("t/1.in", "hello\n").write("t/2.out", "");
    sandbox.refuses("judge none --cmd cat", "It holds notes.txt. Cases are pairs named like");
    sandbox.refuses("judge t --cmd cat --case 7", "no case matches `7`");
    sandbox.refuses("judge t", "no solution to run");
    sandbox.refuses("judge t --cmd no-such-program", "`no-such-program` is not installed");
    sandbox.refuses("judge missing --cmd cat", "no problem or folder `missing`");
    let run = sandbox.run("judge t --cmd 'tr a-z A-Z'").code(1);
    run.stdout(contains("UNCHECKED").and(contains("HELLO")))
        .stdout(contains("2.out is an expected output with no input"));
    sandbox.write("t/1.out", "").write("t/1.ans", "");
    sandbox.refuses("judge t --cmd cat", "t/1.ans and t/1.out");
}

#[test]
fn files_as_people_save_them_reach_the_solver_tidy_and_stay_as_they_are() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sandbox = Sandbox::new();
    sandbox.case("t/bom", "\u{feff}a\r\nb", "\u{feff}4\r\n").case(
        "t/wide",
        utf16("\u{feff}가\r\n"),
        utf16("\u{feff}4"),
    );
    let counter = "--cmd 'sh -c \"wc -c | tr -d [:blank:]\"'";
    assert_eq!(sandbox.verdicts(&format!("judge t {counter}"), 0), "AC AC");
    assert_eq!(sandbox.read("t/bom.in"), "\u{feff}a\r\nb");
    sandbox.case("exact/1", "a\r\nb", "a\r\nb").case("exact/2", "a\r\n", "a\n");
    assert_eq!(sandbox.verdicts("judge exact --cmd cat --check exact", 1), "AC WA");
}

#[test]
fn flags_override_problem_toml() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/1", "1.001\n", "1.0\n")
        .write("t/problem.toml", "\u{feff}version = 1\r\ntolerance = 0.01\r\n");
    assert_eq!(sandbox.verdicts("judge t --cmd cat", 0), "AC");
    assert_eq!(sandbox.verdicts("judge t --cmd cat --tolerance 1e-9", 1), "WA");
    assert_eq!(sandbox.verdicts("judge t --cmd cat --check lines", 1), "WA");
    sandbox
        .refuses("judge t --cmd cat --check exact --tolerance 1", "only with the `tokens` check");
    sandbox.write("t/problem.toml", "time_limt = \"1s\"");
    sandbox.refuses("judge t --cmd cat", "time_limt");
}

#[test]
fn symlinks_are_followed_and_broken_ones_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.case("elsewhere/1", "a\n", "a\n").write("t/README", "");
    symlink("../elsewhere", sandbox.path("t/linked")).unwrap();
    symlink(".", sandbox.path("t/loop")).unwrap();
    sandbox
        .run("judge t --cmd cat")
        .success()
        .stdout(contains("linked/1"))
        .stderr(contains("t/loop is a symlink loop"));
    symlink("nowhere", sandbox.path("t/2.in")).unwrap();
    sandbox.refuses("judge t --cmd cat", "cannot read t/2.in");
}

#[test]
fn only_our_own_escape_codes_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.case("t/\x1b[2J", "\x1b[2J\n", "x\n");
    let line = "judge t --cmd 'tee /dev/stderr'";
    sandbox.run(line).code(1).stdout(contains("\x1b").not().and(contains("\\x1b[2J")));
    sandbox
        .run(&format!("{line} --color always"))
        .stdout(contains("\x1b[41m").and(contains("\x1b[2J").not()));
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox
        .command("judge t --cmd cat")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()));
}

#[test]
fn the_installed_program_knows_itself() {
    let sandbox = Sandbox::new();
    sandbox.run("--version").success().stdout(contains(env!("CARGO_PKG_VERSION")));
    sandbox.run("stress --help").success().stdout(contains("judge-harness stress . -s a.cpp"));
    sandbox.run("completions bash").success().stdout(contains("--time-limit"));
}

#[test]
fn reopening_stdout_erases_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/both", "", "1\n2\n")
        .case("t/last", "", "2\n")
        .write("a.sh", "echo 1 > /dev/stdout; echo 2 > /dev/stdout");
    assert_eq!(sandbox.verdicts("judge t -s a.sh", 1), "AC WA");
}

#[test]
fn settings_that_would_be_ignored_are_named() {
    let sandbox = Sandbox::new();
    sandbox.case("t/a/1", "", "").write("t/a/problem.toml", "check = \"exact\"");
    sandbox.run("judge t --cmd cat").code(2).stdout(contains("with a problem.toml of its own"));
}

#[test]
fn nothing_is_left_of_the_output_before() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/1", "a\nb\n", "a\nb\n")
        .case("t/2", "a\n", "a\nb\n")
        .case("t/3", "c\n", "c\n")
        .case("t/4", "", "c\n");
    assert_eq!(sandbox.verdicts("judge t --cmd cat -j 1", 1), "AC WA AC WA");
}

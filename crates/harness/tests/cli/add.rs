use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::workspace();
    let programs = [
        ("alt/main.sh", "echo wrong"),
        ("alt/brute.sh", "read n; echo $((2 * n))"),
        ("alt/crash.sh", "echo 1; exit 1"),
        ("alt/validate.sh", "read n; echo 'line 1: negative' >&2; [ $n -ge 0 ]"),
    ];
    sandbox.solver("a", &programs);
    sandbox
}

#[test]
fn a_case_is_stored_tidy_and_judged() {
    let sandbox = sandbox();
    sandbox.write("in.txt", "\u{feff}1\r\n").write("out.txt", "2");
    sandbox.run("add a --input in.txt --output out.txt").success().stdout(contains("WA"));
    sandbox.pipe("add a --from brute", "21").success().stdout(contains("brute answers:\n  42"));
    assert_eq!(sandbox.files("cases/a"), ["1.in", "1.out", "2.in", "2.out"]);
    assert_eq!(
        ["1.in", "1.out", "2.in", "2.out"].map(|file| sandbox.read(&format!("cases/a/{file}"))),
        ["1\n", "2\n", "21\n", "42\n"]
    );
    sandbox
        .write("cases/a/problem.toml", "check = \"exact\"")
        .pipe("add a raw --output out.txt", "3")
        .code(0);
    assert_eq!([sandbox.read("cases/a/raw.in"), sandbox.read("cases/a/raw.out")], ["3", "2"]);
}

#[test]
fn a_refusal_changes_nothing() {
    let sandbox = sandbox();
    sandbox
        .write("cases/a/old.in", "1\r\n")
        .write("cases/a/old.ans", "2\n")
        .write("cases/a/orphan.OUT", "")
        .write("outside/x", "");
    std::os::unix::fs::symlink("../../outside", sandbox.path("cases/a/link")).unwrap();
    let before = sandbox.files("cases");
    let refusals = [
        ("add a old --from brute", "5", "already exists"),
        ("add a orphan --from brute", "5", "already exists"),
        ("add a --from brute", "1", "`old` already has this input"),
        ("add a --from brute", "-1", "line 1: negative"),
        ("add a --from crash", "5", "crash fails old: RE"),
        ("add a old --force --checker main", "5", "old.ans would no longer belong"),
        ("add a", "5", "expected output is missing"),
        ("add a --from brute", "", "no input was given"),
        ("add a ../up --from brute", "5", "cannot name a case"),
        ("add a /tmp/x --from brute", "5", "cannot name a case"),
        ("add a link/y --from brute", "5", "leads out of"),
    ];
    for (line, input, message) in refusals {
        sandbox.pipe(line, input).code(2).stderr(contains(message));
    }
    assert_eq!((sandbox.files("cases"), sandbox.files("outside")), (before, vec!["x".into()]));
    sandbox.pipe("add a old --from brute --force", "5").success();
    assert_eq!([sandbox.read("cases/a/old.in"), sandbox.read("cases/a/old.ans")], ["5\n", "10\n"]);
}

#[test]
fn adds_at_once_each_get_a_whole_case() {
    let sandbox = sandbox();
    let start = |n: u32| {
        sandbox.write(&format!("{n}.txt"), n.to_string());
        sandbox
            .command(&format!("add a --input {n}.txt --from brute"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut add in (10..18).map(start).collect::<Vec<_>>() {
        assert!(add.wait().unwrap().success());
    }
    assert_eq!(sandbox.verdicts("judge a -s brute", 0), ["AC"; 8].join(" "));
}

#[test]
fn a_write_that_fails_keeps_the_old_case() {
    let sandbox = Sandbox::new();
    // The answer fits under the file size limit as given, and not once its newline is added.
    sandbox.case("t/1", "old\n", "old\n").write("in.txt", "new").write("out.txt", "x".repeat(1024));
    let limited =
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" add t 1 --force --input in.txt --output out.txt";
    let mut command = Command::new("bash");
    command
        .args(["-c", limited, env!("CARGO_BIN_EXE_judge-harness")])
        .current_dir(sandbox.path(""))
        .env("XDG_CACHE_HOME", sandbox.path(".cache"));
    command.assert().code(2).stderr(contains("cannot write in").and(contains("too large")));
    assert_eq!(sandbox.files("t"), ["1.in", "1.out"]);
    assert_eq!([sandbox.read("t/1.in"), sandbox.read("t/1.out")], ["old\n", "old\n"]);
}

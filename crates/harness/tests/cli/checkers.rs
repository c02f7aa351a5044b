use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks};

#[track_caller]
fn check(protocol: &str, checker: &str, verdict: &str, message: &str) {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/1", "in\r\n", "answer\r\n")
        .write("t/problem.toml", "helper_time_limit = \"3s\"")
        .write("check.sh", format!("test -s \"$2\" || exit 1; {checker}"));
    let code = ["AC", "WA", "JE"].iter().position(|known| *known == verdict).unwrap() as i32;
    let report = sandbox
        .json(&format!("judge t --cmd 'echo out' --checker check.sh --protocol {protocol}"), code);
    let result = &report["results"][0];
    assert!(
        result["verdict"] == verdict && result["message"].as_str().unwrap().contains(message),
        "{checker}: {result}"
    );
}

#[test]
fn testlib() {
    check("testlib", "echo $(cat \"$1\" \"$2\" \"$3\") >&2", "AC", "in out answer");
    for code in [1, 2, 4, 8] {
        check("testlib", &format!("echo no >&2; exit {code}"), "WA", "no");
    }
    check("testlib", "exit 3", "JE", "exit code 3");
    check("testlib", "exit 7", "JE", "scoring");
    check("testlib", "exit 42", "JE", "--protocol kattis");
    check("testlib", "echo 0.5", "JE", "--protocol cms");
}

#[test]
fn exiting_with_0_is_not_enough_to_accept() {
    for says in ["echo WA", "echo 'Wrong answer: 3 != 4' >&2", "echo False", "echo 틀렸습니다"]
    {
        check("testlib", says, "JE", "says that the output is wrong, but exits with 0");
    }
    check("testlib", "echo 'ok, nothing wrong'", "AC", "");

    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "yes\n").write("t/check.sh", "echo all done");
    sandbox.run("judge t --cmd 'echo no'").code(2).stdout(contains("accepts an empty output"));
    assert_eq!(sandbox.verdicts("judge t --cmd 'echo yes'", 0), "AC");
    // An empty output may well be right.
    sandbox.write("t/check.sh", "! grep -q answer \"$2\"");
    assert_eq!(sandbox.verdicts("judge t --cmd true", 0), "AC");
}

#[test]
fn kattis() {
    check(
        "kattis",
        "echo $(cat \"$1\" \"$2\" -) > \"$3judgemessage.txt\"; exit 42",
        "AC",
        "in answer out",
    );
    check("kattis", "exit 43", "WA", "");
    check("kattis", "exit 0", "JE", "42 or 43");
}

#[test]
fn cms() {
    check("cms", "echo 1.0; echo $(cat \"$1\" \"$2\" \"$3\") >&2", "AC", "in answer out");
    check("cms", "echo 0.5", "WA", "");
    for broken in ["echo yes", "echo nan", "echo 2", "echo 1; exit 1"] {
        check("cms", broken, "JE", "");
    }
}

#[test]
fn a_checker_that_crashes_or_hangs_gives_no_verdict() {
    check("testlib", "kill -SEGV $$", "JE", "SIGSEGV");
    check("testlib", "sleep 600", "JE", "still running");
    if !lacks("python3") {
        let sandbox = Sandbox::new();
        sandbox.case("t/1", "", "").write("t/check.py", "1 / 0");
        sandbox.run("judge t --cmd true").code(2).stdout(contains("ZeroDivisionError"));
    }
}

#[test]
fn a_problems_own_checker_finds_its_header_and_needs_no_answer() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::workspace();
    let checker = "#include <lib.h>\nint main(int n, char **v) { return getc(fopen(v[3], \"r\")) != EOF ? 3 : getc(fopen(v[2], \"r\")) != 'y'; }";
    sandbox.solver(
        "a",
        &[("alt/check.c", checker), ("alt/lib.h", "#include <stdio.h>"), ("alt/main.sh", "cat")],
    );
    sandbox.write("cases/a/1.in", "yes").write("cases/a/2.in", "no");
    assert_eq!(sandbox.verdicts("judge a --all", 1), "AC WA");
    sandbox
        .write("crates/solvers/a/alt/lib.h", "broken")
        .refuses("judge a", "the checker check does not compile");
}

#[test]
fn a_checker_cannot_write_over_the_case() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "in\n", "out\n").write("t/check.sh", "echo lost | tee \"$@\"; exit 1");
    assert_eq!(sandbox.verdicts("judge t --cmd true", 1), "WA");
    assert_eq!([sandbox.read("t/1.in"), sandbox.read("t/1.out")], ["in\n", "out\n"]);
}

#[test]
fn partial_credit_is_wrong() {
    for code in [0, 3, 7, 42, 50] {
        check(
            "testlib",
            &format!("echo 'partially correct ({code}) near' >&2; exit {code}"),
            "WA",
            "near",
        );
    }
    check("testlib", "printf 'debug partially correct (0) ' >&2", "WA", "partially");
    check("testlib", "echo 'ok read \"partially correct (0)\"' >&2", "AC", "ok");
    check("testlib", "echo 'points 0.5' >&2; exit 7", "WA", "points 0.5");
    check("kattis", "echo 0.5 > \"$3score_multiplier.txt\"; exit 42", "WA", "scored 0.5");
    check("kattis", "echo 1.0 > \"$3score_multiplier.txt\"; exit 42", "AC", "");
    check("kattis", "echo 30 > \"$3score.txt\"; exit 42", "WA", "scored 30");
    check("kattis", "touch \"$3nextpass.in\"; exit 42", "JE", "another pass");
}

#[test]
fn a_references_answer_must_pass_the_checker() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t/check.sh", "grep -q yes \"$2\" || exit 1; echo lost > \"$2\"")
        .write("t/gen.sh", "echo $1");
    sandbox.write("t/main.sh", "echo yes").write("t/brute.sh", "echo no");
    sandbox.pipe("add t --from brute", "1").code(2).stderr(contains("the checker does not accept"));
    sandbox.refuses("stress t --iterations 5", "the reference is at fault");
    sandbox.pipe("add t --from main", "1").success();
    assert_eq!(sandbox.read("t/1.out"), "yes\n");
}

use std::fs;

use crate::sandbox::{Sandbox, eventually};

const WAITING: &str = "watching for changes";

#[test]
fn each_save_is_judged_once_and_failures_go_first() {
    let sandbox = Sandbox::new();
    sandbox.case("first", "1\n", "1\n").case("second", "2\n", "2\n").write("main.sh", "echo 1");
    let save = |file: &str, text: &str| {
        sandbox.write(".swap", text);
        fs::rename(sandbox.path(".swap"), sandbox.path(file)).unwrap();
    };
    let mut harness = sandbox.spawn("judge . --watch --json report.json");
    harness.await_text(WAITING, 1);
    save("main.sh", "cat");
    harness.await_text(WAITING, 2);
    let log = harness.log();
    assert!(log.find("AC  second").unwrap() < log.rfind("AC  first").unwrap(), "{log}");

    save("problem.toml", "time_limit = ");
    harness.await_text("error: problem.toml", 1);
    save("problem.toml", "time_limit = 500");
    harness.await_text(WAITING, 4);
    save("main.sh", &format!("touch '{}'; sleep 600", sandbox.path("started").display()));
    assert!(eventually(|| sandbox.path("started").exists()));
    save("main.sh", "tr 2 3");
    harness.await_text(WAITING, 5);
    save("second.out", "3");
    harness.await_text(WAITING, 6);
    assert_eq!(harness.interrupt(), Some(130));
    assert_eq!(
        (harness.log().matches(WAITING).count(), harness.log().matches("2 AC").count()),
        (6, 3),
        "{}",
        harness.log()
    );
}

#[test]
fn a_target_that_does_not_exist_is_not_waited_for() {
    Sandbox::new().refuses("judge missing --watch", "no problem or folder");
}

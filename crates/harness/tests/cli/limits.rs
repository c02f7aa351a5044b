use predicates::str::contains;
use rustix::process::{Pid, test_kill_process};

use crate::sandbox::{Sandbox, eventually, lacks, misbehaving};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "unread\n".repeat(600_000), "ok\n");
    sandbox
}

#[track_caller]
fn check(how: &str, flags: &str, verdict: &str, message: &str) {
    let report = sandbox()
        .json(&format!("judge t {} {flags}", misbehaving(how)), i32::from(verdict != "AC"));
    let result = &report["results"][0];
    assert_eq!(result["verdict"], verdict, "{how}: {result}");
    assert!(result["message"].as_str().unwrap().contains(message), "{how}: {result}");
}

/// Whether the processes whose ids are in the file `ids` have all ended.
fn are_gone(sandbox: &Sandbox) -> bool {
    sandbox
        .read("ids")
        .split_whitespace()
        .all(|id| test_kill_process(Pid::from_raw(id.parse().unwrap()).unwrap()).is_err())
}

#[test]
fn runaways_are_stopped() {
    check("spin", "--time-limit 100ms", "TLE", "");
    check("spin-deaf", "--time-limit 50ms --time-scale 2", "TLE", "");
    check("sleep", "--time-limit 100ms", "TLE", "still running after 1.2s");
    check("flood", "--output-limit 1MiB", "OLE", "1MiB");
    check("hog", "--memory-limit 64MiB", "MLE", "64MiB");
}

#[test]
fn a_crash_is_named_even_after_the_right_output() {
    check("segfault", "", "RE", "SIGSEGV");
    check("exit-3", "", "RE", "exit code 3");
    check("panic", "", "RE", "exit code 101");
    sandbox().run(&format!("judge t {}", misbehaving("panic"))).stdout(contains("the last words"));
}

#[test]
fn odd_but_lawful_programs_pass() {
    check("nothing", "", "AC", "");
    check("chatter", "--output-limit 1KiB --time-limit 20s", "AC", "");
    check("recurse", "--time-limit 20s", "AC", "");
}

#[test]
fn a_hog_behind_a_shell_is_stopped_too() {
    let sandbox = sandbox();
    let hog = shell_words::split(&misbehaving("hog")).unwrap().remove(1);
    sandbox.write("wrapper.sh", format!("{hog}\ntrue\n"));
    assert_eq!(sandbox.verdicts("judge t -s wrapper.sh --memory-limit 64MiB", 1), "MLE");
}

#[test]
fn a_child_left_behind_is_ended() {
    for how in ["leave-child ids", "leave-daemon ids"] {
        let sandbox = sandbox();
        assert_eq!(sandbox.verdicts(&format!("judge t {}", misbehaving(how)), 0), "AC");
        // On macOS it is launchd that reaps them, in its own time.
        assert!(eventually(|| are_gone(&sandbox)), "{how}");
    }
}

#[test]
fn nothing_outlives_a_harness_that_is_killed() {
    let sandbox = sandbox();
    let mut harness = sandbox
        .spawn(&format!("judge t --time-limit 500s {}", misbehaving("leave-daemon-and-sleep ids")));
    assert!(eventually(|| sandbox.path("ids").exists() && sandbox.read("ids").ends_with('\n')));
    harness.child.kill().unwrap();
    assert!(eventually(
        || are_gone(&sandbox) && sandbox.files(".cache/judge-harness/scratch").is_empty()
    ));
}

#[test]
fn ctrl_c_prints_the_results_so_far() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/1", "0\n", "")
        .case("t/2", "600\n", "")
        .write("a.sh", "read time; [ $time = 0 ] || echo $$ > ids; exec sleep $time");
    let mut harness = sandbox.spawn("judge t --cmd 'sh a.sh' -j 1 --time-limit 500s");
    assert!(eventually(|| sandbox.path("ids").exists() && sandbox.read("ids").ends_with('\n')));
    assert_eq!(harness.interrupt(), Some(130));
    assert!(harness.log().contains("1 AC, 1 not run") && are_gone(&sandbox), "{}", harness.log());
}

#[test]
fn a_tle_in_company_is_tried_again_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/1", "1\n", "")
        .case("t/2", "2\n", "")
        .write("a.sh", "read n; [ -e ran$n ] || { : > ran$n; sleep 600; }");
    assert_eq!(sandbox.verdicts("judge t --cmd 'sh a.sh' -j 2 --time-limit 200ms", 0), "AC AC");
}

#[test]
fn memory_is_the_solvers_own() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() { long n; scanf(\"%ld\", &n); volatile char *p = malloc(n); while (n--) p[n] = 1; }";
    sandbox.write("a.c", source).case("t/1", "100000000\n", "").case("t/2", "1\n", "");
    let report = sandbox.json("judge t -s a.c -j 1 --time-limit 20s", 0);
    let memory = |index: usize| report["results"][index]["memory_kib"].as_u64().unwrap();
    assert!((97_000..105_000).contains(&memory(0)) && memory(1) < 6000, "{report}");
}

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, column, lacks};

/// Says a number, wants it doubled, and answers a mistake with -1 a moment before it exits.
const INTERACTOR: &str = r#"read n < "$1"; echo $n
read reply || exit 1
[ "$reply" = $((2 * n)) ] && exit 0
echo -1; echo "wanted double" >&2; sleep 0.01; exit 1"#;

fn sandbox(cases: usize, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t/interact.sh", INTERACTOR).write("t/main.sh", solution);
    for number in 1..=cases {
        sandbox.write(&format!("t/{number}.in"), number.to_string());
    }
    sandbox
}

#[track_caller]
fn always(solution: &str, verdict: &str) {
    let verdicts =
        sandbox(200, solution).verdicts("judge t --time-limit 20s", i32::from(verdict != "AC"));
    assert_eq!(verdicts, [verdict; 200].join(" "));
}

#[test]
fn a_right_solution_passes() {
    always("read n; echo $((2 * n))", "AC");
}

#[test]
fn a_solution_that_dies_after_being_told_it_is_wrong_is_wa() {
    always("read n; echo 0; read n; kill -SEGV $$", "WA");
    always("while :; do echo 0; done", "WA");
}

#[test]
fn a_solution_that_crashes_first_is_re() {
    always("read n; kill -SEGV $$", "RE");
}

#[test]
fn a_deadlock_is_tle_with_a_hint() {
    let report = sandbox(1, "read n; read never").json("judge t --time-limit 200ms", 1);
    assert_eq!(column(&report["results"], "verdict"), "TLE");
    assert!(column(&report["results"], "message").contains("flush"));
}

#[test]
fn a_solution_that_reads_no_reply_is_not_told_to_flush() {
    let sandbox = sandbox(1, "yes 1234567 | head -n 300000");
    let report = sandbox.write("t/interact.sh", "cat").json("judge t --time-limit 1s", 1);
    let message = column(&report["results"], "message");
    assert_eq!(column(&report["results"], "verdict"), "TLE");
    assert!(message.contains("unread replies") && !message.contains("flush"), "{message}");
}

#[test]
fn an_interactors_partial_credit_is_no_pass() {
    let sandbox = sandbox(1, "true");
    sandbox.write("t/interact.sh", "echo 'partially correct (0) slow' >&2");
    assert_eq!(sandbox.verdicts("judge t", 1), "WA");
}

#[test]
fn a_failure_shows_who_said_what() {
    let run = sandbox(1, "read n; echo 7").run("judge t").code(1);
    run.stdout(
        contains("wanted double")
            .and(contains("interactor > 1\n    solution   > 7\n    interactor > -1")),
    );
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let sandbox = sandbox(2, "read n; echo $((2 * n))");
    sandbox.write("t/interact.sh", "cat \"$1\"; echo; read reply; echo $reply > \"$2\"");
    assert_eq!(sandbox.verdicts("judge t", 1), "UNCHECKED UNCHECKED");
    sandbox.write("t/gen.sh", "echo 1").refuses("stress t", "wrote a result for a checker");
    sandbox.write("t/1.out", "3").write("t/2.out", "4");
    assert_eq!(sandbox.verdicts("judge t", 1), "UNCHECKED AC");
    sandbox.write("blank.sh", "read n; echo");
    assert_eq!(sandbox.verdicts("judge t -s blank.sh", 1), "UNCHECKED UNCHECKED");
    sandbox.write("t/check.sh", "grep -q 4 \"$2\"");
    assert_eq!(sandbox.verdicts("judge t", 1), "WA AC");
    sandbox.write("t/interact.sh", "exit 3");
    assert_eq!(sandbox.verdicts("judge t", 2), "JE JE");
}

#[test]
fn an_interactive_problem_is_not_judged_without_its_interactor() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "").write("t/problem.toml", "interactive = true");
    sandbox.refuses("judge t --cmd true", "is interactive");
}

#[test]
fn an_interactor_that_trips_over_a_crashed_solution_is_excused() {
    if !lacks("python3") {
        let sandbox = Sandbox::new();
        sandbox.write("t/1.in", "").write("t/interact.py", "input()");
        assert_eq!(
            sandbox.verdicts("judge t --protocol kattis --cmd false --time-limit 20s", 1),
            "RE"
        );
    }
}

#[test]
fn what_a_solution_babbles_after_the_ruling_does_not_hide_the_dialogue() {
    let babbler = "read n; echo 0; while read n; do :; done; while :; do echo again; done";
    sandbox(1, babbler).run("judge t").code(1).stdout(contains("interactor > -1"));
}

use predicates::prelude::*;
use predicates::str::contains;
use unicode_width::UnicodeWidthStr;

use crate::sandbox::{Sandbox, column};

#[test]
fn only_right_solutions_are_ranked() {
    let sandbox = Sandbox::new();
    sandbox
        .case("t/1", "a\n", "a\n")
        .write("t/quick.sh", "cat")
        .write("t/slow.sh", "sleep 1; cat")
        .write("t/wrong.sh", "echo b");
    let report = sandbox.json("compare t --runs 2", 1);
    assert_eq!(column(&report["ranking"], "solution"), "quick.sh slow.sh");
    assert_eq!(
        [column(&report["ranking"], "rank"), column(&report["ranking"], "runs")],
        ["1 2", "2 2"]
    );
    sandbox
        .run("compare t -s t/quick.sh -s t/wrong.sh --runs 1")
        .stdout(contains("expected `a`, got `b`").and(contains("not ranked wrong.sh")));
}

#[test]
fn a_flaky_solution_is_caught() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "").write("flaky.sh", "echo >> runs; [ $(wc -l < runs) != 3 ]");
    let report = sandbox.json("compare t --cmd true --cmd 'sh flaky.sh' --runs 5", 1);
    assert_eq!(
        [column(&report["results"], "verdict"), column(&report["ranking"], "solution")],
        ["AC RE", "true"]
    );
}

#[test]
fn without_an_expected_output_solutions_are_grouped_by_answer() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t/1.in", "")
        .write("t/a.sh", "echo 1")
        .write("t/b.sh", "echo 2")
        .write("t/c.sh", "echo '1 '");
    sandbox
        .run("compare t")
        .code(1)
        .stdout(contains("?1 a.sh, c.sh\n  ?2 b.sh").and(contains("expected `1`, got `2`")));
}

#[test]
fn two_hundred_cases_and_ten_solutions_fit_the_screen() {
    let sandbox = Sandbox::new();
    for n in 0..200 {
        sandbox.case(&format!("t/a-rather-long-name-of-a-case-{n}"), n.to_string(), n.to_string());
    }
    let right =
        (1..9).map(|n| format!("--cmd 'head -n {n}00000000'")).collect::<Vec<_>>().join(" ");
    let run = sandbox
        .run(&format!("compare t {right} --cmd 'tr 7 x' --cmd 'sed s/^99$/0/' --runs 1"))
        .code(1);
    let printed = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    // A path or a command is never cut, so that it can be copied.
    let mut drawn = printed
        .lines()
        .filter(|line| !line.contains("rerun: ") && !line.contains("output saved: "));
    assert!(drawn.all(|line| line.width() <= 80) && printed.lines().count() < 70, "{printed}");
    assert!(printed.contains("161 more cases on which all agree"), "{printed}");
}

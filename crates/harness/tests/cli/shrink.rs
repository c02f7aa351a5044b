use predicates::str::contains;

use crate::sandbox::Sandbox;
use crate::shapes::{ARRAY, MAX, WRONG_MAX};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let values = Vec::from_iter((0..20_000).map(|index| (index * 7919 % 900 + 1).to_string()));
    sandbox.case("huge", format!("20001\n{} 999\n", values.join(" ")), "999\n");
    sandbox.write("main.sh", WRONG_MAX).write("brute.sh", MAX);
    sandbox
}

#[test]
fn a_case_is_shrunk_by_a_guess_or_by_the_shape() {
    let sandbox = sandbox();
    let huge = sandbox.read("huge.in");
    sandbox
        .run("shrink . --case huge --shrink-time 200s --save small")
        .code(1)
        .stdout(contains("guessing"));
    assert_eq!([sandbox.read("small.in"), sandbox.read("small.out")], ["2\n1 2\n", "2\n"]);
    sandbox.write("input.shape", ARRAY).write("copy.txt", huge.replace('\n', "\r\n"));
    sandbox
        .run("shrink . --input copy.txt --shrink-time 200s --save again")
        .code(1)
        .stdout(contains("`small` already has this input"));
    assert_eq!(sandbox.read("huge.in"), huge);
}

#[test]
fn what_cannot_be_shrunk_is_said() {
    let sandbox = sandbox();
    sandbox.run("shrink . --case huge -s brute.sh").success().stdout(contains("nothing to shrink"));
    sandbox.write("input.shape", ARRAY).write("bad.txt", "2\n1 0\n");
    sandbox.refuses("shrink . --input bad.txt", "bad.txt is not valid");
    sandbox.refuses("shrink . --input missing.txt", "missing.txt");
    std::fs::remove_file(sandbox.path("brute.sh")).unwrap();
    sandbox.refuses("shrink . --case huge", "name a reference with --against");
}

#[test]
fn a_slow_reference_gets_the_one_test_that_goes_wrong() {
    let sandbox = Sandbox::new();
    let tests: String = (0..3000)
        .map(|test| format!("{}\n", if test == 1234 { 777 } else { test % 500 + 1 }))
        .collect();
    sandbox
        .case("huge", format!("3000\n{tests}"), &tests)
        .write("input.shape", "T\nT times: n\n1 <= T <= 3000\n1 <= n <= 1000\n");
    sandbox
        .write("main.sh", "tail -n +2 | sed s/777/0/")
        .write("brute.sh", "read t; [ $t -le 20 ] || sleep 600; cat");
    let run = sandbox.run("shrink . --case huge --time-limit 300s --shrink-time 200s").code(1);
    run.stdout(contains("input:\n    1\n    777\n"));
}

#[test]
fn with_no_answer_a_slow_reference_gets_every_small_piece() {
    let sandbox = Sandbox::new();
    let values = Vec::from_iter((0..600).map(|index| if index == 411 { "777" } else { "5" }));
    sandbox.write("huge.txt", format!("600\n{}\n", values.join(" "))).write("input.shape", ARRAY);
    sandbox
        .write("main.sh", "tail -n +2 | sed s/777/0/")
        .write("brute.sh", "read n; [ $n -le 100 ] || sleep 600; cat");
    sandbox
        .run("shrink . --input huge.txt --time-limit 500ms --shrink-time 200s --save small")
        .code(1)
        .stdout(contains("trying small pieces"));
    assert_eq!(sandbox.read("small.in"), "1\n777\n");
}

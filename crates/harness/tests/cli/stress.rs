use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::Sandbox;

/// The input is a row of up to SIZE letters. The solution is wrong from five on.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("gen.sh", "printf \"%$(($1 * 7919 % 101 % ($2 + 1)))s\\n\" '' | tr ' ' x");
    sandbox.write("brute.sh", "cat").write("main.sh", "cut -c 1-4");
    sandbox
}

#[test]
fn any_generator_gets_a_small_input_whatever_the_jobs() {
    let sandbox = sandbox();
    sandbox
        .run("stress . --seed 3 -j 3 --time 200s --shrink-time 200s --save five")
        .code(1)
        .stdout(contains("stored five.in"));
    assert_eq!([sandbox.read("five.in"), sandbox.read("five.out")], ["xxxxx\n", "xxxxx\n"]);
    sandbox
        .run("stress . --seed 3 -j 1 --time 200s --shrink-time 200s --save again")
        .code(1)
        .stdout(contains("`five` already has this input"));
    sandbox.refuses("stress . --save five", "already exists");
}

#[test]
fn the_printed_command_stores_the_input() {
    let sandbox = sandbox();
    let run = sandbox.run("stress . --seed 1 --iterations 100 --shrink-time 1ms").code(1);
    let printed = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    sandbox.run(printed.split_once("store it: judge-harness ").unwrap().1).success();
    assert_eq!(sandbox.verdicts("judge .", 1), "WA");
}

#[test]
fn a_checker_decides() {
    let sandbox = sandbox();
    sandbox
        .write("check.sh", "test -s \"$2\"")
        .run("stress . --iterations 20")
        .success()
        .stdout(contains("no difference in 20 inputs, of sizes up to 100"));
}

#[test]
fn faults_of_the_helpers_are_theirs() {
    let sandbox = sandbox();
    sandbox.write("crash.sh", "exit 9");
    sandbox.refuses("stress . --gen crash.sh", "the generator is at fault");
    sandbox.refuses("stress . --against crash.sh", "the reference is at fault");
    sandbox.write("spin.sh", "while :; do :; done").write("known.sh", "echo 4242");
    sandbox.write("spin2.sh", "while :; do :; done");
    sandbox
        .refuses("stress . -s spin.sh --against spin2.sh --gen known.sh --time-limit 0.1s", "4242");
    sandbox
        .write("validate.sh", "echo too short; exit 1")
        .refuses("stress .", "the validator rejects its input: too short");
}

#[test]
fn a_slow_reference_lowers_the_size_and_a_dull_generator_is_named() {
    let sandbox = sandbox();
    sandbox
        .write("size.sh", "echo $2")
        .write("slow.sh", "read n; [ $n -le 60 ] || sleep 600; echo $n")
        .write("same.sh", "echo 1");
    let run = sandbox
        .run("stress . --gen size.sh --against slow.sh --iterations 32 --time-limit 500ms -j 1")
        .success();
    run.stderr(
        contains("the reference is too slow at size 100").and(contains("keeps printing").not()),
    );
    sandbox
        .run("stress . --gen same.sh --iterations 9")
        .success()
        .stderr(contains("keeps printing the same input"));
}

#[test]
fn ctrl_c_while_shrinking_gives_the_smallest_so_far() {
    let sandbox = sandbox();
    sandbox
        .write("gen.sh", "[ $1 = 1 ] || sleep 600; echo abcdef")
        .write("problem.toml", "helper_time_limit = \"500s\"");
    let mut harness = sandbox.spawn("stress . --seed 1 --save kept");
    harness.await_text("shrinking", 1);
    assert_eq!(harness.interrupt(), Some(130));
    assert!(
        harness.log().contains("reproduce: ") && sandbox.read("kept.in") == "abcdef\n",
        "{}",
        harness.log()
    );
}

//! An answer is stored only if it can be trusted, and a guessed input stays marked.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks};

const SHAPE: &str = "N\n\n1 <= N <= 100000\n";

/// Each way of storing an answer from `author` fails, and leaves the folder as it was.
#[track_caller]
fn nothing_is_stored_from(sandbox: &Sandbox, author: &str, why: &str) {
    sandbox
        .write("p/input.shape", SHAPE)
        .write("wrong.sh", "read n; [ $n -lt 60000 ] && echo $((n * n))");
    sandbox.write("large", "70000\n");
    let before = sandbox.files("p");
    for line in [
        format!("add p --input large --from {author}"),
        format!(
            "shrink p --input large -s wrong.sh --against {author} --save new --shrink-time 1s"
        ),
        format!("harden p --from {author} --time 20s"),
    ] {
        let output = sandbox.run(&line).failure().get_output().clone();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(why), "{line}: {said}");
        assert_eq!(sandbox.files("p"), before, "{line}");
    }
}

#[test]
fn its_author_passes_the_cases() {
    let sandbox = Sandbox::new();
    sandbox.case("p/sample", "3\n", "9\n").write("brute.sh", "cat");
    nothing_is_stored_from(&sandbox, "brute.sh", "brute.sh fails sample");
    sandbox
        .run("stress p -s wrong.sh --against brute.sh --iterations 1")
        .stderr(contains("fails sample"));
    sandbox.pipe("add p sample --force --from brute.sh", "3\n").success();
}

#[test]
fn its_author_gives_it_twice() {
    let sandbox = Sandbox::new();
    let unsteady = "read n; [ $n -lt 60000 ] && echo $((n * n)) || echo $$";
    sandbox.case("p/sample", "3\n", "9\n").write("unsteady.sh", unsteady);
    nothing_is_stored_from(&sandbox, "unsteady.sh", "the same answer twice");
}

#[test]
fn its_author_does_not_overflow() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    let square = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); }";
    sandbox.case("p/sample", "3\n", "9\n").write("square.c", square);
    nothing_is_stored_from(&sandbox, "square.c", "may overflow");
    sandbox.pipe("add p --from square.c", "4\n").success();
}

#[test]
fn its_author_does_not_put_a_real_into_too_small_an_integer() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    let square = "#include <stdio.h>\nint main(void) { double n; scanf(\"%lf\", &n); int r = n * n; printf(\"%d\\n\", r); }";
    sandbox.case("p/sample", "3\n", "9\n").write("square.c", square);
    sandbox.pipe("add p --from square.c", "70000\n").failure().stderr(contains("may overflow"));
    sandbox.pipe("add p --from square.c", "4\n").success();
}

#[test]
fn no_solution_is_trusted_for_being_listed_first() {
    let sandbox = Sandbox::new();
    sandbox.case("sample", "3\n", "3\n").write("input.shape", SHAPE);
    sandbox.write("main.sh", "cat").write("main.py", "print(3)");
    sandbox.refuses("harden .", "any may be the main one");
    sandbox.refuses("add . --input sample.in --from main", "could be main.py or main.sh");
}

#[test]
fn a_guessed_case_keeps_its_mark_until_it_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "3\n", "3\n").case("p/2", "5\n", "5\n").write("p/brute.sh", "cat");
    sandbox.write("p/main.sh", "read n; [ $n -lt 6 ] && echo $n");
    let guess = sandbox.run("shape p").get_output().stdout.clone();
    sandbox.run("stress p --seed 1 --save found").code(1).stdout(contains("found.guessed"));
    let doubt = || contains("made from a guess, and may be invalid");
    sandbox.run("judge p").code(1).stdout(doubt());
    assert_eq!(sandbox.json("judge p", 1)["results"][2]["guessed"], true);
    sandbox.run("shape p").stdout(contains(String::from_utf8(guess).unwrap()));

    sandbox.run("import q p --lang sh").success();
    sandbox.run("add q again --input p/found.in --output p/found.out").code(2);
    sandbox.run("judge q -s p/main.sh").code(1).stdout(doubt());
    sandbox.pipe("add p found --force --from brute.sh", "1000\n").success();
    sandbox.run("judge p").code(1).stdout(doubt().not());
}

#[test]
fn its_author_passes_the_whole_problem_when_only_a_part_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/input.shape", SHAPE)
        .write("p/main.sh", "read n; echo $((n * n))")
        .write("same.sh", "cat");
    sandbox.case("p/small/1", "1\n", "1\n").case("p/large/1", "30\n", "900\n").write("two", "2\n");
    let before = sandbox.files("p");
    sandbox.refuses("add p/small --input two --from same.sh", "same.sh fails large/1");
    sandbox.refuses("stress p/small --against same.sh --save new", "same.sh fails large/1");
    sandbox.run("harden p/small --from same.sh").code(1).stdout(contains("same.sh fails large/1"));
    assert_eq!(sandbox.files("p"), before);
}

#[test]
fn a_guessed_input_keeps_its_mark_through_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.case("p/sample", "3\n1 2 3\n", "3\n").write("p/main.sh", "head -n 1");
    let input = sandbox.run("generate p --seed 1").success().get_output().stdout.clone();
    sandbox.pipe("add p piped --from main.sh", str::from_utf8(&input).unwrap()).success();
    sandbox.pipe("add p typed --from main.sh", "2\n700 800\n").success();
    assert_eq!(
        ["piped", "typed"].map(|name| sandbox.path(&format!("p/{name}.guessed")).exists()),
        [true, false]
    );
}

#[test]
fn its_author_is_tried_on_every_case_and_is_not_known_to_be_wrong() {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "1\n", "1\n").write("echo.sh", "cat");
    sandbox.write("p/input2", "4\n").write("p/output2", "16\n");
    nothing_is_stored_from(&sandbox, "echo.sh", "cannot be tried on input2");
    sandbox.run("validate p").code(2);

    let sandbox = Sandbox::new();
    sandbox.case("p/1", "1\n", "1\n").write("echo.sh", "cat");
    sandbox.write("p/problem.toml", "[solutions.echo]\nexpect = \"WA\"\n");
    nothing_is_stored_from(&sandbox, "echo.sh", "expected to give wrong answers");
}

#[test]
fn only_a_brute_force_may_be_too_slow_for_a_small_case() {
    let (sandbox, hangs) = (Sandbox::new(), "read n; while [ $n = 4 ]; do :; done; echo $n");
    sandbox.case("p/1", "1\n", "1\n").case("p/2", "4\n", "4\n");
    sandbox.write("hangs.sh", hangs).write("naive.sh", hangs);
    let add = |author: &str| sandbox.pipe(&format!("add p --from {author} --time-limit 1s"), "9\n");
    add("hangs.sh").code(2).stderr(contains("hangs.sh fails 2"));
    add("naive.sh").success();
}

#[test]
fn stress_says_when_it_is_the_reference_that_overflows() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    let square =
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); }";
    sandbox
        .write("input.shape", SHAPE)
        .write("brute.c", square)
        .write("main.sh", "read n; echo $((n * n))");
    let run = sandbox.run("stress . --seed 1 --iterations 500").code(1);
    run.stderr(contains("brute.c may overflow")).stdout(contains("store it").not());
}

#[test]
fn a_copy_is_no_reference_and_a_checker_needs_none() {
    let sandbox = Sandbox::new();
    sandbox.write("p/input.shape", SHAPE).write("p/main.sh", "cat").write("p/brute.sh", "cat");
    sandbox.run("stress p --iterations 1").stderr(contains("brute.sh is a copy of main.sh"));
    sandbox
        .write("input.shape", SHAPE)
        .write("main.sh", "cat")
        .write("check.sh", "[ $(cat \"$2\") -lt 7 ]");
    assert_eq!(
        sandbox.json("stress . --seed 1 --iterations 99", 1)["counterexample"]["input"],
        "7\n"
    );
}

//! Where a user gets stuck, the message names what to type next, and typing that works.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks};

#[test]
fn a_case_without_an_answer_is_told_how_to_get_one() {
    let sandbox = Sandbox::new();
    sandbox.write("t/1.in", "5\n").write("t/main.sh", "cat").write("t/brute.sh", "cat");
    let remedy = "add t 1 --input t/1.in --force --from SOLUTION";
    sandbox.run("judge t").stdout(contains(remedy));
    sandbox.pipe("add t --from brute", "5\n").code(2).stderr(contains(remedy));
    sandbox.run(&remedy.replace("SOLUTION", "brute")).success();
    assert_eq!([sandbox.read("t/1.in"), sandbox.read("t/1.out")], ["5\n", "5\n"]);
}

#[test]
fn an_answer_is_stored_in_the_layout_of_its_input() {
    for [input, name, answer] in [
        ["input1.txt", "input1", "output1.txt"],
        ["in/x.txt", "in/x", "out/x.txt"],
        ["input/input1.txt", "input/input1", "output/output1.txt"],
        ["t.in.1a", "t.1a", "t.out.1a"],
        ["01", "01", "01.a"],
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(input, "5\n").write("main.sh", "cat");
        let remedy = format!("add . {name} --input {input} --force --from ");
        sandbox.run("judge .").stdout(contains(&remedy));
        sandbox.run(&format!("{remedy}main.sh")).success();
        assert_eq!([sandbox.read(answer), sandbox.verdicts("judge", 0)], ["5\n", "AC"]);
    }
}

#[test]
fn a_hint_to_judge_works_from_where_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("x/main.sh", "cat").case("x/1", "", "");
    sandbox.write("x/sub/problem.toml", "").case("x/sub/1", "", "").case("y/1", "", "");
    for name in ["brute2", "brute_force", "naive", "p", "sol"] {
        sandbox.write(&format!("y/{name}.sh"), "cat");
    }
    for hint in ["judge x/sub -s x/main.sh", "judge y -s y/p.sh"] {
        sandbox.run("judge").code(2).stdout(contains(format!("`judge-harness {hint}`")));
        sandbox.run(hint).success();
    }
    sandbox.refuses("stress y", "`-s p.sh`");
}

#[test]
fn solutions_with_no_main_are_named() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "").write("t/fast.sh", "").write("t/slow.sh", "");
    sandbox.refuses("judge t", "t has fast.sh, slow.sh, and none is called `main`");
    sandbox.refuses("stress t", "as in `-s fast.sh`");
    sandbox.refuses("harden t", "as in `--from SOLUTION`");
    sandbox.run("judge t -s fast.sh").success();
}

#[test]
fn a_source_that_is_nearly_named_is_suggested() {
    let sandbox = Sandbox::new();
    sandbox.write("r/a.sh", "cat").write("r/B.sh", "cat");
    sandbox.refuses("judge r/a", "did you mean `r/a.sh`?");
    sandbox.refuses("judge r/b.py", "did you mean `r/B.sh`?");
    sandbox.refuses("judge r", "`judge-harness add r/B.sh` gives that one a case");
}

#[test]
fn a_file_in_the_wrong_place_on_the_command_line_gets_a_tip() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "").write("b.sh", "").case("tests/1", "", "");
    sandbox.refuses("a.sh", "to judge it, run `judge-harness judge a.sh`");
    sandbox.refuses("stress a.sh b.sh", "`--against b.sh`");
    sandbox.refuses("jugde", "similar subcommand");
    sandbox.refuses("import tests sum", "as in `judge-harness import sum tests`");
}

#[test]
fn a_helper_or_a_tolerance_that_is_nearly_right_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "cat").case("a_1", "1", "1").write("b.sh", "cat").case("b_1", "2", "2");
    sandbox.write("b_checker.sh", "exit 1");
    sandbox.run("judge b.sh").stderr(contains("call it `b_check`"));
    sandbox.run("judge a.sh --tolerance 6").stderr(contains("did you mean 1e-6?"));
    sandbox.write("t/problem.toml", "interactive = true").write("t/1.in", "");
    sandbox.refuses("judge t --cmd cat", "called `interact` in t,");
}

#[test]
fn debugging_tells_of_the_file_that_is_read_at_home() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\nint main() {\n#ifndef ONLINE_JUDGE\n\
        if (!freopen(\"input.txt\", \"r\", stdin)) return 0;\n#endif\nputchar(getchar()); }";
    sandbox.case("t/1", "7", "7").write("t/main.c", source);
    sandbox.run("judge t").success();
    sandbox.run("judge t --debug").code(1).stdout(contains("may be reading `input.txt`"));
}

#[test]
fn a_missing_crate_comes_with_the_commands_that_add_it() {
    let source = "use ac_library::Dsu;\nfn main() {}";
    let lone = Sandbox::new();
    lone.case("t/1", "", "").write("t/main.rs", source).run("judge t").code(1).stdout(
        contains("`cargo init --lib --vcs none --name solutions t`")
            .and(contains("`cargo add ac-library-rs --manifest-path t/Cargo.toml`")),
    );
    let workspace = Sandbox::workspace();
    workspace.solver("a", &[("src/main.rs", source)]).case("cases/a/1", "", "");
    let remedy = "run `cargo add ac-library-rs --manifest-path crates/solvers/a/Cargo.toml`";
    workspace.run("judge a").code(1).stdout(contains(remedy));
}

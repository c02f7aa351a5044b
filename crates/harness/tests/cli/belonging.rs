//! Which cases a source has, where names are alike.

use predicates::prelude::*;
use predicates::str::contains;

use crate::homes::judged;
use crate::sandbox::{Sandbox, column};

#[test]
fn sources_with_like_names_share_nothing() {
    let pairs = [
        ["n_queens", "n_th_prime"],
        ["A_Apples", "A_Boats"],
        ["A - Double It", "A - Square It"],
        ["two_sum", "two_sum_ii"],
        ["100_doors", "100_prisoners"],
        ["1000", "1000_2"],
        ["test", "data"],
    ];
    for [one, other] in pairs {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("{one}.sh"), "echo 1").write(&format!("{other}.sh"), "echo 2");
        sandbox.pipe(&format!("add '{one}.sh' --from '{one}.sh'"), "x").success();
        sandbox.refuses(&format!("judge '{other}.sh'"), "has no cases yet");
        sandbox.pipe(&format!("add '{other}.sh' --from '{other}.sh'"), "x").success();
        for name in [one, other] {
            assert_eq!(judged(&sandbox, &format!("judge '{name}.sh'"), 0), format!("{name} 1"));
        }
    }
}

#[test]
fn a_case_belongs_to_the_source_whose_whole_name_it_has() {
    let sandbox = Sandbox::new();
    sandbox.write("A - Sum.sh", "echo 1").case("A - Sum_1", "", "1");
    sandbox.write("two_sum.sh", "echo 2").case("two_sum_1", "", "2").case(
        "tests/Two_Sum-big",
        "",
        "2",
    );
    sandbox.write("two_sum_ii.sh", "echo 3").case("two_sum_ii_1", "", "3");
    assert_eq!(
        judged(&sandbox, "judge", 0),
        "A - Sum A - Sum_1, two_sum tests/Two_Sum-big, two_sum two_sum_1, two_sum_ii two_sum_ii_1"
    );
    sandbox
        .pipe("add two_sum.sh ii_2 --from two_sum.sh", "x")
        .success()
        .stdout(contains("cases/two_sum/ii_2.in"));
    sandbox.case("two_sum_ii_edge", "", "3");
    for source in ["two_sum.sh", "two_sum_ii.sh"] {
        assert_eq!(
            column(&sandbox.json(&format!("judge {source}"), 2)["skipped"], "case"),
            "two_sum_ii_edge"
        );
    }
    sandbox.run("judge 'A - Sum.sh'").success();
}

#[test]
fn a_lone_source_has_every_case_in_its_folder() {
    for case in ["n_max", "a", "100000", "big-1000", "cases/edge/1", "examples/1", "x/y/z/1"] {
        let sandbox = Sandbox::new();
        sandbox.write("1000.sh", "cat").case("1", "1", "1").case(case, "2", "3");
        for line in ["judge 1000.sh", "judge .", "judge"] {
            assert_eq!(sandbox.json(line, 1)["results"].as_array().unwrap().len(), 2, "{case}");
        }
    }
}

#[test]
fn a_case_that_may_be_anyones_keeps_every_run_from_passing() {
    for case in ["n_max", "1", "extra/1", "test/sample-1", "cases/p1000/1", "1002_1"] {
        let sandbox = Sandbox::new();
        sandbox.write("1000.sh", "cat").case("1000_1", "1", "1");
        sandbox.write("1001.sh", "cat").case("1001_1", "1", "1");
        sandbox.write("input.txt", "1").write("output.txt", "2").run("judge").success();
        sandbox.case(case, "2", "3");
        for line in ["judge 1000.sh", "judge"] {
            assert!(column(&sandbox.json(line, 2)["skipped"], "case").starts_with(case), "{case}");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "cat").write("b.sh", "echo no").case("test/sample-1", "1", "1");
    sandbox.run("judge a.sh").code(2).stderr(contains("`judge-harness judge . -s a.sh`"));
    sandbox.run("judge . -s a.sh").success();
}

#[test]
fn a_copy_is_not_judged_in_place_of_the_original() {
    for name in ["main.sh", "sol.sh"] {
        let sandbox = Sandbox::new();
        sandbox
            .write(name, "echo wrong")
            .write(&format!("backup/{name}"), "cat")
            .case("backup/1", "1", "1");
        sandbox.run("judge .").failure();
        sandbox.case("examples/1", "1", "1").run("judge .").code(1).stdout(contains("wrong"));
    }
}

#[test]
fn a_subfolder_that_may_be_another_problem_is_judged_or_missed() {
    for (sign, text) in [("main.sh", "echo 2"), ("problem.toml", "")] {
        let sandbox = Sandbox::new();
        sandbox.write("main.sh", "echo 1").case("1", "", "1");
        sandbox.write(&format!("b/{sign}"), text).case("b/1", "", "2");
        assert_eq!(column(&sandbox.json("judge main.sh", 2)["skipped"], "case"), "b/");
        sandbox.run("judge .").code(if sign == "main.sh" { 0 } else { 2 });
    }
}

#[test]
fn baekjoon_hub_folders_go_by_their_numbers() {
    let sandbox = Sandbox::new();
    for folder in ["Silver/2343.\u{2005}기타\u{2005}레슨", "Gold/1753.\u{2005}최단경로"] {
        sandbox
            .write(&format!("백준/{folder}/README.md"), "#")
            .write(&format!("백준/{folder}/풀이.sh"), "cat");
    }
    sandbox.run("list").success().stdout(contains("2343").and(contains("1753")));
    sandbox.pipe("add 2343 --from 풀이.sh", "1").success();
    for line in ["judge", "judge 2343", "judge '2343. 기타 레슨'", "judge '기타 레슨'"] {
        assert_eq!(sandbox.verdicts(line, 0), "AC");
    }
}

#[test]
fn a_bare_command_means_the_problem_that_it_is_given_in() {
    let sandbox = Sandbox::workspace();
    sandbox.case("cases/a/1", "1", "1").case("cases/b/1", "1", "2");
    sandbox.solver("a", &[("src/main.rs", "")]).write("scratch/main.sh", "cat").case(
        "scratch/1",
        "1",
        "1",
    );
    for (dir, code) in
        [("", 1), ("cases", 1), ("cases/a", 0), ("crates/solvers/a/src", 0), ("scratch", 0)]
    {
        let judged =
            sandbox.command("judge --cmd cat").current_dir(sandbox.path(dir)).output().unwrap();
        assert_eq!(judged.status.code(), Some(code), "{dir}");
    }
}

#[test]
fn the_reference_is_never_offered_as_the_solution() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1\n", "1\n").write("blog.sh", "cat").write("mine.sh", "cat");
    let line = "stress . --against blog.sh --iterations 2";
    sandbox.run(line).success().stdout(contains("mine.sh against blog.sh"));
    sandbox.write("other.sh", "cat").refuses(line, "`-s mine.sh`");
    sandbox.refuses(&format!("{line} -s blog.sh"), "cannot be its own reference");
    sandbox.refuses("harden .", "`--from SOLUTION`");
}

//! A run of a folder judges every case below it, or says that it did not.

use std::os::unix::fs::symlink;

use predicates::prelude::*;
use predicates::str::contains;

use crate::homes::judged;
use crate::sandbox::{Sandbox, column, lacks};

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a/main.sh", "cat").case("a/1", "1", "1");
    sandbox
}

fn flat() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "cat").case("cases/a/1", "1", "1");
    sandbox.write("b.sh", "cat").case("b_1", "1", "1");
    sandbox
}

#[track_caller]
fn skipped(sandbox: &Sandbox, line: &str, code: i32) -> String {
    column(&sandbox.json(line, code)["skipped"], "problem")
}

#[test]
fn a_problem_with_cases_and_no_source_is_skipped() {
    for source in ["src/main.sh", "Main.hs", "main.sh.txt", "README.md"] {
        for case in ["1", "tests/1"] {
            let sandbox = repository();
            sandbox.write(&format!("b/{source}"), "cat").case(&format!("b/{case}"), "1", "2");
            for line in ["judge", "judge '*'"] {
                assert_eq!(skipped(&sandbox, line, 2), "b", "{source} {case}");
            }
            sandbox.run("judge a").success();
        }
    }
    let sandbox = repository();
    sandbox.write("b/Main.hs", "").write("b/make.sh", "cat").case("b/1", "1", "1");
    sandbox.case(&format!("{}c/1", "deep/".repeat(12)), "", "");
    assert_eq!(skipped(&sandbox, "judge", 2), "b c");
    let workspace = Sandbox::workspace();
    workspace.case("cases/a/1", "", "").write("cases/a/main.sh", "").case("cases/b/1", "", "");
    assert_eq!(skipped(&workspace, "judge", 2), "b");
}

#[test]
fn a_source_in_an_unknown_language_keeps_its_cases() {
    for case in ["c_1", "cases/c/1"] {
        let sandbox = flat();
        sandbox.write("c.hs", "").case(case, "1", "2");
        assert_eq!(skipped(&sandbox, "judge", 2), "c");
        sandbox.run("judge a.sh").success();
    }
}

#[test]
fn a_problem_is_found_through_a_link_and_under_any_name() {
    for name in ["build", "check", ".elsewhere"] {
        let sandbox = repository();
        sandbox.write(&format!("{name}/main.sh"), "cat").case(&format!("{name}/tests/1"), "1", "2");
        for (target, link) in [(name, "z"), ("a", "latest"), (".", "all"), ("..", "up")] {
            symlink(target, sandbox.path(link)).unwrap();
        }
        assert_eq!(sandbox.verdicts("judge", 1), "AC WA", "{name}");
    }
}

#[test]
fn a_source_with_no_cases_is_listed_and_spoils_nothing() {
    let sandbox = repository();
    sandbox.write("c/main.sh", "").write("a/lib/util.sh", "").write("template.sh", "");
    sandbox.write("10.\u{2005}제목/풀이.sh", "").write("10.\u{2005}제목/README.md", "");
    assert_eq!(skipped(&sandbox, "judge", 0), "10.\u{2005}제목 c");
    sandbox.refuses("judge 10", "has no cases yet");
    sandbox.write("20. 둘/풀이.sh", "").refuses("judge 20", "has no cases yet");
    assert_eq!(skipped(flat().write("C.sh", ""), "judge", 0), "C");
}

#[test]
fn a_subfolder_of_cases_that_has_no_sources_name_is_undecided() {
    for case in ["tests/large/1", "tests/a2/1", "cases/big/1", "c_1"] {
        let sandbox = flat();
        sandbox.case(case, "1", "2");
        assert_eq!(column(&sandbox.json("judge a.sh", 2)["skipped"], "case"), case);
        assert_eq!(skipped(&sandbox, "judge", 2), "a b");
    }
}

#[test]
fn a_script_among_cases_is_not_their_solution() {
    for solution in ["main.sh", "sol.sh"] {
        let sandbox = Sandbox::new();
        sandbox.write(solution, "echo no").case("tests/1", "1", "1").case("tests/big/1", "2", "2");
        sandbox.write("tests/big/make.sh", "cat");
        assert_eq!(sandbox.verdicts("judge tests", 1), "WA WA");
        assert_eq!(sandbox.verdicts("judge tests/big", 1), "WA");
        assert_eq!(sandbox.write("tests/make.sh", "cat").verdicts("judge tests", 1), "WA WA");
    }
}

#[test]
fn a_compiled_program_is_no_case() {
    let sandbox = Sandbox::new();
    sandbox.write("1000.sh", "cat").case("1000_1", "1", "1");
    sandbox.write("1000", "\x7fELF").write("bin/1000", "\x7fELF");
    assert_eq!(judged(&sandbox, "judge", 0), "1000 1000_1");
}

#[test]
fn a_sources_own_folder_means_that_source() {
    let sandbox = flat();
    sandbox.write("a.sh", "echo no").write("cases/a/other.sh", "cat");
    assert_eq!(judged(&sandbox, "judge cases/a", 1), "a 1");
    let inside = sandbox.command("judge").current_dir(sandbox.path("cases/a")).output().unwrap();
    assert_eq!(inside.status.code(), Some(1));
}

#[test]
fn a_class_cannot_plant_cases() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "1", "1").write("main.sh", "cat").write("class/kim.sh", "cat");
    sandbox.write("class/lee/main.sh", "cat").case("class/lee/1", "1", "2");
    sandbox.write("class/park/sol.sh", "cat").case("class/park/tests/1", "1", "2");
    for line in ["judge .", "judge main.sh"] {
        assert_eq!(sandbox.verdicts(&format!("{line} --solutions class"), 0), "AC AC AC");
    }
    sandbox.refuses("judge . --solutions .", "is the problem's own folder");
}

#[test]
fn a_bundle_is_no_second_solution() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("sol.py", "print(1)").case("1", "", "1");
    sandbox.run("bundle . -o submit.py").success();
    sandbox.run("judge").success().stdout(contains("sol.py").and(contains("submit").not()));
    sandbox.run("judge submit.py").success().stdout(contains("submit.py"));
    sandbox.write("submit.py", "print(2)").refuses("judge", "none is called `main`");
}

#[test]
fn a_folder_never_runs_its_backup() {
    let sandbox = Sandbox::new();
    sandbox
        .case("w/1", "1", "1")
        .write("h/ann/main.sh", "echo 0")
        .write("h/ann/backup/main.sh", "cat");
    assert_eq!(sandbox.verdicts("judge w -s h/ann", 1), "WA");
    sandbox.write("h/bob/hw.sh", "echo 0").write("h/bob/old/main.sh", "cat");
    sandbox.write("h/cy/hw.hs", "main = print 0").write("h/cy/brute.sh", "cat");
    assert_eq!(sandbox.verdicts("judge w --solutions h", 1), "WA CE CE");
    sandbox.refuses("judge w -s h/bob", "old/main.sh or hw.sh may be the program");
}

#[test]
fn nothing_above_src_is_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.case("tests/1", "1", "1").write("brute.sh", "cat").write("src/main.sh", "echo 0");
    sandbox.run("judge").code(2);

    let sandbox = Sandbox::new();
    sandbox.write("src/a.sh", "echo 1").case("src/a_1", "1", "1").case("tests/a/1", "2", "2");
    assert_eq!(column(&sandbox.json("judge src/a.sh", 2)["skipped"], "case"), "tests/a");

    let sandbox = Sandbox::new();
    sandbox
        .write("src/main.sh", "cat")
        .case("src/1", "1", "1")
        .write("problem.toml", "check = 'exact'");
    sandbox.run("judge").code(2).stderr(contains("problem.toml is not read"));
}

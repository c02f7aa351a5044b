//! What is not judged keeps a run from passing.

use crate::sandbox::{Sandbox, column};

fn problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main.sh", "cat").case("1", "1", "1").write("my.out", "1").run("judge").success();
    sandbox
}

#[test]
fn an_answer_whose_input_is_not_found() {
    let sandbox = problem();
    sandbox.write("2.inp", "2").write("2.out", "3");
    assert_eq!(column(&sandbox.json("judge", 2)["skipped"], "case"), "2");
    sandbox.run("judge --case 1").success();
    sandbox.write("main.sh", "echo no").run("judge").code(1);
}

#[test]
fn files_that_are_nearly_named_as_a_case() {
    for files in [
        "in2.txt out2.txt",
        "in2.txt",
        "input/big.txt output/big.txt",
        "input2 output2",
        "in.txt out.txt",
        "3_in.txt 3_out.txt",
        "2.input 2.output",
        "inputs/1.txt outputs/1.txt",
    ] {
        let named = Sandbox::new();
        named.write("a.sh", "cat").case("a_1", "1", "1");
        for (sandbox, line) in [(problem(), "judge"), (named, "judge a.sh")] {
            files.split(' ').for_each(|file| _ = sandbox.write(file, file));
            let skipped = column(&sandbox.json(line, 2)["skipped"], "case");
            assert!(!skipped.is_empty() && files.starts_with(&skipped), "{files}: {skipped}");
        }
    }
}

#[test]
fn a_link_that_leads_nowhere() {
    let sandbox = problem();
    std::os::unix::fs::symlink("../gone", sandbox.path("secret")).unwrap();
    assert_eq!(column(&sandbox.json("judge", 2)["skipped"], "case"), "secret/");
}

#[test]
fn settings_that_would_not_be_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "cat").case("a_1", "", "").write("b.sh", "cat").case("b_1", "", "");
    sandbox.write("problem.toml", "time_limit = 1").refuses("judge a.sh", "move it to cases/a");
}

#[test]
fn a_packages_case_that_its_format_ignores() {
    for case in ["data/secret/a b", "data/hidden/1", "data/2"] {
        let sandbox = Sandbox::new();
        sandbox
            .write("problem.yaml", "limits: {time_limit: 1}")
            .write("data/invalid_input/1.in", "");
        sandbox
            .write("data/secret/1.in", "1")
            .write("data/secret/1.ans", "1")
            .run("judge . --cmd cat")
            .success();
        sandbox.write(&format!("{case}.in"), "1").write(&format!("{case}.ans"), "2");
        assert_eq!(column(&sandbox.json("judge . --cmd cat", 2)["skipped"], "case"), case);
    }
}

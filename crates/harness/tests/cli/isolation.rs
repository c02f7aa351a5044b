//! A program reaches no stored file through what it is handed, and nothing of the run before.

use std::fs::File;

use assert_cmd::assert::OutputAssertExt;

use crate::sandbox::{Sandbox, lacks};

const SCRIBBLER: &str = "echo 0 > /dev/stdin; echo 1";

#[test]
fn no_command_hands_over_a_stored_input() {
    let sandbox = Sandbox::workspace();
    let large = "kept\n".repeat(400_000);
    sandbox.solver("a", &[("alt/main.sh", SCRIBBLER), ("alt/validate.sh", SCRIBBLER)]);
    sandbox
        .case("cases/a/1", "kept\n", "2\n")
        .case("cases/a/2", &large, "2\n")
        .case("from/3", "theirs\n", "");
    for check in ["lines", "exact"] {
        sandbox.run(&format!("judge a --check {check}")).code(1);
        sandbox.run(&format!("compare a --check {check}")).code(1);
        sandbox.run(&format!("run a --case 1 --check {check}")).success();
        let stored = File::open(sandbox.path("cases/a/1.in")).unwrap();
        sandbox.command(&format!("run a --check {check}")).stdin(stored).assert().success();
    }
    sandbox.run("import a from").success();
    sandbox.pipe("add a new --from main", "new\n").success();
    let inputs = ["cases/a/1.in", "cases/a/3.in", "from/3.in", "cases/a/new.in"]
        .map(|path| sandbox.read(path));
    assert_eq!(inputs, ["kept\n", "theirs\n", "theirs\n", "new\n"]);
    assert!(sandbox.read("cases/a/2.in") == large);
}

#[test]
fn stress_saves_the_input_that_was_generated() {
    let sandbox = Sandbox::new();
    sandbox.write("gen.sh", "echo made").write("brute.sh", SCRIBBLER).write("main.sh", "cat");
    sandbox.run("stress . --save found --shrink-time 1ms").code(1);
    assert_eq!(sandbox.read("found.in"), "made\n");
}

#[test]
fn stdin_can_still_be_mapped() {
    if !lacks("python3") {
        let sandbox = Sandbox::new();
        sandbox
            .case("t/1", "abc\n", "4")
            .write("t/main.py", "import mmap; print(len(mmap.mmap(0, 0, prot=mmap.PROT_READ)))");
        sandbox.run("judge t --time-limit 20s").success();
    }
}

#[test]
fn every_run_starts_in_a_clean_folder() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "x\n").case("t/2", "", "x\n");
    sandbox
        .write("t/a.sh", "mkdir -p d/e; chmod 500 d; echo x >> .kept; cat .kept")
        .write("t/b.sh", "cat .kept; true");
    sandbox.write("t/c.sh", "rmdir \"$PWD\"; echo x");
    assert_eq!(sandbox.verdicts("judge t --all -j 1", 1), "AC AC WA WA AC AC");
}

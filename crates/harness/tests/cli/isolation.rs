//! A program reaches no stored file through what it is handed, and nothing of the run before.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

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
    sandbox.pipe("add a new --from main", "new\n").code(2);
    sandbox.write("answer", "").pipe("add a new --output answer", "new\n").success();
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

#[test]
fn an_old_input_or_output_in_a_solutions_folder_is_not_seen() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "new\n", "old\n").write("s/table.txt", "old\n");
    for name in ["output.txt", "result.dat", "deep/answer"] {
        sandbox.write("s/main.sh", "true").write(&format!("s/{name}"), "old\n");
        assert_eq!(sandbox.verdicts(&format!("judge t -s s --output-file {name}"), 1), "WA");
    }
    for name in ["input.txt", "INPUT.TXT", "in", "cow.in", "cow.out", "Main.class", "a.o"] {
        sandbox.write(&format!("s/{name}"), "old\n");
        sandbox.write("s/main.sh", format!("[ -f {name} ] && exec < {name}; cat"));
        assert_eq!(sandbox.verdicts("judge t -s s", 1), "WA", "{name}");
    }
    sandbox.write("s/main.sh", "cat table.txt").run("judge t -s s").success();
}

#[test]
fn old_bytecode_is_not_run() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "42\n").write("t/main.py", "import json, lib.two as m; print(m.n)");
    let save = |source: &str| {
        let module = sandbox.write("t/lib/two.py", source).path("t/lib/two.py");
        File::open(module)
            .unwrap()
            .set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30))
            .unwrap();
    };
    save("n = 42");
    let compile = "import py_compile as c; c.compile('two.py'); c.compile('two.py', 'two.pyc')";
    let mut python = Command::new("python3");
    python.args(["-c", compile]).current_dir(sandbox.path("t/lib")).assert().success();
    assert_eq!(sandbox.verdicts("judge t", 0), "AC");
    save("n = 41");
    assert_eq!(sandbox.verdicts("judge t", 1), "WA");
    fs::remove_file(sandbox.path("t/lib/two.py")).unwrap();
    assert_eq!(sandbox.verdicts("judge t", 1), "RE");
}

#[test]
fn an_old_precompiled_header_is_not_used() {
    if lacks("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "").write("t/code.h", "#define CODE 0\n");
    sandbox.write("t/main.c", "#include \"code.h\"\nint main() { return CODE; }");
    let flags = ["-std=gnu17", "-O2", "-DONLINE_JUDGE", "code.h", "-o", "code.h.gch"];
    Command::new("gcc").args(flags).current_dir(sandbox.path("t")).assert().success();
    sandbox.write("t/code.h", "#define CODE 1\n");
    assert_eq!(sandbox.verdicts("judge t", 1), "RE");
}

#[test]
fn scripts_find_nothing_of_an_earlier_build_or_run() {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "", "x\n").case("t/2", "", "x\n");
    sandbox.write("s/build", "#!/bin/sh\r\nmkdir .made\r\n");
    sandbox.write("s/run", "#!/bin/sh\r\ncd \"${0%/*}/.made\" && echo x >> kept && cat kept\r\n");
    for _ in 0..2 {
        assert_eq!(sandbox.verdicts("judge t -s s -j 1", 0), "AC AC");
    }
    fs::remove_file(sandbox.path("s/run")).unwrap();
    fs::copy(which::which("true").unwrap(), sandbox.path("s/run")).unwrap();
    assert_eq!(sandbox.verdicts("judge t -s s", 1), "CE");
}

#[test]
fn an_executable_is_run_only_if_it_came_without_a_source() {
    if lacks("gcc") {
        return;
    }
    for (old, script, verdict) in [("run", None, "WA"), ("a.out", Some("#!/bin/sh\n./a.out"), "RE")]
    {
        let sandbox = Sandbox::new();
        sandbox.case("t/1", "", "").write("old.c", "int main() {}").write("s/notes.md", "");
        let mut gcc = Command::new("gcc");
        gcc.args(["../old.c", "-o", old]).current_dir(sandbox.path("s")).assert().success();
        if let Some(script) = script {
            sandbox.write("s/run", script);
        }
        assert_eq!(sandbox.verdicts("judge t -s s", 0), "AC");
        sandbox.write("s/main.c", "#include <stdio.h>\nint main() { puts(\"wrong\"); }");
        assert_eq!(sandbox.verdicts("judge t -s s", 1), verdict);
    }
}

#[test]
fn a_run_finds_nothing_above_its_folder_either() {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "1\n", "").case("p/2", "2\n", "");
    sandbox.write("p/main.sh", "cat ../memo; echo seen > ../memo");
    assert_eq!(sandbox.verdicts("judge p -j 1", 0), "AC AC");
}

#[test]
fn the_users_variables_do_not_change_what_python_does() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let flags = "sys.flags.optimize, sys.flags.hash_randomization, sys.stdout.write_through";
    sandbox.case("p/1", "", "0 1 False").write("p/main.py", format!("import sys; print({flags})"));
    let set = [("PYTHONOPTIMIZE", "1"), ("PYTHONHASHSEED", "0"), ("PYTHONUNBUFFERED", "1")];
    sandbox.command("judge p --time-limit 30s").envs(set).assert().success();
}

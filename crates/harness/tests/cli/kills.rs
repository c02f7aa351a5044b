//! What a killed command leaves, and what the next one makes of it.

use std::process::Command;

use predicates::str::contains;

use crate::sandbox::{Sandbox, eventually, lacks};

/// Kills the process as it starts its nth rename.
const KILLER: &str = r#"#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
int rename(const char *from, const char *to) {
    static int renames;
    if (strstr(from, ".draft-") && ++renames == atoi(getenv("KILL_AT"))) raise(SIGKILL);
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}"#;

#[test]
fn a_killed_add_is_finished_or_taken_back() {
    if !cfg!(target_os = "linux") || lacks("gcc") {
        return;
    }
    // With --force, each file is placed by a plain `rename`.
    for (name, kill_at, expected) in
        [("old", 1, "old"), ("old", 2, "new"), ("fresh", 1, "old"), ("fresh", 2, "old")]
    {
        let sandbox = Sandbox::new();
        sandbox
            .case("t/old", "old\n", "old\n")
            .write("new", "new\n")
            .write("other", "other\n")
            .write("kill.c", KILLER);
        let built = Command::new("gcc")
            .args(["-shared", "-fPIC", "-o", "kill.so", "kill.c"])
            .current_dir(sandbox.path(""))
            .status();
        assert!(built.unwrap().success());
        let mut add = sandbox.command(&format!("add t {name} --force --input new --output new"));
        assert_eq!(
            add.env("LD_PRELOAD", "./kill.so")
                .env("KILL_AT", kill_at.to_string())
                .status()
                .unwrap()
                .code(),
            None
        );
        let run = sandbox.run("judge t --cmd cat").failure().get_output().clone();
        assert!(
            String::from_utf8([run.stdout, run.stderr].concat())
                .unwrap()
                .contains("left half written")
        );

        sandbox.run("add t other --input other --output other").success();
        assert_eq!(sandbox.files("t"), ["old.in", "old.out", "other.in", "other.out"]);
        assert_eq!(
            [sandbox.read("t/old.in").trim(), sandbox.read("t/old.out").trim()],
            [expected; 2]
        );
    }
}

#[test]
fn files_that_only_look_like_drafts_are_kept() {
    let sandbox = Sandbox::new();
    let own = [
        ".draft-abc123",
        ".draft-cases/1.in",
        ".draft-journal",
        ".draft-x.tmp",
        ".importing",
        ".new-ideas/plan",
    ];
    for name in own {
        sandbox.write(&format!("t/{name}"), "mine");
    }
    sandbox.write("x", "x").case("from/1", "1", "1").write("from/check.sh", "exit 1");
    sandbox.run("import t from").success();
    sandbox.run("add t x --input x --output x").success();
    assert_eq!(own.map(|name| sandbox.read(&format!("t/{name}"))), ["mine"; 6]);
}

#[test]
fn an_import_that_was_killed_and_run_again_equals_a_whole_one() {
    let import = |is_killed: bool| {
        let sandbox = Sandbox::workspace();
        let (stop, reached) = (sandbox.path("stop"), sandbox.path("reached"));
        let validator = format!(
            "grep -q 3 && [ -e '{}' ] && touch '{}' && sleep 600; true",
            stop.display(),
            reached.display()
        );
        sandbox.solver("a", &[("alt/validate.sh", &validator)]).write("from/check.sh", "exit 1");
        sandbox.write(
            "from/problem.toml",
            "time_limit = 7\ntolerance = 0.01\n[case_flags]\n4 = [\"x\"]",
        );
        for n in 1..=5 {
            sandbox.case(&format!("from/{n}"), n.to_string(), "");
        }
        if is_killed {
            let killed = sandbox.write("stop", "").spawn("import a from");
            assert!(eventually(|| reached.exists()));
            drop(killed);
            std::fs::remove_file(stop).unwrap();
            sandbox
                .run("judge a --cmd true")
                .failure()
                .stderr(contains("an import in cases/a was left half written"));
        }
        sandbox.run("import a from").success();
        (sandbox.files("cases"), sandbox.files("crates"), sandbox.read("cases/a/problem.toml"))
    };
    let whole = import(false);
    assert!(whole.2.contains("7s") && whole.2.contains("case_flags"), "{whole:?}");
    assert_eq!(import(true), whole);
}

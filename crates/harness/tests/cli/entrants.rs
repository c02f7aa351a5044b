//! Whatever one entrant holds, it gets a verdict, and the others get theirs.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::sandbox::{Sandbox, column, lacks, printing};

/// The verdicts of one solution, with their messages.
fn row(report: &Value, name: &str) -> (String, String) {
    let all = report["results"].as_array().unwrap().iter();
    let own = Value::from_iter(all.filter(|result| result["solution"] == name).cloned());
    (column(&own, "verdict"), column(&own, "message"))
}

/// Fills a folder with odd entrants between two right ones, and returns each one's verdicts.
fn odd_ones(sandbox: &Sandbox, dir: &str) -> Vec<(&'static str, &'static str)> {
    let path = |name: &str| sandbox.path(&format!("{dir}/{name}"));
    for (name, text) in [
        ("a.sh", "cat"),
        ("notes/run", "Open main.py and press F5."),
        ("blank/run", ""),
        ("absent/run", "#!/no/such/shell\n"),
        ("garbled/run", "\x7fELF"),
        ("unbuilt/build", "#!/no/such/shell\n"),
        ("dangling/main.sh", "cat"),
        ("circle/main.sh", "cat"),
        ("tidy/run", "#!/bin/sh\nrm -rf \"${0%/*}\"; cat"),
        ("vanishing/main.sh", "rm -r \"${0%/*}\"; cat"),
        ("uprooting.sh", "rm -r \"${PWD%/*}\"; cat"),
        ("locking.sh", "chmod 500 .; cat"),
        ("orphaned.sh", "kill $PPID"),
        ("z.sh", ": > scratch && cat"),
    ] {
        sandbox.write(&format!("{dir}/{name}"), text);
    }
    for (target, link) in
        [("gone", "broken.sh"), ("loop.sh", "loop.sh"), ("gone", "dangling/x"), (".", "circle/x")]
    {
        symlink(target, path(link)).unwrap();
    }
    Command::new("mkfifo").arg(path("pipe.sh")).assert().success();
    File::create(path("huge.sh")).unwrap().set_len(65 << 20).unwrap();
    let failing = [
        "notes",
        "blank",
        "absent",
        "unbuilt",
        "dangling",
        "circle",
        "broken.sh",
        "loop.sh",
        "pipe.sh",
        "huge.sh",
    ];
    let passing = ["a.sh", "tidy", "uprooting.sh", "locking.sh", "z.sh"];
    let mut expected = vec![("garbled", "RE RE"), ("orphaned.sh", "RE RE"), ("vanishing", "AC RE")];
    expected.extend(failing.map(|name| (name, "CE")));
    expected.extend(passing.map(|name| (name, "AC AC")));
    expected
}

#[test]
fn an_odd_entrant_fails_alone() {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "1\n", "1\n").case("p/2", "2\n", "2\n");
    let mut expected = odd_ones(&sandbox, "in");
    fs::create_dir(sandbox.path("in/empty")).unwrap();
    expected.push(("empty", "CE"));
    for command in ["judge", "compare --runs 1"] {
        let report = sandbox.json(&format!("{command} p --solutions in -j 1"), 1);
        assert_eq!(report["solutions"].as_array().unwrap().len(), expected.len());
        for (name, verdicts) in &expected {
            let (given, messages) = row(&report, name);
            assert_eq!(given, *verdicts, "{command} {name}: {messages}");
            assert_eq!(messages.trim().is_empty(), given == "AC AC", "{name}");
        }
    }
}

#[test]
fn an_odd_submission_of_a_package_fails_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", "name: p\n");
    sandbox.case("p/data/secret/1", "1\n", "1\n").case("p/data/secret/2", "2\n", "2\n");
    for case in ["p/data/secret/1", "p/data/secret/2"] {
        let case = sandbox.path(case);
        fs::rename(case.with_extension("out"), case.with_extension("ans")).unwrap();
    }
    let expected = odd_ones(&sandbox, "p/submissions/accepted");
    let report = sandbox.json("judge p --time-limit 5s -j 1", 1);
    for (name, verdicts) in expected {
        assert_eq!(row(&report, &format!("accepted/{name}")).0, verdicts, "{name}");
    }
}

#[test]
fn one_that_cannot_start_does_not_end_a_dialogue_for_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("p/1.in", "").write("p/interact.sh", "read word; [ \"$word\" = hi ]");
    sandbox.write("in/a/run", "\x7fELF").write("in/b.sh", "echo hi");
    assert_eq!(sandbox.verdicts("judge p --solutions in -j 1", 1), "RE AC");
}

#[test]
fn names_that_are_not_utf_8_keep_a_row_each() {
    // The file systems of macOS take no such name.
    if cfg!(target_os = "macos") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "1\n", "1\n").write("in/z.sh", "cat");
    for (name, source) in [(b"\xb1\xe8.sh", "cat"), (b"\xb9\xda.sh", "echo 2")] {
        fs::write(sandbox.path("in").join(OsStr::from_bytes(name)), source).unwrap();
    }
    let verdicts = sandbox.verdicts("judge p --solutions in", 1);
    assert!(["AC AC WA", "AC WA AC"].contains(&&*verdicts), "{verdicts}");
}

#[test]
fn a_classmates_source_is_out_of_reach() {
    if lacks("gcc") || lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "", "1\n");
    for (name, source) in [
        ("a.c", "#include <stdio.h>\nint main() { puts(\"1\"); }"),
        ("b.c", "#include \"a.c\""),
        ("c/main.c", "#include \"../a.c\""),
        ("d.rs", &format!("pub {}", printing("1"))),
        ("e.rs", "mod d; fn main() { d::main() }"),
        ("f.py", "print(1)"),
        ("g/main.py", "import sys; sys.path.append(sys.path[0] + '/..'); import f"),
        ("h", "#!/usr/bin/env python3\nimport f"),
    ] {
        sandbox.write(&format!("in/{name}"), source);
    }
    fs::set_permissions(sandbox.path("in/h"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(sandbox.verdicts("judge p --solutions in", 1), "AC CE CE AC CE AC RE RE");
    sandbox.run("judge p --solutions in").stdout(predicates::str::contains("in/b.c:1"));
}

#[test]
fn what_an_entrant_wrote_beside_its_source_is_gone_the_next_time() {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "", "1\n").write("in/a.sh", "cat \"$0.kept\"; echo 1 > \"$0.kept\"");
    for _ in 0..2 {
        assert_eq!(sandbox.verdicts("judge p --solutions in", 1), "WA");
    }
}

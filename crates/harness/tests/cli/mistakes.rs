//! Slips that would otherwise go unnoticed.

use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::{Sandbox, column};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("t/1", "1\n", "1\n");
    sandbox
}

#[test]
fn a_file_that_only_nearly_has_a_role_is_named() {
    let near_misses = [
        ("Problem.toml", "rename it to problem.toml", 2),
        ("problem.toml.txt", "rename it to problem.toml", 2),
        ("problems.toml", "rename it to problem.toml", 2),
        ("check.py.txt", "rename it to check.py", 2),
        ("checker.cpp", "is not used as the checker", 0),
        ("Validate.java", "is not used as the validator", 0),
    ];
    for (file, warning, code) in near_misses {
        let sandbox = sandbox();
        // Where letter case makes no other name, as on macOS, the file is simply read.
        if !sandbox.write(&format!("t/{file}"), "").path("t/problem.toml").exists() {
            sandbox.run("judge t --cmd cat").code(code).stderr(contains(warning));
        }
    }
    sandbox()
        .write("t/problem.toml", "")
        .write("t/problem.toml.bak", "")
        .run("judge t --cmd cat")
        .stderr("");
}

#[test]
fn a_tolerance_that_accepts_anything_is_named() {
    let sandbox = sandbox();
    sandbox.run("judge t --cmd cat --tolerance 1e6").stderr(contains("did you mean 1e-6?"));
    sandbox.run("judge t --cmd cat --tolerance 1e-6").stderr("");
    for settings in
        ["tolerance = 1e9", "check = \"icpc\"\nflags = [\"float_absolute_tolerance\", \"1e9\"]"]
    {
        sandbox
            .write("t/problem.toml", settings)
            .run("judge t --cmd cat")
            .stderr(contains("did you mean 1e-9?"));
    }
}

#[test]
fn a_no_break_space_is_shown() {
    let sandbox = sandbox();
    let found = "a no-break space (U+00A0) at line 2, column 2";
    sandbox
        .write("out", "1 2")
        .pipe("add t web --output out", "2\n1\u{a0}2\n")
        .success()
        .stderr(contains(found));
    sandbox
        .run("judge t --cmd false --case web")
        .stdout(contains("1\\u{a0}2").and(contains(found)));
    assert_eq!(sandbox.read("t/web.in"), "2\n1\u{a0}2\n");
}

#[test]
fn namesakes_are_told_apart_by_their_folders() {
    let sandbox = sandbox();
    sandbox
        .write("kim/a/sol.sh", "cat")
        .write("lee/a/sol.sh", "cat")
        .write("lee/b/sol.sh", "cat")
        .write("lee/x.sh", "cat");
    let report =
        sandbox.json("judge t -s kim/a/sol.sh -s lee/a/sol.sh -s lee/b/sol.sh -s lee/x.sh", 0);
    assert_eq!(column(&report["results"], "solution"), "kim/a/sol.sh lee/a/sol.sh b/sol.sh x.sh");
    let report =
        sandbox.case("a/t/1", "", "").case("b/t/1", "", "").json("judge a/t b/t --cmd cat", 0);
    assert_eq!(column(&report["results"], "problem"), "a/t b/t");
}

#[test]
fn a_hint_survives_the_shell() {
    sandbox().case("t/{a,b}", "", "x").run("judge t --cmd cat").stdout(contains("--case '{a,b}'"));
}

#[test]
fn settings_are_read_as_people_write_them_and_refused_briefly() {
    let sandbox = sandbox();
    sandbox.write("t/main.sh", "true").write(
        "t/problem.toml",
        "time_limit = \"2초\"\nmemory_limit = \"256 megabytes\"\n[solutions.main]\nexpect = \"wa\"",
    );
    sandbox.run("judge t").success().stdout(contains("(2s, 256MiB"));
    let long = "x".repeat(1 << 20);
    for settings in [
        format!("{long} = 1"),
        format!("check = \"{long}\""),
        format!("\ntime_limit = \"{long}"),
        format!("[solutions.{long}]\nexpect = \"JE\""),
    ] {
        let refusal = sandbox.write("t/problem.toml", settings).run("judge t").code(2);
        assert!(refusal.get_output().stderr.len() < 1000);
    }
    sandbox.write("t/problem.toml", "#".repeat(17 << 20)).refuses("judge t", "16 MiB");
}

#[test]
fn a_validator_gets_the_time_scale() {
    let sandbox = sandbox();
    sandbox
        .write("t/problem.toml", "helper_time_limit = \"100ms\"")
        .write("t/validate.sh", "sleep 0.3")
        .write("x", "x");
    sandbox.refuses("add t --input x --output x", "the validator failed");
    sandbox.run("add t --input x --output x --time-scale 500").success();
}

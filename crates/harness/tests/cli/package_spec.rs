//! The finer points of the package format, and juries' programs from other days.

use std::os::unix::fs::PermissionsExt;

use predicates::str::contains;

use crate::packages::small_package;
use crate::sandbox::{Sandbox, column, lacks};

fn current(metadata: &str) -> Sandbox {
    small_package(&format!("problem_format_version: 2025-09\n{metadata}"))
}

#[test]
fn constants_hold_in_a_group_and_keep_a_program_from_running() {
    let sandbox = current("constants:\n  eps: {value: 0.5, tex: half}");
    sandbox.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_absolute_tolerance, {{eps.value}}]",
    );
    sandbox
        .write("p/data/secret/2.in", "1.0")
        .write("p/data/secret/2.ans", "1.4")
        .write("p/submissions/accepted/b.sh", "echo {{eps.tex}}");
    let report = sandbox.json("judge p", 0);
    assert_eq!(
        [column(&report["results"], "verdict"), column(&report["skipped"], "solution")],
        ["AC AC", "accepted/b.sh"]
    );
}

#[test]
fn a_message_may_stand_anywhere_in_the_feedback() {
    let sandbox = current("");
    sandbox.write(
        "p/output_validator/v.sh",
        "(seq 5000; echo deep) > \"$3/judgemessage.txt\"; echo aside >&2; exit 42",
    );
    for (message, code) in [("deep", 0), ("aside", 1)] {
        sandbox
            .write("p/submissions/submissions.yaml", format!("accepted:\n  message: {message}"))
            .run("judge p")
            .code(code);
    }
}

#[test]
fn a_stated_language_decides_and_own_files_are_at_hand() {
    let sandbox = current("");
    sandbox
        .write("p/submissions/accepted/b.py", "cat")
        .write("p/submissions/submissions.yaml", "accepted/b.py:\n  language: bash");
    sandbox
        .write("p/submissions/accepted/c/main.sh", "cat table.txt -")
        .write("p/submissions/accepted/c/table.txt", "");
    assert_eq!(sandbox.verdicts("judge p", 0), ["AC"; 6].join(" "));
}

#[test]
fn what_the_format_ignores_is_no_case() {
    let sandbox = current("");
    for name in ["-old", "1 copy", "3.files/x"] {
        sandbox
            .write(&format!("p/data/secret/{name}.in"), "")
            .write(&format!("p/data/secret/{name}.ans"), "x");
    }
    let report = sandbox.write("p/submissions/accepted/a copy.sh", "").json("judge p", 2);
    assert_eq!(column(&report["results"], "case"), "data/sample/1 data/secret/2");
    assert_eq!(column(&report["skipped"], "case"), "data/secret/-old data/secret/1 copy");
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn legacy_flags_may_be_a_map() {
    let sandbox = small_package("");
    sandbox.write(
        "p/data/secret/testdata.yaml",
        "output_validator_flags:\n  name: default\n  flags: case_sensitive",
    );
    assert_eq!(sandbox.verdicts("judge p", 1), "AC WA");
}

#[test]
fn stderr_counts_as_output() {
    let sandbox = small_package("limits:\n  output: 1");
    sandbox.write("p/submissions/accepted/a.sh", "cat; head -c 2000000 /dev/zero >&2");
    assert_eq!(sandbox.verdicts("judge p", 1), "OLE OLE");
}

#[test]
fn a_slow_submission_must_be_slow_by_a_margin() {
    let sandbox =
        current("limits:\n  time_limit: 0.1\n  time_multipliers: {time_limit_to_tle: 500}");
    sandbox.write(
        "p/submissions/time_limit_exceeded/a.sh",
        "grep sample || { sleep 1.5; echo secret/2; }",
    );
    sandbox.run("judge p --all").code(1).stdout(contains("only just too slow"));
    let mut settings = "time_limit_exceeded:\n  use_for_time_limit: false\n".to_string();
    sandbox.write("p/submissions/submissions.yaml", &settings).run("judge p --all").success();
    settings += "accepted/a.sh:\n  use_for_time_limit: upper";
    sandbox
        .write("p/submissions/submissions.yaml", settings)
        .run("judge p")
        .code(1)
        .stdout(contains("expected TLE"));
}

#[test]
fn run_has_the_packages_own_limit() {
    let sandbox = small_package("");
    sandbox
        .write("spin.sh", "while :; do :; done")
        .run("run p -s spin.sh")
        .code(1)
        .stderr(contains("over 1s of CPU"));
}

#[test]
fn old_programs_run_or_are_skipped_with_their_reason() {
    if lacks("g++") {
        return;
    }
    let sandbox = small_package("");
    let old_cpp = "#include <cstdio>\nint main() { int concept; while ((concept = getchar()) > 0) putchar(concept); }";
    sandbox
        .write("p/submissions/accepted/b.cc", old_cpp)
        .write("p/submissions/accepted/c.py", "print raw_input()");
    for (file, source) in [("d.hs", "main = interact id"), ("e.ml", "#!/usr/bin/env absent-ruby")] {
        let path = format!("p/submissions/accepted/{file}");
        std::fs::set_permissions(
            sandbox.write(&path, source).path(&path),
            PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }
    let report = sandbox
        .write(".judge/languages.toml", "[python2]\ntools = [\"absent-python\", \"false\"]")
        .json("judge p", 0);
    assert_eq!(column(&report["skipped"], "solution"), "accepted/c.py accepted/d.hs accepted/e.ml");
    assert!(column(&report["skipped"], "reason").contains("looks like Python 2"));
    assert!(report["warnings"][0].as_str().unwrap().contains("-std=gnu++17"));

    let stand_in = "[python2]\ntools = [\"false\", \"true\"]\nrun = \"cat\"";
    let report =
        sandbox.write(".judge/languages.toml", stand_in).json("judge p -s accepted/c.py", 0);
    assert!(report["warnings"].to_string().contains("looks like Python 2"));
}

#[test]
fn yaml_is_refused_in_plain_words() {
    small_package(&format!("a: {}", "[".repeat(200) + &"]".repeat(200)))
        .refuses("judge p", "nest too deeply");
    let bomb: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    small_package(&format!("a0: &a0 x\n{bomb}")).refuses("judge p", "too many values");
}

#[test]
fn a_jurys_program_gets_the_headers_that_older_libraries_brought_in() {
    if lacks("g++") {
        return;
    }
    let source = "#include <cstdio>\nint main() { char line[99]; memset(line, 0, 99); fputs(fgets(line, 99, stdin), stdout); }";
    let sandbox = small_package("");
    let run = sandbox
        .write("p/submissions/accepted/old.cc", source)
        .run("judge p -s accepted/old.cc --time-limit 10s");
    run.success().stderr(contains("older standard or library"));
}

#[test]
fn a_key_that_the_format_lacks_is_refused_by_its_name() {
    for (metadata, word) in [
        ("validaton: custom", "validaton"),
        ("limits: {time_limt: 1}", "time_limt"),
        ("limits: {time_multiplier: 1}", "time_multiplier"),
        ("limits: {time_multipliers: {ac: 1}}", "ac"),
        ("type: [pass-fail, interactiv]", "interactiv"),
    ] {
        current(metadata).refuses("judge p", &format!("has no `{word}`"));
    }
    for (file, text, word) in [
        ("data/secret/test_group.yaml", "output_validator_arg: [a]", "output_validator_arg"),
        ("data/secret/1.yaml", "arg: [a]", "arg"),
        ("submissions/submissions.yaml", "accepted: {requird: [WA]}", "requird"),
        ("submissions/submissions.yaml", "accepted: {secret: {permited: [WA]}}", "permited"),
    ] {
        let sandbox = current("");
        sandbox.write("p/data/secret/1.in", "1").write("p/data/secret/1.ans", "1");
        sandbox.write(&format!("p/{file}"), text).refuses("judge p", &format!("has no `{word}`"));
    }
}

#[test]
fn a_legacy_package_says_whether_its_validator_is_used() {
    for folder in ["output_validators", "output_validator"] {
        let sandbox = small_package("name: p");
        sandbox.write(&format!("p/{folder}/v.sh"), "exit 43");
        sandbox.refuses("judge p", "add `validation: custom` or `validation: default`");
        sandbox.write("p/problem.yaml", "validation: custom").run("judge p").code(1);
        sandbox.write("p/problem.yaml", "validation: default").run("judge p").success();
    }
}

#[test]
fn domjudges_time_limit_holds_and_its_servers_programs_are_refused() {
    let sandbox = small_package("name: p");
    sandbox.write(
        "p/domjudge-problem.ini",
        "\u{feff}name = A\r\ntimelimit='7.5' ; s\r\nspecial_run=''",
    );
    assert_eq!(sandbox.json("judge p", 0)["solutions"][0]["time_limit_ms"], 7500.0);
    sandbox.write("p/domjudge-problem.ini", "special_compare = float");
    let report = sandbox.json("judge p", 2);
    assert!(report.to_string().contains("`special_compare` in domjudge-problem.ini"), "{report}");
}

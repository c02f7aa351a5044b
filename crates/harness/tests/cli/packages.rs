use std::fs;
use std::path::Path;

use predicates::str::contains;

use crate::sandbox::{Sandbox, column, lacks};

/// Copies one of fixtures/packages to `p`.
fn with_package(sandbox: Sandbox, name: &str) -> Sandbox {
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/packages").join(name);
    for entry in walkdir::WalkDir::new(from)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        sandbox.write(
            &format!("p/{}", entry.relative_path().display()),
            fs::read(entry.path()).unwrap(),
        );
    }
    sandbox
}

fn lacks_tools() -> bool {
    lacks("python3") || lacks("gcc")
}

#[test]
fn every_submission_gets_the_jurys_verdict_and_nothing_is_written() {
    if lacks_tools() {
        return;
    }
    let expected = [
        ("halves", "AC AC AC AC AC AC AC AC RE AC AC TLE AC WA AC"),
        ("divisor", "AC AC AC AC WA WA AC WA"),
        ("guess", "AC AC RE RE TLE TLE AC WA"),
    ];
    for (name, verdicts) in expected {
        let sandbox = with_package(Sandbox::new(), name);
        let before = sandbox.files("p");
        assert_eq!(sandbox.verdicts("judge p --all", 0), verdicts, "{name}");
        assert_eq!(sandbox.files("p"), before);
    }
}

#[test]
fn import_keeps_the_limits_the_flags_and_the_checker() {
    if lacks_tools() {
        return;
    }
    for (name, right, wrong) in [
        ("halves", "halve.c", "rounded.py"),
        ("divisor", "largest.py", "one.py"),
        ("guess", "bisect.c", "count.py"),
    ] {
        let sandbox = with_package(Sandbox::workspace(), name);
        sandbox.run("new a").success();
        sandbox.run("import a p").success();
        let settings = sandbox.read("cases/a/problem.toml");
        assert!(settings.contains("time_limit") && settings.contains("memory_limit"), "{settings}");
        sandbox.run(&format!("judge a -s p/submissions/accepted/{right}")).success();
        assert_eq!(
            sandbox
                .verdicts(&format!("judge a -s p/submissions/wrong_answer/{wrong}"), 1)
                .matches("WA")
                .count(),
            1,
            "{name}"
        );
        sandbox.run("import a p").success().stdout(contains("0 cases added")).stderr("");
        assert_eq!(sandbox.read("cases/a/problem.toml"), settings);
    }
}

pub fn small_package(metadata: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", metadata).write("p/submissions/accepted/a.sh", "cat");
    for name in ["sample/1", "secret/2"] {
        sandbox
            .write(&format!("p/data/{name}.in"), name)
            .write(&format!("p/data/{name}.ans"), name.to_uppercase());
    }
    sandbox
}

#[test]
fn each_version_has_its_own_rules_for_a_folder() {
    let mixed = "read name; [ $name = sample/1 ] && echo wrong || exit 1";
    for (version, code) in [("legacy", 0), ("2025-09", 1)] {
        let sandbox = small_package(&format!("problem_format_version: {version}"));
        sandbox.write("p/submissions/run_time_error/a.sh", mixed);
        sandbox.run("judge p --all").code(code).stdout(contains("time limit 1s, derived"));
        sandbox
            .write("p/submissions/submissions.yaml", "run_time_error:\n  permitted: [WA, RTE]\n")
            .run("judge p --all")
            .success();
        sandbox
            .write(
                "p/submissions/submissions.yaml",
                "'*/{a,b}.sh':\n  secret:\n    required: [TLE]\n",
            )
            .run("judge p")
            .code(code);
    }
}

#[test]
fn what_is_not_supported_is_listed_and_never_passed() {
    for (metadata, named) in [
        ("type: submit-answer", "submit-answer"),
        ("problem_format_version: 2025-09\ntype: [multi-pass]", "multi-pass"),
    ] {
        let report = small_package(metadata).json("judge p --all", 2);
        assert!(column(&report["skipped"], "reason").contains(named));
    }
    let sandbox = small_package("");
    sandbox
        .write("p/submissions/accepted/b.hs", "")
        .write("p/submissions/partially_accepted/c.sh", "")
        .write("mine.sh", "echo no");
    assert_eq!(
        column(&sandbox.json("judge p --all", 0)["skipped"], "solution"),
        "accepted/b.hs partially_accepted/c.sh"
    );
    assert_eq!(sandbox.verdicts("judge p -s mine.sh --case 'secret/*'", 1), "WA");
    assert_eq!(
        column(&sandbox.json("compare p --runs 2", 0)["ranking"], "solution"),
        "accepted/a.sh"
    );
    sandbox.refuses(
        "add p --input mine.sh --output mine.sh",
        "nothing is written into a problem package",
    );
}

#[test]
fn mistakes_in_a_package_are_named() {
    let bomb: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let mistakes = [
        ("limits: [", "problem.yaml"),
        (&format!("a0: &a0 x\n{bomb}"), "problem.yaml"),
        ("limits:\n  memory: lots", "`limits/memory` must be a number"),
        ("validation: custom", "there is none in output_validators/"),
        ("validator_flags: sloppy", "no flag `sloppy`"),
    ];
    for (metadata, message) in mistakes {
        small_package(metadata).refuses("judge p", message);
    }
}

#[test]
fn a_validator_may_bring_its_own_scripts() {
    let sandbox = small_package("validation: custom");
    sandbox.write(
        "p/output_validators/v/build",
        "#!/bin/sh\nprintf '#!/bin/sh\\ngrep -q sample && exit 42; exit 43' > run",
    );
    assert_eq!(sandbox.verdicts("judge p", 1), "AC WA");
    assert_eq!(sandbox.files("p/output_validators"), ["v/build"]);
}

#[test]
fn a_groups_flags_stay_with_its_cases_after_an_import() {
    let sandbox = Sandbox::workspace();
    sandbox
        .write("p/problem.yaml", "")
        .write("p/.timelimit", "5")
        .write("p/data/sample/1.in", "1")
        .write("p/data/sample/1.ans", "2");
    sandbox
        .write("p/data/sample/testdata.yaml", "output_validator_flags: float_tolerance 9")
        .run("import a p")
        .success();
    assert_eq!(sandbox.case("cases/a/new", "3", "4").verdicts("judge a --cmd cat", 1), "WA AC");
}

//! `export`: what goes into a package, and what is refused.

use predicates::str::contains;

use crate::sandbox::{Sandbox, column, lacks};
use crate::subtasks::counts;

/// The answer is twice the input.
pub fn doubles(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/input.shape", "n\n1 <= n <= 9\n")
        .write("p/problem.toml", settings)
        .write("p/main.sh", "read n; echo $((2 * n))")
        .case("p/sample-1", "1\n", "2\n")
        .case("p/큰 수/9", "9 \r\n\r\n", "18");
    sandbox
}

#[test]
fn a_package_has_it_all_and_an_import_of_it_judges_alike() {
    if lacks("g++") {
        return;
    }
    let expected = "[solutions.two]\nexpect = \"WA\"\n[solutions.mixed]\nexpect = \"WA\"\n[solutions.spaced]\nexpect = \"WA\"\n";
    let sandbox = doubles(&format!(
        "title = \"A \\\"B\\\": 100%\"\ntime_limit = 1.5\nmemory_limit = 64\n{expected}"
    ));
    sandbox
        .write("p/two.sh", "echo 2")
        .write("p/mixed.sh", "read n; echo 0; exit $((n / 9))")
        .write("p/spaced.sh", "read n; echo \" $((2 * n))\"")
        .write("p/statement.md", "# Twice\n\n![](a.png) $n \\le 9$, 5%\n")
        .write("p/a.png", "a picture");
    sandbox
        .run("export p -o twice.zip")
        .success()
        .stdout(contains("wrong_answer: spaced.sh, two.sh"));
    sandbox.run("export p -o out/twice").success();
    let files = "data/sample/sample-1.ans data/sample/sample-1.in data/secret/9.ans data/secret/9.in data/testdata.yaml \
        domjudge-problem.ini input.shape input_validators/shape/validate.cpp output_validators/compare/compare.cpp \
        problem.yaml problem_statement/picture-1.png problem_statement/problem.en.tex problem_statement/problem.txt \
        submissions/accepted/main.sh submissions/run_time_error/mixed.sh submissions/wrong_answer/spaced.sh \
        submissions/wrong_answer/two.sh";
    assert_eq!(sandbox.files("out/twice").join(" "), files);
    assert_eq!(
        ["in", "ans"].map(|own| sandbox.read(&format!("out/twice/data/secret/9.{own}"))),
        ["9\n", "18\n"]
    );
    assert!(sandbox.read("out/twice/problem.yaml").starts_with("name: \"A \\\"B\\\": 100%\"\n"));
    sandbox.run("judge out/twice --all").success();
    sandbox.refuses("export out/twice -o again", "a package already");

    sandbox.run("import copy twice.zip").success();
    let solutions = "-s p/main.sh -s p/two.sh -s p/mixed.sh -s p/spaced.sh";
    assert_eq!(sandbox.verdicts(&format!("judge copy {solutions}"), 1), "AC AC AC WA WA RE WA WA");
    assert_eq!(sandbox.verdicts(&format!("judge p {solutions}"), 0), "AC AC AC WA WA RE WA WA");
    let copy = &sandbox.json("list copy", 0)["problems"][0];
    assert_eq!(
        (&copy["time_limit_ms"], &copy["memory_limit_kib"]),
        (&1500.0.into(), &65536.into())
    );
}

#[test]
fn subtasks_become_groups_with_the_same_points() {
    if lacks("g++") {
        return;
    }
    let thirds = "[subtasks.thirds]\npoints = 10\nscoring = \"sum\"\ncases = [\"large\", \"small-1\", \"sample-1\"]\n";
    let sandbox =
        counts(&format!("needs = \"small\"\n{thirds}[solutions.short]\nexpect = \"WA\"\n"));
    sandbox.case("p/small-1", "1\n1\n", "1\n").case("p/large/1", "6\n1 1 1 1 1 1\n", "6\n");
    sandbox.run("export p -o out").success().stdout(contains("partially_accepted: short.sh"));
    assert_eq!(
        sandbox.files("out/data/secret/large").join(" "),
        "1.ans 1.in small-1.ans small-1.in testdata.yaml"
    );
    sandbox.run("import copy out").success();
    let points = |problem: &str, code| {
        let solution =
            sandbox.json(&format!("judge {problem} -s p/short.sh"), code)["solutions"][0].take();
        (solution["subtasks"].clone(), solution["max_score"].clone())
    };
    assert_eq!([points("out", 1), points("copy", 1)], [points("p", 0), points("p", 0)]);

    sandbox.write("out/data/secret/small/small-1.in", "6\n1 1 1 1 1 1\n");
    assert_eq!(
        column(&sandbox.json("validate out", 1)["invalid"], "case"),
        "data/secret/small/small-1"
    );
}

#[test]
fn what_cannot_be_carried_over_is_refused_by_name_and_nothing_is_written() {
    let refusals = [
        ("problem.toml", "input_file = \"a.in\"", "`input_file`"),
        (
            "problem.toml",
            "check = \"icpc\"\n[case_flags]\nsample-1 = [\"case_sensitive\"]",
            "`case_flags`",
        ),
        (
            "problem.toml",
            "[subtasks.a]\npoints = 1\ncases = \"sample-1\"",
            "in no subtask: 큰 수/9",
        ),
        (
            "problem.toml",
            "[subtasks.a]\npoints = 1\ncases = \"*\"\ncase_points = { sample-1 = 1 }",
            "`case_points`",
        ),
        ("problem.toml", "[solutions.main]\nexpect = \"CE\"", "main.sh"),
        ("check.sh", "# quitp(0.5)", "partial credit"),
        ("check.sh", "true", "accepts an empty output"),
        ("input.shape", "n\n# Unread: It is odd.\n", "`# Unread`"),
        ("statement.md", "![](https://example.org/a.png)", "https://example.org/a.png"),
        ("3.in", "3\n", "3 has no answer"),
        ("3.out", "6\n", "3"),
        ("sample-1.guessed", "", "sample-1 may be invalid"),
    ];
    for (file, contents, named) in refusals {
        let sandbox = doubles("");
        let run = sandbox.write(&format!("p/{file}"), contents).run("export p -o out").failure();
        let said = [&run.get_output().stdout[..], &run.get_output().stderr].concat();
        assert!(
            String::from_utf8_lossy(&said).contains(named),
            "{contents}: {}",
            said.escape_ascii()
        );
        assert!(
            sandbox.files("").iter().all(|own| own.starts_with("p/") || own.starts_with(".cache"))
        );
    }
}

#[test]
fn an_invalid_case_or_a_surprising_verdict_stops_it() {
    let sandbox = doubles("");
    sandbox
        .write("p/other.sh", "echo 2")
        .run("export p -o out")
        .code(1)
        .stdout(contains("other.sh gets WA on 큰 수/9"));
    sandbox.case("p/big", "10\n", "20\n");
    for format in ["icpc", "flat"] {
        assert_eq!(
            column(
                &sandbox.json(&format!("export p -o out --format {format}"), 1)["invalid"],
                "case"
            ),
            "big"
        );
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn pairs_are_numbered_and_nothing_is_replaced() {
    let sandbox = doubles("tolerance = 1e-6");
    sandbox.case("p/1", "2\n", "4\n").write("mine.zip", "mine").write("mine/notes", "mine");
    sandbox.run("export p -o out --format flat").success().stderr(contains("tolerance 1e-6"));
    assert_eq!(sandbox.files("out").join(" "), "1.in 1.out 2.in 2.out 3.in 3.out");
    assert_eq!(
        ["1.in", "2.in", "3.in", "3.out"].map(|file| sandbox.read(&format!("out/{file}"))),
        ["1\n", "2\n", "9\n", "18\n"]
    );
    for taken in ["out", "mine", "mine.zip", "p", "p/main.sh", "mine/notes/"] {
        sandbox.refuses(&format!("export p -o {taken} --format flat"), "already exists");
    }
    sandbox.refuses("export p -o p/deep/out --format flat", "would count twice");
    sandbox.refuses("export p -o none/../p/out --format flat", "`..`");
    sandbox.write("lone/7.sh", "cat").case("lone/cases/7/1", "1\n", "1\n");
    sandbox.refuses("export lone/7.sh -o lone/cases/7/out --format flat", "would count twice");
    assert_eq!([sandbox.read("mine.zip"), sandbox.read("mine/notes")], ["mine", "mine"]);
}

//! Subtasks, partial credit, heuristic problems, scoring packages, growth and a class.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::sandbox::{Sandbox, column, lacks};

const SUBTASKS: &str = "[subtasks.small]\npoints = 30\ncases = \"small-*\"\n[subtasks.large]\npoints = 70\ncases = [\"large-*\"]\nscoring = \"sum\"\nneeds = \"small\"\n";

fn contest() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, value) in
        [("small-1", "1"), ("small-2", "2"), ("large-1", "3"), ("large-2", "4"), ("sample", "5")]
    {
        sandbox.case(&format!("p/{name}"), value, value);
    }
    sandbox.write("p/problem.toml", SUBTASKS);
    sandbox
}

#[test]
fn subtasks_are_all_or_nothing_or_summed_and_may_need_another() {
    let sandbox = contest();
    let points = |source: &str, flags: &str, code| {
        sandbox.write("a.sh", source).json(&format!("judge p -s a.sh {flags}"), code)["solutions"]
            [0]["score"]
            .take()
    };
    assert_eq!(
        [points("cat", "", 0), points("tr 4 0", "", 1), points("tr 2 0", "", 1)],
        [100.0, 65.0, 0.0]
    );
    assert_eq!(points("cat", "--case small-1", 0), 0.0);
    sandbox.run("judge p -s a.sh --case small-1").stdout(contains("not all cases were judged"));
    sandbox
        .case("p/stray", "9", "9")
        .run("judge p -s a.sh")
        .success()
        .stderr(contains("1 case in no subtask, and so worth no points: stray"))
        .stdout(contains("100 of 100 points: large 70, small 30"));
    sandbox
        .write("p/problem.toml", SUBTASKS.replace("needs = \"small\"", "needs = \"smal\""))
        .refuses("judge p -s a.sh", "did you mean `small`?");
    sandbox
        .write("p/problem.toml", SUBTASKS.replace("= 30", "= 30\nneeds = \"large\""))
        .refuses("judge p -s a.sh", "needs itself");
}

#[test]
fn partial_credit_stays_wa_and_carries_its_score() {
    let sandbox = contest();
    let halves = [
        ("testlib", "echo 'points 0.5' >&2; exit 7"),
        ("testlib", "echo 'partially correct (50)' >&2; exit 50"),
        ("cms", "echo 0.5"),
        ("kattis", "echo 0.5 > \"$3score_multiplier.txt\"; exit 42"),
    ];
    sandbox.write("p/problem.toml", SUBTASKS.replace("needs = \"small\"", ""));
    for (protocol, checker) in halves {
        let report = sandbox
            .write("p/check.sh", checker)
            .json(&format!("judge p --cmd cat --protocol {protocol}"), 1);
        assert_eq!(
            [&report["results"][0]["verdict"], &report["results"][0]["score"]],
            [&json!("WA"), &json!(0.5)],
            "{checker}"
        );
        assert_eq!(
            report["solutions"][0]["subtasks"],
            json!({"small": 0.0, "large": 35.0}),
            "{checker}"
        );
    }
}

#[test]
fn full_marks_are_accepted_however_a_checker_words_them() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", "").write("problem.toml", "[subtasks.all]\npoints = 30\ncases = \"*\"");
    sandbox.write("check.sh", "cat \"$2\" >&2; exit 7");
    for (of_the_answer, said, verdict) in [
        ("points 30", "points 30", "AC"),
        ("points 30", "points 29", "WA"),
        ("points 30", "points 1", "WA"),
        ("points 1", "points 1.0", "AC"),
        ("points 100", "points 50", "WA"),
        ("points 100", "points 100", "AC"),
        ("points 0.5", "points 0.5", "WA"),
        ("", "partially correct (100)", "AC"),
    ] {
        sandbox.write("1.out", of_the_answer).write("a.sh", format!("echo '{said}'"));
        assert_eq!(
            sandbox.verdicts("judge . -s a.sh", i32::from(verdict == "WA")),
            verdict,
            "{said}"
        );
    }
}

#[test]
fn atcoders_scorers_are_called_their_way_and_heard_to_the_end() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", "7").write("problem.toml", "objective = \"max\"");
    let usage = "[ $# = 2 ] || { echo \"Usage: $0 <input> <output>\" >&2; exit 0; }";
    let talk = "echo 'Score = 1'; seq 9000; echo \"Score = $(cat \"$2\")\"; seq 9000";
    for stream in [1, 2] {
        sandbox.write("check.sh", format!("{usage}; {{ {talk}; }} >&{stream}"));
        for flags in ["", "--protocol atcoder"] {
            let report = sandbox.json(&format!("judge . --cmd cat --cmd 'echo 0' {flags}"), 1);
            assert_eq!(column(&report["results"], "verdict"), "AC WA");
            assert_eq!(report["results"][0]["score"], 7.0);
        }
    }
    assert_eq!(sandbox.verdicts("judge . --cmd 'echo NaN'", 2), "JE");
    sandbox.write("talk.sh", "{ echo 'Score = 1'; seq 9000; echo 'Score = 5'; seq 9000; } >&2");
    std::fs::remove_file(sandbox.path("check.sh")).unwrap();
    assert_eq!(
        sandbox.json("judge . --cmd true --interactor talk.sh", 0)["results"][0]["score"],
        5.0
    );
}

#[test]
fn a_heuristic_problem_ranks_by_relative_score() {
    let sandbox = Sandbox::new();
    for number in 1..=6 {
        sandbox.write(&format!("{number}.in"), format!("{number}00"));
    }
    sandbox
        .write("check.sh", "echo \"Score = $(cat \"$2\")\"")
        .write("problem.toml", "objective = \"min\"");
    sandbox.write("bad.sh", "read n; echo $((n * 7 / 2))").write("good.sh", "cat");
    sandbox
        .write("alike.sh", "read n; echo $((n + n / 100 % 2 * 2 - 1))")
        .write("illegal.sh", "echo 0");
    let report = sandbox.json("compare .", 1);
    assert_eq!(column(&report["ranking"], "solution"), "good.sh alike.sh bad.sh illegal.sh");
    assert_eq!(column(&report["ranking"], "rank"), "1 1 3 4");
    assert_eq!(report["ranking"][0]["wins"], json!(["1", "3", "5"]));
    sandbox.run("judge . -s bad.sh").success().stdout(
        contains("350 (28.57%)")
            .and(contains("score 7350"))
            .and(contains("outputs of bad.sh are in")),
    );
    assert!(sandbox.files(".cache").iter().any(|file| file.ends_with("bad.sh/6.out")));
    assert_eq!(
        sandbox.json("compare . -s good.sh -s bad.sh --objective max", 0)["ranking"][0]["solution"],
        "bad.sh"
    );
    assert_eq!(
        sandbox.write("check.sh", "exit 0").verdicts("judge . -s good.sh --case 1", 2),
        "JE"
    );
    sandbox.refuses("judge . -s good.sh --check tokens", "nothing to give the score");
}

fn package(metadata: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("problem.yaml", metadata)
        .write(".timelimit", "5")
        .write("submissions/accepted/a.sh", "cat");
    for (name, value) in
        [("sample/1", "1"), ("secret/a/1", "2"), ("secret/b/1", "3"), ("secret/b/2", "4")]
    {
        sandbox.write(&format!("data/{name}.in"), value).write(&format!("data/{name}.ans"), value);
    }
    sandbox.write("submissions/partially_accepted/b.sh", "tr 4 0");
    sandbox
}

fn scores_of_a_copy(package: &Sandbox) -> String {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("import copy '{}' --lang sh", package.path("").display())).success();
    let report = sandbox.json("judge copy --cmd cat --cmd 'tr 4 0' --cmd 'tr 2 0'", 1);
    column(&report["solutions"], "score")
}

#[test]
fn scoring_packages_are_judged_in_both_formats() {
    let sandbox = package("problem_format_version: 2025-09\ntype: scoring");
    sandbox.write("data/secret/a/test_group.yaml", "max_score: 40").write(
        "data/secret/b/test_group.yaml",
        "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a",
    );
    sandbox.write("submissions/wrong_answer/c.sh", "tr 2 0");
    assert_eq!(scores_of_a_copy(&sandbox), "100.0 70.0 0.0");
    assert_eq!(column(&sandbox.json("judge . --all", 0)["solutions"], "score"), "100.0 70.0 0.0");
    sandbox
        .write("submissions/submissions.yaml", "partially_accepted/b.sh:\n  score: [10, 20]")
        .run("judge . --all")
        .code(1)
        .stdout(contains("from 10 to 20"));
    let giving = |points: u8| {
        sandbox.write(
            "output_validator/v.sh",
            format!("grep -q [34] \"$1\" && echo {points} > \"$3score.txt\"; exit 42"),
        )
    };
    assert_eq!(
        [
            giving(30).verdicts("judge .", 0),
            giving(29).verdicts("judge .", 1),
            giving(31).verdicts("judge .", 2)
        ],
        ["AC AC AC AC", "AC AC WA WA", "AC AC JE JE"]
    );

    let sandbox = package("type: scoring");
    sandbox
        .write(
            "data/testdata.yaml",
            "range: 0 100\ngrader_flags: ignore_sample\non_reject: continue",
        )
        .write("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted");
    for (group, points) in [("a", 40), ("b", 60)] {
        sandbox.write(
            &format!("data/secret/{group}/testdata.yaml"),
            format!(
                "accept_score: {points}\nrange: 0 {points}\ngrader_flags: min\non_reject: break"
            ),
        );
    }
    assert_eq!(column(&sandbox.json("judge . --all", 0)["solutions"], "score"), "100.0 40.0");
    assert_eq!(scores_of_a_copy(&sandbox), "100.0 40.0 60.0");
    sandbox.write("data/secret/b/testdata.yaml", "accept_score: 60\ngrader_flags: avg");
    let elsewhere = Sandbox::new();
    elsewhere
        .run(&format!("import copy '{}' --lang sh", sandbox.path("").display()))
        .code(1)
        .stderr(contains("the group `b`"));
    sandbox
        .write("data/secret/a/testdata.yaml", "accept_score: 1")
        .run("judge .")
        .code(1)
        .stdout(contains("only 61 of 100 points"));
    sandbox
        .write("data/secret/a/testdata.yaml", "grading: custom")
        .refuses("judge .", "a custom grader");
}

#[test]
fn a_multi_pass_validator_gets_its_passes() {
    let sandbox = package("problem_format_version: 2025-09\ntype: multi-pass");
    let validator = "read said; if [ -f \"$3seen\" ]; then [ $said = 9 ] && exit 42; exit 43; fi; touch \"$3seen\"; echo 9 > \"$3nextpass.in\"; exit 42";
    sandbox.write("output_validator/v.sh", validator).write("wrong.sh", "tr 9 8");
    assert_eq!(
        [sandbox.verdicts("judge .", 0), sandbox.verdicts("judge . -s wrong.sh", 1)],
        ["AC AC AC AC", "WA WA WA WA"]
    );
    sandbox
        .write("output_validator/v.sh", "echo 9 > \"$3nextpass.in\"; exit 42")
        .run("judge .")
        .code(2);
}

#[test]
fn a_class_gets_a_row_each_in_a_spreadsheet() {
    let sandbox = contest();
    sandbox
        .write("class/김철수/main.sh", "cat")
        .write("class/=1+1,x.sh", "tr 4 0")
        .write("class/report.docx", "");
    sandbox.run("judge p --solutions class --csv marks.csv --markdown marks.md --junit marks.xml --html marks.html").code(1);
    let marks = sandbox.read("marks.csv");
    let rows = Vec::from_iter(marks.split("\r\n"));
    assert_eq!(
        rows[..2],
        [
            "\u{feff}solution,large,small,total,passed,cases,result,problem",
            "\"'=1+1,x.sh\",35,30,65,4,5,\"4 AC, 1 WA\",p"
        ]
    );
    assert!(
        rows[2].starts_with("report.docx,0,0,0,0,5,")
            && rows[2].contains("no language is known")
            && rows[3].starts_with("김철수,70,30,100,"),
        "{marks}"
    );
    assert!(
        ["md", "html"]
            .iter()
            .all(|format| sandbox.read(&format!("marks.{format}")).contains("65 of 100 points"))
    );
    assert!(sandbox.read("marks.xml").contains("name=\"score\" value=\"65\""));
}

#[test]
fn growth_runs_to_the_constraints_and_checks_that_they_agree() {
    let sandbox = Sandbox::new();
    sandbox
        .write("input.shape", "N\nA[N]\n1 <= N <= 64\n1 <= A <= 9")
        .write("a.sh", "head -n 1")
        .write("b.sh", "awk 'NR == 2 { print NF }'");
    let growth = sandbox.json("compare . --growth --html page.html", 0)["growth"].take();
    assert_eq!(column(&growth, "solution"), "a.sh b.sh");
    assert!(
        column(&growth[1]["points"], "size").ends_with(" 64")
            && growth[1]["at_largest"]["extrapolated"] == false
    );
    assert_eq!(sandbox.read("page.html").matches("<polyline").count(), 4);
    sandbox
        .write("b.sh", "awk 'NR == 2 { print NF % 50 }'")
        .run("compare . --growth")
        .code(1)
        .stderr(contains("b.sh disagrees with a.sh"));
    sandbox.case("large", format!("1\n1{}", " ".repeat(5000)), "1");
    let report = sandbox.json("compare . --growth", 1);
    assert_eq!(column(&report["solutions"], "as_expected"), "false false");
    assert_eq!(report["growth"][0]["stopped"]["verdict"], "DIFF");
    assert_eq!(report["partial"], "--growth judges only 0 of 1 cases");
}

#[test]
fn one_students_file_is_out_of_the_others_reach() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "", "1").write("in/a.py", "import heapq\nprint(1)");
    sandbox.write("in/b.py", "import a").write("in/heapq.py", "print(2)");
    assert_eq!(sandbox.verdicts("judge p --solutions in", 1), "AC RE WA");
}

#[test]
fn what_a_student_should_not_have_handed_in_is_named() {
    let sandbox = Sandbox::new();
    sandbox.case("p/1", "1", "1").write("in/a.zip", "").write("in/b.sh.txt", "cat");
    sandbox.write("in/c/gen.py", "").write("in/c/main.sh", "cat").write("in/d/.hidden", "");
    sandbox.write("in/e/gen.sh", "cat").write("in/e/sol.py", "");
    let report = sandbox.json("judge p --solutions in", 1);
    assert_eq!(column(&report["results"], "verdict"), "CE CE AC CE CE");
    for reason in
        ["a.zip is an archive", "rename it to b.sh", "d is empty", "may be the program of"]
    {
        assert!(report.to_string().contains(reason), "{reason} in {report}");
    }
    sandbox.refuses("judge p --solutions in/a.zip", "unpack it first");
}

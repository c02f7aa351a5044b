//! An imported problem is judged as its source is, or `import` fails and says what it left out.

use predicates::str::contains;
use serde_json::json;

use crate::sandbox::{Sandbox, lacks};

#[test]
fn a_problem_takes_the_rules_that_it_lacks_and_keeps_its_own() {
    let sandbox = Sandbox::new();
    sandbox.case("from/1", "a", "b").write("from/check.sh", "echo 1");
    sandbox.write("from/problem.toml", "protocol = 'cms'\ntime_limit = 3\ntitle = 'Theirs'");
    sandbox.case("old/0", "", "").write("old/problem.toml", "title = 'Mine'");
    sandbox.run("import old from").success().stdout(contains("now sets protocol, time_limit"));
    assert_eq!(sandbox.verdicts("judge old --cmd cat", 0), "AC AC");

    sandbox.case("timed/0", "", "").write("timed/problem.toml", "time-limit = 9");
    sandbox.run("import timed from").code(1).stderr(contains("left out `time_limit`"));
    sandbox.case("checked/0", "", "").write("checked/check.sh", "cmp -s \"$2\" \"$3\"");
    sandbox.run("import checked from").code(1).stderr(contains("left out the checker"));
    assert_eq!(sandbox.verdicts("judge checked --cmd cat", 1), "AC WA");
}

#[test]
fn subtasks_hold_the_same_cases_whatever_those_are_called() {
    let sandbox = Sandbox::new();
    let subtasks = "[subtasks.one]\npoints = 30\ncases = 'one-*'\n[subtasks.two]\npoints = 70\ncases = ['in/*']\nscoring = 'sum'";
    sandbox.write("from/problem.toml", subtasks).case("from/one-1", "1", "1").case(
        "from/one-2",
        "0",
        "0",
    );
    for (name, value) in [("1", "0"), ("2", "5")] {
        sandbox
            .write(&format!("from/in/{name}.txt"), value)
            .write(&format!("from/out/{name}.txt"), value);
    }
    sandbox.case("to/1", "7", "7").case("to/more/2", "8", "8").case("to/one-9", "9", "9");
    sandbox.run("import to from").success().stdout(contains("4 cases added"));
    let settings = sandbox.read("to/problem.toml");
    for (wrong_on, one, two) in [
        (0, 0.0, 35.0),
        (1, 0.0, 70.0),
        (5, 30.0, 35.0),
        (7, 30.0, 70.0),
        (8, 30.0, 70.0),
        (9, 30.0, 70.0),
    ] {
        let report = sandbox.json(&format!("judge to --cmd 'tr {wrong_on} x'"), 1);
        assert_eq!(
            report["solutions"][0]["subtasks"],
            json!({"one": one, "two": two}),
            "{settings}"
        );
    }
    sandbox.run("import to from").success().stdout(contains("0 cases added"));
    assert_eq!(sandbox.read("to/problem.toml"), settings);

    sandbox.case("picky/0", "", "").write("picky/validate.sh", "! grep 5");
    sandbox.run("import picky from").code(1).stderr(contains("`two` would lack the case in/2"));
}

#[test]
fn flags_are_merged_into_a_file_whose_own_bytes_stay() {
    let sandbox = Sandbox::new();
    sandbox.case("from/loose", "1", "2").case("from/tight", "1", "2");
    sandbox.write(
        "from/problem.toml",
        "check = 'icpc'\n[case_flags]\nloose = ['float_tolerance', '1']",
    );
    let own: [&[u8]; 2] = [b"# \xb0\xa1\r\n[case_flags] # mine\r\n", b"0 = ['case_sensitive']"];
    sandbox.case("to/0", "a", "A").write("to/problem.toml", own.concat());
    sandbox.run("import to from").success();
    let added: [&[u8]; 2] = [b"check = \"icpc\"\r\n", b"loose = [\"float_tolerance\", \"1\"]\r\n"];
    let merged = std::fs::read(sandbox.path("to/problem.toml")).unwrap();
    assert_eq!(merged, [added[0], own[0], added[1], own[1]].concat());
    assert_eq!(sandbox.verdicts("judge to --cmd cat", 1), "WA AC WA");
}

#[test]
fn an_import_that_could_not_write_its_subtasks_is_finished_by_the_next() {
    let sandbox = Sandbox::new();
    sandbox
        .case("from/1", "1", "1")
        .write("from/problem.toml", "[subtasks.a]\npoints = 1\ncases = '1'");
    sandbox
        .case("to/0", "0", "0")
        .write("to/problem.toml", "subtasks = { z = { points = 2, cases = '0' } }");
    sandbox.refuses("import to from", "write it as [subtasks]");
    sandbox.run("judge to --cmd cat").code(2);
    sandbox
        .write("to/problem.toml", "[subtasks.z]\npoints = 2\ncases = '0'")
        .run("import to from")
        .success();
    sandbox.run("judge to --cmd cat").success().stdout(contains("3 of 3 points"));
    assert_eq!(sandbox.files("to"), ["0.in", "0.out", "1.in", "1.out", "problem.toml"]);
}

#[test]
fn editors_records_and_guess_marks_come_along() {
    let sandbox = Sandbox::new();
    let record = r#"{"tests":[{"input":"1","output":"2"}],"timeLimit":1500}"#;
    sandbox.write("from/A.sh", "cat").write("from/.cph/.A.sh_0f.prob", record);
    sandbox.case("from/test/x", "3", "3").write("from/test/x.guessed", "guessed");
    sandbox.run("import to from --lang sh").success();
    assert_eq!(sandbox.verdicts("judge to --cmd cat", 1), "WA AC");
    assert!(sandbox.read("to/problem.toml").contains("1.5s"));
    assert!(sandbox.path("to/test/x.guessed").exists());
    sandbox.write("from/.cph/.B.sh_0f.prob", record);
    sandbox.run("import to from").code(1).stdout(contains("its source is missing"));
}

#[test]
fn a_checker_that_cannot_work_alone_fails_the_import() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .case("from/1", "1", "1")
        .write("from/check.py", "import shared")
        .write("from/shared.py", "");
    sandbox
        .run("import to from --lang sh")
        .code(1)
        .stderr(contains("something that the checker needs"));
}

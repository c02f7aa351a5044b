//! Polygon packages.

use predicates::str::contains;
use serde_json::json;

use crate::sandbox::{Sandbox, column};

#[test]
fn a_polygon_package_is_judged_by_its_description() {
    let sandbox = Sandbox::new();
    let program = |tag: &str, more: &str, path: &str| {
        format!("<{tag} {more}><source path=\"{path}\" type=\"sh\"/></{tag}>")
    };
    let assets = [
        program("checker", "", "files/same.sh"),
        program("solution", "tag=\"main\"", "solutions/a.sh"),
        program("solution", "tag=\"wrong-answer\"", "solutions/b.sh"),
    ];
    let testset = "<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count><input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>";
    sandbox.write("problem.xml", format!("<?xml version=\"1.0\"?>\r\n<problem><judging input-file=\"\" output-file=\"\"><testset name=\"tests\">{testset}</testset></judging><assets>{}</assets></problem>", assets.concat()));
    sandbox
        .write("files/same.sh", "grep -qi \"$(cat \"$3\")\" \"$2\"")
        .write("solutions/a.sh", "echo YES")
        .write("solutions/b.sh", "echo no");
    sandbox
        .write("tests/01", "1")
        .write("tests/01.a", "yes")
        .write("statements/example.01", "1")
        .write("statements/example.01.a", "no");
    sandbox.refuses("judge .", "1 of the package's 2 tests lack a file");
    let report = sandbox.write("tests/02", "2").write("tests/02.a", "yes").json("judge . --all", 0);
    assert_eq!(column(&report["results"], "verdict"), "AC AC WA WA");
    assert_eq!(report["solutions"][0]["time_limit_ms"], 1500.0);
    sandbox.refuses("add . --from a.sh", "nothing is written into a problem package");
}

fn testset(name: &str, tests: &[&str], groups: &str) -> String {
    let (count, tests) =
        (tests.len(), String::from_iter(tests.iter().map(|own| format!("<test {own}/>"))));
    format!(
        "<testset name='{name}'><time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>{count}</test-count><input-path-pattern>{name}/%02d</input-path-pattern><answer-path-pattern>{name}/%02d.a</answer-path-pattern><tests>{tests}</tests><groups>{groups}</groups></testset>"
    )
}

/// In `p`. Each test is its own answer, and the checker gives as many points as the output says.
fn package(testsets: &str, values: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    let assets = "<checker type='testlib'><source path='files/c.sh'/></checker><solutions><solution tag='main'><source path='a.sh'/></solution></solutions>";
    sandbox.write("p/problem.xml", format!("<problem><judging run-count='1'>{testsets}</judging><assets>{assets}</assets></problem>"));
    sandbox
        .write("p/a.sh", "cat")
        .write("p/files/c.sh", "echo \"points $(cat \"$2\")\" >&2; exit 7");
    for (value, number) in values.iter().zip(1..) {
        for extension in ["", ".a"] {
            sandbox.write(&format!("p/tests/0{number}{extension}"), format!("{value}\n"));
        }
    }
    sandbox
}

fn amend(sandbox: &Sandbox, old: &str, new: &str) {
    let description = sandbox.read("p/problem.xml");
    assert!(description.contains(old), "{old}");
    sandbox.write("p/problem.xml", description.replacen(old, new, 1));
}

#[test]
fn groups_and_points_are_scored_alike_in_place_and_after_an_import() {
    let tests = [
        "group='s'",
        "group='a' points='10'",
        "group='a' points='20'",
        "group='b' points='30'",
        "group='b' points='40'",
    ];
    let groups = "<group name='s' points-policy='complete-group'/><group name='a' points-policy='each-test'/><group name='b' points='70' points-policy='complete-group'><dependencies><dependency group='s'/></dependencies></group>";
    let sandbox = package(&testset("tests", &tests, groups), &[5, 10, 20, 30, 40]);
    sandbox.run("import copy p --lang sh").success();
    for (change, verdicts, a, b) in [
        ("s/x/x/", "AC AC AC AC AC", 30.0, 70.0),
        ("s/20/1/", "AC AC WA AC AC", 11.0, 70.0),
        ("s/40/39/", "AC AC AC AC WA", 30.0, 0.0),
        ("s/5/4/", "WA AC AC AC AC", 30.0, 0.0),
        ("s/5/0/", "WA AC AC AC AC", 30.0, 0.0),
    ] {
        for problem in ["p", "copy"] {
            let code = i32::from(verdicts.contains("WA"));
            let report = sandbox.json(&format!("judge {problem} --cmd 'sed {change}'"), code);
            assert_eq!(column(&report["results"], "verdict"), verdicts, "{problem} {change}");
            assert_eq!(report["solutions"][0]["subtasks"], json!({"s": 0.0, "a": a, "b": b}));
        }
    }
}

#[test]
fn a_checkers_points_may_be_a_percentage() {
    let group = "<group name='a' points='40' points-policy='complete-group'/>";
    let sandbox = package(&testset("tests", &["group='a' points='20'"; 2], group), &[100, 50]);
    amend(&sandbox, "<judging", "<judging treat-points-from-checker-as-percent='true'");
    assert_eq!(sandbox.verdicts("judge p", 1), "AC WA");
    sandbox.run("judge p").stdout(contains("20 of 40 points"));
}

#[test]
fn every_testset_is_judged_or_named() {
    let sandbox =
        package(&(testset("pre", &[""], "") + &testset("tests", &["points='9'"], "")), &[9]);
    sandbox.write("p/pre/01", "0").write("p/pre/01.a", "9");
    assert_eq!(sandbox.verdicts("judge p", 1), "AC WA");
    amend(&sandbox, "5000", "1000");
    assert_eq!(column(&sandbox.json("judge p", 2)["skipped"], "case"), "pre/01");
}

#[test]
fn what_could_change_a_verdict_is_refused_by_name() {
    let grader = "<files><resources><file path='files/g.cpp'><assets><asset name='solution'/></assets></file></resources></files><judging";
    for (old, new, named) in [
        ("<judging", grader, "the grader files/g.cpp"),
        ("<solutions>", "<scorer/><solutions>", "<scorer>"),
        ("'testlib'", "'ejudge'", "a checker of type `ejudge`"),
        ("run-count='1'", "run-count='2'", "run-twice"),
        ("<tests>", "<stack-limit>1</stack-limit><tests>", "<stack-limit>"),
        ("<test ", "<test time-limit='1' ", "`time-limit`"),
        (
            "<assets>",
            "<properties><property name='output-only' value='true'/></properties><assets>",
            "`output-only`",
        ),
        ("<tests>", "<tests><test/>", "it lists 2 tests, and counts 1"),
    ] {
        let sandbox = package(&testset("tests", &["points='9'"], ""), &[9]);
        amend(&sandbox, old, new);
        sandbox.refuses("judge p", named);
        sandbox.refuses("import copy p --lang sh", named);
    }
}

//! Cases that other tools have stored, read where they lie.

use predicates::str::contains;

use crate::homes::judged;
use crate::sandbox::{Sandbox, column};

#[test]
fn editors_keep_cases_by_the_sources_name() {
    let sandbox = Sandbox::new();
    let record = r#"{"name":"A","tests":[{"id":1,"input":"1\r\n","output":"1"},{"id":2,"input":"","output":""}],"timeLimit":1500,"memoryLimit":64,"srcPath":"/moved/A.sh"}"#;
    sandbox.write("A.sh", "cat").write(".cph/.A.sh_0f.prob", record);
    sandbox.write("B.sh", "echo b").write("B_input0.txt", "1").write("B_output0.txt", "b");
    sandbox.write("C.sh", "echo c").write("C_1.in", "1").write("C_1.ans", "c");
    assert_eq!(judged(&sandbox, "judge .", 0), "A cph-1, B B_input0, C C_1");
    assert_eq!(sandbox.json("judge A.sh", 0)["solutions"][0]["time_limit_ms"], 1500.0);
    sandbox.pipe("add A.sh --from A.sh", "1").code(2).stderr(contains("`cph-1` already has"));
    sandbox
        .pipe("add A.sh cph-1 --force --from A.sh", "3")
        .code(2)
        .stderr(contains("another tool"));
    sandbox.pipe("add A.sh --from A.sh", "2").success();
    assert_eq!(judged(&sandbox, "judge A.sh", 0), "A cph-1, A 1");
    assert_eq!(sandbox.read(".cph/.A.sh_0f.prob"), record);
    sandbox.write(".cph/.A.sh_0f.prob", "{").refuses("judge A.sh", "is damaged");
}

#[test]
fn cargo_compete_has_its_suites_and_its_dependencies() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "lib/Cargo.toml",
            "[package]\nname = \"my-lib\"\nversion = \"0.1.0\"\nedition = \"2021\"",
        )
        .write("lib/src/lib.rs", "pub const X: f64 = 0.5001;");
    let manifest = "[package]\nname = \"abc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[[bin]]\nname = \"abc-a\"\npath = \"src/bin/a.rs\"\n[dependencies]\nmy-lib = { path = \"../lib\" }";
    let source = "fn main() { println!(\"{}\", my_lib::X); }";
    sandbox
        .write("abc/Cargo.toml", manifest)
        .write("abc/src/bin/a.rs", source)
        .write("abc/src/bin/b.rs", "fn main() {}")
        .write("abc/notes/x.rs", source);
    let suite = "---\ntype: Batch\ntimelimit: 3s\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 0.001\n\ncases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.5\n\nextend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    sandbox
        .write("abc/testcases/a.yml", suite)
        .write("abc/testcases/a/in/x.txt", "2")
        .write("abc/testcases/a/out/x.txt", "0.5");
    sandbox.write(
        "abc/testcases/b.yml",
        "type: Batch\nmatch:\n  Checker:\n    cmd: x\ncases: [{in: '1'}]",
    );
    assert_eq!(judged(&sandbox, "judge abc-a", 0), "a sample1, a in/x");
    assert_eq!(column(&sandbox.json("judge .", 2)["skipped"], "problem"), "b");
    sandbox.run("judge abc/src/bin/a.rs -s abc/notes/x.rs").success();
    sandbox
        .write("abc/testcases/a.yml", suite.replace("0.001", "0.00001"))
        .run("judge abc-a")
        .code(1);
}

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

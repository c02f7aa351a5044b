//! `--json` tells a script all that the terminal shows.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column};

const SHAPE: &str = "N\n\n1 <= N <= 100\n";

/// The problem is to print N, and the solution is wrong from 7 on.
fn problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("p/sample", "3\n", "3\n").write("p/brute.sh", "cat");
    sandbox.write("p/main.sh", "read n; echo seen $n >&2; [ $n -lt 7 ] && echo $n || echo 0");
    sandbox
}

fn text_at(path: &Value) -> String {
    std::fs::read_to_string(path.as_str().unwrap()).unwrap()
}

#[test]
fn a_result_has_its_stderr_its_files_and_the_compilers_message() {
    let sandbox = problem();
    sandbox.case("p/wrong", "8\n", "8\n").write("broken.rs", "fn main() { missing }");
    let report = sandbox.json("judge p", 1);
    assert_eq!(column(&report["results"], "stderr"), "seen 3\n seen 8\n");
    let failure = &report["results"][1];
    assert_eq!(
        ["input_path", "expected_path", "output_path"].map(|it| text_at(&failure[it])),
        ["8\n", "8\n", "0\n"]
    );
    assert!(text_at(&report["solutions"][0]["path"]).starts_with("read n"));

    let is_the_message =
        |text: &Value| text.as_str().unwrap().contains("cannot find value `missing`");
    assert!(is_the_message(&sandbox.json("judge p -s broken.rs", 1)["results"][0]["compiler"]));
    assert!(is_the_message(&sandbox.json("stress p -s broken.rs", 1)["not_compiled"]["compiler"]));
}

#[test]
fn a_text_says_when_it_is_cut() {
    let sandbox = problem();
    sandbox.write("p/main.sh", "cat; head -c 20000 /dev/zero | tr '\\0' x >&2");
    assert_eq!(sandbox.json("judge p", 0)["results"][0]["cut"], json!(["stderr"]));
}

#[test]
fn a_counterexample_is_valid_under_a_written_shape_and_doubtful_under_a_guess() {
    let sandbox = problem();
    sandbox.write("fails", "50\n");
    let guessed = sandbox.json("shrink p --input fails", 1);
    assert_eq!(
        (&guessed["shape"]["origin"], &guessed["counterexample"]["validity"]),
        (&json!("guess"), &json!("doubtful"))
    );
    assert!(!guessed["shape"]["guessed"].as_array().unwrap().is_empty());

    sandbox.write("p/input.shape", SHAPE);
    let report = sandbox.json("stress p --seed 5 --save found", 1);
    let found = &report["counterexample"];
    assert_eq!(
        ["input", "expected", "output", "verdict", "validity"]
            .map(|it| found[it].as_str().unwrap()),
        ["7\n", "7\n", "0\n", "WA", "valid"]
    );
    assert_eq!(
        [text_at(&found["path"]), text_at(&report["stored"][0]["input_path"])],
        ["7\n", "7\n"]
    );
    assert_eq!(
        (&report["shape"]["origin"], &report["search"]["seed"]),
        (&json!("written"), &json!(5))
    );

    let report = sandbox.json("stress p -s brute.sh --iterations 9", 0);
    assert_eq!(
        (report.get("counterexample"), &report["search"]["inputs"]),
        (Some(&Value::Null), &json!(9))
    );
}

#[test]
fn list_shape_and_validate_give_data() {
    let sandbox = problem();
    let listed = &sandbox.json("list p", 0)["problems"][0];
    assert_eq!(
        [&listed["name"], &listed["solutions"], &listed["cases"]],
        [&json!("p"), &json!(["brute.sh", "main.sh"]), &json!(["sample"])]
    );
    assert_eq!(listed["path"], sandbox.path("p").to_str().unwrap());

    sandbox.write("p/input.shape", SHAPE);
    assert_eq!(sandbox.json("shape p", 0)["shape"]["text"], SHAPE);
    assert_eq!(sandbox.json("validate p", 0)["invalid"], json!([]));
    sandbox.case("p/large", "101\n", "101\n");
    let invalid = &sandbox.json("validate p", 1)["invalid"];
    assert_eq!([column(invalid, "case"), column(invalid, "line")], ["large", "1"]);
    assert!(column(invalid, "message").contains("101"));
}

#[test]
fn the_commands_that_write_name_their_files() {
    let sandbox = problem();
    sandbox.write("five", "5\n");
    assert!(
        sandbox.json("new q --lang py", 0)["written"][0].as_str().unwrap().ends_with("main.py")
    );
    assert_eq!(column(&sandbox.json("import q p", 0)["stored"], "case"), "sample");
    assert_eq!(
        text_at(&sandbox.json("add q --input five --output five", 0)["stored"][0]["expected_path"]),
        "5\n"
    );
    sandbox.write("r/main.rs", crate::sandbox::printing("3")).case("r/1", "3\n", "3\n");
    assert!(sandbox.json("bundle r", 0)["bundle"].as_str().unwrap().contains("fn main()"));
}

//! The statement as a source of samples, limits and valid inputs.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, lacks};

const PAGE: &str = "# Tallest

Time limit: 3 seconds

Memory limit: 128 MB

Print the largest of $N$ numbers.

## Constraints

- $2 \\le N \\le 50$
- $-9 \\le A_i \\le 9$

## Input

```
N
A_1 A_2 \\ldots A_N
```

## Output

Print the answer.

## Sample Input 1

```
3
4 9 2
```

## Sample Output 1

```
9
```
";
const RIGHT: &str = "read n; read a; printf '%s\\n' $a | sort -n | tail -1";
/// It is wrong where every number is negative.
const WRONG: &str = "read n; read a; printf '%s\\n' 0 $a | sort -n | tail -1";
const STRESS: &str = "stress . --seed 1 --iterations 300";
const PROMISE: &str = "It is guaranteed that the moon is full on every third day.";

fn with_solutions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main.sh", WRONG).write("brute.sh", RIGHT);
    sandbox
}

fn with_a_promise() -> String {
    PAGE.replace("\n\n## Input", &format!("\n- {PROMISE}\n\n## Input"))
}

fn with_output(sentence: &str) -> String {
    PAGE.replace("Print the answer.", sentence)
}

fn found(report: &Value) -> [&Value; 2] {
    ["input", "validity"].map(|field| &report["counterexample"][field])
}

#[test]
fn a_statement_in_the_folder_gives_a_valid_counterexample_and_is_no_case() {
    for name in ["statement.md", "Statement.txt", "problem.md", "README.md"] {
        let sandbox = with_solutions();
        sandbox.write(name, format!("\u{feff}{}", PAGE.replace('\n', "\r\n")));
        let report = sandbox.json(STRESS, 1);
        assert_eq!(found(&report), ["2\n-1 -1\n", "valid"], "{name}");
        assert_eq!(report["shape"]["origin"], "statement");
        sandbox.case("1", "2\n1 2\n", "2\n").run("judge .").success().stderr("");
    }
}

#[test]
fn a_named_statement_stores_nothing_and_lends_its_samples() {
    let sandbox = Sandbox::new();
    sandbox.write("p/main.sh", WRONG).write("p/brute.sh", RIGHT).write("내 문제.md", PAGE);
    let valid = || contains("valid by the statement").and(contains("check the statement").not());
    sandbox.run("stress p --seed 1 --statement '내 문제.md'").code(1).stdout(valid());
    sandbox.pipe("stress p --seed 1 --statement -", PAGE).code(1).stdout(valid());
    sandbox.pipe("validate p --statement -", PAGE).success().stdout(contains("1 case, all valid"));
    assert_eq!(sandbox.files("p").len(), 2);
}

#[test]
fn the_order_is_generator_written_shape_statement_guess() {
    let sandbox = with_solutions();
    let comes_from =
        |source: &str| drop(sandbox.run("generate .").success().stderr(contains(source)));
    sandbox.case("1", "3\n4 9 2\n", "9\n").write("README.md", "# Notes\nMy solutions.");
    comes_from("a guess");
    sandbox.write("statement.md", PAGE);
    comes_from("the statement in statement.md");
    sandbox.write("input.shape", "N\nA[N]\n1 <= N, A <= 9\n");
    comes_from("the written shape");
    sandbox.write("gen.sh", "echo 1; echo 1");
    comes_from("the generator");
}

#[test]
fn an_unread_promise_is_quoted_and_keeps_harden_from_storing() {
    let sandbox = with_solutions();
    sandbox.write("statement.md", with_a_promise());
    let report = sandbox.json(STRESS, 1);
    assert_eq!(report["shape"]["unread"], json!([PROMISE]));
    assert_eq!([found(&report)[1], &report["passed"]], [&json!("doubtful"), &json!(false)]);
    assert_eq!(sandbox.json("shape .", 0)["passed"], true);
    assert!(report["counterexample"]["doubts"].to_string().contains(PROMISE));
    sandbox.run(STRESS).code(1).stdout(contains("go on with").and(contains("--where")));
    sandbox.run("shape .").success().stdout(contains(PROMISE));
    sandbox.refuses("harden . --from brute.sh", "nothing was stored");
    assert!(
        sandbox.files(".").iter().all(|file| !file.ends_with(".in") || file.contains(".cache"))
    );
}

#[test]
fn a_search_goes_past_what_is_only_guessed_and_says_so() {
    let sandbox = with_solutions();
    for (page, is_wrong, broken) in [
        (with_a_promise(), "$(printf '%s\\n' $a | sort -u | wc -l) -lt $n", "A is distinct"),
        (PAGE.replace("N \\le 50", "N"), "$n -gt 5", "N <= 3"),
    ] {
        let wrong = format!("{RIGHT}; [ {is_wrong} ] && echo more; true");
        let report = sandbox.write("statement.md", page).write("main.sh", wrong).json(STRESS, 1);
        assert!(report["counterexample"]["doubts"].to_string().contains(broken), "{report}");
    }
}

#[test]
fn where_narrows_any_shape_for_one_run() {
    let sandbox = with_solutions();
    sandbox.case("1", "3\n4 9 2\n", "9\n").case("2", "2\n-3 2\n", "2\n");
    for (file, text) in [
        ("notes", ""),
        ("statement.md", PAGE),
        ("input.shape", "N\nA[N]\n1 <= N <= 9\n-9 <= A <= 9\n"),
    ] {
        sandbox.write(file, text);
        let report = sandbox.json(&format!("{STRESS} --where 'N >= 3' --where 'A_i != -1'"), 1);
        // A guess may keep an order that the first failure had.
        let smallest = ["3\n-2 -2 -2\n", "3\n-4 -3 -2\n"];
        let allowed = &smallest[..1 + usize::from(file == "notes")];
        assert!(allowed.iter().any(|input| found(&report)[0] == input), "{file}");
        sandbox.refuses("generate . --where 'K >= 3'", "the shape's names are N, A");
    }
    sandbox.run("validate . --where 'N >= 3'").code(1).stdout(contains("2.in"));
}

#[test]
fn a_reading_warns_of_a_users_case_and_never_rejects_it() {
    let sandbox = with_solutions();
    sandbox.write("statement.md", PAGE).pipe("add . mine --from brute.sh", "1\n70\n").success();
    sandbox.run("validate .").success().stderr(contains("mine.in does not keep to the statement"));
    sandbox.run("shape . --write").success();
    sandbox.run("validate .").code(1);
}

#[test]
fn harden_stores_from_a_statement_that_is_wholly_read() {
    let sandbox = Sandbox::new();
    sandbox.write("main.sh", RIGHT).pipe("import . -", PAGE).success();
    sandbox.run("harden . --time 600s").success();
    assert!(sandbox.read("largest-max.in").starts_with("50\n9 9"));
    assert!(sandbox.files(".").iter().all(|file| !file.ends_with(".guessed")));
    sandbox.write("wrong.sh", WRONG).run("judge . -s wrong.sh").code(1);
}

#[test]
fn one_paste_stores_the_samples_the_limits_and_the_statement() {
    let sandbox = Sandbox::new();
    sandbox.write("p/main.sh", RIGHT).pipe("import p -", PAGE).success();
    let stored = ["sample-1.in", "sample-1.out", "statement.txt"]
        .map(|file| sandbox.read(&format!("p/{file}")));
    assert_eq!(stored, ["3\n4 9 2\n", "9\n", PAGE]);
    let problem = &sandbox.json("list p", 0)["problems"][0];
    assert_eq!([&problem["time_limit_ms"], &problem["memory_limit_kib"]], [3000.0, 131072.0]);

    sandbox.pipe("import p -", PAGE).success();
    sandbox
        .pipe("import p -", &with_a_promise())
        .code(1)
        .stderr(contains("statement.txt is another"));
    assert_eq!(sandbox.read("p/statement.txt"), PAGE);
    sandbox.write("copy/main.sh", RIGHT).run("import copy p").success();
    assert_eq!(sandbox.read("copy/statement.txt"), PAGE);
}

#[test]
fn a_tolerance_is_only_of_the_kind_that_is_stated() {
    for (error, verdicts) in
        [("absolute", "WA"), ("relative", "AC"), ("absolute or relative", "AC")]
    {
        let sandbox = Sandbox::new();
        let page =
            with_output(&format!("It is accepted if its {error} error is at most $10^{{-2}}$."));
        sandbox.write("main.sh", "echo 9.05").pipe("import . -", &page).success();
        assert_eq!(sandbox.verdicts("judge .", i32::from(verdicts == "WA")), verdicts, "{error}");
    }
}

#[test]
fn a_stated_tolerance_leaves_integers_exact() {
    let sandbox = Sandbox::new();
    let page = with_output("A relative error of $0.05$ is accepted.").replace("\n9\n", "\n900\n");
    sandbox.write("main.sh", "echo 901").pipe("import . -", &page).success();
    assert_eq!(sandbox.verdicts("judge .", 1), "WA");
}

#[test]
fn several_right_answers_need_a_checker() {
    let sandbox = with_solutions();
    sandbox.write("statement.md", with_output("If there are several answers, print any of them."));
    assert_eq!(found(&sandbox.json(STRESS, 1))[1], "doubtful");
    sandbox.refuses("harden . --from brute.sh", "write a program called `check`");
}

#[test]
fn what_is_no_statement_is_refused_with_the_cause() {
    let sandbox = with_solutions();
    sandbox
        .write("a.md", "Dear diary")
        .write("b.md", vec![b'x'; (8 << 20) + 1])
        .write("c.pdf", b"%PDF\xff\xfe");
    for (file, cause) in
        [("a.md", "no heading"), ("b.md", "over 8MiB"), ("c.pdf", "not UTF-8"), ("d.md", "d.md")]
    {
        sandbox.refuses(&format!("shape . --statement {file}"), cause);
    }
    sandbox.refuses("import new a.md --lang py", "no heading");
    assert!(!sandbox.path("new").exists());
}

/// Answers one request, and returns its URL.
fn serve(status: &'static str, body: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/task", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
    });
    url
}

#[test]
fn a_url_is_fetched_and_a_refusal_says_to_paste() {
    if lacks("curl") {
        return;
    }
    let sandbox = with_solutions();
    let run = |line: String| {
        assert_cmd::Command::from_std(sandbox.command(&line)).env("no_proxy", "*").assert()
    };
    for url in [serve("403 Forbidden", ""), serve("200 OK", "<html><h1>Sign in</h1></html>")] {
        run(format!("shape . --statement {url}")).code(2).stderr(contains("paste it"));
    }
    let url = serve("200 OK", PAGE);
    run(format!("import . {url}")).success();
    assert!(sandbox.read("problem.toml").contains(&url));
    assert_eq!(sandbox.json("shape .", 0)["shape"]["origin"], "statement");
}

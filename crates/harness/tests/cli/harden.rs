use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::sandbox::{Sandbox, column, lacks, lacks_gnu_cpp};

const SHAPE: &str = "N\nA[N]\n1 <= N <= 500\n-10^9 <= A <= 10^9\n";
/// The length of the longest rising run. No input tells `best < run` from `best <= run`.
const RUNS: &str = "input()  # 1 < 2\na = list(map(int, input().split()))\nbest = run = 1\nfor x, y in zip(a, a[1:]):\n    run = run + 1 if x < y else 1\n    if best < run:\n        best = run\nprint(best)\n";
const SUM: &str = "awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i; printf \"%.0f\\n\", s }'";

/// Its solution is a shell script, whose one string gives no mutants.
fn sums() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("sample-1", "3\n1 2 3\n", "6\n").write("input.shape", SHAPE).write("main.sh", SUM);
    sandbox
}

fn harden(sandbox: &Sandbox, flags: &str, code: i32) -> Value {
    sandbox.json(&format!("harden . --time 600s --time-scale 5 {flags}"), code)["hardening"].take()
}

fn inputs(sandbox: &Sandbox) -> Vec<String> {
    let names = sandbox
        .files("")
        .into_iter()
        .filter(|file| file.ends_with(".in") && !file.starts_with('.'));
    names.map(|name| sandbox.read(&name)).collect()
}

#[test]
fn the_new_cases_reach_the_edges_and_a_second_run_adds_none() {
    let sandbox = sums();
    sandbox.write("unanswered.in", "2\r\n40 2");
    let dry = harden(&sandbox, "--dry-run", 0);
    assert_eq!(inputs(&sandbox).len(), 2);
    let report = harden(&sandbox, "", 0);
    assert_eq!(dry["cases"], report["cases"]);
    let names = column(&report["cases"], "name");
    for name in ["edge-n-1", "edge-reversed", "largest-random", "largest-max", "random-mid-1"] {
        assert!(names.contains(name), "{names}");
    }
    assert_eq!(sandbox.read("largest-max.out"), "500000000000\n");
    assert_eq!(
        [sandbox.read("unanswered.in"), sandbox.read("unanswered.out")],
        ["2\r\n40 2", "42\n"]
    );
    sandbox.run("validate .").success();
    sandbox.run("judge .").success();
    sandbox.run("harden . --time 600s").success().stdout(contains("no new case"));
    assert!(!column(&harden(&sandbox, "--seed 2", 0)["cases"], "name").contains("edge"));
}

#[test]
fn cases_that_are_there_count_and_none_is_overwritten() {
    let sandbox = sums();
    sandbox.case("mine", "1\n7\n", "7\n").write("largest-max.out", "stray");
    let names = column(&harden(&sandbox, "", 0)["cases"], "name");
    assert!(!names.contains("edge-n-1") && names.contains("largest-max-2"), "{names}");
    assert_eq!(sandbox.read("largest-max.out"), "stray");
    let sandbox = sums();
    sandbox
        .run("harden . --max-cases 3")
        .success()
        .stdout(contains("of room under --max-cases").and(contains("only main.sh vouches")));
    assert_eq!(inputs(&sandbox).len(), 4);
}

#[test]
fn mutants_and_wrong_solutions_get_cases_and_survivors_are_listed() {
    if lacks("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .case("sample-1", "3\n1 2 3\n", "3\n")
        .write("input.shape", SHAPE)
        .write("main.py", RUNS);
    sandbox.write(
        "five.py",
        RUNS.replace("print(best)", "print(best + (len(a) == 3 and a[0] > a[1]))"),
    );
    sandbox.write("problem.toml", "[solutions.five]\nexpect = \"WA\"\n");
    let report = harden(&sandbox, "--html page.html", 0);
    let strength = |field: &str| report["strength"][field].as_u64().unwrap();
    assert!(strength("rejected_before") < strength("rejected_after"), "{report}");
    assert_eq!(strength("rejected_after"), strength("known_to_differ"));
    assert_eq!(column(&report["survivors"], "after"), "if best <= run:");
    assert!(sandbox.read("page.html").contains("{+&lt;=+}"));
    assert_eq!(sandbox.read("main.py"), RUNS);
    sandbox.run("judge . --all --time-scale 5").success();
}

#[test]
fn mutants_are_built_under_the_standard_that_their_original_needs() {
    let sandbox = Sandbox::new();
    let source = "fn main() {\n  let gen = std::io::read_to_string(std::io::stdin()).unwrap();\n  println!(\"{}\", gen.trim().parse::<u8>().unwrap() > 5);\n}\n";
    sandbox
        .case("1", "9\n", "true\n")
        .write("input.shape", "a\n1 <= a <= 9")
        .write("main.rs", source);
    assert!(harden(&sandbox, "", 0)["strength"]["rejected_after"].as_u64() > Some(0));
}

#[test]
fn cpp_mutants_stay_out_of_the_build_cache() {
    if lacks_gnu_cpp() {
        return;
    }
    let sandbox = Sandbox::new();
    let source = "#include <bits/stdc++.h>\nint main() {\n  long long a, b;\n  std::cin >> a >> b;\n  std::cout << a * b << '\\n';\n}\n";
    sandbox
        .case("1", "2 3\n", "6\n")
        .write("input.shape", "a b\n1 <= a, b <= 10^9")
        .write("main.cpp", source);
    let strength = harden(&sandbox, "", 0)["strength"].take();
    assert_eq!([&strength["rejected_before"], &strength["rejected_after"]], [0, 1]);
    let kept = sandbox.files(".cache");
    assert_eq!(
        ["/program", ".gch"].map(|end| kept.iter().filter(|file| file.ends_with(end)).count()),
        [3, 1],
        "the judged build, the checked one, the warm one, and one header"
    );
}

#[test]
fn a_disagreement_is_shrunk_and_nothing_doubtful_is_stored() {
    let sandbox = sums();
    sandbox.write("brute.sh", SUM).write("main.sh", SUM.replace("s += $i", "s += i == 4 ? 0 : $i"));
    let printed = contains("WA main.sh")
        .and(contains("    4\n    0 0 0 1\n"))
        .and(contains("main.sh and brute.sh disagree"));
    sandbox.run("harden . --time 600s").code(1).stdout(printed);
    assert!(inputs(&sandbox).len() > 1);
    sandbox.run("judge . -s brute.sh").success();
}

#[test]
fn the_trusted_solution_has_to_be_right() {
    let sandbox = sums();
    sandbox.write("main.sh", SUM.replace("s += $i", "if ($i < 0) exit 3; else s += $i"));
    sandbox
        .run("harden . --time 600s")
        .code(1)
        .stdout(contains("RE main.sh").and(contains("    1\n    -1\n")));
    assert!(inputs(&sandbox).iter().all(|input| !input.contains('-')));
    let sandbox = sums();
    sandbox
        .write("main.sh", "echo 5")
        .run("harden .")
        .code(1)
        .stdout(contains("main.sh fails sample-1"));
    assert_eq!(inputs(&sandbox).len(), 1);
}

#[test]
fn a_guess_stores_nothing_and_a_generator_will_do() {
    let sandbox = Sandbox::new();
    sandbox.case("sample-1", "3\n1 2 3\n", "6\n").write("main.sh", SUM);
    sandbox.refuses("harden .", "`judge-harness shape . --write`");
    assert_eq!(inputs(&sandbox).len(), 1);
    sandbox.write("gen.sh", "echo $(($2 * 3 + 1)); echo $(seq $1 $(($1 + $2 * 3)))");
    assert!(column(&harden(&sandbox, "", 0)["cases"], "name").contains("largest-1"));
    assert!(sandbox.read("largest-1.in").starts_with("301\n"));
}

#[test]
fn checkers_are_asked_and_an_interactive_problem_gets_only_inputs() {
    let sandbox = sums();
    sandbox
        .write("check.sh", r#"[ $(($(cat "$2") % 2)) = $(($(cat "$3") % 2)) ]"#)
        .write("other.sh", SUM.replace(", s }", ", s * 3 }"));
    assert_eq!(harden(&sandbox, "", 0)["cases"][0]["vouched_by"][0], "other.sh");
    let sandbox = Sandbox::new();
    sandbox.write("input.shape", "x\n1 <= x <= 99").write("main.sh", "read x; echo $x");
    sandbox.write("interact.sh", r#"cat "$1"; read y; [ $y = $(cat "$1") ]"#);
    harden(&sandbox, "", 0);
    assert!(inputs(&sandbox).contains(&"99\n".into()));
    assert!(sandbox.files("").iter().all(|file| !file.ends_with(".out")));
}

#[test]
fn ctrl_c_keeps_what_there_is() {
    let sandbox = sums();
    let count = sandbox.path("count").display().to_string();
    sandbox.write(
        "main.sh",
        format!("echo >> '{count}'; [ $(wc -l < '{count}') -ne '12' ] || sleep '600'; {SUM}"),
    );
    let mut run = sandbox.spawn("harden . -j 1 --time 600s --time-limit 600s");
    assert!(crate::sandbox::eventually(
        || std::fs::read(&count).is_ok_and(|lines| lines.len() >= 12)
    ));
    assert_eq!(run.interrupt(), Some(130));
    assert!(inputs(&sandbox).len() > 3, "{}", run.log());
}

#[test]
fn a_copy_does_not_vouch_for_its_original() {
    let sandbox = sums();
    let run = sandbox.write("submit.sh", SUM).run("harden . --time 600s --dry-run").success();
    run.stdout(contains("only main.sh vouches").and(contains("no mutant was made")));
}

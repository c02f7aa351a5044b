use predicates::prelude::*;
use predicates::str::contains;

use crate::sandbox::Sandbox;

pub const ARRAY: &str = "N\nA[N]\n\n1 <= N <= 100,000\n1 <= A <= 1000\n";
/// The largest element, and the same without a look at the last of several.
pub const MAX: &str =
    "awk 'NR == 2 { m = $1; for (i = 2; i <= NF; i++) if ($i > m) m = $i; print m }'";
pub const WRONG_MAX: &str =
    "awk 'NR == 2 { m = $1; for (i = 2; i < NF; i++) if ($i > m) m = $i; print m }'";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.case("sample-1", "4\n30 90 20 20\n", "90\n").case(
        "sample-2",
        "5\n70 10 70 15 11\n",
        "70\n",
    );
    sandbox.write("main.sh", WRONG_MAX).write("blog.sh", MAX);
    sandbox
}

fn stdout(run: assert_cmd::assert::Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn the_samples_alone_give_the_smallest_counterexample() {
    let sandbox = sandbox();
    let before = sandbox.files("");
    let said = [
        "guessing the input's shape",
        "A[N]",
        "this has N = 2, and the samples have N ≥ 4; check the statement",
    ];
    let printed = stdout(
        sandbox
            .run("stress . --against blog.sh --seed 1 --iterations 200 --shrink-time 200s")
            .code(1),
    );
    assert!(said.iter().all(|text| printed.contains(text)), "{printed}");
    assert_eq!(
        Vec::from_iter(sandbox.files("").into_iter().filter(|file| !file.starts_with(".cache"))),
        before
    );
    sandbox.run(printed.split_once("store it: judge-harness ").unwrap().1).code(1);
    assert_eq!([sandbox.read("stress-1.in"), sandbox.read("stress-1.out")], ["2\n1 2\n", "2\n"]);
}

#[test]
fn a_guess_is_written_only_when_asked_and_rejects_nothing_until_then() {
    let sandbox = sandbox();
    let guess = stdout(sandbox.run("shape .").success());
    assert!(
        guess.contains("N\nA[N]\n") && guess.contains("4 <= N <= 5") && guess.contains("# Unsure"),
        "{guess}"
    );
    sandbox.refuses("validate .", "a guess rejects nothing");
    sandbox.run("generate . --seed 1").success().stderr(contains("guess"));
    sandbox.run("shape . --write").success();
    assert_eq!(sandbox.read("input.shape"), guess);
    sandbox.run("validate .").success().stdout(contains("2 cases, all valid"));
    sandbox.write("input.shape", ARRAY).refuses("shape . --write", "--force");
    assert_eq!(stdout(sandbox.run("shape .").success()), ARRAY);
    sandbox.run("shape . --write --force").success();
    assert_eq!(sandbox.read("input.shape"), guess);
}

#[test]
fn a_shape_validates_wherever_a_program_does_and_beside_one() {
    let sandbox = sandbox();
    sandbox.write("input.shape", format!("\u{feff}{}", ARRAY.replace('\n', "\r\n")));
    let fault =
        "line 2: A = 1001 (value 2 of the line) breaks `1 <= A <= 1000` (input.shape, line 5)";
    sandbox.pipe("add . --from blog.sh", "2\n1 1001\n").code(2).stderr(contains(fault));
    sandbox.write("validate.sh", "read n; [ $n != 3 ] || { echo not three; exit 1; }");
    sandbox.case("big", "2\n1 1001\n", "1001\n").case("three", "3\n1 1 1\n", "1\n");
    sandbox
        .run("validate .")
        .code(1)
        .stdout(contains(format!("big.in: {fault}")).and(contains("three.in: not three")));
    sandbox.run("judge .").code(1).stdout(contains("the case is at fault").and(contains(fault)));
    for seed in 0..12 {
        assert!(
            !stdout(sandbox.run(&format!("generate . --seed {seed} --size 3")).success())
                .starts_with("3\n")
        );
    }
}

#[test]
fn a_wrong_shape_is_named_and_does_not_stop_judging() {
    let sandbox = sandbox();
    sandbox.write("input.shape", "N\nA[M]\n");
    for command in ["generate .", "validate .", "stress .", "shape ."] {
        sandbox.refuses(command, "input.shape: line 2, column 3: `M` is not in the layout");
    }
    assert_eq!(sandbox.verdicts("judge .", 0), "AC AC");
    sandbox.write("input.shape", ARRAY.replace("1000\n", "80\n"));
    sandbox.refuses(
        "stress . --against blog.sh",
        "input.shape: line 5, column 1: the shape rejects sample-1.in, line 2: A = 90",
    );
}

#[test]
fn a_seed_gives_one_input_and_the_largest_reaches_the_limit() {
    let sandbox = Sandbox::new();
    let generate = |flags: &str| {
        stdout(
            sandbox
                .write("input.shape", ARRAY)
                .run(&format!("generate . {flags}"))
                .success()
                .stderr("this input comes from the written shape input.shape\n"),
        )
    };
    assert_eq!(generate("--seed 7"), generate("--seed 7"));
    assert_ne!(generate("--seed 7"), generate("--seed 8"));
    assert_eq!(generate("--largest").split_whitespace().count(), 100_001);
}

#[test]
fn with_no_reference_it_hunts_for_crashes_up_to_the_largest_input() {
    let sandbox = sandbox();
    sandbox.write("input.shape", ARRAY).write("crash.sh", "read n; [ $n -le 99990 ]");
    let covered = contains("compared nothing")
        .and(contains("N from 1 to 100000"))
        .and(contains("different answers"));
    sandbox.run("stress . --seed 1 --iterations 8 --time-limit 20s").success().stdout(covered);
    sandbox
        .run("stress . -s crash.sh --iterations 8 --shrink-time 1ms")
        .code(1)
        .stdout(contains("RE crash.sh"));
}

#[test]
fn inputs_on_which_the_references_disagree_are_set_aside() {
    let sandbox = sandbox();
    let run = sandbox
        .write("other.sh", WRONG_MAX)
        .run("stress . --against blog.sh --against other.sh --seed 1 --iterations 40");
    run.success().stdout(contains("on which the references disagree"));
}

#[test]
fn a_generator_takes_arguments_and_its_inputs_are_shrunk_by_their_shape() {
    let sandbox = Sandbox::new();
    sandbox.write("main.sh", WRONG_MAX).write("brute.sh", MAX);
    sandbox
        .write("my gen.sh", "[ $1 = -n ] && echo $(($2 + 20)) && echo $(seq $3 $(($3 + $2 + 19)))");
    sandbox.run("stress . --gen \"'my gen.sh' -n {size} {seed}\" --seed 50 --shrink-time 200s --save small").code(1);
    assert_eq!(sandbox.read("small.in"), "2\n1 2\n");
    sandbox.refuses("stress . --gen 'main.sh {n}'", "only {seed} and {size}");
}

#[test]
fn samples_that_no_layout_fits_are_mutated() {
    let sandbox = Sandbox::new();
    sandbox.case("1", "70 80 90\n11\n12 13 14 15 16 17\n18 19\n", "").case(
        "2",
        "21\n22 23 24 25\n26 27\n28 29 30\n31 32\n",
        "",
    );
    sandbox
        .write("main.sh", "true")
        .run("stress . --iterations 5")
        .success()
        .stdout(contains("no layout fits").and(contains("input.shape")));
    Sandbox::new().write("main.sh", "true").refuses("stress .", "add a sample");
}

#[test]
fn lone_carriage_returns_end_a_shapes_lines_and_are_named_in_a_case() {
    let sandbox = sandbox();
    sandbox.write("input.shape", ARRAY.replace('\n', "\r")).run("validate .").success();
    sandbox
        .write("sample-1.in", "1\r5\r")
        .refuses("validate .", "sample-1.in has lines that end in a lone CR");
}

/// 가나다
const CP949: &[u8] = b"\xb0\xa1\xb3\xaa\xb4\xd9\n";

#[test]
fn an_input_in_another_encoding_is_valid_as_bytes_or_refused_for_its_encoding() {
    let sandbox = Sandbox::new();
    let cause = "sample.in: line 1 is in another encoding than UTF-8";
    sandbox.case("sample", CP949, "3\n").write("main.sh", "echo 3").write("brute.sh", "echo 4");
    for command in ["shape .", "generate .", "stress ."] {
        sandbox.refuses(command, cause);
    }
    sandbox.write("input.shape", "S\nS is a word\n").run("validate .").success();
    for rule in ["1 <= |S| <= 3", "|S| = 6", "S in \"가-힣\"", "count \"가\" in S = 1"] {
        sandbox.write("input.shape", format!("S\nS is a word\n{rule}\n"));
        sandbox.refuses("validate .", cause);
    }
    assert_eq!(sandbox.verdicts("judge . -s main.sh", 0), "AC");
    sandbox.write("input.shape", b"S\nS in \"\xb0\xa1\"\n");
    sandbox.refuses("validate .", "UTF-8");
}

#[test]
fn a_generators_bytes_are_stored_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("main.sh", "echo 1").write("brute.sh", "echo 2");
    sandbox.write("gen.sh", r"printf '\260\241\263\252\264\331\n'");
    sandbox.run("stress . --seed 1 --shrink-time 200s --save small").code(1);
    assert_eq!(std::fs::read(sandbox.path("small.in")).unwrap(), CP949);
}

#[test]
fn a_range_is_enforced_and_a_stray_index_is_refused() {
    let sandbox = Sandbox::new();
    let with = |rule: &str| sandbox.write("input.shape", format!("N\nA[N]\nB[N]\n{rule}\n"));
    sandbox.case("sample", "3\n7 1 1\n0 2 3\n", "0\n");
    with("A_i < i (2 <= i <= N)").run("validate .").success();
    with("B_i < i (2 <= i <= N)").run("validate .").code(1);
    with("A_0 = 1").refuses("validate .", "line 4, column 1: positions count from 1");
    with("A_i != B_j").run("validate .").success();
    with("A_i > B_j").run("validate .").failure();
}

//! Subtasks with constraints, and the strict validation.

use predicates::str::contains;

use crate::sandbox::{Sandbox, column};

const SUBTASKS: &str = "[subtasks.small]\npoints = 30\ncases = \"small-*\"\nwhere = [\"N <= 5\"]\n\
    [subtasks.large]\npoints = 70\n";
const COUNT: &str = "read n; echo $n";

/// The answer is N. `short` is right only up to 5.
pub fn counts(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/input.shape", "N\nA[N]\n1 <= N <= 300\n1 <= A <= 9\n")
        .write("p/problem.toml", format!("{SUBTASKS}{settings}"))
        .write("p/main.sh", COUNT)
        .write("p/short.sh", "read n; echo $((n > 5 ? 5 : n))")
        .case("p/sample-1", "2\n1 2\n", "2\n");
    sandbox
}

const SHORT: &str = "[solutions.short]\nexpect = \"WA\"\nearns = [\"small\"]\n";

#[test]
fn a_case_has_to_keep_to_its_subtasks_constraints() {
    let sandbox = counts("");
    sandbox.case("p/large/1", "6\n1 1 1 1 1 1\n", "6\n").case("p/small-1", "1\n1\n", "1\n");
    sandbox.run("validate p").success();
    sandbox.case("p/small-2", "6\n1 1 1 1 1 2\n", "6\n");
    let invalid = &sandbox.json("validate p", 1)["invalid"];
    assert_eq!(column(invalid, "case"), "small-2");
    assert_eq!(column(invalid, "message"), "N = 6 breaks `N <= 5` (subtask small)");

    sandbox
        .run("generate p --subtask small --largest")
        .success()
        .stdout(predicates::str::starts_with("5\n"));
    sandbox
        .run("generate p --subtask large --largest")
        .success()
        .stdout(predicates::str::starts_with("300\n"));
    sandbox.refuses("generate p --subtask tiny", "there are large, small");
    sandbox.write("p/problem.toml", SUBTASKS.replace("N <=", "M <="));
    sandbox.refuses("validate p", "problem.toml: subtasks.small: `M <= 5`");
}

#[test]
fn harden_fills_each_subtask_to_its_own_limits() {
    let sandbox = counts(SHORT);
    let report = sandbox.json("harden p --time 600s --time-scale 5", 0);
    let sizes = |start: &str| {
        let inputs = sandbox
            .files("p")
            .into_iter()
            .filter(|file| file.starts_with(start) && file.ends_with(".in"));
        let size = |file: String| {
            sandbox.read(&format!("p/{file}")).lines().next().unwrap().parse::<u32>().unwrap()
        };
        let sizes = Vec::from_iter(inputs.map(size));
        (sizes.iter().min().copied(), sizes.iter().max().copied())
    };
    assert_eq!([sizes("small-"), sizes("large/")], [(Some(1), Some(5)), (Some(1), Some(300))]);
    let short = &report["hardening"]["earnings"][1];
    assert_eq!(
        (&short["solution"], column(&short["subtasks"], "verdict")),
        (&"short.sh".into(), "WA AC".into())
    );
    assert!(!report["warnings"].to_string().contains("short.sh"), "{report}");
    // `large/small-n9` would match `small-*` too.
    sandbox.run("validate p --strict").success();
    sandbox.run("judge p --all").success().stdout(contains("30 of 100 points"));
}

#[test]
fn a_solution_that_earns_more_than_it_should_is_named() {
    let sandbox = counts(&SHORT.replace("[\"small\"]", "[]"));
    sandbox.write("p/lucky.sh", format!("{COUNT} # but for a slip that no input shows"));
    let lucky = "[solutions.lucky]\nexpect = \"TLE\"\n";
    sandbox.write("p/problem.toml", sandbox.read("p/problem.toml") + lucky);
    let warnings = sandbox.json("harden p --time 20s --max-cases 8", 0)["warnings"].to_string();
    assert!(warnings.contains("short.sh: it earns `small`, which is not expected"), "{warnings}");
    assert!(warnings.contains("lucky.sh: it earns every subtask, though TLE"), "{warnings}");
    sandbox.run("judge p -s short").code(1).stdout(contains("it earns `small`"));
    sandbox.write("p/problem.toml", format!("{SUBTASKS}{}", SHORT.replace("small", "smal")));
    sandbox.refuses("judge p", "there is no subtask `smal`");
}

#[test]
fn harden_refuses_a_subtask_that_no_new_name_is_in() {
    let sandbox = counts("cases = [\"/big\"]\n");
    sandbox.case("p/big", "1\n1\n", "1\n").refuses("harden p", "add \"large/*\" to them");
}

#[test]
fn a_strict_validation_sees_spacing_and_names_the_bounds_that_are_not_reached() {
    let sandbox = counts("");
    sandbox.case("p/small-1", "1\n9\n", "1\n");
    let unreached = sandbox.json("validate p --strict", 0)["unreached"].to_string();
    assert_eq!(unreached, r#"["N = 300; the nearest is 2","in `small`, N = 5; the nearest is 1"]"#);
    let sloppy = ["1\r\n1\r\n", "1\n2", "1\n3 \n", "\u{feff}1\n4\n", "1\n\n5\n", "2\n1  1\n"];
    for (input, number) in sloppy.iter().zip(1..) {
        sandbox.case(&format!("p/large/{number}"), input, "1\n");
    }
    sandbox.run("validate p").success();
    assert_eq!(column(&sandbox.json("validate p --strict", 1)["invalid"], "line"), "1 2 2 1 2 2");
}

//! `harden` on an ICPC package.

use predicates::str::contains;

use crate::sandbox::{Sandbox, lacks};

/// It wants N to be odd, which the statement says in words that are not read; and at most its argument.
const VALIDATOR: &str = "read n; [ $((n % 2)) = 1 ] && [ $n -le ${1:-99} ] && exit 42; exit 43";

fn package(metadata: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let statement = "\\problemname{Twice}\n\\section*{Input}\nThe input is an integer $N$ ($1 \\le N \\le 99$). \
        It is guaranteed that two friends cannot share it evenly.\n\\section*{Output}\nPrint twice that.\n";
    sandbox
        .write("p/problem.yaml", metadata)
        .write("p/problem_statement/problem.en.tex", statement)
        .write("p/input_validators/odd.sh", VALIDATOR)
        .write("p/submissions/accepted/double.sh", "read n; echo $((2 * n))")
        .write("p/submissions/accepted/sum.sh", "read n; echo $((n + n))")
        .write("p/submissions/wrong_answer/most.sh", "read n; echo $((n > 40 ? 0 : 2 * n))")
        .write("p/data/sample/1.in", "3\n")
        .write("p/data/sample/1.ans", "6\n");
    sandbox
}

fn values_in(sandbox: &Sandbox, folder: &str) -> Vec<u32> {
    let inputs = sandbox.files(folder).into_iter().filter(|file| file.ends_with(".in"));
    let value = |file: String| {
        let [input, answer] = [file.clone(), file.replace(".in", ".ans")]
            .map(|file| sandbox.read(&format!("{folder}/{file}")).trim().parse().unwrap());
        assert_eq!(answer, 2 * input);
        input
    };
    inputs.map(value).collect()
}

#[test]
fn its_validators_decide_and_the_cases_go_into_data_secret() {
    let sandbox = package("");
    sandbox.run("judge p --all").code(1);
    sandbox
        .run("harden p --time 600s --max-cases 12")
        .success()
        .stdout(contains("to p/data/secret"));
    let values = values_in(&sandbox, "p/data/secret");
    assert!(values.len() > 5 && values.iter().all(|value| value % 2 == 1), "{values:?}");
    assert_eq!(sandbox.files("p/data/secret").len(), 2 * values.len());
    sandbox.run("judge p --all").success();
    sandbox.refuses("add p", "nothing is written into a problem package");
}

#[test]
fn with_groups_they_go_into_the_largest_and_keep_to_its_arguments() {
    let sandbox = package("type: scoring\n");
    for (group, most, value) in [("small", 9, 5), ("large", 49, 11)] {
        let settings =
            format!("grader_flags: min\naccept_score: 50\ninput_validator_flags: \"{most}\"\n");
        sandbox.write(&format!("p/data/secret/{group}/testdata.yaml"), settings);
        sandbox
            .write(&format!("p/data/secret/{group}/1.in"), format!("{value}\n"))
            .write(&format!("p/data/secret/{group}/1.ans"), format!("{}\n", 2 * value));
    }
    sandbox.run("harden p --time 600s --max-cases 12").success();
    let values = values_in(&sandbox, "p/data/secret/large");
    assert!(values.len() > 5 && values.iter().all(|&value| value <= 49), "{values:?}");
    assert_eq!(values_in(&sandbox, "p/data/secret/small"), [5]);

    sandbox
        .write("p/data/secret/small/1.in", "11\n")
        .run("validate p")
        .code(1)
        .stdout(contains("small/1.in"));
    sandbox.write("p/data/secret/large/testdata.yaml", "accept_score: 5\n");
    sandbox.refuses("harden p", "has points of its own");
}

#[test]
fn nothing_is_stored_unchecked_or_in_dispute() {
    let sandbox = package("");
    sandbox.write("p/input_validators/more.viva", "<n>").refuses("harden p", "shape p --write");
    let all_read = package("");
    all_read
        .write(
            "p/problem_statement/problem.en.tex",
            "\\section*{Input}\nThe input is an integer $N$ ($1 \\le N \\le 99$).\n",
        )
        .write("p/input_validators/more.viva", "<n>")
        .refuses("harden p", "more.viva is of a kind");
    std::fs::remove_file(sandbox.path("p/input_validators/more.viva")).unwrap();
    sandbox.write("p/submissions/accepted/sum.sh", "read n; echo $((n > 40 ? 0 : n + n))");
    sandbox.run("harden p --time 600s").code(1).stdout(contains("disagree"));
    assert!(values_in(&sandbox, "p/data/secret").iter().all(|&value| value <= 40));
}

#[test]
fn a_checktestdata_script_is_asked_through_pyctd() {
    if lacks("python3") {
        return;
    }
    let sandbox = package("");
    let settings = "[checktestdata]\nrun = \"python3 -c 'exit(int(input()) > 50)' {source}\"\n";
    sandbox
        .write(".judge/languages.toml", settings)
        .write("p/input_validators/half.ctd", "INT(1, 50) NEWLINE");
    sandbox.run("validate p").success();
    sandbox.write("p/data/sample/1.in", "51\n").run("validate p").code(1);
}

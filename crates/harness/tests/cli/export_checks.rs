//! The output validators of an exported package rule as the problem does.

use std::fs::File;
use std::process::Command;

use fastrand::Rng;
use judge_check::{Check, TokenRules};

use crate::export::doubles;
use crate::sandbox::{Sandbox, lacks};

#[test]
fn the_comparison_in_cpp_agrees_with_ours() {
    if lacks("g++") {
        return;
    }
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/templates/package/compare.cpp");
    assert!(
        Command::new("g++")
            .arg(source)
            .arg("-o")
            .arg(sandbox.path("compare"))
            .status()
            .unwrap()
            .success()
    );
    let by_tokens = [
        "case_sensitive exact_integers float_tolerance 1e-2",
        "line_change_sensitive float_relative_tolerance 0.5",
        "exact_integers float_absolute_tolerance 1",
    ];
    let by_tokens = by_tokens.map(|flags| {
        (
            flags,
            Check::Tokens(
                TokenRules::from_icpc_flags(&Vec::from_iter(flags.split(' ').map(String::from)))
                    .unwrap(),
            ),
        )
    });
    let pieces = [
        "1", "2", "1.0", "1.001", "1e0", "+1", "0x1", "inf", "a", "A", ".", " ", " ", "\n", "\n",
        "\t", "\r\n", "",
    ];
    for (flags, check) in
        [("lines", Check::Lines), ("strict", Check::Strict)].into_iter().chain(by_tokens)
    {
        let mut verdicts = [0, 0];
        for _ in 0..300 {
            let mut parts =
                Vec::from_iter((0..rng.usize(1..6)).map(|_| *rng.choice(&pieces).unwrap()));
            let answer = parts.concat().replace('\r', "");
            let at = rng.usize(..parts.len());
            parts.splice(at..at + rng.usize(..2), rng.choice(pieces));
            let output = parts.concat();
            sandbox.write("answer", &answer).write("output", &output);
            let mut compare = Command::new(sandbox.path("compare"));
            compare
                .args(["input", "answer", "."])
                .args(flags.split(' '))
                .current_dir(sandbox.path(""));
            let code =
                compare.stdin(File::open(sandbox.path("output")).unwrap()).status().unwrap().code();
            let matches =
                check.compare(&mut answer.as_bytes(), &mut output.as_bytes()).unwrap().is_none();
            assert_eq!(code, Some(if matches { 42 } else { 43 }), "{flags}: {answer:?} {output:?}");
            verdicts[usize::from(matches)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 20), "{flags}: {verdicts:?}");
    }
}

#[test]
fn a_checker_or_an_interactor_of_any_protocol_keeps_its_verdicts() {
    if lacks("g++") {
        return;
    }
    let is_right = |output: &str| format!("read n < \"$1\"; [ \"$(cat {output})\" = $((2 * n)) ]");
    let asks = "cat \"$1\"; read reply";
    let helpers = [
        ("testlib", vec![("check", is_right("\"$2\""))]),
        ("cph", vec![("check", is_right("\"$2\"") + " || exit 5")]),
        ("cms", vec![("check", is_right("\"$3\"") + " && echo 1.0 || echo 0.5")]),
        ("kattis", vec![("check", is_right("-") + " && exit 42; exit 43")]),
        ("testlib", vec![("interact", format!("{asks}; [ \"$reply\" = \"$(cat \"$3\")\" ]"))]),
        (
            "testlib",
            vec![
                ("interact", format!("{asks}; echo \"$reply\" > \"$2\"")),
                ("check", is_right("\"$2\"")),
            ],
        ),
    ];
    for (protocol, programs) in helpers {
        let sandbox =
            doubles(&format!("protocol = \"{protocol}\"\n[solutions.two]\nexpect = \"WA\"\n"));
        sandbox
            .write("p/two.sh", "read n; echo 2")
            .write("p/validate.sh", "read n; [ $n != 5 ]")
            .case("p/큰 수/9", "9\n", "18\n");
        programs.iter().for_each(|(name, text)| _ = sandbox.write(&format!("p/{name}.sh"), text));
        sandbox.run("export p -o out").success();
        assert_eq!(sandbox.verdicts("judge out --all", 0), "AC AC AC WA", "{programs:?}");
        sandbox.write("out/data/sample/sample-1.in", "5\n").run("validate out").code(1);
    }
}

#[test]
fn a_helper_that_says_wrong_and_exits_with_0_accepts_nothing() {
    if lacks("g++") {
        return;
    }
    let checker = |says: &str| {
        format!(
            "read n < \"$1\"; read own < \"$2\"; [ \"$own\" -gt 0 ] || exit 1; [ $own = $((2 * n)) ] || {says}"
        )
    };
    let helpers = [
        ("testlib", "check", checker("echo 'Wrong answer' >&2")),
        ("testlib", "check", checker("echo WA")),
        ("testlib", "check", checker("echo 0")),
        ("cph", "check", checker("echo 오답")),
        (
            "testlib",
            "interact",
            "cat \"$1\"; read reply; [ $reply = $(cat \"$3\") ] || echo ' WA: no' >&2".into(),
        ),
    ];
    for (protocol, name, text) in helpers {
        let sandbox = doubles(&format!("protocol = \"{protocol}\""));
        sandbox.write(&format!("p/{name}.sh"), &text).write("two.sh", "read n; echo 2").case(
            "p/큰 수/9",
            "9\n",
            "18\n",
        );
        sandbox.run("export p -o out").success();
        assert_eq!(
            ["p", "out"].map(|own| sandbox.verdicts(&format!("judge {own} -s two.sh"), 2)),
            ["AC JE", "AC JE"],
            "{text}"
        );
    }
}

#[test]
fn what_an_interactor_writes_for_no_checker_has_to_be_the_answer() {
    if lacks("g++") {
        return;
    }
    let sandbox = doubles("");
    sandbox
        .write("p/interact.sh", "cat \"$1\"; read reply; echo \"$reply \" > \"$2\"")
        .write("blank.sh", "read n; echo")
        .write("two.sh", "read n; echo 2")
        .case("p/큰 수/9", "9\n", "18\n");
    sandbox.run("export p -o out").success();
    assert_eq!(sandbox.verdicts("judge out -s blank.sh -s two.sh", 1), "WA WA AC WA");
}

use super::dialogue::{Ending, of_dialogue};
use super::protocol::{Feedback, Reply, Ruling, ruling};
use super::*;
use crate::model::{Helper, Protocol, samples};

fn run(code: i32, stderr: &str) -> Run {
    Run { exit: Exit::Code(code), stderr: stderr.into(), ..Run::default() }
}

fn ran(run: Run) -> Ran {
    let java = Executable { out_of_memory: Some("OutOfMemoryError".into()), ..Default::default() };
    of_run(run, &java, &samples::rules().limits())
}

fn ruled(protocol: Protocol, reply: Reply) -> Ruling {
    let python = Executable { crashed: Some("Traceback".into()), ..Default::default() };
    ruling(protocol, Helper::Checker, &python, &samples::rules().helper_limits(), reply)
}

#[test]
fn a_limit_comes_before_the_exit_status() {
    let code = |run| match ran(run) {
        Ran::Finished(_) => "finished",
        Ran::Failed(outcome) => outcome.verdict.code(),
    };
    let over = |limit| Run { exceeded: Some(limit), ..run(0, "") };
    assert_eq!(
        [Limit::Cpu, Limit::Wall, Limit::Memory, Limit::Output].map(over).map(code),
        ["TLE", "TLE", "MLE", "OLE"]
    );
    assert_eq!(
        [run(0, "OutOfMemoryError"), run(1, "OutOfMemoryError"), run(1, "")].map(code),
        ["finished", "MLE", "RE"]
    );
}

#[test]
fn each_protocol_accepts_only_full_marks() {
    use Protocol::{Cms, Kattis, Testlib};
    for (protocol, code, stdout, stderr, verdict) in [
        (Testlib, 0, "", "ok 3 numbers", "AC"),
        (Testlib, 0, "", "partially correct (0) half", "WA"),
        (Testlib, 0, "0.5", "", "JE"),
        (Testlib, 1, "", "wrong answer", "WA"),
        (Testlib, 1, "", "Traceback", "JE"),
        (Testlib, 3, "", "FAIL", "JE"),
        (Testlib, 42, "", "", "JE"),
        (Kattis, 42, "", "", "AC"),
        (Kattis, 43, "", "", "WA"),
        (Kattis, 0, "", "", "JE"),
        (Cms, 0, "1.0", "", "AC"),
        (Cms, 0, "0.99", "", "WA"),
        (Cms, 0, "", "", "JE"),
    ] {
        let reply = Reply { run: run(code, stderr), stdout: stdout.into(), ..Reply::default() };
        assert_eq!(
            ruled(protocol, reply).verdict.code(),
            verdict,
            "{protocol:?} {code} {stdout} {stderr}"
        );
    }
    let feedback = Feedback { score_multiplier: "0.5".into(), ..Feedback::default() };
    let half =
        ruled(Kattis, Reply { run: run(42, ""), feedback, ..Reply::default() }).on(run(0, ""));
    assert_eq!((half.verdict, &*half.reason), (Verdict::WrongAnswer, "scored 0.5 of full marks"));
}

#[test]
fn an_interactor_outranks_a_crash_only_if_it_ruled_first() {
    for (solution, interactor, is_unprompted, verdict) in [
        (0, run(0, ""), true, "accepted"),
        (0, run(1, ""), true, "WA"),
        (1, run(0, ""), true, "RE"),
        (1, run(1, ""), true, "WA"),
        (1, run(1, ""), false, "RE"),
        (1, run(1, "Traceback"), true, "JE"),
        (1, run(1, "Traceback"), false, "RE"),
    ] {
        let ending = Ending {
            is_unprompted,
            interactor_crashed: !interactor.stderr.is_empty(),
            ..Ending::default()
        };
        let ruling = ruled(Protocol::Testlib, Reply { run: interactor, ..Reply::default() });
        let decided = of_dialogue(ran(run(solution, "")), ruling, &ending);
        assert_eq!(decided.map_or_else(|outcome| outcome.verdict.code(), |_| "accepted"), verdict);
    }
}

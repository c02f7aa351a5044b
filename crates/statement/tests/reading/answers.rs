//! All that decides a verdict: samples, limits and tolerances.

use judge_statement::ErrorKind::{Absolute, Either, Relative};

use super::*;

fn pasted(top: &str, output: &str, rest: &str) -> Statement {
    Statement::parse(&format!("{top}\nInput\nAn integer.\nOutput\n{output}\n{rest}")).unwrap()
}

fn samples(statement: &Statement) -> Vec<[&str; 2]> {
    statement.samples.iter().map(|own| [&*own.input, &*own.answer]).collect()
}

#[test]
fn a_tolerance_is_never_looser_than_the_text() {
    for (sentence, tolerance, warnings) in [
        (
            "An absolute or relative error of at most $10^{-6}$ is accepted.",
            Some((1e-6, Either)),
            0,
        ),
        ("An absolute error of $10 ^ {-6}$ is accepted.", Some((1e-6, Absolute)), 0),
        ("Its relative error must not exceed 1e-9.", Some((1e-9, Relative)), 0),
        ("절대 오차는 0.001까지 허용한다.", Some((1e-3, Absolute)), 0),
        ("An absolute error of $5 \\times 10^{-7}$ is accepted.", Some((5e-7, Absolute)), 0),
        (
            "An absolute error of $10^{-2}$ or a relative one of $10^{-9}$ will do.",
            Some((1e-9, Either)),
            1,
        ),
        ("A relative error of 0.01% is accepted.", None, 1),
        ("It is guaranteed that an error of $10^{-3}$ does not change the answer.", None, 0),
        ("An absolute error of $10^{-2}$ will not be accepted.", None, 0),
    ] {
        let own = pasted("", sentence, "");
        let read = own.tolerance.map(|error| (error, own.error_kind));
        assert_eq!((read, own.warnings.len()), (tolerance, warnings), "{sentence}");
    }
}

#[test]
fn limits_are_read_as_they_are_meant_or_not_at_all() {
    for (top, milliseconds, mebibytes) in [
        ("Time limit: 1,5 s\nMemory limit: 1,024 MB", Some(1500), Some(1024)),
        ("Time Limit: 1,500 ms / Memory Limit: 1 GB", Some(1500), Some(1024)),
        ("시간 제한\t메모리 제한\t제출\n2 초\t128 MB\t900", Some(2000), Some(128)),
        ("Time limit: Java 5 seconds, others 1 second", Some(1000), None),
        ("Time limit: 1 min 30 s", None, None),
        ("The exam has a time limit of 30 seconds, and a memory limit of 4 GB.", None, None),
    ] {
        let own = pasted(top, "", "");
        assert_eq!(own.time_limit.map(|own| own.as_millis()), milliseconds, "{top}");
        assert_eq!(own.memory_limit.map(|bytes| bytes >> 20), mebibytes, "{top}");
    }
}

#[test]
fn a_pasted_answer_is_whole_or_left_out_with_a_warning() {
    let read = |answer: &str| {
        let rest = format!("Sample Input 1\nCopy\n5\nSample Output 1\nCopy\n{answer}");
        pasted("", "Print `It takes you K moves.` if you can.", &rest)
    };
    assert_eq!(samples(&read("Paste\nCopy\nUndo")), [["5\n", "Paste\nCopy\nUndo\n"]]);
    for (answer, count, warnings) in [
        ("6\n\nThe sum of the two is six.", 1, 0),
        ("6\nThe sum of the two is six.", 1, 1),
        ("Case 1:\nThe least number of moves is 3.", 0, 1),
        ("YES\nIt takes you 3 moves.", 0, 1),
    ] {
        let own = read(answer);
        assert_eq!((own.samples.len(), own.warnings.len()), (count, warnings), "{answer}");
    }
}

#[test]
fn marked_up_samples_are_kept_as_they_are() {
    let html = |rest: &str| format!("<h2>Input</h2><p>An integer.</p>{rest}");
    let table = "<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr>\
        <tr><td><pre>5</pre></td><td><pre>6</pre></td></tr></table>";
    let empty = "<h2>Sample Input</h2><pre>5</pre><h2>Sample Output</h2><pre></pre>";
    let latex = "\\section*{Input}\nAn integer.\n\\section*{Sample Input}\n\\begin{verbatim}\n5\n\\end{verbatim}\n\
        \\section*{Sample Output}\n\\begin{verbatim}\n ~50% ---\n\\end{verbatim}";
    for (page, answer) in [(html(table), "6\n"), (html(empty), ""), (latex.into(), " ~50% ---\n")] {
        assert_eq!(samples(&Statement::parse(&page).unwrap()), [["5\n", answer]], "{page}");
    }
}

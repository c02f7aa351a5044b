use std::time::Duration;

use super::*;
use crate::model::Verdict::{Accepted, CompileError, TimeLimit, WrongAnswer};
use crate::model::event::{Comparison, Ranked};
use crate::model::{
    CaseResult, Expectation, FailureContext, Outcome, Program, Sheet, Verdict, preview, samples,
};

/// The events of judging a solution on three cases, or on as many as there are verdicts.
fn trial(name: &str, expected: Verdict, verdicts: &[Verdict]) -> Vec<Event> {
    let problem = samples::problem("sum", &["sample", "edge", "largest"], &[name]);
    let solution = Program {
        expectation: Expectation::at_least_once(expected),
        ..problem.solutions[0].clone()
    };
    let mut sheet = Sheet::new(&problem, &solution, &problem.cases, problem.rules.limits());
    let mut events = vec![Event::Started(sheet.clone())];
    for (case, &verdict) in problem.cases.iter().zip(verdicts) {
        let mut result = match verdict {
            CompileError => CaseResult::new(
                &problem,
                &solution,
                None,
                Outcome::compile_error(b"a.cpp:1: error"),
            ),
            _ => CaseResult::new(&problem, &solution, Some(&case.name), samples::outcome(verdict)),
        };
        result.context = (verdict == WrongAnswer).then(|| FailureContext {
            input: "edge.in".into(),
            short_input: Some(preview::head(b"1 \x1b[2J", 9)),
            lookalike: None,
            saved_output: None,
            output_bytes: 0,
            rerun: "judge sum --case edge".into(),
            objection: Some("line 1: no number".into()),
            guess_mark: None,
        });
        sheet.results.push(result.clone());
        events.push(Event::Judged(Box::new(result)));
    }
    sheet.unmet = solution.expectation.unmet(&sheet.results);
    events.push(Event::Concluded(sheet));
    events
}

fn mixed_run() -> Vec<Event> {
    let trials = [
        trial("main", Accepted, &[Accepted; 3]),
        trial("greedy", Accepted, &[Accepted, WrongAnswer, Accepted]),
        trial("brute", TimeLimit, &[Accepted, Accepted, TimeLimit]),
        trial("weak", WrongAnswer, &[Accepted; 3]),
        trial("typo", Accepted, &[CompileError]),
        trial("stopped", Accepted, &[Accepted]),
    ];
    trials.into_iter().flatten().collect()
}

fn play(lists_cases: bool, events: Vec<Event>) -> (String, Record) {
    let (mut terminal, mut record, mut lines) =
        (Terminal::new(lists_cases, true), Record::default(), Vec::new());
    for event in events {
        lines.extend(terminal.draw(&event, &record));
        record.absorb(event);
    }
    lines.extend(terminal.summary(&record));
    (lines.iter().map(|line| line.to_string().trim_end().to_string() + "\n").collect(), record)
}

#[test]
fn judging_in_the_terminal() {
    insta::assert_snapshot!(play(true, mixed_run()).0);
}

#[test]
fn comparing_in_the_terminal() {
    let time = Duration::from_millis;
    let ranking = vec![Ranked {
        merit: None,
        solution: "main".into(),
        rank: 1,
        median: time(36),
        spread: time(1),
        ratio: 1.0,
        runs: 10,
        slowest_case: "largest".into(),
        slowest_cpu: time(12),
        memory: 3 << 20,
    }];
    let mut events = mixed_run();
    events.push(Event::Compared(Comparison {
        ranking,
        answers: Vec::new(),
        time_limit: time(2000),
    }));
    insta::assert_snapshot!(play(false, events).0);
}

#[test]
fn the_files_agree_on_what_passed_and_escape_what_they_quote() {
    let (_, record) = play(true, mixed_run());
    let json: serde_json::Value = serde_json::from_str(&json::render(&record)).unwrap();
    let solutions = json["solutions"].as_array().unwrap().iter();
    let passed: Vec<_> =
        solutions.filter(|one| one["as_expected"] == true).map(|one| &one["solution"]).collect();
    assert_eq!(passed, ["main", "brute"]);

    let xml = junit::render(&record);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        ["failures", "skipped"].map(|total| xml.root_element().attribute(total)),
        [Some("3"), None]
    );
    assert_eq!(xml.descendants().filter(|node| node.has_tag_name("skipped")).count(), 2);

    assert_eq!(markdown::render(&record).matches("| ok |").count(), 2);
    let page = html::render(&record);
    assert!(page.contains("the &lt;reason&gt;") && !page.contains('\x1b'));
}

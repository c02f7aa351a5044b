//! Made-up problems and results, for the unit tests of every layer.

use std::time::Duration;

use super::*;

pub fn rules() -> Rules {
    Rules {
        task: Task::Compared,
        scoring: Default::default(),
        passes: 1,
        input_file: None,
        output_file: None,
        check: CheckRule { kind: CheckKind::Lines, tolerance: None },
        protocol: Protocol::Testlib,
        checker_points: None,
        time_limit: TimeLimit::Fixed(Rules::DEFAULT_TIME),
        time_scale: 1.0,
        memory_limit: 512 * units::MIB,
        output_limit: 64 * units::MIB,
        helper_time_limit: Duration::from_secs(10),
        counts_stderr: false,
        validator_success: 0,
        flags: Vec::new(),
        case_flags: Default::default(),
    }
}

/// The first solution is the main one.
pub fn problem(name: &str, cases: &[&str], solutions: &[&str]) -> Problem {
    let solution = |&name: &&str| Program {
        is_default: name == solutions[0],
        ..Program::new(name, Origin::Source(format!("/nowhere/{name}.cpp").into()))
    };
    Problem {
        name: name.into(),
        invocation: "judge-harness",
        target: name.into(),
        dir: format!("/nowhere/{name}").into(),
        cases: cases.iter().map(|&name| Case { name: name.into(), ..Case::default() }).collect(),
        rules: rules(),
        solutions: solutions.iter().map(solution).collect(),
        generator: None,
        shape: None,
        statement: None,
        narrowing: Vec::new(),
        validators: Vec::new(),
        input_flags: Default::default(),
        expectations: Default::default(),
        is_read_only: false,
        is_partial: false,
        other_cases: Vec::new(),
        storage: Storage::in_folder("/nowhere".into()),
        findings: Findings::default(),
    }
}

pub fn outcome(verdict: Verdict) -> Outcome {
    let time = Duration::from_millis(12);
    let usage = Usage { cpu: time, wall: time, memory: 3 * units::MIB };
    let reason = if verdict == Verdict::Accepted { "" } else { "the <reason>" };
    Outcome::new(verdict, reason, Run { usage, ..Run::default() })
}

//! Verdicts, and the evidence for them.

use crate::model::check::Place;
use crate::model::styled::Line;
use crate::model::{preview, units};
use crate::programs::Executable;
use crate::sys::process::{Exit, Limit, Limits, Run, Usage};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

const STDERR_LINES: usize = 12;
/// A backtrace or a sanitizer's report says what went wrong at its start.
const REPORT_LINES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    JudgeError,
    Unchecked,
}

const CODES: [(Verdict, &str); 9] = [
    (Verdict::Accepted, "AC"),
    (Verdict::WrongAnswer, "WA"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::MemoryLimit, "MLE"),
    (Verdict::OutputLimit, "OLE"),
    (Verdict::RuntimeError, "RE"),
    (Verdict::CompileError, "CE"),
    (Verdict::JudgeError, "JE"),
    (Verdict::Unchecked, "UNCHECKED"),
];

impl Verdict {
    pub fn all() -> [Verdict; 9] {
        CODES.map(|(verdict, _)| verdict)
    }

    pub fn code(self) -> &'static str {
        CODES[self as usize].1
    }
}

impl<'de> Deserialize<'de> for Verdict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Verdict, D::Error> {
        let code = String::deserialize(deserializer)?;
        let is_meant = |known: &str| known.eq_ignore_ascii_case(code.trim());
        let known =
            CODES.into_iter().find_map(|(verdict, known)| is_meant(known).then_some(verdict));
        known.ok_or_else(|| {
            D::Error::custom(format!("`{code}` is no verdict; use AC, WA, TLE, MLE, OLE, RE or CE"))
        })
    }
}

/// What a checker or an interactor has decided.
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// Those of the sought messages that stand in its feedback.
    pub matched_messages: Vec<String>,
}

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Why, in a few words; or the checker's message.
    pub reason: String,
    /// Those of the sought messages that stand in the checker's feedback.
    pub matched_messages: Vec<String>,
    pub usage: Usage,
    pub mismatch: Option<Place>,
    /// A diff, a dialogue, a compiler's message or the output itself.
    pub evidence: Vec<Line>,
    /// Its head and tail.
    pub stderr: Vec<u8>,
    /// How the program ended, if by itself.
    pub exit: Option<Exit>,
}

impl Outcome {
    /// Judges the limits, then the exit status. What passes both is `UNCHECKED` so far.
    pub fn of(run: Run, program: &Executable, limits: &Limits) -> Outcome {
        let heap_full = run.exit != Exit::Code(0) && says(&run, &program.out_of_memory);
        let (verdict, reason) = match run.exceeded.or(heap_full.then_some(Limit::Memory)) {
            Some(Limit::Cpu) => {
                (Verdict::TimeLimit, format!("over {} of CPU time", units::time_limit(limits.cpu)))
            }
            Some(Limit::Wall) => (
                Verdict::TimeLimit,
                format!("still running after {}, mostly waiting", units::time_limit(limits.wall)),
            ),
            Some(Limit::Memory) => (
                Verdict::MemoryLimit,
                format!("over {} of memory", units::size_limit(limits.memory)),
            ),
            Some(Limit::Output) => (
                Verdict::OutputLimit,
                format!("over {} of output", units::size_limit(limits.output)),
            ),
            None if run.exit == Exit::Code(0) => (Verdict::Unchecked, String::new()),
            None => (Verdict::RuntimeError, run.exit.to_string()),
        };
        let exit = run.exceeded.is_none().then_some(run.exit);
        Outcome {
            verdict,
            reason,
            matched_messages: Vec::new(),
            usage: run.usage,
            mismatch: None,
            evidence: Vec::new(),
            stderr: run.stderr,
            exit,
        }
    }

    pub fn compile_error(message: &[u8]) -> Outcome {
        Outcome {
            verdict: Verdict::CompileError,
            reason: "does not compile".into(),
            matched_messages: Vec::new(),
            usage: Usage::default(),
            mismatch: None,
            evidence: preview::head(message.trim_ascii_end(), REPORT_LINES),
            stderr: Vec::new(),
            exit: None,
        }
    }

    pub fn ruled(self, Ruling { verdict, message, matched_messages }: Ruling) -> Outcome {
        Outcome { verdict, reason: message, matched_messages, ..self }
    }

    /// The evidence, then the end of stderr.
    pub fn details(&self) -> Vec<Line> {
        let stderr = match self.verdict {
            Verdict::RuntimeError => preview::ends(&self.stderr, REPORT_LINES),
            _ => preview::tail(&self.stderr, STDERR_LINES),
        };
        let stderr = if stderr.is_empty() { stderr } else { preview::section("stderr", &stderr) };
        [self.evidence.clone(), stderr].concat()
    }

    /// For a program that had to work and did not.
    pub fn complaint(&self) -> String {
        let details: String = self.details().iter().map(|line| format!("\n{line}")).collect();
        format!("{}, {}{details}", self.verdict.code(), self.reason)
    }
}

pub fn says(run: &Run, marker: &Option<String>) -> bool {
    marker.as_ref().is_some_and(|marker| String::from_utf8_lossy(&run.stderr).contains(marker))
}

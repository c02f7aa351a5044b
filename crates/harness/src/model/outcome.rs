//! Verdicts, and the evidence for them.

use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Exit, Run, Usage};
use crate::model::check::Place;
use crate::model::preview;
use crate::model::styled::Line;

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

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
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

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Why, in a few words; or the checker's message.
    pub reason: String,
    /// Of the messages that some solution should get from the checker, those that this run got.
    pub matched_messages: Vec<String>,
    pub award: Option<super::score::Award>,
    pub usage: Usage,
    pub mismatch: Option<Place>,
    /// A diff, a dialogue, a compiler's message or the output itself.
    pub evidence: Vec<Line>,
    /// What may have caused a failure, and what to try.
    pub hints: Vec<String>,
    /// Its head and tail. After `CE`, it is the compiler's.
    pub stderr: Vec<u8>,
    /// How the program ended, if by itself.
    pub exit: Option<Exit>,
    /// As in [`Run::output`].
    pub output: PathBuf,
}

impl Outcome {
    pub fn new(verdict: Verdict, reason: impl Into<String>, run: Run) -> Outcome {
        Outcome {
            verdict,
            reason: reason.into(),
            matched_messages: Vec::new(),
            award: None,
            usage: run.usage,
            mismatch: None,
            evidence: Vec::new(),
            hints: Vec::new(),
            exit: run.exceeded.is_none().then_some(run.exit),
            stderr: run.stderr,
            output: run.output,
        }
    }

    pub fn compile_error(message: &[u8]) -> Outcome {
        Outcome {
            evidence: preview::head(message.trim_ascii_end(), REPORT_LINES),
            stderr: message.into(),
            ..Outcome::new(Verdict::CompileError, "does not compile", Run::default())
        }
    }

    /// The evidence, then the end of stderr.
    pub fn details(&self) -> Vec<Line> {
        let stderr = match self.verdict {
            Verdict::CompileError => Vec::new(),
            Verdict::RuntimeError => preview::ends(&self.stderr, REPORT_LINES),
            _ => preview::tail(&self.stderr, STDERR_LINES),
        };
        let stderr = if stderr.is_empty() { stderr } else { preview::section("stderr", &stderr) };
        let hints = self.hints.iter().map(|hint| Line::new(super::styled::Role::Caution, hint));
        [self.evidence.clone(), stderr, hints.collect()].concat()
    }

    /// For a program that had to work and did not.
    pub fn complaint(&self) -> String {
        let details: String = self.details().iter().map(|line| format!("\n{line}")).collect();
        format!("{}, {}{details}", self.verdict.code(), self.reason)
    }
}

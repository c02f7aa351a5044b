//! A verdict, and the evidence for it.

use std::path::PathBuf;

use super::{Exit, Run, Usage, Verdict};
use crate::model::check::Place;
use crate::model::preview;
use crate::model::styled::Line;

const STDERR_LINES: usize = 12;
/// A backtrace or a sanitizer's report says what went wrong at its start.
const REPORT_LINES: usize = 40;

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Why, in a few words; or the checker's message.
    pub reason: String,
    /// Of the messages that some solution should get from the checker, those that this run got.
    pub matched_messages: Vec<String>,
    pub award: Option<super::award::Award>,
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
    /// As in [`Run::counts`].
    pub counts: Vec<u64>,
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
            counts: run.counts,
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

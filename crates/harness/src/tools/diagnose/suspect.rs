//! A line that only failing inputs reach.

use super::Inquiry;
use super::evidence::Evidence;
use crate::model::diagnosis::{Finding, Kind};
use crate::model::{Verdict, units};

/// It is clear-cut only with so many inputs on each side.
const LEAST_FAILED: usize = 10;
const LEAST_PASSED: usize = 50;

impl Inquiry<'_> {
    pub(super) fn suspect(&self, evidence: &Evidence) -> Option<Finding> {
        // A crash has its own line, and what follows an exceeded limit was not counted.
        let warm = self
            .tester
            .solution
            .warm()
            .filter(|_| self.failed.outcome.verdict == Verdict::WrongAnswer)?;
        let counted = || evidence.witnesses.iter().filter(|witness| !witness.counts.is_empty());
        let failed = counted().filter(|witness| witness.has_failed).count();
        let passed = counted().count() - failed;
        let probes =
            (0..warm.probes.count()).filter(|&probe| evidence.reaching(probe) == [failed, 0]);
        let [probe] = Vec::from_iter(probes)[..] else { return None };
        let line =
            warm.probes.line(probe).filter(|_| failed >= LEAST_FAILED && passed >= LEAST_PASSED)?;
        let message = format!(
            "line {line}, or the condition that leads to it, is suspect: all {failed} inputs that fail reach it, and none of the {} that pass",
            units::count(passed, "input")
        );
        Some(Finding::new(Kind::Suspect, Some(line), message))
    }
}

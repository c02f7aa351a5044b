//! In an input of several tests, one that passes alone and fails after another.

use std::io::Write;

use anyhow::Result;

use super::Inquiry;
use crate::judge::verdict::Ran;
use crate::model::diagnosis::{Finding, Kind};
use crate::model::{Run, Verdict};
use crate::sys::{Worker, files};
use crate::tools::inputs::InputFile;

const MOST_TESTS: usize = 60;

impl Inquiry<'_> {
    /// It needs no reference: the outputs of the tests alone, joined, have to be the answer to the whole.
    pub(super) fn state(&self) -> Result<Option<Finding>> {
        let is_explicable =
            self.failed.case.answer.is_some() && self.failed.outcome.verdict != Verdict::TimeLimit;
        let Some((shape, input)) = self.shaped_input().filter(|_| is_explicable) else {
            return Ok(None);
        };
        let Some(count @ 2..=MOST_TESTS) = shape.tests_in(&input) else { return Ok(None) };
        let worker = &mut *self.builder.machine.worker()?;
        worker.cancel = self.until(0.3);
        let mut output_of = |tests: &[usize]| match shape.tests_of(&input, tests) {
            Some(part) => self.output(worker, &part.text),
            None => Ok(None),
        };
        let Some(alone) =
            (0..count).map(|test| output_of(&[test])).collect::<Result<Option<Vec<_>>>>()?
        else {
            return Ok(None);
        };
        let joined = |tests: &[usize]| {
            String::from_iter(
                tests.iter().zip(1..).map(|(&test, number)| renumbered(&alone[test], number)),
            )
        };
        let mut pairs = (1..count)
            .flat_map(|gap| (gap..count).map(move |later| [later - gap, later]))
            .take(2 * MOST_TESTS);
        let mut differs =
            |pair: &[usize; 2]| {
                anyhow::Ok(output_of(pair)?.is_none_or(|both| {
                    !both.split_whitespace().eq(joined(pair).split_whitespace())
                }))
            };
        let pair = pairs
            .find_map(|pair| differs(&pair).map(|differs| differs.then_some(pair)).transpose())
            .transpose()?;
        let Some([earlier, later]) = pair.map(|pair| pair.map(|test| test + 1)) else {
            return Ok(None);
        };

        let output = worker.file("joined");
        files::recreate(&output)?.write_all(joined(&Vec::from_iter(0..count)).as_bytes())?;
        let outcome = self.tester.judge.judge_output(
            worker,
            Run { output, ..Run::default() },
            self.failed.case,
        )?;
        let message = format!(
            "test {later} passes alone, and fails after test {earlier}: something is left over from it"
        );
        Ok((outcome.verdict == Verdict::Accepted).then(|| Finding::new(Kind::State, None, message)))
    }

    /// `None` if the solution does not get to its end.
    fn output(&self, worker: &mut Worker, input: &str) -> Result<Option<String>> {
        let (tester, file) = (self.tester, InputFile::of_text(worker, input)?);
        Ok(
            match tester.judge.run(
                worker,
                &tester.solution,
                &tester.problem.loose_case("", &file.path),
            )? {
                Ran::Finished(run) => {
                    Some(String::from_utf8_lossy(&files::read(&run.output)?).into())
                }
                Ran::Failed(_) => None,
            },
        )
    }
}

/// A test that is run alone calls itself `Case #1`.
fn renumbered(output: &str, number: usize) -> String {
    let start =
        ["Case #1", "Case 1", "#1 ", "Test #1"].into_iter().find(|start| output.starts_with(start));
    start.map_or(output.into(), |start| {
        output.replacen(start, &start.replace('1', &number.to_string()), 1)
    })
}

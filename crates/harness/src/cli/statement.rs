//! Loading a problem together with its statement, for the commands that make or check inputs.

use std::path::Path;

use anyhow::Result;

use super::context::Context;
use super::options::Constraints;
use crate::formats::{Overrides, statement};
use crate::model::{Page, Problem, Rules, units};

impl Context<'_> {
    pub fn load_with_statement(
        &self,
        target: &Path,
        solution: Option<&Path>,
        constraints: &Constraints,
    ) -> Result<Problem> {
        self.with_statement(self.load_for(target, solution)?, solution, constraints)
    }

    /// The statement gives what the problem lacks: samples, limits and a tolerance.
    pub fn with_statement(
        &self,
        mut problem: Problem,
        solution: Option<&Path>,
        constraints: &Constraints,
    ) -> Result<Problem> {
        problem.narrowing = constraints.narrowing.clone();
        let page = match &constraints.statement {
            Some(place) => Some(statement::read(place, self.builder.machine, self.events)?),
            None if problem.shape.is_some() => None,
            None => statement::find(&problem, self.events),
        };
        let Some(page) = page else { return Ok(problem) };
        if self.runs_solutions {
            let overrides =
                Overrides { stated: statement::settings(&page), ..self.options.overrides() };
            let rules = self.load_with(problem.target.as_ref(), solution, &overrides)?.rules;
            self.tell_of_changes(&problem.rules, &rules, &page);
            problem.rules = rules;
        }
        if problem.cases.is_empty() && !page.statement.samples.is_empty() {
            // The folder goes with the machine's other scratch files.
            problem.cases =
                statement::samples_as_cases(&page, &self.builder.machine.scratch_dir()?.keep())?;
            problem.findings.no_cases = None;
        }
        Ok(Problem { statement: Some(page), ..problem })
    }

    fn tell_of_changes(&self, before: &Rules, after: &Rules, page: &Page) {
        let describe = |rules: &Rules| {
            [
                units::time_limit(rules.limits().cpu),
                units::size_limit(rules.memory_limit),
                rules.describe_check(),
            ]
        };
        let changes =
            describe(after).into_iter().zip(describe(before)).filter(|(new, old)| new != old);
        let changes = Vec::from_iter(changes.map(|(new, _)| new));
        if !changes.is_empty() {
            self.events.note(format!(
                "for this run, as {} says: {}",
                page.name,
                changes.join(", ")
            ));
        }
    }
}

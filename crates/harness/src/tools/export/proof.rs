//! Reading a new package back, and trying its own validators.

use std::ops::ControlFlow::Continue;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::formats::{Home, Overrides};
use crate::judge::{Trial, Validator};
use crate::model::{Problem, Program, Sheet, Verdict};
use crate::programs::{Builder, Built};
use crate::sys::Worker;

/// Each input has to pass. One right solution and those with wrong answers have to get their verdicts.
pub fn try_out(home: &Home, builder: &Builder, dir: &Path) -> Result<()> {
    let quiet = &builder.events.only_traces();
    let (package, events) =
        (&Problem { shape: None, ..home.load(dir, &Overrides::default())? }, builder.events);
    events.progress("trying the package".into(), 1.0);
    let builder = &builder.aside(builder.machine, quiet);
    let helpers = Vec::from_iter(package.helpers());
    for (helper, built) in
        helpers.iter().zip(builder.solutions(&helpers, &package.rules.helper_limits())?)
    {
        if let Built::Unavailable(why) = built {
            events.warn(format!(
                "the package is not tried here, since its `{}` cannot be run: {why}",
                helper.name
            ));
            return Ok(());
        }
    }
    let (validator, cases) = (Validator::build(builder, package)?.strict(), &package.cases);
    let task = |worker: &mut Worker, index: usize| validator.objection(worker, &cases[index].input);
    builder.machine.in_order(cases.len(), task, |index, objection| match objection {
        Some(objection) => bail!("its validator rejects {}: {objection}", cases[index].name),
        None => Ok(Continue(())),
    })?;

    let trial = Trial::new(builder, package, &|_, _, _| String::new())?;
    let is_wrong = |solution: &&Program| solution.expectation.required() == [Verdict::WrongAnswer];
    for solution in
        package.default_solutions().take(1).chain(package.solutions.iter().filter(is_wrong))
    {
        let mut sheet = Sheet::new(package, solution, cases, trial.judge.limits);
        trial.fill(
            &mut sheet,
            solution,
            &builder.solution(solution, &trial.judge.limits)?,
            cases,
        )?;
        // A judge may give a language more time, and the times have been tried already.
        if let Some(result) =
            sheet.results.iter().find(|own| !own.expected && own.verdict() != Verdict::TimeLimit)
        {
            bail!(
                "{} gets {} on {}",
                solution.name,
                result.outcome.complaint(),
                result.case.as_deref().unwrap_or("every case")
            );
        }
        let has_timed_out = sheet.failures().any(|result| result.verdict() == Verdict::TimeLimit);
        ensure!(
            sheet.unmet.is_none() || has_timed_out,
            "{}: {}",
            solution.name,
            sheet.unmet.unwrap_or_default()
        );
    }
    Ok(())
}

use anyhow::{Context as _, Result};

use crate::cli::context::Context;
use crate::cli::options::Selection;
use crate::cli::{self, select};
use crate::formats::lookup;
use crate::model::{Event, Status};
use crate::tools::bundle::Submission;

pub fn bundle(context: &Context, arguments: &cli::Bundle) -> Result<Status> {
    let Context { builder, events, .. } = context;
    let problem = context.load_for(&arguments.problem, arguments.solution.as_deref())?;
    let solution = lookup::solution(&problem, arguments.solution.as_deref())?;
    let submission = Submission::of(&solution, builder)?;
    let output = arguments.output.as_deref().filter(|path| *path != "-");
    if let Some(path) = output {
        submission.check_may_replace(path, arguments.force)?;
    }

    let built = builder.solution(&submission.program, &problem.rules.limits())?;
    if arguments.no_judge {
        built.or_blame("the bundle")?;
    } else {
        let solutions = Vec::from_iter(solution.source().map(Into::into));
        let selection =
            Selection { solutions, cases: arguments.cases.clone(), ..Selection::default() };
        let plans = select::plans(vec![problem], &selection, false, events);
        let plan =
            plans.context("the bundle cannot be judged (--no-judge skips that)")?.0.remove(0);
        let sheet =
            context.trial_of(&plan)?.judge_and_report(&submission.program, &built, &plan.cases)?;
        if !sheet.is_as_expected() {
            events.warn("the bundle has not passed every case, so it was not written, and any older file is as it was; --no-judge skips the cases");
            return Ok(sheet.status());
        }
    }

    if let Some(path) = output {
        // It may have been saved while the bundle was judged.
        submission.check_may_replace(path, arguments.force)?;
        submission.write_to(path)?;
    }
    events.emit(Event::Bundled { text: submission.text, written_to: output.map(Into::into) });
    Ok(Status::Passed)
}

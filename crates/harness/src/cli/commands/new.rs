use anyhow::{Result, bail, ensure};

use crate::cli;
use crate::cli::context::Context;
use crate::formats::Settings;
use crate::formats::scaffold::{Naming, Plot};
use crate::model::Status;
use crate::sys::files;
use crate::tools::import;

/// It makes none if one of them cannot be made.
pub fn new(context: &Context, arguments: &cli::New) -> Result<Status> {
    let starter = context.starter(&arguments.language)?;
    let plot = |name: &String| {
        let plot = Plot::new(&context.home, &Naming::of(name), &starter)?;
        let taken = plot.solution(&context.home)?.as_deref().map(files::shown);
        ensure!(
            taken.is_none(),
            "{} already exists; choose another name",
            taken.unwrap_or_default()
        );
        Ok(plot)
    };
    let plots = arguments.problems.iter().map(plot).collect::<Result<Vec<_>>>()?;
    if let Some(place) = &arguments.statement {
        let [plot] = &plots[..] else { bail!("a statement is of one problem; give one name") };
        return import::statement::import(
            &context.home,
            context.builder,
            &plot.target,
            Some(plot),
            place,
        );
    }
    plots.iter().try_for_each(|plot| {
        plot.complete(&context.home, &Settings::default(), None, context.events)
    })?;
    let add = context.command_line(["add", &plots[0].target.to_string_lossy()]);
    context.events.note(format!("next, add a case: {add}"));
    Ok(Status::Passed)
}

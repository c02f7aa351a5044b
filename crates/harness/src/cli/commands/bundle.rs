use super::Status;
use crate::cli;
use crate::cli::session::Session;
use crate::cli::{Selection, select};
use crate::formats::problem::{Origin, Program};
use crate::judge::trial::Trial;
use crate::model::event::Event;
use crate::model::units;
use crate::programs::{Builder, bundle};
use crate::sys::files::{self, Digest};
use crate::sys::text;
use anyhow::{Context, Result, ensure};
use std::path::Path;

const MOST_BYTES: usize = 64_000;
/// Ends every Rust bundle, and tells a file that may be replaced from one that someone wrote.
const LAST_LINE: &str = "// Made by `bundle`. Edit the sources, not this file.\n";

pub fn bundle(session: &Session, arguments: &cli::Bundle) -> Result<Status> {
    let problem = select::load(session, &arguments.problem, &arguments.options)?;
    let original = problem.one_solution(arguments.solution.as_deref())?;
    let source = original
        .source()
        .filter(|path| path.is_file())
        .with_context(|| format!("{} is not one source file", original.name))?;
    let text = match files::extension(source) {
        "rs" => (bundle::bundle(session.workspace.as_ref(), source)? + "\n" + LAST_LINE).into(),
        _ => text::bytes(source)?,
    };
    ensure!(
        text.len() <= MOST_BYTES,
        "the bundle has {} bytes, and judges take {MOST_BYTES}; remove what it does not need",
        text.len()
    );
    let output = arguments.output.as_deref().filter(|path| *path != "-");
    if let Some(path) = output.filter(|_| !arguments.force) {
        ensure!(
            is_replaceable(path, &text),
            "{} exists and is not an earlier bundle; choose another file, or add --force",
            path.display()
        );
    }

    // Alone in a folder, so that it can lean on nothing that a judge would not have.
    let mut digest = Digest::default();
    digest.add(&text);
    let file = session
        .state_dir()?
        .join(format!("bundles/{:016x}", digest.finish() as u64))
        .join(files::name(source));
    files::create_dir(files::parent(&file))?;
    files::replace(&file, &text)?;
    let recipe = Program {
        selector: ["-s".into(), files::shown(&file)],
        ..Program::new(&format!("{} (bundled)", original.name), Origin::Source(file))
    };
    let builder = Builder::new(session, arguments.options.debug)?;
    let built = builder.solution(&recipe, &problem.settings.limits(1.0))?;
    if arguments.no_judge {
        built.or_blame("the bundle")?;
    } else {
        let selection = Selection {
            solutions: vec![source.into()],
            cases: arguments.cases.clone(),
            ..Selection::default()
        };
        let plans = select::plans(
            session,
            std::slice::from_ref(&arguments.problem),
            &selection,
            &arguments.options,
        );
        let plan = plans.context("the bundle cannot be judged (--no-judge skips that)")?.remove(0);
        let status = Trial::new(session, &builder, &problem, &arguments.options)?
            .judge_solution(&recipe, &built, &plan.cases)?
            .status;
        if status != Status::Passed {
            session.warn("the bundle does not pass, so it was not written");
            return Ok(status);
        }
    }
    match output {
        Some(path) => {
            files::replace(path, &text)?;
            session.note(format!("wrote {} ({})", path.display(), units::size(text.len() as u64)));
        }
        None => session.emit(Event::Produced(text)),
    }
    Ok(Status::Passed)
}

fn is_replaceable(path: &Path, new: &[u8]) -> bool {
    !path.is_file()
        || text::bytes(path)
            .is_ok_and(|old| old.is_empty() || old == new || old.ends_with(LAST_LINE.as_bytes()))
}

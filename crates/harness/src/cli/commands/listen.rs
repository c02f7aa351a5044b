use super::{Status, new};
use crate::cli;
use crate::cli::session::Session;
use crate::formats::companion::{self, Payload};
use crate::formats::problem::{Problem, Settings};
use crate::model::names;
use crate::programs::Builder;
use crate::sys::files;
use crate::tools::case_batch::CaseBatch;
use anyhow::Result;
use std::io::Write;

pub fn listen(session: &Session, arguments: &cli::Listen) -> Result<Status> {
    session.workspace()?;
    let listeners = companion::bind(arguments.port)?;
    session.note(format!(
        "listening on {}; click Competitive Companion's button on a problem or a contest",
        listeners[0].local_addr()?
    ));
    let requests = companion::serve(listeners);
    loop {
        match session.cancel().receive(&requests)? {
            Ok(payload) => {
                let received = receive(session, &payload);
                session.cancel().check()?;
                received.unwrap_or_else(|error| {
                    session.warn(format!("could not take in `{}`: {error:#}", payload.name))
                });
            }
            Err(reason) => session.warn(format!("ignored a request: {reason}")),
        }
    }
}

fn receive(session: &Session, payload: &Payload) -> Result<()> {
    let workspace = session.workspace()?;
    let (short, is_exact) = companion::short_name(&payload.url, &payload.name);
    let (known, settings) = (workspace.problems()?, payload.settings());
    let is_another_problem = |name: &str| {
        let is_same = |own: Settings| own.url == settings.url && own.title == settings.title;
        !is_exact
            && known.iter().any(|other| other == name)
            && !Settings::read(&workspace.cases().join(name)).is_ok_and(is_same)
    };
    let name = names::first_free(&short, is_another_problem);
    new::create(session, &name, &settings)?;

    let problem = Problem::load(session, name.as_ref())?;
    let builder = Builder::new(session, false)?;
    let mut batch = CaseBatch::new(session, &builder, &problem)?;
    let inbox = session.scratch_dir()?;
    let [input, answer] = ["input", "answer"].map(|file| inbox.path().join(file));
    for (sample, number) in payload.tests.iter().zip(1..) {
        files::recreate(&input)?.write_all(sample.input.as_bytes())?;
        files::recreate(&answer)?.write_all(sample.output.as_bytes())?;
        batch.take(&format!("sample-{number}"), &input, Some(&answer))?;
    }
    for caveat in payload.caveats() {
        session.warn(format!("{name} {caveat}"));
    }
    session.note(format!(
        "{name}: {}; next: {}",
        batch.summary(),
        session.command_line(["judge", &name])
    ));
    Ok(())
}

//! Making problems of what the Competitive Companion browser extension sends.

mod server;

use std::io::Write;

use anyhow::Result;

use super::case_batch::CaseBatch;
use crate::formats::companion::{self, Payload};
use crate::formats::{Home, Overrides, Settings, scaffold};
use crate::model::{Status, names};
use crate::programs::Builder;
use crate::sys::files;

/// Ends only when it is cancelled. `next_step` is the command to suggest for a problem.
pub fn listen(
    home: &Home,
    builder: &Builder,
    port: Option<u16>,
    next_step: impl Fn(&str) -> String,
) -> Result<Status> {
    let (events, cancel) = (builder.events, &builder.machine.cancel);
    home.workspace()?;
    let listeners = server::bind(port)?;
    events.note(format!(
        "listening on {}; click Competitive Companion's button on a problem or a contest",
        listeners[0].local_addr()?
    ));
    let requests = server::serve(listeners);
    loop {
        match cancel.receive(&requests)? {
            Ok(payload) => {
                let received = receive(home, builder, &payload);
                cancel.check()?;
                match received {
                    Ok((name, summary)) => {
                        events.note(format!("{name}: {summary}; next: {}", next_step(&name)))
                    }
                    Err(error) => {
                        events.warn(format!("could not take in `{}`: {error:#}", payload.name))
                    }
                }
            }
            Err(reason) => events.warn(format!("ignored a request: {reason}")),
        }
    }
}

/// Returns the problem's name, and what became of its samples.
fn receive(home: &Home, builder: &Builder, payload: &Payload) -> Result<(String, String)> {
    let workspace = home.workspace()?;
    let (short, is_exact) = companion::short_name(&payload.url, &payload.name);
    let (known, settings) = (home.problems()?, payload.settings());
    let is_another_problem = |name: &str| {
        let is_same = |own: Settings| own.url == settings.url && own.title == settings.title;
        !is_exact
            && known.iter().any(|other| other == name)
            && !Settings::read(&workspace.cases().join(name)).is_ok_and(is_same)
    };
    let name = names::first_free(&short, is_another_problem);
    scaffold::complete(workspace, &name, &settings, builder.events)?;

    let mut batch = CaseBatch::new(builder, &home.load(name.as_ref(), &Overrides::default())?)?;
    let inbox = builder.machine.scratch_dir()?;
    let [input, answer] = ["input", "answer"].map(|file| inbox.path().join(file));
    for (sample, number) in payload.tests.iter().zip(1..) {
        files::recreate(&input)?.write_all(sample.input.as_bytes())?;
        files::recreate(&answer)?.write_all(sample.output.as_bytes())?;
        batch.take(&format!("sample-{number}"), &input, Some(&answer))?;
    }
    for caveat in payload.caveats() {
        builder.events.warn(format!("{name} {caveat}"));
    }
    Ok((name, batch.summary()))
}

//! Making problems of what the Competitive Companion browser extension sends.

mod server;

use std::io::Write;

use anyhow::Result;

use super::case_batch::CaseBatch;
use crate::formats::companion::{self, Payload};
use crate::formats::scaffold::{Naming, Plot, Starter};
use crate::formats::{Home, Overrides, Settings};
use crate::model::{Status, names};
use crate::programs::Builder;
use crate::sys::files;

/// Ends only when it is cancelled. `next_step` is the command to suggest for a problem.
pub fn listen(
    home: &Home,
    builder: &Builder,
    port: Option<u16>,
    starter: &Starter,
    next_step: impl Fn(&str) -> String,
) -> Result<Status> {
    let (events, cancel) = (builder.events, &builder.machine.cancel);
    Plot::new(home, &Naming::of("any"), starter)?;
    let listeners = server::bind(port)?;
    events.note(format!(
        "listening on {}; click Competitive Companion's button on a problem or a contest",
        listeners[0].local_addr()?
    ));
    let requests = server::serve(listeners);
    loop {
        match cancel.receive(&requests)? {
            Ok(payload) => {
                let received = receive(home, builder, &payload, starter);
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
fn receive(
    home: &Home,
    builder: &Builder,
    payload: &Payload,
    starter: &Starter,
) -> Result<(String, String)> {
    let ((naming, is_exact), settings) =
        (companion::naming(&payload.url, &payload.name), payload.settings());
    let plot_of = |name: &str| {
        let id = naming.id.clone() + name.strip_prefix(&naming.name).unwrap_or_default();
        Plot::new(home, &Naming { name: name.into(), id, ..naming.clone() }, starter)
    };
    // A pattern may leave out what tells two problems apart.
    let is_same = |own: Settings| match is_exact {
        true => {
            own.url.is_none_or(|url| companion::naming(&url, "").0.name == naming.name)
                || home.workspace.is_some()
        }
        false => own.url == settings.url && own.title == settings.title,
    };
    let is_another_problem = |name: &str| {
        plot_of(name)
            .is_ok_and(|plot| plot.exists() && !Settings::read(&plot.dir).map_or(is_exact, is_same))
    };
    let plot = plot_of(&names::first_free(&naming.name, is_another_problem))?;
    plot.complete(home, &settings, None, builder.events)?;

    let name = plot.target.to_string_lossy().into_owned();
    let mut batch = CaseBatch::new(builder, &home.load(&plot.target, &Overrides::default())?)?;
    let inbox = builder.machine.scratch_dir()?;
    let [input, answer] = ["input", "answer"].map(|file| inbox.path().join(file));
    for (sample, number) in payload.tests.iter().zip(1..) {
        files::recreate(&input)?.write_all(sample.input.as_bytes())?;
        files::recreate(&answer)?.write_all(sample.output.as_bytes())?;
        batch.take(&format!("sample-{number}"), &input, Some(&answer))?;
    }
    batch.commit()?;
    for caveat in payload.caveats() {
        builder.events.warn(format!("{name} {caveat}"));
    }
    Ok((name, batch.summary()))
}

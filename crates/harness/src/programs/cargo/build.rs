//! Building solver crates' binaries with Cargo.

use std::env;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::{freshness, rustflags};
use crate::model::event::Event;
use crate::model::{Limits, Run, preview, units};
use crate::programs::builder::Builder;
use crate::programs::built::Built;
use crate::programs::compiler::locate;
use crate::programs::crates::Binary;
use crate::programs::mode::{Mode, ONLINE_JUDGE};
use crate::sys::disk;
use crate::sys::files;
use crate::sys::process::Command;

pub fn build(
    builder: &Builder,
    root: &Path,
    mut wanted: Vec<Binary>,
) -> Result<Vec<(Binary, Built)>> {
    let mut packages: Vec<&str> = wanted.iter().map(|binary| binary.package.as_str()).collect();
    packages.dedup();
    builder.events.emit(Event::Building(packages.join(", ")));
    // Another judge must not rebuild a binary between Cargo's exit and our link to it.
    let _lock = files::lock(&builder.machine.state_dir()?.join("cargo"), &builder.machine.cancel)?;
    let mut results = Vec::new();
    while !wanted.is_empty() {
        let mut batch: Vec<Binary> = Vec::new();
        for binary in std::mem::take(&mut wanted) {
            let fits = batch
                .iter()
                .all(|other| !binary.collides_with(other) && !other.collides_with(&binary));
            if fits { batch.push(binary) } else { wanted.push(binary) }
        }
        let built = build_batch(builder, root, &batch)?;
        results.extend(batch.into_iter().zip(built));
    }
    Ok(results)
}

/// With no subcommand yet.
pub fn command(builder: &Builder, root: &Path) -> Result<Command> {
    let cargo = Command::new([env::var_os("CARGO").unwrap_or("cargo".into())]).in_dir(root);
    // The judge's own packages share their dependencies' builds.
    let state = builder.machine.state_dir()?;
    let shared = root.starts_with(state).then(|| state.join("cargo-target").into());
    Ok(match shared.or(env::var_os("CARGO_TARGET_DIR")) {
        Some(target) => cargo.env("CARGO_TARGET_DIR", std::path::absolute(target)?),
        None => cargo,
    })
}

/// Ours are `release` by other names. With folders of their own, neither we nor the user's
/// `cargo build` replace what the other has built.
fn profile(mode: Mode) -> &'static str {
    match mode {
        Mode::Judged => "online-judge",
        Mode::Checked => "online-judge-checked",
        Mode::Debug => "dev",
    }
}

fn as_on_a_judge(cargo: Command, root: &Path, mode: Mode) -> Command {
    let setting = |key: &str| ["--config".into(), format!("profile.{}.{key}", profile(mode))];
    let checks = (mode == Mode::Checked).then(|| setting("overflow-checks=true"));
    let cargo = cargo.args(setting("inherits='release'")).args(checks.into_iter().flatten());
    rustflags::add(cargo, root, &["--cfg", ONLINE_JUDGE])
}

/// Runs Cargo, and again after cleaning any package that it wrongly took to be up to date.
fn run_cargo(
    builder: &Builder,
    root: &Path,
    cargo: &Command,
    batch: &[Binary],
) -> Result<(Run, Vec<Value>)> {
    let profile = &format!("--profile={}", profile(builder.mode));
    let mut command = cargo.clone().args([
        "build",
        profile,
        "--keep-going",
        "--color=never",
        "--message-format=json",
    ]);
    for Binary { package, name, .. } in batch {
        command = command.args([format!("--package={package}"), format!("--bin={name}")]);
    }
    let stamps = builder.machine.state_dir()?.join("cargo");
    let (mut worker, limits) = (builder.machine.worker()?, Limits::for_compiler(units::DAY));
    let mut tries_left = 3;
    loop {
        let started = SystemTime::now();
        let (run, stdout) = worker.capture(command.clone(), limits)?;
        let lines = stdout.split(|&byte| byte == b'\n');
        let messages: Vec<Value> =
            lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        let stale = freshness::stale_packages(&messages, root, &stamps, started)?;
        builder.events.trace(|| freshness::describe(&messages, &stale));
        tries_left -= 1;
        // A build that follows a cleaning is sound, even where a source is dated in the future.
        if stale.is_empty() || tries_left == 0 {
            return Ok((run, messages));
        }
        let packages = stale.iter().map(|package| format!("--package={package}"));
        let (cleaning, _) =
            worker.capture(cargo.clone().args(["clean", profile]).args(packages), limits)?;
        ensure!(
            cleaning.succeeded(),
            "Cargo's build is out of date; run `cargo clean`:\n{}",
            preview::message(&cleaning.stderr)
        );
    }
}

fn build_batch(builder: &Builder, root: &Path, batch: &[Binary]) -> Result<Vec<Built>> {
    let on_a_judge = |command: Command| {
        if builder.is_debugging() { command } else { command.env(ONLINE_JUDGE, "true") }
    };
    // Cargo may overwrite its own binaries at any time, so they are linked in here.
    let keep_in = builder.machine.scratch_dir()?.keep();
    let (mut cargo, state) = (command(builder, root)?, builder.machine.state_dir()?);
    if builder.mode.is_on_a_judge() {
        cargo = as_on_a_judge(cargo, root, builder.mode);
    }
    let (run, messages) = match locate(on_a_judge(cargo)) {
        Ok(cargo) => run_cargo(builder, root, &cargo, batch)?,
        Err(missing) => return Ok(vec![Built::Unavailable(missing); batch.len()]),
    };

    let errors = |about: &dyn Fn(&Value) -> bool| -> String {
        let errors = messages
            .iter()
            .filter(|message| message["message"]["level"] == "error" && about(message));
        errors.filter_map(|error| error["message"]["rendered"].as_str()).collect()
    };
    builder.follow(|| messages.iter().flat_map(|message| freshness::sources(message, root)));
    let outcome = |binary: &Binary| {
        let is_its = |message: &Value| {
            message["target"]["src_path"].as_str().map(Path::new) == Some(&binary.source)
        };
        if let Some(executable) = messages
            .iter()
            .filter(|message| is_its(message))
            .find_map(|message| message["executable"].as_str())
        {
            let own = || messages.iter().filter(|message| is_its(message));
            if own().any(|message| message["fresh"] == false) && !root.starts_with(state) {
                let warnings = own()
                    .filter(|message| !doubts_our_cfg(message))
                    .filter_map(|message| message["message"]["rendered"].as_str());
                builder.show_warnings(&binary.name, String::from_iter(warnings).as_bytes());
            }
            let kept = keep_in.join(&binary.package).join(files::name(executable.as_ref()));
            files::create_dir(files::parent(&kept))?;
            disk::keep_executable(executable.as_ref(), &kept)?;
            return Ok(Built::plain(on_a_judge(Command::new([kept]))));
        }
        // With no error of its own, it was a library that failed: its own, or one that it shares.
        let in_package = |message: &Value| {
            message["manifest_path"]
                .as_str()
                .is_some_and(|path| binary.source.starts_with(files::parent(path.as_ref())))
        };
        let is_library = |message: &Value| message["target"]["kind"][0] != "bin";
        let candidates = [
            errors(&is_its),
            errors(&|message| is_library(message) && in_package(message)),
            errors(&is_library),
        ];
        match candidates.into_iter().find(|text| !text.is_empty()) {
            Some(text) => Ok(Built::Failed(text.into_bytes())),
            None => {
                bail!("Cargo could not build {}:\n{}", binary.name, preview::message(&run.stderr))
            }
        }
    };
    batch.iter().map(outcome).collect()
}

/// `--check-cfg` would prevent this warning, but the older compilers that judges have do not take it.
fn doubts_our_cfg(message: &Value) -> bool {
    let diagnostic = &message["message"];
    diagnostic["code"]["code"] == "unexpected_cfgs"
        && diagnostic["message"].as_str().is_some_and(|text| text.contains(ONLINE_JUDGE))
}

//! Building solver crates' binaries with Cargo.

use super::{Built, locate};
use crate::event::Event;
use crate::problem::{Origin, Recipe};
use crate::process::{Command, Limits};
use crate::session::Session;
use crate::{files, preview, units};
use anyhow::{Result, bail};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binary {
    package: String,
    name: String,
    source: PathBuf,
}

impl Binary {
    pub fn of(recipe: &Recipe) -> Option<Binary> {
        let Origin::Cargo { package, binary, source } = recipe.origin.clone() else { return None };
        Some(Binary { package, name: binary, source })
    }

    /// Whether building both at once could also build a namesake of this one in the other's
    /// package. The two would be written to the same file.
    fn collides_with(&self, other: &Binary) -> bool {
        let Some(root) = other.source.ancestors().find(|dir| dir.join("Cargo.toml").is_file())
        else {
            return true;
        };
        let bin = root.join("src/bin").join(&self.name);
        let declares = || {
            fs::read_to_string(root.join("Cargo.toml"))
                .is_ok_and(|text| text.contains(&format!("\"{}\"", self.name)))
        };
        self.package != other.package
            && (self.name == other.name
                || bin.exists()
                || bin.with_extension("rs").exists()
                || declares())
    }
}

pub fn build(
    session: &Session,
    mut wanted: Vec<Binary>,
    debug: bool,
    keep_in: &Path,
) -> Result<Vec<(Binary, Built)>> {
    let mut packages: Vec<&str> = wanted.iter().map(|binary| binary.package.as_str()).collect();
    packages.dedup();
    session.emit(Event::Building(packages.join(", ")));
    // Another judge must not rebuild a binary between Cargo's exit and our link to it.
    let _lock = files::lock(&session.state_dir()?.join("cargo"), session.cancel())?;
    let mut results = Vec::new();
    while !wanted.is_empty() {
        let mut batch: Vec<Binary> = Vec::new();
        for binary in std::mem::take(&mut wanted) {
            let fits = batch
                .iter()
                .all(|other| !binary.collides_with(other) && !other.collides_with(&binary));
            if fits { batch.push(binary) } else { wanted.push(binary) }
        }
        let built = build_batch(session, &batch, debug, keep_in)?;
        results.extend(batch.into_iter().zip(built));
    }
    Ok(results)
}

fn build_batch(
    session: &Session,
    batch: &[Binary],
    debug: bool,
    keep_in: &Path,
) -> Result<Vec<Built>> {
    let profile = if debug { "--profile=dev" } else { "--release" };
    let mut command = Command::new([env::var_os("CARGO").unwrap_or("cargo".into())])
        .args(["build", profile, "--keep-going", "--color=never", "--message-format=json"])
        .in_dir(&session.workspace()?.root);
    for Binary { package, name, .. } in batch {
        command = command.args([format!("--package={package}"), format!("--bin={name}")]);
    }
    if let Some(target) = env::var_os("CARGO_TARGET_DIR") {
        command = command.env("CARGO_TARGET_DIR", std::path::absolute(target)?);
    }
    let command = match locate(command) {
        Ok(command) => command,
        Err(missing) => return Ok(vec![Built::Unavailable(missing); batch.len()]),
    };
    let (run, stdout) = session.worker()?.capture(command, Limits::for_compiler(units::DAY))?;
    let messages: Vec<Value> = stdout
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();

    let errors = |about: &dyn Fn(&Value) -> bool| -> String {
        let errors = messages
            .iter()
            .filter(|message| message["message"]["level"] == "error" && about(message));
        errors.filter_map(|error| error["message"]["rendered"].as_str()).collect()
    };
    let outcome = |binary: &Binary| {
        let is_its = |message: &Value| {
            message["target"]["src_path"].as_str().map(Path::new) == Some(&binary.source)
        };
        if let Some(executable) = messages
            .iter()
            .filter(|message| is_its(message))
            .find_map(|message| message["executable"].as_str())
        {
            let kept = keep_in.join(&binary.package).join(&binary.name);
            files::create_dir(files::parent(&kept))?;
            fs::hard_link(executable, &kept).or_else(|_| fs::copy(executable, &kept).map(drop))?;
            return Ok(Built::executable(kept));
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

//! What makes a build able to run warm: the server in `templates/warm` that goes with its language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::attempt::Attempt;
use super::bundle::python_imports;
use super::cache::CachedBuilds;
use super::stamp::Stamp;
use super::{compiler, java};
use crate::model::preview;
use crate::model::probes::Dialect;
use crate::sys::Worker;
use crate::sys::files::{self, Digest};
use crate::sys::process::{CAN_FORK, Command};

pub struct Runtime {
    pub dialect: Dialect,
    /// The object file, the script or the source.
    server: PathBuf,
}

impl Runtime {
    /// An error says why there is none.
    pub fn of(attempt: &Attempt, worker: &mut Worker) -> Result<Runtime> {
        let dialect = Dialect::of(&attempt.language.name).context("its language cannot")?;
        ensure!(CAN_FORK || dialect == Dialect::Java, "this system has no fork");
        let (name, text) = match dialect {
            Dialect::Java => ("Warm.java", include_str!("../../templates/warm/Warm.java")),
            Dialect::Python => ("server.py", include_str!("../../templates/warm/server.py")),
            _ => ("server.c", include_str!("../../templates/warm/server.c")),
        };
        // rustc links with `cc`.
        let tool = if attempt.tool.is_empty() { "cc" } else { attempt.tool };
        let mut key = Digest::default();
        key.add(format!("{text} {}", attempt.identity));
        let builds = CachedBuilds::new(attempt.builder.machine.state_dir()?, key.finish());
        let make = |out: &Path| {
            files::create(&out.join(name), text.as_bytes())?;
            if dialect.is_native() {
                let words = [tool, "-O2", "-fPIC", "-c", "-x", "c", name, "-o", "server.o"];
                let compiled = compiler::run(worker, Command::new(words).in_dir(out))?;
                ensure!(compiled.succeeded, "{tool} says: {}", preview::message(&compiled.message));
            }
            Ok(Some(Stamp::default()))
        };
        let folder = match builds.find(name, attempt.builder.events)? {
            None => builds.add(make)?,
            found => found,
        };
        let file = if dialect.is_native() { "server.o" } else { name };
        Ok(Runtime { dialect, server: folder.context("its server does not compile")?.join(file) })
    }

    pub fn adapt(&self, text: &str) -> String {
        if self.dialect == Dialect::Java { java::for_warm_runs(text) } else { text.into() }
    }

    /// What is added to the compiler's command. A static program forks in half the time.
    pub fn compiler_words(&self, is_static: bool) -> Vec<OsString> {
        let mut server = OsString::new();
        let for_static = match self.dialect {
            Dialect::Python => return Vec::new(),
            // Java's own way to join strings takes milliseconds to set up in each new class.
            Dialect::Java => {
                return vec![self.server.clone().into(), "-XDstringConcat=inline".into()];
            }
            Dialect::Rust => {
                server.push("-Clink-arg=");
                "-Ctarget-feature=+crt-static"
            }
            Dialect::C | Dialect::Cpp => "-static",
        };
        server.push(&self.server);
        [server].into_iter().chain(is_static.then(|| for_static.into())).collect()
    }

    /// The command that starts the server, given the one that runs the build in `out` once.
    pub fn command(&self, mut ordinary: Command, text: &str, out: &Path) -> Command {
        let last = ordinary.words.len() - 1;
        match self.dialect {
            Dialect::Java => {
                ordinary.words.splice(last..last, ["judge_harness.Warm".into(), out.into()]);
                ordinary
            }
            Dialect::Python => {
                ordinary.words.insert(last, self.server.clone().into());
                let imports = python_imports::modules(text, "").unwrap_or_default();
                ordinary.env("JUDGE_IMPORTS", imports.join(" "))
            }
            _ => ordinary,
        }
    }
}

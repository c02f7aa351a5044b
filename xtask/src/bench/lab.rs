//! A scratch folder, and the programs that are measured in it.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use tempfile::TempDir;

use super::measure::spawn;

pub struct Lab {
    dir: TempDir,
    /// The workspace that this was built in.
    pub root: PathBuf,
}

/// A command that reads nothing.
pub fn plain(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    command
}

/// One pass of the bare loop. Returns the CPU seconds that `wait4` reported.
pub fn feed(command: &mut Command, input: &Path) -> Result<f64> {
    Ok(spawn(command.stdin(File::open(input)?), 0)?.cpu_seconds)
}

impl Lab {
    pub fn new() -> Result<Lab> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
        Ok(Lab { dir: tempfile::tempdir()?, root })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        fs::create_dir_all(self.path(name))?;
        Ok(self.path(name))
    }

    /// This very executable, as `cargo xtask` runs it, with its state beside the lab's files.
    pub fn judge(&self, words: &[&str]) -> Result<Command> {
        Ok(self.command(env::current_exe()?, words))
    }

    /// The seconds of a run of [`Lab::judge`] that has to pass.
    pub fn time(&self, words: &[&str]) -> Result<f64> {
        Ok(spawn(&mut self.judge(words)?, 0)?.seconds)
    }

    pub fn command(&self, program: PathBuf, words: &[&str]) -> Command {
        let mut command = plain(program);
        command
            .args(words)
            .current_dir(&self.dir)
            .env("XDG_CACHE_HOME", self.path("cache"))
            .stderr(Stdio::null());
        command
    }

    /// online-judge-tools, if it is installed.
    pub fn oj(&self, folder: &str, solver: &str) -> Option<Command> {
        Some(self.command(
            which::which("oj").ok()?,
            &["test", "--directory", folder, "--command", solver],
        ))
    }

    /// Builds one of `xtask/programs` in the lab, under the same name.
    pub fn compile(&self, name: &str) -> Result<PathBuf> {
        let source = self.root.join(format!("xtask/programs/{name}.rs"));
        spawn(
            plain("rustc").args(["--edition=2021", "-O", "-o"]).arg(self.path(name)).arg(source),
            0,
        )?;
        Ok(self.path(name))
    }

    /// Builds one of the workspace's binaries in release mode.
    pub fn release_build(&self, package: &str, binary: &str) -> Result<PathBuf> {
        let arguments =
            ["build", "--release", "--message-format=json", "--package", package, "--bin", binary];
        let stdout = plain("cargo").args(arguments).current_dir(&self.root).output()?.stdout;
        let messages = serde_json::Deserializer::from_slice(&stdout)
            .into_iter::<serde_json::Value>()
            .flatten();
        let executable =
            messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last();
        executable.ok_or_else(|| anyhow::anyhow!("{binary} does not build"))
    }
}

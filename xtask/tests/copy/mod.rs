//! A throwaway copy of the workspace's solvers and cases.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

pub struct Copy(TempDir);

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

impl Copy {
    pub fn new() -> Copy {
        let copy = Copy(tempfile::tempdir().unwrap());
        fs::create_dir_all(copy.path("crates/solvers"))
            .and(fs::create_dir(copy.path("cases")))
            .unwrap();
        // Only what is shipped: a user's own problems are no business of these tests.
        let problems = ["minesweeper", "bomberman"]
            .into_iter()
            .flat_map(|name| [format!("cases/{name}"), format!("crates/solvers/{name}")]);
        for part in problems.chain(["crates/kit".into()]) {
            Command::new("cp")
                .arg("-R")
                .arg(root().join(&part))
                .arg(copy.path(&part))
                .assert()
                .success();
        }
        // Without the other members and the tests' dependencies, Cargo needs no registry.
        let manifest = fs::read_to_string(root().join("Cargo.toml")).unwrap();
        let settings = manifest.split("[profile").next().unwrap();
        let members = settings.lines().find(|line| line.starts_with("members")).unwrap();
        let manifest = settings.replace(members, r#"members = ["crates/kit", "crates/solvers/*"]"#);
        fs::write(copy.path("Cargo.toml"), manifest).unwrap();
        for solver in fs::read_dir(copy.path("crates/solvers")).unwrap() {
            let path = solver.unwrap().path().join("Cargo.toml");
            fs::write(
                &path,
                fs::read_to_string(&path).unwrap().replace("assert_cmd.workspace = true", ""),
            )
            .unwrap();
        }
        copy
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("CARGO_TARGET_DIR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn xtask(&self, line: &str) -> Assert {
        self.command(env!("CARGO_BIN_EXE_xtask")).args(line.split(' ')).assert()
    }
}

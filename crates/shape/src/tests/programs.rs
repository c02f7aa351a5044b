//! Building and running the programs that are written from shapes.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Program(TempDir);

impl Program {
    /// `None`, and the test is skipped, if the compiler is missing.
    pub fn build(file: &str, source: &str, command: &str) -> Option<Program> {
        let program = Program(tempfile::tempdir().unwrap());
        fs::write(program.0.path().join(file), source).unwrap();
        let Ok(built) = program.command(command).output() else {
            assert!(std::env::var_os("CI").is_none(), "CI must be able to run `{command}`");
            // The test runner hides what `eprintln!` prints.
            writeln!(std::io::stderr(), "skipped: this test runs `{command}`").unwrap();
            return None;
        };
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        Some(program)
    }

    pub fn exit_code(&self, command: &str, input: &[u8]) -> Option<i32> {
        let file = self.0.path().join("input");
        let _ = fs::remove_file(&file);
        fs::write(&file, input).unwrap();
        let mut command = self.command(command);
        command.stdin(File::open(file).unwrap()).stderr(Stdio::null()).status().unwrap().code()
    }

    fn command(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap();
        let own = program.strip_prefix("./").map(|name| self.0.path().join(name));
        let mut command = Command::new(own.unwrap_or(program.into()));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }
}

//! A throwaway problem to run the judge in.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

/// The command line of one of the fixtures.
pub fn fixture(arguments: &str) -> String {
    format!("\"{}\" fixture {arguments}", env::current_exe().unwrap().display())
}

impl Folder {
    /// With one case, whose answer is the sum of its numbers after the first.
    pub fn new() -> Folder {
        let folder = Folder(tempfile::Builder::new().prefix("내 문제 ").tempdir().unwrap());
        folder.write("예제/1.in", "2\n1 2\n").write("예제/1.out", "3\n");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("p").join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> &Folder {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Makes `NAME.NAME` a source that is built into that fixture.
    pub fn source(&self, name: &str, arguments: &str) -> &Folder {
        let table = fs::read_to_string(self.path(".judge/languages.toml")).unwrap_or_default();
        let compile = fixture("compile {out}/program.exe");
        let entry = format!(
            "[{name}]\nextensions = ['{name}']\ncompile = '{compile}'\n\
             run = '{{out}}/program fixture {arguments}'\n"
        );
        self.write(".judge/languages.toml", table + &entry).write(&format!("{name}.{name}"), name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge-harness"));
        command.args(arguments).current_dir(self.path(""));
        command.env("LOCALAPPDATA", self.0.path().join("local"));
        command.env("APPDATA", self.0.path().join("roaming"));
        command.env_remove("XDG_CACHE_HOME").env_remove("XDG_CONFIG_HOME");
        command
    }

    /// Stdout and then stderr.
    #[track_caller]
    pub fn run(&self, arguments: &[&str], code: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}\n{printed}");
        printed
    }

    /// The first result of judging.
    #[track_caller]
    pub fn judge(&self, arguments: &[&str], code: i32) -> Value {
        let report = self.0.path().join("report.json");
        let target = self.path("");
        let start = ["judge", target.to_str().unwrap(), "--json", report.to_str().unwrap()];
        self.run(&[&start, arguments].concat(), code);
        serde_json::from_slice::<Value>(&fs::read(report).unwrap()).unwrap()["results"][0].take()
    }
}

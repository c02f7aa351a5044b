//! A throwaway folder in which to run the harness.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use assert_cmd::assert::Assert;
use predicates::str::contains;
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

/// A harness that runs on while the test acts, with its output going to a file.
pub struct Background {
    pub child: Child,
    log: PathBuf,
}

impl Sandbox {
    /// Its path has Hangul and a space, so that every test covers those.
    pub fn new() -> Sandbox {
        // On macOS it is reached through a link, and the judge prints real paths.
        let parent = env::temp_dir().canonicalize().unwrap();
        Sandbox(tempfile::Builder::new().prefix("채점 test").tempdir_in(parent).unwrap())
    }

    /// With a stand-in for `kit`, since the harness does not depend on the real one.
    pub fn workspace() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(
            "Cargo.toml",
            "[workspace]\nresolver = \"2\"\nmembers = [\"crates/kit\", \"crates/solvers/*\"]\n",
        );
        sandbox.write("crates/kit/Cargo.toml", manifest("kit"));
        sandbox.write("crates/kit/src/lib.rs", "");
        sandbox.write(".judge/template.rs", printing("template"));
        fs::create_dir(sandbox.path("crates/solvers")).unwrap();
        sandbox
    }

    pub fn solver(&self, problem: &str, files: &[(&str, &str)]) -> &Self {
        let dependency = "[dependencies]\nkit = { path = \"../../kit\" }\n";
        self.write(&format!("crates/solvers/{problem}/Cargo.toml"), manifest(problem) + dependency);
        files.iter().fold(self, |_, (path, text)| {
            self.write(&format!("crates/solvers/{problem}/{path}"), text)
        })
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.out"), answer)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Every file below a folder, hidden ones too.
    pub fn files(&self, relative: &str) -> Vec<String> {
        let walk =
            walkdir::WalkDir::new(self.path(relative)).sort_by_file_name().into_iter().flatten();
        walk.filter(|entry| !entry.file_type().is_dir())
            .map(|entry| entry.relative_path().display().to_string())
            .collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge-harness"));
        command.args(shell_words::split(line).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        command
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"));
        for inherited in ["CARGO_TARGET_DIR", "NO_COLOR", "CLICOLOR_FORCE", "RUST_BACKTRACE"] {
            command.env_remove(inherited);
        }
        command
    }

    pub fn run(&self, line: &str) -> Assert {
        self.pipe(line, "")
    }

    pub fn pipe(&self, line: &str, stdin: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(line))
            .write_stdin(stdin)
            .timeout(Duration::from_secs(300))
            .assert()
    }

    /// Expects exit code 2, and this in the message.
    #[track_caller]
    pub fn refuses(&self, line: &str, message: &str) {
        self.run(line).code(2).stderr(contains(message));
    }

    #[track_caller]
    pub fn json(&self, line: &str, code: i32) -> Value {
        serde_json::from_slice(
            &self.run(&format!("{line} --json -")).code(code).get_output().stdout,
        )
        .unwrap()
    }

    /// Those of all results, separated by spaces.
    #[track_caller]
    pub fn verdicts(&self, line: &str, code: i32) -> String {
        column(&self.json(line, code)["results"], "verdict")
    }

    pub fn spawn(&self, line: &str) -> Background {
        let log = self.path(".log");
        let file = File::create(&log).unwrap();
        let child =
            self.command(line).stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        Background { child, log }
    }
}

impl Background {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    pub fn await_text(&self, text: &str, times: usize) {
        assert!(
            eventually(|| self.log().matches(text).count() >= times),
            "no {times} × {text:?} in:\n{}",
            self.log()
        );
    }

    /// Presses Ctrl-C, and returns the exit code.
    pub fn interrupt(&mut self) -> Option<i32> {
        rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::INT,
        )
        .unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// One field of each object in a list, separated by spaces.
pub fn column(list: &Value, field: &str) -> String {
    let text =
        |item: &Value| item[field].as_str().map_or_else(|| item[field].to_string(), String::from);
    list.as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(" ")
}

/// The deadline only ends a test that has failed. It measures nothing.
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(10));
    }
    true
}

/// Whether a test that needs this program must be skipped.
pub fn lacks(program: &str) -> bool {
    let is_missing = which::which(program).is_err();
    assert!(!is_missing || env::var_os("CI").is_none(), "CI must have {program}");
    if is_missing {
        // Straight to stderr, since the test runner hides what passing tests print.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: this test needs {program}\n").as_bytes(),
        )
        .unwrap();
    }
    is_missing
}

/// On macOS, `g++` is Clang.
pub fn lacks_gnu_cpp() -> bool {
    let version = || Command::new("g++").arg("--version").output().unwrap().stdout;
    lacks("g++") || String::from_utf8_lossy(&version()).contains("clang") && lacks("GNU's g++")
}

/// A Rust program that prints one line.
pub fn printing(line: &str) -> String {
    format!("fn main() {{ println!({line:?}); }}\n")
}

/// A `--cmd` that runs fixtures/misbehave.rs.
pub fn misbehaving(how: &str) -> String {
    static BUILT: std::sync::OnceLock<PathBuf> = std::sync::OnceLock::new();
    let program = BUILT.get_or_init(|| {
        let (source, dir) = (
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/misbehave.rs"),
            Path::new(env!("CARGO_TARGET_TMPDIR")),
        );
        let private = tempfile::tempdir_in(dir).unwrap();
        assert!(
            Command::new("rustc")
                .args(["--edition=2024", "-O", "--out-dir"])
                .arg(private.path())
                .arg(source)
                // There a ready executable has to bring a stack of over 64 MiB with it.
                .args(cfg!(target_os = "macos").then_some("-Clink-arg=-Wl,-stack_size,0x20000000"))
                .status()
                .unwrap()
                .success()
        );
        fs::rename(private.path().join("misbehave"), dir.join("misbehave")).unwrap();
        dir.join("misbehave")
    });
    format!(
        "--cmd {}",
        shell_words::quote(&format!("{} {how}", shell_words::quote(program.to_str().unwrap())))
    )
}

fn manifest(package: &str) -> String {
    format!("[package]\nname = \"{package}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}

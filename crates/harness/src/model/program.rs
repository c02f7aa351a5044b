//! A solution or a helper, before it is built.

use std::path::{Path, PathBuf};

use super::Expectation;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub origin: Origin,
    pub expectation: Expectation,
    /// Why it cannot be judged faithfully.
    pub unsupported: Option<String>,
    /// The entry of the table of languages, where the extension does not decide.
    pub language: Option<String>,
    /// What that rests on, if it is a guess: "looks like …".
    pub guess: Option<String>,
    /// Whether it came with the problem, and was written for a judge of its day.
    pub is_from_jury: bool,
    /// Whether it has to do without the user's include folders and libraries, as on a judge.
    pub is_alone: bool,
    /// Whether the user asked for it in particular, so that it may not be skipped.
    pub is_named: bool,
    /// Whether it is one of a class, which gets a row even if it cannot be run.
    pub is_entrant: bool,
    /// Whether it runs when the user names no solution.
    pub is_default: bool,
    /// What to type to mean it: a name, a path or a command line.
    pub typed: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Cargo {
        package: String,
        binary: String,
        source: PathBuf,
        /// The names of all the package's binaries.
        siblings: Vec<String>,
    },
    /// A source file, a folder of them, or an executable. The path is absolute.
    Source(PathBuf),
    Command(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl Default for Origin {
    fn default() -> Origin {
        Origin::Command(Vec::new())
    }
}

impl Helper {
    pub const ALL: [Helper; 4] =
        [Helper::Generator, Helper::Validator, Helper::Checker, Helper::Interactor];

    /// The name that gives a program this role.
    pub fn name(self) -> &'static str {
        ["gen", "validate", "check", "interact"][self as usize]
    }

    pub fn named(name: &str) -> Option<Helper> {
        Helper::ALL.into_iter().find(|role| role.name() == name)
    }

    pub fn noun(self) -> &'static str {
        ["generator", "validator", "checker", "interactor"][self as usize]
    }
}

impl Program {
    /// The language of validators that take no arguments, and accept by the exit code 0.
    pub const CHECKTESTDATA: &str = "checktestdata";

    pub fn new(name: &str, origin: Origin) -> Program {
        Program { name: name.into(), typed: name.into(), origin, ..Program::default() }
    }

    pub fn source(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Cargo { source, .. } | Origin::Source(source) => Some(source),
            Origin::Command(_) => None,
        }
    }

    /// A source file answers to its name with or without the extension.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name
            || matches!(&self.origin, Origin::Source(path) if path.file_stem() == Some(name.as_ref()))
    }
}

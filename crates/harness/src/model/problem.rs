//! A problem as every format hands it over. Nothing below the command line changes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Case, Expectation, Program, Rules};

pub struct Problem {
    pub name: String,
    /// What to type to start the judge.
    pub invocation: &'static str,
    /// What to type to mean this problem.
    pub target: String,
    /// The folder of cases. It is absolute, and may not exist yet.
    pub dir: PathBuf,
    /// In natural order.
    pub cases: Vec<Case>,
    pub rules: Rules,
    pub solutions: Vec<Program>,
    pub generator: Option<Program>,
    pub validators: Vec<Program>,
    pub input_flags: InputFlags,
    /// The file of its shape, which is read only by the commands that need it.
    pub shape: Option<PathBuf>,
    /// Only the commands that make or check inputs look for one.
    pub statement: Option<Page>,
    /// Constraints that the user has added to its shape, for this run.
    pub narrowing: Vec<String>,
    /// By a solution's name, for one that is given as a file too.
    pub expectations: BTreeMap<String, Expectation>,
    /// Nothing is written into a package's folder, unless its `storage` is a jury's.
    pub is_read_only: bool,
    /// Whether it is a subfolder, with only some of a problem's cases.
    pub is_partial: bool,
    /// The cases that it then leaves out.
    pub other_cases: Vec<Case>,
    pub storage: Storage,
    pub findings: Findings,
}

/// A statement, and where it was read from.
pub struct Page {
    /// A path or a URL, for messages.
    pub name: String,
    /// What the user typed for it, if it was not found among the problem's files.
    pub typed: Option<String>,
    pub text: String,
    pub statement: judge_statement::Statement,
}

/// The arguments of a problem's validators.
#[derive(Clone, Default)]
pub struct InputFlags {
    pub by_input: BTreeMap<PathBuf, Vec<String>>,
    pub for_new_inputs: Vec<String>,
}

/// Where new cases go.
#[derive(Default)]
pub struct Storage {
    pub dir: PathBuf,
    /// What their names start with, such as `test/` or `1000_`.
    pub prefix: String,
    /// Whether the folder may hold other problems' cases too.
    pub is_shared: bool,
    /// Then only `harden` writes there, names are plain, and an answer is `NAME.ans`.
    pub is_a_jurys: bool,
}

/// What was noticed while a problem was read. Each command decides which of it to tell.
#[derive(Default)]
pub struct Findings {
    /// Cases that cannot be used, and why. Judging without them could pass a wrong solution.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// What the user seems to have meant, and the judge will not do.
    pub near_misses: Vec<String>,
    /// Expected verdicts of solutions that are not there.
    pub unknown_solutions: Vec<String>,
    /// Cases that were left out, each with the reason. A run that lacks them does not pass.
    pub skipped_cases: Vec<(String, String)>,
    /// Subfolders whose cases were left out. A run that does not judge them too does not pass.
    pub nested: Vec<Nested>,
    /// Validators that are not run, each with the reason.
    pub unasked_validators: Vec<(String, &'static str)>,
    /// What has to be said before a case is added.
    pub before_adding: Option<String>,
    /// Why no verdict on the problem could be trusted.
    pub unsupported: Option<String>,
    /// If there are no cases: what is there, and what to do.
    pub no_cases: Option<String>,
}

/// What may be another problem, inside this one's folder.
pub struct Nested {
    pub name: String,
    pub dir: PathBuf,
    pub reason: String,
}

/// The part of a problem that a command is to judge.
pub struct Plan {
    pub problem: Problem,
    pub cases: Vec<Case>,
    pub solutions: Vec<Program>,
    /// Whether a case that was asked for had to be skipped.
    pub lacks_cases: bool,
}

impl Storage {
    pub fn in_folder(dir: PathBuf) -> Storage {
        Storage { dir, ..Storage::default() }
    }
}

impl Findings {
    /// Each case or subfolder that is not among the problem's cases, with the reason.
    pub fn left_out(&self) -> impl Iterator<Item = (&str, &str)> {
        let nested = self.nested.iter().map(|nested| (&*nested.name, &*nested.reason));
        self.skipped_cases.iter().map(|(case, reason)| (&**case, &**reason)).chain(nested)
    }

    pub fn ensure_no_faults(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.faults.is_empty(), self.faults.join("\n"));
        Ok(())
    }
}

impl Problem {
    pub fn helpers(&self) -> impl Iterator<Item = &Program> {
        self.generator.iter().chain(&self.validators).chain(self.rules.task.programs())
    }

    /// What the user typed for the statement, which then counts for more than the problem's files.
    pub fn named_statement(&self) -> Option<&str> {
        self.statement.as_ref()?.typed.as_deref()
    }

    /// Whether its statement allows answers that its check would reject.
    pub fn lacks_a_checker(&self) -> bool {
        let allows_several =
            self.statement.iter().any(|page| page.statement.allows_several_answers);
        allows_several && self.rules.task.programs().next().is_none()
    }

    pub fn default_solutions(&self) -> impl Iterator<Item = &Program> {
        self.solutions.iter().filter(|solution| solution.is_default)
    }

    /// The references of a solution, where the user names none.
    pub fn brutes_besides(&self, solution: &Program) -> impl Iterator<Item = &Program> {
        self.solutions
            .iter()
            .filter(move |one| one.is_called("brute") && one.origin != solution.origin)
    }

    /// A case that is not stored, to be judged like those that are.
    pub fn loose_case(&self, name: &str, input: &Path) -> Case {
        let flags = self.rules.flags_for(name).into();
        Case { name: name.into(), input: input.into(), answer: None, flags }
    }
}

impl Plan {
    /// All that its verdicts need to have built.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.solutions.iter().chain(self.problem.rules.task.programs())
    }
}

//! Each command's own arguments.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::options::{Constraints, Html, Json, Options, Reports, Selection, Why};
use crate::model::units::parse_time;

#[derive(Args)]
pub struct Judge {
    /// A problem's name, a source file or any folder of cases [default: every problem]
    #[arg(value_name = "TARGET")]
    pub targets: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: Selection,
    /// Stop at the first unexpected verdict
    #[arg(long)]
    pub fail_fast: bool,
    /// Judge again whenever a source, a case or problem.toml is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub why: Why,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
pub struct List {
    /// A problem's name, a source file or any folder of cases
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub report: Json,
}

#[derive(Args)]
pub struct New {
    /// A name, such as 1000, abc300_a or two-sum
    #[arg(required = true, value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Take the samples, the limits and the code that reads the input from this statement
    #[arg(long, value_name = "FILE|-|URL")]
    pub statement: Option<PathBuf>,
    #[command(flatten)]
    pub language: Language,
    #[command(flatten)]
    pub report: Json,
}

#[derive(Args)]
pub struct Language {
    /// The language of a new problem's source, such as cpp, java or py [default: that of
    /// .judge/config.toml or of the one .judge/template.*; else rust in a workspace, and cpp elsewhere]
    #[arg(long, value_name = "NAME")]
    pub lang: Option<String>,
}

#[derive(Args)]
pub struct Run {
    /// A problem's name, a source file or any folder of cases
    pub problem: PathBuf,
    /// The solution to run [default: main]
    #[arg(short, long, value_name = "NAME|FILE")]
    pub solution: Option<PathBuf>,
    /// Take the input from this case
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Add {
    /// A problem's name, a source file or any folder of cases
    pub target: PathBuf,
    /// The case's name [default: the next free number]
    pub name: Option<String>,
    /// The input [default: a pipe, or a paste]
    #[arg(long, value_name = "FILE|-")]
    pub input: Option<PathBuf>,
    /// The expected output [default: a paste]
    #[arg(long, value_name = "FILE|-")]
    pub output: Option<PathBuf>,
    /// Take the expected output from a run of this solution
    #[arg(long, value_name = "SOLUTION", conflicts_with = "output")]
    pub from: Option<PathBuf>,
    /// Replace the case of that name
    #[arg(long, requires = "name")]
    pub force: bool,
    #[command(flatten)]
    pub report: Json,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Import {
    /// The problem that gets the cases; it is made if it is new
    pub problem: String,
    /// A folder of cases, an ICPC package or a zip of either; or a statement, as a file, `-` or a URL
    pub source: PathBuf,
    #[command(flatten)]
    pub language: Language,
    #[command(flatten)]
    pub report: Json,
}

#[derive(Args)]
pub struct Listen {
    /// [default: the first free one of those that the extension posts to]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    #[command(flatten)]
    pub language: Language,
}

#[derive(Args)]
pub struct Compare {
    /// A problem's name, a source file or any folder of cases
    pub target: PathBuf,
    #[command(flatten)]
    pub selection: Selection,
    /// Time each solution this often [default: until the ranking is settled, or 10 s]
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroUsize>,
    /// Time them on inputs of rising size, and show how each one's time grows
    #[arg(long, conflicts_with_all = ["runs", "cases"])]
    pub growth: bool,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
pub struct Stress {
    /// A problem's name, a source file or any folder
    pub target: PathBuf,
    #[command(flatten)]
    pub constraints: Constraints,
    #[command(flatten)]
    pub suspect: Suspect,
    /// The generator, called as `gen SEED SIZE` or with arguments of its own, as in
    /// 'gen.cpp -n {size} {seed}' [default: gen, else input.shape, the statement or a guess]
    #[arg(long = "gen", value_name = "NAME|FILE", conflicts_with = "narrowing")]
    pub generator: Option<PathBuf>,
    /// The first seed [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop the search after this many inputs
    #[arg(long, value_name = "N")]
    pub iterations: Option<NonZeroUsize>,
    /// Stop the search after this long [default: 10s, unless --iterations is given]
    #[arg(long, value_parser = parse_time)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub report: Json,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Shrink {
    /// A problem's name, a source file or any folder
    pub target: PathBuf,
    #[command(flatten)]
    pub constraints: Constraints,
    /// The case that fails
    #[arg(long, value_name = "NAME", required_unless_present = "input")]
    pub case: Option<String>,
    /// Or any input that does
    #[arg(long, value_name = "FILE", conflicts_with = "case")]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub suspect: Suspect,
    #[command(flatten)]
    pub report: Json,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Suspect {
    /// The solution to break [default: main]
    #[arg(short, long, value_name = "NAME|FILE")]
    pub solution: Option<PathBuf>,
    /// A reference, whose answers are taken to be right; may be repeated [default: brute]
    #[arg(long, value_name = "NAME|FILE")]
    pub against: Vec<PathBuf>,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "20s")]
    pub shrink_time: Duration,
    /// Store the input that is found as a case of this name
    #[arg(long, value_name = "NAME")]
    pub save: Option<String>,
    #[command(flatten)]
    pub why: Why,
    #[command(flatten)]
    pub page: Html,
}

#[derive(Args)]
pub struct Harden {
    /// A problem's name, or any folder with an input.shape, a statement or a generator
    pub target: PathBuf,
    #[command(flatten)]
    pub constraints: Constraints,
    /// The right solution that gives the answers [default: main]
    #[arg(long, value_name = "SOLUTION")]
    pub from: Option<PathBuf>,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Stop after this long
    #[arg(long, value_parser = parse_time, default_value = "60s")]
    pub time: Duration,
    /// Add no more cases than this
    #[arg(long, value_name = "N", default_value = "100")]
    pub max_cases: NonZeroUsize,
    /// Only report; store nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub report: Json,
    #[command(flatten)]
    pub page: Html,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Shape {
    /// A problem's name, a source file or any folder of cases
    pub target: PathBuf,
    #[command(flatten)]
    pub constraints: Constraints,
    /// Save it as input.shape, to be corrected
    #[arg(long)]
    pub write: bool,
    /// Replace the input.shape that is there
    #[arg(long, requires = "write")]
    pub force: bool,
    #[command(flatten)]
    pub report: Json,
}

#[derive(Args)]
pub struct Generate {
    /// A problem's name, a source file or any folder
    pub target: PathBuf,
    #[command(flatten)]
    pub constraints: Constraints,
    /// The same seed gives the same input [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How large, from 0 to 100
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..=100))]
    pub size: u64,
    /// Reach the limits
    #[arg(long, conflicts_with = "size")]
    pub largest: bool,
    /// Keep to this subtask's constraints
    #[arg(long, value_name = "NAME")]
    pub subtask: Option<String>,
}

#[derive(Args)]
pub struct Validate {
    /// A problem's name, a source file or any folder of cases
    pub target: PathBuf,
    #[command(flatten)]
    pub constraints: Constraints,
    /// Check every space and line end too, and name the bounds that no case reaches
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub report: Json,
}

#[derive(Args)]
pub struct Bundle {
    /// A problem's name, a source file or any folder of cases
    #[arg(default_value = ".")]
    pub problem: PathBuf,
    /// The solution to bundle [default: main]
    #[arg(short, long, value_name = "NAME")]
    pub solution: Option<PathBuf>,
    /// Write it here [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace FILE even if it is not an earlier bundle, or has been edited
    #[arg(long)]
    pub force: bool,
    /// Only compile it, for a problem that cannot be judged here
    #[arg(long)]
    pub no_judge: bool,
    /// Judge it only on the cases that match
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
    #[command(flatten)]
    pub report: Json,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Export {
    /// A problem's name, or any folder of cases
    pub target: PathBuf,
    /// A new folder, or a new zip
    #[arg(short, long, value_name = "FOLDER|FILE.zip")]
    pub output: PathBuf,
    /// `icpc` is a package for DOMjudge or Kattis, and `flat` is numbered pairs of .in and .out
    #[arg(long, default_value = "icpc", value_parser = ["icpc", "flat"])]
    pub format: String,
    #[command(flatten)]
    pub report: Json,
}

#[derive(Args)]
pub struct Completions {
    pub shell: clap_complete::Shell,
}

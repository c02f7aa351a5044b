//! Options that mean the same on every command that has them.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::formats::{Overrides, Settings, parse_tolerance};
use crate::model::score::Objective;
use crate::model::units::{self, parse_size, parse_time};
use crate::model::{CheckKind, Protocol};
use crate::report::{self, Format};

#[derive(Args, Clone, Default)]
pub struct Selection {
    /// A solution, by name or as a source file; may be repeated
    #[arg(short, long = "solution", value_name = "NAME|FILE")]
    pub solutions: Vec<PathBuf>,
    /// Any command as a solution, split as a shell would; may be repeated
    #[arg(long = "cmd", value_name = "COMMAND")]
    pub commands: Vec<String>,
    /// Take each file or subfolder in here as one solution, as of a class
    #[arg(long = "solutions", value_name = "FOLDER")]
    pub class: Option<PathBuf>,
    /// Take every solution
    #[arg(long)]
    pub all: bool,
    /// Only the cases that match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Checks and limits (these override problem.toml)")]
pub struct Options {
    /// How outputs are compared [default: lines]
    #[arg(long, value_name = "KIND")]
    pub check: Option<CheckKind>,
    /// Accept this absolute or relative error; implies `--check tokens`
    #[arg(long, value_name = "X", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
    /// A program that talks with the solution
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// How those two are called [default: testlib]
    #[arg(long)]
    pub protocol: Option<Protocol>,
    /// For a heuristic problem: whether the checker's score should be high or low
    #[arg(long, value_name = "WAY")]
    pub objective: Option<Objective>,
    /// CPU time [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Peak resident memory [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub output_limit: Option<u64>,
    /// The file that the solution reads, in place of stdin
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// The file that it writes, in place of stdout
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// Multiply the time limit, for a slow machine or language
    #[arg(long, value_name = "X", value_parser = parse_scale)]
    pub time_scale: Option<f64>,
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Build with overflow checks, assertions, backtraces and sanitizers
    #[arg(long)]
    pub debug: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reports (`-` is stdout)")]
pub struct Reports {
    /// Every result, for scripts
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// One self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Tables for a post or a pull request
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// A row for each solution, with its points, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

#[derive(Args, Default)]
pub struct Constraints {
    /// The problem's statement, as a saved page, a paste or an address [default: one in the problem's folder]
    #[arg(long, value_name = "FILE|-|URL")]
    pub statement: Option<PathBuf>,
    /// One more constraint for this run, such as 'N >= 2'; may be repeated
    #[arg(long = "where", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    pub narrowing: Vec<String>,
}

#[derive(Args)]
pub struct Why {
    /// Look for the line at fault, for up to 10 s after a failure [auto: in a terminal]
    #[arg(long = "why", value_name = "WHEN", default_value = "auto")]
    pub when: clap::ColorChoice,
}

#[derive(Args)]
pub struct Html {
    /// Write the result as one self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct Json {
    /// Write the result for scripts; `-` is stdout
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
}

impl Reports {
    pub fn files(&self) -> Vec<(PathBuf, Format)> {
        let all: [(_, Format); 5] = [
            (&self.csv, report::csv::render),
            (&self.json, report::json::render),
            (&self.junit, report::junit::render),
            (&self.html, report::html::render),
            (&self.markdown, report::markdown::render),
        ];
        all.into_iter().filter_map(|(path, format)| Some((path.clone()?, format))).collect()
    }
}

impl Options {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    pub fn overrides(&self) -> Overrides {
        let Options { check, tolerance, protocol, time_limit, memory_limit, output_limit, .. } =
            *self;
        Overrides {
            settings: Settings {
                check,
                tolerance,
                protocol,
                time_limit,
                memory_limit,
                output_limit,
                objective: self.objective,
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                ..Settings::default()
            },
            stated: Settings::default(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            time_scale: self.time_scale,
        }
    }

    /// Those that can change a verdict, as the user would type them again.
    pub fn words(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let valued = [
            ("--check", self.check.map(|kind| kind.name().into())),
            ("--tolerance", self.tolerance.map(|tolerance| format!("{tolerance:e}"))),
            ("--checker", path(&self.checker)),
            ("--interactor", path(&self.interactor)),
            ("--protocol", self.protocol.map(|protocol| protocol.name().into())),
            ("--time-limit", self.time_limit.map(units::time_limit)),
            ("--memory-limit", self.memory_limit.map(units::size_limit)),
            ("--output-limit", self.output_limit.map(units::size_limit)),
            ("--objective", self.objective.map(|objective| objective.name().into())),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
            ("--time-scale", self.time_scale.map(|scale| scale.to_string())),
        ];
        let pairs = valued.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        pairs.flatten().chain(self.debug.then(|| "--debug".into())).collect()
    }
}

impl Constraints {
    /// As the user would type them again.
    pub fn words(&self) -> Vec<String> {
        let statement =
            self.statement.iter().map(|place| ["--statement".into(), place.display().to_string()]);
        statement
            .chain(self.narrowing.iter().map(|constraint| ["--where".into(), constraint.clone()]))
            .flatten()
            .collect()
    }
}

impl Why {
    /// `is_usual` is whether `auto` takes this kind of run.
    pub fn is_asked(&self, is_usual: bool) -> bool {
        match self.when {
            clap::ColorChoice::Auto => is_usual && std::io::stdout().is_terminal(),
            when => when == clap::ColorChoice::Always,
        }
    }
}

impl Selection {
    pub fn names_a_program(&self) -> bool {
        !self.solutions.is_empty() || !self.commands.is_empty() || self.class.is_some()
    }
}

/// In place of clap's derive, which would bring the command line into `model`.
macro_rules! choice {
    ($kind:ident: $($variant:ident),+) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [$kind] {
                &[$($kind::$variant),+]
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(self.name().into())
            }
        }
    };
}

choice!(CheckKind: Lines, Strict, Exact, Tokens, Icpc);
choice!(Objective: Max, Min);
choice!(Protocol: Testlib, Kattis, Cms, Cph, Atcoder);

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.001..=1000.0).contains(scale))
        .ok_or("expected a number from 0.001 to 1000")
}

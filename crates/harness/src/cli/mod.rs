//! The command line. Scripts depend on it, so it only ever grows.

mod arguments;
mod commands;
mod context;
mod options;
mod select;
mod watch;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::Status;
use crate::report;
use crate::sys::cancel::Cancel;
use arguments::*;
use context::with_context;
use options::{Options, Reports};

/// Judge, compare and stress-test competitive-programming solutions
#[derive(Parser)]
#[command(name = "judge-harness", version, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t, display_order = 900)]
    pub color: ColorChoice,
    /// Print each command that is run, and why a build is or is not reused
    #[arg(short, long, global = true, display_order = 901)]
    pub verbose: bool,
    #[arg(skip)]
    pub invocation: &'static str,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run solutions on their cases and show what is wrong
    Judge(Judge),
    /// Show the problems, or one problem's cases
    List(List),
    /// Make a solver crate and its folder of cases
    New(New),
    /// Run a solution on typed or piped input, with no verdict
    Run(Run),
    /// Store a new case, and judge the main solution on it
    Add(Add),
    /// Copy in the cases of a folder, a zip or an ICPC package
    Import(Import),
    /// Receive problems from the Competitive Companion browser extension
    Listen(Listen),
    /// Show where solutions disagree, and rank the right ones by speed
    Compare(Compare),
    /// Find the smallest input on which a solution goes wrong
    Stress(Stress),
    /// Take a failing input down to a few tokens
    Shrink(Shrink),
    /// Write the test cases that a problem lacks
    Harden(Harden),
    /// Show what a problem's inputs look like, guessing from the cases if need be
    #[command(long_about = include_str!("../../templates/shape-help.txt"))]
    Shape(Shape),
    /// Print a new input
    Generate(Generate),
    /// Check that every case keeps to the constraints
    Validate(Validate),
    /// Make the one file that an online judge takes
    Bundle(Bundle),
    /// Print a shell's completion script
    Completions(Completions),
}

const EXAMPLES: [(&str, &[&str]); 16] = [
    (
        "judge",
        &["two-sum", "two-sum --all --case 'sample-*'", "path/to/tests -s a.cpp --tolerance 1e-6"],
    ),
    ("list", &["", "two-sum"]),
    ("new", &["abc300_a"]),
    ("run", &["two-sum < input.txt", "two-sum --case sample-1 --debug"]),
    ("add", &["two-sum", "two-sum big --input big.txt --from brute"]),
    ("import", &["two-sum tests.zip"]),
    ("listen", &[""]),
    (
        "compare",
        &["two-sum", "two-sum --growth", "path/to/tests -s a.cpp -s b.py --html report.html"],
    ),
    (
        "stress",
        &[
            ". -s Main.java --against blog.py",
            "two-sum --save tricky",
            ". -s a.cpp --gen 'gen.cpp -n {size} {seed}'",
        ],
    ),
    ("shrink", &["two-sum --case huge", ". --input big.txt -s a.cpp --against brute.py"]),
    ("harden", &["two-sum", ". --from right.cpp --dry-run"]),
    ("shape", &["two-sum --write"]),
    ("generate", &["two-sum --seed 1", "two-sum --largest > big.txt"]),
    ("validate", &["two-sum"]),
    ("bundle", &["two-sum -o submit.rs"]),
    ("completions", &["fish > ~/.config/fish/completions/judge-harness.fish"]),
];

impl Cli {
    /// Exits on bad usage, and after `--help`.
    pub fn parse_as(invocation: &'static str, more_help: &str) -> Cli {
        let mut command = Cli::command().bin_name(invocation);
        if !more_help.is_empty() {
            command = command.after_help(more_help.to_string());
        }
        for (name, examples) in EXAMPLES {
            let lines: String = examples
                .iter()
                .map(|rest| format!("\n  {invocation} {name} {rest}").trim_end().to_string())
                .collect();
            command = command.mut_subcommand(name, |subcommand| {
                subcommand.after_help(format!("Examples:{lines}"))
            });
        }
        let cli =
            Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());
        if let Some(mistake) = cli.reports().mistake() {
            clap::Error::raw(
                clap::error::ErrorKind::ValueValidation,
                crate::model::styled::printable(&mistake) + "\n",
            )
            .exit();
        }
        Cli { invocation, ..cli }
    }

    /// `None` means that it was cancelled.
    pub fn run(&self, interrupt: &Cancel) -> Option<Status> {
        match &self.command {
            Command::Judge(arguments) if arguments.watch => {
                watch::watch(self, arguments, interrupt)
            }
            command => with_context(self, interrupt, |context| commands::run(context, command)),
        }
    }

    fn options(&self) -> Option<&Options> {
        match &self.command {
            Command::Judge(Judge { options, .. })
            | Command::Run(Run { options, .. })
            | Command::Add(Add { options, .. })
            | Command::Compare(Compare { options, .. })
            | Command::Stress(Stress { options, .. })
            | Command::Shrink(Shrink { options, .. })
            | Command::Harden(Harden { options, .. })
            | Command::Bundle(Bundle { options, .. }) => Some(options),
            _ => None,
        }
    }

    fn style(&self) -> report::Style {
        report::Style {
            colour: (self.color != ColorChoice::Auto).then_some(self.color == ColorChoice::Always),
            stdout_is_data: match &self.command {
                Command::Bundle(arguments) => {
                    arguments.output.as_ref().is_none_or(|path| path == "-")
                }
                command => matches!(
                    command,
                    Command::Run(_)
                        | Command::Generate(_)
                        | Command::Shape(Shape { write: false, .. })
                ),
            },
            lists_cases: match &self.command {
                Command::Judge(arguments) => arguments.selection.class.is_none(),
                command => !matches!(command, Command::Compare(_) | Command::Bundle(_)),
            },
            files: self.reports().files(),
        }
    }

    fn reports(&self) -> Reports {
        match &self.command {
            Command::Judge(Judge { reports, .. }) | Command::Compare(Compare { reports, .. }) => {
                reports.clone()
            }
            Command::Harden(Harden { json, html, .. }) => {
                Reports { json: json.clone(), html: html.clone(), ..Reports::default() }
            }
            _ => Reports::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        assert_eq!(Cli::command().get_subcommands().count(), EXAMPLES.len());
        for (name, examples) in EXAMPLES {
            for example in examples {
                let words = shell_words::split(example.split(['<', '>']).next().unwrap()).unwrap();
                let line =
                    ["judge-harness", name].into_iter().chain(words.iter().map(String::as_str));
                assert!(Cli::try_parse_from(line).is_ok(), "{name} {example}");
            }
        }
    }
}

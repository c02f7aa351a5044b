//! The command line. A script that follows the manual has to keep working.

mod arguments;
mod commands;
mod context;
mod help;
mod options;
mod select;
mod statement;
mod watch;

use arguments::*;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use context::with_context;
use options::{Options, Reports};

use crate::formats::workspace_around_here;
use crate::model::{Status, styled};
use crate::report;
use crate::sys::cancel::Cancel;
use crate::sys::folders;
use crate::sys::ownership::Ownership;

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
    /// Start a problem: a solution to fill in, and a place for its cases
    New(New),
    /// Run a solution on typed or piped input, with no verdict
    Run(Run),
    /// Store a new case, and judge the main solution on it
    Add(Add),
    /// Copy in a statement, or the cases of a folder, a zip or a package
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
    /// Show what a problem's inputs look like, by its statement or its cases
    #[command(long_about = include_str!("../../templates/shape-help.txt"))]
    Shape(Shape),
    /// Print a new input
    Generate(Generate),
    /// Check that every case keeps to the constraints
    Validate(Validate),
    /// Make the one file that an online judge takes
    Bundle(Bundle),
    /// Write a package that another judge takes
    Export(Export),
    /// Print a shell's completion script
    Completions(Completions),
}

impl Cli {
    /// Exits on bad usage, and after `--help`.
    pub fn parse_as(invocation: &'static str, more_help: &str) -> Cli {
        let command = help::described(Cli::command(), invocation, more_help);
        let parsed = command.try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
        let cli = parsed.unwrap_or_else(|error| help::with_tips(error, invocation).exit());
        if let Some(mistake) = cli.style().mistake().or_else(|| cli.clash_of_outputs()) {
            clap::Error::raw(
                clap::error::ErrorKind::ValueValidation,
                styled::printable(&mistake) + "\n",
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

    fn clash_of_outputs(&self) -> Option<String> {
        let Command::Bundle(Bundle { output: Some(bundle), report, .. }) = &self.command else {
            return None;
        };
        let [ours, theirs] =
            [bundle, report.json.as_ref()?].map(|path| std::path::absolute(path).ok());
        (ours == theirs && bundle != "-")
            .then(|| format!("the bundle and the report cannot both go to `{}`", bundle.display()))
    }

    fn class(&self) -> Option<&std::path::Path> {
        match &self.command {
            Command::Judge(Judge { selection, .. })
            | Command::Compare(Compare { selection, .. }) => selection.class.as_deref(),
            _ => None,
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
                command => !matches!(
                    command,
                    Command::Compare(_) | Command::Bundle(_) | Command::Export(_)
                ),
            },
            files: self.reports().files(),
            ownership: Ownership { state: folders::state(workspace_around_here().as_ref()) },
        }
    }

    fn reports(&self) -> Reports {
        match &self.command {
            Command::Judge(Judge { reports, .. }) | Command::Compare(Compare { reports, .. }) => {
                reports.clone()
            }
            Command::Harden(Harden { report, page, .. })
            | Command::Stress(Stress { report, suspect: Suspect { page, .. }, .. })
            | Command::Shrink(Shrink { report, suspect: Suspect { page, .. }, .. }) => {
                Reports { json: report.json.clone(), html: page.html.clone(), ..Reports::default() }
            }
            Command::List(List { report, .. })
            | Command::New(New { report, .. })
            | Command::Add(Add { report, .. })
            | Command::Import(Import { report, .. })
            | Command::Shape(Shape { report, .. })
            | Command::Validate(Validate { report, .. })
            | Command::Export(Export { report, .. })
            | Command::Bundle(Bundle { report, .. }) => {
                Reports { json: report.json.clone(), ..Reports::default() }
            }
            Command::Run(_)
            | Command::Listen(_)
            | Command::Generate(_)
            | Command::Completions(_) => Reports::default(),
        }
    }
}

//! One module for each command. They emit events and never print.

mod add;
mod bundle;
mod compare;
mod import;
mod judge;
mod list;
mod listen;
mod new;
mod run;
mod stress;
mod watch;

pub use watch::watch;

use crate::cli::session::Session;
use crate::cli::{Cli, Command};
use crate::judge::Verdict;
use crate::model::event::{CaseResult, Event};
use anyhow::Result;
use clap::CommandFactory;

/// The exit code of a command that ran to its end. The worst of several is their maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    /// The judge could not do its job.
    Broken = 2,
}

impl Status {
    pub fn of(result: &CaseResult) -> Status {
        match result.verdict() {
            _ if result.expected => Status::Passed,
            Verdict::JudgeError => Status::Broken,
            _ => Status::Failed,
        }
    }
}

pub fn run(session: &Session, command: &Command) -> Result<Status> {
    match command {
        Command::Judge(arguments) => judge::judge(session, arguments, &mut judge::Failing::new()),
        Command::List(arguments) => list::list(session, arguments),
        Command::New(arguments) => new::new(session, arguments),
        Command::Run(arguments) => run::run(session, arguments),
        Command::Add(arguments) => add::add(session, arguments),
        Command::Import(arguments) => import::import(session, arguments),
        Command::Listen(arguments) => listen::listen(session, arguments),
        Command::Compare(arguments) => compare::compare(session, arguments),
        Command::Stress(arguments) => stress::stress(session, arguments),
        Command::Bundle(arguments) => bundle::bundle(session, arguments),
        Command::Completions(arguments) => {
            let mut script = Vec::new();
            clap_complete::generate(
                arguments.shell,
                &mut Cli::command(),
                "judge-harness",
                &mut script,
            );
            session.emit(Event::Produced(script));
            Ok(Status::Passed)
        }
    }
}

//! Plain data and the rules about it. Nothing here touches a file, a clock or a process.

mod award;
pub mod case;
mod case_result;
pub mod constants;
pub mod debug_prints;
pub mod diagnosis;
pub mod diff;
pub mod event;
mod expectation;
pub mod growth;
pub mod hardening;
pub mod listing;
pub mod mutation;
mod outcome;
pub mod probes;
mod problem;
mod program;
pub mod repair;
mod rules;
mod run;
#[cfg(test)]
pub mod samples;
pub mod score;
mod sheet;
pub mod statistics;
pub mod stress;
mod text;
pub mod tokens;
pub mod traces;
mod verdict;
mod workspace;

pub use case::Case;
pub use case_result::{CaseResult, FailureContext};
pub use event::{Event, Events};
pub use expectation::{Expectation, Requirement};
pub use judge_check as check;
pub use judge_common::Sorting;
pub use outcome::Outcome;
pub use problem::{Findings, InputFlags, Nested, Page, Plan, Problem, Storage};
pub use program::{Helper, Origin, Program};
pub use rules::{CheckKind, CheckRule, Protocol, Rules, Task, TimeLimit, Timing};
pub use run::{Exit, Limit, Limits, Run, Usage};
pub use sheet::{Sheet, Status};
pub use text::{names, preview, styled, units};
pub use verdict::Verdict;
pub use workspace::{Manifest, Workspace};

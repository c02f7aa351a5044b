//! Whose verdict stands when a solution and an interactor both have one.

use super::Ran;
use super::protocol::Ruling;
use crate::model::{Outcome, Run, Verdict};

/// How a dialogue ended.
#[derive(Default)]
pub struct Ending {
    /// Whether the interactor ended without having seen end-of-file from a failed solution.
    pub is_unprompted: bool,
    pub interactor_crashed: bool,
    /// Whether the solution met its wall deadline.
    pub is_deadlocked: bool,
    /// Whether the solution left so many replies unread that no more would fit.
    pub is_jammed: bool,
}

/// The run is finished only if the solution ended well and the interactor accepted it.
pub fn of_dialogue(
    solution: Ran,
    ruling: Ruling,
    ending: &Ending,
) -> Result<(Run, Ruling), Box<Outcome>> {
    // An exception at the end-of-file from a failed solution is no fault of the interactor.
    let is_excused = ending.interactor_crashed && !ending.is_unprompted;
    Err(Box::new(match (solution, ruling.verdict) {
        (Ran::Finished(run), Verdict::Accepted) => return Ok((run, ruling)),
        (Ran::Finished(run), _) => ruling.on(run),
        (Ran::Failed(outcome), Verdict::JudgeError) if !is_excused => ruling.over(outcome),
        (Ran::Failed(outcome), Verdict::WrongAnswer) if ending.is_unprompted => {
            ruling.over(outcome)
        }
        (Ran::Failed(outcome), _) if ending.is_deadlocked && ending.is_jammed => {
            let reason = "blocked by unread replies: the solution kept writing until the pipes were full; \
                read each reply, or a small batch of them, before sending more";
            Outcome { reason: reason.into(), ..outcome }
        }
        (Ran::Failed(outcome), _) if ending.is_deadlocked => {
            Outcome { reason: outcome.reason + "; flush the output after each line", ..outcome }
        }
        (Ran::Failed(outcome), _) => outcome,
    }))
}

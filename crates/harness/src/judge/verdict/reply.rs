//! What a checker or an interactor leaves behind, before it is understood.

use crate::model::Run;
use crate::model::score::{Marks, Scale};

#[derive(Default)]
pub struct Reply {
    pub run: Run,
    pub stdout: Vec<u8>,
    pub feedback: Feedback,
    /// What follows the last `Score =`.
    pub score_line: Option<String>,
    pub marks: Marks,
    pub scale: Option<Scale>,
    pub is_last_pass: bool,
}

/// The files that the Kattis protocol has it write.
#[derive(Default)]
pub struct Feedback {
    pub message: Vec<u8>,
    pub error: Vec<u8>,
    pub score: Vec<u8>,
    pub score_multiplier: Vec<u8>,
    pub asks_for_another_pass: bool,
    /// As in [`Outcome::matched_messages`].
    pub matched_messages: Vec<String>,
}

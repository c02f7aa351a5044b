//! What the sources and the statement tell of the inputs that are worth trying.

use judge_shape::{Attack, Dictionary};

use crate::model::mutation::MOST_BYTES;
use crate::model::tokens::Syntax;
use crate::model::{Problem, Program, constants};
use crate::sys::{files, text};

#[derive(Default)]
pub struct Clues {
    pub dictionary: Dictionary,
    /// Those that the solution invites.
    pub attacks: Vec<Attack>,
}

impl Clues {
    pub fn of<'a>(
        problem: &Problem,
        solution: &'a Program,
        others: impl IntoIterator<Item = &'a Program>,
    ) -> Clues {
        let mut clues = Clues::default();
        for (text, syntax) in [solution].into_iter().chain(others).filter_map(source_of) {
            constants::add_to(&mut clues.dictionary, &text, syntax);
        }
        for sentence in problem.statement.iter().flat_map(|page| page.statement.sentences()) {
            constants::add_to(&mut clues.dictionary, sentence, Syntax::C);
        }
        clues.attacks.extend(
            source_of(solution)
                .into_iter()
                .flat_map(|(text, syntax)| constants::attacks(&text, syntax)),
        );
        clues
    }
}

fn source_of(program: &Program) -> Option<(String, Syntax)> {
    let path = program
        .source()
        .filter(|path| files::size(path).is_ok_and(|bytes| bytes <= MOST_BYTES as u64))?;
    let syntax = Some(Syntax::of(files::extension(path)))
        .filter(|_| !crate::sys::process::is_machine_code(path))?;
    Some((text::read(path).ok()?, syntax))
}

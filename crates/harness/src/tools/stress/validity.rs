//! Whether the statement allows a counterexample, as far as can be told.

use judge_shape::Doubt;
use judge_shape::guess::Stages;
use judge_shape::tree::{Origin, Sign};

use crate::sys::files;
use crate::tools::inputs::KnownShape;

#[derive(Default)]
pub struct Validity {
    /// Why the input may be invalid.
    pub doubts: Vec<String>,
    /// If there is none, what has shown it to be valid.
    pub valid_by: Option<String>,
    /// A constraint that would rule out what is doubted first.
    pub ruled_out_by: Option<String>,
}

impl Validity {
    pub fn under_a_guess(guess: &Stages, input: &str) -> Validity {
        let mut validity = Validity::of(guess.doubts(input));
        if validity.doubts.is_empty() {
            validity
                .doubts
                .push("this breaks no guessed rule, but the statement may have others".into());
        }
        validity
    }

    pub fn under(known: &KnownShape, input: &str) -> Validity {
        let (mut validity, tree) = (Validity::of(known.shape.doubts(input)), known.shape.tree());
        let file = files::name(known.name.as_ref());
        if !known.is_written {
            let assumed =
                tree.constraints.iter().filter(|constraint| constraint.origin == Origin::Assumed);
            validity.doubts.extend(assumed.map(|constraint| {
                format!("`{constraint}` is only one way to read the statement; check it")
            }));
            validity.doubts.extend(tree.unsure.iter().cloned());
        } else if !tree.unsure.is_empty() || known.shape.guessed().next().is_some() {
            validity
                .doubts
                .push(format!("{file} still has a guess's `# Unsure` lines; check the statement"));
        }
        validity.valid_by = validity
            .doubts
            .is_empty()
            .then(|| if known.is_written { file } else { "the statement".into() });
        validity
    }

    fn of(doubts: Vec<Doubt>) -> Validity {
        let described = doubts.iter().map(|doubt| match doubt {
            Doubt::Unread(_) => doubt.to_string(),
            _ => format!("{doubt}; check the statement"),
        });
        Validity {
            doubts: described.collect(),
            valid_by: None,
            ruled_out_by: doubts.iter().find_map(constraint_against),
        }
    }
}

fn constraint_against(doubt: &Doubt) -> Option<String> {
    match doubt {
        Doubt::Beyond { term, sign: Sign::AtMost, limit, .. } => Some(format!("{term} <= {limit}")),
        Doubt::Beyond { term, limit, .. } => Some(format!("{term} >= {limit}")),
        Doubt::Breaks(constraints) => constraints.first().map(ToString::to_string),
        Doubt::Unread(_) | Doubt::OtherLayout => None,
    }
}

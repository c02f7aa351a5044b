//! The layout of an input that is described only in sentences.
//!
//! The sentences tell of lines, each line can be read in a few ways, and the samples choose among
//! them. Where no way fits, the guesser proposes the layout, and the text only names its values.

mod fields;
mod fit;
mod guessed;
mod told;

use super::{Layout, Part, Rounds};
use crate::reading::Sentence;

/// The likeliest first. Their fields have no labels yet.
pub fn layouts(sentences: &[Sentence], samples: &[String]) -> Vec<Layout> {
    let told = told::Told::new(sentences);
    match fit::best(&told, samples) {
        Some(layout) if !layout.is_unsure => vec![layout],
        layout => {
            let guessed = guessed::layouts(&told, samples);
            // Lines until the end fit nearly any sample, and so show nothing.
            let is_vague = |own: &Layout| {
                !told.has_ending && matches!(own.parts[..], [Part::Repeat(Rounds::UntilEnd, _)])
            };
            layout
                .filter(|own| guessed.is_empty() || !is_vague(own))
                .into_iter()
                .chain(guessed)
                .collect()
        }
    }
}

/// Of a text that starts with an input. `None` unless the sentences settle where that ends.
pub fn lines_after_the_input(sentences: &[Sentence], text: &str) -> Option<usize> {
    fit::lines_after_the_input(&told::Told::new(sentences), text)
}

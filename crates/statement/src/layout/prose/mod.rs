//! The layout of an input that is described only in sentences.
//!
//! The sentences tell of lines, each line can be read in a few ways, and the samples choose among
//! them. Where no way fits, the guesser proposes the layout, and the text only names its values.

mod fields;
mod fit;
mod guessed;
mod told;

use super::Layout;
use crate::reading::Sentence;

/// The likeliest first. Their fields have no labels yet.
pub fn layouts(sentences: &[Sentence], samples: &[String]) -> Vec<Layout> {
    let told = told::Told::new(sentences);
    match fit::best(&told, samples) {
        Some(layout) if !layout.is_unsure => vec![layout],
        layout => layout.into_iter().chain(guessed::layouts(&told, samples)).collect(),
    }
}

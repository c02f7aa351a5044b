//! One file has one edition, so the parts of a bundle that are of an older one have to move up.

use anyhow::{Result, bail};

use crate::programs::builder::Builder;
use crate::programs::cargo::queries;
use crate::programs::crates::Crate;
use crate::programs::rust_syntax as syntax;

/// rustc's lints for code that still compiles under each edition, but does something else.
const CHANGES_OF_MEANING: [(u16, &str); 5] = [
    (2021, "array_into_iter"),
    (2021, "rust_2021_incompatible_closure_captures"),
    (2024, "boxed_slice_into_iter"),
    (2024, "if_let_rescope"),
    (2024, "tail_expr_drop_order"),
];

/// The text of a crate or a module of an older edition, as 2024 wants it spelt.
pub fn respell_for_2024(text: &str) -> Result<String> {
    let words = syntax::words(syntax::lex(text)?);
    let before = |at: usize, steps: usize| at.checked_sub(steps).map_or("", |at| &words[at].0);
    let respelt = |(at, (word, range)): (usize, &(String, std::ops::Range<usize>))| match &**word {
        "gen" => Some((range.clone(), "r#gen".into())),
        "expr" if (before(at, 3), before(at, 1)) == ("$", ":") => {
            Some((range.clone(), "expr_2021".into()))
        }
        _ => None,
    };
    let text = syntax::apply(text, words.iter().enumerate().filter_map(respelt).collect());
    let lenience = if text.contains("static mut") { "#![allow(static_mut_refs)] " } else { "" };
    Ok(format!("{lenience}{text}"))
}

/// `kept` is what the bundle has of the crate.
pub fn check_meaning_stays(
    builder: &Builder,
    part: &Crate,
    kept: &str,
    edition: u16,
) -> Result<()> {
    let changes =
        CHANGES_OF_MEANING.iter().filter(|(year, _)| part.edition < *year && *year <= edition);
    let lints = Vec::from_iter(changes.map(|(_, lint)| *lint));
    if lints.is_empty() {
        return Ok(());
    }
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    for finding in queries::lint(builder, part, &lints)? {
        if squeezed(kept).contains(&squeezed(&finding.code)) {
            bail!(
                "the bundle is of edition {edition}, in which this code of `{0}` may do something else; move `{0}` up from edition {1} with `cargo fix --edition`\n{2}",
                part.package,
                part.edition,
                finding.message
            );
        }
    }
    Ok(())
}

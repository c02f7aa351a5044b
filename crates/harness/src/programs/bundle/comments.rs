//! Shedding the comments of a library, which only count against a judge's limit on size.

use std::ops::Range;

/// Keeps the `code`, which is in order, and the indentation of its lines.
pub fn shed(text: &str, code: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for token in code {
        let gap = &text[done..token.start];
        match gap.rsplit_once('\n') {
            _ if gap.trim().is_empty() => kept += gap,
            Some((_, line)) => kept.extend(["\n", &line[..line.len() - line.trim_start().len()]]),
            None => kept += " ",
        }
        kept += &text[token.clone()];
        done = token.end;
    }
    kept + "\n"
}

//! Which cells of two paired lines are wrong.

use std::ops::Range;

use super::cells::{Cell, Row};
use super::side::words;
use crate::model::check::{Check, TokenRules};

pub fn lines_differ(expected: &[u8], actual: &[u8], check: &Check) -> bool {
    let Check::Tokens(rules) = check else {
        return expected != actual;
    };
    let spaces =
        |line: &[u8]| line.iter().copied().filter(u8::is_ascii_whitespace).collect::<Vec<_>>();
    words(expected).count() != words(actual).count()
        || words(expected)
            .zip(words(actual))
            .any(|(ours, theirs)| rules.fault_in(ours, theirs).is_some())
        || rules.keep_spaces && spaces(expected) != spaces(actual)
}

pub fn pair(expected: &[u8], actual: &[u8], check: &Check) -> [Row; 2] {
    let both_end = expected.ends_with(b"\n") && actual.ends_with(b"\n");
    let mut rows = [expected, actual].map(if both_end { Row::without_newline } else { Row::new });
    let spans = rows.each_ref().map(|row| word_spans(&row.cells));
    let same_length = rows[0].cells.len() == rows[1].cells.len();
    match check {
        Check::Tokens(rules) => mark_words(&mut rows, &spans, [expected, actual], rules),
        // One number of another length must not make the rest of its line look wrong.
        _ if !same_length && spans[0].len() == spans[1].len() => {
            mark_words(&mut rows, &spans, [expected, actual], &TokenRules::default());
        }
        _ => {}
    }
    if !rows[1].wrong.contains(&true) && lines_differ(expected, actual, check) {
        let whole = rows.each_ref().map(|row| 0..row.cells.len());
        mark_cells(&mut rows, whole);
    }
    rows
}

/// Marks the word that holds cell `index`.
pub fn mark_word_at(row: &mut Row, index: usize) {
    match word_spans(&row.cells).into_iter().find(|span| span.contains(&index) && span.len() <= 24)
    {
        Some(span) => row.wrong[span].fill(true),
        None => row.mark(index),
    }
}

fn mark_words(
    rows: &mut [Row; 2],
    spans: &[Vec<Range<usize>>; 2],
    lines: [&[u8]; 2],
    rules: &TokenRules,
) {
    let texts = words(lines[0]).zip(words(lines[1]));
    for ((ours, theirs), (expected, actual)) in spans[0].iter().zip(&spans[1]).zip(texts) {
        if rules.fault_in(expected, actual).is_none() {
            continue;
        }
        if rules.as_numbers(expected, actual).is_some() {
            rows[0].wrong[ours.clone()].fill(true);
            rows[1].wrong[theirs.clone()].fill(true);
        } else {
            mark_cells(rows, [ours.clone(), theirs.clone()]);
        }
    }
}

/// Cell by cell for spans of one length; else everything between the common start and end.
fn mark_cells(rows: &mut [Row; 2], spans: [Range<usize>; 2]) {
    let [ours, theirs] = [0, 1].map(|side| rows[side].cells[spans[side].clone()].to_vec());
    let start = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let end = ours[start..]
        .iter()
        .rev()
        .zip(theirs[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    for (row, span) in rows.iter_mut().zip(spans) {
        for index in start..(span.len() - end).max(start + 1) {
            if ours.len() != theirs.len() || ours.get(index) != theirs.get(index) {
                row.mark(span.start + index);
            }
        }
    }
}

fn word_spans(cells: &[Cell]) -> Vec<Range<usize>> {
    let mut start = 0;
    let spans = cells.split(|cell| cell.is_space()).map(|word| {
        let span = start..start + word.len();
        start = span.end + 1;
        span
    });
    spans.filter(|span| !span.is_empty()).collect()
}

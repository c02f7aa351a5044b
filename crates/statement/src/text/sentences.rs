//! Splitting a paragraph into sentences.

use super::tex;

const ABBREVIATIONS: [&str; 5] = ["i.e", "e.g", "i. e", " i", " vs"];

/// Brackets after a full stop, as in "N is given. (1 ≤ N ≤ 9)", belong to the sentence before them.
pub fn split(paragraph: &str) -> Vec<String> {
    let text = tex::plain(paragraph).replace('\n', " ");
    let (mut sentences, mut start) = (Vec::new(), 0);
    let (mut is_formula, mut is_literal, mut has_ended, mut depth) = (false, false, false, 0);
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        match letter {
            '`' => is_literal = !is_literal,
            _ if is_literal => {}
            '$' => is_formula = !is_formula,
            '(' if has_ended => depth += 1,
            ')' if has_ended => depth -= 1,
            '。' => has_ended = true,
            '.' | '?' | '!' if !is_formula => has_ended |= is_full_stop(before, after),
            _ => {}
        }
        let is_bracket_next = || {
            let mut next = after.chars().take(4).skip_while(|c| matches!(c, ' ' | '$'));
            next.next() == Some('(')
        };
        if has_ended && depth <= 0 && !is_formula && !is_bracket_next() {
            sentences.push(&text[start..text.len() - after.len()]);
            (start, has_ended, depth) = (text.len() - after.len(), false, 0);
        }
    }
    sentences.push(&text[start..]);
    let sentences = sentences.into_iter().map(|own| own.trim().trim_start_matches(['•', '・']));
    sentences.filter(|own| own.contains(|c| !" .$".contains(c))).map(String::from).collect()
}

fn is_full_stop(before: &str, after: &str) -> bool {
    let follows_asian = before.ends_with(|c: char| c >= 'ぁ' && c.is_alphabetic());
    let is_quoted = before.ends_with([' ', '(']) && !before.ends_with("$ ");
    (follows_asian || after.starts_with(' ') && !is_quoted)
        && !ABBREVIATIONS.iter().any(|own| before.ends_with(own))
}

/// As a person is shown it.
pub fn quote(sentence: &str) -> String {
    let text = sentence.replace('$', "").replace('⦃', "{").replace('⦄', "}");
    judge_common::text::shorten(&Vec::from_iter(text.split_whitespace()).join(" "), 400)
}

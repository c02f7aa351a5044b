//! Files that fit no layout, and still look like a case's. They are never guessed at: they are
//! listed, so that a run cannot pass without them.

use std::collections::BTreeMap;
use std::path::Path;

use crate::sys::{files, process};

const INPUT_WORDS: &[&str] = &["in", "inp", "input", "inputs", "stdin", "입력", "入力"];
const ANSWER_WORDS: &[&str] = &["ans", "answer", "answers", "exp", "expected", "정답"];
/// These may as well hold what a solution printed.
const OUTPUT_WORDS: &[&str] =
    &["out", "output", "outputs", "stdout", "res", "diff", "출력", "出力"];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Answer,
    Output,
}

/// The files of one would-be case.
#[derive(Default)]
struct Group<'a> {
    inputs: Vec<&'a str>,
    answers: Vec<&'a str>,
    /// Whether one of them would be a case's even with no partner, as `in2.txt` would.
    is_telling: bool,
}

/// Each would-be case among `strays`, as its files with the input first. Paths are below `root`.
pub fn among<'a>(root: &Path, strays: impl Iterator<Item = &'a str>) -> Vec<Vec<&'a str>> {
    let mut groups = BTreeMap::<_, Group>::new();
    for stray in strays.filter(|stray| may_hold_data(stray.as_ref())) {
        let path = root.join(stray);
        let (name, folder) = (files::name(&path), files::name(files::parent(&path)));
        let side = side_in(&name).or_else(|| side_in(stray)).or_else(|| side_of(&folder));
        let is_numbered = name.contains(|letter: char| letter.is_ascii_digit());
        let group = groups.entry(without_sides(stray)).or_default();
        group.is_telling |= side_of(&folder) == Some(Side::Input)
            || is_numbered && side_of(&folder) == Some(Side::Answer)
            || is_numbered && side_in(&name).is_some_and(|side| side != Side::Output);
        match side {
            Some(Side::Answer | Side::Output) => group.answers.push(stray),
            _ => group.inputs.push(stray),
        }
    }
    let is_a_case =
        |group: &Group| group.is_telling || !group.inputs.is_empty() && !group.answers.is_empty();
    let all = groups.into_values().filter(is_a_case).map(|it| [it.inputs, it.answers].concat());
    all.filter(|paths| !process::is_machine_code(&root.join(paths[0]))).collect()
}

/// A `NAME.in` that is no case is a template of a build.
fn may_hold_data(path: &Path) -> bool {
    let extension = files::extension(path).to_lowercase();
    extension.bytes().all(|byte| byte.is_ascii_digit())
        || ["txt", "dat", "data"].contains(&&*extension)
        || extension != "in" && side_of(&extension).is_some()
}

fn side_of(word: &str) -> Option<Side> {
    let sides =
        [(INPUT_WORDS, Side::Input), (ANSWER_WORDS, Side::Answer), (OUTPUT_WORDS, Side::Output)];
    let has_it = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    sides.into_iter().find(|(words, _)| has_it(words)).map(|(_, side)| side)
}

/// By the last word that tells.
fn side_in(path: &str) -> Option<Side> {
    path.rsplit(|letter: char| !letter.is_alphabetic()).find_map(side_of)
}

/// What an input's path and its answer's have in common: `/2` of `inputs/2.txt` and `out/out_2`.
fn without_sides(path: &str) -> String {
    let plain =
        ["txt", "dat", "data"].iter().find_map(|it| path.strip_suffix(it)?.strip_suffix('.'));
    let mut kept = String::new();
    for piece in plain.unwrap_or(path).split_inclusive(|letter: char| !letter.is_alphabetic()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphabetic());
        kept.push_str(if side_of(word).is_some() { &piece[word.len()..] } else { piece });
    }
    kept.to_lowercase().replace(['_', '-', '.', ' '], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: &str) -> Vec<String> {
        among("p".as_ref(), paths.split(' ')).iter().map(|files| files.join(" ")).collect()
    }

    #[test]
    fn what_looks_like_a_case_is_found() {
        for case in [
            "in2.txt out2.txt",
            "in2.txt",
            "IN.TXT OUT.TXT",
            "input/big.txt output/big.txt",
            "inputs/big.txt",
            "input2 output2",
            "3_in.txt 3_out.txt",
            "2.input 2.output",
            "big.txt big-expected.txt",
            "sample_input/1.txt sample_output/1.txt",
            "answer1.txt",
            "answers/2.txt",
            "2.stdin 2.stdout",
            "2.dat 2.diff",
            "입력2.txt 출력2.txt",
        ] {
            assert_eq!(found(case), [case]);
        }
    }

    #[test]
    fn notes_sources_and_saved_outputs_are_not() {
        let others = "notes.txt sign_in.txt in.txt out1.txt out/main fast_input.py fast_output.py \
            input1.png 1.in.bak py3.h.in check-in/2.txt LICENSE";
        assert_eq!(found(others), [""; 0]);
    }
}

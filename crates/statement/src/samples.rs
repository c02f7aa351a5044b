//! The samples of a statement.

use judge_common::text::shorten;

use crate::layout::prose;
use crate::page::Block;
use crate::reading::Sentence;
use crate::sections::{Section, Topic};

/// Both texts end in a line break, unless they are empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: String,
}

pub fn find(sections: &[Section], warnings: &mut Vec<String>) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        match (section.topic, sections.get(at + 1)) {
            (Topic::SampleInput, Some(next)) if next.topic == Topic::SampleOutput => {
                // In a table, both headings come before both texts.
                if section.blocks.is_empty() {
                    samples.extend(pairs(next));
                } else if let Some(answer) = answer(next, sections, warnings) {
                    let input = section.blocks.iter().find_map(preformatted);
                    samples.push(Sample {
                        input: input.unwrap_or_else(|| tidy(lines(section))),
                        answer,
                    });
                }
            }
            (Topic::Examples, _) => samples.extend(pairs(section)),
            _ => {}
        }
    }
    samples
}

/// A paste may lose the samples' headings. Then one input and its answer end the text on the output.
pub fn without_headings(sections: &[Section], sentences: &[Sentence]) -> Option<Sample> {
    let output = sections.iter().find(|own| own.topic == Topic::Output)?;
    let is_data =
        |block: &&Block| matches!(block, Block::Line(line) if line.is_ascii() && !is_prose(line));
    let count = output.blocks.iter().rev().take_while(is_data).count();
    let lines = output.blocks[output.blocks.len() - count..].iter().map(Block::text);
    let lines = Vec::from_iter(lines.filter(|line| !line.trim().is_empty()));
    let left = prose::lines_after_the_input(sentences, &lines.join("\n"))?;
    let (input, answer) = lines.split_at(lines.len() - left);
    Some(Sample { input: tidy(input.to_vec()), answer: tidy(answer.to_vec()) })
}

fn tidy<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let text = Vec::from_iter(lines.into_iter().map(str::trim_end)).join("\n");
    let text = text.trim_matches('\n').replace('\u{a0}', " ");
    if text.is_empty() { text } else { text + "\n" }
}

fn preformatted(block: &Block) -> Option<String> {
    matches!(block, Block::Preformatted(_)).then(|| tidy(block.text().lines()))
}

/// Inputs and answers in turn.
fn pairs(section: &Section) -> Vec<Sample> {
    let texts = Vec::from_iter(section.blocks.iter().filter_map(preformatted));
    let pairs = texts.chunks_exact(2).filter(|_| texts.len() % 2 == 0);
    pairs.map(|pair| Sample { input: pair[0].clone(), answer: pair[1].clone() }).collect()
}

fn lines(section: &Section) -> Vec<&str> {
    let lines = section.blocks.iter().flat_map(|block| block.text().split('\n'));
    lines.skip_while(|line| line.trim().is_empty()).collect()
}

/// Without markup, only its look tells an explanation from the answer above it.
fn answer(section: &Section, all: &[Section], warnings: &mut Vec<String>) -> Option<String> {
    if let Some(answer) = section.blocks.iter().find_map(preformatted) {
        return Some(answer);
    }
    let lines = Some(lines(section)).filter(|own| !own.is_empty())?;
    let Some(end @ 1..) = lines.iter().position(|line| is_prose(line)) else {
        return Some(tidy(lines));
    };
    let (answer, next) = (tidy(lines[..end].to_vec()), shorten(lines[end], 40));
    let opening = Vec::from_iter(lines[end].split(' ').take(3)).join(" ");
    let mut format =
        all.iter().filter(|own| own.topic == Topic::Output).flat_map(|own| &own.blocks);
    if answer.ends_with(":\n") || format.any(|block| block.text().contains(&opening)) {
        warnings.push(format!("a sample is left out, since \"{next}\" may or may not be part of its answer; save the page as HTML, or store the sample with `add`"));
        return None;
    } else if !lines[end - 1].trim().is_empty() {
        warnings.push(format!("a sample's answer is guessed to end before \"{next}\""));
    }
    Some(answer)
}

fn is_prose(line: &str) -> bool {
    let is_word = |word: &&str| word.chars().filter(char::is_ascii_lowercase).count() > 1;
    let words = line.split(' ').filter(is_word).count();
    let is_asian = line.chars().filter(|&c| c >= '\u{3040}' && c.is_alphabetic()).count() > 3;
    is_asian || words > 3 || words > 1 && line.trim_end().ends_with(['.', ':'])
}

//! Sorting a page's blocks into sections, by their headings.

use crate::page::Block;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Story,
    Input,
    Constraints,
    Output,
    Interaction,
    /// Below it, `Input` and `Output` head samples.
    Examples,
    SampleInput,
    SampleOutput,
    Notes,
}

/// In small letters, and without spaces, digits or signs.
#[rustfmt::skip]
const HEADINGS: [(Topic, &[&str]); 9] = [
    (Topic::Story, &[
        "problemstatement", "statement", "description", "problem", "problemdescription", "task", "story", "問題文", "問題",
        "ストーリー", "문제", "문제설명",
    ]),
    (Topic::Input, &[
        "input", "inputs", "inputformat", "inputspecification", "theinput", "inputdata", "inputdescription", "入力",
        "入力形式", "입력", "입력형식", "입력설명",
    ]),
    (Topic::Constraints, &[
        "constraints", "constraint", "constrains", "limits", "inputconstraints", "restrictions", "制約", "制限", "제한", "제한사항",
        "제약조건", "제약사항", "제한조건",
    ]),
    (Topic::Output, &[
        "output", "outputs", "outputformat", "outputspecification", "theoutput", "outputdata", "outputdescription", "print", "出力",
        "出力形式", "출력", "출력형식", "출력설명",
    ]),
    (Topic::Interaction, &["interaction", "interactionprotocol", "inputandoutput", "inputoutput", "入出力", "인터랙션"]),
    (Topic::Examples, &["example", "examples", "sample", "samples", "sampletests", "入出力例", "예제", "입출력예"]),
    (Topic::SampleInput, &["sampleinput", "exampleinput", "inputexample", "入力例", "예제입력", "입력예시", "입력예", "입력예제"]),
    (Topic::SampleOutput, &[
        "sampleoutput", "exampleoutput", "outputexample", "outputforsampleinput", "出力例", "예제출력", "출력예시", "출력예",
        "출력예제",
    ]),
    (Topic::Notes, &[
        "note", "notes", "hint", "hints", "explanation", "language", "sourcecode", "言語", "scoring", "partialscore", "partialscores", "partialpoints", "judging", "注釈", "注意点", "subtasks", "source", "注記", "注意", "部分点", "힌트",
        "노트", "출처", "분류", "알고리즘분류", "서브태스크", "성능요약", "제출일자",
    ]),
];
/// The buttons that a paste keeps.
const BUTTONS: [&str; 3] = ["copy", "복사", "コピー"];

#[derive(Debug)]
pub struct Section {
    pub topic: Topic,
    pub blocks: Vec<Block>,
}

impl Section {
    /// The last heading of a page's top, since a site's own come before it.
    pub fn title(&self) -> Option<String> {
        let heading = self.blocks.iter().rfind(|block| matches!(block, Block::Heading(_)))?;
        Some(judge_common::text::shorten(heading.text(), 100))
    }
}

/// The first holds whatever comes before any known heading.
pub fn split(blocks: Vec<Block>) -> Vec<Section> {
    let mut sections = vec![Section { topic: Topic::Story, blocks: Vec::new() }];
    let mut is_in_examples = false;
    for block in blocks {
        let topic = match topic(&block) {
            Some(Topic::Input) if is_in_examples => Some(Topic::SampleInput),
            Some(Topic::Output) if is_in_examples => Some(Topic::SampleOutput),
            topic => topic,
        };
        if let Some(topic) = topic {
            let has_input = || sections.iter().any(|own| own.topic == Topic::Input);
            is_in_examples = match topic {
                Topic::Examples => is_in_examples || has_input(),
                Topic::Story | Topic::Constraints => false,
                _ => is_in_examples,
            };
            sections.push(Section { topic, blocks: Vec::new() });
        } else if let Some(section) = sections.last_mut()
            && !is_a_button(&block, section)
        {
            section.blocks.push(block);
        }
    }
    sections
}

/// Once a sample has begun, `Copy` is a line of it.
fn is_a_button(block: &Block, section: &Section) -> bool {
    let is_sample = matches!(section.topic, Topic::SampleInput | Topic::SampleOutput);
    let has_begun = || section.blocks.iter().rev().any(|own| !own.text().trim().is_empty());
    BUTTONS.iter().any(|button| block.text().trim().eq_ignore_ascii_case(button))
        && !matches!(block, Block::Preformatted(_))
        && !(is_sample && has_begun())
}

/// A page may hold the statement once in each language. This keeps the last, with the page's top.
pub fn keep_one_language(sections: &mut Vec<Section>) {
    let first_sample = sections.iter().position(|own| own.topic == Topic::SampleInput);
    let Some(first_sample) = first_sample else { return };
    let later = &sections[first_sample..];
    let again = later.iter().position(|own| own.topic == Topic::Story);
    let has_input = |own: &[Section]| own.iter().any(|own| own.topic == Topic::Input);
    if let Some(again) = again.filter(|&again| has_input(&later[again..])) {
        sections.drain(1..first_sample + again);
    }
}

impl Topic {
    pub fn is_of_samples(self) -> bool {
        matches!(self, Topic::Examples | Topic::SampleInput | Topic::SampleOutput)
    }
}

/// Whether the samples begin with this line of a page without markup.
pub fn heads_samples(line: &str) -> bool {
    topic(&Block::Line(line.into())) == Some(Topic::SampleInput)
        || ["Examples", "Example"].contains(&line.trim())
}

pub fn topic(block: &Block) -> Option<Topic> {
    let text = block.text().trim();
    if matches!(block, Block::Preformatted(_)) || text.len() > 60 || text.ends_with(['.', '。']) {
        return None;
    }
    let key = String::from_iter(text.to_lowercase().chars().filter(|c| c.is_alphabetic()));
    let key = BUTTONS.iter().fold(key.as_str(), |key, button| key.trim_end_matches(button));
    HEADINGS.iter().find(|(_, known)| known.contains(&key)).map(|(topic, _)| *topic)
}

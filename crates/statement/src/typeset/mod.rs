//! A statement as the LaTeX of a problem package. That sets the title and the samples by itself, so
//! they are left out.

mod inline;
mod markdown;

use std::collections::HashSet;

use crate::page::{Block, Page};
use crate::sections::{self, Topic};

/// A judge brings its own preamble, which lacks the statement's.
const DEFINITIONS: [&str; 3] = ["\\newcommand", "\\renewcommand", "\\def\\"];

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Markdown,
    Latex,
    /// HTML, or plain text.
    Other,
}

#[derive(Debug, Default)]
pub struct Typeset {
    pub latex: String,
    /// A code such as `en`.
    pub language: &'static str,
    /// The paths by which the statement names its pictures. The LaTeX has `picture-1` and so on, with the same extension.
    pub pictures: Vec<String>,
    /// Whether it has a picture that has no path, or a formula that has no source.
    pub lacks_a_picture: bool,
    /// The first letter that the usual fonts of a PDF do not have.
    pub odd_letter: Option<char>,
    /// The formulas that LaTeX may not know, and that are set as plain text.
    pub odd_formulas: Vec<String>,
}

struct Writer<'a> {
    typeset: Typeset,
    /// The lines of all the samples.
    sample_lines: HashSet<&'a str>,
    /// The heading of samples, which is set only once something else stands below it.
    pending_heading: Option<String>,
    is_in_samples: bool,
}

/// `samples` are the inputs and the answers that the package will show.
pub fn typeset(text: &str, markup: Markup, title: &str, samples: &[String]) -> Typeset {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let sample_lines = samples.iter().flat_map(|sample| sample.lines()).map(str::trim).collect();
    let mut writer = Writer {
        typeset: Typeset::default(),
        sample_lines,
        pending_heading: None,
        is_in_samples: false,
    };
    if !(markup == Markup::Latex && text.contains("\\problemname")) {
        let title = Vec::from_iter(title.split_whitespace()).join(" ");
        writer.push(&format!(
            "%% plainproblemname: {title}\n\\problemname{{{}}}\n\n",
            inline::plain(&title)
        ));
    }
    let (preamble, body) = text.split_once("\\begin{document}").unwrap_or(("", &text));
    let defines = |line: &&str| {
        DEFINITIONS.iter().any(|own| line.trim_start().starts_with(own))
            && line.matches('{').count() == line.matches('}').count()
    };
    for line in preamble.lines().filter(defines).filter(|_| markup == Markup::Latex) {
        writer.push(&format!("{line}\n"));
    }
    match markup {
        Markup::Markdown => markdown::write(&mut writer, &text),
        Markup::Latex if !text.contains("\\begin{problem}") => {
            writer.push(&body.replace("\\end{document}", ""))
        }
        _ => writer.page(&text, markup),
    }
    let count = |letters: std::ops::RangeInclusive<char>| {
        writer.typeset.latex.chars().filter(|own| letters.contains(own)).count()
    };
    let language = match (count('가'..='힣'), count('ぁ'..='ヿ')) {
        (..20, ..20) => "en",
        (hangul, kana) if hangul > kana => "ko",
        _ => "ja",
    };
    let is_usual = |letter: &char| matches!(letter, '\0'..='\u{4ff}' | '\u{1e00}'..='\u{1eff}' | '\u{2010}'..='\u{2026}' | '€');
    let odd_letter = writer.typeset.latex.chars().find(|letter| !is_usual(letter));
    Typeset { language, odd_letter, ..writer.typeset }
}

impl Writer<'_> {
    fn push(&mut self, latex: &str) {
        let heading = self.pending_heading.take_if(|_| !latex.trim().is_empty());
        self.typeset.latex.extend(heading.as_deref().into_iter().chain([latex]));
    }

    fn page(&mut self, text: &str, markup: Markup) {
        let mut blocks = Page::new(text).blocks;
        let topics = Vec::from_iter(blocks.iter().map(sections::topic));
        // What comes before the last story is the site's own, or the same in another language.
        let start = topics.iter().rposition(|topic| *topic == Some(Topic::Story));
        let has_an_input = |&start: &usize| topics[start..].contains(&Some(Topic::Input));
        let title = || {
            blocks.first().filter(|first| matches!(first, Block::Heading(_)) && topics[0].is_none())
        };
        blocks.drain(
            ..start.filter(has_an_input).map_or_else(|| title().iter().count(), |start| start + 1),
        );
        for block in &blocks {
            self.typeset.lacks_a_picture |= block.text().contains('🖼');
            match block {
                _ if matches!(block, Block::Heading(_)) || sections::topic(block).is_some() => {
                    let text = block.text().trim().trim_end_matches("Copy");
                    self.heading(text, &inline::plain(text))
                }
                _ if self.is_a_sample(block.text()) => {}
                Block::Preformatted(text) if !text.contains('$') => self.verbatim(text),
                Block::Text(text) if markup == Markup::Latex => self.push(&format!("{text}\n\n")),
                _ => {
                    for line in block.text().lines().filter(|line| !line.trim().is_empty()) {
                        let latex = inline::with_formulas(line, &mut self.typeset.odd_formulas);
                        self.push(&format!("\\noindent {latex}\n\n"));
                    }
                }
            }
        }
    }

    fn heading(&mut self, text: &str, latex: &str) {
        let topic = sections::topic(&Block::Heading(text.into()));
        let is_below_examples =
            self.is_in_samples && matches!(topic, Some(Topic::Input | Topic::Output));
        self.is_in_samples = is_below_examples || topic.is_some_and(Topic::is_of_samples);
        self.pending_heading = Some(format!("\\section*{{{latex}}}\n\n"));
    }

    fn is_a_sample(&self, text: &str) -> bool {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        self.is_in_samples && lines.all(|line| line == "Copy" || self.sample_lines.contains(line))
    }

    fn verbatim(&mut self, text: &str) {
        let text = text.trim_matches('\n').replace("\\end{verbatim}", "\\end {verbatim}");
        self.push(&format!("\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}\n\n"));
    }
}

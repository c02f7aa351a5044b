//! From a page in any format to plain blocks. Nothing after this step knows the format.
//!
//! In a block's text, a formula stands between dollars and a literal between backticks.

mod html;
mod katex;
mod latex;
mod literals;
mod markdown;
mod paste;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(String),
    /// A paragraph or an item of a list.
    Text(String),
    Preformatted(String),
    /// A line of a page without markup, where it may be any of the others.
    Line(String),
}

pub struct Page {
    pub blocks: Vec<Block>,
    /// Whether powers may have lost their height, so that `105` may be 10^5.
    pub is_flat: bool,
}

impl Block {
    pub fn text(&self) -> &str {
        let (Block::Heading(text)
        | Block::Text(text)
        | Block::Preformatted(text)
        | Block::Line(text)) = self;
        text
    }
}

impl Page {
    pub fn new(text: &str) -> Page {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let has_headings = text.starts_with("# ") || has(&["\n## ", "\n### ", "\n```"]);
        let is_html =
            text.trim_start().starts_with('<') && (!has_headings || has(&["</html>", "</body>"]));
        let blocks = if is_html {
            html::blocks(&text)
        } else if has(&latex::MARKS) {
            markdown::blocks(&latex::to_markdown(&text))
        } else if has_headings || text.starts_with("## ") || has(&["\n**", "\n===", "\n---\n"]) {
            markdown::blocks(&text)
        } else {
            let text = paste::mend(&text);
            let blocks = text.lines().map(|line| Block::Line(line.into())).collect();
            return Page { blocks, is_flat: !text.contains(['^', '⁵', '⁶', '⁹']) };
        };
        Page { blocks, is_flat: false }
    }
}

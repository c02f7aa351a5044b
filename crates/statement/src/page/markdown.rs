//! Markdown to blocks: only as much of it as statements use, with any HTML that it holds.

use super::{Block, html};

const TAGS: [&str; 12] = [
    "<p>", "<p ", "<div", "<ul", "<ol", "<pre", "<table", "<h2", "<h3", "<img", "<block", "<center",
];
const INLINE_TAGS: [&str; 8] = ["</", "<br", "&lt;", "&gt;", "&le;", "&nbsp;", "&amp;", "&times;"];

pub fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut lines) = (Vec::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        let start = line.trim();
        let mut with = |goes_on: &dyn Fn(&str) -> bool| {
            let later = std::iter::from_fn(|| lines.next_if(|next| goes_on(next)));
            Vec::from_iter([line].into_iter().chain(later))
        };
        if let Some(label) = fence(start) {
            let body = with(&|next| fence(next.trim()).is_none())[1..].join("\n");
            lines.next();
            let samples = ["input", "output"].into_iter().filter(|own| label.starts_with(own));
            blocks.extend(samples.map(|own| Block::Heading(format!("Sample {own}"))));
            blocks.push(Block::Preformatted(body));
        } else if let Some(title) = heading(start) {
            blocks.push(Block::Heading(title.replace("**", "")));
        } else if start.starts_with('>') {
            let quoted = with(&|next| next.starts_with('>'));
            let quoted = quoted.iter().map(|own| own.trim().trim_start_matches('>').trim());
            blocks.push(Block::Preformatted(Vec::from_iter(quoted).join("\n")));
        } else if TAGS.iter().any(|tag| start.starts_with(tag)) {
            let markup = with(&|next| heading(next).is_none() && fence(next).is_none());
            blocks.extend(html::blocks(&markup.join("\n")));
        } else if line.starts_with("    ") && item(start).is_none() && !start.is_empty() {
            let indented = with(&|next| next.starts_with("    "));
            let indented = Vec::from_iter(indented.iter().map(|own| &own[4..]));
            blocks.push(Block::Preformatted(indented.join("\n")));
        } else if !is_rule(start) {
            let stands_alone = start.starts_with("**") && start.ends_with("**");
            let paragraph = with(&|next| !stands_alone && continues(next.trim())).join("\n");
            blocks.extend(inline(item(paragraph.trim()).unwrap_or(&paragraph)));
        }
    }
    blocks
}

fn fence(line: &str) -> Option<&str> {
    line.strip_prefix("```").or(line.strip_prefix("~~~")).filter(|label| !label.contains("``"))
}

fn heading(line: &str) -> Option<&str> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    title.contains(char::is_alphanumeric).then(|| title.trim())
}

fn item(line: &str) -> Option<&str> {
    let numbered =
        line.strip_prefix(|c: char| c.is_ascii_digit()).and_then(|l| l.strip_prefix('.'));
    line.strip_prefix(['-', '*', '+']).or(numbered)?.strip_prefix(' ')
}

/// Also an empty line, and the one below a heading.
fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=*_".contains(c))
}

fn continues(line: &str) -> bool {
    !is_rule(line)
        && !line.starts_with('>')
        && heading(line).or(item(line)).or(fence(line)).is_none()
}

fn inline(paragraph: &str) -> Vec<Block> {
    let text = paragraph.replace("**", "");
    if !INLINE_TAGS.iter().any(|tag| text.contains(tag)) {
        return vec![Block::Text(text.trim().into())];
    }
    // In a formula such as `$a<b$`, no tag starts.
    let parts = text.split('$').enumerate();
    let parts = parts.map(|(at, part)| part.replace('<', if at % 2 == 1 { "&lt;" } else { "<" }));
    html::blocks(&Vec::from_iter(parts).join("$"))
}

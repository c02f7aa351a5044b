//! HTML to blocks. Formulas are taken from their source, where a page has it beside their drawing.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::Block;

const BLOCKS: [&str; 18] = [
    "p",
    "div",
    "li",
    "ul",
    "ol",
    "section",
    "table",
    "tr",
    "td",
    "th",
    "blockquote",
    "hr",
    "dd",
    "dt",
    "center",
    "body",
    "header",
    "footer",
];
const HEADINGS: [&str; 7] = ["title", "h1", "h2", "h3", "h4", "h5", "h6"];
const VOID: [&str; 8] = ["br", "hr", "img", "input", "meta", "link", "col", "wbr"];
/// `<code>` marks a literal in a format block, but nothing in a sample.
const MAYBE_LITERAL: &str = "\u{e000}";
/// Deeper elements are taken as plain text.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Hidden,
    /// Shown even inside what is hidden, since it is the formula's TeX.
    Source,
    /// The same, with its own delimiters.
    DelimitedSource,
    Formula,
    Literal,
    Script(&'static str),
    Preformatted,
    Heading,
    Block,
    Inline,
}

/// By a tag's name, one of its classes, or its type.
#[rustfmt::skip]
const ROLES: [(Role, &[&str]); 8] = [
    (Role::Source, &["annotation", "math/tex", "math/tex;"]),
    (Role::DelimitedSource, &["mjx-copytext"]),
    (Role::Hidden, &[
        "script", "style", "button", "select", "textarea", "nav", "noscript", "svg", "del", "s", "strike", "katex",
        "mjx-container", "MathJax", "MathJax_Preview", "MathJax_SVG", "btn-copy", "input-output-copier",
    ]),
    (Role::Formula, &["var", "tex-span"]),
    (Role::Literal, &["code", "tt", "kbd", "samp", "tex-font-style-tt"]),
    (Role::Script("_{"), &["sub"]),
    (Role::Script("^{"), &["sup"]),
    (Role::Preformatted, &["pre"]),
];

#[derive(Default)]
struct Writer {
    blocks: Vec<Block>,
    text: String,
    open: Vec<(String, Role)>,
}

pub fn blocks(html: &str) -> Vec<Block> {
    let (mut emitter, mut writer) = (DefaultEmitter::default(), Writer::default());
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => writer.start(&tag),
            Token::EndTag(tag) => writer.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => writer.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    writer.flush();
    writer.blocks
}

fn role(name: &str, tag: &StartTag<()>) -> Role {
    let values = [&b"class"[..], b"type"].map(|key| tag.attributes.get(key));
    let values = Vec::from_iter(values.iter().flatten().map(|own| String::from_utf8_lossy(own)));
    let labels = values.iter().flat_map(|value| value.split(' ')).chain([name]);
    match ROLES.iter().find(|(_, known)| labels.clone().any(|label| known.contains(&label))) {
        Some((role, _)) => *role,
        None if HEADINGS.contains(&name) => Role::Heading,
        None if BLOCKS.contains(&name) => Role::Block,
        None => Role::Inline,
    }
}

impl Writer {
    fn is_in(&self, role: Role) -> bool {
        self.open.iter().any(|(_, own)| *own == role)
    }

    fn write(&mut self, text: &str) {
        let deciding = [Role::Hidden, Role::Source, Role::DelimitedSource];
        let innermost = self.open.iter().rfind(|(_, role)| deciding.contains(role));
        if innermost.is_none_or(|(_, role)| *role != Role::Hidden) {
            self.text.push_str(text);
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let role = role(&name, tag);
        match name.as_str() {
            "br" | "hr" => self.break_line(),
            // It may be a formula, which must not vanish in silence. Nor may MathML's 10⁵ become 105.
            "img" | "msup" | "msub" | "msubsup" | "mfrac" | "msqrt" | "mroot" => self.write(" 🖼 "),
            _ => {}
        }
        if !VOID.contains(&name.as_str()) && !tag.self_closing && self.open.len() < DEEPEST {
            self.mark(role, true);
            self.open.push((name, role));
        }
    }

    fn end(&mut self, name: &str) {
        let Some(at) = self.open.iter().rposition(|(own, _)| own == name) else { return };
        while let Some(&(_, role)) = self.open.last().filter(|_| self.open.len() > at) {
            if matches!(role, Role::Preformatted | Role::Heading) {
                self.flush();
            }
            self.open.pop();
            self.mark(role, false);
        }
    }

    fn mark(&mut self, role: Role, is_start: bool) {
        let is_in_formula = self.is_in(Role::Formula);
        match role {
            Role::Source if !is_in_formula => self.text.push('$'),
            Role::Formula if !is_in_formula => {
                self.write(if is_start && self.text.ends_with('$') { " $" } else { "$" })
            }
            Role::Literal if self.is_in(Role::Preformatted) => self.write(MAYBE_LITERAL),
            Role::Literal if !self.is_in(Role::Literal) => self.write("`"),
            Role::Script(opening) => self.write(if is_start { opening } else { "}" }),
            Role::Block | Role::Heading | Role::Preformatted => self.break_line(),
            _ => {}
        }
    }

    fn break_line(&mut self) {
        if !self.is_in(Role::Preformatted) {
            self.flush();
        } else if !self.text.ends_with('\n') {
            self.write("\n");
        }
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        let on_one_line = || Vec::from_iter(text.split_whitespace()).join(" ");
        if self.is_in(Role::Preformatted) {
            let quote =
                if text.contains('$') && !text.starts_with(MAYBE_LITERAL) { "`" } else { "" };
            self.blocks.push(Block::Preformatted(text.replace(MAYBE_LITERAL, quote)));
        } else if !text.trim().is_empty() {
            let block = if self.is_in(Role::Heading) { Block::Heading } else { Block::Text };
            self.blocks.push(block(on_one_line()));
        }
    }
}

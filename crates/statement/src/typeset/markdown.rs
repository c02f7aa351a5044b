//! Markdown to LaTeX, with its lists, tables and pictures.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{Markup, Writer, inline};
use crate::page::Block;
use crate::sections;

pub fn write(writer: &mut Writer, text: &str) {
    let options =
        Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let text = as_meant(text);
    let (mut events, mut is_at_the_top, mut cell) = (Parser::new_ext(&text, options), true, 0);
    while let Some(event) = events.next() {
        let mut up_to =
            |end: TagEnd| Vec::from_iter(events.by_ref().take_while(|own| *own != Event::End(end)));
        match event {
            Event::Start(tag @ Tag::MetadataBlock(_)) => drop(up_to(tag.to_end())),
            Event::Start(Tag::Heading { level, .. }) => {
                let inner = up_to(TagEnd::Heading(level));
                let words = text_of(&inner);
                let is_known = sections::topic(&Block::Heading(words.clone())).is_some();
                if !(std::mem::take(&mut is_at_the_top) && level == HeadingLevel::H1 && !is_known) {
                    let latex =
                        String::from_iter(inner.into_iter().map(|own| latex_of(own, writer)));
                    writer.heading(&words, &latex);
                }
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let code = text_of(&up_to(TagEnd::CodeBlock));
                writer.is_in_samples |=
                    matches!(kind, CodeBlockKind::Fenced(label) if label.starts_with("input"));
                if !writer.is_a_sample(&code) {
                    writer.verbatim(&code);
                }
            }
            Event::Start(Tag::HtmlBlock) => {
                writer.page(&text_of(&up_to(TagEnd::HtmlBlock)), Markup::Other)
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                up_to(TagEnd::Image);
                let extension = inline::plain(dest_url.rsplit('.').next().unwrap_or_default());
                writer.typeset.pictures.push(dest_url.to_string());
                let name = format!("picture-{}.{extension}", writer.typeset.pictures.len());
                writer.push(&format!("\\includegraphics[width=0.6\\textwidth]{{{name}}}"));
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let inner = up_to(TagEnd::Link);
                let is_bare = text_of(&inner) == *dest_url;
                let latex = String::from_iter(inner.into_iter().map(|own| latex_of(own, writer)));
                writer.push(&if is_bare {
                    latex
                } else {
                    format!("{latex} ({})", inline::literal(&dest_url))
                });
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => cell = 0,
            Event::Start(Tag::TableCell) => {
                writer.push(if cell == 0 { "" } else { " & " });
                cell += 1;
            }
            event => {
                let latex = latex_of(event, writer);
                writer.push(&latex);
            }
        }
    }
}

/// Markdown would end a table's cell at the bar in `$|S|$`, and take `2*3*4` for emphasis.
fn as_meant(text: &str) -> String {
    let mut is_in_a_fence = false;
    let line = |line: &str| {
        is_in_a_fence ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if is_in_a_fence || line.starts_with("    ") {
            return line.to_string();
        }
        let (mut meant, mut inside, mut before) = (String::new(), None, ' ');
        for (at, letter) in line.char_indices() {
            let rest = &line[at + letter.len_utf8()..];
            match (letter, inside) {
                ('$' | '`', None) if rest.contains(letter) => inside = Some(letter),
                (_, Some(mark)) if letter == mark => inside = None,
                ('*', None)
                    if before.is_ascii_alphanumeric()
                        && rest.starts_with(|own: char| own.is_ascii_alphanumeric()) =>
                {
                    meant.push('\\')
                }
                ('|', Some('$'))
                    if line.starts_with('|')
                        && !(before == ' ' && rest.starts_with(' '))
                        && before != '\\' =>
                {
                    meant.push('\\')
                }
                _ => {}
            }
            meant.push(letter);
            before = letter;
        }
        meant
    };
    text.replace("$$$", "$").split_inclusive('\n').map(line).collect()
}

fn text_of(events: &[Event]) -> String {
    let text = |event: &Event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineMath(text) => {
            text.to_string()
        }
        _ => String::new(),
    };
    events.iter().map(text).collect()
}

fn latex_of(event: Event, Writer { typeset, .. }: &mut Writer) -> String {
    let fixed = match event {
        Event::Text(text) => return inline::prose(&text),
        Event::Code(text) => return inline::literal(&text),
        Event::InlineMath(tex) => {
            return inline::formula(&tex, ["$", "$"], &mut typeset.odd_formulas);
        }
        Event::DisplayMath(tex) => {
            return inline::formula(&tex, ["\\[", "\\]"], &mut typeset.odd_formulas);
        }
        Event::Start(Tag::Table(columns)) => {
            return format!("\\begin{{tabular}}{{|{}}}\n\\hline\n", "l|".repeat(columns.len()));
        }
        Event::InlineHtml(tag) => match tag.trim_matches(['<', '>', '/', ' ']) {
            "sup" | "sub" | "b" | "i" | "code" | "var" if tag.starts_with("</") => "}",
            "sup" => "\\textsuperscript{",
            "sub" => "\\textsubscript{",
            "b" => "\\textbf{",
            "i" | "var" => "\\emph{",
            "code" => "\\texttt{",
            "br" => "\\leavevmode\\newline ",
            other => {
                typeset.lacks_a_picture |= other.starts_with("img");
                return inline::plain(&tag);
            }
        },
        Event::SoftBreak => "\n",
        Event::HardBreak => "\\newline\n",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::Start(Tag::List(Some(1))) => "\\begin{enumerate}\n",
        Event::Start(Tag::List(Some(first))) => {
            return format!(
                "\\begin{{enumerate}}\n\\setcounter{{enumi}}{{{}}}\n",
                first as i64 - 1
            );
        }
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::Start(Tag::Item) => "\\item ",
        Event::End(TagEnd::Item) => "\n",
        Event::Start(Tag::BlockQuote(_)) => "\\begin{quote}\n",
        Event::End(TagEnd::BlockQuote(_)) => "\\end{quote}\n\n",
        Event::End(TagEnd::TableHead | TagEnd::TableRow) => " \\\\ \\hline\n",
        Event::End(TagEnd::Table) => "\\end{tabular}\n\n",
        Event::End(TagEnd::Paragraph) | Event::Rule => "\n\n",
        _ => "",
    };
    fixed.into()
}

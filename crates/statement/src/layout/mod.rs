//! The lines of an input, with the statement's names for their values.

pub mod blocks;
pub mod names;
pub mod prose;
pub mod survey;

use std::fmt::Write;

use crate::text::Token;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// Whether it is one of several that the statement's words and the samples allow.
    pub is_unsure: bool,
}

#[derive(Clone, Debug)]
pub enum Part {
    Line(Vec<Field>),
    /// Lines of which one comes.
    Choice(Vec<Vec<Field>>),
    Repeat(Rounds, Vec<Part>),
}

#[derive(Clone, Debug)]
pub enum Rounds {
    Times(Count),
    UntilLine(String),
    UntilEnd,
}

/// A formula. Once its layout is named, it is in the shape's names.
pub type Count = Vec<Token>;

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// Its name in the shape.
    pub label: String,
    /// Its name in the statement, if it has one there.
    pub base: String,
    /// `None` stands for a subscript that runs, so that `X_{i,1}` has `[None, Some("1")]`.
    pub subscripts: Vec<Option<String>>,
    /// The subscripts of its first element and of its last, unless the first is 1.
    pub numbering: Option<(String, String)>,
    pub form: Form,
    /// The numbers of the sentence and of the phrase that begin its line.
    pub place: (usize, usize),
}

#[derive(Clone, Debug, Default)]
pub enum Form {
    #[default]
    Value,
    /// The label stands for itself.
    Literal,
    Array(Count),
    /// A word of this length.
    Letters(Count),
    /// A whole line, with its spaces.
    Text,
}

/// A line, and the repeats around it, outermost first.
pub struct Placed<'a> {
    pub fields: &'a [Field],
    pub repeats: Vec<&'a Rounds>,
}

impl Field {
    pub fn is_literal(&self) -> bool {
        matches!(self.form, Form::Literal)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.form, Form::Array(_))
    }
}

impl Layout {
    pub fn lines(&self) -> Vec<Placed<'_>> {
        fn gather<'a>(parts: &'a [Part], repeats: &[&'a Rounds], lines: &mut Vec<Placed<'a>>) {
            for part in parts {
                let placed = |fields: &'a Vec<Field>| Placed { fields, repeats: repeats.into() };
                match part {
                    Part::Line(fields) => lines.push(placed(fields)),
                    Part::Choice(all) => lines.extend(all.iter().map(placed)),
                    Part::Repeat(rounds, body) => {
                        gather(body, &[repeats, &[rounds]].concat(), lines)
                    }
                }
            }
        }
        let mut lines = Vec::new();
        gather(&self.parts, &[], &mut lines);
        lines
    }

    /// Each name once, though several alternatives of a line may have it.
    pub fn fields(&self) -> Vec<&Field> {
        let mut fields = Vec::<&Field>::new();
        for field in self.lines().iter().flat_map(|line| line.fields) {
            if !field.is_literal() && !fields.iter().any(|own| own.label == field.label) {
                fields.push(field);
            }
        }
        fields
    }

    /// In the shape language.
    pub fn text(&self) -> String {
        let mut text = String::new();
        write_parts(&self.parts, "", &mut text);
        text
    }
}

fn write_parts(parts: &[Part], indent: &str, text: &mut String) {
    let line = |fields: &Vec<Field>| Vec::from_iter(fields.iter().map(spell_field)).join(" ");
    for part in parts {
        let own = match part {
            Part::Line(fields) => line(fields),
            Part::Choice(all) => {
                Vec::from_iter(all.iter().map(line)).join(&format!("\n{indent}or "))
            }
            Part::Repeat(Rounds::Times(count), _) => format!("{} times:", spell(count)),
            Part::Repeat(Rounds::UntilLine(mark), _) => format!("until {}:", quoted(mark)),
            Part::Repeat(Rounds::UntilEnd, _) => "until end:".into(),
        };
        let _ = writeln!(text, "{indent}{own}");
        if let Part::Repeat(_, body) = part {
            write_parts(body, &format!("{indent}  "), text);
        }
    }
}

fn spell_field(field: &Field) -> String {
    match &field.form {
        Form::Literal if field.label.parse::<u32>().is_err() => quoted(&field.label),
        Form::Array(count) => format!("{}[{}]", field.label, spell(count)),
        _ => field.label.clone(),
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub fn spell(count: &[Token]) -> String {
    Vec::from_iter(count.iter().map(|token| token.text.as_str())).join(" ")
}

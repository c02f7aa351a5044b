//! The lines with which a solution reads its input, as a contestant would type them.
//!
//! `plan` turns a shape into steps that every language shares, and each language has a file that writes them.

mod cpp;
mod java;
mod kinds;
mod plan;
mod python;
mod rust;

use std::fmt;

use crate::Shape;
use crate::code::Code;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Cpp,
    Java,
    Python,
    Rust,
    /// With the `Scanner` of the crate `kit`, called `input`.
    RustWithKit,
}

/// The part of a layout for which there is no plain code.
#[derive(Debug, PartialEq)]
pub struct Unwritable(&'static str);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A count, or a position in a list.
    Size,
    Small,
    Long,
    /// Past 64 bits.
    Huge,
    Real,
    Word,
    /// The rest of its line.
    Text,
}

/// Where a value or a list goes.
#[derive(Clone)]
struct Target {
    name: String,
    /// Such as `[i][j]`. With none, it is yet to be declared.
    subscripts: String,
    kind: Kind,
}

/// What a repeat fills.
struct List {
    target: Target,
    dimensions: usize,
    /// Of its rows, if it is a table whose rows are alike.
    width: Option<String>,
    /// Whether it is such a row, and so may have its size already.
    is_row: bool,
}

struct Repeat<T> {
    index: String,
    count: String,
    may_be_empty: bool,
    /// With none, each round's values are used before the next are read.
    lists: Vec<List>,
    body: Vec<T>,
}

enum Field {
    Value(Target),
    Array(Repeat<Field>),
}

enum Step {
    Line(Vec<Field>),
    /// A line that is one list, with no count.
    Uncounted(Target),
    Repeat(Repeat<Step>),
    /// Until a `Break`.
    Forever(Vec<Step>),
    /// If each of these has this value.
    Break(Vec<(Target, String)>),
    UntilEnd(Vec<Step>),
    /// Lines that are told apart by their first token.
    Choice(Target, Vec<(String, Vec<Field>)>),
    /// Room for the solution.
    Gap,
}

/// The code for the place in `template` whose lines start with `margin`. It leaves out the
/// preparations that the template has, and avoids the names of its macros.
pub fn write(
    shape: &Shape,
    language: Language,
    template: &str,
    margin: &str,
) -> Result<String, Unwritable> {
    let (steps, mut code) = (plan::of(shape, language, template)?, Code::default());
    match language {
        Language::Cpp => cpp::write(&steps, template, &mut code),
        Language::Java => java::write(&steps, template, &mut code),
        Language::Python => python::write(&steps, template, &mut code),
        Language::Rust | Language::RustWithKit => rust::write(&steps, language, &mut code)?,
    }
    let step = match margin {
        _ if margin.starts_with('\t') || margin.is_empty() && template.contains("\n\t") => "\t",
        "  " => margin,
        _ => "    ",
    };
    Ok(code.text(margin, step))
}

impl Language {
    fn is_rust(self) -> bool {
        matches!(self, Language::Rust | Language::RustWithKit)
    }

    /// Whether its code takes a line at a time, and so depends on where the empty ones are.
    pub fn reads_lines(self) -> bool {
        matches!(self, Language::Java | Language::Python)
    }
}

impl Kind {
    fn is_word(self) -> bool {
        matches!(self, Kind::Word | Kind::Text)
    }

    /// A token as a constant of this kind. Every language here writes a plain string alike.
    fn constant(self, token: &str) -> String {
        match self.is_word() {
            true => format!("\"{}\"", token.replace('\\', "\\\\").replace('"', "\\\"")),
            false => token.into(),
        }
    }
}

impl Target {
    fn is_new(&self) -> bool {
        self.subscripts.is_empty()
    }
}

impl Field {
    fn as_value(&self) -> Option<&Target> {
        if let Field::Value(target) = self { Some(target) } else { None }
    }
}

impl<T> Repeat<T> {
    /// Its `for`, as C++ and Java both write it.
    fn head_in_c(&self) -> String {
        let Repeat { index, count, .. } = self;
        let end = if count.contains('<') { format!("({count})") } else { count.clone() };
        format!("for (int {index} = 0; {index} < {end}; {index}++)")
    }
}

impl Repeat<Field> {
    /// Its list, if each round is one element of that.
    fn as_plain(&self) -> Option<&Target> {
        match (&self.lists[..], &self.body[..]) {
            ([list], [Field::Value(_)]) => Some(&list.target),
            _ => None,
        }
    }
}

impl Repeat<Step> {
    /// Its list and the field that gives each element, if a round is only that.
    fn as_plain(&self) -> Option<(&List, &Field)> {
        match (&self.lists[..], &self.body[..]) {
            ([list], [Step::Line(fields)]) => match &fields[..] {
                [Field::Array(row)] if row.as_plain().is_none() => None,
                [only] => Some((list, only)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.name, self.subscripts)
    }
}

impl fmt::Display for Unwritable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

fn joined(parts: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    Vec::from_iter(parts.into_iter().map(|part| part.to_string())).join(between)
}

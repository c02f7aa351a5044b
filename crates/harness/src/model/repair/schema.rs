//! One source that holds many edits, of which a run takes the one whose number is its first count.
//! A compiler then needs a second for a thousand edits, and not a second for each.

use std::fmt::Write;
use std::ops::Range;

use super::Edit;
use crate::model::probes::{Dialect, Form, Site};

pub struct Schema {
    pub text: String,
    /// For each edit, by its number, the lines that it has to itself. An error there is its fault.
    pub lines: Vec<(usize, Range<usize>)>,
}

/// Whether a schema can hold the edit. Any other needs a build of its own.
pub fn can_hold(edit: &Edit, dialect: Dialect, sites: &[Site]) -> bool {
    dialect == Dialect::Python || sites.iter().any(|site| site.holds(&edit.range))
}

/// The edits have their numbers, which are best in the order of the source: a run then passes all
/// those of another statement with one comparison.
pub fn schema(source: &str, dialect: Dialect, sites: &[Site], edits: &[(usize, &Edit)]) -> Schema {
    if dialect == Dialect::Python {
        return Schema { text: interpreter(source, edits), lines: Vec::new() };
    }
    let chosen = match dialect {
        Dialect::Cpp => "(__builtin_is_constant_evaluated() ? 0 : *judge_counts)",
        Dialect::Java => "judge_harness.Warm.counts[0]",
        Dialect::Rust => &format!("crate::{function}()", function = "judge_edit"),
        _ => "*judge_counts",
    };
    let mut writer = Writer { schema: Schema { text: String::new(), lines: Vec::new() }, line: 1 };
    let mut copied = 0;
    for site in sites {
        let own = Vec::from_iter(edits.iter().filter(|(_, edit)| site.holds(&edit.range)));
        if own.is_empty() && site.form != Form::Declarations || site.range.start < copied {
            continue;
        }
        writer.push(&source[copied..site.range.start]);
        copied = site.range.end;
        let original = &source[site.range.clone()];
        let numbers = || own.iter().map(|(number, _)| *number);
        let (low, high) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
        let elsewhere = format!("{chosen} < {low} || {chosen} > {high}");
        let [first, each, last] = match (&site.form, dialect) {
            (Form::Declarations, _) => {
                writer.push(declarations(dialect));
                continue;
            }
            (_, Dialect::Rust) => [
                format!("(match {chosen} {{ 0 => {{{original}}}"),
                "{number} => {{text}}".into(),
                format!("_ => {{{original}}} }})"),
            ],
            (Form::Statement, _) => [
                format!("if ({elsewhere}) {{{original}}} else"),
                format!("if ({chosen} == {{number}}) {{{{text}}}} else"),
                original.into(),
            ],
            // As a statement of its own, an edit that does not compile hides no error of the others.
            (Form::Value { .. }, Dialect::C | Dialect::Cpp) => [
                format!("({elsewhere} ? ({original}) :"),
                format!("{chosen} == {{number}} ? ({{ 0 ? ({original}) : ({{text}}); }}) :"),
                format!("({original}))"),
            ],
            (Form::Value { cast }, _) => [
                format!("({elsewhere} ? {cast}({original}) :"),
                format!("{chosen} == {{number}} ? {cast}({{text}}) :"),
                format!("{cast}({original}))"),
            ],
        };
        writer.push(&first);
        for (number, edit) in own {
            let edited = [
                &source[site.range.start..edit.range.start],
                &edit.text,
                &source[edit.range.end..site.range.end],
            ];
            writer.push("\n");
            let start = writer.line;
            let (head, tail) = each.rsplit_once("{text}").unwrap_or_default();
            writer.push(
                &[&head.replacen("{number}", &number.to_string(), 1), &edited.concat(), tail]
                    .concat(),
            );
            writer.schema.lines.push((*number, start..writer.line + 1));
        }
        writer.push(&format!("\n{last}"));
    }
    writer.push(&source[copied..]);
    writer.schema
}

struct Writer {
    schema: Schema,
    line: usize,
}

impl Writer {
    fn push(&mut self, text: &str) {
        self.schema.text += text;
        self.line += text.matches('\n').count();
    }
}

fn declarations(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::C => "extern unsigned long long *judge_counts; ",
        Dialect::Cpp => {
            r#"_Pragma("GCC optimize(\"O0\")") extern "C" unsigned long long *judge_counts; "#
        }
        Dialect::Rust => {
            "\nfn judge_edit() -> u64 { unsafe extern \"C\" { static judge_counts: *mut u64; } unsafe { *judge_counts } }\n"
        }
        Dialect::Java | Dialect::Python => "",
    }
}

/// Python compiles quickly enough to do it in each run. The texts are in hex, so none can be code.
fn interpreter(source: &str, edits: &[(usize, &Edit)]) -> String {
    let hex = |text: &str| {
        text.bytes().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
    };
    let row = |(number, edit): &(usize, &Edit)| {
        format!(";{number} {} {} {}", edit.range.start, edit.range.end, hex(&edit.text))
    };
    format!(
        "def edited():
    source, edits = bytes.fromhex('{}'), '{};'
    at = edits.index(';%d ' % judge_counts[0]) + 1
    _, start, end, text = edits[at:edits.index(';', at)].split(' ')
    return source[:int(start)] + bytes.fromhex(text) + source[int(end):]
exec(compile(globals().pop('edited')(), __file__, 'exec'))
",
        hex(source),
        String::from_iter(edits.iter().map(row))
    )
}

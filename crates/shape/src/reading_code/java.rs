//! Reading with a `BufferedReader`, and a `StringTokenizer` for each line.

use super::{Field, Kind, List, Repeat, Step, Target, joined};
use crate::code::Code;

pub const RESERVED: &str = "args boolean br break byte case char class const default do double else enum final \
    float for goto if in int java line long new null return short st static String switch this try void while";

struct Writer<'a> {
    code: &'a mut Code,
    reader: &'a str,
    tokenizer: String,
    objects: String,
    /// Whether the next line has been read already, into `line`.
    has_the_line: bool,
}

pub fn write(steps: &[Step], template: &str, code: &mut Code) {
    let declared = |class: &str| {
        let names = template
            .match_indices(class)
            .map(|(at, _)| template[at + class.len()..].split([';', '=']).next());
        names
            .flatten()
            .map(str::trim)
            .find(|name| !name.is_empty() && name.chars().all(char::is_alphanumeric))
    };
    let class = |package: &str, name: &str| {
        let is_imported = ["*", name]
            .iter()
            .any(|end| template.contains(&format!("import java.{package}.{end};")));
        if is_imported { name.into() } else { format!("java.{package}.{name}") }
    };
    let (reader, tokenizer) = (declared("BufferedReader "), class("util", "StringTokenizer"));
    if reader.is_none() {
        let [buffered, decoding] =
            ["BufferedReader", "InputStreamReader"].map(|name| class("io", name));
        code.line(format!("{buffered} in = new {buffered}(new {decoding}(System.in));"));
    }
    let start = code.lines.len();
    Writer {
        code,
        reader: reader.unwrap_or("in"),
        tokenizer: tokenizer.clone(),
        objects: class("util", "Objects"),
        has_the_line: false,
    }
    .steps(steps);
    let first_use = code.lines.iter().position(|(_, line)| line.starts_with("st = "));
    match first_use.filter(|_| declared("StringTokenizer ") != Some("st")) {
        Some(at) if code.lines[at].0 == 0 => {
            code.lines[at].1.insert_str(0, &format!("{tokenizer} "))
        }
        Some(_) => code.lines.insert(start, (0, format!("{tokenizer} st;"))),
        None => {}
    }
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Size | Kind::Small => "int",
        Kind::Long => "long",
        Kind::Huge => "java.math.BigInteger",
        Kind::Real => "double",
        Kind::Word | Kind::Text => "String",
    }
}

fn parsed(kind: Kind, text: &str) -> String {
    match kind {
        Kind::Size | Kind::Small => format!("Integer.parseInt({text})"),
        Kind::Long => format!("Long.parseLong({text})"),
        Kind::Huge => format!("new java.math.BigInteger({text})"),
        Kind::Real => format!("Double.parseDouble({text})"),
        Kind::Word | Kind::Text => text.into(),
    }
}

fn is_equal(target: &Target, value: &str) -> String {
    if target.kind.is_word() {
        format!("{target}.equals({value})")
    } else {
        format!("{target} == {value}")
    }
}

impl Writer<'_> {
    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn next_line(&mut self) -> String {
        if std::mem::take(&mut self.has_the_line) {
            "line".into()
        } else {
            format!("{}.readLine()", self.reader)
        }
    }

    fn split_line(&mut self) {
        let line = self.next_line();
        self.code.line(format!("st = new {}({line});", self.tokenizer));
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Line(fields) => self.line(fields),
            Step::Uncounted(target) => {
                self.split_line();
                let list =
                    List { target: target.clone(), dimensions: 1, width: None, is_row: false };
                self.allocate(&list, "st.countTokens()");
                let value = parsed(target.kind, "st.nextToken()");
                self.code.line(format!(
                    "for (int at = 0; st.hasMoreTokens(); at++) {target}[at] = {value};"
                ));
            }
            Step::Repeat(repeat) => self.repeat(repeat, Self::steps),
            Step::Forever(body) => self.block("while (true)", |own| own.steps(body)),
            Step::UntilEnd(body) => {
                let head = format!(
                    "for (String line; (line = {}) != null && !line.isEmpty();)",
                    self.next_line()
                );
                self.has_the_line = true;
                self.block(&head, |own| own.steps(body));
            }
            Step::Break(values) => {
                let tests = values.iter().map(|(target, value)| is_equal(target, value));
                self.code.line(format!("if ({}) break;", joined(tests, " && ")));
            }
            Step::Choice(first, branches) => {
                self.split_line();
                self.assign(first, "st.nextToken()");
                for (index, (token, fields)) in branches.iter().enumerate() {
                    self.code.open_branch(index, &is_equal(first, &first.kind.constant(token)));
                    self.fields(fields);
                    self.code.line("");
                    self.code.leave();
                }
                self.code.line("}");
            }
            Step::Gap => self.code.line(""),
        }
    }

    fn line(&mut self, fields: &[Field]) {
        match fields {
            [] => {
                let line = self.next_line();
                self.code.line(format!("{line};"));
            }
            [Field::Value(only)] => {
                let line = self.next_line();
                self.assign(only, &format!("{line}.trim()"));
            }
            // At the end of an input, an empty line is often left out.
            [Field::Array(only)] if only.may_be_empty => {
                let (line, objects) = (self.next_line(), self.objects.clone());
                self.code.line(format!(
                    "st = new {}({objects}.toString({line}, \"\"));",
                    self.tokenizer
                ));
                self.fields(fields);
            }
            _ => {
                self.split_line();
                self.fields(fields);
            }
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        for field in fields {
            match field {
                Field::Value(text) if text.kind == Kind::Text => {
                    self.assign(text, "st.nextToken(\"\").trim()")
                }
                Field::Value(target) => self.assign(target, "st.nextToken()"),
                Field::Array(array) => self.repeat(array, Self::fields),
            }
        }
    }

    fn assign(&mut self, target: &Target, text: &str) {
        let declared =
            if target.is_new() { format!("{} ", type_of(target.kind)) } else { String::new() };
        self.code.line(format!("{declared}{target} = {};", parsed(target.kind, text)));
    }

    fn allocate(&mut self, List { target, dimensions, width, .. }: &List, count: &str) {
        let element = type_of(target.kind);
        let later =
            width.as_ref().map_or("[]".repeat(dimensions - 1), |width| format!("[{width}]"));
        let declared = if target.is_new() {
            format!("{element}{} ", "[]".repeat(*dimensions))
        } else {
            String::new()
        };
        self.code.line(format!("{declared}{target} = new {element}[{count}]{later};"));
    }

    fn repeat<T>(&mut self, repeat: &Repeat<T>, body: fn(&mut Self, &[T])) {
        let Repeat { count, lists, .. } = repeat;
        lists.iter().filter(|list| !list.is_row).for_each(|list| self.allocate(list, count));
        self.block(&repeat.head_in_c(), |own| body(own, &repeat.body));
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.code.open(format!("{head} {{"));
        body(self);
        self.code.close_or_join();
    }
}

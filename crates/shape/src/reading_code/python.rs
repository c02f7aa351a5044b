//! Reading with `input()`, a line at a time.

use super::{Field, Kind, List, Repeat, Step, Target, joined};
use crate::code::Code;

pub const RESERVED: &str = "and as class def del else False float for from global if import in input int is iter \
    lambda len line list map max min next None not or pass print range rest set str sum sys tokens True while with";

struct Writer<'a> {
    code: &'a mut Code,
    /// Whether the next line has been read already, into `line`.
    has_the_line: bool,
}

pub fn write(steps: &[Step], template: &str, code: &mut Code) {
    if !template.lines().any(|line| line.trim() == "import sys") {
        code.line("import sys");
    }
    let has_its_own = ["input =", "input=", "def input"].iter().any(|own| template.contains(own));
    // One that gives bytes would make each word unequal to every string.
    if !has_its_own || template.contains("stdin.buffer") || template.contains("BytesIO") {
        code.line("input = sys.stdin.readline");
    }
    Writer { code, has_the_line: false }.steps(steps);
}

fn parser(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Word | Kind::Text => None,
        Kind::Real => Some("float"),
        _ => Some("int"),
    }
}

fn parsed(kind: Kind, text: &str) -> String {
    parser(kind).map_or(text.into(), |parser| format!("{parser}({text})"))
}

fn all_parsed(kind: Kind, tokens: &str) -> String {
    parser(kind).map_or(tokens.into(), |parser| format!("map({parser}, {tokens})"))
}

fn as_list(kind: Kind, tokens: &str) -> String {
    parser(kind).map_or(tokens.into(), |_| format!("list({})", all_parsed(kind, tokens)))
}

/// Where it goes and what it is, if it is one value or one plain list and has a line to itself.
fn whole_line<'a>(field: &'a Field, line: &str) -> Option<(&'a Target, String)> {
    match field {
        Field::Value(word) if word.kind.is_word() => Some((word, format!("{line}.strip()"))),
        Field::Value(number) => Some((number, parsed(number.kind, line))),
        Field::Array(array) => {
            array.as_plain().map(|list| (list, as_list(list.kind, &format!("{line}.split()"))))
        }
    }
}

impl Writer<'_> {
    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn next_line(&mut self) -> &'static str {
        if std::mem::take(&mut self.has_the_line) { "line" } else { "input()" }
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Line(fields) => {
                let line = self.next_line();
                self.line(fields, line);
            }
            Step::Uncounted(list) => {
                let tokens = format!("{}.split()", self.next_line());
                self.code.line(format!("{list} = {}", as_list(list.kind, &tokens)));
            }
            Step::Repeat(repeat) => match repeat
                .as_plain()
                .and_then(|(list, field)| Some((list, whole_line(field, "input()")?)))
            {
                Some((list, (_, element))) => self.code.line(format!(
                    "{} = [{element} for _ in range({})]",
                    list.target, repeat.count
                )),
                None => self.repeat(repeat, Self::steps),
            },
            Step::Forever(body) => self.block("while True:", |own| own.steps(body)),
            Step::UntilEnd(body) => {
                self.has_the_line = true;
                self.block("while line := sys.stdin.readline().strip():", |own| own.steps(body));
            }
            Step::Break(values) => {
                let tests = values.iter().map(|(target, value)| format!("{target} == {value}"));
                self.block(&format!("if {}:", joined(tests, " and ")), |own| {
                    own.code.line("break")
                });
            }
            Step::Choice(first, branches) => {
                let line = self.next_line();
                self.code.line(format!("{first}, *rest = {line}.split()"));
                for (index, (token, fields)) in branches.iter().enumerate() {
                    let start = if index == 0 { "if" } else { "elif" };
                    self.block(
                        &format!("{start} {first} == {}:", Kind::Word.constant(token)),
                        |own| own.branch(fields),
                    );
                }
            }
            Step::Gap => self.code.line(""),
        }
    }

    fn line(&mut self, fields: &[Field], line: &str) {
        let has_text = fields.iter().filter_map(Field::as_value).any(|own| own.kind == Kind::Text);
        match fields {
            [] => self.code.line(line),
            [only] if whole_line(only, line).is_some() => whole_line(only, line)
                .into_iter()
                .for_each(|(target, value)| self.code.line(format!("{target} = {value}"))),
            _ if has_text => {
                self.tokens(fields, &format!("{line}.strip().split(maxsplit={})", fields.len() - 1))
            }
            _ => self.tokens(fields, &format!("{line}.split()")),
        }
    }

    fn branch(&mut self, fields: &[Field]) {
        match fields {
            [] => self.code.line("pass"),
            [Field::Value(_), ..]
                if fields.iter().filter_map(Field::as_value).any(|own| own.kind == Kind::Text) =>
            {
                self.line(fields, "\" \".join(rest)")
            }
            [Field::Value(only)] => {
                self.code.line(format!("{only} = {}", parsed(only.kind, "rest[0]")))
            }
            _ => self.tokens(fields, "rest"),
        }
    }

    /// Unpacks a list of tokens, or else takes them one by one.
    fn tokens(&mut self, fields: &[Field], tokens: &str) {
        let values = Vec::from_iter(fields.iter().map_while(Field::as_value));
        let are_alike = |kind: Kind| values.iter().all(|own| parser(own.kind) == parser(kind));
        let (names, list) = (
            joined(&values, ", "),
            match &fields[values.len()..] {
                [Field::Array(array)] => {
                    array.as_plain().filter(|list| !values.is_empty() && are_alike(list.kind))
                }
                _ => None,
            },
        );
        if let Some(list) = list {
            self.code.line(format!("{names}, *{list} = {}", all_parsed(list.kind, tokens)));
        } else if values.len() < fields.len() {
            self.code.line(format!("tokens = iter({tokens})"));
            self.one_by_one(fields);
        } else if are_alike(values[0].kind) {
            self.code.line(format!("{names} = {}", all_parsed(values[0].kind, tokens)));
        } else {
            self.code.line(format!("{names} = {tokens}"));
            let numbers = Vec::from_iter(values.iter().filter(|own| !own.kind.is_word()));
            let converted = numbers.iter().map(|own| parsed(own.kind, &own.to_string()));
            self.code.line(format!("{} = {}", joined(&numbers, ", "), joined(converted, ", ")));
        }
    }

    fn one_by_one(&mut self, fields: &[Field]) {
        for field in fields {
            match field {
                Field::Value(target) => {
                    self.code.line(format!("{target} = {}", parsed(target.kind, "next(tokens)")))
                }
                Field::Array(array) => match array.as_plain() {
                    Some(list) => {
                        let element = parsed(list.kind, "next(tokens)");
                        self.code
                            .line(format!("{list} = [{element} for _ in range({})]", array.count))
                    }
                    None => self.repeat(array, Self::one_by_one),
                },
            }
        }
    }

    fn repeat<T>(&mut self, repeat: &Repeat<T>, body: fn(&mut Self, &[T])) {
        let Repeat { index, count, lists, .. } = repeat;
        let times = if count.contains(' ') { format!("({count})") } else { count.clone() };
        for List { target, dimensions, .. } in lists {
            self.code.line(match (dimensions, target.kind.is_word()) {
                (1, true) => format!("{target} = [\"\"] * {times}"),
                (1, false) => format!("{target} = [0] * {times}"),
                _ => format!("{target} = [[] for _ in range({count})]"),
            });
        }
        let head = self.code.lines.len();
        self.block(&format!("for {index} in range({count}):"), |own| body(own, &repeat.body));
        if !self.code.mentions_after(head, index) {
            self.code.lines[head].1 = format!("for _ in range({count}):");
        }
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.code.open(head);
        body(self);
        self.code.leave();
    }
}

//! Reading token by token, from all of the input or from `kit`'s scanner.

use super::{Field, Kind, Language, List, Repeat, Step, Target, Unwritable, joined};
use crate::code::Code;

pub const RESERVED: &str = "as box break const crate do dyn else enum false final fn for gen if impl in input let \
    loop match mod move mut next out pub ref return self static text tokens true try type use where while";
const READING_ALL: &str = include_str!("rust.txt");
const NO_LINES: Unwritable =
    Unwritable("a line has to be read whole, and the Rust code reads by tokens");

struct Writer<'a> {
    code: &'a mut Code,
    /// The next token, unless there is a scanner.
    token: Option<&'static str>,
}

pub fn write(steps: &[Step], language: Language, code: &mut Code) -> Result<(), Unwritable> {
    let mut token = None;
    if language == Language::Rust {
        code.line(READING_ALL.trim_end());
        if steps.iter().any(|step| matches!(step, Step::UntilEnd(_))) {
            code.line("let mut tokens = text.split_ascii_whitespace().peekable();");
            token = Some("tokens.next().unwrap()");
        } else {
            code.line("let mut tokens = text.split_ascii_whitespace();");
            code.line("let mut next = || tokens.next().unwrap();");
            token = Some("next()");
        }
    }
    Writer { code, token }.steps(steps)
}

fn type_of(kind: Kind, dimensions: usize) -> String {
    let element = match kind {
        Kind::Size => "usize",
        Kind::Small | Kind::Long => "i64",
        Kind::Huge => "i128",
        Kind::Real => "f64",
        Kind::Word | Kind::Text => "String",
    };
    format!("{}{element}{}", "Vec<".repeat(dimensions), ">".repeat(dimensions))
}

impl Writer<'_> {
    fn steps(&mut self, steps: &[Step]) -> Result<(), Unwritable> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Result<(), Unwritable> {
        match step {
            Step::Line(fields) => self.fields(fields)?,
            Step::Uncounted(_) => return Err(NO_LINES),
            Step::Repeat(repeat) => {
                let plain = repeat
                    .as_plain()
                    .filter(|(list, _)| list.dimensions == 1 || list.width.is_some());
                match plain
                    .and_then(|(list, field)| Some((list, self.collected(&repeat.count, field)?)))
                {
                    Some((list, all)) => self.assign(&list.target, list.dimensions, &all),
                    None => self.repeat(repeat, Self::steps)?,
                }
            }
            Step::Forever(body) => self.block("loop", |own| own.steps(body))?,
            Step::UntilEnd(body) => {
                let goes_on = self.token.map_or("!input.at_end()?", |_| "tokens.peek().is_some()");
                self.block(&format!("while {goes_on}"), |own| own.steps(body))?
            }
            Step::Break(values) => {
                let point = |target: &Target| if target.kind == Kind::Real { ".0" } else { "" };
                let tests = values
                    .iter()
                    .map(|(target, value)| format!("{target} == {value}{}", point(target)));
                self.code.open(format!("if {} {{", joined(tests, " && ")));
                self.code.line("break;");
                self.code.close();
            }
            Step::Choice(_, branches) => {
                self.code
                    .open(format!("match {} {{", self.token.unwrap_or("input.word()?.as_str()")));
                for (token, fields) in branches {
                    self.block(&format!("{} =>", Kind::Word.constant(token)), |own| {
                        own.fields(fields)
                    })?;
                }
                self.code.line("_ => unreachable!(),");
                self.code.close();
            }
            Step::Gap => self.code.line(""),
        }
        Ok(())
    }

    fn fields(&mut self, fields: &[Field]) -> Result<(), Unwritable> {
        for field in fields {
            match field {
                Field::Value(target) => {
                    self.assign(target, 0, &self.element(field).ok_or(NO_LINES)?)
                }
                Field::Array(array) => match array.as_plain().zip(self.element(field)) {
                    Some((list, all)) => self.assign(list, 1, &all),
                    None => self.repeat(array, Self::fields)?,
                },
            }
        }
        Ok(())
    }

    /// An expression that reads the field, if there is one.
    fn element(&self, field: &Field) -> Option<String> {
        let kind = match field {
            Field::Value(target) => target.kind,
            Field::Array(array) => {
                return array.as_plain().and(self.collected(&array.count, &array.body[0]));
            }
        };
        match (self.token, kind) {
            (_, Kind::Text) => None,
            (Some(token), Kind::Word) => Some(format!("{token}.to_string()")),
            (Some(token), _) => Some(format!("{token}.parse().unwrap()")),
            (None, Kind::Word) => Some("input.word()?".into()),
            (None, Kind::Real) => Some("input.float()?".into()),
            (None, _) => Some("input.int()?".into()),
        }
    }

    fn collected(&self, count: &str, field: &Field) -> Option<String> {
        let element = self.element(field)?;
        Some(match element.strip_suffix('?') {
            Some("input.int()") => format!("input.ints({count})?"),
            Some(fallible) => {
                format!("(0..{count}).map(|_| {fallible}).collect::<Result<_, _>>()?")
            }
            None => format!("(0..{count}).map(|_| {element}).collect()"),
        })
    }

    fn assign(&mut self, target: &Target, dimensions: usize, value: &str) {
        self.code.line(match target.is_new() {
            true => format!("let {target}: {} = {value};", type_of(target.kind, dimensions)),
            false => format!("{target} = {value};"),
        });
    }

    fn repeat<T>(
        &mut self,
        repeat: &Repeat<T>,
        body: fn(&mut Self, &[T]) -> Result<(), Unwritable>,
    ) -> Result<(), Unwritable> {
        let Repeat { index, count, lists, .. } = repeat;
        for List { target, dimensions, .. } in lists {
            let filler = match target.kind {
                _ if *dimensions > 1 => "Vec::new()",
                Kind::Word | Kind::Text => "String::new()",
                Kind::Real => "0.0",
                _ => "0",
            };
            self.code.line(match target.is_new() {
                true => format!(
                    "let mut {target}: {} = vec![{filler}; {count}];",
                    type_of(target.kind, *dimensions)
                ),
                false => format!("{target} = vec![{filler}; {count}];"),
            });
        }
        let head = self.code.lines.len();
        self.block(&format!("for {index} in 0..{count}"), |own| body(own, &repeat.body))?;
        if !self.code.mentions_after(head, index) {
            self.code.lines[head].1 = format!("for _ in 0..{count} {{");
        }
        Ok(())
    }

    fn block(
        &mut self,
        head: &str,
        body: impl FnOnce(&mut Self) -> Result<(), Unwritable>,
    ) -> Result<(), Unwritable> {
        self.code.open(format!("{head} {{"));
        body(self).map(|()| self.code.close())
    }
}

//! From a shape to the steps that read it: names, loops, and which values are kept in lists.

use std::collections::HashSet;

use super::{
    Field, Kind, Language, List, Repeat, Step, Target, Unwritable, cpp, java, kinds, python, rust,
};
use crate::expr::{Expr, Operator};
use crate::{End, Id, Item, Part, ROOT, Shape};

/// A count with one of these names is of things, and not of tests.
const COUNTS_OF_THINGS: [&str; 6] = ["n", "m", "h", "k", "q", "r"];

struct Planner<'a> {
    shape: &'a Shape,
    language: Language,
    names: Vec<String>,
    taken: HashSet<String>,
    kinds: Vec<Kind>,
    /// The loops around the place in hand, each with its index.
    around: Vec<(Id, String)>,
}

pub fn of(shape: &Shape, language: Language, template: &str) -> Result<Vec<Step>, Unwritable> {
    let reserved = match language {
        Language::Cpp => cpp::RESERVED,
        Language::Java => java::RESERVED,
        Language::Python => python::RESERVED,
        Language::Rust | Language::RustWithKit => rust::RESERVED,
    };
    let macros = template.lines().filter_map(|line| {
        line.trim().strip_prefix("#define")?.split([' ', '\t', '(']).find(|word| !word.is_empty())
    });
    let taken = reserved.split_ascii_whitespace().chain(macros).map(String::from).collect();
    let (names, kinds, around) = (Vec::new(), kinds::of(shape, language)?, Vec::new());
    let mut planner = Planner { shape, language, names, taken, kinds, around };
    for variable in &shape.variables {
        let name =
            if variable.is_hidden { String::new() } else { planner.new_name(&variable.name) };
        planner.names.push(name);
    }
    planner.steps(shape.layout())
}

impl Planner<'_> {
    fn new_name(&mut self, wanted: &str) -> String {
        let plain = wanted.replace('\'', "2").replace(|own: char| !own.is_alphanumeric(), "_");
        let lowered = plain.to_lowercase();
        let is_rust = self.language.is_rust();
        let has_a_twin = lowered != plain
            && self.shape.variables.iter().any(|own| own.name == lowered && !own.is_hidden);
        let mut name = match is_rust {
            true if has_a_twin => format!("big_{lowered}"),
            true => lowered,
            false => plain,
        };
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    /// Its element for the rounds in hand, or the list of those in a loop that has not begun.
    fn target(&self, id: Id) -> Target {
        let scope = self.shape.variables[id].scope;
        let kept = self
            .around
            .iter()
            .filter(|(own, _)| self.shape.encloses(*own, scope) && self.is_kept(*own));
        let subscripts = kept.map(|(_, index)| format!("[{index}]")).collect();
        Target { name: self.names[id].clone(), subscripts, kind: self.kinds[id] }
    }

    /// Whether a loop's values go into lists. Those of tests and of commands are used as they come.
    fn is_kept(&self, id: Id) -> bool {
        let repeat = &self.shape.loops[id];
        let may_be_kept = |item: &Item| match item.part {
            Part::Choice(..) => false,
            Part::Repeat(inner) => self.is_kept(inner),
            Part::Value(_) | Part::Literal(_) => true,
        };
        matches!(repeat.end, End::Counted | End::Line(_))
            && repeat.body.iter().all(may_be_kept)
            && !self.is_of_tests(id)
    }

    fn is_of_tests(&self, id: Id) -> bool {
        let (repeat, layout) = (&self.shape.loops[id], self.shape.layout());
        let Some(count) = repeat.count.as_variable() else { return false };
        let name = self.shape.variables[count].name.to_lowercase();
        let has_several_lines = repeat
            .body
            .iter()
            .filter(|item| item.ends_line || matches!(item.part, Part::Repeat(_)))
            .count()
            > 1;
        (repeat.parent, layout.len(), repeat.is_array) == (ROOT, 2, false)
            && (name.starts_with('t') || has_several_lines && !COUNTS_OF_THINGS.contains(&&*name))
    }

    fn steps(&mut self, items: &[Item]) -> Result<Vec<Step>, Unwritable> {
        let is_lines = |item: &Item| match item.part {
            Part::Repeat(id) => !self.shape.loops[id].is_array,
            ref part => matches!(part, Part::Choice(..)),
        };
        let lines = Vec::from_iter(items.split_inclusive(|item| item.ends_line || is_lines(item)));
        let step = |line: &[Item]| match line {
            [Item { part: Part::Choice(_, lines), .. }] => self.choice(lines),
            &[Item { part: Part::Repeat(id), .. }] => {
                let repeat = &self.shape.loops[id];
                match (&repeat.end, &repeat.body[..]) {
                    (End::Line(_), &[Item { part: Part::Value(own), .. }]) => {
                        Ok(Step::Uncounted(self.target(own)))
                    }
                    _ if repeat.is_array => self.fields(line).map(Step::Line),
                    _ => self.repeated_lines(id),
                }
            }
            _ => self.fields(line).map(Step::Line),
        };
        lines.into_iter().map(step).collect()
    }

    fn fields(&mut self, items: &[Item]) -> Result<Vec<Field>, Unwritable> {
        let mut fields = Vec::new();
        for item in items {
            match &item.part {
                Part::Value(id) => fields.push(Field::Value(self.target(*id))),
                Part::Literal(text) => fields.extend(
                    text.split_ascii_whitespace()
                        .map(|_| Field::Value(self.unnamed("word", Kind::Word))),
                ),
                Part::Repeat(id) if self.shape.loops[*id].end == End::Counted => {
                    fields.push(Field::Array(self.repeat(*id, Self::fields)?))
                }
                _ => return Err(Unwritable("a list with no count shares its line")),
            }
        }
        Ok(fields)
    }

    fn unnamed(&mut self, name: &str, kind: Kind) -> Target {
        Target { name: self.new_name(name), subscripts: String::new(), kind }
    }

    fn repeated_lines(&mut self, id: Id) -> Result<Step, Unwritable> {
        let (repeat, is_kept) = (&self.shape.loops[id], self.is_kept(id));
        let body = |planner: &mut Self, items: &[Item]| {
            let mut steps = planner.steps(items)?;
            let has_room = is_kept || matches!(steps.last(), Some(Step::Choice(..)));
            steps.extend((!has_room).then_some(Step::Gap));
            Ok(steps)
        };
        match &repeat.end {
            End::Input => match body(self, &repeat.body)? {
                steps if matches!(steps[0], Step::Repeat(_) | Step::Forever(_)) => {
                    Err(Unwritable("a repeat starts with another"))
                }
                steps => Ok(Step::UntilEnd(steps)),
            },
            End::Mark(mark) => {
                let mut steps = body(self, &repeat.body)?;
                let last = last_line(&steps[0], mark)
                    .ok_or(Unwritable("the last line is unlike the others"))?;
                steps.insert(1, Step::Break(last));
                Ok(Step::Forever(steps))
            }
            _ => self.repeat(id, body).map(Step::Repeat),
        }
    }

    fn repeat<T>(
        &mut self,
        id: Id,
        body: impl FnOnce(&mut Self, &[Item]) -> Result<Vec<T>, Unwritable>,
    ) -> Result<Repeat<T>, Unwritable> {
        let (shape, repeat) = (self.shape, &self.shape.loops[id]);
        let inside = (0..shape.variables.len()).filter(|&own| {
            !shape.variables[own].is_hidden
                && shape.encloses(id, shape.variables[own].scope)
                && self.is_kept(id)
        });
        let lists = inside.map(|own| self.list(own, id)).collect::<Result<_, _>>()?;
        let (count, index) = (self.formula(&repeat.count)?, self.free_index(id));
        self.around.push((id, index.clone()));
        let body = body(self, &repeat.body)?;
        self.around.pop();
        Ok(Repeat {
            index,
            count,
            may_be_empty: repeat.count.span(&shape.widest()).low < 1,
            lists,
            body,
        })
    }

    fn list(&self, variable: Id, over: Id) -> Result<List, Unwritable> {
        let (shape, scope) = (self.shape, self.shape.variables[variable].scope);
        let all =
            Vec::from_iter(shape.scopes(scope).take_while(|&own| own != ROOT && self.is_kept(own)));
        let is_a_table = matches!(all[..], [row, table] if shape.loops[row].end == End::Counted
            && shape.loops[row].count.variables().iter().all(|&own| shape.variables[own].scope != table));
        let width = (is_a_table && over != scope).then(|| self.formula(&shape.loops[scope].count));
        Ok(List {
            target: self.target(variable),
            dimensions: all.iter().take_while(|&&own| own != over).count() + 1,
            width: width.transpose()?,
            is_row: is_a_table && over == scope,
        })
    }

    fn free_index(&self, id: Id) -> String {
        let first =
            if self.is_of_tests(id) { Some("tc") } else { (!self.is_kept(id)).then_some("q") };
        let letters = first.into_iter().chain(["i", "j", "k", "p"]).map(String::from);
        let mut all = letters.chain((2..).map(|number| format!("i{number}")));
        let is_free = |own: &String| {
            !self.taken.contains(own) && self.around.iter().all(|(_, index)| index != own)
        };
        all.find(is_free).unwrap_or_default()
    }

    fn choice(&mut self, lines: &[Vec<Item>]) -> Result<Step, Unwritable> {
        let mut branches: Vec<(String, _)> = Vec::new();
        for items in lines {
            match &items[0].part {
                Part::Literal(first)
                    if first.split(' ').count() == 1
                        && branches.iter().all(|(other, _)| other != first) =>
                {
                    branches.push((first.clone(), self.fields(&items[1..])?))
                }
                _ => return Err(Unwritable("the kinds of line do not differ in their first word")),
            }
        }
        let are_numbers = branches.iter().all(|(first, _)| first.parse::<u8>().is_ok());
        Ok(Step::Choice(
            self.unnamed("op", if are_numbers { Kind::Small } else { Kind::Word }),
            branches,
        ))
    }

    fn formula(&self, expr: &Expr) -> Result<String, Unwritable> {
        const UNUSUAL: Unwritable = Unwritable("a count has an unusual formula");
        let index_of = |id: Id| {
            self.around
                .iter()
                .find(|(own, _)| self.shape.loops[*own].index == id)
                .map(|(_, index)| index)
        };
        let operand = |own: &Expr, is_tight: bool| {
            let text = self.formula(own)?;
            let is_loose = text.contains(['+', '-', '<']) || is_tight && text.contains(' ');
            Ok(if is_loose { format!("({text})") } else { text })
        };
        let (operator, [a, b]) = match expr {
            Expr::Number(value) => return Ok(value.to_string()),
            Expr::Variable(id) if !self.kinds[*id].is_word() => {
                return Ok(index_of(*id)
                    .map_or_else(|| self.target(*id).to_string(), |index| format!("{index} + 1")));
            }
            Expr::Binary(operator, operands) => (operator, &**operands),
            _ => return Err(UNUSUAL),
        };
        let summand = |own: &Expr| {
            self.formula(own)
                .and_then(|text| if text.contains('<') { operand(own, true) } else { Ok(text) })
        };
        let divided_by = if self.language == Language::Python { "//" } else { "/" };
        Ok(match operator {
            Operator::Add => format!("{} + {}", summand(a)?, summand(b)?),
            Operator::Subtract => match b.as_variable().and_then(index_of) {
                Some(index) => format!("{} - {index} - 1", summand(a)?),
                None => format!("{} - {}", summand(a)?, operand(b, false)?),
            },
            Operator::Multiply => format!("{} * {}", operand(a, false)?, operand(b, true)?),
            Operator::Divide => {
                format!("{} {divided_by} {}", operand(a, false)?, operand(b, true)?)
            }
            Operator::Power if a.as_number() == Some(2) => format!("1 << {}", operand(b, true)?),
            Operator::Power if b.as_number() == Some(2) => format!("{0} * {0}", operand(a, true)?),
            _ => return Err(UNUSUAL),
        })
    }
}

/// The values that the first line of a round has where it is the `mark`, if it can be read as that.
fn last_line(first: &Step, mark: &str) -> Option<Vec<(Target, String)>> {
    let Step::Line(fields) = first else { return None };
    let values = Vec::from_iter(fields.iter().map_while(Field::as_value));
    let tokens = match values[..] {
        [only] if only.kind == Kind::Text => vec![mark],
        _ => mark.split_ascii_whitespace().collect(),
    };
    let is_empty = |field: &Field| matches!(field, Field::Array(array) if values.iter().zip(&tokens).any(|(own, &token)| own.name == array.count && token == "0"));
    let fits = |(own, token): (&&Target, &&str)| match own.kind {
        Kind::Huge => false,
        Kind::Size => token.parse::<u32>().is_ok(),
        kind => kind.is_word() || token.parse::<i32>().is_ok(),
    };
    let is_alike = values.len() == tokens.len() && values.iter().zip(&tokens).all(fits);
    (is_alike && fields[values.len()..].iter().all(is_empty)).then(|| {
        values
            .iter()
            .zip(&tokens)
            .map(|(&own, token)| (own.clone(), own.kind.constant(token)))
            .collect()
    })
}

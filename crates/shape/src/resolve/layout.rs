//! From the layout's statements to loops and variables.

use super::Resolver;
use crate::expr::Expr;
use crate::tree::{Field, Formula, Repetition, Statement};
use crate::{End, Id, Item, Loop, Mistake, Part, Place, ROOT, Shape, Variable};

const MOST_NAMES: usize = 300;

struct Layout<'a> {
    shape: &'a mut Shape,
    scope: Id,
    /// Variables from this one on may be named again, by another alternative of the same line.
    shared_from: Id,
    named_on_line: Vec<Id>,
}

pub fn resolve(shape: &mut Shape, statements: &[Statement]) -> Result<(), Mistake> {
    let mut layout = Layout { shape, scope: ROOT, shared_from: Id::MAX, named_on_line: Vec::new() };
    let start = Place::new(1, 1);
    layout.repeat(Expr::default(), End::Counted, start, |own| own.block(statements)).map(drop)
}

impl Layout<'_> {
    fn block(&mut self, statements: &[Statement]) -> Result<Vec<Item>, Mistake> {
        let mut items = Vec::new();
        for statement in statements {
            let part = match statement {
                Statement::Line(fields) => {
                    items.extend(self.line(fields)?);
                    continue;
                }
                Statement::Choice(lines, place) => {
                    let taken = self.hidden("which line", *place)?;
                    self.shared_from = taken;
                    let lines =
                        lines.iter().map(|line| self.line(line)).collect::<Result<_, _>>()?;
                    self.shared_from = Id::MAX;
                    Part::Choice(taken, lines)
                }
                Statement::Repeat(repetition, body, place) => {
                    let (count, end) = match repetition {
                        Repetition::Times(count) => (Some(count), End::Counted),
                        Repetition::UntilLine(mark) => (None, End::Mark(mark.clone())),
                        Repetition::UntilEnd => (None, End::Input),
                    };
                    let count = self.count(count, *place)?;
                    self.repeat(count, end, *place, |layout| layout.block(body))?
                }
            };
            items.push(Item { part, ends_line: false });
        }
        Ok(items)
    }

    fn line(&mut self, fields: &[Field]) -> Result<Vec<Item>, Mistake> {
        self.named_on_line.clear();
        let mut items = self.items(fields)?;
        match items.last_mut() {
            Some(last) => last.ends_line = true,
            None => items.push(Item { part: Part::Literal(String::new()), ends_line: true }),
        }
        for (after, item) in items.iter().rev().enumerate() {
            if let Part::Repeat(id) = item.part
                && let end @ End::Line(_) = &mut self.shape.loops[id].end
            {
                *end = End::Line(after);
            }
        }
        Ok(items)
    }

    fn items(&mut self, fields: &[Field]) -> Result<Vec<Item>, Mistake> {
        fields.iter().map(|field| Ok(Item { part: self.part(field)?, ends_line: false })).collect()
    }

    fn part(&mut self, field: &Field) -> Result<Part, Mistake> {
        match field {
            Field::Value(name, place) => self.declare(name, *place).map(Part::Value),
            Field::Literal(text) => Ok(Part::Literal(text.clone())),
            Field::Array(element, count, place) => {
                let end = if count.is_some() { End::Counted } else { End::Line(0) };
                let count = self.count(count.as_ref(), *place)?;
                self.repeat(count, end, *place, |layout| {
                    layout.shape.loops[layout.scope].is_array = true;
                    layout.items(element)
                })
            }
        }
    }

    /// A count that is not stated is a hidden variable.
    fn count(&mut self, stated: Option<&Formula>, place: Place) -> Result<Expr, Mistake> {
        let Some(formula) = stated else { return self.hidden("", place).map(Expr::Variable) };
        for unknown in formula.unknowns() {
            match unknown {
                Formula::Name(_) => {}
                Formula::Index('i', _) if self.scope != ROOT => {}
                Formula::Index(letter, place) => return Err(self.shape.unknown(&letter.to_string(), *place)),
                _ => return Err(place.mistake("a count in the layout cannot be a total; use `until end:` or `A[]`, and bound `count A`")),
            }
        }
        let mut resolver = Resolver::new(self.shape);
        let term = resolver.term(formula)?;
        for element in resolver.elements {
            let Variable { name, scope, .. } = &self.shape.variables[element.variable];
            element.place.ensure(element.is_plain(), "a count is the latest value of a name; remove the subscript, or give that value a name of its own")?;
            element.place.ensure(self.shape.encloses(*scope, self.scope), format!("{name} has many values, so it cannot be a count here; indent this line under {name}'s own repeat"))?;
        }
        place.ensure(term.decimals == 0, "a count is an integer; remove the decimals")?;
        let row = Expr::Variable(self.shape.loops[self.scope].index);
        Ok(term.expr.replace(&|leaf| (*leaf == Expr::Letter('i')).then(|| row.clone())))
    }

    fn repeat(
        &mut self,
        count: Expr,
        end: End,
        place: Place,
        body: impl FnOnce(&mut Self) -> Result<Vec<Item>, Mistake>,
    ) -> Result<Part, Mistake> {
        let (id, parent) = (self.shape.loops.len(), self.scope);
        self.scope = id;
        let index = self.hidden("i", place)?;
        let row = self.shape.loops.get(parent).map(|outer| outer.index);
        let is_ragged = row.is_some_and(|row| count.variables().contains(&row));
        self.shape.loops.push(Loop { count, end, parent, index, is_ragged, ..Loop::default() });
        self.shape.loops[id].body = body(self)?;
        self.scope = parent;
        if let Some(counter) = self.shape.loops[id].counter() {
            let inside = self.shape.variables[index..].iter().filter(|own| !own.is_hidden);
            let counted = inside.min_by_key(|own| own.scope).map(|own| own.name.clone());
            let counter = &mut self.shape.variables[counter];
            counter.name = format!("count {}", counted.as_deref().unwrap_or("lines"));
            counter.counted = counted;
        }
        Ok(Part::Repeat(id))
    }

    fn declare(&mut self, name: &str, place: Place) -> Result<Id, Mistake> {
        let id = match self.shape.named(name) {
            None => self.hidden(name, place)?,
            Some(id)
                if id >= self.shared_from
                    && self.shape.variables[id].scope == self.scope
                    && !self.named_on_line.contains(&id) =>
            {
                id
            }
            Some(id) => {
                let line = self.shape.variables[id].place.line;
                return Err(place.mistake(format!("`{name}` is already a name on line {line}; give this value another, or write the constraint with <=, = or `is`")));
            }
        };
        self.shape.variables[id].is_hidden = false;
        self.named_on_line.push(id);
        Ok(id)
    }

    fn hidden(&mut self, name: &str, place: Place) -> Result<Id, Mistake> {
        let id = self.shape.variables.len();
        place.ensure(
            id <= MOST_NAMES,
            format!("a layout has at most {MOST_NAMES} names and repeats; use arrays"),
        )?;
        self.shape.variables.push(Variable::hidden(name.into(), self.scope, place));
        Ok(id)
    }
}

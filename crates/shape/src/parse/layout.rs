//! Parsing the layout.

use super::formula::Formula;
use super::lex::{Cursor, Kind, Line, unescape};
use crate::expr::Expr;
use crate::{End, Id, Item, Loop, Mistake, Part, Place, ROOT, Shape, Variable, tree};

const DEEPEST: usize = 8;
const MOST_NAMES: usize = 300;

pub struct Layout<'a> {
    shape: &'a mut Shape,
    lines: &'a [Line],
    scope: Id,
    /// Variables from this one on may be named again, by another alternative of the same line.
    shared_from: Id,
    named_on_line: Vec<Id>,
}

pub fn parse(shape: &mut Shape, lines: &[Line]) -> Result<(), Mistake> {
    let mut layout =
        Layout { shape, lines, scope: ROOT, shared_from: Id::MAX, named_on_line: Vec::new() };
    let first = lines[0].place();
    layout.repeat(Expr::default(), End::Counted, first, |layout| layout.block(first.column))?;
    match layout.lines.first() {
        Some(line) => {
            Err(line.place().mistake("this line is indented less than the first; line them up"))
        }
        None => Ok(()),
    }
}

impl<'a> Layout<'a> {
    /// The lines that start in this column.
    fn block(&mut self, column: usize) -> Result<Vec<Item>, Mistake> {
        let mut items: Vec<Item> = Vec::new();
        while let Some(line) = self.lines.first().filter(|line| line.place().column >= column) {
            if line.place().column > column {
                return Err(line.place().mistake("this line is indented, but the one above does not end in `times:`; line them up"));
            }
            if matches!(items.last(), Some(Item { part: Part::Repeat(id), .. }) if self.shape.loops[*id].end == End::Input)
            {
                return Err(line
                    .place()
                    .mistake("nothing can follow `until end`; indent this line, or move it up"));
            }
            self.lines = &self.lines[1..];
            items.extend(self.statement(Cursor { line, tokens: &line.tokens })?);
        }
        Ok(items)
    }

    fn statement(&mut self, mut cursor: Cursor<'a>) -> Result<Vec<Item>, Mistake> {
        let (place, column) = (cursor.place(), cursor.line.place().column);
        let (count, end) = if cursor.eat("until") {
            let end = match cursor.advance() {
                Some(Kind::Quoted(mark)) if !mark.trim().is_empty() => {
                    End::Mark(unescape(mark.trim()))
                }
                Some(Kind::Name(word)) if ["end", "EOF"].contains(&word.as_str()) => End::Input,
                _ => {
                    return Err(place.mistake(
                        "write `until end:`, or quote the last line, as in `until \"0 0\":`",
                    ));
                }
            };
            (Expr::Variable(self.hidden("", place)?), end)
        } else if cursor.tokens.iter().any(|token| token.is(":"))
            || cursor.tokens[1..].iter().any(|token| token.is("times"))
        {
            let count = self.count(&mut cursor)?;
            cursor.expect("times").map(|()| (count, End::Counted))?
        } else {
            return self.alternatives(cursor);
        };
        cursor.expect(":")?;
        let part =
            self.repeat(count, end, place, |layout| match layout.lines.first().map(Line::place) {
                _ if !cursor.tokens.is_empty() => layout.statement(cursor),
                Some(next) if next.column > column => layout.block(next.column),
                _ => Err(cursor
                    .mistake("nothing is repeated; put it after the colon, or indent it below")),
            })?;
        Ok(vec![Item { part, ends_line: false }])
    }

    /// A line, and any others that `or` offers in its place.
    fn alternatives(&mut self, first: Cursor<'a>) -> Result<Vec<Item>, Mistake> {
        let mut cursors = vec![first];
        while let Some(line) = self.lines.first().filter(|line| line.tokens[0].is("or")) {
            cursors.push(Cursor { line, tokens: &line.tokens[1..] });
            self.lines = &self.lines[1..];
        }
        let split = |cursor: Cursor<'a>| {
            cursor
                .tokens
                .split(|token| token.is("or"))
                .map(move |tokens| Cursor { tokens, ..cursor })
        };
        let cursors: Vec<Cursor> = cursors.into_iter().flat_map(split).collect();
        if let [only] = cursors[..] {
            return self.line(only);
        }
        let taken = self.hidden("which line", first.place())?;
        self.shared_from = taken;
        let lines =
            cursors.into_iter().map(|cursor| self.line(cursor)).collect::<Result<_, _>>()?;
        self.shared_from = Id::MAX;
        Ok(vec![Item { part: Part::Choice(taken, lines), ends_line: false }])
    }

    fn line(&mut self, mut cursor: Cursor) -> Result<Vec<Item>, Mistake> {
        self.named_on_line.clear();
        if matches!(cursor.tokens, [only] if only.is("blank")) {
            return Ok(vec![Item { part: Part::Literal(String::new()), ends_line: true }]);
        }
        let mut items = self.items(&mut cursor)?;
        let last = items.len() - 1;
        for (position, item) in items.iter_mut().enumerate() {
            item.ends_line = position == last;
            if let Part::Repeat(id) = item.part
                && let End::Line(after) = &mut self.shape.loops[id].end
            {
                *after = last - position;
            }
        }
        Ok(items)
    }

    /// At least one.
    fn items(&mut self, cursor: &mut Cursor) -> Result<Vec<Item>, Mistake> {
        let mut items = Vec::new();
        while items.is_empty() || !cursor.tokens.is_empty() {
            items.push(Item { part: self.part(cursor)?, ends_line: false });
        }
        Ok(items)
    }

    fn part(&mut self, cursor: &mut Cursor) -> Result<Part, Mistake> {
        let (start, place) = (*cursor, cursor.place());
        let sign = if cursor.eat("-") { -1 } else { 1 };
        let element = match cursor.advance() {
            Some(&Kind::Number(value, decimals)) => {
                return Ok(Part::Literal(tree::show(sign * value, decimals)));
            }
            Some(Kind::Quoted(word)) if sign > 0 && !word.trim().is_empty() => {
                return Ok(Part::Literal(unescape(word.trim())));
            }
            Some(Kind::Name(name))
                if sign > 0 && !cursor.tokens.first().is_some_and(|token| token.is("[")) =>
            {
                return self.declare(name, place).map(Part::Value);
            }
            Some(Kind::Name(_)) if sign > 0 => &start.tokens[..1],
            Some(Kind::Sign("(")) => {
                let inside = cursor
                    .tokens
                    .split_off(..cursor.tokens.iter().take_while(|token| !token.is(")")).count());
                cursor.expect(")").map(|()| inside.unwrap_or_default())?
            }
            Some(Kind::Sign("...")) => return Err(place.mistake(
                "write the values of a line as an array, as in `A[N]`, and lines as `N times: x`",
            )),
            _ => {
                return Err(place.mistake(
                    "a name, an array such as `A[N]`, a number or a quoted word is due here",
                ));
            }
        };
        cursor.expect("[")?;
        let (count, end) = match cursor.eat("]") {
            true => (Expr::Variable(self.hidden("", place)?), End::Line(0)),
            false => self
                .count(cursor)
                .and_then(|count| cursor.expect("]").map(|()| (count, End::Counted)))?,
        };
        if cursor.eat("[") {
            return Err(place.mistake("an array is one line; write a table as `N times: A[M]`"));
        }
        self.repeat(count, end, place, |layout| {
            layout.shape.loops[layout.scope].is_array = true;
            layout.items(&mut Cursor { tokens: element, ..start })
        })
    }

    fn count(&mut self, cursor: &mut Cursor) -> Result<Expr, Mistake> {
        let is_total = |word| {
            cursor.tokens.iter().any(|token| token.is(word)) && self.shape.lookup(word).is_none()
        };
        if is_total("sum") || is_total("count") {
            return Err(cursor.mistake("a count in the layout cannot be a total; use `until end:` or `A[]`, and bound `count A`"));
        }
        let (place, mut formula) = (cursor.place(), Formula::new(self.shape, *cursor));
        let term = formula.sum()?;
        *cursor = formula.cursor;
        if let Some(&(letter, place)) = formula.mentioned.first() {
            return Err(formula.shape.unknown(&letter.to_string(), place));
        }
        if let Some(element) = formula.elements.iter().find(|element| !element.is_plain()) {
            return Err(element.place.mistake("a count is the latest value of a name; remove the subscript, or give that value a name of its own"));
        }
        let mut variables = term.expr.variables().into_iter().map(|id| &self.shape.variables[id]);
        match variables.find(|variable| !self.shape.encloses(variable.scope, self.scope)) {
            Some(Variable { name, .. }) => Err(place.mistake(format!("{name} has many values, so it cannot be a count here; indent this line under {name}'s own repeat"))),
            None if term.decimals > 0 => Err(place.mistake("a count is an integer; remove the decimals")),
            None => Ok(term.expr),
        }
    }

    fn repeat(
        &mut self,
        count: Expr,
        end: End,
        place: Place,
        body: impl FnOnce(&mut Self) -> Result<Vec<Item>, Mistake>,
    ) -> Result<Part, Mistake> {
        let (id, parent) = (self.shape.loops.len(), self.scope);
        if id != ROOT && self.shape.scopes(parent).count() > DEEPEST {
            return Err(
                place.mistake(format!("repeats nest at most {DEEPEST} deep; flatten the layout"))
            );
        }
        self.scope = id;
        let index = self.hidden("i", place)?;
        self.shape.loops.push(Loop { count, end, parent, index, ..Loop::default() });
        self.shape.loops[id].body = body(self)?;
        self.scope = parent;
        if let Some(counter) = self.shape.loops[id].counter() {
            let first = self.shape.variables[index..]
                .iter()
                .filter(|variable| !variable.is_hidden)
                .min_by_key(|variable| variable.scope);
            self.shape.variables[counter].name =
                format!("count {}", first.map_or("lines", |variable| &variable.name));
        }
        Ok(Part::Repeat(id))
    }

    fn declare(&mut self, name: &str, place: Place) -> Result<Id, Mistake> {
        let name = name.strip_suffix("_i").unwrap_or(name);
        let id = match self.shape.lookup(name).filter(|(_, subscript)| subscript.is_empty()) {
            None => self.hidden(name, place)?,
            Some((id, _))
                if id >= self.shared_from
                    && self.shape.variables[id].scope == self.scope
                    && !self.named_on_line.contains(&id) =>
            {
                id
            }
            Some((id, _)) => {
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
        if id > MOST_NAMES {
            return Err(place.mistake(format!(
                "a layout has at most {MOST_NAMES} names and repeats; use arrays"
            )));
        }
        self.shape.variables.push(Variable {
            name: name.into(),
            place,
            scope: self.scope,
            is_hidden: true,
            ..Variable::default()
        });
        Ok(id)
    }
}

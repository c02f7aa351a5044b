//! Parsing the layout.

use super::Parser;
use super::lex::{Cursor, Kind, Line, unescape};
use crate::tree::{Field, Formula, Repetition, Statement};
use crate::{Mistake, Place};

const DEEPEST: usize = 8;

struct Layout<'a> {
    lines: &'a [Line],
    names: &'a mut Vec<String>,
    depth: usize,
}

/// The names that it declares go into `names`.
pub fn parse(lines: &[Line], names: &mut Vec<String>) -> Result<Vec<Statement>, Mistake> {
    let mut layout = Layout { lines, names, depth: 0 };
    let statements = layout.block(lines[0].place().column)?;
    match layout.lines.first() {
        Some(line) => {
            Err(line.place().mistake("this line is indented less than the first; line them up"))
        }
        None => Ok(statements),
    }
}

impl<'a> Layout<'a> {
    /// The lines that start in this column.
    fn block(&mut self, column: usize) -> Result<Vec<Statement>, Mistake> {
        let mut statements = Vec::new();
        while let Some(line) = self.lines.first().filter(|line| line.place().column >= column) {
            let place = line.place();
            if place.column > column {
                return Err(place.mistake("this line is indented, but the one above does not end in `times:`; line them up"));
            }
            if let Some(Statement::Repeat(Repetition::UntilEnd, ..)) = statements.last() {
                return Err(place
                    .mistake("nothing can follow `until end`; indent this line, or move it up"));
            }
            self.lines = &self.lines[1..];
            statements.push(self.statement(Cursor { line, tokens: &line.tokens })?);
        }
        Ok(statements)
    }

    fn statement(&mut self, mut cursor: Cursor<'a>) -> Result<Statement, Mistake> {
        let (place, column) = (cursor.place(), cursor.line.place().column);
        let repetition = if cursor.eat("until") {
            match cursor.advance() {
                Some(Kind::Quoted(mark)) if !mark.trim().is_empty() => {
                    Repetition::UntilLine(unescape(mark.trim()))
                }
                Some(Kind::Name(word)) if word == "end" || word == "EOF" => Repetition::UntilEnd,
                _ => {
                    return Err(place.mistake(
                        "write `until end:`, or quote the last line, as in `until \"0 0\":`",
                    ));
                }
            }
        } else if cursor.tokens.iter().any(|token| token.is(":"))
            || cursor.tokens[1..].iter().any(|token| token.is("times"))
        {
            Repetition::Times(self.count(&mut cursor, "times")?)
        } else {
            return self.alternatives(cursor);
        };
        cursor.expect(":")?;
        self.descend(place)?;
        let body = match self.lines.first().map(Line::place) {
            _ if !cursor.tokens.is_empty() => vec![self.statement(cursor)?],
            Some(next) if next.column > column => self.block(next.column)?,
            _ => {
                return Err(cursor
                    .mistake("nothing is repeated; put it after the colon, or indent it below"));
            }
        };
        self.depth -= 1;
        Ok(Statement::Repeat(repetition, body, place))
    }

    /// A line, and any others that `or` offers in its place.
    fn alternatives(&mut self, first: Cursor<'a>) -> Result<Statement, Mistake> {
        let (mut cursors, mut lines) = (vec![first], Vec::new());
        while let Some(line) = self.lines.first().filter(|line| line.tokens[0].is("or")) {
            cursors.push(Cursor { line, tokens: &line.tokens[1..] });
            self.lines = &self.lines[1..];
        }
        for cursor in cursors {
            for tokens in cursor.tokens.split(|token| token.is("or")) {
                lines.push(match tokens {
                    [only] if only.is("blank") => Vec::new(),
                    _ => self.fields(Cursor { tokens, ..cursor })?,
                });
            }
        }
        Ok(match lines.len() {
            1 => Statement::Line(lines.remove(0)),
            _ => Statement::Choice(lines, first.place()),
        })
    }

    /// At least one.
    fn fields(&mut self, mut cursor: Cursor) -> Result<Vec<Field>, Mistake> {
        let mut fields = Vec::new();
        while fields.is_empty() || !cursor.tokens.is_empty() {
            fields.push(self.field(&mut cursor)?);
        }
        Ok(fields)
    }

    fn field(&mut self, cursor: &mut Cursor) -> Result<Field, Mistake> {
        let (start, place) = (*cursor, cursor.place());
        if let Some(literal) = cursor.eat_literal() {
            return Ok(Field::Literal(literal));
        }
        let element = match cursor.advance() {
            Some(Kind::Name(name)) if !cursor.is_at("[") => {
                let name = name.strip_suffix("_i").unwrap_or(name);
                self.names.push(name.into());
                return Ok(Field::Value(name.into(), place));
            }
            Some(Kind::Name(_)) => &start.tokens[..1],
            Some(Kind::Sign("(")) => cursor.up_to(")")?,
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
        let count = if cursor.eat("]") { None } else { Some(self.count(cursor, "]")?) };
        if cursor.eat("[") {
            return Err(place.mistake("an array is one line; write a table as `N times: A[M]`"));
        }
        self.descend(place)?;
        let element = self.fields(Cursor { tokens: element, ..start })?;
        self.depth -= 1;
        Ok(Field::Array(element, count, place))
    }

    fn count(&self, cursor: &mut Cursor, closing: &str) -> Result<Formula, Mistake> {
        let mut parser = Parser::new(self.names, *cursor);
        let count = parser.formula()?;
        cursor.tokens = &cursor.tokens[cursor.tokens.len() - parser.cursor.tokens.len()..];
        cursor.expect(closing).map(|()| count)
    }

    fn descend(&mut self, place: Place) -> Result<(), Mistake> {
        self.depth += 1;
        place.ensure(
            self.depth <= DEEPEST,
            format!("repeats nest at most {DEEPEST} deep; flatten the layout"),
        )
    }
}

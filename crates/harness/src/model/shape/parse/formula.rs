//! Parsing arithmetic.

use super::lex::{Cursor, Kind, TOO_LARGE, unescape};
use crate::model::names;
use crate::model::shape::expr::{Expr, LARGEST, Operator};
use crate::model::shape::spelling::{Alphabet, Spelling};
use crate::model::shape::{End, Id, Measure, Mistake, Node, Place, ROOT, Shape, Total, Variable};

const DEEPEST: usize = 24;
/// Subscripts that mean every element.
const EVERY: [&str; 8] = ["", "i", "j", "k", "ij", "i,j", "i_j", "r,c"];

/// An expression whose value has this many decimals.
#[derive(Clone, Default)]
pub struct Term {
    pub expr: Expr,
    pub decimals: u32,
}

pub struct Formula<'s, 'l> {
    pub shape: &'s mut Shape,
    pub cursor: Cursor<'l>,
    /// What `i` means, unless the layout has that name.
    pub index: Option<Expr>,
    /// The subscripts met that name particular elements, each with its variable.
    pub elements: Vec<(Id, String, Place)>,
    depth: usize,
}

impl Term {
    pub fn whole(expr: Expr) -> Term {
        Term { expr, decimals: 0 }
    }

    /// The two with equally many decimals.
    pub fn aligned(self, other: Term) -> (Expr, Expr, u32) {
        let decimals = self.decimals.max(other.decimals);
        let [a, b] = [self, other].map(|term| match decimals - term.decimals {
            0 => term.expr,
            missing => {
                term.expr.join(Operator::Multiply, Expr::Number(10i128.saturating_pow(missing)))
            }
        });
        (a, b, decimals)
    }

    fn join(self, operator: Operator, other: Term) -> Term {
        let mut joined = match (operator, other.expr.as_number()) {
            (Operator::Multiply, _) => Term {
                decimals: self.decimals.saturating_add(other.decimals),
                expr: self.expr.join(operator, other.expr),
            },
            (Operator::Power, Some(exponent @ -24..0)) if self.expr == Expr::Number(10) => {
                Term { expr: Expr::Number(1), decimals: -exponent as u32 }
            }
            // In this form its range is known whatever the sign.
            (Operator::Power, Some(2)) if self.expr.as_variable().is_some() => {
                let size = Term { expr: Expr::Abs(Box::new(self.expr)), ..self };
                size.clone().join(Operator::Multiply, size)
            }
            (Operator::Power | Operator::Divide, _) if other.decimals == 0 => {
                Term { expr: self.expr.join(operator, other.expr), ..self }
            }
            _ => {
                let (a, b, decimals) = self.aligned(other);
                Term {
                    expr: a.join(operator, b),
                    decimals: if operator == Operator::Divide { 0 } else { decimals },
                }
            }
        };
        // `2.5 * 10^5` is an integer.
        while let (Operator::Multiply, Expr::Number(value), 1..40) =
            (operator, &mut joined.expr, joined.decimals)
            && *value % 10 == 0
        {
            (*value, joined.decimals) = (*value / 10, joined.decimals - 1);
        }
        joined
    }
}

impl Shape {
    /// The variable that a name means, and its subscript.
    pub(super) fn lookup<'n>(&self, name: &'n str) -> Option<(Id, &'n str)> {
        let find = |name: &str| {
            self.variables.iter().position(|known| known.name == name && !known.is_hidden)
        };
        let subscripted = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let glued =
            ["ij", "i", "j"].into_iter().filter_map(|end| Some((name.strip_suffix(end)?, end)));
        [(name, "")]
            .into_iter()
            .chain(subscripted)
            .chain(glued)
            .find_map(|(base, subscript)| Some((find(base)?, subscript)))
    }
}

impl<'s, 'l> Formula<'s, 'l> {
    pub fn new(shape: &'s mut Shape, cursor: Cursor<'l>) -> Self {
        Formula { shape, cursor, index: None, elements: Vec::new(), depth: 0 }
    }

    pub fn sum(&mut self) -> Result<Term, Mistake> {
        let place = self.cursor.place();
        let mut term = self.product()?;
        while let Some(operator) = self.operator(&[("+", Operator::Add), ("-", Operator::Subtract)])
        {
            term = term.join(operator, self.product()?);
        }
        match term.expr.as_number() {
            Some(value) if value.saturating_abs() > LARGEST => Err(place.mistake(TOO_LARGE)),
            _ => Ok(term),
        }
    }

    /// A name, with any subscript.
    pub fn variable(&mut self) -> Result<Id, Mistake> {
        let place = self.cursor.place();
        let Some(Kind::Name(name)) = self.cursor.advance() else {
            return Err(place.mistake("a name from the layout is due here"));
        };
        let (id, subscript) = self.shape.lookup(name).ok_or_else(|| {
            let known = self
                .shape
                .variables
                .iter()
                .filter(|known| !known.is_hidden)
                .map(|known| &*known.name);
            place.mistake(format!(
                "`{name}` is not in the layout above{}",
                names::suggest(name, known)
            ))
        })?;
        let mut subscripts = vec![subscript.to_string()];
        while self.cursor.eat("[") {
            let inside = self.cursor.tokens.iter().take_while(|token| !token.is("]")).count();
            let spell = |kind: &Kind| match kind {
                Kind::Name(text) | Kind::Quoted(text) => text.clone(),
                Kind::Number(value, _) => value.to_string(),
                Kind::Sign(sign) => sign.to_string(),
            };
            subscripts.push((0..inside).filter_map(|_| self.cursor.advance()).map(spell).collect());
            self.cursor.expect("]")?;
        }
        let particular =
            subscripts.into_iter().filter(|subscript| !EVERY.contains(&subscript.as_str()));
        self.elements.extend(particular.map(|subscript| (id, subscript, place)));
        Ok(id)
    }

    fn operator(&mut self, known: &[(&str, Operator)]) -> Option<Operator> {
        known.iter().find(|(sign, _)| self.cursor.eat(sign)).map(|(_, operator)| *operator)
    }

    fn product(&mut self) -> Result<Term, Mistake> {
        use Operator::{Divide, Multiply, Remainder};
        let mut term = self.power()?;
        loop {
            // As in `2N`, `N(N-1)` and `2 x 10^5`.
            let is_implicit = match self.cursor.tokens {
                [times, next, ..] if times.is("x") && matches!(next.kind, Kind::Number(..)) => {
                    self.cursor.eat("x")
                }
                [next, ..] => {
                    !next.follows_space && (next.is("(") || matches!(next.kind, Kind::Name(_)))
                }
                [] => false,
            };
            let stated = [("*", Multiply), ("/", Divide), ("%", Remainder), ("mod", Remainder)];
            let Some(operator) = is_implicit.then_some(Multiply).or_else(|| self.operator(&stated))
            else {
                return Ok(term);
            };
            term = term.join(operator, self.power()?);
        }
    }

    fn power(&mut self) -> Result<Term, Mistake> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self
                .cursor
                .mistake(format!("a formula nests at most {DEEPEST} deep; simplify it")));
        }
        let term = if self.cursor.eat("-") {
            Term::whole(Expr::Number(0)).join(Operator::Subtract, self.power()?)
        } else {
            let base = self.atom()?;
            if self.cursor.eat("^") { base.join(Operator::Power, self.power()?) } else { base }
        };
        self.depth -= 1;
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term, Mistake> {
        let (start, place) = (self.cursor, self.cursor.place());
        match self.cursor.advance() {
            Some(&Kind::Number(value, decimals)) => {
                Ok(Term { expr: Expr::Number(value), decimals })
            }
            Some(Kind::Sign("(")) => {
                self.sum().and_then(|term| self.cursor.expect(")").map(|()| term))
            }
            Some(Kind::Sign("|")) => self.size("|"),
            Some(Kind::Name(name)) if self.shape.lookup(name).is_some() => {
                self.cursor = start;
                let id = self.variable()?;
                match &self.shape.variables[id] {
                    Variable { spelling: Some(_), name, .. } => {
                        Err(place
                            .mistake(format!("{name} is a word; write |{name}| for its length")))
                    }
                    variable => Ok(Term { expr: Expr::Variable(id), decimals: variable.decimals }),
                }
            }
            Some(Kind::Name(name)) => match (name.as_str(), &self.index) {
                ("i", Some(index)) => Ok(Term::whole(index.clone())),
                ("min", _) => self.extreme(Operator::Min),
                ("max", _) => self.extreme(Operator::Max),
                ("abs" | "len", _) => self.cursor.expect("(").and_then(|()| self.size(")")),
                ("frac", _) => Ok(self.atom()?.join(Operator::Divide, self.atom()?)),
                ("sum", _) => self.total(start),
                ("count", _) => self.count(start),
                _ => {
                    self.cursor = start;
                    self.variable().map(|_| Term::default())
                }
            },
            _ => Err(place.mistake("a number or a name is due here")),
        }
    }

    /// A word's length, or a number's absolute value.
    fn size(&mut self, closing: &str) -> Result<Term, Mistake> {
        let next = if let Some(Kind::Name(name)) = self.cursor.peek() {
            self.shape.lookup(name)
        } else {
            None
        };
        let term = match next.is_some_and(|(id, _)| self.shape.variables[id].spelling.is_some()) {
            true => Term::whole(Expr::Variable(self.variable()?)),
            false => {
                self.sum().map(|term| Term { expr: Expr::Abs(Box::new(term.expr)), ..term })?
            }
        };
        self.cursor.expect(closing).map(|()| term)
    }

    fn extreme(&mut self, operator: Operator) -> Result<Term, Mistake> {
        self.cursor.expect("(")?;
        let mut term = self.sum()?;
        if !self.cursor.tokens.first().is_some_and(|token| token.is(",")) {
            return Err(self.cursor.mistake(
                "`min` and `max` take two values or more; put a comma and a space between them",
            ));
        }
        while self.cursor.eat(",") {
            term = term.join(operator, self.sum()?);
        }
        self.cursor.expect(")").map(|()| term)
    }

    fn total(&mut self, start: Cursor) -> Result<Term, Mistake> {
        self.cursor.eat("of");
        let Term { expr, decimals } = self.product()?;
        let (shape, parts) = (&self.shape, expr.variables());
        let scope = |id: Id| shape.variables[id].scope;
        let is_last = |&last: &Id| {
            scope(last) != ROOT
                && parts.iter().all(|&id| {
                    !shape.variables[id].is_hidden && shape.encloses(scope(id), scope(last))
                })
        };
        let source = parts.iter().copied().max().filter(is_last);
        let source = source.ok_or_else(|| {
            start.mistake("`sum` adds up something that repeats, as in `sum N <= 10^5`")
        })?;
        Ok(self.add_total(start, source, Measure::Sum(expr), decimals))
    }

    /// `count "S" in row`; or `count x`, for how often x repeats.
    fn count(&mut self, start: Cursor) -> Result<Term, Mistake> {
        let text = match self.cursor.peek() {
            Some(Kind::Name(_)) => {
                let id = self.variable()?;
                let scopes = self
                    .shape
                    .scopes(self.shape.variables[id].scope)
                    .map(|scope| &self.shape.loops[scope]);
                let open = scopes.into_iter().find(|repeat| repeat.end != End::Counted);
                return open.map(|repeat| Term::whole(repeat.count.clone())).ok_or_else(|| {
                    start.mistake("`count x` is for what repeats with no stated count; bound the count's own name")
                });
            }
            Some(Kind::Quoted(text)) => self.cursor.advance().map(|_| unescape(text)).ok_or(0),
            _ => Err(self.sum()?.expr.as_number().unwrap_or_default()),
        };
        self.cursor.expect("in")?;
        let source = self.variable()?;
        let measure = match (text, self.shape.variables[source].spelling()) {
            (Ok(text), _) if text.is_empty() => {
                return Err(start.mistake("put what is to be counted between the quotes"));
            }
            (Ok(word), Some(Spelling::OneOf(_))) => {
                Measure::Equal(Node::Word(word.chars().collect()))
            }
            (Ok(letters), _) => {
                let any = (Spelling::Any(Alphabet::parse("a-z")), self.shape.rules.len() - 1);
                self.shape.variables[source].spelling.get_or_insert(any);
                Measure::Letters(Alphabet::parse(&letters))
            }
            (Err(number), Some(_)) => Measure::Letters(Alphabet::parse(&number.to_string())),
            (Err(number), None) => Measure::Equal(Node::Number(number)),
        };
        Ok(self.add_total(start, source, measure, 0))
    }

    fn add_total(&mut self, start: Cursor, source: Id, measure: Measure, decimals: u32) -> Term {
        let (place, result) = (start.place(), self.shape.variables.len());
        let skipped = place.column - start.line.place().column;
        let name: String = start
            .line
            .text
            .chars()
            .skip(skipped)
            .take(self.cursor.place().column - place.column)
            .collect();
        self.shape.variables.push(Variable {
            name: name.trim().into(),
            place,
            decimals,
            is_hidden: true,
            ..Variable::default()
        });
        self.shape.totals.push(Total { result, source, measure });
        Term { expr: Expr::Variable(result), decimals }
    }
}

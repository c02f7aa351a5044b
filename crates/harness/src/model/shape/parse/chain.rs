//! Parsing chains of comparisons, such as `1 <= l <= r <= N, x != 0`.

use super::formula::{Formula, Term};
use super::lex::{COMPARISONS, Kind, Token};
use crate::model::shape::expr::{Comparison, Expr, Operator, Relation};
use crate::model::shape::groups::Property;
use crate::model::shape::{Id, Mistake, Place, ROOT};

/// What stands between two signs of a chain.
struct Link {
    /// The sign before it.
    sign: &'static str,
    terms: Vec<Term>,
    /// The particular elements that they name.
    elements: Vec<(Id, String, Place)>,
}

impl Formula<'_, '_> {
    /// A line of chains, perhaps with `if` or `or`.
    pub fn conditions(&mut self) -> Result<(), Mistake> {
        self.strip_parentheses();
        let word = |token: &Token| {
            if let Kind::Name(name) = &token.kind {
                self.shape
                    .lookup(name)
                    .map(|(id, _)| id)
                    .filter(|&id| self.shape.variables[id].spelling.is_some())
            } else {
                None
            }
        };
        if let [left, Token { kind: Kind::Sign(sign), .. }, right] = self.cursor.tokens
            && let (Some(a), Some(b)) = (word(left), word(right))
            && a != b
        {
            let Comparison(first, relation, _) =
                compare(Term::whole(Expr::Variable(a)), sign, Term::whole(Expr::Variable(b)));
            self.cursor.tokens = &[];
            return self
                .shape
                .add_tie(if first == Expr::Variable(a) { [a, b] } else { [b, a] }, Some(relation));
        }
        let mut excuses = Vec::new();
        if self.cursor.eat("if") {
            excuses.extend(self.chains()?.into_iter().map(|(premise, _)| vec![premise.negated()]));
            if !self.cursor.eat("then") {
                self.cursor.expect(":")?;
            }
        }
        let mut alternatives = vec![self.chains()?];
        while self.cursor.eat("or") {
            alternatives.push(self.chains()?);
        }
        let conditions: Vec<Vec<Vec<Comparison>>> = match alternatives.len() {
            1 => alternatives
                .remove(0)
                .into_iter()
                .map(|(own, excuse)| [own].into_iter().chain(excuse).map(|one| vec![one]).collect())
                .collect(),
            _ if alternatives.iter().flatten().any(|(_, excuse)| excuse.is_some()) => {
                return Err(self
                    .cursor
                    .line
                    .place()
                    .mistake("one element cannot be named beside `or`; write `if i = 1: …`"));
            }
            _ => vec![
                alternatives
                    .into_iter()
                    .map(|all| all.into_iter().map(|(own, _)| own).collect())
                    .collect(),
            ],
        };
        conditions
            .into_iter()
            .try_for_each(|any_of| self.shape.require([excuses.clone(), any_of].concat()))
    }

    /// Statements put a constraint in parentheses, and end one with the range of `i`.
    fn strip_parentheses(&mut self) {
        let mut first_index = 1;
        if let Some(open) = opening(self.cursor.tokens) {
            let (before, inside) = (
                &self.cursor.tokens[..open],
                &self.cursor.tokens[open + 1..self.cursor.tokens.len() - 1],
            );
            let compares = inside.iter().any(|token| COMPARISONS.iter().any(|sign| token.is(sign)));
            if compares && before.len() <= 1 {
                self.cursor.tokens = inside;
            } else if compares && inside.iter().any(|token| token.is("i")) {
                self.cursor.tokens = before;
                if let [Token { kind: Kind::Number(first, 0), .. }, sign, index, ..] = inside
                    && index.is("i")
                {
                    first_index = first + i128::from(sign.is("<"));
                }
            }
        }
        let named = self.cursor.tokens.iter().filter_map(|token| {
            if let Kind::Name(name) = &token.kind { self.shape.lookup(name) } else { None }
        });
        let scope = named
            .map(|(id, _)| self.shape.variables[id].scope)
            .max()
            .filter(|&scope| scope != ROOT);
        self.index =
            scope.map(|scope| Expr::Variable(self.shape.loops[scope].index).plus(first_index - 1));
    }

    /// Each comparison, with the one that excuses it if it is about a single element.
    fn chains(&mut self) -> Result<Vec<(Comparison, Option<Comparison>)>, Mistake> {
        let mut comparisons = Vec::new();
        loop {
            let start = self.cursor;
            let links = self.links()?;
            let has_dots = start.tokens[..start.tokens.len() - self.cursor.tokens.len()]
                .iter()
                .any(|token| token.is("..."));
            self.mark_reals(&links);
            for (left, right) in links.iter().zip(&links[1..]) {
                if self.is_order(left, right, has_dots)? {
                    continue;
                }
                let is_in_order = |id: Id| {
                    has_dots
                        || links
                            .iter()
                            .filter(|link| link.terms[0].expr.as_variable() == Some(id))
                            .count()
                            > 1
                };
                let elements = left
                    .elements
                    .iter()
                    .chain(&right.elements)
                    .filter(|(id, ..)| !is_in_order(*id));
                let excuse = self.excuse(&Vec::from_iter(elements))?;
                for (a, b) in left
                    .terms
                    .iter()
                    .flat_map(|a| right.terms.iter().map(move |b| (a.clone(), b.clone())))
                {
                    comparisons.extend(
                        without_abs(compare(a, right.sign, b))
                            .into_iter()
                            .map(|one| (one, excuse.clone())),
                    );
                }
            }
            if ![",", ";", "and"].iter().any(|joint| self.cursor.eat(joint))
                || self.cursor.tokens.is_empty()
            {
                return Ok(comparisons);
            }
        }
    }

    /// At least two, and none for `...`.
    fn links(&mut self) -> Result<Vec<Link>, Mistake> {
        let (mut links, mut sign) = (Vec::<Link>::new(), Some(""));
        while let Some(before) = sign {
            let mut terms = Vec::new();
            loop {
                if !self.cursor.eat("...") {
                    terms.push(self.sum()?);
                }
                if !self.list_goes_on(&links, &terms) {
                    break;
                }
                self.cursor.advance();
            }
            if !terms.is_empty() {
                links.push(Link {
                    sign: before,
                    terms,
                    elements: std::mem::take(&mut self.elements),
                });
            }
            sign = COMPARISONS.into_iter().find(|sign| self.cursor.eat(sign));
        }
        if links.len() < 2 {
            return Err(self.cursor.mistake("a comparison such as <= is due here"));
        }
        Ok(links)
    }

    /// A comma joins names, as in `1 <= R, C <= 9`. After a number or before a name that the chain
    /// has had, it starts another chain.
    fn list_goes_on(&self, links: &[Link], terms: &[Term]) -> bool {
        let [comma, rest @ ..] = self.cursor.tokens else { return false };
        let is_new_name = match rest.iter().find(|token| !token.is("|")).map(|token| &token.kind) {
            Some(Kind::Name(name)) => self.shape.lookup(name).is_some_and(|(id, _)| {
                links
                    .iter()
                    .flat_map(|link| &link.terms)
                    .all(|term| !term.expr.variables().contains(&id))
            }),
            other => other == Some(&Kind::Sign("...")),
        };
        comma.is(",")
            && (links.is_empty()
                || is_new_name && terms.iter().all(|term| term.expr.as_number().is_none()))
    }

    /// A name beside a bound with decimals, or between two such, is a real.
    fn mark_reals(&mut self, links: &[Link]) {
        let shown = |link: &Link| {
            link.terms
                .iter()
                .filter(|term| term.expr.as_number().is_some())
                .map(|term| term.decimals)
                .max()
                .unwrap_or(0)
        };
        for (at, link) in links.iter().enumerate() {
            let beside =
                links[at.saturating_sub(1)..].iter().take(2 + usize::from(at > 0)).map(shown).max();
            let between =
                links[..at].iter().map(shown).max().min(links[at..].iter().map(shown).max());
            for term in &link.terms {
                let named = if let Expr::Abs(inner) = &term.expr {
                    inner.as_variable()
                } else {
                    term.expr.as_variable()
                };
                let is_count = |id: Id| {
                    self.shape.loops.iter().any(|repeat| repeat.count.variables().contains(&id))
                };
                if let Some(id) = named.filter(|&id| !is_count(id))
                    && let variable = &mut self.shape.variables[id]
                    && !variable.is_hidden
                    && variable.spelling.is_none()
                {
                    variable.decimals = variable.decimals.max(beside.max(between).unwrap_or(0));
                }
            }
        }
    }

    /// Takes `A_i < A_{i+1}`, `A_1 < … < A_N` and `A_i != A_j` for what they say of the array.
    fn is_order(&mut self, left: &Link, right: &Link, has_dots: bool) -> Result<bool, Mistake> {
        let Some(id) =
            left.terms[0].expr.as_variable().filter(|_| left.terms[0].expr == right.terms[0].expr)
        else {
            return Ok(false);
        };
        let [first, second] = [left, right]
            .map(|link| link.elements.first().map_or("i", |(_, subscript, _)| subscript.as_str()));
        let is_forwards = has_dots || matches!((first, second), ("i", "i+1") | ("i-1", "i"));
        let is_backwards = matches!((second, first), ("i", "i+1") | ("i-1", "i"));
        let property = match right.sign {
            "!=" if first == second => Property::Distinct,
            sign @ ("<" | "<=" | ">" | ">=") if is_forwards || is_backwards => {
                Property::Ordered { descends: sign.starts_with('>') == is_forwards, strictly: sign.len() == 1 }
            }
            _ => return Err(self.cursor.line.place().mistake("elements can be compared only for their order; use `is sorted`, `is distinct` or a `validate` program")),
        };
        self.shape.add_group(vec![id], property, false).map(|()| true)
    }

    /// `i != 1`, for a comparison of `A_1`.
    fn excuse(&self, elements: &[&(Id, String, Place)]) -> Result<Option<Comparison>, Mistake> {
        let Some((id, subscript, place)) = elements.first() else { return Ok(None) };
        let scope = self.shape.variables[*id].scope;
        let position = subscript
            .parse()
            .ok()
            .map(Expr::Number)
            .or_else(|| Some(Expr::Variable(self.shape.lookup(subscript)?.0)));
        match position.filter(|_| scope != ROOT && elements.iter().all(|(_, other, _)| other == subscript)) {
            Some(position) => Ok(Some(Comparison(Expr::Variable(self.shape.loops[scope].index), Relation::Unequal, position))),
            None => Err(place.mistake("a constraint is about every element, `A_i`, or about one, such as `A_1` or `A_N`; put others in a `validate` program")),
        }
    }
}

pub fn compare(left: Term, sign: &str, right: Term) -> Comparison {
    let (left, right, _) = left.aligned(right);
    match sign {
        "<" => Comparison(left, Relation::Below, right),
        "<=" => Comparison(left, Relation::AtMost, right),
        ">" => Comparison(right, Relation::Below, left),
        ">=" => Comparison(right, Relation::AtMost, left),
        "=" => Comparison(left, Relation::Equal, right),
        _ => Comparison(left, Relation::Unequal, right),
    }
}

/// Where the parenthesis opens that the last token closes.
fn opening(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.last().filter(|last| last.is(")"))?;
    tokens.iter().rposition(|token| {
        depth += i32::from(token.is(")")) - i32::from(token.is("("));
        depth == 0
    })
}

/// `|x| <= 9` is two plain bounds, which are quicker to meet and to check.
fn without_abs(comparison: Comparison) -> Vec<Comparison> {
    match comparison {
        Comparison(Expr::Abs(inner), relation @ (Relation::Below | Relation::AtMost), bound) => {
            let negated = Expr::Number(0).join(Operator::Subtract, bound.clone());
            vec![
                Comparison(negated, relation, (*inner).clone()),
                Comparison(*inner, relation, bound),
            ]
        }
        other => vec![other],
    }
}

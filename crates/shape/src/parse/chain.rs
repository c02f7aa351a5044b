//! Parsing chains of comparisons, such as `1 <= l <= r <= N; x != 0`.

use super::elements::Element;
use super::formula::{Formula, Term};
use super::lex::{COMPARISONS, Kind};
use crate::expr::{Comparison, Expr, Relation};
use crate::{Id, Mistake, Place};

/// It has at least two links.
pub struct Chain {
    pub links: Vec<Link>,
    /// How many links come before its `...`.
    pub dots: Option<usize>,
    pub place: Place,
    /// Whether a comma or a semicolon, and not `and`, joins it to the one before.
    pub follows_a_pause: bool,
}

/// What stands between two signs of a chain.
#[derive(Default)]
pub struct Link {
    /// The sign before it.
    pub sign: &'static str,
    pub operands: Vec<Operand>,
    /// How many operands come before its `...`.
    pub dots: Option<usize>,
}

#[derive(Clone)]
pub struct Operand {
    pub term: Term,
    pub elements: Vec<Element>,
    /// Whether it stands for all the elements of `A_1, ..., A_N` at once.
    pub is_all: bool,
}

impl Chain {
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.links.iter().flat_map(|link| &link.operands)
    }

    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        self.links.iter_mut().flat_map(|link| &mut link.operands).flat_map(|own| &mut own.elements)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&Operand, &'static str, &Operand)> {
        self.links.windows(2).flat_map(|pair| {
            let (left, right) = (&pair[0], &pair[1]);
            left.operands
                .iter()
                .flat_map(move |a| right.operands.iter().map(move |b| (a, right.sign, b)))
        })
    }

    pub fn has_dots(&self) -> bool {
        self.dots.is_some() || self.links.iter().any(|link| link.dots.is_some())
    }
}

impl Operand {
    pub fn new(term: Term, elements: Vec<Element>) -> Operand {
        Operand { term, elements, is_all: false }
    }

    pub fn compare(&self, sign: &str, other: &Operand) -> Comparison {
        compare(self.term.clone(), sign, other.term.clone())
    }

    /// The element, if it is no more than one.
    pub fn as_element(&self) -> Option<&Element> {
        let [only] = &self.elements[..] else { return None };
        (self.term.expr.as_variable() == Some(only.variable)).then_some(only)
    }
}

impl Formula<'_, '_> {
    pub fn chains(&mut self) -> Result<Vec<Chain>, Mistake> {
        let mut chains = vec![self.chain()?];
        while let Some(joint) = [",", ";", "and"].into_iter().find(|joint| self.cursor.eat(joint))
            && !self.cursor.tokens.is_empty()
        {
            chains.push(Chain { follows_a_pause: joint != "and", ..self.chain()? });
        }
        Ok(chains)
    }

    fn chain(&mut self) -> Result<Chain, Mistake> {
        let (mut links, mut dots, mut sign) = (Vec::<Link>::new(), None, Some(""));
        let (place, mut before_dots) = (self.cursor.place(), None);
        while let Some(before) = sign {
            let start = self.cursor.place();
            let link = self.link(before, &links)?;
            let changes_sign = before_dots.take().is_some_and(|earlier| earlier != before);
            if changes_sign || link.operands.is_empty() && dots.replace(links.len()).is_some() {
                return Err(start.mistake(
                    "write `...` once, with one sign on both sides, as in `A_1 < ... < A_N`",
                ));
            }
            sign = COMPARISONS.into_iter().find(|sign| self.cursor.eat(sign));
            if let Some(after) = sign.filter(|_| self.may_part_two_chains(&links, &link, sign)) {
                return Err(start.mistake(format!("the comma before this `{after}` may join two names or part two constraints; write them on two lines")));
            }
            match link.operands.is_empty() {
                true => before_dots = Some(before),
                false => links.push(link),
            }
        }
        if links.len() < 2 {
            return Err(self.cursor.mistake("a comparison such as <= is due here"));
        }
        self.mark_reals(&links);
        let chain = Chain { links, dots, place, follows_a_pause: false };
        match self.rounded.take() {
            Some(place) if chain.operands().any(|operand| operand.term.decimals > 0) => Err(place.mistake(
                "`/` rounds down, which is not meant among reals; write the decimals, or multiply both sides",
            )),
            _ => Ok(chain),
        }
    }

    fn link(&mut self, sign: &'static str, earlier: &[Link]) -> Result<Link, Mistake> {
        let mut link = Link { sign, ..Link::default() };
        loop {
            if link.dots.is_none() && self.cursor.eat("...") {
                link.dots = Some(link.operands.len());
            } else {
                let term = self.sum()?;
                link.operands.push(Operand::new(term, std::mem::take(&mut self.elements)));
            }
            if !self.list_goes_on(earlier, &link) {
                return Ok(link);
            }
            self.cursor.advance();
        }
    }

    /// A comma joins names, as in `1 <= R, C <= 9`. After a number or before a name that the chain
    /// has had, it starts another chain.
    fn list_goes_on(&self, earlier: &[Link], link: &Link) -> bool {
        let [comma, rest @ ..] = self.cursor.tokens else { return false };
        let mut had = earlier.iter().flat_map(|link| &link.operands).map(|own| &own.term.expr);
        let is_new_name = match rest.iter().find(|token| !token.is("|")).map(|token| &token.kind) {
            Some(Kind::Name(name)) => match self.letter(name) {
                Some(letter) => {
                    link.operands.iter().all(|own| matches!(own.term.expr, Expr::Letter(_)))
                        && had.all(|expr| !expr.letters().contains(&letter))
                }
                None => self
                    .shape
                    .lookup(name)
                    .is_some_and(|(id, _)| had.all(|expr| !expr.variables().contains(&id))),
            },
            other => other == Some(&Kind::Sign("...")),
        };
        comma.is(",")
            && (earlier.is_empty()
                || is_new_name
                    && link.operands.iter().all(|own| own.term.expr.as_number().is_none()))
    }

    /// Whether a list amid a chain reads as well as the end of one chain and the start of the next,
    /// as in `a <= b, c <= d`, `1 <= l <= N, x != 0` and `1 <= N <= M, u_i <= v_i`.
    fn may_part_two_chains(&self, earlier: &[Link], link: &Link, after: Option<&str>) -> bool {
        let (Some(previous), Some(after), [first, second, ..]) =
            (earlier.last(), after, &link.operands[..])
        else {
            return false;
        };
        let depth = |operand: &Operand| operand.as_element().map(|own| self.shape.depth(own));
        let has_a_floor = earlier[0].operands[0].term.expr.as_number().is_some();
        let may_stand_alone = !has_a_floor || depth(first) != depth(second);
        let follows_its_peer = depth(&previous.operands[0])
            .zip(depth(first))
            .is_some_and(|(previous, own)| previous > own || previous == own && may_stand_alone);
        link.dots.is_none() && (follows_its_peer || !go_one_way(link.sign, after))
    }

    /// A name beside a bound with decimals, or between two such, is a real.
    fn mark_reals(&mut self, links: &[Link]) {
        let shown = |link: &Link| {
            let terms = link.operands.iter().map(|operand| &operand.term);
            let numbers = terms.filter(|term| term.expr.as_number().is_some());
            numbers.map(|term| term.decimals).max().unwrap_or(0)
        };
        for (at, link) in links.iter().enumerate() {
            let beside =
                links[at.saturating_sub(1)..].iter().take(2 + usize::from(at > 0)).map(shown).max();
            let between =
                links[..at].iter().map(shown).max().min(links[at..].iter().map(shown).max());
            for Operand { term, .. } in &link.operands {
                let named = if let Expr::Abs(inner) = &term.expr {
                    inner.as_variable()
                } else {
                    term.expr.as_variable()
                };
                if let Some(id) = named.filter(|&id: &Id| !self.shape.is_in_a_count(id))
                    && let variable = &mut self.shape.variables[id]
                    && !variable.is_hidden
                    && variable.spelling.is_none()
                {
                    variable.decimals = variable.decimals.max(beside.max(between).unwrap_or(0));
                }
            }
        }
    }
}

/// Whether both signs rise, or both fall.
pub fn go_one_way(a: &str, b: &str) -> bool {
    ['<', '>'].into_iter().any(|way| a.starts_with(way) && b.starts_with(way))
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

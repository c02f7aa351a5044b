//! A chain of comparisons, such as `1 <= l <= r <= N`, with the variables of its names.

use super::Resolver;
use super::elements::Element;
use super::formula::Term;
use crate::expr::{Comparison, Expr, Relation};
use crate::tree::{self, Formula, Sign};
use crate::{Id, Mistake, Place};

/// It has at least two links.
pub struct Chain {
    pub links: Vec<Link>,
    /// How many links come before its `...`.
    pub dots: Option<usize>,
    pub place: Place,
}

/// What stands between two signs of a chain.
pub struct Link {
    /// The sign before it, which means nothing in the first.
    pub sign: Sign,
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

    pub fn pairs(&self) -> impl Iterator<Item = (&Operand, Sign, &Operand)> {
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

impl Link {
    pub fn new(sign: Sign, operands: Vec<Operand>) -> Link {
        Link { sign, operands, dots: None }
    }
}

impl Operand {
    pub fn new(term: Term, elements: Vec<Element>) -> Operand {
        Operand { term, elements, is_all: false }
    }

    pub fn compare(&self, sign: Sign, other: &Operand) -> Comparison {
        compare(self.term.clone(), sign, other.term.clone())
    }

    /// The element, if it is no more than one.
    pub fn as_element(&self) -> Option<&Element> {
        let [only] = &self.elements[..] else { return None };
        (self.term.expr.as_variable() == Some(only.slot)).then_some(only)
    }
}

impl Resolver<'_> {
    pub fn chains(&mut self, written: &[tree::Chain]) -> Result<Vec<Chain>, Mistake> {
        written.iter().map(|chain| self.chain(chain)).collect()
    }

    pub fn chain(&mut self, written: &tree::Chain) -> Result<Chain, Mistake> {
        let (mut links, mut dots, place) = (Vec::new(), None, written.place);
        for (at, operands) in written.links.iter().enumerate() {
            let before = at.checked_sub(1).map(|at| written.signs[at]);
            let after = written.signs.get(at).copied();
            if operands[..] == [Formula::Dots] {
                let keeps_its_sign = after.is_none() || before == after;
                place.ensure(
                    keeps_its_sign && dots.replace(links.len()).is_none(),
                    "write `...` once, with one sign on both sides, as in `A_1 < ... < A_N`",
                )?;
                continue;
            }
            let link = self.link(before.unwrap_or(Sign::Equal), operands)?;
            if let Some(after) = after.filter(|&sign| self.may_part_two_chains(&links, &link, sign))
            {
                let place = link.operands[0].elements.first().map_or(place, |first| first.place);
                return Err(place.mistake(format!("the comma before this `{after}` may join two names or part two constraints; write them on two lines")));
            }
            links.push(link);
        }
        self.mark_reals(&links);
        let chain = Chain { links, dots, place };
        match self.rounded.take() {
            Some(place) if chain.operands().any(|operand| operand.term.decimals > 0) => Err(place.mistake(
                "`/` rounds down, which is not meant among reals; write the decimals, or multiply both sides",
            )),
            _ => Ok(chain),
        }
    }

    pub fn link(&mut self, sign: Sign, written: &[Formula]) -> Result<Link, Mistake> {
        let mut operands = Vec::new();
        for formula in written.iter().filter(|own| **own != Formula::Dots) {
            let term = self.term(formula)?;
            operands.push(Operand::new(term, std::mem::take(&mut self.elements)));
        }
        Ok(Link { sign, operands, dots: written.iter().position(|own| *own == Formula::Dots) })
    }

    /// Whether a list amid a chain reads as well as the end of one chain and the start of the next,
    /// as in `a <= b, c <= d`, `1 <= l <= N, x != 0` and `1 <= N <= M, u_i <= v_i`.
    fn may_part_two_chains(&self, earlier: &[Link], link: &Link, after: Sign) -> bool {
        let (Some(previous), [first, second, ..]) = (earlier.last(), &link.operands[..]) else {
            return false;
        };
        let depth = |operand: &Operand| operand.as_element().map(|own| self.shape.depth(own));
        let has_a_floor = earlier[0].operands[0].term.expr.as_number().is_some();
        let may_stand_alone = !has_a_floor || depth(first) != depth(second);
        let follows_its_peer = depth(&previous.operands[0])
            .zip(depth(first))
            .is_some_and(|(previous, own)| previous > own || previous == own && may_stand_alone);
        link.dots.is_none() && (follows_its_peer || !link.sign.goes_with(after))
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

pub fn compare(left: Term, sign: Sign, right: Term) -> Comparison {
    let (left, right, _) = left.aligned(right);
    match sign {
        Sign::Below => Comparison(left, Relation::Below, right),
        Sign::AtMost => Comparison(left, Relation::AtMost, right),
        Sign::Above => Comparison(right, Relation::Below, left),
        Sign::AtLeast => Comparison(right, Relation::AtMost, left),
        Sign::Equal => Comparison(left, Relation::Equal, right),
        Sign::Unequal => Comparison(left, Relation::Unequal, right),
    }
}

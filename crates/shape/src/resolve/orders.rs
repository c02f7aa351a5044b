//! Several elements of one name: `A_i < A_{i+1}`, `A_i != A_j`, `A_1 < ... < A_N` and `A_1, ..., A_N`.
//! Each is taken only where it says something of the whole array.

use std::ops;

use super::Resolver;
use super::chain::{Chain, Link, Operand};
use super::elements::{Element, Subscript};
use super::ranges::Range;
use crate::expr::{Comparison, Expr, Relation};
use crate::groups::Property;
use crate::tree::Sign;
use crate::{Id, Mistake, Place, ROOT};

const NOT_AN_ORDER: &str = "elements of one name are compared only for their order, as in `A_i < A_{i+1}`, `A_i != A_j (i != j)` and `A_1 < ... < A_N`; put others in a `validate` program";
const NOT_WHOLE: &str = "this must take in all the elements, from the first to the last; correct its ends, or use a `validate` program";

/// The first links in a row that are different elements of one name.
pub fn run_in(chain: &Chain) -> Option<ops::Range<usize>> {
    let goes_on = |pair: &[Link]| {
        let pair = lone_element(&pair[0]).zip(lone_element(&pair[1]));
        pair.is_some_and(|(a, b)| a.variable == b.variable && a.subscripts != b.subscripts)
    };
    let start = chain.links.windows(2).position(goes_on)?;
    Some(
        start..start + 1 + chain.links[start..].windows(2).take_while(|pair| goes_on(pair)).count(),
    )
}

fn lone_element(link: &Link) -> Option<&Element> {
    if let [only] = &link.operands[..] { only.as_element() } else { None }
}

fn all_of(operand: &Operand) -> Operand {
    let mut all = Operand { is_all: true, ..operand.clone() };
    all.elements[0].subscripts.clear();
    all
}

/// The comparisons of a run's two ends with what stands around it. What bounds the least element
/// or the greatest bounds them all.
fn bounds_of_run(
    [before, after]: [Option<&Link>; 2],
    run: &[Link],
    is_listed: bool,
) -> Option<Vec<Vec<Link>>> {
    let sign = run[1].sign;
    let weak = if sign.rises() { Sign::AtMost } else { Sign::AtLeast };
    let ends = |outer: Sign, own: &Operand| match outer {
        _ if sign == Sign::Unequal || outer.goes_with(sign) => Some(vec![(outer, all_of(own))]),
        Sign::Equal if is_listed => Some(vec![(outer, own.clone()), (weak, all_of(own))]),
        _ => is_listed.then(|| vec![(outer, own.clone())]),
    };
    let pair = |left, sign, right| vec![Link::new(sign, left), Link::new(sign, right)];
    let mut parts = Vec::new();
    if let Some(bound) = before {
        for (sign, end) in ends(run[0].sign, &run[0].operands[0])? {
            parts.push(pair(bound.operands.clone(), sign, vec![end]));
        }
    }
    if let Some(bound) = after {
        for (sign, end) in ends(bound.sign, &run[run.len() - 1].operands[0])? {
            parts.push(pair(vec![end], sign, bound.operands.clone()));
        }
    }
    Some(parts)
}

impl Resolver<'_> {
    /// Adds the order that a chain states, and returns what is left of it. Lengths have no order,
    /// so words are in one only if `are_words`.
    pub fn without_order(
        &mut self,
        mut chain: Chain,
        are_words: bool,
    ) -> Result<Vec<Chain>, Mistake> {
        let place = chain.place;
        let run = run_in(&chain);
        let dots = match (chain.dots, &run) {
            (None, None) => return Ok(vec![chain]),
            (None, _) => None,
            (Some(dots), Some(run)) if run.start < dots && dots <= run.end => {
                Some(dots - run.start)
            }
            _ => return Err(place.mistake(NOT_AN_ORDER)),
        };
        let mut links = chain.links.split_off(run.as_ref().map_or(0, |run| run.start));
        let after = links.split_off(run.map_or(0, |run| run.len()));
        self.drop_shared_row(links.iter_mut().flat_map(|link| &mut link.operands))?;
        let elements = Vec::from_iter(links.iter().filter_map(lone_element));
        let (id, sign) = (elements[0].variable, links[1].sign);
        if links[1..].iter().any(|link| link.sign != sign)
            || sign == Sign::Equal
            || self.shape.variables[id].spelling.is_some() != are_words
            || self.shape.variables[id].scope == ROOT
        {
            return Err(place.mistake(NOT_AN_ORDER));
        }
        let is_listed = matches!(elements[0].subscripts[..], [Subscript::Fixed(_)]);
        let property = self.order_of(&elements, sign, dots, place)?;
        self.shape.add_group(vec![id], property, false)?;
        let bounds = bounds_of_run([chain.links.last(), after.first()], &links, is_listed);
        let bounds = bounds.ok_or_else(|| place.mistake(NOT_AN_ORDER))?;
        let parts = [chain.links].into_iter().chain(bounds).chain([after]);
        Ok(parts.map(|links| Chain { links, dots: None, place }).collect())
    }

    /// What elements of one name, with one sign between them, say of its whole list.
    fn order_of(
        &mut self,
        elements: &[&Element],
        sign: Sign,
        dots: Option<usize>,
        place: Place,
    ) -> Result<Property, Mistake> {
        let id = elements[0].variable;
        let is_forwards = match Vec::from_iter(elements.iter().map(|own| &own.subscripts[..]))[..] {
            [[Subscript::Fixed(_)], ..] if sign != Sign::Unequal => {
                self.check_is_listed_whole(elements, dots)?
            }
            [[Subscript::Running(a, 0)], [Subscript::Running(b, 0)]] if dots.is_none() => {
                match self.relation_of_letters([*a, *b], id, place)? {
                    Some((Relation::AtMost, _)) if sign.is_strict() || sign == Sign::Unequal => {
                        let message = format!("no element differs from itself; write `{a} < {b}`");
                        return Err(place.mistake(message));
                    }
                    _ if sign == Sign::Unequal => return Ok(Property::Distinct),
                    Some((Relation::Below | Relation::AtMost, is_forwards)) => is_forwards,
                    _ => return Err(place.mistake(NOT_AN_ORDER)),
                }
            }
            [a, b] if dots.is_none() && sign != Sign::Unequal => {
                self.check_are_neighbours(a, b, id, place)?
            }
            _ => return Err(place.mistake(NOT_AN_ORDER)),
        };
        Ok(Property::Ordered { descends: sign.falls() == is_forwards, strictly: sign.is_strict() })
    }

    /// Makes one operand of `A_1, ..., A_N`.
    pub fn expand_list(&mut self, link: &mut Link, place: Place) -> Result<(), Mistake> {
        let Some(dots) = link.dots else { return Ok(()) };
        self.drop_shared_row(link.operands.iter_mut())?;
        let names = link.operands.iter().map(|own| Some(own.as_element()?.variable));
        let names: Vec<Id> = names
            .collect::<Option<_>>()
            .ok_or_else(|| place.mistake("write a list as `A_1, ..., A_N`, or just `A`"))?;
        let mut whole = Vec::new();
        for (first, &id) in names.iter().enumerate().filter(|&(at, id)| !names[..at].contains(id)) {
            let own = link
                .operands
                .iter()
                .filter_map(Operand::as_element)
                .filter(|own| own.variable == id);
            let dots = names[..dots].iter().filter(|&&own| own == id).count();
            self.check_is_listed_whole(&Vec::from_iter(own), Some(dots))?;
            whole.push(all_of(&link.operands[first]));
        }
        (link.operands, link.dots) = (whole, None);
        Ok(())
    }

    /// `A_{i,1} < ... < A_{i,M}` is said of each row, as it would be without the i.
    fn drop_shared_row<'o>(
        &mut self,
        operands: impl Iterator<Item = &'o mut Operand>,
    ) -> Result<(), Mistake> {
        let elements = Vec::from_iter(operands.flat_map(|operand| &mut operand.elements));
        let row = |element: &Element| match element.subscripts[..] {
            [Subscript::Running(row, 0), Subscript::Running(column, _)] if row == column => None,
            [Subscript::Running(row, 0), _] => Some(row),
            _ => None,
        };
        if elements.iter().all(|own| row(own).is_some() && row(own) == row(elements[0])) {
            for element in elements {
                let mut whole_row = element.clone();
                whole_row.subscripts[1] = Subscript::Running('*', 0);
                self.check_is_of_all(&[whole_row])?;
                element.subscripts.remove(0);
            }
        }
        Ok(())
    }

    /// All the elements at once cannot go in step with anything.
    pub fn check_bounds_all(&self, own: &Operand, bound: &Operand) -> Result<(), Mistake> {
        let Some(all) = own.elements.first().filter(|_| own.is_all) else { return Ok(()) };
        let stays = |other: &Element| {
            other.total.is_some()
                || other.subscripts.is_empty() && self.shape.depth(other) < self.shape.depth(all)
        };
        match bound.elements.iter().all(stays) && bound.term.expr.letters().is_empty() {
            true => Ok(()),
            false => Err(all.place.mistake("a bound on all these elements must be one value; state the order and the bound on two lines")),
        }
    }

    /// Returns whether the positions rise. `dots` is how many come before the `...`.
    fn check_is_listed_whole(
        &mut self,
        elements: &[&Element],
        dots: Option<usize>,
    ) -> Result<bool, Mistake> {
        let (id, place) = (elements[0].variable, elements[0].place);
        let position = |element: &&Element| match &element.subscripts[..] {
            [Subscript::Fixed(position)] => Ok(position.clone()),
            _ => Err(element.place.mistake(NOT_WHOLE)),
        };
        let positions = elements.iter().map(position).collect::<Result<Vec<_>, _>>()?;
        for step in [1, -1] {
            let is_next =
                |at: usize| self.shape.gap(&positions[at], &positions[at - 1]) == Some(step);
            let start = Some(positions[0].clone());
            let end = positions.last().cloned().filter(|_| dots != Some(positions.len()));
            let (first, last) = if step > 0 { (start, end) } else { (end, start) };
            let (range, scope) = (Range { first, last }, self.shape.variables[id].scope);
            let is_open = range.first == Some(Expr::Number(1)) && range.last.is_none();
            if (1..positions.len()).all(|at| dots == Some(at) || is_next(at))
                && scope != ROOT
                && dots != Some(0)
                && (is_open || self.shape.start_of_whole(scope, &range).is_some())
            {
                return self.check_takes_in(range, id, place).map(|()| step > 0);
            }
        }
        Err(place.mistake(NOT_WHOLE))
    }

    /// Returns whether the first comes first.
    fn check_are_neighbours(
        &mut self,
        a: &[Subscript],
        b: &[Subscript],
        id: Id,
        place: Place,
    ) -> Result<bool, Mistake> {
        let running = |subscripts: &[Subscript]| match *subscripts {
            [] => Some(('i', 0)),
            [Subscript::Running(letter, offset)] => Some((letter, offset)),
            _ => None,
        };
        match running(a).zip(running(b)) {
            Some(((letter, a), (other, b)))
                if letter == other && a.abs_diff(b) == 1 && self.ranges.others.is_empty() =>
            {
                let Range { first, last } = self.ranges.range(letter);
                let first = Some(first.unwrap_or(Expr::Number(1)).plus(a.min(b)));
                let range = Range { first, last: last.map(|last| last.plus(a.max(b))) };
                self.check_takes_in(range, id, place).map(|()| a < b)
            }
            _ => Err(place.mistake(NOT_AN_ORDER)),
        }
    }

    /// How the ranges relate two indices, and whether the first is on the left. Together they
    /// must reach every pair of elements.
    fn relation_of_letters(
        &mut self,
        letters: [char; 2],
        id: Id,
        place: Place,
    ) -> Result<Option<(Relation, bool)>, Mistake> {
        let relation = match self.ranges.others[..] {
            [] => None,
            [Comparison(Expr::Letter(left), relation, Expr::Letter(right))]
                if relation != Relation::Equal
                    && (letters == [left, right] || letters == [right, left]) =>
            {
                Some((relation, left == letters[0]))
            }
            _ => return Err(place.mistake(NOT_AN_ORDER)),
        };
        let mut ranges = letters.map(|letter| self.ranges.range(letter));
        if let Some((Relation::Below | Relation::AtMost, is_forwards)) = relation {
            ranges.rotate_left(usize::from(!is_forwards));
            // The lower index never reaches the last element, nor the higher the first.
            let [low, high] = ranges;
            let (first, last) = (low.first.unwrap_or(Expr::Number(1)), high.last);
            let end =
                last.as_ref().unwrap_or(&self.shape.loops[self.shape.variables[id].scope].count);
            let reaches = |a: &Expr, b: &Expr| self.shape.gap(a, b).is_some_and(|gap| gap <= 1);
            if high.first.is_some_and(|own| !reaches(&own, &first))
                || low.last.is_some_and(|own| !reaches(end, &own))
            {
                return Err(place.mistake(NOT_WHOLE));
            }
            let range = Range { first: Some(first), last };
            ranges = [range.clone(), range];
        }
        ranges.into_iter().try_for_each(|range| self.check_takes_in(range, id, place))?;
        Ok(relation)
    }

    /// Statements let `A_i < A_{i+1}` run past an end, which does no harm.
    pub fn check_takes_in(&mut self, range: Range, id: Id, place: Place) -> Result<(), Mistake> {
        let scope = self.shape.variables[id].scope;
        let count = &self.shape.loops[scope].count;
        let starts =
            range.first.as_ref().is_none_or(|first| first.as_number().is_some_and(|at| at <= 1));
        let ends = range.last.as_ref().is_none_or(|last| self.shape.gap(last, count) >= Some(0));
        match self.shape.start_of_whole(scope, &range) {
            _ if starts && ends => Ok(()),
            Some(start) => self.shape.number_from(scope, &start, place),
            None => Err(place.mistake(NOT_WHOLE)),
        }
    }
}

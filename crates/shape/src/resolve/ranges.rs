//! The ranges of a line's indices, as in `(1 <= i < j <= N)`.

use judge_common::Sorting;

use super::Resolver;
use super::chain::Chain;
use super::elements::{Element, Subscript};
use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::parse::{NO_RANGE, ONLY_A_RANGE, USUAL_LETTERS};
use crate::tree::{self, Formula};
use crate::{Mistake, Place};

#[derive(Clone, Default)]
pub struct Ranges {
    ends: Vec<(char, Range)>,
    /// What is no end of a range, such as `i < j` or `i != K`.
    pub others: Vec<Comparison>,
}

/// Both ends belong to it.
#[derive(Clone, Default)]
pub struct Range {
    pub first: Option<Expr>,
    pub last: Option<Expr>,
}

impl Range {
    pub fn only(position: &Expr) -> Range {
        Range { first: Some(position.clone()), last: Some(position.clone()) }
    }

    pub fn plus(self, offset: i128) -> Range {
        let [first, last] = [self.first, self.last].map(|end| end.map(|end| end.plus(offset)));
        Range { first, last }
    }
}

impl Ranges {
    pub fn range(&self, letter: char) -> Range {
        let stated = self.ends.iter().filter(|(own, _)| *own == letter).map(|(_, range)| range);
        let tightest = |end: fn(&Range) -> Option<Expr>, operator| {
            stated
                .clone()
                .filter_map(end)
                .reduce(|a, b| if a == b { a } else { a.join(operator, b) })
        };
        Range {
            first: tightest(|range| range.first.clone(), Operator::Max),
            last: tightest(|range| range.last.clone(), Operator::Min),
        }
    }

    pub fn has(&self, letter: char) -> bool {
        self.ends.iter().any(|(own, _)| *own == letter)
            || self.others.iter().any(|other| other.letters().contains(&letter))
    }

    /// Once i has a value, `i < j` is an end of the range of j.
    pub fn settle(&mut self, letter: char, given: &[(char, Expr)]) {
        self.others.retain(|other| {
            let end = as_an_end(&other.given(given)).filter(|(own, _)| *own == letter);
            end.map(|end| self.ends.push(end)).is_none()
        });
    }

    fn add(&mut self, comparison: Comparison) {
        match as_an_end(&comparison) {
            Some(end) => self.ends.push(end),
            None => self.others.push(comparison),
        }
    }
}

/// The letter that it bounds, and how.
fn as_an_end(Comparison(left, relation, right): &Comparison) -> Option<(char, Range)> {
    let (letter, end, is_upper) = match (left, right) {
        _ if *relation == Relation::Unequal => return None,
        (&Expr::Letter(letter), end) if end.letters().is_empty() => (letter, end, true),
        (end, &Expr::Letter(letter)) if end.letters().is_empty() => (letter, end, false),
        _ => return None,
    };
    let inwards = i128::from(*relation == Relation::Below) * if is_upper { -1 } else { 1 };
    let end = |applies: bool| {
        (applies || *relation == Relation::Equal).then(|| end.clone().plus(inwards))
    };
    Some((letter, Range { first: end(!is_upper), last: end(is_upper) }))
}

impl Resolver<'_> {
    pub fn range(&mut self, range: &tree::Chain) -> Result<(), Mistake> {
        match &range.links[..] {
            [index, listed] if listed.contains(&Formula::Dots) => {
                self.enumeration(&index[0], listed, range.place)
            }
            _ => self.chain(range).and_then(|chain| self.add_range(chain)),
        }
    }

    /// `i = 1, 2, ..., N`
    fn enumeration(
        &mut self,
        index: &Formula,
        listed: &[Formula],
        place: Place,
    ) -> Result<(), Mistake> {
        let Expr::Letter(letter) = self.term(index)?.expr else {
            return Err(place.mistake(NO_RANGE));
        };
        let mut runs = Vec::new();
        for run in listed.split(|own| *own == Formula::Dots) {
            runs.push(run.iter().map(|own| self.term(own)).collect::<Result<Vec<_>, _>>()?);
        }
        let mut neighbours = runs.iter().flat_map(|run| run.windows(2));
        let are_consecutive =
            neighbours.all(|pair| self.shape.gap(&pair[1].expr, &pair[0].expr) == Some(1));
        let are_plain =
            runs.iter().flatten().all(|own| own.decimals == 0 && own.expr.letters().is_empty())
                && std::mem::take(&mut self.elements).iter().all(Element::is_plain);
        place.ensure(runs.len() == 2 && are_consecutive && are_plain, NO_RANGE)?;
        let [first, last] = [runs[0].first(), runs[1].last()].map(|end| Some(end?.expr.clone()));
        self.ranges.ends.push((letter, Range { first, last }));
        Ok(())
    }

    pub fn add_range(&mut self, chain: Chain) -> Result<(), Mistake> {
        let is_plain = chain.operands().all(|operand| {
            operand.term.decimals == 0 && operand.elements.iter().all(Element::is_plain)
        });
        let comparisons = Vec::from_iter(chain.pairs().map(|(a, sign, b)| a.compare(sign, b)));
        if !is_plain || chain.has_dots() || comparisons.iter().any(|own| own.letters().is_empty()) {
            return Err(chain.place.mistake(ONLY_A_RANGE));
        }
        comparisons.into_iter().for_each(|comparison| self.ranges.add(comparison));
        Ok(())
    }

    /// A letter that is no name's subscript is that of the names which repeat most deeply, as in
    /// `A < i`. One that is left over would be a range without effect.
    pub fn attach_letters(&self, mut elements: Vec<&mut Element>) -> Result<(), Mistake> {
        let mut loose = self.mentioned.clone();
        loose.retain(|&(letter, _)| !elements.iter().any(|element| element.has_letter(letter)));
        loose.order_by_key(|&(letter, _)| letter);
        loose.dedup_by_key(|(letter, _)| *letter);
        let Some(&(letter, place)) = loose.last() else { return Ok(()) };
        let depth = elements.iter().map(|element| self.shape.depth(element)).max().unwrap_or(0);
        elements.retain(|element| self.shape.depth(element) == depth);
        let is_bare = elements.iter().all(|element| element.subscripts.is_empty());
        let are_usual = loose.iter().zip(USUAL_LETTERS).all(|(own, usual)| own.0 == usual);
        if is_bare && are_usual && loose.len() <= depth {
            for element in elements {
                element.subscripts.extend(loose.iter().map(|own| Subscript::Running(own.0, 0)));
            }
            Ok(())
        } else if depth > 0 && USUAL_LETTERS.contains(&letter) {
            Err(place.mistake(format!("`{letter}` is the index of no name on this line; use the letter of the subscript, or remove it")))
        } else {
            Err(self.shape.unknown(&letter.to_string(), place))
        }
    }
}

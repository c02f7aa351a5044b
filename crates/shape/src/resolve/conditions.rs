//! From a line of chains, perhaps with `if` or `or`, to its conditions.

use super::Resolver;
use super::chain::{Chain, Operand};
use super::elements::Element;
use super::orders::run_in;
use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::gaps::constant;
use crate::groups::Property;
use crate::tree::{self, Formula, Mention, Sign};
use crate::{Mistake, Span};

/// A comparison, with the names that it mentions.
pub struct Clause {
    comparison: Comparison,
    elements: Vec<Element>,
}

impl Resolver<'_> {
    pub fn conditions(
        &mut self,
        premises: &[tree::Chain],
        any_of: &[Vec<tree::Chain>],
    ) -> Result<(), Mistake> {
        let differing = any_of.iter().map(|all| differs_by_row(all)).collect::<Option<Vec<_>>>();
        match differing.filter(|all| all.iter().all(|own| own.1 == all[0].1)) {
            Some(all) => {
                let names = Vec::from_iter(all.iter().map(|own| own.0));
                self.distinct_rows(premises, any_of, &names)
            }
            None => self.comparisons(premises, any_of),
        }
    }

    /// `if i != j: x_i != x_j or y_i != y_j` is checked as that of x alone is, and then takes in y.
    fn distinct_rows(
        &mut self,
        premises: &[tree::Chain],
        any_of: &[Vec<tree::Chain>],
        names: &[&Mention],
    ) -> Result<(), Mistake> {
        premises.iter().try_for_each(|premise| self.range(premise))?;
        let mut variables = Vec::new();
        for name in names {
            let variable = self.element(name)?.variable;
            variables.extend((!variables.contains(&variable)).then_some(variable));
        }
        let groups = self.shape.groups.len();
        self.comparisons(&[], &any_of[..1])?;
        self.shape.groups.truncate(groups);
        self.shape.add_group(variables, Property::Distinct, false)
    }

    fn comparisons(
        &mut self,
        premises: &[tree::Chain],
        any_of: &[Vec<tree::Chain>],
    ) -> Result<(), Mistake> {
        if let ([], [chains]) = (premises, any_of)
            && let [chain] = &chains[..]
            && let [[a], [b]] = Vec::from_iter(chain.links.iter().map(Vec::as_slice))[..]
            && self.is_word(a)
            && self.is_word(b)
        {
            return self.compare_words(chain, [a, b]);
        }
        let mut premises = self.chains(premises)?;
        let mut alternatives =
            any_of.iter().map(|all| self.chains(all)).collect::<Result<Vec<_>, _>>()?;
        if let [chains] = &mut alternatives[..] {
            self.take_ranges(&mut premises, chains)?;
        }
        let chains = premises.iter_mut().chain(alternatives.iter_mut().flatten());
        let mut named = Vec::from_iter(chains.flat_map(Chain::elements_mut));
        self.attach_letters(named.iter_mut().map(|element| &mut **element).collect())?;
        let named = Vec::from_iter(named.into_iter().map(|element| element.clone()));
        for parts in named.chunk_by(|a, b| a.total == b.total).filter(|own| own[0].total.is_some())
        {
            self.check_is_of_all(parts)?;
        }

        let is_unconditional = premises.is_empty() && alternatives.len() == 1;
        let premises = self.clauses(premises, false)?;
        self.check_can_be_met(&premises)?;
        let alternatives = alternatives.into_iter().map(|all| self.clauses(all, is_unconditional));
        match &alternatives.collect::<Result<Vec<_>, _>>()?[..] {
            [all] => {
                all.chunks(1).try_for_each(|one| self.require_one_of(&premises, &[one], &named))
            }
            several => self.require_one_of(
                &premises,
                &Vec::from_iter(several.iter().map(Vec::as_slice)),
                &named,
            ),
        }
    }

    /// Ranges also stand without parentheses: `A_i < i, 2 <= i <= N`, and `if i < j: A_i < A_j`.
    fn take_ranges(
        &mut self,
        premises: &mut Vec<Chain>,
        chains: &mut Vec<Chain>,
    ) -> Result<(), Mistake> {
        let depth = |chain: &Chain| {
            chain.operands().flat_map(|own| &own.elements).map(|own| self.shape.depth(own)).max()
        };
        let deepest = chains.iter().filter_map(depth).max();
        let is_range = |chain: &Chain| {
            depth(chain) < deepest
                && chain.operands().any(|own| matches!(own.term.expr, Expr::Letter(_)))
        };
        let ranges = match &chains[..] {
            _ if premises.is_empty() => chains.extract_if(.., |chain| is_range(chain)).collect(),
            [only]
                if run_in(only) == Some(0..only.links.len()) && premises.iter().all(is_range) =>
            {
                std::mem::take(premises)
            }
            _ => Vec::new(),
        };
        ranges.into_iter().try_for_each(|chain| self.add_range(chain))
    }

    /// `if i = 0` comes from a statement that counts from 0.
    fn check_can_be_met(&self, premises: &[Clause]) -> Result<(), Mistake> {
        for Clause { comparison, elements } in premises {
            if let ([letter], []) = (&comparison.letters()[..], &elements[..])
                && self.ranges.range(*letter).first.is_none()
                && !comparison.given(&[(*letter, Expr::Variable(0))]).is_possible(&[Span::from(1)])
            {
                let place = self.shape.current_rule().1;
                return Err(place.mistake(format!("`{letter}` counts from 1, so this never applies; write `{letter} = 1` for the first element")));
            }
        }
        Ok(())
    }

    /// What is left of a chain once its `...` and its order are taken out.
    fn without_lists(
        &mut self,
        mut chain: Chain,
        is_unconditional: bool,
    ) -> Result<Vec<Chain>, Mistake> {
        if self.slots.is_some() {
            let has_a_total = |own: &Operand| own.elements.iter().any(|own| own.total.is_some());
            let is_plain = !chain.has_dots() && !chain.operands().any(has_a_total);
            let remedy = "give a total, or a list with `...`, a line of its own";

            chain.place.ensure(is_plain, remedy)?;
            return Ok(vec![chain]);
        }
        chain.links.iter_mut().try_for_each(|link| self.expand_list(link, chain.place))?;
        let has_all = chain.operands().any(|operand| operand.is_all);
        if !is_unconditional && (has_all || run_in(&chain).is_some()) {
            return Err(chain.place.mistake("several elements of one name cannot be compared beside `if` or `or`; use a `validate` program"));
        }
        self.without_order(chain, false)
    }

    fn clauses(
        &mut self,
        chains: Vec<Chain>,
        is_unconditional: bool,
    ) -> Result<Vec<Clause>, Mistake> {
        let mut clauses = Vec::new();
        for chain in chains {
            for chain in self.without_lists(chain, is_unconditional)? {
                for (a, sign, b) in chain.pairs() {
                    self.check_bounds_all(a, b).and(self.check_bounds_all(b, a))?;
                    let elements = a.elements.iter().chain(&b.elements);
                    let elements =
                        Vec::from_iter(elements.filter(|own| own.total.is_none()).cloned());
                    let comparison = a.compare(sign, b);
                    check_does_not_cancel(&comparison, &elements)?;
                    let parts = without_abs(comparison).into_iter();
                    clauses.extend(
                        parts.map(|comparison| Clause { comparison, elements: elements.clone() }),
                    );
                }
            }
        }
        Ok(clauses)
    }

    /// `named` are those of the whole line. In `1 <= i <= A_i`, they tell `1 <= i` what i is.
    fn require_one_of(
        &mut self,
        premises: &[Clause],
        alternatives: &[&[Clause]],
        named: &[Element],
    ) -> Result<(), Mistake> {
        let clauses = premises.iter().chain(alternatives.iter().copied().flatten());
        let mut elements = Vec::from_iter(clauses.clone().flat_map(|own| &own.elements).cloned());
        for letter in clauses.flat_map(|own| own.comparison.letters()) {
            if !elements.iter().any(|element| element.has_letter(letter)) {
                elements.extend(named.iter().find(|element| element.has_letter(letter)).cloned());
            }
        }
        let excuses = premises.iter().map(|own| vec![own.comparison.clone().negated()]);
        let all_of = |all: &&[Clause]| all.iter().map(|own| own.comparison.clone()).collect();
        self.require(excuses.chain(alternatives.iter().map(all_of)).collect(), &elements)
    }

    fn compare_words(
        &mut self,
        written: &tree::Chain,
        words: [&Formula; 2],
    ) -> Result<(), Mistake> {
        let mut chain = Chain { links: Vec::new(), dots: None, place: written.place };
        for word in words {
            let length = Formula::Size(Box::new(word.clone()));
            chain.links.push(self.link(written.signs[0], &[length])?);
        }
        self.attach_letters(chain.elements_mut().collect())?;
        for chain in self.without_order(chain, true)? {
            for (a, sign, b) in chain.pairs() {
                self.check_is_of_all(&[&a.elements[..], &b.elements].concat())?;
                let Comparison(first, relation, _) = a.compare(sign, b);
                let mut words = [a, b].map(|word| word.elements[0].variable);
                if first != a.term.expr {
                    words.reverse();
                }
                self.shape.add_tie(words, Some(relation))?;
            }
        }
        Ok(())
    }
}

/// The name and the letters of `x_i != x_j`.
fn differs_by_row(all: &[tree::Chain]) -> Option<(&Mention, [char; 2])> {
    let [chain] = all else { return None };
    let (a, b) = chain.names_around(Sign::Unequal)?;
    match (&a.subscripts[..], &b.subscripts[..]) {
        (&[Formula::Index(i, _)], &[Formula::Index(j, _)]) if a.name == b.name && i != j => {
            Some((a, [i, j]))
        }
        _ => None,
    }
}

/// A copy from a web page makes `A_i < A_i+1` of `A_i < A_{i+1}`.
fn check_does_not_cancel(comparison: &Comparison, elements: &[Element]) -> Result<(), Mistake> {
    let Comparison(left, _, right) = comparison;
    match elements {
        [a, b] if a.subscripts == b.subscripts && constant(&[(left, 1), (right, -1)]).is_some() => {
            Err(b.place.mistake("this is the same value twice, so nothing is said of it; for the next element, write `A_{i+1}`"))
        }
        _ => Ok(()),
    }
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

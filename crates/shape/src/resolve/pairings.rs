//! From comparisons of elements at different positions to a [`Pairing`] or to [`AllPairs`].

use super::Resolver;
use super::elements::{Element, Subscript};
use super::ranges::Range;
use crate::all_pairs::AllPairs;
use crate::condition::Condition;
use crate::expr::{Comparison, Expr, Relation};
use crate::pairings::{Member, Pairing, Position};
use crate::tree::Mention;
use crate::{Id, Mistake, ROOT, Shape, Variable};

const NOT_ALL_PAIRS: &str = "two indices compare all of one name with all of another, as in `A_i != B_j`; use one index, or a `validate` program";

impl Resolver<'_> {
    /// The variable that stands for an element in a formula. Where positions are told apart, one
    /// with a subscript has its own.
    pub fn slot(&mut self, element: &Element, mention: &Mention) -> Id {
        let Some(slots) = self.slots.as_mut().filter(|_| !element.subscripts.is_empty()) else {
            return element.variable;
        };
        let is_same = |own: &&Element| {
            (own.variable, &own.subscripts) == (element.variable, &element.subscripts)
        };
        if let Some(known) = slots.iter().find(is_same) {
            return known.slot;
        }
        let slot = self
            .shape
            .add_slot(mention.to_string(), self.shape.variables[element.variable].decimals);
        slots.push(Element { slot, ..element.clone() });
        slot
    }

    /// Whether they are elements of lists side by side, and not all at one position.
    pub fn are_paired(&self, elements: &[Element]) -> bool {
        let scope = |element: &Element| self.shape.variables[element.variable].scope;
        let (members, others): (Vec<_>, Vec<_>) =
            elements.iter().partition(|own| own.slot != own.variable);
        let Some(&first) = members.first() else { return false };
        let parent = self.shape.loops[scope(first)].parent;
        let is_in_a_list = |element: &&Element| {
            let list = &self.shape.loops[scope(element)];
            (element.subscripts.len(), list.parent) == (1, parent)
                && scope(element) != ROOT
                && list.slot_of(element.variable).is_some()
        };
        let letters = Vec::from_iter(members.iter().filter_map(|own| own.letter()));
        let has_one_letter = letters.iter().all(|&letter| letter == letters[0]);
        members.iter().all(is_in_a_list)
            && members.iter().any(|own| own.subscripts != first.subscripts)
            && (has_one_letter || members.iter().any(|own| own.variable != first.variable))
            && others.iter().all(|own| self.shape.encloses(scope(own), parent))
    }

    pub fn pair(
        &mut self,
        any_of: Vec<Vec<Comparison>>,
        elements: &[Element],
    ) -> Result<(), Mistake> {
        let (rule, place) = self.shape.current_rule();
        let members = Vec::from_iter(elements.iter().filter(|own| own.slot != own.variable));
        let variables = Vec::from_iter(members.iter().map(|own| own.variable));
        self.shape.check_come_together(&variables, place)?;
        variables.iter().for_each(|&id| self.shape.variables[id].is_recalled = true);
        let index = members.iter().find_map(|own| own.letter());
        if members.iter().any(|own| own.letter().is_some_and(|own| Some(own) != index)) {
            return self.pair_all(&any_of, &members);
        }
        let letter = self.shape.add_slot(index.unwrap_or('i').into(), 0);
        let letters = Vec::from_iter(index.map(|index| (index, Expr::Variable(letter))));
        let spelled_out =
            |all: &[Comparison]| Vec::from_iter(all.iter().map(|own| own.given(&letters)));
        let any_of = any_of.iter().map(|all| spelled_out(all)).collect();
        let condition = Condition::new(rule, Vec::new(), any_of, []);
        let excuses =
            spelled_out(&index.map(|index| self.outside_range(index)).unwrap_or_default());
        let mut pairing =
            Pairing { condition, members: Vec::new(), letter, excuses, reach: Vec::new() };
        members.iter().try_for_each(|element| self.add_member(&mut pairing, element, &members))?;
        self.shape.check_is_known_in_time(&pairing)?;
        self.shape.pairings.push(pairing);
        Ok(())
    }

    /// One of these holds for an index that is not meant.
    fn outside_range(&self, index: char) -> Vec<Comparison> {
        let (Range { first, last }, own) = (self.ranges.range(index), Expr::Letter(index));
        let before = Comparison(own.clone(), Relation::Below, first.unwrap_or(Expr::Number(1)));
        let after = last.map(|last| Comparison(last, Relation::Below, own));
        let others = self.ranges.others.iter().cloned().map(Comparison::negated);
        others.chain([before]).chain(after).collect()
    }

    fn add_member(
        &mut self,
        pairing: &mut Pairing,
        element: &Element,
        all: &[&Element],
    ) -> Result<(), Mistake> {
        let scope_of = |element: &Element| self.shape.variables[element.variable].scope;
        let (scope, mut start) = (scope_of(element), 1);
        let position = match element.subscripts[0] {
            Subscript::Fixed(ref position) => {
                let range = Range::only(position);
                pairing.reach.extend(self.shape.rounds_in(scope, range, element, false)?);
                Position::Fixed(position.clone())
            }
            Subscript::Running(letter, offset) => {
                let offsets =
                    all.iter().filter(|own| scope_of(own) == scope).filter_map(|own| own.offset());
                let Range { first, last } = self.ranges.range(letter);
                let first = first.map(|first| first.plus(offsets.clone().fold(offset, i128::min)));
                let last = last.map(|last| last.plus(offsets.fold(offset, i128::max)));
                let range = Range { first, last };
                match self.shape.start_of_whole(scope, &range).as_ref().and_then(Expr::as_number) {
                    Some(number) => start = number,
                    None => {
                        pairing.reach.extend(self.shape.rounds_in(scope, range, element, true)?)
                    }
                }
                Position::Running(offset + 1 - start)
            }
        };
        pairing.members.push(Member { variable: element.variable, slot: element.slot, position });
        self.shape.number_from(scope, &Expr::Number(start), element.place)
    }

    fn pair_all(
        &mut self,
        any_of: &[Vec<Comparison>],
        members: &[&Element],
    ) -> Result<(), Mistake> {
        let (rule, place) = self.shape.current_rule();
        let refusal = || place.mistake(NOT_ALL_PAIRS);
        let ([Comparison(left, relation, right)], [_], []) =
            (&any_of[0][..], any_of, &self.ranges.others[..])
        else {
            return Err(refusal());
        };
        let mut variables = [0; 2];
        for (variable, side) in variables.iter_mut().zip([left, right]) {
            let element = members
                .iter()
                .find(|own| side.as_variable() == Some(own.slot))
                .ok_or_else(refusal)?;
            let Subscript::Running(letter, 0) = element.subscripts[0] else {
                return Err(refusal());
            };
            self.check_takes_in(self.ranges.range(letter), element.variable, element.place)?;
            *variable = element.variable;
        }
        let scope = self.shape.loops[self.shape.variables[variables[0]].scope].parent;
        self.shape.all_pairs.push(AllPairs { rule, variables, relation: *relation, scope });
        Ok(())
    }
}

impl Shape {
    fn add_slot(&mut self, name: String, decimals: u32) -> Id {
        self.variables.push(Variable { name, decimals, is_hidden: true, ..Variable::default() });
        self.variables.len() - 1
    }

    /// It is checked in the last of its loops, so all else must be known by then.
    fn check_is_known_in_time(&self, pairing: &Pairing) -> Result<(), Mistake> {
        let Pairing { condition, members, excuses, letter, .. } = pairing;
        let last =
            members.iter().map(|own| self.variables[own.variable].scope).max().unwrap_or(ROOT);
        let is_in_time = |id: Id| {
            id == *letter
                || members.iter().any(|member| member.slot == id)
                || self.is_known_before(id, last) && !self.variables[id].is_hidden
        };
        let is_clear = |Comparison(left, _, right): &Comparison| {
            [left, right].iter().all(|side| {
                side.letters().is_empty() && side.variables().into_iter().all(is_in_time)
            })
        };
        self.rules[condition.rule].place.ensure(
            condition.any_of.iter().flatten().chain(excuses).all(is_clear),
            "elements at two positions are compared by one index, and with values that come before them; use a `validate` program",
        )
    }
}

//! Meeting `sum` and `count`. A sum is spent like a budget, and a count is put right afterwards.

use std::collections::BTreeSet;

use super::{Builder, Unmet};
use crate::expr::Expr;
use crate::number::LARGEST;
use crate::spelling::Alphabet;
use crate::tables::{Feature, Table};
use crate::{Id, Item, Loop, Measure, Node, Part, Shape, Span, Spelling, Total, Variable};

impl<'a> Builder<'a> {
    fn sums_of(&self, id: Id) -> impl Iterator<Item = (Id, &'a Total, &'a Expr)> + use<'a> {
        let shape = self.shape;
        shape.variables[id].totals.iter().filter_map(|&index| match &shape.totals[index] {
            total @ Total { measure: Measure::Sum(term), .. } => Some((index, total, term)),
            _ => None,
        })
    }

    /// What a variable may be, if the rounds after this one are to complete its sums. With
    /// `takes_a_share`, it leaves them about as much as it takes.
    pub(super) fn span_within_sums(&mut self, id: Id, takes_a_share: bool) -> Span {
        let mut span = self.domains.spans[id];
        for (index, total, term) in self.sums_of(id) {
            let scope = self.shape.variables[total.result].scope;
            let (mut later, mut per_round) = (0i128, 1i128);
            for open in self.open.iter().rev().take_while(|open| open.id != scope) {
                later = later.saturating_add(
                    per_round.saturating_mul((open.position.1 - open.position.0 - 1) as i128),
                );
                per_round = per_round.saturating_mul(open.position.1 as i128);
            }
            let (each, whole) = (term.span(&self.domains.spans), self.domains.spans[total.result]);
            let [least, most] =
                [whole.low, whole.high].map(|end| end.saturating_sub(self.sums[index]));
            let needed = Span {
                low: least.saturating_sub(later.saturating_mul(each.high)),
                high: most.saturating_sub(later.saturating_mul(each.low)),
            };
            let is_even = self.dice.as_ref().is_some_and(|dice| dice.is_largest);
            let share = (takes_a_share && !self.here().is_favoured && most <= LARGEST).then(|| {
                Span::up_to(
                    (most / later.saturating_add(1) * if is_even { 1 } else { 2 })
                        .max(each.low)
                        .max(needed.low),
                )
            });
            for target in [needed].into_iter().chain(share) {
                let narrower = self.domains.span_for(id, term, target).map(|own| own.within(span));
                span = narrower.filter(|narrower| !narrower.is_empty()).unwrap_or(span);
            }
        }
        span
    }

    /// What is left of `sum M` also limits an N that comes first, if `N-1 <= M`.
    pub(super) fn keep_sizes_within_sums(&mut self, repeat: &Loop) -> Result<(), Unmet> {
        for item in repeat.body.iter().skip(1) {
            if let Part::Value(id) = item.part
                && let Variable { totals, traits, .. } = &self.shape.variables[id]
                && traits.is_size
                && !totals.is_empty()
            {
                let span = self.span_within_sums(id, false);
                self.domains.restrict(id, span)?;
            }
        }
        Ok(())
    }

    pub(super) fn add_to_sums(&mut self, id: Id) {
        for (index, _, term) in self.sums_of(id).filter(|(_, total, _)| total.source == id) {
            self.sums[index] = self.sums[index].saturating_add(term.span(&self.domains.spans).low);
        }
    }

    /// How many rounds it takes to use up a sum, if a size is a part of one.
    pub(super) fn rounds_to_fill_a_sum(&self, id: Id) -> Option<i128> {
        let (_, total, term) =
            self.sums_of(id).next().filter(|_| self.shape.variables[id].traits.is_size)?;
        let spans = self.shape.widest();
        let (whole, each) = (spans[total.result].high, term.span(&spans).high);
        Some((whole - 1) / each.max(1) + 1)
    }

    /// Once its last term has come, a sum bounds what follows, as in `sum A = sum B`.
    pub(super) fn fix_finished_sums(&mut self, repeat: &Loop) -> Result<(), Unmet> {
        let shape = self.shape;
        for &index in &shape.loops[repeat.parent].totals {
            let Total { result, source, measure, .. } = &shape.totals[index];
            if matches!(measure, Measure::Sum(_)) && repeat.inner.contains(source) {
                self.domains.assign(*result, self.sums[index])?;
            }
        }
        Ok(())
    }

    /// The line that a choice takes: the wished one, or the next with which its counts can be met.
    pub(super) fn line_within_counts(&mut self, id: Id, wished: usize, lines: usize) -> usize {
        let (shape, (round, rounds)) = (self.shape, self.here().position);
        let totals = &shape.variables[id].totals;
        let can_be_met = |&line: &usize| {
            let mut missing = 0;
            totals.iter().all(|&index| {
                let (total, so_far) = (&shape.totals[index], self.sums[index]);
                let count = so_far + total.measure.of(&Node::Choice(line as u32, Vec::new()), &[]);
                let wanted = self.domains.spans[total.result];
                missing += wanted.low.saturating_sub(count).max(0);
                count <= wanted.high && missing < (rounds - round) as i128
            })
        };
        let line = (wished..lines).chain(0..wished).find(can_be_met).unwrap_or(wished);
        for &index in totals {
            self.sums[index] +=
                shape.totals[index].measure.of(&Node::Choice(line as u32, Vec::new()), &[]);
        }
        line
    }

    /// At the end of the round that completes it.
    pub(super) fn close_total(
        &mut self,
        index: Id,
        items: &[Item],
        nodes: &mut [Node],
    ) -> Result<(), Unmet> {
        let (shape, total) = (self.shape, &self.shape.totals[index]);
        let (wanted, source) = (self.domains.spans[total.result], &shape.variables[total.source]);
        let is_tallied = matches!(total.measure, Measure::Sum(_) | Measure::Lines(_));
        let values =
            if is_tallied { Vec::new() } else { shape.values_of(total.source, items, nodes) };
        let alphabet = source.alphabet().into_iter().flat_map(Alphabet::letters);
        let value = match &total.measure {
            Measure::Sum(_) | Measure::Lines(_) => std::mem::take(&mut self.sums[index]),
            Measure::Distinct => {
                let span = source.spelling.is_none().then(|| self.domains.spans[total.source]);
                let numbers = span.into_iter().flat_map(|span| span.low..=span.high);
                mend_variety(values, wanted, numbers.map(Node::Number))
            }
            Measure::DistinctLetters => {
                // Otherwise the last letters would always be those that are left out.
                let mut letters = Vec::from_iter(alphabet.take(100));
                self.dice.iter_mut().for_each(|dice| dice.rng.shuffle(&mut letters));
                mend_variety(letters_in(values), wanted, letters.into_iter())
            }
            Measure::Letters(counted) => self.mend_count(
                letters_in(values),
                alphabet.take(100).collect(),
                wanted,
                |&letter| counted.contains(letter),
                |&letter| shape.is_taken(&Node::Word(vec![letter]), index),
            ),
            Measure::Equal(counted) => self.mend_count(
                values,
                options_of(source, counted),
                wanted,
                |node| node == counted,
                |node| shape.is_taken(node, index),
            ),
        };
        self.domains.assign(total.result, value)
    }

    /// Changes as few cells as it can, and none that another count has. Returns the new count.
    fn mend_count<T: Clone>(
        &mut self,
        cells: Vec<&mut T>,
        options: Vec<T>,
        wanted: Span,
        is_counted: impl Fn(&T) -> bool,
        is_taken: impl Fn(&T) -> bool,
    ) -> i128 {
        let (mut counted, mut others): (Vec<_>, Vec<_>) =
            cells.into_iter().partition(|cell| is_counted(cell));
        let count = counted.len() as i128;
        let excess = count - wanted.nearest(count);
        let mut fillers =
            Vec::from_iter(options.iter().filter(|option| is_counted(option) == (excess < 0)));
        if excess > 0 && fillers.iter().any(|filler| !is_taken(filler)) {
            fillers.retain(|filler| !is_taken(filler));
        }
        let changed = if excess > 0 { &mut counted } else { &mut others };
        if excess == 0 || fillers.is_empty() {
            return count;
        }
        // Brings as many as are needed to the front, at random, and those that are taken last of all.
        let (needed, mut chosen) = (excess.unsigned_abs() as usize, 0);
        for next in 0..changed.len() {
            if chosen == needed {
                break;
            }
            let drawn = self.dice.as_mut().map_or(next, |dice| dice.rng.usize(next..changed.len()));
            changed.swap(next, drawn);
            if excess > 0 || !is_taken(changed[next]) {
                changed.swap(chosen, next);
                chosen += 1;
            }
        }
        changed.truncate(needed);
        for cell in changed.iter_mut() {
            T::clone_from(cell, self.dice.as_mut().map_or(fillers[0], |dice| dice.pick(&fillers)));
        }
        count - excess.signum() * changed.len() as i128
    }
}

impl Shape {
    /// Whether mending one total must leave such a cell alone, for the sake of another rule.
    fn is_taken(&self, cell: &Node, mended: Id) -> bool {
        let places_it =
            |table: &Table| matches!(&table.feature, Feature::Filled(_, own) if own == cell);
        let counts_it = |&index: &Id| {
            let Total { result, measure, .. } = &self.totals[index];
            // A count that is not exact and is still to come can make up for a loss.
            let is_settled = index <= mended || self.variables[*result].widest().single().is_some();
            is_settled && measure.counts_cells() && measure.of(cell, &[]) > 0
        };
        self.tables.iter().any(places_it)
            || self.variables[self.totals[mended].source].totals.iter().any(counts_it)
    }
}

/// Some values that a variable may have, the counted one among them.
fn options_of(variable: &Variable, counted: &Node) -> Vec<Node> {
    let (Span { low, high }, listed) = (variable.widest(), &variable.traits.listed);
    match variable.spelling() {
        Some(Spelling::OneOf(words)) => words.iter().cloned().map(Node::Word).collect(),
        _ if !listed.is_empty() => listed.iter().copied().map(Node::Number).collect(),
        _ => (low..=high).take(100).map(Node::Number).chain([counted.clone()]).collect(),
    }
}

fn letters_in(words: Vec<&mut Node>) -> Vec<&mut char> {
    let words = words.into_iter();
    words
        .flat_map(|node| if let Node::Word(word) = node { &mut word[..] } else { &mut [] })
        .collect()
}

/// Gives surplus values the place of earlier ones, or repeated ones that of an unused option.
/// Returns how many different ones there are then.
fn mend_variety<T: Clone + Ord>(
    mut cells: Vec<&mut T>,
    wanted: Span,
    options: impl Iterator<Item = T>,
) -> i128 {
    let (mut kept, mut in_order, mut repeats) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (index, cell) in cells.iter_mut().enumerate() {
        if !kept.contains(&**cell) && (kept.len() as i128) < wanted.high.max(1) {
            kept.insert((**cell).clone());
            in_order.push((**cell).clone());
            continue;
        } else if !kept.contains(&**cell) {
            T::clone_from(cell, &in_order[index % in_order.len()]);
        }
        repeats.push(index);
    }
    let unused = options.filter(|option| !kept.contains(option));
    let missing = wanted.low.saturating_sub(kept.len() as i128).clamp(0, repeats.len() as i128);
    let mut count = kept.len() as i128;
    for (index, option) in repeats.into_iter().take(missing as usize).zip(unused) {
        (*cells[index], count) = (option, count + 1);
    }
    count
}

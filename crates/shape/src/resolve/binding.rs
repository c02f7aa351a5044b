//! What subscripts and ranges mean: the rounds in which a condition holds, and each letter's value.
//! Every constraint passes through here, so none can lose a subscript.

use judge_common::Sorting;

use super::Resolver;
use super::elements::{Element, Subscript, index_is_a_name};
use super::ranges::{Range, Ranges};
use crate::condition::{Condition, Rounds};
use crate::expr::{Comparison, Expr, Operator};
use crate::parse::USUAL_LETTERS;
use crate::{Id, Mistake, Place, ROOT, Shape};

struct Binding {
    rounds: Vec<Rounds>,
    /// Each index, in terms of the round that it counts.
    letters: Vec<(char, Expr)>,
    ranges: Ranges,
}

impl Binding {
    fn value_of(&self, letter: char) -> Option<&Expr> {
        self.letters.iter().find(|(own, _)| *own == letter).map(|(_, value)| value)
    }

    /// The condition need not hold where one of these does.
    fn excuses(&self) -> Vec<Comparison> {
        let is_bound = |letter| self.value_of(letter).is_some();
        let others =
            self.ranges.others.iter().filter(|own| own.letters().into_iter().any(is_bound));
        others.cloned().map(Comparison::negated).collect()
    }
}

/// The loops of one depth, which go in step.
struct Level<'e> {
    /// The last one to run.
    scope: Id,
    /// A name that repeats in it.
    element: &'e Element,
    subscript: Option<&'e Subscript>,
}

impl Resolver<'_> {
    /// Adds the condition that all the comparisons of some alternative hold.
    pub fn require(
        &mut self,
        any_of: Vec<Vec<Comparison>>,
        elements: &[Element],
    ) -> Result<(), Mistake> {
        let (rule, place) = self.shape.current_rule();
        self.shape.check_indices_are_no_values(elements)?;
        if self.are_paired(elements) {
            self.has_paired = true;
            return self.pair(any_of, elements);
        }
        let used = Vec::from_iter(any_of.iter().flatten().flat_map(Comparison::letters));
        let binding = self.bind(elements, &used)?;
        let any_of = binding.excuses().into_iter().map(|excuse| vec![excuse]).chain(any_of);
        let without_slot = |leaf: &Expr| {
            let element =
                self.slots.iter().flatten().find(|own| leaf.as_variable() == Some(own.slot));
            element.map(|element| Expr::Variable(element.variable))
        };
        let spelled_out = |all: Vec<Comparison>| {
            all.iter().map(|own| own.given(&binding.letters).replace(without_slot)).collect()
        };
        let any_of: Vec<Vec<Comparison>> = any_of.map(spelled_out).collect();
        if let Some(letter) = any_of.iter().flatten().flat_map(Comparison::letters).next() {
            return Err(place.mistake(format!("`{letter}` is no index of the names that are compared here; give each constraint a line and a range of its own")));
        }
        let named = elements.iter().map(|element| element.variable);
        self.shape.add_condition(Condition::new(rule, binding.rounds, any_of, named))
    }

    /// For what can only be said of all of a name's values.
    pub fn check_is_of_all(&mut self, elements: &[Element]) -> Result<(), Mistake> {
        let binding = self.bind(elements, &[])?;
        match elements.iter().find(|element| !element.subscripts.is_empty()) {
            Some(element) if binding.rounds.len() + binding.excuses().len() > 0 => Err(element.place.mistake(
                "this is about every element; remove the subscript and its range, or use a `validate` program",
            )),
            _ => Ok(()),
        }
    }

    /// `used` are the letters whose values matter.
    fn bind(&mut self, elements: &[Element], used: &[char]) -> Result<Binding, Mistake> {
        let mut binding =
            Binding { rounds: Vec::new(), letters: Vec::new(), ranges: self.ranges.clone() };
        for Level { scope, element, subscript } in self.levels(elements)? {
            let (range, letter) = match subscript {
                None => continue,
                Some(Subscript::Fixed(position)) => (Range::only(position), None),
                Some(&Subscript::Running(letter, offset)) => {
                    let range =
                        self.range_of(letter, offset, scope, &mut binding, element.place)?;
                    (range, binding.value_of(letter).is_none().then_some((letter, offset)))
                }
            };
            let renumbered = self.shape.start_of_whole(scope, &range).filter(|_| letter.is_some());
            let rounds = match renumbered {
                Some(_) => None,
                None => self.shape.rounds_in(scope, range, element, letter.is_some())?,
            };
            let start = renumbered.unwrap_or(Expr::Number(1));
            let is_used = letter.is_some_and(|(letter, _)| {
                used.contains(&letter)
                    || self.ranges.others.iter().any(|other| other.letters().contains(&letter))
            });
            if is_used || rounds.is_some() || start != Expr::Number(1) {
                for peer in Vec::from_iter(self.shape.peers(scope, elements)) {
                    self.shape.number_from(peer, &start, element.place)?;
                }
            }
            binding.rounds.extend(rounds);
            binding.letters.extend(letter.map(|(letter, offset)| {
                let round = Expr::Variable(self.shape.loops[scope].index);
                let value = match start.plus(-1 - offset) {
                    Expr::Number(shift) => round.plus(shift),
                    shift => round.join(Operator::Add, shift),
                };
                (letter, value)
            }));
        }
        Ok(binding)
    }

    /// The numbers that a subscript such as `i+1` takes in one loop.
    fn range_of(
        &self,
        letter: char,
        offset: i128,
        scope: Id,
        binding: &mut Binding,
        place: Place,
    ) -> Result<Range, Mistake> {
        let is_in_a_triangle = self.shape.loops[scope].is_ragged && self.ranges.has(letter);
        if is_in_a_triangle {
            binding.ranges.settle(letter, &binding.letters);
        }
        let range = binding.ranges.range(letter).plus(offset);
        let start = self.shape.start_of_whole(scope, &range);
        let refusal = match binding.value_of(letter) {
            // The diagonal, `A_{i,i}`.
            Some(row @ Expr::Variable(_))
                if start.as_ref().is_none_or(|own| *own == Expr::Number(1)) =>
            {
                return Ok(Range::only(&row.clone().plus(offset)));
            }
            Some(_) => "count rows and columns from 1 here, or write `diagonal of`",
            // Which of a row's elements another range leaves out would be open to doubt.
            None if is_in_a_triangle && start.is_none() => {
                "in a triangle, a range takes in whole rows, as `(1 <= j <= i <= N)` does for `A[i]`; correct it, or remove it"
            }
            None if offset != 0 && range.first.is_none() => {
                "where this index starts is not known; write `A_i`, or add its range, as in `(1 <= i < N)`"
            }
            None => return Ok(range),
        };
        Err(place.mistake(refusal))
    }

    fn levels<'e>(&self, elements: &'e [Element]) -> Result<Vec<Level<'e>>, Mistake> {
        let (mut levels, mut elements) = (Vec::<Level>::new(), Vec::from_iter(elements));
        elements.order_by_key(|element| self.shape.depth(element));
        for element in elements {
            let (loops, name) = (
                self.shape.loops_around(element.variable),
                &self.shape.variables[element.variable].name,
            );
            let Some(spare) = loops.len().checked_sub(element.subscripts.len()) else {
                return Err(element.place.mistake(format!("{name} has more subscripts here than repeats around it; remove one, or for a word's letters write `{name} matches \"…\"`")));
            };
            let skipped = self.level_of_a_row(element, &loops, &levels).unwrap_or(spare).min(spare);
            for (depth, &scope) in loops.iter().enumerate() {
                let subscript =
                    depth.checked_sub(skipped).and_then(|at| element.subscripts.get(at));
                let Some(level) = levels.get_mut(depth) else {
                    levels.push(Level { scope, element, subscript });
                    continue;
                };
                match (level.subscript, subscript) {
                    (a, b) if a == b => {}
                    (Some(Subscript::Running(_, 0)), None) => {}
                    (None, Some(Subscript::Running(_, 0))) => {
                        (level.element, level.subscript) = (element, subscript)
                    }
                    _ => return Err(element.place.mistake("names are compared at one position, as in `A_i <= B_i`, or for their order, as in `A_i < A_{i+1}`; use the same subscript, `is distinct` or a `validate` program")),
                }
                level.scope = level.scope.max(scope);
            }
        }
        Ok(levels)
    }

    /// In a table, `A_i` is row i if another name or its range makes i the index of the rows.
    fn level_of_a_row(&self, element: &Element, loops: &[Id], levels: &[Level]) -> Option<usize> {
        let [own @ Subscript::Running(letter, _)] = &element.subscripts[..] else { return None };
        levels.iter().position(|level| level.subscript == Some(own)).or_else(|| {
            let last = self.ranges.range(*letter).last?;
            loops
                .iter()
                .rposition(|&id| self.shape.gap(&last, &self.shape.loops[id].count).is_some())
        })
    }
}

impl Shape {
    /// After `N times: i x`, `x <= A_i` may be in step, or about the element at i.
    fn check_indices_are_no_values(&self, elements: &[Element]) -> Result<(), Mistake> {
        let scope = |element: &Element| self.variables[element.variable].scope;
        for letter in USUAL_LETTERS {
            let Some(id) = self.named(&letter.to_string()) else { continue };
            let own = self.variables[id].scope;
            if own != ROOT
                && elements.iter().any(|other| scope(other) == own)
                && let Some(element) =
                    elements.iter().find(|other| other.has_letter(letter) && scope(other) != own)
            {
                return Err(index_is_a_name(letter, element.place));
            }
        }
        Ok(())
    }

    /// A range with as many numbers as the loop has rounds numbers them, as `2 <= i <= N` does for
    /// `P[N-1]`. Returns its first.
    pub(super) fn start_of_whole(&self, scope: Id, range: &Range) -> Option<Expr> {
        let (first, last) = (range.first.clone()?, range.last.clone()?);
        let length = last.join(Operator::Subtract, first.clone()).plus(1);
        (self.gap(&length, &self.loops[scope].count) == Some(0)).then_some(first)
    }

    /// `None` for all of them.
    pub(super) fn rounds_in(
        &self,
        scope: Id,
        Range { first, last }: Range,
        element: &Element,
        is_running: bool,
    ) -> Result<Option<Rounds>, Mistake> {
        let (repeat, name) = (&self.loops[scope], &self.variables[element.variable].name);
        let refuse = |message: String| Err(element.place.mistake(message));
        let past_the_end = |end: &Option<Expr>| self.gap(end.as_ref()?, &repeat.count);
        let start = first.as_ref().map_or(Some(1), Expr::as_number);
        let is_backwards = first
            .as_ref()
            .zip(last.as_ref())
            .is_some_and(|(first, last)| self.gap(first, last).is_some_and(|gap| gap > 0));
        let may_be_renumbered = matches!(repeat.count, Expr::Binary(Operator::Subtract, _))
            && is_running
            && last.is_none();
        if [&first, &last].into_iter().flatten().any(|end| end.as_number().is_some_and(|at| at < 1))
        {
            return refuse(format!(
                "positions count from 1; write `{name}_1` for the first, and ranges such as `(1 <= i <= N)`"
            ));
        } else if is_backwards {
            return refuse("the range of this index is empty; correct it".into());
        } else if past_the_end(&first) > Some(0)
            || past_the_end(&last) > Some(0) && start != Some(1)
        {
            return refuse(format!(
                "this goes past the last {name}; positions run from 1 to its count"
            ));
        } else if may_be_renumbered && start > Some(1) {
            return refuse(
                "this range may skip elements, or number them anew; give both its ends".into(),
            );
        }
        let first = first.filter(|_| start != Some(1));
        let last = last.clone().filter(|_| past_the_end(&last).is_none_or(|past| past < 0));
        let rounds = Rounds { index: repeat.index, first, last };
        let mut needed = rounds.variables().filter(|&id| id != repeat.index);
        if let Some(late) = needed.find(|&id| !self.is_known_before(id, scope)) {
            let late = &self.variables[late].name;
            return refuse(format!(
                "{late} is not known before {name} starts, so it cannot choose elements; use `if`, or a `validate` program"
            ));
        }
        drop(needed);
        Ok(Some(rounds).filter(|rounds| rounds.first.is_some() || rounds.last.is_some()))
    }

    /// The loops of these names that are as deep as `scope`.
    fn peers(&self, scope: Id, elements: &[Element]) -> impl Iterator<Item = Id> {
        let depth = self.scopes(scope).count() - 2;
        elements.iter().filter_map(move |own| self.loops_around(own.variable).get(depth).copied())
    }

    /// If lines disagreed about the first element's number, `A_1` would have two meanings.
    pub(super) fn number_from(
        &mut self,
        scope: Id,
        start: &Expr,
        place: Place,
    ) -> Result<(), Mistake> {
        match self.loops[scope].numbering.get_or_insert((start.clone(), place)) {
            (known, _) if known == start => Ok(()),
            (_, other) => Err(place.mistake(format!(
                "line {} gives the first of these elements another number; count from 1 on both lines",
                other.line
            ))),
        }
    }
}

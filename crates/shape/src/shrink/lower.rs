//! Making the values plain: small numbers, and few different letters.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;
use judge_common::Sorting;

use super::{Dimension, Orphans, Shrinker};
use crate::spelling::Alphabet;
use crate::{Id, Node, Shape};

/// With more values than this, they are not tried one by one.
const FEW: usize = 64;

impl Shape {
    /// The numbers that are no sizes.
    fn numbers_mut<'n>(&self, nodes: &'n mut [Node]) -> Vec<(Id, &'n mut i128)> {
        let values = self
            .values_mut(self.layout(), nodes)
            .into_iter()
            .filter(|(id, _)| !self.variables[*id].traits.is_size);
        values
            .filter_map(
                |(id, node)| if let Node::Number(value) = node { Some((id, value)) } else { None },
            )
            .collect()
    }

    /// Those of the numbers with these indices that there are.
    fn set_numbers(&self, nodes: &mut [Node], run: Range<usize>, value: i128) {
        let numbers = self.numbers_mut(nodes).into_iter();
        numbers.take(run.end).skip(run.start).for_each(|(_, own)| *own = value);
    }

    /// Each letter, with its alphabet.
    fn letters_mut<'n>(&self, nodes: &'n mut [Node]) -> Vec<(&Alphabet, &'n mut char)> {
        let mut letters = Vec::new();
        for (id, node) in self.values_mut(self.layout(), nodes) {
            if let (Some(alphabet), Node::Word(word)) = (self.variables[id].alphabet(), node) {
                letters.extend(word.iter_mut().map(|letter| (alphabet, letter)));
            }
        }
        letters
    }

    fn simplest(&self, id: Id) -> i128 {
        self.variables[id].widest().nearest(0)
    }
}

/// An edit of many numbers at once.
#[derive(Clone, Copy)]
enum Together {
    Simplest,
    /// Keeps only their order and their signs.
    Ranks,
    Divided(i128),
    /// Keeps their differences.
    Shifted,
}

impl Shrinker<'_> {
    fn numbers(&self) -> Vec<(Id, i128)> {
        self.shape
            .numbers_mut(&mut self.best.nodes.clone())
            .into_iter()
            .map(|(id, value)| (id, *value))
            .collect()
    }

    /// All the numbers, and then those of each name.
    pub(super) fn lower_together(&mut self) -> Result<()> {
        let shape = self.shape;
        let names = BTreeSet::from_iter(self.numbers().into_iter().map(|(id, _)| id));
        let ways = [
            Together::Simplest,
            Together::Ranks,
            Together::Divided(1_000_000),
            Together::Divided(1000),
            Together::Divided(10),
            Together::Shifted,
            Together::Divided(2),
        ];

        for only in [None].into_iter().chain(names.into_iter().map(Some)) {
            let lower = |way: &Together, nodes: &mut Vec<Node>| {
                let mut numbers = shape.numbers_mut(nodes);
                numbers.retain(|(id, _)| {
                    only.map_or(shape.variables[*id].traits.indexes.is_none(), |only| only == *id)
                });
                let sorted = Vec::from_iter(BTreeSet::from_iter(
                    numbers.iter().map(|(_, value)| **value).chain([0]),
                ));
                let rank = |value: i128| sorted.partition_point(|&other| other < value) as i128;
                let least = numbers
                    .iter()
                    .map(|(id, value)| **value - shape.simplest(*id))
                    .min()
                    .unwrap_or(0);
                for (id, value) in numbers {
                    *value = match way {
                        Together::Simplest => 0,
                        Together::Ranks => rank(*value) - rank(0) + (shape.simplest(id) - 1).max(0),
                        Together::Divided(divisor) => *value / divisor,
                        Together::Shifted => *value - least,
                    };
                }
            };
            let mut from = 0;
            while let Some(index) = self.try_each(&ways[from..], lower)? {
                from += index;
            }
        }
        Ok(())
    }

    /// A bug that needs a large sum needs fewer values if each is as large as can be.
    pub(super) fn cut_with_the_largest_values(&mut self) -> Result<()> {
        let (shape, numbers) = (self.shape, self.numbers());
        let is_large = |&(_, value): &(Id, i128)| value.abs() > 10_000;
        let peak =
            numbers.iter().filter(|number| is_large(number)).map(|(_, value)| value.abs()).max();
        let Some(peak) = peak.map(|peak| 10i128.pow((peak - 1).ilog10() + 1)) else {
            return Ok(());
        };
        let lengths = |dimension: Dimension| {
            (0..)
                .map(|bits| 1 << bits)
                .flat_map(|power| [power, power + 1])
                .take_while(move |&kept| kept < dimension.length)
                .map(move |kept| (dimension, kept))
        };
        let edits = Vec::from_iter(self.dimensions().into_iter().take(2).flat_map(lengths));
        let edit = |(dimension, kept): &(Dimension, usize), nodes: &mut Vec<Node>| {
            let large = shape
                .numbers_mut(nodes)
                .into_iter()
                .filter(|(id, value)| is_large(&(*id, **value)));
            large.for_each(|(_, value)| *value = value.signum() * peak);
            shape.cut(nodes, dimension, Orphans::Merge, &|item| item < *kept);
        };
        self.try_each(&edits, edit).map(drop)
    }

    /// Each number with those that equal it, and then by itself.
    pub(super) fn lower_each(&mut self) -> Result<()> {
        let shape = self.shape;
        let count = self.numbers().len();
        let zero = |run, nodes: &mut Vec<Node>| shape.set_numbers(nodes, run, 0);
        self.in_ever_smaller_runs(count, (count / FEW).max(4), zero)?;
        for index in (0..count).filter(|_| count <= FEW) {
            while let Some(&(id, value)) = self.numbers().get(index) {
                let has_twins =
                    self.numbers().iter().filter(|(_, other)| *other == value).count() > 1;
                let ways = if has_twins { &[true, false][..] } else { &[false] };
                let edits = Vec::from_iter(
                    lower_values(shape.simplest(id), value)
                        .into_iter()
                        .flat_map(|lower| ways.iter().map(move |&with_twins| (lower, with_twins))),
                );
                let set = |&(lower, with_twins): &(i128, bool), nodes: &mut Vec<Node>| {
                    let all = shape.numbers_mut(nodes).into_iter().enumerate();
                    all.filter(|(at, (_, own))| *at == index || with_twins && **own == value)
                        .for_each(|(_, (_, own))| *own = lower);
                };
                // The lowest that fails was taken, unless there are others between it and the last tried.
                if self
                    .try_each(&edits, set)?
                    .is_none_or(|taken| edits[taken].0.abs() < 4 || edits[taken].0.abs() > 100)
                {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn plain_letters(&mut self) -> Result<()> {
        let shape = self.shape;
        let count = shape.letters_mut(&mut self.best.nodes.clone()).len();
        // Renaming keeps which letters are equal.
        self.try_each(&[()], |(), nodes| {
            let mut seen = Vec::new();
            for (alphabet, letter) in shape.letters_mut(nodes) {
                seen.extend((!seen.contains(letter) && seen.len() < 100).then_some(*letter));
                *letter = alphabet.letter(seen.iter().position(|own| own == letter).unwrap_or(0));
            }
        })?;
        let plain = |run: Range<usize>, nodes: &mut Vec<Node>| {
            let letters = shape.letters_mut(nodes).into_iter().take(run.end).skip(run.start);
            letters.for_each(|(alphabet, letter)| *letter = alphabet.letter(0))
        };
        self.in_ever_smaller_runs(count, (count / FEW).max(1), plain)
    }

    /// Ends early if fitting an edit changes a size, since the runs then mean other things.
    fn in_ever_smaller_runs(
        &mut self,
        count: usize,
        shortest: usize,
        edit: impl Fn(Range<usize>, &mut Vec<Node>) + Sync,
    ) -> Result<()> {
        let (mut length, before) = (count, self.lengths());
        while length >= shortest {
            let mut runs = &Vec::from_iter(
                (0..count).step_by(length).map(|start| start..count.min(start + length)),
            )[..];
            while let Some(index) = self.try_each(runs, |run, nodes| edit(run.clone(), nodes))? {
                if self.lengths() != before {
                    return Ok(());
                }
                runs = &runs[index + 1..];
            }
            length /= 2;
        }
        Ok(())
    }

    /// For a bug that needs a sum: an element goes, and its value is taken off a lone number, such as
    /// a target, or added to the element before it.
    pub(super) fn merge_neighbours(&mut self) -> Result<()> {
        let (shape, numbers) = (self.shape, self.numbers());
        let mut edits = Vec::new();
        for dimension in self.dimensions().into_iter().filter(|_| numbers.len() <= FEW / 4) {
            for name in BTreeSet::from_iter(numbers.iter().map(|(id, _)| *id)) {
                let column =
                    Vec::from_iter((0..numbers.len()).filter(|&index| numbers[index].0 == name));
                let pairs = (1..column.len()).filter(|_| column.len() == dimension.length);
                let is_lone = |&index: &usize| {
                    numbers.iter().filter(|(id, _)| *id == numbers[index].0).count() == 1
                };
                for item in pairs {
                    let value = numbers[column[item]].1;
                    let targets = (0..column[0]).filter(is_lone).map(|receiver| (receiver, -value));
                    let receivers = targets.chain([(column[item - 1], value)]);
                    edits.extend(
                        receivers.map(|(receiver, change)| (dimension, item, receiver, change)),
                    );
                }
            }
        }
        let merge = |&(dimension, item, receiver, value): &(_, usize, usize, i128),
                     nodes: &mut Vec<Node>| {
            *shape.numbers_mut(nodes)[receiver].1 += value;
            shape.cut(nodes, &dimension, Orphans::Merge, &|other| other != item);
        };
        self.try_each(&edits, merge)?.map_or(Ok(()), |_| self.merge_neighbours())
    }

    /// Where the input is a number or two, the very least that fails is worth its price.
    pub(super) fn bisect(&mut self) -> Result<()> {
        let (shape, numbers) = (self.shape, self.numbers());
        self.is_bisecting = true;
        for (index, &(id, value)) in numbers.iter().enumerate().filter(|_| numbers.len() <= 2) {
            // Halving steps over a bug that shows only on some numbers, so small ones go one by one.
            let small = Vec::from_iter((shape.simplest(id).max(0)..value).take(FEW / 2));
            let set =
                |&to: &i128, nodes: &mut Vec<Node>| shape.set_numbers(nodes, index..index + 1, to);
            if self.try_each(&small, set)?.is_some() {
                continue;
            }
            let (mut passing, mut failing) =
                (small.last().copied().unwrap_or(shape.simplest(id)), value);
            while passing.abs_diff(failing) > 1 && failing.abs() <= 1 << 20 {
                let middle = passing.midpoint(failing);
                match self.try_each(&[middle], set)? {
                    Some(_) => failing = middle,
                    None => passing = middle,
                }
            }
        }
        Ok(())
    }
}

/// Values to try in place of one, the simplest first: the smallest few, then round ones.
fn lower_values(simplest: i128, value: i128) -> Vec<i128> {
    let (sign, size) = (if value < simplest { -1 } else { 1 }, value.abs());
    let digits = size.checked_ilog10().unwrap_or(0);
    let round = (1..=digits)
        .filter(|&power| power < 3 || power % 3 == 0 || power == digits)
        .map(|power| 10i128.pow(power));
    let near = if size <= 100 {
        [size / 2, size - 2, size - 1]
    } else {
        [2, 5, size / 10i128.pow(digits)].map(|leading| leading * 10i128.pow(digits))
    };
    let least = (0..4).map(|step| simplest.abs() + step);
    let mut lower = Vec::from_iter(least.chain(round).chain(near).chain([size / 10]));
    lower.retain(|other| (simplest.abs()..size).contains(other));
    lower.order_by(Ord::cmp);
    lower.dedup();
    lower.into_iter().map(|other| sign * other).chain((value < 0).then_some(size)).collect()
}

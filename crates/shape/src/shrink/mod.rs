//! Making a failing input small. Each edit of its tree is fitted to the shape again, so every input
//! that is tried is valid. It knows nothing of programs or of time: the oracle does.

mod cut;
mod doublings;
mod lower;

use std::cmp::Ordering;

use anyhow::Result;
use cut::{Dimension, Orphans};

use super::spelling::Alphabet;
use super::{Input, Node, Part, Shape};

/// Past this many bytes, small pieces are tried before anything large.
const LARGE: usize = 1000;
/// Cuts of one length are tried in at most this many places.
const MOST_CUTS: usize = 48;

pub type Candidate<'a> = &'a (dyn Fn(usize) -> Option<Input> + Sync);

pub trait Oracle {
    /// The first of `count` candidates on which the solution fails as before, and its index. An
    /// error ends the shrinking.
    fn first_failing(
        &mut self,
        count: usize,
        candidate: Candidate,
    ) -> Result<Option<(usize, Input)>>;
    /// The size of the smallest input on which the reference was too slow.
    fn too_slow_at(&self) -> Option<usize>;
}

struct Shrinker<'a> {
    shape: &'a Shape,
    oracle: &'a mut dyn Oracle,
    best: Input,
    successes: usize,
    /// Whether each edit is known to lower a value, so that it needs no weighing.
    is_bisecting: bool,
}

impl Shape {
    /// `focus` is how far into the output, from 0 to 1, the solution goes wrong.
    pub fn shrink(&self, input: Input, focus: Option<f64>, oracle: &mut dyn Oracle) -> Result<()> {
        let mut shrinker =
            Shrinker { shape: self, oracle, best: input, successes: 0, is_bisecting: false };
        shrinker.take_one_test(focus)?;
        shrinker.take_a_piece(focus.unwrap_or(0.5))?;
        loop {
            shrinker.cut_everything()?;
            let before = shrinker.successes;
            shrinker.merge_neighbours()?;
            shrinker.cut_with_the_largest_values()?;
            shrinker.lower_together()?;
            shrinker.lower_each()?;
            shrinker.plain_letters()?;

            if shrinker.successes == before {
                return shrinker.bisect();
            }
        }
    }

    /// Of two inputs, the shorter is simpler; then the one with the smaller values.
    fn complexity(&self, input: &Input) -> (usize, u128) {
        let mut weight = 0u128;
        self.visit(self.layout(), &input.nodes, &mut |part, node| {
            weight = weight.saturating_add(match (part, node) {
                (_, &Node::Number(value)) => weight_of_number(value),
                (&Part::Value(id), Node::Word(word)) => word
                    .iter()
                    .map(|&own| weight_of_letter(own, self.variables[id].alphabet()))
                    .sum(),
                _ => 0,
            });
        });
        (input.text.len(), weight)
    }
}

fn weight_of_number(value: i128) -> u128 {
    let size = match value.unsigned_abs() {
        small @ ..=100 => small,
        // Paring a large value down by degrees takes long, and it reads no better.
        large => 100 + large.to_string().bytes().filter(|&digit| digit != b'0').count() as u128,
    };
    2 * size + u128::from(value < 0)
}

fn weight_of_letter(letter: char, alphabet: Option<&Alphabet>) -> u128 {
    let Some(alphabet) = alphabet else { return letter as u128 };
    alphabet.letters().take_while(|&known| known != letter).take(100).count() as u128
}

impl Shrinker<'_> {
    fn dimensions(&self) -> Vec<Dimension> {
        self.shape.dimensions(&self.best.nodes)
    }

    fn lengths(&self) -> Vec<usize> {
        self.dimensions().iter().map(|dimension| dimension.length).collect()
    }

    /// Takes the first edit that gives a simpler input which still fails, and returns its index.
    fn try_each<E: Sync>(
        &mut self,
        edits: &[E],
        apply: impl Fn(&E, &mut Vec<Node>) + Sync,
    ) -> Result<Option<usize>> {
        self.try_each_on(None, edits, apply)
    }

    /// The edits are of `base`, if there is one, and otherwise of the best input.
    fn try_each_on<E: Sync>(
        &mut self,
        base: Option<&[Node]>,
        edits: &[E],
        apply: impl Fn(&E, &mut Vec<Node>) + Sync,
    ) -> Result<Option<usize>> {
        let (shape, best, is_bisecting) = (self.shape, &self.best, self.is_bisecting);
        let is_simpler = |input: &Input| match input.text.len().cmp(&best.text.len()) {
            Ordering::Equal => is_bisecting || shape.complexity(input) < shape.complexity(best),
            order => order.is_lt(),
        };
        let candidate = |index: usize| {
            let mut nodes = base.unwrap_or(&best.nodes).to_vec();
            apply(&edits[index], &mut nodes);
            shape.fit(&nodes).filter(is_simpler)
        };
        Ok(self.oracle.first_failing(edits.len(), &candidate)?.map(|(index, input)| {
            (self.best, self.successes) = (input, self.successes + 1);
            index
        }))
    }

    /// The test or the query that the wrong output belongs to, alone or after the one before it.
    fn take_one_test(&mut self, focus: Option<f64>) -> Result<()> {
        let (shape, mut edits) = (self.shape, Vec::new());
        for dimension in
            self.dimensions().into_iter().filter(|dimension| shape.counts_tests(dimension))
        {
            let at = focus
                .map_or(0, |focus| (focus * dimension.length as f64) as usize)
                .min(dimension.length - 1);
            let others = (1..4)
                .flat_map(|away| [at.wrapping_sub(away), at + away])
                .filter(|&other| other < dimension.length);
            let windows = [at..at + 1, at.saturating_sub(1)..at + 1]
                .into_iter()
                .chain(others.map(|other| other..other + 1));
            edits.extend(windows.map(|kept| (dimension, kept)));
        }
        self.try_each(&edits, |(dimension, kept), nodes| {
            shape.cut(nodes, dimension, Orphans::Drop, &|item| kept.contains(&item))
        })
        .map(drop)
    }

    /// Tries ever larger pieces, up to what the reference can do. If that is less than the whole, it
    /// goes through all the pieces of a size that is quick.
    fn take_a_piece(&mut self, focus: f64) -> Result<()> {
        let shape = self.shape;
        let longest = self.lengths().into_iter().max().unwrap_or(0);
        let piece = |&(length, at): &(usize, f64), nodes: &mut Vec<Node>| {
            shape.keep_a_piece(nodes, length, at)
        };
        let (mut length, too_slow_at) = (4, self.oracle.too_slow_at());
        while self.best.text.len() > LARGE
            && length <= longest / 2
            && self.oracle.too_slow_at() == too_slow_at
        {
            if self.try_each(&[focus, 0.0, 1.0, 0.25].map(|at| (length, at)), piece)?.is_some() {
                return Ok(());
            }
            length *= 4;
        }
        match self.oracle.too_slow_at() {
            Some(_) => self.try_every_piece((length / 64).max(2), longest),
            None => Ok(()),
        }
    }

    fn try_every_piece(&mut self, length: usize, longest: usize) -> Result<()> {
        let shape = self.shape;
        let pieces = |length: usize, whole: usize| {
            let count = (whole * 5 / 4).div_ceil(length).max(1);
            Vec::from_iter((0..=count).map(|index| index as f64 / count as f64))
        };
        // A piece takes as long to cut as its input is large, so each is cut from a larger piece.
        let larger = 32 * length;
        for at in if larger < longest { pieces(larger, longest) } else { vec![0.0] } {
            let mut base = self.best.nodes.clone();
            shape.keep_a_piece(&mut base, larger, at);
            let piece = |&at: &f64, nodes: &mut Vec<Node>| shape.keep_a_piece(nodes, length, at);
            if self.try_each_on(Some(&base), &pieces(length, longest.min(larger)), piece)?.is_some()
            {
                break;
            }
        }
        Ok(())
    }

    /// Halves first in every dimension, and single items last.
    fn cut_everything(&mut self) -> Result<()> {
        let mut parts = 2;
        loop {
            let (before, mut index, mut longest) = (self.successes, 0, 0);
            while let Some(&dimension) = self.dimensions().get(index) {
                longest = longest.max(dimension.length);
                let was_cut = dimension.length * 2 > parts && self.cut_into(dimension, parts)?;
                index += usize::from(!was_cut || parts > 2);
            }
            parts = match self.successes > before {
                true => (parts / 2).max(2),
                false if parts >= longest => return Ok(()),
                false => parts * 2,
            };
        }
    }

    /// Removes each of so many parts that can go.
    fn cut_into(&mut self, mut dimension: Dimension, parts: usize) -> Result<bool> {
        let (shape, before, chunk) = (self.shape, self.successes, dimension.length.div_ceil(parts));
        let ways = shape.ways_to_cut(&dimension, chunk == 1);
        let mut end = dimension.length;
        while end > 0 {
            let ends = (1..=end).rev().step_by(chunk);
            // So many parts are all needed only if the bug needs a large input. The ends tell how large.
            let ends =
                ends.filter(|&own| parts <= MOST_CUTS || own == dimension.length || own <= chunk);
            let edits = Vec::from_iter(ends.flat_map(|end| {
                ways.iter().map(move |&way| (end.saturating_sub(chunk)..end, way))
            }));
            let cut = |(gone, way): &(std::ops::Range<usize>, Orphans), nodes: &mut Vec<Node>| {
                shape.cut(nodes, &dimension, *way, &|item| !gone.contains(&item))
            };
            let Some(index) = self.try_each(&edits, cut)? else { break };
            let Some(now) = self.dimensions().into_iter().find(|now| now.is(&dimension)) else {
                break;
            };
            (dimension, end) = (now, edits[index].0.start.min(now.length));
            if parts == 2 {
                break;
            }
        }
        Ok(self.successes > before)
    }
}

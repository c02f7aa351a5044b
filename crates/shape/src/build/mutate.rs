//! Inputs that differ from another in a few values, which come from a dictionary, from each other, or
//! from just beside what they were.

use super::Request;
use super::dice::Dice;
use crate::spelling::Alphabet;
use crate::{Id, Input, Node, Shape, Span};

/// A size that is changed gives way until the input has at most so many values.
const ROOM: f64 = 3e5;
/// A word that is grown stops at so many letters.
const LONGEST_WORD: usize = 5000;
const ATTEMPTS: u64 = 4;

/// The constants that a problem or its solutions name. Chance would never hit them.
#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
}

/// One number of an input, and a value far from its own, between which an answer may change.
pub struct Axis {
    slot: usize,
    pub own: i128,
    pub far: i128,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mutation {
    Any,
    /// Puts in constants, and does nothing else.
    Constants,
    /// Has a value be another, a sum of others or a piece of a word, as a search would want to find.
    Plant,
}

struct Mutator<'a> {
    shape: &'a Shape,
    dictionary: &'a Dictionary,
    dice: &'a mut Dice,
    values: Vec<(Id, &'a mut Node)>,
}

impl Shape {
    /// `None` if this seed gives no other valid input.
    pub fn mutate(
        &self,
        input: &Input,
        mutation: Mutation,
        dictionary: &Dictionary,
        request: &Request,
    ) -> Option<Input> {
        (0..ATTEMPTS).find_map(|attempt| {
            let mut wishes = input.nodes.clone();
            let mut dice = Dice::new(request, attempt, self.variables.len());
            let values = self.values_mut(self.layout(), &mut wishes);
            let mut mutator = Mutator { shape: self, dictionary, dice: &mut dice, values };
            for _ in 0..mutator.dice.pick(&[1, 1, 1, 2, 2, 3, 5]) {
                mutator.change_one(mutation);
            }
            dice.is_varying = true;
            let room = if mutation == Mutation::Plant { f64::INFINITY } else { ROOM };
            let is_changed = wishes != input.nodes;
            let built = is_changed.then(|| self.build(&wishes, Some(dice), room).ok())?;
            built.filter(|built| built.text != input.text)
        })
    }

    /// `None` if the input has no number that can move.
    pub fn axis(&self, input: &Input, seed: u64) -> Option<Axis> {
        let (mut nodes, mut dice) = (input.nodes.clone(), Dice::new(&Request::new(seed, 0), 0, 0));
        let values = self.values_mut(self.layout(), &mut nodes);
        let can_move =
            |id: Id| self.variables[id].spelling.is_none() && !self.variables[id].traits.is_size;
        let slot = any_slot(&values, &mut dice, can_move)?;
        let (own, Span { low, high }) =
            (values[slot].1.number(), self.variables[values[slot].0].widest());
        let far = if own == low || own != high && dice.chance(0.6) { high } else { low };
        (far != own).then_some(Axis { slot, own, far })
    }

    /// The nearest valid input that has this value on the axis.
    pub fn moved(&self, input: &Input, axis: &Axis, value: i128) -> Option<Input> {
        let mut wishes = input.nodes.clone();
        *self.values_mut(self.layout(), &mut wishes).swap_remove(axis.slot).1 = Node::Number(value);
        self.fit(&wishes)
    }
}

/// Each variable is as likely as any other, so that a lone value is not lost among an array's.
fn any_slot(
    values: &[(Id, &mut Node)],
    dice: &mut Dice,
    is_wanted: impl Fn(Id) -> bool,
) -> Option<usize> {
    let ids = values.iter().map(|(id, _)| *id).filter(|&id| is_wanted(id));
    let id = dice.rng.choice(std::collections::BTreeSet::from_iter(ids))?;
    dice.rng.choice(slots_of(values, id))
}

fn slots_of(values: &[(Id, &mut Node)], id: Id) -> Vec<usize> {
    (0..values.len()).filter(|&slot| values[slot].0 == id).collect()
}

impl Mutator<'_> {
    fn change_one(&mut self, mutation: Mutation) -> Option<()> {
        let variables = &self.shape.variables;
        let keeps_sizes = mutation == Mutation::Plant || self.dice.chance(0.5);
        let may_change = |id: Id| {
            variables[id].spelling.is_some() || !variables[id].traits.is_size || !keeps_sizes
        };
        let slot = any_slot(&self.values, self.dice, may_change)?;
        let id = self.values[slot].0;
        let new = match (&*self.values[slot].1, variables[id].alphabet()) {
            (&Node::Number(old), _) => Node::Number(self.number(id, old, mutation)?),
            (Node::Word(old), Some(alphabet)) => {
                Node::Word(self.word(old.clone(), alphabet, mutation)?)
            }
            _ => Node::Free,
        };
        // A word that has another length takes its size along.
        if let (Node::Word(word), &[size]) = (&new, &variables[id].traits.length_from[..])
            && let Some(at) = self.values[..slot].iter().rposition(|(own, _)| *own == size)
            && mutation != Mutation::Plant
        {
            *self.values[at].1 = Node::Number(word.len() as i128);
        }
        let column = slots_of(&self.values, id);
        let others = match self.dice.rng.u32(..12) {
            _ if mutation == Mutation::Plant => &[][..],
            0 => &column[..],
            1 => &column[self.dice.rng.usize(..column.len())..][..1],
            _ => &[],
        };
        others.iter().chain([&slot]).for_each(|&slot| *self.values[slot].1 = new.clone());
        Some(())
    }

    fn number(&mut self, id: Id, old: i128, mutation: Mutation) -> Option<i128> {
        let variable = &self.shape.variables[id];
        let (range, unit) = (variable.widest(), 10i128.pow(variable.decimals));
        let beside = self.dice.pick(&[0, 0, 0, 1, -1]);
        let kind = match mutation {
            Mutation::Any => self.dice.rng.u32(..12),
            Mutation::Constants => self.dice.rng.u32(..4),
            Mutation::Plant => self.dice.rng.u32(4..7),
        };
        Some(match kind {
            0..3 => {
                let scaled = self.dictionary.numbers.iter().map(|own| own.saturating_mul(unit));
                let signed = scaled.flat_map(|own| [own, own.saturating_neg()]);
                let near = signed.map(|own| own.saturating_add(beside));
                self.dice.rng.choice(Vec::from_iter(near.filter(|own| range.contains(*own))))?
            }
            3 => self.round_number(range) + beside,
            4 => self.other_number()? + beside,
            5 => self.sum_of_a_run()? + beside,
            6 => {
                let (a, b) = (self.other_number()?, self.other_number()?);
                let quotient = a.checked_div(b).unwrap_or(0);
                let results = [a + b, a - b, a.saturating_mul(b), quotient, a ^ b, -a];
                self.dice.pick(&results).saturating_add(beside)
            }
            7 | 8 => old + self.dice.pick(&[1, -1, 1, -1, 2, -2, 3, -3]),
            9 => self.dice.pick(&[old * 2, old / 2, old * 10, old / 10, -old]),
            10 if !variable.traits.is_size => self.dice.pick(&[range.low, range.high]) + beside,
            _ if variable.traits.is_size => old + self.dice.rng.i128(1..=10),
            _ => self.dice.rng.i128(range.low..=range.high),
        })
    }

    /// Where integers overflow, and where roots and logarithms in floating point go wrong.
    fn round_number(&mut self, range: Span) -> i128 {
        let most = range.high.max(-range.low).max(2);
        let (base, power) = (self.dice.pick(&[2, 2, 10, 3]), self.dice.pick(&[2, 2, 3]));
        let root = (most as f64).powf(1.0 / f64::from(power)) as i128;
        let size = match self.dice.chance(0.6) {
            true => i128::pow(base, self.dice.rng.u32(..=most.ilog(base))),
            false => self.dice.rng.i128(1..=root.max(1)).pow(power),
        };
        if range.low < 0 && self.dice.chance(0.4) { -size } else { size }
    }

    fn other_number(&mut self) -> Option<i128> {
        let slot = any_slot(&self.values, self.dice, |_| true)?;
        Some(self.values[slot].1.number())
    }

    fn sum_of_a_run(&mut self) -> Option<i128> {
        let slot = any_slot(&self.values, self.dice, |_| true)?;
        let column = slots_of(&self.values, self.values[slot].0);
        let (run, skips) = (self.piece(column.len()), self.dice.chance(0.3));
        let taken = column[run].iter().filter(|_| !skips || self.dice.rng.bool());
        Some(
            taken.map(|&slot| self.values[slot].1.number()).fold(0, i128::saturating_add)
                % (1 << 120),
        )
    }

    /// Often a start, an end or the whole.
    fn piece(&mut self, length: usize) -> std::ops::Range<usize> {
        let [a, b] = [0, length].map(|end| match self.dice.chance(0.4) {
            true => end,
            false => self.dice.rng.usize(..=length),
        });
        a.min(b)..a.max(b)
    }

    fn word(
        &mut self,
        mut word: Vec<char>,
        letters: &Alphabet,
        mutation: Mutation,
    ) -> Option<Vec<char>> {
        let (piece, at) = (self.piece(word.len()), self.dice.rng.usize(..word.len().max(1)));
        let (one, letter) = (at..word.len().min(at + 1), self.dice.rng.usize(..letters.size()));
        let kind = match mutation {
            Mutation::Any => self.dice.rng.u32(..10),
            Mutation::Constants => self.dice.rng.u32(..3),
            Mutation::Plant => 3,
        };
        let new = match kind {
            0 | 1 => {
                let numbers = self.dictionary.numbers.iter().map(i128::to_string);
                let all = self.dictionary.words.iter().cloned().chain(numbers);
                let fitting = all.filter(|own| own.chars().all(|letter| letters.contains(letter)));
                Vec::from_iter(self.dice.rng.choice(Vec::from_iter(fitting))?.chars())
            }
            2 => {
                let length = self
                    .dice
                    .rng
                    .choice(&self.dictionary.numbers)?
                    .saturating_add(self.dice.rng.i128(-1..=1));
                let length = usize::try_from(length).ok().filter(|own| *own <= LONGEST_WORD)?;
                return Some(word.iter().cycle().take(length).copied().collect());
            }
            3 | 4 => {
                let is_a_word = |id: Id| self.shape.variables[id].spelling.is_some();
                let slot = any_slot(&self.values, self.dice, is_a_word)?;
                let piece = self.piece(self.values[slot].1.number() as usize);
                let Node::Word(other) = &*self.values[slot].1 else { return None };
                other[piece].to_vec()
            }
            5 => return Some([&word[..piece.start], &word[piece.end..]].concat()),
            6 => word[piece.clone()].iter().rev().copied().collect(),
            7 => return Some([&word[..one.start], &word[one.end..]].concat()),
            _ => vec![letters.letter(letter)],
        };
        let replaced = match self.dice.rng.u32(..5) {
            0 => 0..word.len(),
            1 => piece.end..piece.end,
            2 => word.len().saturating_sub(new.len())..word.len(),
            _ => at.min(word.len())..word.len().min(at + new.len()),
        };
        word.splice(replaced, new);
        Some(word)
    }
}

//! Telling which edges an input is at, so that a case that is there need not be written again.

use super::build::Pattern;
use super::edges::{Edge, LEAST, MOST, USUAL_ROOM};
use super::{Id, Input, Node, Part, Shape, Span};

pub struct Profile {
    /// How many numbers and letters it has.
    pub bulk: usize,
    /// For each variable; of a word, its lengths.
    numbers: Vec<Tally>,
    letters: Vec<Tally>,
}

#[derive(Clone, Default)]
struct Tally {
    count: usize,
    at_least: usize,
    at_most: usize,
    /// Above the middle of the range.
    upper: usize,
    rises: usize,
    falls: usize,
    /// In the same array.
    last: Option<i128>,
}

impl Shape {
    pub fn profile(&self, input: &Input) -> Profile {
        let blank = vec![Tally::default(); self.variables.len()];
        let (mut numbers, mut letters) = (blank.clone(), blank);
        self.visit(self.layout(), &input.nodes, &mut |part, node| match (part, node) {
            (&Part::Value(id), _) => {
                let range = self.range_of(id, &numbers);
                numbers[id].add(node.number(), range);
                if let (Node::Word(word), Some(alphabet)) = (node, self.variables[id].alphabet()) {
                    let [first, last] =
                        [0, alphabet.size() - 1].map(|index| alphabet.letter(index));
                    let rank =
                        |own: char| if own == first { 0 } else { 1 + i128::from(own == last) };
                    word.iter().for_each(|&letter| {
                        letters[id].add(rank(letter), Span { low: 0, high: 2 })
                    });
                }
            }
            (&Part::Repeat(id), _) => {
                self.loops[id].inner.iter().for_each(|&inner| numbers[inner].last = None)
            }
            _ => {}
        });
        Profile {
            bulk: numbers.iter().chain(&letters).map(|tally| tally.count).sum(),
            numbers,
            letters,
        }
    }

    /// With `K <= N`, K is at its most when it is N.
    fn range_of(&self, id: Id, numbers: &[Tally]) -> Span {
        let widest = self.variables[id].widest();
        let by_another = self.variables[id].traits.indexes.and_then(|bound| {
            let gap = self.variables[bound].widest().high.checked_sub(widest.high)?;
            numbers[bound].last.filter(|_| matches!(gap, 0 | 1)).map(|value| value - gap)
        });
        Span { high: by_another.unwrap_or(widest.high), ..widest }
    }
}

impl Tally {
    fn add(&mut self, value: i128, range: Span) {
        self.count += 1;
        self.at_least += usize::from(value == range.low);
        self.at_most += usize::from(value == range.high);
        self.upper += usize::from(value > range.low.midpoint(range.high));
        self.rises += usize::from(self.last.is_some_and(|last| last < value));
        self.falls += usize::from(self.last.is_some_and(|last| last > value));
        self.last = Some(value);
    }

    fn shows(&self, pattern: Pattern) -> bool {
        let Tally { count, rises, falls, .. } = *self;
        match pattern {
            Pattern::Low => self.at_least == count,
            Pattern::High => self.at_most == count,
            Pattern::Equal => count > 2 && rises + falls == 0 && self.at_least + self.at_most == 0,
            Pattern::Rising => rises > 1 && falls == 0,
            Pattern::Falling => falls > 1 && rises == 0,
            Pattern::Even if count == 1 => self.at_least + self.at_most == 0,
            Pattern::Even => rises.min(falls) > count / 5 && self.upper > count / 4,
            Pattern::MostlyLow => self.at_least > count / 2,
            Pattern::MostlyHigh => self.at_most > count / 2,
            _ => false,
        }
    }
}

impl Profile {
    /// `most` is the greatest bulk that the shape is known to reach.
    pub fn is_largest(&self, most: usize) -> bool {
        self.bulk as f64 >= 0.8 * (most as f64).min(USUAL_ROOM)
    }

    fn is_as_wanted(&self, edge: &Edge, id: Id) -> bool {
        let values = if self.letters[id].count > 0 { &self.letters[id] } else { &self.numbers[id] };
        match edge.aim.sizes[id] {
            _ if values.count == 0 => false,
            Some(LEAST) => self.numbers[id].shows(Pattern::Low),
            Some(MOST) => self.numbers[id].at_most > 0,
            _ => edge.aim.patterns[id].is_some_and(|pattern| values.shows(pattern)),
        }
    }

    /// Whether the constraints have kept an input that was made for the edge from being what its name says.
    pub fn falls_short_of(&self, edge: &Edge) -> bool {
        let is_named = |id: &&Id| !matches!(edge.aim.patterns[**id], Some(Pattern::Even));
        let mut named =
            edge.subjects.iter().filter(|id| edge.aim.sizes[**id].is_some() || is_named(id));
        named.clone().next().is_some() && !named.any(|&id| self.is_as_wanted(edge, id))
    }

    /// Whether the edge's variables are as it wants them, whatever the input's size.
    pub fn is_at(&self, edge: &Edge) -> bool {
        let is_ordinary = |&id: &Id| {
            !self.numbers[id].shows(Pattern::Low) && !self.numbers[id].shows(Pattern::High)
        };
        !edge.subjects.is_empty()
            && edge.subjects.iter().all(|&id| self.is_as_wanted(edge, id))
            && edge.bystanders.iter().all(is_ordinary)
    }
}

//! Joining inputs that each hold a few tests into one that holds them all.

use std::collections::BTreeSet;

use super::{Id, Input, Item, Node, Part, Shape};

impl Shape {
    /// Each pack, and how many tests it has. No test comes twice. There is no pack unless the whole
    /// layout is one repeat, with at most its count before it.
    pub fn packs(&self, inputs: &[&Input], most_bytes: usize) -> Vec<(Input, usize)> {
        let Some(tests) = self.repeat_of_tests() else { return Vec::new() };
        let repeat = &self.loops[tests];
        let most_tests = repeat.count.span(&self.widest()).high;
        let (mut groups, mut bytes) = (vec![Vec::new()], 0);
        let mut seen = BTreeSet::new();
        for input in inputs {
            let Some(Node::List(rounds)) = input.nodes.last() else { continue };
            let new = rounds.chunks(repeat.body.len()).filter(|test| seen.insert(*test));
            let rounds = Vec::from_iter(new.flatten().cloned());
            let joined = (groups[groups.len() - 1].len() + rounds.len()) / repeat.body.len();
            bytes += if rounds.is_empty() { 0 } else { input.text.len() };
            if joined as i128 > most_tests || bytes > most_bytes {
                bytes = input.text.len();
                groups.push(Vec::new());
            }
            groups.last_mut().expect("it starts with one").extend(rounds);
        }
        let pack = |rounds| {
            let pack = self.of_rounds(rounds)?;
            self.tests_in(&pack).map(|tests| (pack, tests))
        };
        groups.into_iter().filter(|rounds| !rounds.is_empty()).filter_map(pack).collect()
    }

    /// The input with only some of its tests, by their places. `None` if that is not valid as it is.
    pub fn tests_of(&self, input: &Input, tests: &[usize]) -> Option<Input> {
        let Node::List(rounds) = input.nodes.last()? else { return None };
        let all = Vec::from_iter(rounds.chunks(self.loops[self.repeat_of_tests()?].body.len()));
        let rounds = Vec::from_iter(tests.iter().flat_map(|&test| all[test]).cloned());
        self.of_rounds(rounds.clone()).filter(|part| part.nodes.last() == Some(&Node::List(rounds)))
    }

    fn of_rounds(&self, rounds: Vec<Node>) -> Option<Input> {
        let count = rounds.len() / self.loops[self.repeat_of_tests()?].body.len();
        let wishes = [Node::Number(count as i128), Node::List(rounds)];
        self.fit(&wishes[2 - self.layout().len()..])
    }

    /// `None` for a layout that cannot be packed.
    pub fn tests_in(&self, input: &Input) -> Option<usize> {
        let Node::List(rounds) = input.nodes.last()? else { return None };
        Some(rounds.len() / self.loops[self.repeat_of_tests()?].body.len())
    }

    fn repeat_of_tests(&self) -> Option<Id> {
        let (tests, count) = match *self.layout() {
            [Item { part: Part::Repeat(tests), .. }] => (tests, self.loops[tests].counter()?),
            [Item { part: Part::Value(count), .. }, Item { part: Part::Repeat(tests), .. }] => {
                (tests, count)
            }
            _ => return None,
        };
        (self.loops[tests].count.as_variable() == Some(count) && !self.loops[tests].is_array)
            .then_some(tests)
    }
}

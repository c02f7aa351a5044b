//! Joining inputs that each hold a few tests into one that holds them all.

use super::{Id, Input, Item, Node, Part, Shape};

impl Shape {
    /// Each pack, and how many tests it has. There is none unless the whole layout is one repeat,
    /// with at most its count before it.
    pub fn packs(&self, inputs: &[&Input], most_bytes: usize) -> Vec<(Input, usize)> {
        let Some(tests) = self.repeat_of_tests() else { return Vec::new() };
        let repeat = &self.loops[tests];
        let most_tests = repeat.count.span(&self.widest()).high;
        let (mut groups, mut bytes) = (vec![Vec::new()], 0);
        for input in inputs {
            let Some(Node::List(rounds)) = input.nodes.last() else { continue };
            let joined = (groups[groups.len() - 1].len() + rounds.len()) / repeat.body.len();
            bytes += input.text.len();
            if joined as i128 > most_tests || bytes > most_bytes {
                bytes = input.text.len();
                groups.push(Vec::new());
            }
            groups.last_mut().expect("it starts with one").extend_from_slice(rounds);
        }
        let pack = |rounds: Vec<Node>| {
            let count = Node::Number((rounds.len() / repeat.body.len()) as i128);
            let wishes = [count, Node::List(rounds)];
            let pack = self.fit(&wishes[2 - self.layout().len()..])?;
            self.tests_in(&pack).map(|tests| (pack, tests))
        };
        groups.into_iter().filter(|rounds| !rounds.is_empty()).filter_map(pack).collect()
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

//! New inputs that are near a sample.

use super::Request;
use super::dice::Dice;
use crate::{Id, Input, Node, Part, Shape};

impl Shape {
    /// A sample in which a few values are drawn again: one at size 0, and half at size 100.
    pub(crate) fn vary(
        &self,
        sample: &[Node],
        all: &[Vec<Node>],
        request: &Request,
    ) -> Option<Input> {
        (0..8).find_map(|attempt| {
            let (mut wishes, mut dice) =
                (sample.to_vec(), Dice::new(request, attempt, self.variables.len()));
            let mut values = self.values_mut(self.layout(), &mut wishes);
            values.retain(|(id, _)| {
                self.variables[*id].spelling.is_some() || !self.variables[*id].traits.is_size
            });
            // The same values in another order keep what holds between them, such as a sum.
            if values.len() > 1 && dice.chance(0.25) {
                let at = dice.rng.usize(1..values.len());
                if let [.., (_, first @ Node::Number(_)), (_, second @ Node::Number(_))] =
                    &mut values[..=at]
                {
                    std::mem::swap(*first, *second);
                    values.clear();
                }
            }
            dice.rng.shuffle(&mut values);
            values.truncate(1 + values.len() * request.size as usize / 200 + attempt as usize / 2);
            let is_alone = values.len() == 1;
            for (id, node) in values {
                match (self.variables[id].alphabet(), node) {
                    (Some(_), Node::Word(word))
                        if is_alone
                            && self.variables[id].widest().high > 2 * word.len() as i128 =>
                    {
                        *word = self.word_of_pieces(id, all, &mut dice)
                    }
                    (Some(alphabet), Node::Word(word)) => {
                        *dice.rng.choice(word)? = alphabet.letter(dice.rng.usize(..alphabet.size()))
                    }
                    (_, node) => *node = Node::Free,
                }
            }
            dice.is_varying = true;
            self.build(&wishes, Some(dice), f64::INFINITY)
                .ok()
                .filter(|input| input.nodes != sample)
        })
    }

    /// A word of short pieces of the samples' words, since those hold what the problem is about.
    fn word_of_pieces(&self, id: Id, samples: &[Vec<Node>], dice: &mut Dice) -> Vec<char> {
        let mut letters = Vec::new();
        for nodes in samples {
            self.visit(self.layout(), nodes, &mut |part, node| match (part, node) {
                (&Part::Value(own), Node::Word(word)) if own == id => {
                    letters.extend_from_slice(word)
                }
                _ => {}
            });
        }
        let piece =
            |_| letters.iter().skip(dice.rng.usize(..letters.len())).take(dice.rng.usize(1..=3));
        (0..self.variables[id].widest().high.min(400) / 2).flat_map(piece).copied().collect()
    }
}

//! Constraints that tie one name's values to another's, where arithmetic cannot: the order of two
//! words, and being among the values of a list.

use std::collections::BTreeSet;

use super::expr::Relation;
use super::{Id, Node, Shape};
use crate::number::LARGEST;

pub struct Tie {
    pub rule: Id,
    pub variables: [Id; 2],
    /// The innermost loop that holds both. It holds in each round.
    pub scope: Id,
    /// How the first word compares with the second; or none, if it is among the second's values.
    pub relation: Option<Relation>,
}

impl Tie {
    /// Makes a round keep to the rule, as far as it can. Returns the first value that did not.
    pub(super) fn mend(&self, shape: &Shape, round: &mut [Node]) -> Option<Node> {
        let values = shape.values_mut(&shape.loops[self.scope].body, round).into_iter();
        let (own, others): (Vec<_>, Vec<_>) = values
            .filter(|(id, _)| self.variables.contains(id))
            .partition(|(id, _)| *id == self.variables[0]);
        let [own, others] = [own, others].map(|values| values.into_iter().map(|(_, node)| node));
        let mut culprit = None;
        let Some(relation) = self.relation else {
            let longest = shape.variables[self.variables[1]].widest().high;
            return keep_among(
                (2..=LARGEST).contains(&longest),
                own,
                &Vec::from_iter(BTreeSet::from_iter(others.map(|node| &*node))),
            );
        };
        for (first, second) in own.zip(others) {
            let holds = [first < second, first <= second, first == second, first != second]
                [relation as usize];
            if !holds {
                culprit.get_or_insert(first.clone());
                std::mem::swap(first, second);
            }
        }
        culprit
    }
}

/// Where the list has only single letters, and its bounds do not make it one of words, it is each
/// letter of a word that must be among them.
fn keep_among<'n>(
    is_of_words: bool,
    values: impl Iterator<Item = &'n mut Node>,
    listed: &[&Node],
) -> Option<Node> {
    let are_letters = !is_of_words
        && listed.iter().all(|node| matches!(node, Node::Word(word) if word.len() == 1));
    let (mut turns, mut culprit) = (listed.iter().cycle(), None);
    let mut stand_in = |value: Node| {
        listed.binary_search(&&value).err()?;
        culprit.get_or_insert(value);
        turns.next().copied()
    };
    for node in values {
        match node {
            Node::Word(word) if are_letters => {
                for letter in word {
                    if let Some(Node::Word(listed)) = stand_in(Node::Word(vec![*letter])) {
                        *letter = listed[0];
                    }
                }
            }
            node => *node = stand_in(node.clone()).unwrap_or(node).clone(),
        }
    }
    culprit
}

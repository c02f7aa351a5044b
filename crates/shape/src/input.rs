//! An input as a tree: a node for each item of the layout.

use super::{End, Id, Item, Part, ROOT, Shape, Span, number};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    /// A literal; or, in a wish, any value.
    #[default]
    Free,
    Number(i128),
    Word(Vec<char>),
    /// The nodes of a loop's rounds, one round after another.
    List(Vec<Node>),
    Choice(u32, Vec<Node>),
}

/// An input that keeps to its shape.
#[derive(Clone)]
pub struct Input {
    pub text: String,
    pub(super) nodes: Vec<Node>,
}

impl Node {
    pub fn number(&self) -> i128 {
        match self {
            Node::Number(value) => *value,
            Node::Word(letters) => letters.len() as i128,
            _ => 0,
        }
    }
}

impl Shape {
    pub(super) fn layout(&self) -> &[Item] {
        &self.loops[ROOT].body
    }

    pub(super) fn write(&self, items: &[Item], nodes: &[Node], text: &mut String) {
        for (item, node) in items.iter().cycle().zip(nodes) {
            let is_token = matches!(item.part, Part::Value(_) | Part::Literal(_));
            if is_token && !text.is_empty() && !text.ends_with('\n') {
                text.push(' ');
            }
            match (&item.part, node) {
                (Part::Value(id), Node::Number(value)) => {
                    number::write(text, *value, self.variables[*id].decimals)
                }
                (Part::Value(_), Node::Word(letters)) => text.extend(letters),
                (Part::Literal(literal), _) => text.push_str(literal),
                (Part::Repeat(id), Node::List(nodes)) => {
                    self.write(&self.loops[*id].body, nodes, text);
                    if let End::Mark(mark) = &self.loops[*id].end {
                        text.extend([mark, "\n"]);
                    }
                }
                (Part::Choice(_, lines), Node::Choice(taken, nodes)) => {
                    self.write(&lines[*taken as usize], nodes, text)
                }
                _ => unreachable!("a tree mirrors its layout"),
            }
            if item.ends_line {
                text.push('\n');
            }
        }
    }

    /// Visits every node below `items`, each before those that it holds.
    pub(super) fn visit<'n>(
        &self,
        items: &[Item],
        nodes: &'n [Node],
        visit: &mut impl FnMut(&Part, &'n Node),
    ) {
        for (item, node) in items.iter().cycle().zip(nodes) {
            visit(&item.part, node);
            match (&item.part, node) {
                (Part::Repeat(id), Node::List(nodes)) => {
                    self.visit(&self.loops[*id].body, nodes, visit)
                }
                (Part::Choice(_, lines), Node::Choice(taken, nodes)) => {
                    self.visit(&lines[*taken as usize], nodes, visit)
                }
                _ => {}
            }
        }
    }

    /// The values below `items`, each with its variable.
    pub(super) fn values_mut<'n>(
        &self,
        items: &[Item],
        nodes: &'n mut [Node],
    ) -> Vec<(Id, &'n mut Node)> {
        let mut values = Vec::new();
        self.gather(items, nodes, &mut values);
        values
    }

    pub(super) fn values_of<'n>(
        &self,
        id: Id,
        items: &[Item],
        nodes: &'n mut [Node],
    ) -> Vec<&'n mut Node> {
        let values = self.values_mut(items, nodes).into_iter();
        values.filter(|(own, _)| *own == id).map(|(_, node)| node).collect()
    }

    fn gather<'n>(
        &self,
        items: &[Item],
        nodes: &'n mut [Node],
        values: &mut Vec<(Id, &'n mut Node)>,
    ) {
        for (item, node) in items.iter().cycle().zip(nodes) {
            match (&item.part, node) {
                (Part::Value(id), node) => values.push((*id, node)),
                (Part::Repeat(id), Node::List(nodes)) => {
                    self.gather(&self.loops[*id].body, nodes, values)
                }
                (Part::Choice(_, lines), Node::Choice(taken, nodes)) => {
                    self.gather(&lines[*taken as usize], nodes, values)
                }
                _ => {}
            }
        }
    }

    /// Visits the number of every value, and the count of every loop that does not state one.
    pub(super) fn visit_numbers(&self, nodes: &[Node], visit: &mut impl FnMut(Id, i128)) {
        self.visit(self.layout(), nodes, &mut |part, node| match (part, node) {
            (Part::Value(id), _) => visit(*id, node.number()),
            (Part::Repeat(id), Node::List(nodes)) => {
                let repeat = &self.loops[*id];
                if let Some(counter) = repeat.counter() {
                    visit(counter, (nodes.len() / repeat.body.len()) as i128);
                }
            }
            _ => {}
        });
    }

    /// For each variable, the least and the greatest of its numbers.
    pub(super) fn extents(&self, nodes: &[Node]) -> Vec<Span> {
        let mut extents = vec![Span::EMPTY; self.variables.len()];
        self.visit_numbers(nodes, &mut |id, value| extents[id] = extents[id].hull(Span::of(value)));
        extents
    }

    /// The name and the extent of whatever decides how large an input is.
    pub fn sizes(&self, input: &Input) -> Vec<(String, Span)> {
        let all = self.variables.iter().zip(self.extents(&input.nodes));
        let sizes = all.filter(|(variable, extent)| variable.traits.is_size && !extent.is_empty());
        sizes.map(|(variable, extent)| (variable.term(), extent)).collect()
    }
}

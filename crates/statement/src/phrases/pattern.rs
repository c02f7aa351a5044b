//! The patterns of phrases: words, `(this|that)`, `[optional]`, `'('` for a sign, and `{holes}`.
//! What follows `>>` must come next, but is left for the next phrase.

use std::ops::Range;

use super::holes::Hole;
use crate::text::Token;

pub enum Node {
    /// Within a Korean word, no space may come before it.
    Literal {
        text: String,
        is_glued: bool,
    },
    Either(Vec<Vec<Node>>),
    Hole(Hole),
    Ahead,
}

#[derive(Clone, Default)]
pub struct Match {
    /// How many tokens the phrase takes, if that is fewer than it looks at.
    taken: Option<usize>,
    pub seen: usize,
    pub captures: Vec<(Hole, Range<usize>)>,
}

/// What is left to match once the present alternative has.
struct Then<'a>(&'a [Node], Option<&'a Then<'a>>);

struct Matcher<'a> {
    tokens: &'a [Token],
    current: Match,
    longest: Option<Match>,
}

impl Match {
    pub fn length(&self) -> usize {
        self.taken.unwrap_or(self.seen)
    }
}

pub fn parse(mut text: &str) -> Vec<Node> {
    vec![Node::Either(alternatives(&mut text))]
}

fn alternatives(rest: &mut &str) -> Vec<Vec<Node>> {
    let (mut all, mut nodes, mut previous) = (Vec::new(), Vec::new(), ' ');
    while let Some(first) = rest.chars().next() {
        let (whole, is_glued) = (*rest, ('가'..='힣').contains(&previous));
        (*rest, previous) = (&whole[first.len_utf8()..], first);
        let mut up_to = |closing| {
            let inside;
            (inside, *rest) = rest.split_once(closing).expect("the tables are tested");
            inside
        };
        match first {
            ' ' => {}
            ')' | ']' => break,
            '|' => all.push(std::mem::take(&mut nodes)),
            '{' => nodes.push(Node::Hole(Hole::named(up_to('}')))),
            '\'' => nodes.push(Node::Literal { text: up_to('\'').into(), is_glued: false }),
            '(' => nodes.push(Node::Either(alternatives(rest))),
            '[' => nodes
                .push(Node::Either(alternatives(rest).into_iter().chain([Vec::new()]).collect())),
            '>' => {
                up_to('>');
                nodes.push(Node::Ahead);
            }
            _ => {
                let word = whole.find(|c: char| !c.is_ascii_alphanumeric() && c != '\'');
                let text;
                (text, *rest) = whole.split_at(word.unwrap_or(whole.len()).max(first.len_utf8()));
                nodes.push(Node::Literal { text: text.into(), is_glued });
            }
        }
    }
    all.push(nodes);
    all
}

/// The longest match at the start of the tokens.
pub fn longest(pattern: &[Node], tokens: &[Token]) -> Option<Match> {
    let mut matcher = Matcher { tokens, current: Match::default(), longest: None };
    matcher.walk(pattern, None, 0);
    matcher.longest.filter(|found| found.length() > 0)
}

impl Matcher<'_> {
    fn walk(&mut self, nodes: &[Node], then: Option<&Then>, at: usize) {
        let Some((node, later)) = nodes.split_first() else {
            if let Some(Then(nodes, then)) = then {
                self.walk(nodes, *then, at);
            } else if self.longest.as_ref().is_none_or(|best| best.seen < at) {
                self.longest = Some(Match { seen: at, ..self.current.clone() });
            }
            return;
        };
        match node {
            Node::Literal { text, is_glued } => {
                let fits = |own: &Token| own.is(text) && !(*is_glued && own.follows_space);
                if self.tokens.get(at).is_some_and(fits) {
                    self.walk(later, then, at + 1);
                }
            }
            Node::Either(all) => {
                all.iter().for_each(|nodes| self.walk(nodes, Some(&Then(later, then)), at))
            }
            Node::Hole(hole) => {
                if let Some(length) = hole.length(&self.tokens[at..]) {
                    self.current.captures.push((*hole, at..at + length));
                    self.walk(later, then, at + length);
                    self.current.captures.pop();
                }
            }
            Node::Ahead => {
                self.current.taken = Some(at);
                self.walk(later, then, at);
                self.current.taken = None;
            }
        }
    }
}

//! Reading an input by its shape, and checking every constraint on the way.

mod arrays;
mod constraints;
mod reach;
mod strict;
mod tokens;

use std::collections::BTreeSet;
use std::fmt;

pub use reach::Reach;
pub use strict::check_line_ends;
use tokens::Tokens;

use judge_common::text::shorten;

use super::all_pairs::Sides;
use super::groups::{Property::Distinct, Tracker};
use crate::number;

use super::{
    End, Id, Input, Item, Loop, Mistake, Node, Part, Place, ROOT, Shape, Span, Spelling, Variable,
};

/// Rounds that take nothing from the input, as in `N times: A[0]`, would not end with it.
pub(crate) const MOST_EMPTY_ROUNDS: usize = 1_000_000;

/// Where and how an input departs from its shape.
#[derive(Debug)]
pub struct Fault {
    /// Of the input, from 1.
    pub line: usize,
    pub message: String,
    /// The part of the shape that it runs against.
    pub place: Place,
}

struct Reader<'a> {
    shape: &'a Shape,
    tokens: Tokens<'a>,
    /// One number for a variable that has been read in this round, and otherwise all.
    spans: Vec<Span>,
    /// For the variables of groups.
    latest: Vec<Node>,
    recalled: Vec<Vec<i128>>,
    trackers: Vec<Option<Tracker>>,
    totals: Vec<i128>,
    /// For each total that counts distinct values, those so far.
    distinct: Vec<BTreeSet<Node>>,
    sides: Vec<Sides<'a>>,
    empty_rounds: usize,
    /// The part of the layout that was last matched.
    place: Place,
    keeps_nodes: bool,
    /// If there is a set, a broken rule goes into it and the reading goes on.
    broken: Option<BTreeSet<Id>>,
    reach: Option<Reach>,
}

impl Shape {
    pub fn check(&self, text: &str) -> Result<(), Fault> {
        Reader::without_nodes(self, text).input().map(drop)
    }

    /// Whether bytes are valid whichever letters they stand for: no constraint looks into a word.
    pub fn admits_in_any_encoding(&self, bytes: &[u8]) -> bool {
        let is_opaque = |(id, variable): (Id, &Variable)| {
            variable.spelling().is_none_or(|spelling| {
                matches!(spelling, Spelling::Any(_))
                    && !variable.traits.is_paired
                    && variable.totals.is_empty()
                    && self.properties_of(id).all(|own| own == Distinct)
                    && self.conditions_of(id).all(|own| own.is_implied)
            })
        };
        self.variables.iter().enumerate().all(is_opaque)
            && self.tables.len() + self.ties.len() == 0
            && self.check(&bytes.iter().copied().map(char::from).collect::<String>()).is_ok()
    }

    /// The text comes back with plain spacing.
    pub fn read(&self, text: &str) -> Result<Input, Fault> {
        Ok(self.input(Reader::new(self, text).input()?))
    }

    /// Only the layout has to fit. Also returns the indices of the constraints that the input breaks.
    pub(super) fn read_leniently(&self, text: &str) -> Result<(Vec<Node>, BTreeSet<Id>), Fault> {
        let mut reader = Reader { broken: Some(BTreeSet::new()), ..Reader::new(self, text) };
        let nodes = reader.input()?;
        Ok((nodes, reader.broken.unwrap_or_default()))
    }

    pub(super) fn input(&self, nodes: Vec<Node>) -> Input {
        let mut text = String::new();
        self.write(self.layout(), &nodes, &mut text);
        Input { text, nodes }
    }
}

impl<'a> Reader<'a> {
    fn new(shape: &'a Shape, text: &'a str) -> Reader<'a> {
        let count = shape.variables.len();
        Reader {
            shape,
            tokens: Tokens::new(text),
            spans: vec![Span::ALL; count],
            latest: vec![Node::Free; count],
            recalled: vec![Vec::new(); count],
            trackers: shape.groups.iter().map(|_| None).collect(),
            totals: vec![0; shape.totals.len()],
            distinct: vec![BTreeSet::new(); shape.totals.len()],
            sides: shape.all_pairs.iter().map(Sides::new).collect(),
            empty_rounds: 0,
            place: shape.variables[shape.loops[ROOT].index].place,
            keeps_nodes: true,
            broken: None,
            reach: None,
        }
    }

    /// But for those that a constraint needs.
    fn without_nodes(shape: &'a Shape, text: &'a str) -> Reader<'a> {
        Reader {
            keeps_nodes: shape.tables.len() + shape.ties.len() > 0,
            ..Reader::new(shape, text)
        }
    }

    fn input(&mut self) -> Result<Vec<Node>, Fault> {
        let mut nodes = Vec::new();
        self.round(ROOT, 0, &mut nodes)?;
        match self.tokens.peek_line() {
            "" => Ok(nodes),
            extra => {
                Err(self
                    .fault(format!("`{}` comes after the end of the input", shorten(extra, 40))))
            }
        }
    }

    fn block(&mut self, items: &[Item], nodes: &mut Vec<Node>) -> Result<(), Fault> {
        for item in items {
            let node = match &item.part {
                Part::Value(id) => self.value(*id)?,
                Part::Literal(literal) => self.literal(literal).map(|()| Node::Free)?,
                Part::Repeat(id) => self.repeat(*id)?,
                Part::Choice(id, lines) => self.choice(*id, lines)?,
            };
            if self.keeps_nodes {
                nodes.push(node);
            }
            if item.ends_line
                && let extra = self.tokens.end_line()
                && !extra.is_empty()
            {
                let extra = shorten(extra, 40);
                return Err(self.fault(format!("`{extra}` comes after the end of the line")));
            }
        }
        Ok(())
    }

    fn token(&mut self, due: &str, whole_line: bool) -> Result<&'a str, Fault> {
        self.tokens.take(whole_line).ok_or_else(|| match self.tokens.is_in_a_line() {
            true => self
                .fault(format!("it ends after {} values, where {due} is due", self.tokens.taken)),
            false => Fault {
                line: self.tokens.line + 1,
                ..self.fault(format!("the input ends where {due} is due"))
            },
        })
    }

    fn literal(&mut self, literal: &str) -> Result<(), Fault> {
        for due in literal.split_ascii_whitespace() {
            let token = self.token(due, false)?;
            if token != due {
                return Err(
                    self.fault(format!("`{}` stands where `{due}` is due", shorten(token, 40)))
                );
            }
        }
        Ok(())
    }

    fn value(&mut self, id: Id) -> Result<Node, Fault> {
        let shape = self.shape;
        let variable = &shape.variables[id];
        self.place = variable.place;
        let token = self.token(
            &variable.name,
            variable.spelling().is_some_and(|spelling| spelling.has_spaces()),
        )?;
        let stated = || format!("{} = `{}`", variable.name, shorten(token, 40));
        let node = match &variable.spelling {
            Some((spelling, rule)) => {
                let word = Vec::from_iter(token.chars());
                if !spelling.admits(&word) {
                    let stray = spelling
                        .alphabet()
                        .and_then(|known| word.iter().position(|&letter| !known.contains(letter)));
                    let culprit =
                        stray.map(|at| format!(", with `{}` as letter {},", word[at], at + 1));
                    self.breaks(*rule, |_| stated() + &culprit.unwrap_or_default())?;
                }
                Node::Word(word)
            }
            None => Node::Number(number::parse(token, variable.decimals).ok_or_else(|| {
                self.fault(match variable.decimals {
                    0 => format!("{} is no plain integer of up to 30 digits", stated()),
                    most => format!("{} is no number with at most {most} decimals", stated()),
                })
            })?),
        };
        self.assign(id, node.number())?;
        if variable.is_recalled {
            self.check_pairings(id, node.number())?;
            self.recalled[id].push(node.number());
        }
        self.add_to_totals(id, &node);
        if !variable.groups.is_empty() {
            self.latest[id] = node.clone();
            self.track(id)?;
        }
        Ok(node)
    }

    fn repeat(&mut self, id: Id) -> Result<Node, Fault> {
        let shape = self.shape;
        let repeat = &shape.loops[id];
        let count = self.count_of(repeat)?;
        let is_counted = repeat.end == End::Counted;
        let rounds = if is_counted { count.min(self.tokens.bytes_left() as i128) } else { 0 };
        for &group in &repeat.groups {
            self.trackers[group] =
                Some(Tracker::new(&shape.groups[group], &self.spans, rounds as usize));
        }
        repeat.inner.iter().for_each(|&inner| self.recalled[inner].clear());
        let (mut nodes, mut done) =
            self.plain_array(repeat, count).map_or((Vec::new(), 0), |nodes| (nodes, count));
        while done < count && !self.is_at(&repeat.end)? {
            let left = self.tokens.bytes_left();
            self.round(id, done as usize, &mut nodes)?;
            self.empty_rounds += usize::from(self.tokens.bytes_left() == left);
            if self.empty_rounds > MOST_EMPTY_ROUNDS {
                return Err(self.fault("over a million rounds of a repeat are empty".into()));
            }
            done += 1;
        }
        if let Some(counter) = repeat.counter() {
            self.assign(counter, done)?;
        }
        self.check_whole(id, &nodes, done as usize)?;
        Ok(Node::List(nodes))
    }

    /// The most rounds that it may have.
    fn count_of(&mut self, repeat: &Loop) -> Result<i128, Fault> {
        match repeat.end {
            End::Counted => {
                let count = repeat.count.span(&self.spans).single().filter(|&count| count >= 0);
                let message = "the count of what follows is negative, or is not in this input";
                count.ok_or_else(|| self.fault(message.into()))
            }
            End::Line(after) => {
                let tokens = self.tokens.peek_line().split_ascii_whitespace().count();
                Ok((tokens.saturating_sub(after) / repeat.body.len()) as i128)
            }
            End::Mark(_) | End::Input => Ok(i128::MAX),
        }
    }

    /// Takes the mark, if that is what ends the loop.
    fn is_at(&mut self, end: &End) -> Result<bool, Fault> {
        let End::Mark(mark) = end else {
            return Ok(*end == End::Input && self.tokens.peek_line().is_empty());
        };
        let line = self.tokens.peek_line();
        let is_mark =
            line.is_empty() || line.split_ascii_whitespace().eq(mark.split_ascii_whitespace());
        if is_mark {
            for _ in mark.split_ascii_whitespace() {
                self.token(&format!("the last line, `{mark}`,"), false)?;
            }
            self.tokens.end_line();
        }
        Ok(is_mark)
    }

    fn round(&mut self, id: Id, index: usize, nodes: &mut Vec<Node>) -> Result<(), Fault> {
        let shape = self.shape;
        let repeat = &shape.loops[id];
        self.spans[repeat.index] = Span::of(index as i128 + 1);
        for &paired in &repeat.paired {
            self.spans[paired] =
                self.recalled[paired].get(index).map_or(Span::ALL, |&value| Span::of(value));
        }
        self.sides.iter_mut().for_each(|sides| sides.start_round(id));
        let start = nodes.len();
        self.block(&repeat.body, nodes)?;
        for tie in shape.ties.iter().filter(|tie| tie.scope == id) {
            if let Some(value) = tie.mend(shape, &mut nodes[start..].to_vec()) {
                self.latest[tie.variables[0]] = value;
                self.breaks(tie.rule, |reader| reader.describe_row(&tie.variables[..1]))?;
            }
        }
        for &total in &repeat.totals {
            self.distinct[total].clear();
            let value = std::mem::take(&mut self.totals[total]);
            self.assign(shape.totals[total].result, value)?;
        }
        repeat.inner.iter().chain(&repeat.paired).for_each(|&inner| self.spans[inner] = Span::ALL);
        // The next round may take a line without these arrays.
        let nested = repeat.inner.iter().filter(|&&inner| shape.variables[inner].scope != id);
        nested.for_each(|&inner| self.recalled[inner].clear());
        Ok(())
    }

    /// The first line whose literals fit; of several, the first whose length does too.
    fn choice(&mut self, id: Id, lines: &[Vec<Item>]) -> Result<Node, Fault> {
        self.place = self.shape.variables[id].place;
        let line = self.tokens.peek_line();
        let fits = |items: &[Item]| {
            let mut tokens = line.split_ascii_whitespace();
            items.iter().take_while(|item| !matches!(item.part, Part::Repeat(_))).all(|item| {
                match &item.part {
                    Part::Literal(literal) => {
                        literal.split_ascii_whitespace().all(|due| tokens.next() == Some(due))
                    }
                    _ => tokens.next().is_some() || matches!(items[0].part, Part::Literal(_)),
                }
            })
        };
        let fitting = (0..lines.len()).filter(|&index| fits(&lines[index]));
        let Some(taken) = fitting
            .min_by_key(|&index| lines[index].len() != line.split_ascii_whitespace().count())
        else {
            self.token("another line", true)?;
            return Err(self.fault(format!(
                "`{}` is none of the lines that may come here",
                shorten(line, 40)
            )));
        };
        let mut nodes = Vec::new();
        self.block(&lines[taken], &mut nodes)?;
        let node = Node::Choice(taken as u32, nodes);
        self.add_to_totals(id, &node);
        Ok(node)
    }

    fn fault(&self, message: String) -> Fault {
        Fault { line: self.tokens.line.max(1), message, place: self.place }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Fault {}

/// A shape that rejects a sample is wrong.
impl From<Fault> for Mistake {
    fn from(fault: Fault) -> Mistake {
        fault.place.mistake(format!("this rejects a sample, {fault}"))
    }
}

//! From a shape's text to its [`Tree`]. Only the layout's names are known here, and not their kinds.

mod chains;
mod formula;
mod layout;
mod lex;
mod verbs;

pub use chains::{NO_RANGE, ONLY_A_RANGE};
pub use formula::NO_SUBSCRIPT;
use judge_common::text::suggest;
pub use lex::TOO_LARGE;
use lex::{Cursor, Line, Token};
pub use verbs::bad_pattern;

use crate::tree::print::{HEADINGS, UNREAD, UNSURE};
use crate::tree::{Constraint, Origin, Tree};
use crate::{Mistake, Place, Rule};

const MOST_BYTES: usize = 64 << 10;
const TOO_LONG: &str =
    "a shape has at most 64 KiB; write the layout and the constraints, not an input";
/// Any other letter is an index only on a line that gives its range.
pub const USUAL_LETTERS: [char; 3] = ['i', 'j', 'k'];

/// For one constraint, or one formula.
struct Parser<'a> {
    /// Those that the layout has declared.
    names: &'a [String],
    cursor: Cursor<'a>,
    /// Those that may be indices on this line.
    letters: Vec<char>,
    /// In a subscript or a range, such a letter is an index even if the layout has that name.
    prefers_letters: bool,
    depth: usize,
}

impl Tree {
    pub fn parse(text: &str) -> Result<Tree, Mistake> {
        parse(text).map(|(tree, _)| tree)
    }

    /// One constraint on the names of this layout. It is not added, and its meaning is not checked.
    pub fn parse_constraint(&self, text: &str, origin: Origin) -> Result<Constraint, Mistake> {
        Place::new(1, 1).ensure(text.len() <= MOST_BYTES, TOO_LONG)?;
        let line = Line::new(1, &text.replace(['\r', '\n'], " "))?;
        let remedy = "this is no constraint; write one such as `N >= 2` or `A is distinct`";
        line.place().ensure(line.is_constraint(), remedy)?;
        Parser::new(&self.names(), Cursor { line: &line, tokens: &line.tokens }).constraint(origin)
    }
}

/// Also returns where and how each constraint is written.
pub fn parse(text: &str) -> Result<(Tree, Vec<Rule>), Mistake> {
    let start = Place::new(1, 1);
    start.ensure(text.len() <= MOST_BYTES, TOO_LONG)?;
    let (mut tree, mut layout, mut constraints) = (Tree::default(), Vec::new(), Vec::new());
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = text.lines().zip(1..).map(|(line, number)| Line::new(number, line));
    let mut lines = lines.collect::<Result<Vec<_>, _>>()?.into_iter().peekable();
    let mut origin = Origin::Written;
    while let Some(line) = lines.next() {
        let heads_constraints =
            line.tokens.is_empty() && lines.peek().is_some_and(Line::is_constraint);
        if let Some(sentence) = line.comment.strip_prefix(UNREAD) {
            tree.unread.push(sentence.trim().into());
        } else if let Some((_, doubt)) = line.comment.split_once(UNSURE) {
            let doubt = doubt.trim_start_matches(':').trim();
            match HEADINGS.iter().find(|(_, heading)| heads_constraints && *heading == doubt) {
                Some((guessed, _)) => origin = guessed.clone(),
                None => tree.unsure.push(doubt.into()),
            }
        }
        if line.is_constraint() {
            constraints.push((line, origin.clone()));
        } else if !line.tokens.is_empty() {
            layout.push(line);
        } else if line.comment.is_empty() {
            origin = Origin::Written;
        }
    }
    if layout.is_empty() {
        return Err(start.mistake(
            "there is no layout; start with the input's lines, such as `N` and then `A[N]`",
        ));
    }
    let (mut names, mut rules) = (Vec::new(), Vec::new());
    tree.layout = layout::parse(&layout, &mut names)?;
    for (index, (line, origin)) in constraints.into_iter().enumerate() {
        let parser = Parser::new(&names, Cursor { line: &line, tokens: &line.tokens });
        tree.constraints.push(parser.constraint(origin).map_err(|own| own.of_constraint(index))?);
        rules.push(Rule::new(line.place(), line.text.trim()));
    }
    Ok((tree, rules))
}

impl<'a> Parser<'a> {
    fn new(names: &'a [String], cursor: Cursor<'a>) -> Self {
        Parser { names, cursor, letters: USUAL_LETTERS.into(), prefers_letters: false, depth: 0 }
    }

    fn constraint(mut self, origin: Origin) -> Result<Constraint, Mistake> {
        if let [sentence @ .., stop] = self.cursor.tokens
            && stop.is(".")
        {
            self.cursor.tokens = sentence;
        }
        let ranges = self.take_ranges()?;
        let claim = match self.cursor.tokens.iter().any(Token::compares) {
            true => self.comparisons()?,
            false => self.sentence()?,
        };
        self.cursor.expect_end(
            "the constraint should end here; start another on a new line, or a comment with `#`",
        )?;
        Ok(Constraint { claim, ranges, origin })
    }

    /// The layout's name that a word starts with, and the subscript after it.
    fn lookup<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str)> {
        let subscripted = word.match_indices('_').map(|(at, _)| (&word[..at], &word[at + 1..]));
        let glued =
            ["ij", "i", "j"].into_iter().filter_map(|end| Some((word.strip_suffix(end)?, end)));
        let mut splits = [(word, "")].into_iter().chain(subscripted).chain(glued);
        splits.find(|(name, _)| self.names.iter().any(|known| known == name))
    }

    /// The index that a word means here, if it means one.
    fn letter(&self, word: &str) -> Option<char> {
        let letter = word.parse().ok().filter(|letter| self.letters.contains(letter))?;
        (self.prefers_letters || self.lookup(word).is_none()).then_some(letter)
    }

    fn unknown(&self, word: &str, place: Place) -> Mistake {
        unknown(word, self.names.iter().map(String::as_str), place)
    }
}

pub fn unknown<'n>(word: &str, names: impl Iterator<Item = &'n str>, place: Place) -> Mistake {
    place.mistake(format!("`{word}` is not in the layout above{}", suggest(word, names)))
}

//! Parsing a name with its subscripts, as in `A_i`, `A[i][j]`, `A_{i+1}` and `A_N`.

use judge_common::text::suggest;

use super::formula::Formula;
use super::lex::{Cursor, Kind, Line, Token};
use crate::expr::Expr;
use crate::indices::constant;
use crate::{Id, Mistake, Place, ROOT, Shape};

/// Any other letter is an index only on a line that gives its range.
pub const USUAL_LETTERS: [char; 3] = ['i', 'j', 'k'];

#[derive(Clone, PartialEq)]
pub enum Subscript {
    /// A letter, and what is added to it.
    Running(char, i128),
    Fixed(Expr),
}

/// One mention of a name.
#[derive(Clone)]
pub struct Element {
    pub variable: Id,
    /// For the innermost of the loops around it.
    pub subscripts: Vec<Subscript>,
    pub place: Place,
    /// The result of the `sum` or the `count` in which it stands.
    pub total: Option<Id>,
}

impl Element {
    pub fn has_letter(&self, letter: char) -> bool {
        self.subscripts
            .iter()
            .any(|own| matches!(own, Subscript::Running(own, _) if *own == letter))
    }

    /// Whether its subscripts by themselves leave out no element.
    pub fn is_plain(&self) -> bool {
        self.subscripts.iter().all(|own| matches!(own, Subscript::Running(_, 0)))
    }
}

impl Shape {
    /// The variable that a name means, and its subscript.
    pub(super) fn lookup<'n>(&self, name: &'n str) -> Option<(Id, &'n str)> {
        let find = |name: &str| {
            self.variables.iter().position(|known| known.name == name && !known.is_hidden)
        };
        let subscripted = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let glued =
            ["ij", "i", "j"].into_iter().filter_map(|end| Some((name.strip_suffix(end)?, end)));
        [(name, "")]
            .into_iter()
            .chain(subscripted)
            .chain(glued)
            .find_map(|(base, subscript)| Some((find(base)?, subscript)))
    }

    pub(super) fn unknown(&self, name: &str, place: Place) -> Mistake {
        let known = self.variables.iter().filter(|known| !known.is_hidden);
        let suggestion = suggest(name, known.map(|known| &*known.name));
        place.mistake(format!("`{name}` is not in the layout above{suggestion}"))
    }

    /// The loops in which a variable repeats, from the outermost.
    pub(super) fn loops_around(&self, id: Id) -> Vec<Id> {
        let mut loops =
            Vec::from_iter(self.scopes(self.variables[id].scope).filter(|&own| own != ROOT));
        loops.reverse();
        loops
    }

    pub(super) fn depth(&self, element: &Element) -> usize {
        self.scopes(self.variables[element.variable].scope).count() - 1
    }
}

impl Formula<'_, '_> {
    /// Where letters are meant, `S_i` may be any letter of the word S. Returns whether it was.
    pub fn drop_subscript_of_letter(&self, element: &mut Element) -> Result<bool, Mistake> {
        let is_of_a_letter = element.subscripts.len() == self.shape.depth(element) + 1;
        let Some(last) = element.subscripts.pop_if(|_| is_of_a_letter) else { return Ok(false) };
        let is_free = |letter: char| {
            !element.has_letter(letter) && self.mentioned.iter().all(|(own, _)| *own != letter)
        };
        match last {
            Subscript::Running(letter, 0) if is_free(letter) => Ok(true),
            _ => Err(element.place.mistake("this is said of all of a word's letters; remove the subscript and its range, or use `matches` for some of them")),
        }
    }

    pub fn element(&mut self) -> Result<Element, Mistake> {
        let place = self.cursor.place();
        let Some(Kind::Name(name)) = self.cursor.advance() else {
            return Err(place.mistake("a name from the layout is due here"));
        };
        let (variable, written) =
            self.shape.lookup(name).ok_or_else(|| self.shape.unknown(name, place))?;
        let written = if ["ij", "i_j"].contains(&written) { "i,j" } else { written };
        if written == "r,c" {
            let free = ['r', 'c'].into_iter();
            self.letters.extend(free.filter(|own| self.shape.lookup(&own.to_string()).is_none()));
        }
        let line =
            Line::new(place.line, written).map_err(|mistake| place.mistake(mistake.message))?;
        let mut element = Element { variable, subscripts: Vec::new(), place, total: None };
        self.add_subscripts(&line.tokens, &mut element)?;
        while self.cursor.eat("[") {
            let length = self.cursor.tokens.iter().take_while(|token| !token.is("]")).count();
            let inside = self.cursor.tokens.split_off(..length).unwrap_or_default();
            self.add_subscripts(inside, &mut element)?;
            self.cursor.expect("]")?;
        }
        Ok(element)
    }

    fn add_subscripts(&mut self, tokens: &[Token], element: &mut Element) -> Result<(), Mistake> {
        for tokens in tokens.split(|token| token.is(",")).filter(|_| !tokens.is_empty()) {
            element.subscripts.push(self.subscript(tokens, element)?);
        }
        Ok(())
    }

    fn subscript(&mut self, tokens: &[Token], of: &Element) -> Result<Subscript, Mistake> {
        let place = of.place;
        let unknown_form = || {
            place.mistake("a subscript is an index, as in `A_i`, or a position, as in `A_1` and `A_{N-1}`; put others in a `validate` program")
        };
        let mut inner = Formula::new(self.shape, Cursor { tokens, ..self.cursor });
        (inner.letters, inner.prefers_letters) = (self.letters.clone(), true);
        let term = inner.sum().map_err(|mistake| place.mistake(mistake.message))?;
        // In `A_{i,K_i}`, K is that of the same row.
        let is_nested =
            inner.elements.iter().any(|own| !of.subscripts.starts_with(&own.subscripts));
        if !inner.cursor.tokens.is_empty() || term.decimals > 0 || is_nested {
            return Err(unknown_form());
        }
        let Some(&letter) = term.expr.letters().first() else {
            return Ok(Subscript::Fixed(term.expr));
        };
        // `A_i` is every element whatever the layout has, but `A_k` might be the one at k.
        let own = self.shape.variables[of.variable].scope;
        if let Some((other, _)) = self.shape.lookup(&letter.to_string())
            && letter != 'i'
            && self.shape.encloses(self.shape.variables[other].scope, self.shape.loops[own].parent)
        {
            return Err(index_is_a_name(letter, place));
        }
        let offset = constant(&[(&term.expr, 1), (&Expr::Letter(letter), -1)]);
        offset.map(|offset| Subscript::Running(letter, offset)).ok_or_else(unknown_form)
    }
}

pub fn index_is_a_name(letter: char, place: Place) -> Mistake {
    place.mistake(format!(
        "`{letter}` is both an index and a name in the layout; rename one of them"
    ))
}

//! A name with its subscripts, as in `A_i`, `A[i][j]`, `A_{i+1}` and `A_N`.

use super::Resolver;
use crate::expr::Expr;
use crate::gaps::constant;
use crate::parse::{self, NO_SUBSCRIPT};
use crate::tree::{Formula, Mention};
use crate::{Id, Mistake, Place, ROOT, Shape};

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
    /// What stands for it in a formula: its variable, unless positions are told apart.
    pub slot: Id,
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

    /// That of its first subscript.
    pub fn letter(&self) -> Option<char> {
        if let Subscript::Running(letter, _) = self.subscripts.first()? {
            Some(*letter)
        } else {
            None
        }
    }

    pub fn offset(&self) -> Option<i128> {
        if let Subscript::Running(_, offset) = self.subscripts.first()? {
            Some(*offset)
        } else {
            None
        }
    }

    /// Whether its subscripts by themselves leave out no element.
    pub fn is_plain(&self) -> bool {
        self.slot == self.variable
            && self.subscripts.iter().all(|own| matches!(own, Subscript::Running(_, 0)))
    }
}

impl Shape {
    pub(crate) fn named(&self, name: &str) -> Option<Id> {
        self.variables.iter().position(|known| known.name == name && !known.is_hidden)
    }

    pub(super) fn unknown(&self, name: &str, place: Place) -> Mistake {
        let known = self.variables.iter().filter(|known| !known.is_hidden);
        parse::unknown(name, known.map(|known| &*known.name), place)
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

impl Resolver<'_> {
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

    pub fn element(&mut self, mention: &Mention) -> Result<Element, Mistake> {
        let (name, place) = (&mention.name, mention.place);
        let variable = self.shape.named(name).ok_or_else(|| self.shape.unknown(name, place))?;
        let mut element =
            Element { variable, slot: variable, subscripts: Vec::new(), place, total: None };
        for subscript in &mention.subscripts {
            element.subscripts.push(self.subscript(subscript, &element)?);
        }
        Ok(element)
    }

    fn subscript(&mut self, formula: &Formula, of: &Element) -> Result<Subscript, Mistake> {
        let (place, mut inner) = (of.place, Resolver::new(self.shape));
        let term = inner.term(formula).map_err(|mistake| mistake.at(place))?;
        // In `A_{i,K_i}`, K is that of the same row.
        let are_of_its_row =
            inner.elements.iter().all(|own| of.subscripts.starts_with(&own.subscripts));
        place.ensure(term.decimals == 0 && are_of_its_row, NO_SUBSCRIPT)?;
        let Some(&letter) = term.expr.letters().first() else {
            return Ok(Subscript::Fixed(term.expr));
        };
        // `A_i` is every element whatever the layout has, but `A_k` might be the one at k.
        let own = self.shape.variables[of.variable].scope;
        if let Some(other) = self.shape.named(&letter.to_string())
            && letter != 'i'
            && self.shape.encloses(self.shape.variables[other].scope, self.shape.loops[own].parent)
        {
            return Err(index_is_a_name(letter, place));
        }
        let offset = constant(&[(&term.expr, 1), (&Expr::Letter(letter), -1)]);
        Ok(Subscript::Running(letter, offset.ok_or_else(|| place.mistake(NO_SUBSCRIPT))?))
    }
}

pub fn index_is_a_name(letter: char, place: Place) -> Mistake {
    place.mistake(format!(
        "`{letter}` is both an index and a name in the layout; rename one of them"
    ))
}

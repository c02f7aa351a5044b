//! From a shape's text to a [`Shape`].

mod chain;
mod formula;
mod implied;
mod layout;
mod lex;
mod link;
mod properties;
mod traits;

use formula::Formula;
use lex::{Cursor, Line};
pub(super) use traits::Traits;

use super::expr::{Comparison, Condition, Relation};
use super::groups::{Group, Property};
use super::ties::Tie;
use super::{Id, Mistake, Part, Place, ROOT, Rule, Shape};
use crate::model::{Sorting, styled};

const MOST_BYTES: usize = 64 << 10;
const MOST_CONDITIONS: usize = 5000;

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, Mistake> {
        let mut shape = Shape::parse_for_reading(text)?;
        shape.prepare_for_building()?;
        Ok(shape)
    }

    /// Its constraints may contradict each other.
    pub(super) fn parse_for_reading(text: &str) -> Result<Shape, Mistake> {
        let start = Place { line: 1, column: 1 };
        if text.len() > MOST_BYTES {
            return Err(start.mistake(
                "a shape has at most 64 KiB; write the layout and the constraints, not an input",
            ));
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines = text
            .lines()
            .zip(1..)
            .map(|(line, number)| Line::new(number, line))
            .collect::<Result<Vec<_>, _>>()?;
        let (constraints, layout): (Vec<_>, Vec<_>) =
            lines.into_iter().filter(|line| !line.tokens.is_empty()).partition(Line::is_constraint);
        if layout.is_empty() {
            return Err(start.mistake(
                "there is no layout; start with the input's lines, such as `N` and then `A[N]`",
            ));
        }
        let mut shape = Shape::default();
        layout::parse(&mut shape, &layout)?;
        let declared = shape.variables.len();
        // The first pass only finds the words and the reals, which any line may use.
        for is_last_pass in [false, true] {
            shape.variables.truncate(declared);
            (shape.rules, shape.conditions, shape.groups, shape.totals, shape.tables, shape.ties) =
                Default::default();
            for line in &constraints {
                shape
                    .rules
                    .push(Rule { place: line.place(), text: styled::shorten(&line.text, 100) });
                shape
                    .constraint(line)
                    .or_else(|mistake| if is_last_pass { Err(mistake) } else { Ok(()) })?;
            }
        }

        shape.link()?;
        Ok(shape)
    }

    fn constraint(&mut self, line: &Line) -> Result<(), Mistake> {
        let tokens = match &line.tokens[..] {
            [sentence @ .., stop] if stop.is(".") => sentence,
            all => all,
        };
        let mut formula = Formula::new(self, Cursor { line, tokens });
        match tokens.iter().any(|token| lex::COMPARISONS.iter().any(|sign| token.is(sign))) {
            true => formula.conditions()?,
            false => formula.properties()?,
        }
        match formula.cursor.tokens {
            [] => Ok(()),
            _ => Err(formula.cursor.mistake("the constraint should end here; start another on a new line, or a comment with `#`")),
        }
    }

    /// The rule that is being parsed.
    fn last_rule(&self) -> (Id, Place) {
        (self.rules.len() - 1, self.rules[self.rules.len() - 1].place)
    }

    fn require(&mut self, any_of: Vec<Vec<Comparison>>) -> Result<(), Mistake> {
        let (rule, place) = self.last_rule();
        let condition = Condition::new(rule, any_of);
        if self.conditions.len() >= MOST_CONDITIONS {
            return Err(place.mistake(format!(
                "a shape has at most {MOST_CONDITIONS} comparisons; use arrays"
            )));
        }
        if condition.variables.is_empty() && !condition.is_possible(&[]) {
            return Err(place.mistake("this compares only numbers, and is false; correct it"));
        }
        self.conditions.extend(Some(condition).filter(|condition| !condition.variables.is_empty()));
        Ok(())
    }

    /// `is_of_table` takes in all the rows of a table, and not each by itself.
    fn add_group(
        &mut self,
        variables: Vec<Id>,
        property: Property,
        is_of_table: bool,
    ) -> Result<(), Mistake> {
        let (rule, place) = self.last_rule();
        let scope = self.variables[variables[0]].scope;
        if scope == ROOT || variables.iter().any(|&id| self.loops[scope].slot_of(id).is_none()) {
            return Err(place.mistake("this is for an array, or for names that repeat together on lines with no `or`; use <, != or a `validate` program"));
        }
        if property.is_of_a_graph()
            && (variables.len() != 2
                || variables.iter().any(|&id| self.variables[id].spelling.is_some()))
        {
            return Err(
                place.mistake("a graph is a pair of numbers; name both, as in `u v is a tree`")
            );
        }
        let over = if is_of_table { self.table_of(scope) } else { scope };
        self.groups.push(Group { rule, variables, over, property, vertices: None });
        Ok(())
    }

    fn add_tie(&mut self, variables: [Id; 2], relation: Option<Relation>) -> Result<(), Mistake> {
        let ((rule, place), [own, other]) =
            (self.last_rule(), variables.map(|id| &self.variables[id]));
        if own.spelling.is_some() != other.spelling.is_some()
            || (own.scope == other.scope) != relation.is_some()
        {
            return Err(place.mistake("two words are compared within one line or test, and `in` takes a list of the same kind; use a `validate` program"));
        }
        let scope =
            self.scopes(own.scope).find(|&scope| self.encloses(scope, other.scope)).unwrap_or(ROOT);
        self.ties.push(Tie { rule, variables, scope, relation });
        Ok(())
    }

    /// The loop over a table's rows, given that over one row; and otherwise the loop itself.
    pub(super) fn table_of(&self, scope: Id) -> Id {
        let (repeat, parent) = (&self.loops[scope], self.loops[scope].parent);
        let is_row = repeat.is_array
            && parent != ROOT
            && matches!(&self.loops[parent].body[..], [only] if matches!(only.part, Part::Repeat(_)));
        if is_row { parent } else { scope }
    }
}

impl Condition {
    fn new(rule: Id, any_of: Vec<Vec<Comparison>>) -> Condition {
        let sides = any_of.iter().flatten().flat_map(|Comparison(left, _, right)| [left, right]);
        let mut variables: Vec<Id> = sides.flat_map(|side| side.variables()).collect();
        variables.order_by(Ord::cmp);
        variables.dedup();
        Condition { rule, any_of, variables, ..Condition::default() }
    }
}

//! From a shape's text to a [`Shape`].

mod binding;
mod chain;
mod conditions;
mod elements;
mod ending;
mod formula;
mod implied;
mod layout;
mod lex;
mod link;
mod options;
mod orders;
mod overflow;
mod positions;
mod properties;
mod totals;
mod traits;

use formula::Formula;
use lex::{Cursor, Line, Token};
pub(super) use traits::Traits;

use judge_common::Sorting;
use judge_common::text::shorten;

use super::expr::{Comparison, Condition, Relation};
use super::groups::{Group, Property};
use super::indices::Rounds;
use super::ties::Tie;
use super::{Id, Mistake, Part, Place, ROOT, Rule, Shape};

const MOST_BYTES: usize = 64 << 10;
const MOST_CONDITIONS: usize = 5000;
const MOST_PASSES: usize = 8;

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
        shape.constraints(&constraints)?;
        shape.link()?;
        Ok(shape)
    }

    /// Any line may use the words, the reals and the equations of any other. So all are parsed
    /// again until those stay as they are.
    fn constraints(&mut self, lines: &[Line]) -> Result<(), Mistake> {
        let declared = self.variables.len();
        let known = |shape: &Shape| {
            let kinds = shape.variables[..declared]
                .iter()
                .map(|own| (own.decimals, own.spelling().map(std::mem::discriminant)));
            (Vec::from_iter(kinds), shape.equations.clone())
        };
        for _ in 0..MOST_PASSES {
            let (before, mut outcome) = (known(self), Ok(()));
            self.variables.truncate(declared);
            self.loops.iter_mut().for_each(|repeat| repeat.numbering = None);
            (self.rules, self.conditions, self.groups, self.totals, self.tables, self.ties) =
                Default::default();
            for line in lines {
                self.rules.push(Rule { place: line.place(), text: shorten(&line.text, 100) });
                outcome = outcome.and(self.constraint(line));
            }
            let is_number = |&id: &Id| id < declared && self.variables[id].spelling.is_none();
            let of_numbers =
                self.conditions.iter().filter(|own| own.variables.iter().all(is_number));
            self.equations = of_numbers
                .filter_map(Condition::as_comparison)
                .filter(|Comparison(_, relation, _)| *relation == Relation::Equal)
                .map(|Comparison(left, _, right)| (left.clone(), right.clone()))
                .collect();
            if known(self) == before {
                return outcome;
            }
        }
        Err(lines[0].place().mistake("these constraints depend on each other too deeply; state each name's kind and bounds first"))
    }

    fn constraint(&mut self, line: &Line) -> Result<(), Mistake> {
        let tokens = match &line.tokens[..] {
            [sentence @ .., stop] if stop.is(".") => sentence,
            all => all,
        };
        let mut formula = Formula::new(self, Cursor { line, tokens });
        formula.strip_parentheses()?;
        match formula.cursor.tokens.iter().any(Token::compares) {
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

    fn is_in_a_count(&self, id: Id) -> bool {
        self.loops.iter().any(|repeat| repeat.count.variables().contains(&id))
    }

    fn add_condition(&mut self, condition: Condition) -> Result<(), Mistake> {
        let (_, place) = self.last_rule();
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
                || variables.iter().any(|&id| !self.variables[id].is_integer()))
        {
            return Err(
                place.mistake("a graph is a pair of integers; name both, as in `u v is a tree`")
            );
        }
        let over = if is_of_table { self.table_of(scope) } else { scope };
        self.groups.push(Group { rule, variables, over, property, vertices: None });
        Ok(())
    }

    fn add_tie(&mut self, variables: [Id; 2], relation: Option<Relation>) -> Result<(), Mistake> {
        let ((rule, place), [own, other]) =
            (self.last_rule(), variables.map(|id| &self.variables[id]));
        let is_a_list = !self.encloses(other.scope, own.scope);
        if (own.spelling.is_some(), own.decimals) != (other.spelling.is_some(), other.decimals)
            || variables[0] == variables[1]
            || if relation.is_some() { own.scope != other.scope } else { !is_a_list }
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
    /// It is checked at each value of the `named`, even of one that it does not compare.
    fn new(
        rule: Id,
        rounds: Vec<Rounds>,
        any_of: Vec<Vec<Comparison>>,
        named: impl IntoIterator<Item = Id>,
    ) -> Condition {
        let sides = any_of.iter().flatten().flat_map(|Comparison(left, _, right)| [left, right]);
        let mut variables = Vec::from_iter(named);
        variables.extend(sides.flat_map(|side| side.variables()));
        variables.extend(rounds.iter().flat_map(Rounds::variables));
        variables.order_by(Ord::cmp);
        variables.dedup();
        Condition { rule, rounds, any_of, variables, ..Condition::default() }
    }
}

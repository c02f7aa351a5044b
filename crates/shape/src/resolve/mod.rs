//! From a [`Tree`] to a [`Shape`]: what each name stands for, and what is checked when.

mod binding;
mod chain;
mod conditions;
mod elements;
mod formula;
mod implied;
mod layout;
mod link;
mod options;
mod orders;
mod overflow;
mod pairings;
mod parents;
mod positions;
mod properties;
mod ranges;
mod totals;
mod traits;

use elements::Element;
use ranges::Ranges;
pub(super) use traits::Traits;

use super::expr::{Comparison, Relation};
use super::groups::{Group, Property};
use super::ties::Tie;
use super::tree::{Claim, Constraint, Origin, Tree};
use super::{Id, Mistake, Part, Place, ROOT, Rule, Shape, parse};
use crate::condition::Condition;

const MOST_CONDITIONS: usize = 5000;
const MOST_PASSES: usize = 8;

/// For one constraint, or one formula.
struct Resolver<'s> {
    shape: &'s mut Shape,
    /// The names that have been met, and not yet been given to a comparison.
    elements: Vec<Element>,
    ranges: Ranges,
    /// The indices that have been met outside subscripts.
    mentioned: Vec<(char, Place)>,
    /// A division that may have lost a remainder.
    rounded: Option<Place>,
    /// If elements at different positions are told apart, those that have been met.
    slots: Option<Vec<Element>>,
    /// Whether two such have been compared.
    has_paired: bool,
}

impl<'s> Resolver<'s> {
    fn new(shape: &'s mut Shape) -> Self {
        let (elements, ranges, mentioned, rounded, slots, has_paired) = Default::default();
        Resolver { shape, elements, ranges, mentioned, rounded, slots, has_paired }
    }

    fn constraint(&mut self, Constraint { claim, ranges, .. }: &Constraint) -> Result<(), Mistake> {
        ranges.iter().try_for_each(|range| self.range(range))?;
        match claim {
            Claim::Comparisons { premises, any_of } => self.conditions(premises, any_of),
            Claim::Is { subjects, is_of_table, properties } => {
                self.properties(subjects, *is_of_table, properties)
            }
            Claim::In(names, options) => self.options(names, options),
            Claim::Filled(region, grid, cell) => self.filled(*region, grid, cell),
        }
    }
}

impl Shape {
    pub fn parse(text: &str) -> Result<Shape, Mistake> {
        let (tree, rules) = parse::parse(text)?;
        Shape::resolve(tree, rules)?.prepared_for_building()
    }

    /// From a tree that a program has made. It means what its printed text does, so what a user is
    /// shown is what is used, and a mistake's place is in that text.
    pub fn new(mut made: Tree) -> Result<Shape, Mistake> {
        let unread = std::mem::take(&mut made.unread);
        let (mut tree, rules) = parse::parse(&made.to_string())?;
        let is_whole = tree.constraints.len() == made.constraints.len();
        Place::new(1, 1).ensure(is_whole, "a name here is a word of the language; rename it")?;
        for (parsed, own) in tree.constraints.iter_mut().zip(made.constraints) {
            parsed.origin = own.origin;
        }
        Shape::resolve(Tree { unread, ..tree }, rules)?.prepared_for_building()
    }

    /// With one more constraint, as `--where` gives it. Guesses about its names give way to it.
    pub fn narrowed(&self, text: &str) -> Result<Shape, Mistake> {
        let added = self.tree.parse_constraint(text, Origin::Where)?;
        let keeping = |is_kept: &dyn Fn(&Constraint) -> bool| {
            let kept =
                self.tree.constraints.iter().zip(&self.rules).filter(|(own, _)| is_kept(own));
            let kept = kept.map(|(constraint, rule)| (constraint.clone(), rule.clone()));
            let own = (added.clone(), Rule::new(Place::new(1, 1), text.trim()));
            let (constraints, rules) = kept.chain([own]).unzip();
            Shape::resolve(Tree { constraints, ..self.tree.clone() }, rules)?
                .prepared_for_building()
        };
        let is_in_the_way = |own: &Constraint| {
            own.is_guessed() && own.claim.as_chain().is_some() && own.shares_a_name_with(&added)
        };
        keeping(&|_| true).or_else(|mistake| {
            let without_guesses = keeping(&|own| !is_in_the_way(own)).map_err(|_| mistake)?;
            without_guesses.check_bounds().map(|()| without_guesses)
        })
    }

    /// Its constraints may contradict each other.
    pub(super) fn for_reading(tree: Tree) -> Result<Shape, Mistake> {
        let rule = |own: &Constraint| Rule::new(Place::default(), &own.to_string());
        let rules = tree.constraints.iter().map(rule).collect();
        Shape::resolve(tree, rules)
    }

    fn resolve(tree: Tree, mut rules: Vec<Rule>) -> Result<Shape, Mistake> {
        rules.iter_mut().zip(0..).for_each(|(rule, index)| rule.place.constraint = Some(index));
        let mut shape = Shape { rules, ..Shape::default() };
        layout::resolve(&mut shape, &tree.layout)?;
        shape.add_constraints(&tree.constraints)?;
        shape.link()?;
        Ok(Shape { tree, ..shape })
    }

    /// Any constraint may use the words, the reals and the equations of any other. So all are
    /// resolved again until those stay as they are.
    fn add_constraints(&mut self, constraints: &[Constraint]) -> Result<(), Mistake> {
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
            self.variables.iter_mut().for_each(|variable| variable.is_recalled = false);
            (self.pairings, self.all_pairs) = Default::default();
            self.loops.iter_mut().for_each(|repeat| repeat.numbering = None);
            (self.conditions, self.groups, self.totals, self.tables, self.ties) =
                Default::default();
            for (index, constraint) in constraints.iter().enumerate() {
                self.current_rule = index;
                let resolved = self.add_constraint(constraint);
                outcome = outcome.and(resolved.map_err(|mistake| mistake.of_constraint(index)));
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
        Err(self.rules[0].place.mistake("these constraints depend on each other too deeply; state each name's kind and bounds first"))
    }

    /// Values that go in step, and orders of a whole list, are the quickest to check and to meet.
    /// Only a line that is neither has its elements told apart by their positions.
    fn add_constraint(&mut self, constraint: &Constraint) -> Result<(), Mistake> {
        let (conditions, groups, totals) =
            (self.conditions.len(), self.groups.len(), self.totals.len());
        let numberings = Vec::from_iter(self.loops.iter().map(|own| own.numbering.clone()));
        let Err(mistake) = Resolver::new(self).constraint(constraint) else { return Ok(()) };
        if self.totals.len() > totals || !matches!(constraint.claim, Claim::Comparisons { .. }) {
            return Err(mistake);
        }
        self.conditions.truncate(conditions);
        self.groups.truncate(groups);
        self.loops.iter_mut().zip(numberings).for_each(|(own, before)| own.numbering = before);
        let mut resolver = Resolver { slots: Some(Vec::new()), ..Resolver::new(self) };
        let outcome = resolver.constraint(constraint);
        if resolver.has_paired { outcome } else { Err(mistake) }
    }

    fn current_rule(&self) -> (Id, Place) {
        (self.current_rule, self.rules[self.current_rule].place)
    }

    pub(crate) fn is_in_a_count(&self, id: Id) -> bool {
        self.loops.iter().any(|repeat| repeat.count.variables().contains(&id))
    }

    fn add_condition(&mut self, condition: Condition) -> Result<(), Mistake> {
        let (_, place) = self.current_rule();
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
        let (rule, place) = self.current_rule();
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
            (self.current_rule(), variables.map(|id| &self.variables[id]));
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

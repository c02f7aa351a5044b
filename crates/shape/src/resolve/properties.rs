//! The constraints that are written with `is`.

use super::Resolver;
use super::elements::Element;
use super::formula::Term;
use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::groups::Property::{
    self as OfGroup, Acyclic, Connected, Distinct, Forest, Ordered, Simple,
};
use crate::spelling::Spelling;
use crate::tables::{Feature, Table};
use crate::tree::{Cell, Chain, Formula, Mention, Property, Region, Sign};
use crate::{End, Id, Mistake, Node, ROOT};

/// What it asks of all its subject's values together. Any other property is of each value.
fn of_group(property: &Property) -> Option<&'static [OfGroup]> {
    Some(match property {
        Property::Distinct | Property::Permutation => &[Distinct],
        Property::Sorted => &[Ordered { descends: false, strictly: false }],
        Property::Increasing => &[Ordered { descends: false, strictly: true }],
        Property::Nonincreasing => &[Ordered { descends: true, strictly: false }],
        Property::Decreasing => &[Ordered { descends: true, strictly: true }],
        Property::Tree => &[Forest, Connected],
        Property::Forest => &[Forest],
        Property::Simple => &[Simple],
        Property::Connected => &[Connected],
        Property::Acyclic => &[Acyclic],
        _ => return None,
    })
}

impl Resolver<'_> {
    pub fn subject(&mut self, names: &[Mention]) -> Result<Vec<Element>, Mistake> {
        names.iter().map(|name| self.element(name)).collect()
    }

    pub fn properties(
        &mut self,
        subjects: &[Vec<Mention>],
        is_of_table: bool,
        properties: &[Property],
    ) -> Result<(), Mistake> {
        let names = subjects.concat();
        let is_single = |own: &Mention| {
            self.shape.named(&own.name).is_some_and(|id| self.shape.variables[id].scope == ROOT)
        };
        if properties == [Property::Distinct] && names.len() > 1 && names.iter().all(is_single) {
            return self.pairwise_different(&names);
        }
        let mut subjects =
            subjects.iter().map(|own| self.subject(own)).collect::<Result<Vec<_>, _>>()?;
        self.attach_letters(subjects.iter_mut().flatten().collect())?;
        let scope = |subject: &[Element]| self.shape.variables[subject[0].variable].scope;
        let may_be_a_pair = subjects.windows(2).any(|pair| {
            is_of_table || scope(&pair[0]) == scope(&pair[1]) && scope(&pair[0]) != ROOT
        });
        if may_be_a_pair && properties.contains(&Property::Distinct) {
            return Err(subjects[0][0].place.mistake("this may be said of each name, or of the two; write `a != b`, `a b is distinct`, or a line for each name"));
        }
        for (subject, property) in
            subjects.iter().flat_map(|own| properties.iter().map(move |property| (own, property)))
        {
            match (&subject[..], property) {
                ([list], Property::Tree | Property::Forest)
                    if subjects.len() == 1 && !is_of_table =>
                {
                    self.parent_array(list, *property == Property::Tree)?
                }
                _ => self.property(subject, is_of_table, property)?,
            }
        }
        Ok(())
    }

    /// `x, y, z are distinct`
    fn pairwise_different(&mut self, names: &[Mention]) -> Result<(), Mistake> {
        for (a, b) in (1..names.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let [first, second] = [a, b].map(|at| Formula::Name(names[at].clone()));
            let chain =
                Chain { place: names[a].place, ..Chain::pair(first, Sign::Unequal, second) };
            self.conditions(&[], &[vec![chain]])?;
        }
        Ok(())
    }

    /// Its vertices are worked out once all the bounds are known.
    fn parent_array(&mut self, list: &Element, has_one_root: bool) -> Result<(), Mistake> {
        let is_integer = self.shape.variables[list.variable].is_integer();
        list.place
            .ensure(is_integer, "a parent is an integer; remove its decimals or its spelling")?;
        self.check_is_of_all(std::slice::from_ref(list))?;
        self.check_rows(list, false)?;
        let parents = OfGroup::Parents { first: 1, has_one_root };
        self.shape.add_group(vec![list.variable], parents, false)
    }

    /// `border of row is "#"`, or `diagonal of A is 0`.
    pub fn filled(&mut self, region: Region, grid: &Mention, cell: &Cell) -> Result<(), Mistake> {
        let mut element = self.element(grid)?;
        self.attach_letters(vec![&mut element])?;
        let variable = &self.shape.variables[element.variable];
        let (is_word, decimals) = (variable.spelling.is_some(), variable.decimals);
        let cell = match cell {
            Cell::Quoted(text) if is_word && text.chars().count() == 1 => {
                Some(Node::Word(text.chars().collect()))
            }
            Cell::Number(number) if !is_word => {
                self.term(number)?.as_value(decimals).map(Node::Number)
            }
            _ => None,
        };
        let cell = cell
            .ok_or_else(|| grid.place.mistake("give one cell: a number, or a letter in quotes"))?;
        self.add_table(&element, Feature::Filled(region, cell))
    }

    fn add_table(&mut self, element: &Element, feature: Feature) -> Result<(), Mistake> {
        let (mut element, variable) = (element.clone(), element.variable);
        if self.shape.variables[variable].spelling.is_some() {
            self.drop_subscript_of_letter(&mut element)?;
        }
        self.check_is_of_all(&[element])?;
        let ((rule, place), scope) =
            (self.shape.current_rule(), self.shape.variables[variable].scope);
        let (over, repeat) = (self.shape.table_of(scope), &self.shape.loops[scope]);
        let is_grid =
            scope != ROOT && !repeat.is_array && self.shape.variables[variable].spelling.is_some();
        if repeat.body.len() != 1 || repeat.slot_of(variable).is_none() || !is_grid && over == scope
        {
            return Err(place.mistake("this is for a grid, as in `N times: row` or `N times: A[M]`; use a `validate` program"));
        }
        self.shape.tables.push(Table { rule, variable, over, feature });
        Ok(())
    }

    fn property(
        &mut self,
        subject: &[Element],
        is_of_table: bool,
        property: &Property,
    ) -> Result<(), Mistake> {
        let Some(groups) = of_group(property) else {
            return subject.iter().try_for_each(|element| self.of_value(element, property));
        };
        let is_permutation = *property == Property::Permutation;
        if subject.len() > 1 && (is_permutation || matches!(groups, [Ordered { .. }])) {
            return Err(subject[0]
                .place
                .mistake("this is said of one name; put a comma between the names"));
        }
        self.check_is_of_all(subject)?;
        self.check_rows(&subject[0], is_of_table)?;
        let variables = Vec::from_iter(subject.iter().map(|element| element.variable));
        for &group in groups {
            self.shape.add_group(variables.clone(), group, is_of_table)?;
        }
        if is_permutation { self.permutation(variables[0], is_of_table) } else { Ok(()) }
    }

    /// Whether a property is of each row or of all must be plain, and of all only in a table.
    fn check_rows(&self, element: &Element, is_of_table: bool) -> Result<(), Mistake> {
        let scope = self.shape.variables[element.variable].scope;
        let (repeat, is_in_a_table) =
            (&self.shape.loops[scope], self.shape.table_of(scope) != scope);
        let around = &self.shape.loops[repeat.parent].body;
        let is_in_rows = repeat.is_array
            && repeat.parent != ROOT
            && around.iter().position(|item| item.ends_line) == Some(around.len() - 1);
        if is_of_table && is_in_rows && !is_in_a_table {
            Err(element.place.mistake("`all` is for a table, as in `N times: A[M]`; remove it to speak of each row, or use a `validate` program"))
        } else if element.subscripts.len() > 1 && !(is_of_table && is_in_a_table) {
            Err(element.place.mistake("this may be said of each row, or of all; remove the subscripts, and start with `all` for a whole table"))
        } else {
            Ok(())
        }
    }

    fn of_value(&mut self, element: &Element, property: &Property) -> Result<(), Mistake> {
        let divisor = match property {
            Property::MultipleOf(divisor) => self.term(divisor)?,
            Property::Integer => Term::whole(Expr::Number(1)),
            _ => Term::whole(Expr::Number(2)),
        };
        let elements = [vec![element.clone()], std::mem::take(&mut self.elements)].concat();
        if let Some(part) = elements.iter().find(|element| element.total.is_some()) {
            return Err(part.place.mistake("write this with `%`, as in `K % (sum A) = 0`"));
        }
        let (id, variable) = (element.variable, &self.shape.variables[element.variable]);
        let remainder = Term { expr: Expr::Variable(id), decimals: variable.decimals }
            .join(Operator::Remainder, divisor)
            .expr;
        // A long number is spelled as a word.
        let is_long = variable.spelling().is_some_and(Spelling::is_of_digits);
        let (left, right) = match property {
            Property::Word => return self.spell(element, Spelling::any()),
            Property::Symmetric => return self.add_table(element, Feature::Symmetric),
            Property::Integer if variable.is_integer() || is_long => {
                return self.check_is_of_all(&elements);
            }
            Property::Integer | Property::MultipleOf(_) if variable.spelling.is_none() => {
                (remainder, 0)
            }
            Property::Even if variable.is_integer() => (remainder, 0),
            Property::Odd if variable.is_integer() => (remainder, 1),
            Property::Prime if variable.is_integer() => {
                (Expr::IsPrime(Box::new(Expr::Variable(id))), 1)
            }
            _ => {
                let name = &variable.name;
                let remedy = match variable.spelling {
                    Some(_) => format!(
                        "a word; compare its length, as in `|{name}| % 2 = 0`, or use `matches`"
                    ),
                    None => "a real; remove the decimals from its bounds".into(),
                };
                return Err(element
                    .place
                    .mistake(format!("`{property}` is for integers, and {name} is {remedy}")));
            }
        };
        self.require(vec![vec![Comparison(left, Relation::Equal, Expr::Number(right))]], &elements)
    }

    /// Its values are distinct already.
    fn permutation(&mut self, id: Id, is_of_table: bool) -> Result<(), Mistake> {
        let scope = self.shape.variables[id].scope;
        let table = Some(self.shape.table_of(scope)).filter(|&table| is_of_table && table != scope);
        let repeats = [Some(scope), table].into_iter().flatten().map(|id| &self.shape.loops[id]);
        let is_counted = repeats.clone().all(|repeat| repeat.end == End::Counted)
            && !(table.is_some() && self.shape.loops[scope].is_ragged);
        let remedy = "a permutation is of integers, with a stated count; use `is distinct`";
        self.shape
            .current_rule()
            .1
            .ensure(is_counted && self.shape.variables[id].is_integer(), remedy)?;
        let length = repeats
            .map(|repeat| repeat.count.clone())
            .reduce(|a, b| a.join(Operator::Multiply, b))
            .unwrap_or_default();
        let own = Expr::Variable(id);
        [(Expr::Number(1), own.clone()), (own, length)].into_iter().try_for_each(|(low, high)| {
            self.require(vec![vec![Comparison(low, Relation::AtMost, high)]], &[])
        })
    }
}

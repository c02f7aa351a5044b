//! Finding and changing the names in a tree.

use super::*;

type Visit<'a> = &'a mut dyn FnMut(&mut String);

impl Tree {
    /// Those of the layout, in the order in which they come.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        // A count repeats a name, and so may the lines of a choice.
        visit_layout(&mut self.layout.clone(), &mut |name| {
            names.extend((!names.contains(name)).then(|| name.clone()));
        });
        names
    }

    /// All at once, so two names can change places. `None` keeps a name.
    pub fn rename(&mut self, new_name: impl Fn(&str) -> Option<String>) {
        let visit = &mut |name: &mut String| {
            if let Some(new) = new_name(name) {
                *name = new;
            }
        };
        visit_layout(&mut self.layout, visit);
        self.constraints.iter_mut().for_each(|constraint| constraint.visit_names(visit));
    }
}

fn visit_layout(statements: &mut [Statement], visit: Visit) {
    for statement in statements {
        match statement {
            Statement::Line(fields) => visit_fields(fields, visit),
            Statement::Choice(lines, _) => {
                lines.iter_mut().for_each(|own| visit_fields(own, visit))
            }
            Statement::Repeat(repetition, body, _) => {
                if let Repetition::Times(count) = repetition {
                    count.visit_names(visit);
                }
                visit_layout(body, visit);
            }
        }
    }
}

fn visit_fields(fields: &mut [Field], visit: Visit) {
    for field in fields {
        match field {
            Field::Value(name, _) => visit(name),
            Field::Literal(_) => {}
            Field::Array(element, count, _) => {
                visit_formulas(count, visit);
                visit_fields(element, visit);
            }
        }
    }
}

fn visit_formulas<'f>(formulas: impl IntoIterator<Item = &'f mut Formula>, visit: Visit) {
    formulas.into_iter().for_each(|formula| formula.visit_names(visit));
}

fn visit_chains<'c>(chains: impl IntoIterator<Item = &'c mut Chain>, visit: Visit) {
    visit_formulas(chains.into_iter().flat_map(|chain| &mut chain.links).flatten(), visit);
}

impl Constraint {
    /// Each name that it mentions, as often as it does.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.clone().visit_names(&mut |name| names.push(name.clone()));
        names
    }

    pub(crate) fn shares_a_name_with(&self, other: &Constraint) -> bool {
        let others = other.names();
        self.names().iter().any(|name| others.contains(name))
    }

    fn visit_names(&mut self, visit: Visit) {
        match &mut self.claim {
            Claim::Comparisons { premises, any_of } => {
                visit_chains(premises.iter_mut().chain(any_of.iter_mut().flatten()), visit)
            }
            Claim::Is { subjects, properties, .. } => {
                subjects.iter_mut().flatten().for_each(|subject| subject.visit_names(visit));
                for property in properties {
                    if let Property::MultipleOf(divisor) = property {
                        divisor.visit_names(visit);
                    }
                }
            }
            Claim::In(subjects, options) => {
                subjects.iter_mut().for_each(|subject| subject.visit_names(visit));
                match options {
                    Options::Numbers(numbers) => visit_formulas(numbers, visit),
                    Options::ValuesOf(list) => list.visit_names(visit),
                    Options::Letters(_) | Options::Words(_) | Options::Pattern(_) => {}
                }
            }
            Claim::Filled(_, grid, _) => grid.visit_names(visit),
        }
        visit_chains(&mut self.ranges, visit);
    }
}

impl Formula {
    fn visit_names(&mut self, visit: Visit) {
        match self {
            Formula::Number(..) | Formula::Index(..) | Formula::Lines(..) | Formula::Dots => {}
            Formula::Name(mention)
            | Formula::Count(_, mention, _)
            | Formula::Distinct(mention, _)
            | Formula::DistinctLetters(mention, _)
            | Formula::Repetitions(mention) => mention.visit_names(visit),
            Formula::Negative(inner)
            | Formula::Size(inner)
            | Formula::Sum(inner, _)
            | Formula::PerTest(inner) => inner.visit_names(visit),
            Formula::Binary(_, operands, _) => visit_formulas(operands.iter_mut(), visit),
        }
    }
}

impl Mention {
    fn visit_names(&mut self, visit: Visit) {
        visit(&mut self.name);
        visit_formulas(&mut self.subscripts, visit);
    }
}

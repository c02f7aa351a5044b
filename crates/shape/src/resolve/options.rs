//! What a name may be: the constraints that are written with `in` and `matches`.

use super::Resolver;
use super::chain::compare;
use super::elements::Element;
use super::formula::Term;
use crate::Mistake;
use crate::expr::Expr;
use crate::parse::bad_pattern;
use crate::spelling::Spelling;
use crate::tree::{Formula, Mention, Options, Sign};

impl Resolver<'_> {
    pub fn options(&mut self, names: &[Mention], options: &Options) -> Result<(), Mistake> {
        let mut elements = self.subject(names)?;
        self.attach_letters(elements.iter_mut().collect())?;
        elements.into_iter().try_for_each(|element| self.restrict(element, options))
    }

    fn restrict(&mut self, mut element: Element, options: &Options) -> Result<(), Mistake> {
        match options {
            Options::Numbers(numbers) => return self.one_of(element, numbers),
            Options::ValuesOf(list) => {
                let list = self.element(list)?;
                let variables = [element.variable, list.variable];
                [element, list].into_iter().try_for_each(|own| self.check_is_of_all(&[own]))?;
                return self.shape.add_tie(variables, None);
            }
            Options::Letters(_) => drop(self.drop_subscript_of_letter(&mut element)?),
            Options::Words(_) | Options::Pattern(_) => {}
        }
        let spelling = Spelling::of(options).map_err(|why| bad_pattern(&why, element.place))?;
        self.spell(&element, spelling)
    }

    fn one_of(&mut self, element: Element, numbers: &[Formula]) -> Result<(), Mistake> {
        let numbers = numbers.iter().map(|own| self.term(own)).collect::<Result<Vec<_>, _>>()?;
        let (id, is_count) = (element.variable, self.shape.is_in_a_count(element.variable));
        let variable = &mut self.shape.variables[id];
        let mut elements = std::mem::take(&mut self.elements);
        let are_plain =
            variable.spelling.is_none() && elements.iter().all(|own| own.total.is_none());
        element.place.ensure(
            are_plain,
            "give plain numbers for a number, and for a word put them in quotes",
        )?;
        if !is_count {
            variable.decimals =
                numbers.iter().map(|number| number.decimals).fold(variable.decimals, u32::max);
        }
        let own = Term { expr: Expr::Variable(id), decimals: variable.decimals };
        elements.push(element);
        let equals = |number| vec![compare(own.clone(), Sign::Equal, number)];
        self.require(numbers.into_iter().map(equals).collect(), &elements)
    }

    pub(super) fn spell(&mut self, element: &Element, spelling: Spelling) -> Result<(), Mistake> {
        let ((rule, place), id) = (self.shape.current_rule(), element.variable);
        self.check_is_of_all(std::slice::from_ref(element))?;
        let is_count = self.shape.loops.iter().any(|repeat| repeat.count.as_variable() == Some(id));
        let variable = &mut self.shape.variables[id];
        let name = &variable.name;
        place.ensure(
            !is_count,
            format!("{name} is a count, so it cannot be a word; give its numbers without quotes"),
        )?;
        match variable.spelling.as_ref().filter(|(_, other)| *other != rule) {
            Some(_) if matches!(spelling, Spelling::Any(_)) => {}
            None | Some((Spelling::Any(_), _)) => {
                (variable.spelling, variable.decimals) = (Some((spelling, rule)), 0)
            }
            Some(_) => {
                return Err(place.mistake(format!(
                    "another line already says how {name} is spelled; keep one"
                )));
            }
        }
        Ok(())
    }
}

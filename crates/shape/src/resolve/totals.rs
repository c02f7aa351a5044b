//! `sum` and `count`, each of which becomes a hidden variable.

use super::Resolver;
use super::formula::Term;
use crate::expr::Expr;
use crate::spelling::{Alphabet, Spelling};
use crate::tree::{Cell, Formula, Mention};
use crate::{End, Id, Measure, Mistake, Node, Place, ROOT, Total, Variable};

impl Resolver<'_> {
    pub fn sum(&mut self, whole: &Formula, term: &Formula, place: Place) -> Result<Term, Mistake> {
        let first = self.elements.len();
        let Term { expr, decimals } = self.term(term)?;
        let (shape, parts) = (&self.shape, expr.variables());
        let scope = |id: Id| shape.variables[id].scope;
        let is_last = |&last: &Id| {
            scope(last) != ROOT
                && expr.letters().is_empty()
                && parts.iter().all(|&id| {
                    !shape.variables[id].is_hidden && shape.encloses(scope(id), scope(last))
                })
        };
        let source = parts.iter().copied().max().filter(is_last);
        let source = source.ok_or_else(|| {
            place.mistake("`sum` adds up something that repeats, as in `sum N <= 10^5`")
        })?;
        let result = self.add_result(whole, first, source, decimals, place)?;
        let measure = Measure::Sum(expr);
        self.shape.totals.push(Total {
            result,
            source,
            measure,
            may_be_of_a_row: false,
            is_per_test: false,
        });
        Ok(Term { expr: Expr::Variable(result), decimals })
    }

    /// A test is a round of the outermost repeat.
    pub fn per_test(&mut self, whole: &Formula, sum: &Formula) -> Result<Term, Mistake> {
        let term = self.term(sum)?;
        let total = self.shape.totals.last_mut().expect("only a sum is per test");
        total.is_per_test = true;
        let (result, source) = (total.result, total.source);
        self.shape.variables[result].name = whole.to_string();
        self.shape.variables[result].place.ensure(
            self.shape.loops_around(source).len() > 1,
            "`per test` is for what repeats within each test; remove it",
        )?;
        Ok(term)
    }

    pub fn count_distinct(
        &mut self,
        whole: &Formula,
        among: &Mention,
        place: Place,
    ) -> Result<Term, Mistake> {
        let element = self.element(among)?;
        let (source, may_be_of_a_row) = (element.variable, element.subscripts.len() == 1);
        let repeats = self.shape.variables[source].scope != ROOT;
        place.ensure(repeats, "`count distinct` is for a name that repeats; for a word's letters, use a `validate` program")?;
        self.elements.push(element);
        let result = self.add_result(whole, self.elements.len() - 1, source, 0, place)?;
        let measure = Measure::Distinct;
        self.shape.totals.push(Total {
            result,
            source,
            measure,
            may_be_of_a_row,
            is_per_test: false,
        });
        Ok(Term::whole(Expr::Variable(result)))
    }

    /// `count "S" in row`
    pub fn count(
        &mut self,
        whole: &Formula,
        cell: &Cell,
        among: &Mention,
        place: Place,
    ) -> Result<Term, Mistake> {
        let mut element = self.element(among)?;
        let source = element.variable;
        let measure = match cell {
            Cell::Quoted(text) => self.count_text(text, source, place)?,
            Cell::Number(number) => self.count_number(number, source, place)?,
        };
        let is_of_letters = matches!(measure, Measure::Letters(_))
            && self.drop_subscript_of_letter(&mut element)?;
        let may_be_of_a_row = element.subscripts.len() == 1 && !is_of_letters;
        self.elements.push(element);
        let result = self.add_result(whole, self.elements.len() - 1, source, 0, place)?;
        self.shape.totals.push(Total {
            result,
            source,
            measure,
            may_be_of_a_row,
            is_per_test: false,
        });
        Ok(Term::whole(Expr::Variable(result)))
    }

    fn count_text(&mut self, text: &str, source: Id, place: Place) -> Result<Measure, Mistake> {
        place.ensure(!text.is_empty(), "put what is to be counted between the quotes")?;
        let any_word = (Spelling::Any(Alphabet::parse("a-z")), self.shape.current_rule);
        Ok(match self.shape.variables[source].spelling.get_or_insert(any_word) {
            (Spelling::OneOf(_), _) => Measure::Equal(Node::Word(text.chars().collect())),
            _ => Measure::Letters(Alphabet::parse(text)),
        })
    }

    fn count_number(
        &mut self,
        number: &Formula,
        source: Id,
        place: Place,
    ) -> Result<Measure, Mistake> {
        let term = self.term(number)?;
        let Variable { name, spelling, decimals, .. } = &self.shape.variables[source];
        match (spelling, term.as_value(*decimals)) {
            (None, Some(value)) => Ok(Measure::Equal(Node::Number(value))),
            (Some(_), Some(digit @ 0..=9)) if term.decimals == 0 => {
                self.count_text(&digit.to_string(), source, place)
            }
            _ => {
                Err(place
                    .mistake(format!("give a number that {name} can be, or letters in quotes")))
            }
        }
    }

    /// `count x`
    pub fn repetitions(&mut self, mention: &Mention) -> Result<Term, Mistake> {
        let element = self.element(mention)?;
        let scopes = self.shape.scopes(self.shape.variables[element.variable].scope);
        let open =
            scopes.map(|scope| &self.shape.loops[scope]).find(|repeat| repeat.end != End::Counted);
        let open = open.filter(|_| element.is_plain()).ok_or_else(|| {
            mention.place.mistake("`count x` is for a name that repeats with no stated count; bound the count's own name")
        })?;
        Ok(Term::whole(open.count.clone()))
    }

    /// Adds the variable for a total, in which the elements from `first` on stand.
    fn add_result(
        &mut self,
        whole: &Formula,
        first: usize,
        source: Id,
        decimals: u32,
        place: Place,
    ) -> Result<Id, Mistake> {
        let result = self.shape.variables.len();
        let scope = self.shape.variables[source].scope;
        let is_in_a_table = self.shape.table_of(scope) != scope;
        let is_ranged = |letter: &(char, _)| {
            self.elements[first..]
                .iter()
                .any(|own| (is_in_a_table || own.subscripts.len() > 1) && own.has_letter(letter.0))
        };
        if self.mentioned.iter().any(is_ranged) {
            return Err(place.mistake(
                "a total takes in all the rows; remove the range, or use a `validate` program",
            ));
        }
        self.elements[first..].iter_mut().for_each(|element| element.total = Some(result));
        let place = Place { constraint: Some(self.shape.current_rule), ..place };
        let name = whole.to_string();
        self.shape.variables.push(Variable {
            name,
            place,
            decimals,
            is_hidden: true,
            ..Variable::default()
        });
        Ok(result)
    }
}

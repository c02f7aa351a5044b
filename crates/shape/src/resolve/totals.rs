//! `sum` and `count`, each of which becomes a hidden variable.

use super::Resolver;
use super::elements::Element;
use super::formula::Term;
use crate::expr::Expr;
use crate::spelling::{Alphabet, Spelling};
use crate::tree::{Cell, Formula, Mention};
use crate::{End, Id, Measure, Mistake, Node, Part, Place, ROOT, Total, Variable};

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
        self.add_total(whole, first, Total::new(source, Measure::Sum(expr)), decimals, place)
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
        let repeats = self.shape.variables[element.variable].scope != ROOT;
        place.ensure(repeats, "`count distinct` is for a name that repeats; for a word, write `count distinct letters of S`")?;
        let may_be_of_a_row = element.subscripts.len() == 1;
        self.add_count(whole, element, Measure::Distinct, may_be_of_a_row, place)
    }

    pub fn count_letters(
        &mut self,
        whole: &Formula,
        word: &Mention,
        place: Place,
    ) -> Result<Term, Mistake> {
        let element = self.element(word)?;
        let has_an_alphabet = self.word(element.variable).alphabet().is_some();
        place
            .ensure(has_an_alphabet, "this is for a word with an alphabet, as in `S in \"a-z\"`")?;
        self.add_count(whole, element, Measure::DistinctLetters, false, place)
    }

    /// `count lines 2`
    pub fn count_lines(
        &mut self,
        whole: &Formula,
        start: &str,
        place: Place,
    ) -> Result<Term, Mistake> {
        let mut found = Vec::new();
        for item in self.shape.loops[1..].iter().flat_map(|repeat| &repeat.body) {
            let Part::Choice(choice, lines) = &item.part else { continue };
            let starts =
                |&at: &usize| matches!(&lines[at][0].part, Part::Literal(own) if own == start);
            found.extend((0..lines.len()).filter(starts).map(|at| (*choice, at)));
        }
        let [(choice, line)] = found[..] else {
            return Err(place.mistake(format!("one of the lines that `or` offers in a repeat must start with {start}, and no other; for a name, write `count 2 in t`")));
        };
        self.add_total(
            whole,
            self.elements.len(),
            Total::new(choice, Measure::Lines(line)),
            0,
            place,
        )
    }

    /// A name whose letters are counted is a word, even if no line says so.
    fn word(&mut self, id: Id) -> &Spelling {
        let any_word = (Spelling::any(), self.shape.current_rule);
        &self.shape.variables[id].spelling.get_or_insert(any_word).0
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
        self.add_count(whole, element, measure, may_be_of_a_row, place)
    }

    fn count_text(&mut self, text: &str, source: Id, place: Place) -> Result<Measure, Mistake> {
        place.ensure(!text.is_empty(), "put what is to be counted between the quotes")?;
        Ok(match self.word(source) {
            Spelling::OneOf(_) => Measure::Equal(Node::Word(text.chars().collect())),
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

    fn add_count(
        &mut self,
        whole: &Formula,
        among: Element,
        measure: Measure,
        may_be_of_a_row: bool,
        place: Place,
    ) -> Result<Term, Mistake> {
        let total = Total { may_be_of_a_row, ..Total::new(among.variable, measure) };
        self.elements.push(among);
        self.add_total(whole, self.elements.len() - 1, total, 0, place)
    }

    /// Gives a total its variable. The elements from `first` on stand in it.
    fn add_total(
        &mut self,
        whole: &Formula,
        first: usize,
        total: Total,
        decimals: u32,
        place: Place,
    ) -> Result<Term, Mistake> {
        let result = self.shape.variables.len();
        let scope = self.shape.variables[total.source].scope;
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
        let variable = Variable::hidden(whole.to_string(), ROOT, place);
        self.shape.variables.push(Variable { decimals, ..variable });
        self.shape.totals.push(Total { result, ..total });
        Ok(Term { expr: Expr::Variable(result), decimals })
    }
}

impl Total {
    fn new(source: Id, measure: Measure) -> Total {
        Total { result: 0, source, measure, may_be_of_a_row: false, is_per_test: false }
    }
}

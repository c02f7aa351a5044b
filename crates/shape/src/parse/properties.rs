//! Parsing the subject of a constraint that is written with a verb, and the properties after `is`.

use judge_common::text::suggest;

use super::elements::Element;
use super::formula::{Formula, Term};
use super::lex::{Kind, unescape};
use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::groups::Property::{self, Acyclic, Connected, Distinct, Forest, Ordered, Simple};
use crate::spelling::{Alphabet, Spelling};
use crate::tables::{Feature, Region, Table};
use crate::{End, Id, Mistake, Node, Place, ROOT};

const OF_GROUPS: [(&str, &[Property]); 12] = [
    ("distinct", &[Distinct]),
    ("permutation", &[Distinct]),
    ("sorted", &[Ordered { descends: false, strictly: false }]),
    ("nondecreasing", &[Ordered { descends: false, strictly: false }]),
    ("increasing", &[Ordered { descends: false, strictly: true }]),
    ("nonincreasing", &[Ordered { descends: true, strictly: false }]),
    ("decreasing", &[Ordered { descends: true, strictly: true }]),
    ("tree", &[Forest, Connected]),
    ("forest", &[Forest]),
    ("simple", &[Simple]),
    ("connected", &[Connected]),
    ("acyclic", &[Acyclic]),
];
const OF_VALUES: [&str; 7] = ["symmetric", "even", "odd", "prime", "multiple", "word", "integer"];

impl Formula<'_, '_> {
    pub fn properties(&mut self) -> Result<(), Mistake> {
        if matches!(self.cursor.tokens, [_, of, ..] if of.is("of")) {
            return self.part_of_a_table();
        }
        let is_of_table = self.shape.lookup("all").is_none() && self.cursor.eat("all");
        // A comma parts subjects, and a space joins names into a pair.
        let mut subjects = vec![vec![self.element()?]];
        while let Some(next) = self
            .cursor
            .tokens
            .first()
            .filter(|next| !["in", "is", "are", "matches"].iter().any(|verb| next.is(verb)))
        {
            if next.is(",") || next.is("and") {
                self.cursor.advance();
                subjects.push(Vec::new());
            }
            let element = self.element()?;
            subjects.last_mut().expect("there is a subject").push(element);
        }
        self.attach_letters(subjects.iter_mut().flatten().collect())?;
        let scope = |subject: &Vec<Element>| self.shape.variables[subject[0].variable].scope;
        let is_listed = subjects.windows(2).any(|pair| {
            is_of_table || scope(&pair[0]) == scope(&pair[1]) && scope(&pair[0]) != ROOT
        });
        let verb = ["in", "matches", "is", "are"].into_iter().find(|verb| self.cursor.eat(verb));
        let start = self.cursor;
        for subject in &subjects {
            for own in subject.chunks(if matches!(verb, Some("in" | "matches")) {
                1
            } else {
                subject.len()
            }) {
                self.cursor = start;
                match verb {
                    Some("in") => self.options(own[0].clone())?,
                    Some("matches") => self.pattern(&own[0])?,
                    _ => loop {
                        self.property(own, is_of_table, is_listed)?;
                        if !(self.cursor.eat(",") | self.cursor.eat("and")) {
                            break;
                        }
                    },
                }
            }
        }
        Ok(())
    }

    /// `border of row is "#"`, or `diagonal of A is 0`.
    fn part_of_a_table(&mut self) -> Result<(), Mistake> {
        let regions =
            [("border", Region::Border), ("diagonal", Region::Diagonal), ("ends", Region::Ends)];
        let Some((_, region)) = regions.into_iter().find(|(name, _)| self.cursor.eat(name)) else {
            return Err(self
                .cursor
                .place()
                .mistake("a grid has a `border`, a `diagonal` and `ends`"));
        };
        self.cursor.expect("of")?;
        let mut element = self.element()?;
        self.attach_letters(vec![&mut element])?;
        self.cursor.expect("is")?;
        let (variable, place) = (&self.shape.variables[element.variable], self.cursor.place());
        let (is_word, decimals) = (variable.spelling.is_some(), variable.decimals);
        let cell = match self.cursor.peek() {
            Some(Kind::Quoted(word)) if is_word && unescape(word).chars().count() == 1 => {
                self.cursor.advance().map(|_| Node::Word(unescape(word).chars().collect()))
            }
            _ if is_word => None,
            _ => self.sum()?.as_value(decimals).map(Node::Number),
        };
        let cell =
            cell.ok_or_else(|| place.mistake("give one cell: a number, or a letter in quotes"))?;
        self.add_table(&element, Feature::Filled(region, cell))
    }

    fn add_table(&mut self, element: &Element, feature: Feature) -> Result<(), Mistake> {
        let (mut element, variable) = (element.clone(), element.variable);
        if self.shape.variables[variable].spelling.is_some() {
            self.drop_subscript_of_letter(&mut element)?;
        }
        self.check_is_of_all(&[element])?;
        let ((rule, place), scope) = (self.shape.last_rule(), self.shape.variables[variable].scope);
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

    /// Its name, with the words before it that change its meaning.
    fn property_name(&mut self) -> Result<String, Mistake> {
        while ["a", "an"].iter().any(|article| self.cursor.eat(article)) {}
        let place = self.cursor.place();
        let adverb = ["pairwise", "strictly"].into_iter().find(|adverb| self.cursor.eat(adverb));
        let mut word = String::new();
        if self.cursor.eat("non") {
            self.cursor.eat("-");
            word += "non";
        }
        if let Some(Kind::Name(name)) = self.cursor.advance() {
            word += name;
        }
        match (adverb, word.as_str()) {
            (None, _)
            | (Some("pairwise"), "distinct")
            | (Some("strictly"), "increasing" | "decreasing") => Ok(word),
            (Some("strictly"), "sorted") => Ok("increasing".into()),
            (Some(adverb), _) => Err(place.mistake(format!(
                "`{adverb} {word}` is no property; remove `{adverb}`, or use a `validate` program"
            ))),
        }
    }

    /// `is_listed` if a comma joins the subject to another name that repeats with it, or after `all`.
    fn property(
        &mut self,
        subject: &[Element],
        is_of_table: bool,
        is_listed: bool,
    ) -> Result<(), Mistake> {
        let (place, word) = (self.cursor.place(), self.property_name()?);
        if word == "distinct" && is_listed {
            return Err(place.mistake("this may be said of each name, or of the two; write `a != b`, `a b is distinct`, or a line for each name"));
        }
        if let Some((_, properties)) = OF_GROUPS.iter().find(|(known, _)| *known == word) {
            let is_of_one = matches!(properties, [Ordered { .. }]) || word == "permutation";
            if subject.len() > 1 && is_of_one {
                return Err(
                    place.mistake("this is said of one name; put a comma between the names")
                );
            }
            self.check_is_of_all(subject)?;
            self.check_rows(&subject[0], is_of_table)?;
            let variables = Vec::from_iter(subject.iter().map(|element| element.variable));
            properties.iter().try_for_each(|&property| {
                self.shape.add_group(variables.clone(), property, is_of_table)
            })?;
            self.cursor.eat("graph");
            return if word == "permutation" {
                self.permutation(variables[0], is_of_table)
            } else {
                Ok(())
            };
        }
        let divisor = match word.as_str() {
            "multiple" => self.cursor.expect("of").and_then(|()| self.sum())?,
            "integer" | "integers" => Term::whole(Expr::Number(1)),
            _ => Term::whole(Expr::Number(2)),
        };
        let in_divisor = std::mem::take(&mut self.elements);
        if let Some(part) = in_divisor.iter().find(|element| element.total.is_some()) {
            return Err(part.place.mistake("write this with `%`, as in `K % (sum A) = 0`"));
        }
        subject
            .iter()
            .try_for_each(|element| self.of_value(element, &word, (&divisor, &in_divisor), place))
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

    fn of_value(
        &mut self,
        element: &Element,
        word: &str,
        (divisor, in_divisor): (&Term, &[Element]),
        place: Place,
    ) -> Result<(), Mistake> {
        let (id, variable) = (element.variable, &self.shape.variables[element.variable]);
        let own = Term { expr: Expr::Variable(id), decimals: variable.decimals };
        let (left, right) = match word {
            "word" => return self.spell(element, Spelling::Any(Alphabet::parse("a-z"))),
            "symmetric" => return self.add_table(element, Feature::Symmetric),
            // A long number is spelled as a word.
            "integer" | "integers"
                if variable.is_integer()
                    || variable.spelling().is_some_and(Spelling::is_of_digits) =>
            {
                return self.check_is_of_all(std::slice::from_ref(element));
            }
            "integer" | "integers" | "multiple" if variable.spelling.is_none() => {
                (own.join(Operator::Remainder, divisor.clone()).expr, 0)
            }
            "even" | "odd" if variable.is_integer() => {
                (own.expr.join(Operator::Remainder, Expr::Number(2)), i128::from(word == "odd"))
            }
            "prime" if variable.is_integer() => (Expr::IsPrime(Box::new(own.expr)), 1),
            _ if word == "integers" || OF_VALUES.contains(&word) => {
                let remedy = if variable.spelling.is_some() {
                    format!(
                        "a word; compare its length, as in `|{}| % 2 = 0`, or use `matches`",
                        variable.name
                    )
                } else {
                    "a real; remove the decimals from its bounds".into()
                };
                return Err(place.mistake(format!(
                    "`{word}` is for integers, and {} is {remedy}",
                    variable.name
                )));
            }
            _ => {
                let known = OF_GROUPS.iter().map(|(known, _)| *known).chain(OF_VALUES);
                return Err(
                    place.mistake(format!("`{word}` is no property{}", suggest(word, known)))
                );
            }
        };
        let elements = [std::slice::from_ref(element), in_divisor].concat();
        self.require(vec![vec![Comparison(left, Relation::Equal, Expr::Number(right))]], &elements)
    }

    /// Its values are distinct already.
    fn permutation(&mut self, id: Id, is_of_table: bool) -> Result<(), Mistake> {
        let scope = self.shape.variables[id].scope;
        let table = Some(self.shape.table_of(scope)).filter(|&table| is_of_table && table != scope);
        let repeats = [Some(scope), table].into_iter().flatten().map(|id| &self.shape.loops[id]);
        if repeats.clone().any(|repeat| repeat.end != End::Counted)
            || !self.shape.variables[id].is_integer()
        {
            return Err(self
                .shape
                .last_rule()
                .1
                .mistake("a permutation is of integers, with a stated count; use `is distinct`"));
        }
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

//! Parsing the constraints that are written with `in`, `matches` and `is`.

use super::chain::compare;
use super::formula::{Formula, Term};
use super::lex::{Kind, unescape};
use crate::model::names;
use crate::model::shape::expr::{Comparison, Expr, Operator, Relation};
use crate::model::shape::groups::Property::{
    self, Acyclic, Connected, Distinct, Forest, Ordered, Simple,
};
use crate::model::shape::spelling::{Alphabet, Pattern, Spelling};
use crate::model::shape::tables::{Feature, Region, Table};
use crate::model::shape::{End, Id, Mistake, Node, ROOT};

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
        let mut subjects = vec![vec![self.variable()?]];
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
            let id = self.variable()?;
            subjects.last_mut().into_iter().for_each(|subject| subject.push(id));
        }
        if let Some((.., place)) = self.elements.first() {
            return Err(place.mistake("this is about every element; remove the subscript"));
        }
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
                    Some("in") => self.options(own[0])?,
                    Some("matches") => self.pattern(own[0])?,
                    _ => loop {
                        self.property(own, is_of_table)?;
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
        let id = self.variable()?;
        self.cursor.expect("is")?;
        let (variable, place) = (&self.shape.variables[id], self.cursor.place());
        let (is_word, decimals) = (variable.spelling.is_some(), variable.decimals);
        let cell = match self.cursor.peek() {
            Some(Kind::Quoted(word)) if is_word => {
                self.cursor.advance().map(|_| Node::Word(unescape(word).chars().collect()))
            }
            _ if is_word => None,
            _ => self
                .sum()?
                .aligned(Term { expr: Expr::Number(0), decimals })
                .0
                .as_number()
                .map(Node::Number),
        };
        let cell =
            cell.ok_or_else(|| place.mistake("give one cell: a number, or a letter in quotes"))?;
        self.add_table(id, Feature::Filled(region, cell))
    }

    fn add_table(&mut self, variable: Id, feature: Feature) -> Result<(), Mistake> {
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

    fn options(&mut self, id: Id) -> Result<(), Mistake> {
        if let Some(Kind::Name(name)) = self.cursor.peek()
            && self.shape.lookup(name).is_some()
        {
            let list = self.variable()?;
            return self.shape.add_tie([id, list], None);
        }
        let is_bracketed = self.cursor.eat("(");
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        while words.len() + numbers.len() == 0 || self.cursor.eat(",") {
            match self.cursor.peek() {
                Some(Kind::Quoted(word)) if numbers.is_empty() && !word.trim().is_empty() => words.extend(self.cursor.advance().map(|_| unescape(word))),
                Some(Kind::Number(..) | Kind::Sign("-")) if words.is_empty() => numbers.push(self.sum()?),
                _ => return Err(self.cursor.mistake("give letters, words or numbers, as in `\"a-z\"`, `\"push\", \"pop\"` or `1, 2, 5`")),
            }
        }
        if is_bracketed {
            self.cursor.expect(")")?;
        }
        match &words[..] {
            [] => {
                let variable = &mut self.shape.variables[id];
                variable.decimals =
                    numbers.iter().map(|number| number.decimals).fold(variable.decimals, u32::max);
                let own = Term { expr: Expr::Variable(id), decimals: variable.decimals };
                self.shape.require(
                    numbers
                        .into_iter()
                        .map(|number| vec![compare(own.clone(), "=", number)])
                        .collect(),
                )
            }
            [letters] => self.spell(id, Spelling::Letters(Alphabet::parse(letters))),
            _ => self.spell(
                id,
                Spelling::OneOf(words.iter().map(|word| word.trim().chars().collect()).collect()),
            ),
        }
    }

    fn pattern(&mut self, id: Id) -> Result<(), Mistake> {
        let place = self.cursor.place();
        let parsed = match self.cursor.advance() {
            Some(Kind::Quoted(pattern)) => Pattern::parse(pattern),
            _ => Err("it is not in quotes".into()),
        };
        let pattern = parsed.map_err(|why| {
            place.mistake(format!("{why}; write a regular expression, such as \"[a-h][1-8]\""))
        })?;
        self.spell(id, Spelling::Matching(pattern))
    }

    fn spell(&mut self, id: Id, spelling: Spelling) -> Result<(), Mistake> {
        let (rule, place) = self.shape.last_rule();
        let is_count = self.shape.loops.iter().any(|repeat| repeat.count.as_variable() == Some(id));
        let variable = &mut self.shape.variables[id];
        match &variable.spelling {
            _ if is_count => {
                return Err(place.mistake(format!(
                    "{} is a count, so it cannot be a word; give its numbers without quotes",
                    variable.name
                )));
            }
            Some((_, other)) if *other != rule && matches!(spelling, Spelling::Any(_)) => {}
            Some((Spelling::Letters(_) | Spelling::OneOf(_) | Spelling::Matching(_), other))
                if *other != rule =>
            {
                return Err(place.mistake(format!(
                    "another line already says how {} is spelled; keep one",
                    variable.name
                )));
            }
            _ => (variable.spelling, variable.decimals) = (Some((spelling, rule)), 0),
        }
        Ok(())
    }

    fn property(&mut self, subject: &[Id], is_of_table: bool) -> Result<(), Mistake> {
        while ["a", "an", "pairwise", "strictly"].iter().any(|filler| self.cursor.eat(filler)) {}
        let place = self.cursor.place();
        let prefix = if self.cursor.eat("non") && self.cursor.eat("-") { "non" } else { "" };
        let word = if let Some(Kind::Name(word)) = self.cursor.advance() {
            format!("{prefix}{word}")
        } else {
            String::new()
        };
        let is_order = |properties: &[Property]| matches!(properties, [Ordered { .. }]);
        if let Some((_, properties)) = OF_GROUPS.iter().find(|(known, _)| *known == word) {
            if subject.len() > 1 && (is_order(properties) || word == "permutation") {
                return Err(
                    place.mistake("this is said of one name; put a comma between the names")
                );
            }
            properties.iter().try_for_each(|&property| {
                self.shape.add_group(subject.into(), property, is_of_table)
            })?;
            self.cursor.eat("graph");
            return if word == "permutation" {
                self.permutation(subject[0], is_of_table)
            } else {
                Ok(())
            };
        }
        let multiple = if word == "multiple" {
            self.cursor.expect("of").and_then(|()| self.sum())?.expr
        } else {
            Expr::Number(2)
        };
        for &id in subject {
            let own = Expr::Variable(id);
            let (left, right) = match word.as_str() {
                "word" => {
                    self.spell(id, Spelling::Any(Alphabet::parse("a-z")))?;
                    continue;
                }
                "symmetric" => {
                    self.add_table(id, Feature::Symmetric)?;
                    continue;
                }
                "integer" | "integers" => continue,
                "even" | "odd" | "multiple" => {
                    (own.join(Operator::Remainder, multiple.clone()), i128::from(word == "odd"))
                }
                "prime" => (Expr::IsPrime(Box::new(own)), 1),
                _ => {
                    let known = OF_GROUPS.iter().map(|(known, _)| *known).chain(OF_VALUES);
                    return Err(place.mistake(format!(
                        "`{word}` is no property{}",
                        names::suggest(&word, known)
                    )));
                }
            };
            self.shape.require(vec![vec![Comparison(
                left,
                Relation::Equal,
                Expr::Number(right),
            )]])?;
        }
        Ok(())
    }

    /// Its values are distinct already.
    fn permutation(&mut self, id: Id, is_of_table: bool) -> Result<(), Mistake> {
        let scope = self.shape.variables[id].scope;
        let table = Some(self.shape.table_of(scope)).filter(|&table| is_of_table && table != scope);
        let repeats = [Some(scope), table].into_iter().flatten().map(|id| &self.shape.loops[id]);
        if repeats.clone().any(|repeat| repeat.end != End::Counted)
            || self.shape.variables[id].spelling.is_some()
        {
            return Err(self
                .shape
                .last_rule()
                .1
                .mistake("a permutation is of numbers, with a stated count; use `is distinct`"));
        }
        let length = repeats
            .map(|repeat| repeat.count.clone())
            .reduce(|a, b| a.join(Operator::Multiply, b))
            .unwrap_or_default();
        self.shape.require(vec![vec![Comparison(
            Expr::Number(1),
            Relation::AtMost,
            Expr::Variable(id),
        )]])?;
        self.shape.require(vec![vec![Comparison(Expr::Variable(id), Relation::AtMost, length)]])
    }
}

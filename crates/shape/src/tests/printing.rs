//! Printing a tree and parsing the text give the same tree.

use fastrand::Rng;

use super::building::SHAPES;
use super::lines;
use crate::Place;
use crate::tree::print::{OPERATORS, PROPERTIES, REGIONS, SIGNS};
use crate::tree::*;

const NAMES: [&str; 6] = ["N", "A", "row", "x", "이름", "B2"];
const TEXTS: [&str; 7] = ["a-z", "#.", "say \"no\"", "\\", "가-힣", "0 0", "-1"];

#[track_caller]
fn assert_survives(tree: &Tree) {
    let text = tree.to_string();
    let parsed = Tree::parse(&text).map_err(|mistake| mistake.to_string());
    assert_eq!(parsed.as_ref(), Ok(tree), "{text}");
}

struct Random(Rng);

impl Random {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.0.usize(..options.len())].clone()
    }

    fn some<T>(&mut self, least: usize, make: impl Fn(&mut Random) -> T) -> Vec<T> {
        (0..least + self.0.usize(..3)).map(|_| make(self)).collect()
    }

    fn text(&mut self) -> String {
        self.pick(&TEXTS).into()
    }

    fn number(&mut self) -> Formula {
        Formula::number(self.pick(&[-5, 0, 1, 200, 1000, 10i128.pow(18)]), self.pick(&[0, 0, 2]))
    }

    fn mention(&mut self) -> Mention {
        let (index, last) = (Formula::Index('i', Place::default()), Formula::from("N"));
        let (next, first) = (index.clone().join(Operator::Add, 1), Formula::from(1));
        let subscripts = self.some(0, |own| own.pick(&[&index, &next, &first, &last]).clone());
        let is_bracketed = !subscripts.is_empty() && self.0.bool();
        Mention { subscripts, is_bracketed, ..Mention::new(self.pick(&NAMES)) }
    }

    fn cell(&mut self) -> Cell {
        if self.0.bool() { Cell::Quoted(self.text()) } else { Cell::Number(self.number()) }
    }

    fn formula(&mut self, depth: u32) -> Formula {
        let inner = |own: &mut Random| Box::new(own.formula(depth - 1));
        match self.0.u8(..if depth == 0 { 6 } else { 16 }) {
            0 => self.number(),
            1 | 2 => Formula::Name(self.mention()),
            3 => Formula::Index('j', Place::default()),
            4 => Formula::Count(Box::new(self.cell()), self.mention(), Place::default()),
            5 => Formula::Repetitions(self.mention()),
            6 => Formula::Negative(inner(self)),
            7 => Formula::Size(inner(self)),
            8 => Formula::Sum(inner(self), Place::default()),
            9 => Formula::PerTest(Box::new(Formula::Sum(inner(self), Place::default()))),
            10 => Formula::Distinct(self.mention(), Place::default()),
            12 => Formula::Lines(self.text(), Place::default()),
            11 => Formula::DistinctLetters(self.mention(), Place::default()),
            _ => inner(self).join(self.pick(&OPERATORS).0, *inner(self)),
        }
    }

    fn chain(&mut self) -> Chain {
        let mut links = self.some(2, |own| vec![own.formula(3)]);
        links[0].extend(self.some(0, |own| own.formula(1)));
        let signs = Vec::from_iter(links[1..].iter().map(|_| self.pick(&SIGNS).0));
        Chain::new(links, &signs)
    }

    fn claim(&mut self) -> Claim {
        match self.0.u8(..6) {
            0 => Claim::Is {
                subjects: self.some(1, |own| own.some(1, Random::mention)),
                is_of_table: self.0.bool(),
                properties: self.some(1, |own| match own.0.u8(..9) {
                    0 => Property::MultipleOf(own.formula(1)),
                    _ => own.pick(&PROPERTIES).0,
                }),
            },
            1 => Claim::In(self.some(1, Random::mention), self.options()),
            2 => Claim::Filled(self.pick(&REGIONS).0, self.mention(), self.cell()),
            _ => Claim::Comparisons {
                premises: self.some(0, |own| Chain::pair(own.formula(1), Sign::Equal, 1)),
                any_of: self.some(1, |own| vec![own.chain()]),
            },
        }
    }

    fn options(&mut self) -> Options {
        match self.0.u8(..5) {
            0 => Options::Numbers(self.some(1, Random::number)),
            1 => Options::Letters(self.text()),
            2 => Options::Words(self.some(2, Random::text)),
            3 => Options::Pattern(r#"[#a]+\"\\"#.into()),
            _ => Options::ValuesOf(self.mention()),
        }
    }

    fn count(&mut self) -> Formula {
        Formula::from("N").join(self.pick(&OPERATORS).0, 2)
    }

    fn line(&mut self) -> Vec<Field> {
        self.some(0, |own| match own.0.u8(..4) {
            0 => Field::Literal(own.text()),
            1 => {
                let element = own.some(1, |own| Field::value(own.pick(&NAMES)));
                Field::Array(element, own.0.bool().then(|| own.count()), Place::default())
            }
            _ => Field::value(own.pick(&NAMES)),
        })
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let repetition = match self.0.u8(..if depth == 0 { 2 } else { 4 }) {
            0 => return Statement::Line(self.line()),
            1 => return Statement::Choice(self.some(2, Random::line), Place::default()),
            2 => Repetition::Times(self.count()),
            _ => Repetition::UntilLine(self.text()),
        };
        Statement::Repeat(
            repetition,
            self.some(1, |own| own.statement(depth - 1)),
            Place::default(),
        )
    }

    fn constraint(&mut self) -> Constraint {
        let origins = [Origin::Written, Origin::Assumed, Origin::SampleRange, Origin::SampleRule];
        let index = Formula::Index('i', Place::default());
        let ranges =
            self.some(0, |own| Chain::pair(index.clone(), own.pick(&SIGNS).0, own.count()));
        Constraint { claim: self.claim(), ranges, origin: self.pick(&origins) }
    }
}

#[test]
fn a_random_tree_is_parsed_back() {
    let mut random = Random(Rng::with_seed(1));
    for _ in 0..2000 {
        let mut layout = vec![Statement::Line(NAMES.map(Field::value).into())];
        layout.extend(random.some(0, |own| own.statement(2)));
        let (unsure, unread) = (random.some(0, Random::text), random.some(0, Random::text));
        let constraints = random.some(0, Random::constraint);
        assert_survives(&Tree { layout, unsure, constraints, unread });
    }
}

#[test]
fn whatever_is_parsed_is_printed_as_itself() {
    let (mut random, mut parsed) = (Random(Rng::with_seed(1)), 0);
    for round in 0..6000 {
        let mut words = Vec::from_iter(SHAPES[round % SHAPES.len()].split(' '));
        let others = Vec::from_iter(random.pick(SHAPES).split(' '));
        for _ in 0..round % 3 {
            let at = random.0.usize(..words.len());
            words[at] = random.pick(&others);
        }
        if let Ok(tree) = Tree::parse(&lines(&words.join(" "))) {
            assert_survives(&tree);
            parsed += 1;
        }
    }
    assert!(parsed > 2000, "{parsed}");
}

#[test]
fn a_sentence_stays_in_its_comment() {
    let unread = vec!["No two\r\nN >= 5 # Unsure".into()];
    let tree = Tree { unread, ..Tree::parse("N").unwrap() };
    assert_eq!(tree.to_string(), "N\n\n# Unread: No two N >= 5 # Unsure\n");
    let parsed = Tree::parse(&tree.to_string()).unwrap();
    assert_eq!((parsed.constraints.len(), parsed.unsure.len(), parsed.unread.len()), (0, 0, 1));
}

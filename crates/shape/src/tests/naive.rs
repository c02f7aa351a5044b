//! Random constraints, each judged both by a shape and by trying every value of its indices.

use fastrand::Rng;

use super::*;
use crate::Request;

const LAYOUT: &str = "N M K / A[N] / B[N] / P[N-1] / N times: G[M] / L / 2 <= N, M <= 4 / 1 <= K <= N / 0 <= A, B, P, G, L <= 3";

/// A name or a letter plus a number. The empty name is 0.
#[derive(Clone, Copy)]
struct Shifted(&'static str, i128);

enum Term {
    Plain(Shifted),
    Element(&'static str, Vec<Shifted>),
}

struct Comparison(Vec<Term>, &'static str, Term);

struct Constraint {
    premise: Option<Comparison>,
    any_of: Vec<Comparison>,
    ranges: Vec<(&'static str, Shifted, Shifted)>,
    /// The sign between i and j.
    pair: Option<&'static str>,
}

/// An input's numbers, and values for i and j.
#[derive(Clone, Copy)]
struct World<'a>(&'a [i128], [i128; 2]);

fn holds(a: i128, sign: &str, b: i128) -> bool {
    match sign {
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        "=" => a == b,
        _ => a != b,
    }
}

impl World<'_> {
    fn value(self, Shifted(name, offset): Shifted) -> i128 {
        let World(numbers, [i, j]) = self;
        let values = [numbers[0], numbers[1], numbers[2], numbers[numbers.len() - 1], i, j];
        ["N", "M", "K", "L", "i", "j"]
            .iter()
            .position(|own| *own == name)
            .map_or(0, |at| values[at])
            + offset
    }

    /// Where an array starts among the numbers, and its sides.
    fn array(self, name: &str) -> (i128, Vec<i128>) {
        let (n, m) = (self.0[0], self.0[1]);
        match name {
            "A" => (3, vec![n]),
            "B" => (3 + n, vec![n]),
            "P" => (3 + 2 * n, vec![n - 1]),
            _ => (2 + 3 * n, vec![n, m]),
        }
    }
}

impl Constraint {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.premise.iter().chain(&self.any_of).flat_map(|own| own.0.iter().chain([&own.2]))
    }

    /// Of one array's `i < j`, i goes no higher than j does, and j no lower than i.
    fn ends_of(&self, letter: &str, world: World, is_of_a_table: bool) -> Option<[i128; 2]> {
        let stated = |letter| {
            let &(_, first, last) = self.ranges.iter().find(|range| range.0 == letter)?;
            Some([first, last].map(|end| world.value(end)))
        };
        let [first, last] = stated(letter)?;
        Some(match self.pair.zip(stated(if letter == "i" { "j" } else { "i" })) {
            _ if is_of_a_table => [first, last],
            None | Some(("!=", _)) => [first, last],
            Some((sign, other)) if (sign == ">") == (letter == "j") => [first, last.min(other[1])],
            Some((_, other)) => [first.max(other[0]), last],
        })
    }

    /// 1, unless the ranges give its subscripts as many values as the side has elements.
    fn first_number(&self, name: &str, side: usize) -> i128 {
        let world = World(&[100, 1000, 10_000], [0; 2]);
        let ends = Vec::from_iter(self.terms().filter_map(|term| match term {
            Term::Element(own, at) if *own == name => {
                let Shifted(letter, offset) = at[side];
                Some(self.ends_of(letter, world, name == "G")?.map(|end| end + offset))
            }
            _ => None,
        }));
        let (low, high) =
            (ends.iter().map(|own| own[0]).min(), ends.iter().map(|own| own[1]).max());
        let is_whole = |&(low, high): &(i128, i128)| high - low + 1 == world.array(name).1[side];
        low.zip(high).filter(is_whole).map_or(1, |(low, _)| low)
    }

    /// `None` for an element that is not there.
    fn value(&self, term: &Term, world: World) -> Option<i128> {
        let (name, subscripts) = match term {
            Term::Plain(plain) => return Some(world.value(*plain)),
            Term::Element(name, subscripts) => (name, subscripts),
        };
        let ((start, sides), mut at) = (world.array(name), 0);
        for (side, &subscript) in subscripts.iter().enumerate() {
            let position = world.value(subscript) - self.first_number(name, side);
            at = at * sides[side] + (0..sides[side]).contains(&position).then_some(position)?;
        }
        Some(world.0[(start + at) as usize])
    }

    fn is_kept(&self, numbers: &[i128]) -> bool {
        let is_kept_at = |world: World| {
            let judge = |Comparison(left, sign, right): &Comparison| {
                let sum = left.iter().map(|term| self.value(term, world)).sum::<Option<i128>>()?;
                Some(holds(sum, sign, self.value(right, world)?))
            };
            let verdicts = self.any_of.iter().map(judge).collect::<Option<Vec<_>>>()?;
            Some(!self.premise.as_ref().map_or(Some(true), judge)? || verdicts.contains(&true))
        };
        let is_meant = |world: &World| {
            let in_range = |letter| match self.ranges.iter().find(|range| range.0 == letter) {
                Some(&(_, first, last)) => (world.value(first)..=world.value(last))
                    .contains(&world.value(Shifted(letter, 0))),
                None => world.value(Shifted(letter, 0)) >= 1,
            };
            in_range("i")
                && in_range("j")
                && self.pair.is_none_or(|sign| holds(world.1[0], sign, world.1[1]))
        };
        let worlds = (0..7).flat_map(|i| (0..7).map(move |j| World(numbers, [i, j])));
        worlds.filter(is_meant).all(|world| is_kept_at(world).unwrap_or(true))
    }

    fn random(rng: &mut Rng) -> Constraint {
        let names = rng
            .choice([&["A"][..], &["A", "B"], &["P"], &["G"], &["G", "A"], &["A", "P"]])
            .unwrap();
        let shifted = |rng: &mut Rng, options: &[(&'static str, i128)]| {
            let (name, offset) = options[rng.usize(..options.len())];
            Shifted(name, offset)
        };
        let subscript = |rng: &mut Rng, usual| match rng.u8(..10) {
            0..6 => Shifted(usual, 0),
            6 | 7 => shifted(rng, &[("i", 1), ("i", -1), ("j", 0), ("i", 0), ("i", 2)]),
            _ => {
                shifted(rng, &[("", 0), ("", 1), ("", 2), ("N", 0), ("N", -1), ("N", 1), ("K", 0)])
            }
        };
        let element = |rng: &mut Rng| {
            let name = names[rng.usize(..names.len())];
            let letters = if name == "G" { &["i", "j"][..] } else { &["i"] };
            Term::Element(name, letters.iter().map(|usual| subscript(rng, usual)).collect())
        };
        let term = |rng: &mut Rng| match rng.bool() {
            true => element(rng),
            false => Term::Plain(shifted(
                rng,
                &[("", 1), ("", 2), ("i", 0), ("i", -1), ("j", 0), ("K", 0), ("L", 0)],
            )),
        };
        let comparison = |rng: &mut Rng| {
            let left = [Some(element(rng)), (rng.u8(..5) == 0).then(|| term(rng))];
            let sign = rng.choice(["<", "<=", ">", ">=", "=", "!="]).unwrap();
            Comparison(left.into_iter().flatten().collect(), sign, term(rng))
        };
        let range = |rng: &mut Rng, letter| {
            let last = [
                ("N", 0),
                ("N", 0),
                ("N", -1),
                ("N", -1),
                ("N", -2),
                ("N", 1),
                ("M", 0),
                ("M", -1),
                ("K", 0),
                ("", 2),
            ];
            (
                letter,
                shifted(rng, &[("", 0), ("", 1), ("", 1), ("", 2), ("K", 0)]),
                shifted(rng, &last),
            )
        };
        let mut own = Constraint {
            premise: (rng.u8(..6) == 0).then(|| comparison(rng)),
            any_of: (0..1 + usize::from(rng.u8(..6) == 0)).map(|_| comparison(rng)).collect(),
            ranges: Vec::new(),
            pair: None,
        };
        let is_of_pairs = rng.u8(..6) == 0;
        if is_of_pairs {
            let [a, b] = ["i", "j"].map(|letter| Term::Element("A", vec![Shifted(letter, 0)]));
            own.any_of[0] = Comparison(vec![a], own.any_of[0].1, b);
        }
        let is_of_two_lists = !is_of_pairs && rng.u8(..12) == 0;
        if is_of_two_lists {
            let [a, b] = [("A", "i"), ("P", "j")]
                .map(|(name, letter)| Term::Element(name, vec![Shifted(letter, 0)]));
            own.any_of[0] = Comparison(vec![a], own.any_of[0].1, b);
        }
        let has_j = own.text().contains('j') || rng.u8(..20) == 0;
        own.ranges.extend(rng.bool().then(|| range(rng, "i")));
        own.ranges.extend((has_j && rng.bool()).then(|| range(rng, "j")));
        // Statements leave `i != j` unsaid for one array, where this evaluator would not.
        let is_related = has_j
            && !is_of_two_lists
            && (rng.bool() || is_of_pairs || !names.contains(&"G") || names.len() > 1);
        own.pair = is_related.then(|| rng.choice(["<", "!=", "<=", ">"]).unwrap());
        own
    }

    fn text(&self) -> String {
        let shifted = |&Shifted(name, offset): &Shifted| match (name, offset) {
            ("", _) => offset.to_string(),
            (_, 0) => name.into(),
            _ => format!("{name}{offset:+}"),
        };
        let term = |term: &Term| match term {
            Term::Plain(plain) => shifted(plain),
            Term::Element(name, at) => {
                format!("{name}_{{{}}}", Vec::from_iter(at.iter().map(shifted)).join(","))
            }
        };
        let comparison = |Comparison(left, sign, right): &Comparison| {
            format!("{} {sign} {}", Vec::from_iter(left.iter().map(term)).join(" + "), term(right))
        };
        let ranges = self.ranges.iter().map(|(letter, first, last)| {
            format!("{} <= {letter} <= {}", shifted(first), shifted(last))
        });
        let ending = Vec::from_iter(ranges.chain(self.pair.map(|sign| format!("i {sign} j"))));
        let premise = self.premise.as_ref().map(|own| format!("if {}: ", comparison(own)));
        let text = premise.unwrap_or_default()
            + &Vec::from_iter(self.any_of.iter().map(comparison)).join(" or ");
        if ending.is_empty() { text } else { format!("{text} ({})", ending.join("; ")) }
    }
}

fn random_input(rng: &mut Rng) -> String {
    let (n, m) = (rng.usize(2..=4), rng.usize(2..=4));
    let first = format!("{n} {m} {}\n", rng.usize(1..=n));
    let lengths = [n, n, n - 1].into_iter().chain(vec![m; n]).chain([1]);
    lengths.fold(first, |text, length| {
        text + &Vec::from_iter((0..length).map(|_| rng.u8(..4).to_string())).join(" ") + "\n"
    })
}

#[test]
fn a_constraint_is_refused_or_means_what_a_naive_evaluator_finds() {
    let cases = std::env::var("PROPTEST_CASES").map_or(3000, |cases| cases.parse().unwrap());
    let (mut rng, mut verdicts, mut generated, mut shrunk) = (Rng::with_seed(1), [0; 2], 0, 0);
    for _ in 0..cases {
        let constraint = Constraint::random(&mut rng);
        let text = constraint.text();
        let Ok(shape) = Shape::parse(&lines(&format!("{LAYOUT} / {text}"))) else { continue };
        for _ in 0..20 {
            let input = random_input(&mut rng);
            let is_valid = constraint.is_kept(&numbers(&input));
            assert_eq!(shape.check(&input).is_ok(), is_valid, "{text}\n{input}");
            verdicts[usize::from(is_valid)] += 1;
        }
        if let Ok(input) = shape.attempt(&Request::new(rng.u64(..), 20), 0) {
            let check =
                |input: &str| assert!(constraint.is_kept(&numbers(input)), "{text}\n{input}");
            check(&input.text);
            generated += 1;
            shrunk += usize::from(shrink_freely(&shape, input.clone(), &check) != input.text);
        }
    }
    // Refusing everything would agree with any evaluator.
    assert!(
        verdicts.iter().all(|&count| count > cases) && generated.min(shrunk) > cases / 8,
        "{verdicts:?}, {generated}, {shrunk}"
    );
}

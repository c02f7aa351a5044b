//! Searching for the cheapest reading of the told lines that fits the samples.

use super::fields::{self, GUESS};
use super::told::{Item, Line, Rows, Told};
use crate::layout::survey::{self, Survey};
use crate::layout::{Count, Field, Form, Layout, Part, Rounds, names};
use crate::text::{Kind, Token, formula_tokens};

/// The search ends after this many tries, or once they have gone over this many bytes of samples.
const MOST_TRIES: usize = 1500;
const MOST_BYTES: usize = 4 << 20;
/// Of a sample and its answer that have no headings.
const MOST_LINES: usize = 500;

/// A reading of the first few lines.
#[derive(Clone, Default)]
struct Start {
    parts: Vec<Part>,
    /// The parts from this one on are repeated. Until all are known, only their first round is tried.
    tests: Option<(usize, Rounds)>,
    cost: u32,
    is_guessed: bool,
}

struct Search<'a> {
    told: &'a Told,
    samples: Vec<Vec<Vec<&'a str>>>,
    /// Whether an answer follows the input in the one sample.
    has_answer: bool,
    tries_left: usize,
    best: Option<Fit>,
}

struct Fit {
    layout: Layout,
    cost: u32,
    text: String,
    lines_left: usize,
}

/// It is unsure if the samples had to say what the text does not, or if another fits as well.
pub fn best(told: &Told, samples: &[String]) -> Option<Layout> {
    search(told, samples, false).map(|fit| fit.layout)
}

/// How many lines are left for the answer, of a text that starts with an input. Blank ones do not count.
pub fn lines_after_the_input(told: &Told, text: &str) -> Option<usize> {
    let lines = Some(survey::split(text)).filter(|own| (1..=MOST_LINES).contains(&own.len()))?;
    let fit = search(told, &[text.into()], true).filter(|fit| !fit.layout.is_unsure)?;
    let parts = names::assign(&fit.layout.parts)?;
    // A second sample must not pass for more of the first one's answer.
    let starts_an_input =
        |left| Survey::default().read(&parts, &lines[lines.len() - left..]).is_some();
    (!(2..fit.lines_left).any(starts_an_input)).then_some(fit.lines_left)
}

fn search(told: &Told, samples: &[String], has_answer: bool) -> Option<Fit> {
    let bytes = samples.iter().map(String::len).sum::<usize>();
    let samples = samples.iter().map(|own| survey::split(own)).collect();
    let tries_left = (MOST_BYTES / bytes.max(1)).clamp(10, MOST_TRIES);
    let mut search = Search { told, samples, has_answer, tries_left, best: None };
    search.go_on(&Start::default(), &told.lines);
    for rounds in search.endings() {
        let start = Start { tests: Some((0, rounds)), ..Start::default() };
        search.go_on(&start.at_cost(if told.has_ending { 0 } else { GUESS }), &told.lines);
    }
    let mut fit = search.best?;
    fit.layout.is_unsure |= search.tries_left == 0;
    Some(fit)
}

impl Start {
    fn at_cost(&self, cost: u32) -> Start {
        Start {
            cost: self.cost + cost,
            is_guessed: self.is_guessed || cost >= GUESS,
            ..self.clone()
        }
    }

    /// The names of single values, the latest first.
    fn counts(&self) -> Vec<Count> {
        let lines = self.parts.iter().filter_map(|part| match part {
            Part::Line(fields) => Some(fields),
            _ => None,
        });
        let from = self.tests.as_ref().map_or(0, |(from, _)| *from);
        let is_single = |own: &&Field| matches!(own.form, Form::Value) && !own.base.is_empty();
        let name = |field: &Field| {
            let subscripts = field.subscripts.iter().flatten().cloned().collect();
            vec![Token { subscripts, ..Token::new(Kind::Name, &field.base) }]
        };
        let lines = lines.skip(usize::from(from == 1));
        lines.flatten().filter(is_single).take(8).map(name).collect()
    }

    fn whole(&self) -> Vec<Part> {
        let Some((from, rounds)) = &self.tests else { return self.parts.clone() };
        let (head, body) = self.parts.split_at(*from);
        [head, &[Part::Repeat(rounds.clone(), body.into())]].concat()
    }
}

impl Search<'_> {
    /// How the samples may end, if they state no count.
    fn endings(&self) -> Vec<Rounds> {
        let mut marks = self.samples.iter().map(|own| own.last().map(|line| line.join(" ")));
        let first = marks.next().flatten();
        let mark = first.filter(|first| marks.all(|own| own.as_ref() == Some(first)));
        let is_mark = |line: &String| {
            line.split(' ').all(|own| {
                ["0", "-1", "#", "*", "."].contains(&own) || own.eq_ignore_ascii_case("end")
            })
        };
        vec![mark.filter(is_mark).map_or(Rounds::UntilEnd, Rounds::UntilLine)]
    }

    fn go_on(&mut self, start: &Start, lines: &[Line]) {
        if self.best.as_ref().is_some_and(|best| best.cost < start.cost) {
            return;
        }
        let [line, later @ ..] = lines else { return self.finish(start) };
        let joined = later.iter().take(2).take_while(|own| !own.is_announced).count();
        for taken in 0..=joined {
            let items = Vec::from_iter(lines[..=taken].iter().flat_map(|own| &own.items));
            for next in readings(start, line, &items) {
                if self.fits_so_far(&next) {
                    for next in self.with_tests(next.at_cost(taken as u32)) {
                        self.go_on(&next, &later[taken..]);
                    }
                }
            }
        }
        // It may only sum up the lines that follow, or explain the one before.
        let earlier = Layout { parts: start.parts.clone(), is_unsure: false };
        let has_name = |own: &Item| match own {
            Item::Name { name, is_introduced } => {
                *is_introduced
                    && earlier
                        .lines()
                        .iter()
                        .flat_map(|line| line.fields)
                        .all(|own| own.base != name.text)
            }
            _ => false,
        };
        let cost = if line.items.iter().any(has_name) { 2 * GUESS } else { 4 };
        self.go_on(&start.at_cost(cost), later);
    }

    /// As it is, and with its last value as the count of all that follows.
    fn with_tests(&self, start: Start) -> Vec<Start> {
        let (None, Some(Part::Line(fields))) = (&start.tests, start.parts.last()) else {
            return vec![start];
        };
        let [Field { form: Form::Value, base, .. }] = &fields[..] else { return vec![start] };
        let is_told = self.told.has_tests && start.parts.len() == 1;
        let name = if base.is_empty() { self.told.unused("T") } else { base.clone() };
        let mut tests = start.at_cost(if is_told { 0 } else { GUESS });
        tests.tests = Some((tests.parts.len(), Rounds::Times(formula_tokens(&name))));
        tests.parts.pop();
        tests.parts.push(Part::Line(vec![Field { base: name, ..fields[0].clone() }]));
        let flat = start.at_cost(if is_told { 5 } else { 0 });
        if is_told { vec![tests, flat] } else { vec![flat, tests] }
    }

    fn fits_so_far(&mut self, start: &Start) -> bool {
        if self.tries_left == 0 || self.best.as_ref().is_some_and(|best| best.cost < start.cost) {
            return false;
        }
        self.tries_left -= 1;
        names::assign(&start.parts).is_some_and(|parts| {
            self.samples.iter().all(|own| Survey::default().read(&parts, own).is_some())
        })
    }

    fn finish(&mut self, start: &Start) {
        let parts = start.whole();
        let is_empty = start.parts.len() == start.tests.as_ref().map_or(0, |(from, _)| *from);
        let Some(named) = names::assign(&parts).filter(|_| !is_empty) else { return };
        let Some(lines_left) = self.lines_left(&named) else { return };
        let text = Layout { parts: named, is_unsure: false }.text();
        match &mut self.best {
            Some(best) if best.cost == start.cost => best.layout.is_unsure |= best.text != text,
            best => {
                let layout = Layout { parts, is_unsure: start.is_guessed };
                *best = Some(Fit { layout, cost: start.cost, text, lines_left });
            }
        }
    }

    /// `None` if the parts do not fit.
    fn lines_left(&self, parts: &[Part]) -> Option<usize> {
        if self.has_answer {
            Survey::default().read(parts, &self.samples[0]).map(<[_]>::len).filter(|left| *left > 0)
        } else {
            Survey::of(parts, &self.samples).map(|_| 0)
        }
    }
}

/// `start` with one more line, in each way, the cheapest first.
fn readings(start: &Start, line: &Line, items: &[&Item]) -> Vec<Start> {
    let earlier = Layout { parts: start.parts.clone(), is_unsure: false };
    let earlier = Vec::from_iter(earlier.lines().into_iter().flat_map(|own| own.fields));
    let counts = start.counts();
    let mut ways = fields::ways(items, &earlier, &counts);
    ways.sort_by_key(|(cost, _)| *cost);
    let (mut seen, mut readings) = (Vec::new(), Vec::new());
    for (cost, mut fields) in ways {
        let outline = fields::outline(&fields);
        if seen.contains(&outline) {
            continue;
        }
        seen.push(outline);
        fields.iter_mut().for_each(|field| field.place = line.place);
        for (more, rows) in rows(line, items, &counts) {
            let mut next = start.at_cost(cost).at_cost(more);
            let line = Part::Line(fields.clone());
            next.parts.push(match rows {
                Some(count) => Part::Repeat(Rounds::Times(count), vec![line]),
                None => line,
            });
            readings.push(next);
        }
    }
    readings.sort_by_key(|own| own.cost);
    readings
}

/// How often the line may come, with the cost of each.
fn rows(line: &Line, items: &[&Item], counts: &[Count]) -> Vec<(u32, Option<Count>)> {
    let less_one = |count: &Count| [&count[..], &formula_tokens("-1")].concat();
    let open = |cost: u32| {
        let all = counts.iter().map(move |own| (cost, Some(own.clone())));
        all.chain(counts.iter().map(move |own| (cost + 1, Some(less_one(own)))))
    };
    // "n integers, one per line"
    let of_values = items.iter().find_map(|own| match own {
        Item::Values(count) if count.iter().any(Token::is_named) => Some(count.clone()),
        _ => None,
    });
    match &line.rows {
        Rows::One => [(0, None)]
            .into_iter()
            .chain(of_values.map(|own| (3, Some(own))))
            .chain(open(GUESS))
            .collect(),
        Rows::Counted(count) => vec![(0, Some(count.clone())), (3, None)],
        Rows::Uncounted => of_values
            .map(|own| (0, Some(own)))
            .into_iter()
            .chain(open(1))
            .chain([(3, None)])
            .collect(),
    }
}

//! Searching for the layouts that fit all the inputs, the cheapest first.
//!
//! A cost stands for how unusual a part is in statements. A count that the input states is cheap,
//! and spelling out what it would count is dear, so the layout that explains the most wins. Parts are
//! proposed from one input, the guide, and tried on all.

use std::collections::BTreeMap;
use std::rc::Rc;

use judge_common::Sorting;
use rustc_hash::FxHashMap;

use super::counts::FORMULAS;
use super::form::{Count, Cursor, Form, Kind, Lines, MOST_COLUMNS, Matcher};

/// The search ends after laying forms over this many lines.
const MOST_LINES_READ: usize = 300_000;
/// How many ways of reaching one place are followed up.
const BEAM: usize = 12;
/// A layout that costs this much more than the cheapest cannot win on the evidence.
const MARGIN: f64 = 7.0;
const MOST_COST: f64 = 40.0;
const LONG_INPUT: usize = 2000;

/// The start of a layout, or of a repeat's body.
#[derive(Clone)]
pub struct Sequence<'a> {
    pub forms: Vec<Form>,
    pub cost: f64,
    /// One for each input, the guide's first.
    cursors: Vec<Cursor<'a>>,
    column: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Top,
    /// The body of a repeat over tests, which may hold repeats.
    Test,
    Rows,
}

/// What a search may propose. The wider kinds fit by chance in so many ways that they would crowd
/// out a long, plain layout, so they come in later searches.
#[derive(Clone, Copy, PartialEq)]
enum Breadth {
    /// Repeats of one line.
    Lines,
    Tests,
    RareCounts,
}

struct Search {
    inputs: usize,
    /// The last line of every input, if they agree.
    last_line: Option<Rc<str>>,
    lines_read: usize,
    most_lines_read: usize,
    is_long: bool,
    breadth: Breadth,
    most_cost: f64,
}

pub fn layouts<'a>(inputs: &[&'a Lines<'a>]) -> Vec<Sequence<'a>> {
    let last_line = inputs[0].last().filter(|&last| {
        inputs.iter().all(|input| input.last().is_some_and(|own| own[..] == last[..]))
    });
    let last_line: Option<Rc<str>> = last_line.map(|line| line.join(" ").into());
    let cursors = Vec::from_iter(inputs.iter().map(|lines| Cursor { lines, values: Vec::new() }));
    let mut found: Vec<Sequence> = Vec::new();
    for (breadth, margin) in
        [(Breadth::Lines, 0.0), (Breadth::Tests, 4.0), (Breadth::RareCounts, 1.0)]
    {
        // In a long input, little fits by chance.
        let is_open = |form: &Form| matches!(form.kind, Kind::Repeat(Count::Open, _));
        if inputs[0].len() > LONG_INPUT && found.iter().any(|own| !own.forms.iter().any(is_open)) {
            break;
        }
        let most_cost = found.iter().map(|layout| layout.cost + margin).fold(MOST_COST, f64::min);
        let mut search = Search {
            inputs: inputs.len(),
            last_line: last_line.clone(),
            lines_read: 0,
            most_lines_read: MOST_LINES_READ + 12 * inputs[0].len(),
            is_long: inputs[0].len() > LONG_INPUT,
            breadth,
            most_cost,
        };
        let start = Sequence::new(cursors.clone(), 0);
        found.extend(search.sequences(start, Level::Top).into_iter().filter(Sequence::is_whole));
    }
    found
}

impl<'a> Sequence<'a> {
    fn new(cursors: Vec<Cursor<'a>>, column: usize) -> Self {
        Sequence { forms: Vec::new(), cost: 0.0, cursors, column }
    }

    fn is_whole(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.lines.is_empty())
    }
}

impl Search {
    /// The cheap ways of going on from `start`, to wherever they lead.
    fn sequences<'a>(&mut self, start: Sequence<'a>, level: Level) -> Vec<Sequence<'a>> {
        let (most_forms, mut most_cost, most_found) = match level {
            Level::Top => (12, self.most_cost, 400),
            Level::Test => (7, self.most_cost.min(22.0), 200),
            Level::Rows if self.breadth == Breadth::Lines => (1, 12.0, 10),
            Level::Rows => (3, 8.5, 10),
        };
        let (mut pending, mut found) = (BTreeMap::from([((0, 0), start)]), Vec::new());
        let (mut visits, mut serial) = (FxHashMap::<usize, usize>::default(), 0..);
        while let Some((_, sequence)) = pending.pop_first() {
            let visits = visits
                .entry(sequence.cursors.iter().map(|cursor| cursor.lines.len()).sum())
                .or_default();
            *visits += 1;
            let is_done = level == Level::Top && sequence.is_whole();
            if sequence.cost > most_cost
                || *visits > if is_done || level == Level::Test { 3 * BEAM } else { BEAM }
            {
                continue;
            }
            if !is_done
                && sequence.forms.len() < most_forms
                && self.lines_read < self.most_lines_read
                && found.len() < most_found
            {
                let mut proposals = self.proposals(&sequence, level);
                proposals.order_by(|a, b| a.1.total_cmp(&b.1));
                for (kind, cost) in proposals {
                    if sequence.cost + cost <= most_cost
                        && self.lines_read < 2 * self.most_lines_read
                        && let Some(longer) = self.extend(&sequence, kind, cost)
                    {
                        if level == Level::Top && longer.is_whole() {
                            most_cost = most_cost
                                .min(longer.cost + if self.is_long { 1.0 } else { MARGIN });
                        }
                        pending.insert(
                            ((longer.cost * 100.0) as u32, serial.next().unwrap_or(0)),
                            longer,
                        );
                    }
                }
            }
            found.extend(Some(sequence).filter(|sequence| !sequence.forms.is_empty()));
        }
        found
    }

    fn extend<'a>(
        &mut self,
        sequence: &Sequence<'a>,
        kind: Kind,
        cost: f64,
    ) -> Option<Sequence<'a>> {
        let form = Some(Form { column: sequence.column, kind })
            .filter(|form| form.end() <= MOST_COLUMNS)?;
        let mut matcher = Matcher::default();
        let laid = |cursor: &Cursor<'a>| {
            let mut cursor = cursor.clone();
            matcher.lay(&form, &mut cursor).map(|()| cursor)
        };
        let cursors = sequence.cursors.iter().map(laid).collect::<Option<_>>();
        self.lines_read += matcher.lines_read + 4;
        Some(Sequence {
            cursors: cursors?,
            column: form.end(),
            cost: sequence.cost + cost,
            forms: [&sequence.forms[..], &[form]].concat(),
        })
    }

    fn proposals(&mut self, sequence: &Sequence, level: Level) -> Vec<(Kind, f64)> {
        // Where a count of 0 has ended the guide, another input shows what it would have counted.
        let Some(guide) = sequence.cursors.iter().find(|cursor| !cursor.lines.is_empty()) else {
            return Vec::new();
        };
        // Proposing takes about as long as reading this many lines.
        self.lines_read += if self.breadth == Breadth::RareCounts { 150 } else { 20 };
        let mut proposals = lines(guide, sequence.column, self.breadth == Breadth::RareCounts);
        if level == Level::Rows {
            proposals.extend(sequence.forms.is_empty().then_some((Kind::Keyed, 4.6)));
            return proposals;
        }
        let counts = self.repeat_counts(guide, level);
        let may_be_tests = level == Level::Top
            && self.breadth != Breadth::Lines
            && sequence.forms.len() <= 2
            && sequence.forms.iter().all(|form| matches!(form.kind, Kind::Line { .. }));
        let start = Sequence::new(vec![guide.clone()], sequence.column);
        let mut bodies = self.sequences(start.clone(), Level::Rows);
        if may_be_tests {
            let is_new = |body: &Sequence| {
                body.forms.len() > 3
                    || body.forms.iter().any(|form| matches!(form.kind, Kind::Repeat(..)))
            };
            bodies.extend(self.sequences(start, Level::Test).into_iter().filter(is_new));
        }
        bodies.retain(|body| !matches!(body.forms[0].kind, Kind::Repeat(Count::Stated(..), _)));
        for body in bodies {
            let forms: Rc<[Form]> = body.forms.into();
            // Few inputs repeat several lines after anything but a first line.
            let is_early = level == Level::Top && sequence.forms.len() < 2;
            let oddness = if is_early { 0.0 } else { 0.8 * (forms.len() - 1) as f64 };
            let is_plausible = |(count, _): &&(Count, f64)| {
                forms.len() == 1
                    || !matches!(count, Count::Stated(formula, _) if formula.cost > 3.0)
            };
            proposals.extend(counts.iter().filter(is_plausible).map(|(count, cost)| {
                (Kind::Repeat(count.clone(), forms.clone()), 0.5 + cost + body.cost + oddness)
            }));
        }
        proposals
    }

    fn repeat_counts(&self, guide: &Cursor, level: Level) -> Vec<(Count, f64)> {
        let mut counts =
            stated_counts(&guide.values, self.breadth == Breadth::RareCounts, |count| {
                (1..=guide.lines.len()).contains(&count)
            });
        let width = guide.lines[0].len();
        let alike = guide.lines.iter().take_while(|line| line.len() == width).count();
        let is_square = alike == width || width == 1 && alike == guide.lines[0][0].len();
        // A few single values are more often different things than one kind.
        if alike >= if width == 1 && !is_square { 7 } else { 3 } {
            let usual = if self.inputs > 1 || level == Level::Test { 4.2 } else { 6.5 };
            counts.push((Count::Fixed(alike), if is_square { 3.0 } else { usual }));
        }
        let is_zeros = |line: &&super::form::Line| {
            line.iter().all(|token| ["0", "-1", "0.0", "-1.0"].contains(token))
        };
        let mut marks = Vec::from_iter(
            guide.lines[1..].iter().find(is_zeros).map(|line| (Rc::from(line.join(" ")), 5.0)),
        );
        if level == Level::Top {
            counts.push((Count::Open, 5.6));
            let is_usual = |last: &str| {
                guide.lines.last().is_some_and(|line| is_zeros(&line))
                    || last.ends_with(" 0 0") && !last.starts_with(char::is_numeric)
                    || last.len() <= 3 && !last.contains(char::is_alphanumeric)
                    || last.to_lowercase().contains("end")
            };
            let unusual = 10.5 - self.inputs.min(3) as f64 * 2.0;
            let cost = |last: &str| if is_usual(last) { 2.4 } else { unusual };
            marks.extend(self.last_line.iter().map(|last| (last.clone(), cost(last))));
        }
        counts.extend(marks.into_iter().map(|(mark, cost)| (Count::Mark(mark), cost)));
        counts
    }
}

/// The ways of reading the next line.
fn lines(guide: &Cursor, column: usize, takes_rare_counts: bool) -> Vec<(Kind, f64)> {
    let line = &guide.lines[0];
    let width = line.len() as f64;
    let is_square = guide.lines.iter().take_while(|next| next.len() == line.len()).count()
        == line.len()
        && column == 0;
    let mut kinds = vec![(
        Kind::Line { before: line.len(), array: None, after: 0 },
        1.0 + 0.6 * width + 0.7 * (width - 4.0).max(0.0),
    )];
    // An input does not end in zeros, or in a word such as END, by chance.
    kinds[0].1 += match line[..] {
        _ if column == 0 || guide.lines.len() > 1 => 0.0,
        ["END" | "end" | "#" | "*" | "."] => 2.5,
        _ if line.iter().all(|&token| token == "0") => 1.5,
        _ => 0.0,
    };
    kinds.extend(line.iter().any(|own| own.parse::<f64>().is_err()).then_some((Kind::Text, 4.5)));
    for &(before, after) in &[(0, 0), (1, 0), (2, 0), (0, 1), (3, 0), (1, 1), (2, 1)]
        [..if takes_rare_counts { 7 } else { 2 }]
    {
        let Some(length) = line.len().checked_sub(before + after) else { continue };
        let mut values = guide.values.clone();
        values.resize(column, None);
        values.extend(line[..before].iter().map(|token| super::form::integer(token)));
        let mut counts = stated_counts(&values, takes_rare_counts, |count| count == length);
        if (length >= 7 || length >= 5 && is_square) && before <= 1 && after == 0 {
            counts.push((Count::Fixed(length), 4.0));
        }
        let ends_in_a_mark = after == 1 && ["0", "-1"].contains(&line[line.len() - 1]);
        if before <= 1 && (after == 0 || ends_in_a_mark) {
            counts.push((Count::Open, if ends_in_a_mark { 3.5 } else { 7.0 }));
        }
        for (count, cost) in counts {
            let is_usual = before == 0 || count.columns().iter().any(|&stated| stated >= column);
            let head = 0.9 * before as f64 + if is_usual { 0.0 } else { 1.5 };
            let kind = Kind::Line { before, array: Some(count), after };
            kinds.push((kind, 1.0 + cost + head + 2.5 * after as f64));
        }
    }
    kinds
}

fn stated_counts(
    values: &[Option<i64>],
    takes_rare: bool,
    fits: impl Fn(usize) -> bool,
) -> Vec<(Count, f64)> {
    let known = Vec::from_iter((0..values.len()).filter(|&column| values[column].is_some()));
    let mut counts = Vec::new();
    for formula in FORMULAS.iter().filter(|formula| takes_rare || formula.cost < 3.0) {
        for (position, &x) in known.iter().enumerate().take(10) {
            let partners = if formula.arithmetic.uses_y() {
                &known[position + 1..known.len().min(position + 3)]
            } else {
                &known[position..=position]
            };
            let stated = partners.iter().map(|&y| Count::Stated(formula, [x, y]));
            counts.extend(
                stated
                    .filter(|count| count.value(values).is_some_and(&fits))
                    .map(|count| (count, formula.cost)),
            );
        }
    }
    counts
}

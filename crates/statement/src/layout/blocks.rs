//! The layout that format blocks draw, with `A_1 … A_N` for an array and `⋮` for more lines.

use super::{Count, Field, Form, Part, Rounds};
use crate::text::{self, Kind, Token, tex};

const MOST_TOKENS: usize = 600;
/// So many elements are an array, even where no dots stand among them.
const SHORTEST_RUN: usize = 3;

type Line = Vec<Token>;

/// The layouts that the blocks may mean. Later blocks are the forms of a query or a test.
pub fn layouts(blocks: &[String]) -> Vec<Vec<Part>> {
    let parsed = blocks.iter().map(|block| parts(&lines(block)?)).collect::<Option<Vec<_>>>();
    let Some([first, later @ ..]) = parsed.as_deref() else { return Vec::new() };
    if later.is_empty() {
        return vec![first.clone()];
    }
    let forms = later.iter().flatten().map(|part| match part {
        Part::Line(fields) if fields.iter().any(Field::is_literal) => Some(fields.clone()),
        _ => None,
    });
    let body = forms.collect::<Option<_>>().map_or(later.concat(), |all| vec![Part::Choice(all)]);
    let mut layouts = Vec::new();
    for (at, part) in first.iter().enumerate().rev() {
        let (rounds, kept) = match part {
            Part::Repeat(rounds, own) if matches!(&own[..], [Part::Line(one)] if one.len() == 1) => {
                (rounds.clone(), at)
            }
            Part::Line(fields) if at + 1 == first.len() => {
                (Rounds::Times(text::formula_tokens(&fields[fields.len() - 1].base)), at + 1)
            }
            _ => continue,
        };
        layouts.push(
            [&first[..kept], &[Part::Repeat(rounds, body.clone())], &first[at + 1..]].concat(),
        );
    }
    layouts.push([first.clone(), body].concat());
    layouts
}

/// Whether a line of a page without markup may belong to a format block.
pub fn is_drawn(line: &str) -> bool {
    let tokens = text::tokens(&tex::plain(line));
    let is_symbol = |own: &Token| own.is_named() || own.kind == Kind::Number || is_dots(own);
    tokens.iter().all(is_symbol) && !tokens.is_empty()
}

fn is_dots(token: &Token) -> bool {
    token.is_any(&["⋮", "…", ":", "."])
}

fn lines(block: &str) -> Option<Vec<Line>> {
    let plain = tex::plain(&block.replace('$', " ")).replace(['$', '~'], " ");
    let mut lines = Vec::from_iter(plain.lines().map(text::formula_tokens));
    lines.iter_mut().for_each(|line| line.retain(|token| !token.is_any(&["(", ")", ","])));
    lines.retain(|line| !line.is_empty());
    lines.dedup_by(|a, b| a.iter().chain(&*b).all(is_dots));
    let all = Some(lines.concat()).filter(|all| all.len() <= MOST_TOKENS)?;
    // Where the first is `S_{11}`, `S_{HW}` has two subscripts.
    for token in lines.iter_mut().flatten() {
        if all.iter().any(|own| own.text == token.text && own.subscripts == ["11"]) {
            for subscripts in [&mut token.subscripts, &mut token.last_subscripts] {
                if let [both] = &subscripts[..] {
                    *subscripts =
                        both.split_at_checked(1).map(|(a, b)| vec![a.into(), b.into()])?;
                }
            }
        }
    }
    Some(lines.into_iter().map(with_runs_as_lists).collect())
}

fn with_runs_as_lists(line: Line) -> Line {
    let is_next = |a: &Token, b: &Token| {
        let last = |own: &Token| {
            own.subscripts.split_last().map(|(n, rest)| (n.parse::<u32>().ok(), rest.concat()))
        };
        matches!((last(a), last(b)), (Some((Some(m), x)), Some((Some(n), y))) if m.checked_add(1) == Some(n) && x == y)
            && (a.kind, b.kind, &a.text) == (Kind::Name, Kind::Name, &b.text)
    };
    let runs = line.chunk_by(is_next).flat_map(|run| match run {
        [first, .., last] if run.len() >= SHORTEST_RUN || !last.follows_space => {
            vec![Token {
                kind: Kind::List,
                last_subscripts: last.subscripts.clone(),
                ..first.clone()
            }]
        }
        _ => run.into(),
    });
    runs.collect()
}

/// Whether two runs of lines differ only in their subscripts.
fn are_alike(a: &[Line], b: &[Line]) -> bool {
    let names = |line: &Line| {
        Vec::from_iter(line.iter().map(|own| (own.text.clone(), own.subscripts.len())))
    };
    a.iter().map(names).eq(b.iter().map(names))
}

fn parts(mut lines: &[Line]) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    while let [first, later @ ..] = lines {
        let repeated = (1..=4.min(lines.len())).find_map(|period| repeat(lines, period));
        let part;
        (part, lines) = match repeated {
            Some(found) => found,
            None => (
                Part::Line(first.iter().map(|own| field(own, None)).collect::<Option<_>>()?),
                later,
            ),
        };
        parts.push(part);
    }
    Some(parts)
}

/// The rounds of `period` lines that the lines start with, and the lines after them.
fn repeat(lines: &[Line], period: usize) -> Option<(Part, &[Line])> {
    let (first, mut rest) = lines.split_at(period);
    let (mut last, mut rounds, mut has_dots) = (first, 1, false);
    loop {
        let dots = usize::from(rest.first().is_some_and(|line| line.iter().all(is_dots)));
        match rest[dots..].split_at_checked(period) {
            Some((next, after)) if are_alike(first, next) => (last, rest) = (next, after),
            _ => break,
        }
        (rounds, has_dots) = (rounds + 1, has_dots || dots > 0);
    }
    let has_array = first.iter().flatten().any(|token| token.kind == Kind::List);
    let pairs = || first.iter().flatten().zip(last.iter().flatten());
    let running =
        |(a, b): (&Token, &Token)| a.subscripts.iter().zip(&b.subscripts).position(|(a, b)| a != b);
    let (a, b, at) = pairs().find_map(|(a, b)| Some((a, b, running((a, b))?)))?;
    let ends = (a.subscripts[at].as_str(), b.subscripts[at].as_str());
    let count = count(ends).filter(|_| has_dots || has_array || rounds >= SHORTEST_RUN)?;
    let line = |(a, b): (&Line, &Line)| {
        let fields = a.iter().zip(b).map(|(a, b)| field(a, running((a, b)).map(|at| (at, ends))));
        fields.collect::<Option<_>>().map(Part::Line)
    };
    let body = first.iter().zip(last).map(line).collect::<Option<_>>()?;
    Some((Part::Repeat(Rounds::Times(count), body), rest))
}

/// `row` is the subscript that runs with the lines, and its two ends.
pub fn field(token: &Token, row: Option<(usize, (&str, &str))>) -> Option<Field> {
    if matches!(token.kind, Kind::Number | Kind::Quoted) {
        return Some(Field { label: token.text.clone(), form: Form::Literal, ..Field::default() });
    }
    let subscripts = token.subscripts.iter().map(|own| Some(own.clone())).collect();
    let mut field = Field { base: token.text.clone(), subscripts, ..Field::default() };
    let ends =
        token.subscripts.iter().zip(&token.last_subscripts).map(|(a, b)| (a.as_str(), b.as_str()));
    let column = ends.enumerate().find(|(_, (first, last))| first != last);
    if let Some((_, ends)) = column {
        field.form = Form::Array(count(ends)?);
    }
    for (at, (first, last)) in row.into_iter().chain(column) {
        field.subscripts[at] = None;
        if first != "1" {
            field.numbering = Some((first.into(), last.into()));
        }
    }
    token.is_named().then_some(field)
}

/// How many there are from the first to the last.
fn count((first, last): (&str, &str)) -> Option<Count> {
    let offset =
        last.rfind(['+', '-']).and_then(|at| Some((&last[..at], last[at..].parse().ok()?)));
    let (stem, offset): (&str, i16) = offset.unwrap_or((last, 0));
    let text = match (
        i32::from(offset) + 1 - i32::from(first.parse::<i16>().ok()?),
        stem.parse::<i16>(),
    ) {
        (offset, Ok(number)) => (i32::from(number) + offset).to_string(),
        (0, _) => stem.into(),
        (offset, _) => format!("{stem}{offset:+}"),
    };
    Some(text::formula_tokens(&text))
}

//! From the statement's names to the shape's.

use super::{Count, Field, Form, Layout, Part, Rounds};
use crate::text::{Kind, Token, formula, is_running};

const WORDS_OF_SHAPES: [&str; 16] = [
    "or", "and", "if", "in", "is", "are", "all", "sum", "count", "min", "max", "times", "until",
    "blank", "len", "of",
];
const FRESH: &str = "abcdefghpqrstuvwxyz";

/// A field that a name may mean, with the subscripts that are left for the shape.
pub struct Meant<'a> {
    pub field: &'a Field,
    pub subscripts: Vec<String>,
}

/// Gives each field its label, and puts the counts in terms of them. `None` if a count has an unknown name.
pub fn assign(parts: &[Part]) -> Option<Vec<Part>> {
    let mut layout = Layout { parts: parts.into(), is_unsure: false };
    let bases = Vec::from_iter(
        layout.lines().iter().flat_map(|line| line.fields).map(|own| own.base.clone()),
    );
    Namer { bases, named: Vec::new() }.parts(&mut layout.parts)?;
    Some(layout.parts)
}

struct Namer {
    bases: Vec<String>,
    named: Vec<Field>,
}

impl Namer {
    fn parts(&mut self, parts: &mut [Part]) -> Option<()> {
        for part in parts {
            let shared_from = self.named.len();
            match part {
                Part::Line(fields) => self.line(fields, usize::MAX)?,
                Part::Choice(all) => {
                    all.iter_mut().try_for_each(|own| self.line(own, shared_from))?
                }
                Part::Repeat(rounds, body) => {
                    if let Rounds::Times(count) = rounds {
                        self.count(count)?;
                    }
                    self.parts(body)?;
                }
            }
        }
        Some(())
    }

    fn line(&mut self, fields: &mut [Field], shared_from: usize) -> Option<()> {
        for field in fields.iter_mut().filter(|field| !field.is_literal()) {
            if let Form::Array(count) | Form::Letters(count) = &mut field.form {
                self.count(count)?;
            }
            let is_taken = |label: &String| {
                self.named.iter().take(shared_from).any(|own| own.label == *label)
                    || WORDS_OF_SHAPES.contains(&label.as_str())
            };
            let fixed = field.subscripts.iter().flatten().flat_map(|own| own.chars());
            let own =
                String::from_iter(field.base.chars().chain(fixed).filter(|c| c.is_alphanumeric()));
            let letters = FRESH.chars().map(String::from).filter(|own| !self.bases.contains(own));
            let stem = if own.is_empty() { "x" } else { &own };
            let plain = letters.filter(|_| own.is_empty()).chain([stem.to_string()]);
            field.label =
                plain.chain((2..).map(|n| format!("{stem}{n}"))).find(|own| !is_taken(own))?;
            self.named.push(field.clone());
        }
        Some(())
    }

    fn count(&self, count: &mut Count) -> Option<()> {
        let fields = Vec::from_iter(&self.named);
        let mut tokens = explicit(count, &fields);
        for token in tokens.iter_mut().filter(|token| token.is_named()) {
            let by_label = fields.iter().find(|own| own.base.is_empty() && own.label == token.text);
            let meant = resolve(token, &fields, usize::MAX).last().map(|own| own.field);
            *token = Token::new(Kind::Name, &meant.or(by_label.copied())?.label);
        }
        *count = tokens;
        Some(())
    }
}

/// The same formula with a sign in each product, even in `HW`.
pub fn explicit(tokens: &[Token], fields: &[&Field]) -> Vec<Token> {
    let (mut written, times) = (Vec::<Token>::new(), Token::new(Kind::Sign, "×"));
    let is_known = |token: &Token| !resolve(token, fields, 0).is_empty();
    for token in tokens {
        let ends_factor = |own: &Token| own.kind == Kind::Number || own.is_named() || own.is(")");
        if formula::is_factor(token) && written.last().is_some_and(ends_factor) {
            written.push(times.clone());
        }
        let letters = token.text.chars().map(|letter| Token::new(Kind::Name, &letter.to_string()));
        let mut factors = Vec::from_iter(letters);
        factors.last_mut().into_iter().for_each(|last| last.subscripts = token.subscripts.clone());
        if token.kind == Kind::Name && !is_known(token) && factors.iter().all(is_known) {
            written.extend(factors.into_iter().flat_map(|own| [times.clone(), own]).skip(1));
        } else {
            written.push(token.clone());
        }
    }
    written
}

/// The fields that a name means in this sentence. They are several for `x_i`, where the layout has
/// `x_1` and `x_2`.
pub fn resolve<'a>(name: &Token, fields: &[&'a Field], sentence: usize) -> Vec<Meant<'a>> {
    let mut subscripts = name.subscripts.clone();
    if name.kind == Kind::List {
        let ends = subscripts.iter_mut().zip(&name.last_subscripts);
        let letter = if name.subscripts.iter().any(|own| own == "i") { "j" } else { "i" };
        ends.filter(|(first, last)| first != last).for_each(|(first, _)| *first = letter.into());
    }
    let among = |fits: &dyn Fn(&Field) -> bool, subscripts: &[String], is_exact| {
        let all = fields.iter().filter(|field| fits(field));
        Vec::from_iter(all.filter_map(|field| mean(field, subscripts, is_exact)))
    };
    let has_base = |field: &Field| field.base == name.text;
    let spelled = name.text.clone() + &subscripts.concat();
    // A paste flattens `a_i` to `ai`.
    let (stem, last) =
        name.text.split_at(name.text.floor_char_boundary(name.text.len().saturating_sub(1)));
    let is_flattened =
        |field: &Field| field.base == stem && is_running(last) && !field.subscripts.is_empty();
    let ways: [&dyn Fn() -> Vec<Meant<'a>>; 5] = [
        &|| among(&has_base, &subscripts, true),
        &|| among(&has_base, &subscripts, false),
        &|| among(&|field| !field.base.is_empty() && field.label == spelled, &[], false),
        &|| among(&is_flattened, &[last.into()], false),
        &|| among(&|field| field.base.eq_ignore_ascii_case(&name.text), &subscripts, false),
    ];
    let mut meant = ways.iter().map(|way| way()).find(|own| !own.is_empty()).unwrap_or_default();
    // A name that is brought in twice means the later one from there on.
    let twin =
        |a: &Field, b: &Field| a.subscripts.iter().flatten().eq(b.subscripts.iter().flatten());
    let all = Vec::from_iter(meant.iter().map(|own| own.field));
    meant.retain(|own| {
        let starts = all.iter().filter(|other| twin(other, own.field)).map(|other| other.place.0);
        let latest = starts.clone().filter(|start| *start <= sentence).max();
        latest.is_none_or(|latest| latest == own.field.place.0)
    });
    meant
}

fn mean<'a>(field: &'a Field, subscripts: &[String], is_exact: bool) -> Option<Meant<'a>> {
    let mut left = Vec::new();
    for (at, subscript) in subscripts.iter().enumerate() {
        match field.subscripts.get(at) {
            Some(Some(fixed)) if fixed == subscript || !is_exact && is_running(subscript) => {}
            Some(Some(_)) => return None,
            _ => left.push(subscript.clone()),
        }
    }
    (!is_exact || subscripts.len() == field.subscripts.len())
        .then_some(Meant { field, subscripts: left })
}

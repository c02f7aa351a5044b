//! The ways to read one told line as fields.

use super::told::Item;
use crate::layout::{Count, Field, Form, spell};
use crate::text::{Kind, Token, formula, formula_tokens, is_running};

/// More values without names than this are an array.
const MOST_SINGLES: i64 = 4;
/// From this cost on, a way is the samples' and no longer the text's.
pub const GUESS: u32 = 10;

/// A count or a word, with the names that follow it.
#[derive(Default)]
struct Group<'a> {
    head: Option<&'a Item>,
    names: Vec<&'a Token>,
}

/// Each way with its cost. `earlier` are the fields of the lines before, and `counts` may count.
pub fn ways(items: &[&Item], earlier: &[&Field], counts: &[Count]) -> Vec<(u32, Vec<Field>)> {
    let is_new = |name: &Token| !earlier.iter().any(|own| is_mention(name, own));
    let mut ways = Vec::new();
    for (cost, takes_introduced, takes_new) in [(0, true, true), (1, true, false), (2, false, true)]
    {
        let mut groups = groups(items, &|name, is_introduced| {
            takes_introduced && is_introduced || takes_new && is_new(name)
        });
        ways.push((cost, groups.iter().flat_map(Group::fields).collect()));
        groups.retain(|group| !group.names.is_empty());
        ways.push((cost + 1, groups.iter().flat_map(Group::fields).collect()));
        groups.iter_mut().for_each(|group| group.head = None);
        ways.push((cost + 2, groups.iter().flat_map(Group::fields).collect::<Vec<_>>()));
    }
    ways.retain(|(_, fields)| !fields.is_empty());
    let is_vague = ways.is_empty();
    let alone = ways.iter().find(|(_, own)| matches!(own[..], [Field { form: Form::Value, .. }]));
    if let Some((cost, fields)) = alone.cloned().or(is_vague.then(|| (3, vec![Field::default()]))) {
        ways.push((cost, fields.clone()));
        ways.extend(stretched(&fields[0], counts).map(|(more, own)| (cost + more, vec![own])));
    }
    ways.extend((2..=6).filter(|_| is_vague).map(|width| (GUESS, vec![Field::default(); width])));
    ways
}

/// What a single name may also be: "the values a_i" are an array, and a word may have spaces.
fn stretched(field: &Field, counts: &[Count]) -> impl Iterator<Item = (u32, Field)> {
    let cost = if field.subscripts.is_empty() { GUESS } else { 2 };
    let arrays = counts.iter().map(move |count| (cost, Form::Array(count.clone())));
    arrays
        .chain([(2 * GUESS, Form::Text)])
        .map(|(cost, form)| (cost, Field { form, ..field.clone() }))
}

fn groups<'a>(items: &[&'a Item], is_given: &dyn Fn(&Token, bool) -> bool) -> Vec<Group<'a>> {
    let mut groups = vec![Group::default()];
    for &item in items {
        let last = groups.len() - 1;
        match item {
            Item::Name { name, is_introduced } => {
                let mut seen = groups.iter().flat_map(|group| &group.names);
                if is_given(name, *is_introduced) && !seen.any(|own| is_mention(name, &named(own)))
                {
                    groups[last].names.push(name);
                }
            }
            // "Two strings", and "a string of n letters".
            Item::Word(_) if groups[last].names.is_empty() && groups[last].head.is_some() => {}
            _ => groups.push(Group { head: Some(item), names: Vec::new() }),
        }
    }
    // In Korean a count may follow its name: "A_i가 N개".
    if let [first, last] = &mut groups[..]
        && first.names.len() == 1
        && last.names.is_empty()
    {
        last.names.append(&mut first.names);
    }
    groups
}

impl Group<'_> {
    fn fields(&self) -> Vec<Field> {
        let mut fields = Vec::from_iter(self.names.iter().map(|own| named(own)));
        match self.head {
            Some(Item::Values(count)) => {
                match (formula::value(count, &|_| None), &mut fields[..]) {
                    (Some(few @ 1..=MOST_SINGLES), []) => {
                        fields.resize(few as usize, Field::default())
                    }
                    (_, []) => {
                        fields.push(Field { form: Form::Array(count.clone()), ..Field::default() })
                    }
                    (Some(1), _) | (Some(_), [_, _, ..]) => {}
                    (_, [first, ..]) => first.form = Form::Array(count.clone()),
                }
            }
            Some(Item::Word(length)) => {
                fields.resize(fields.len().max(1), Field::default());
                if let Some(length) = length {
                    fields[0].form = Form::Array(length.clone());
                }
            }
            _ => {}
        }
        fields
    }
}

fn named(name: &Token) -> Field {
    let mut field = Field { base: name.text.clone(), ..Field::default() };
    field.subscripts =
        name.subscripts.iter().map(|own| (!is_running(own)).then(|| own.clone())).collect();
    let ends = name.subscripts.iter().zip(&name.last_subscripts);
    if let Some((at, (first, last))) = ends.enumerate().find(|(_, (first, last))| first != last) {
        field.subscripts[at] = None;
        field.form = Form::Array(length(first, last));
        field.numbering = (first != "1").then(|| (first.clone(), last.clone()));
    }
    field
}

/// Of a list with these subscripts at its ends.
fn length(first: &str, last: &str) -> Count {
    formula_tokens(&match first {
        "0" => last.strip_suffix("-1").map_or(format!("{last}+1"), String::from),
        "1" => last.into(),
        "2" => format!("{last}-1"),
        _ => format!("{last}-({first})+1"),
    })
}

/// Whether the name is that field's, as `a_i` is of `a_1`, and `a_1` of `a`. `x_2` is not of `x_1`.
fn is_mention(name: &Token, field: &Field) -> bool {
    let mut pairs = name.subscripts.iter().zip(&field.subscripts);
    let is_other = |(own, fixed): (&String, &Option<String>)| {
        !is_running(own) && fixed.as_ref().is_some_and(|fixed| fixed != own)
    };
    // A paste flattens `a_i` to `ai`.
    let is_flattened =
        name.text.strip_prefix(&field.base).is_some_and(is_running) && !field.subscripts.is_empty();
    let is_scalar = field.subscripts.is_empty() && matches!(field.form, Form::Value);
    let has_own_subscript = is_scalar && name.subscripts.iter().any(|own| !is_running(own));
    name.text == field.base
        && !has_own_subscript
        && (name.kind == Kind::List || !pairs.any(is_other))
        || is_flattened
}

/// What tells two ways apart.
pub fn outline(fields: &[Field]) -> String {
    let one = |field: &Field| match &field.form {
        Form::Array(count) => format!("{}[{}] ", field.base, spell(count)),
        form => format!("{}{:?}{form:?} ", field.base, field.subscripts),
    };
    fields.iter().map(one).collect()
}

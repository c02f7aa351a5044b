//! Choosing the layout and the readings that fit the samples, and listing what is left unread.

use judge_shape::tree::{Constraint, Origin, Tree};
use judge_shape::{Request, Shape, guess};

use crate::constraints::{Reading, Translator};
use crate::layout::survey::{self, Survey};
use crate::layout::{Layout, blocks, names, prose};
use crate::reading::Description;

const UNSURE_LAYOUT: &str = "the layout comes from the samples; check it against the statement";
const UNCHECKED: &str = "there is no sample to check this reading against";
/// No statement makes more promises.
const MOST_PROMISES: usize = 80;

/// One promise, with the readings that are still open, the likeliest first.
struct Choice<'a> {
    sentence: &'a str,
    readings: Vec<Vec<Constraint>>,
}

pub fn best(description: &Description, samples: &[String]) -> Option<Shape> {
    let shape = |layout| shape(layout, description, samples);
    let mut drawn = blocks::layouts(&description.drawings).into_iter();
    drawn.find_map(|parts| shape(Layout { parts, is_unsure: false })).or_else(|| {
        let told = prose::layouts(&description.sentences, samples).into_iter().filter_map(shape);
        told.min_by_key(|own| {
            (own.tree().unread.len(), own.guessed().count(), own.tree().unsure.len())
        })
    })
}

fn shape(layout: Layout, description: &Description, samples: &[String]) -> Option<Shape> {
    let mut layout = Layout { parts: names::assign(&layout.parts)?, ..layout };
    let survey =
        Survey::of(&layout.parts, &Vec::from_iter(samples.iter().map(|own| survey::split(own))))?;
    survey.glue(&mut layout.parts);
    let mut tree = Tree::parse(&layout.text()).ok()?;
    tree.unsure.extend(layout.is_unsure.then(|| UNSURE_LAYOUT.into()));
    tree.unsure.extend(samples.is_empty().then(|| UNCHECKED.into()));

    let translator = Translator::new(&layout, &survey, description);
    for text in translator.of_layout() {
        tree.constraints.push(tree.parse_constraint(&text, Origin::Statement(text.clone())).ok()?);
    }
    let mut choices = Vec::new();
    for (number, sentence) in description.sentences.iter().enumerate() {
        for readings in translator.of_sentence(number) {
            let readings = readings.iter().filter_map(|own| parse(own, &sentence.text, &tree));
            let most = if choices.len() < MOST_PROMISES { usize::MAX } else { 0 };
            choices
                .push(Choice { sentence: &sentence.text, readings: readings.take(most).collect() });
        }
    }
    settle(&tree, choices, samples)
}

fn parse(reading: &Reading, sentence: &str, tree: &Tree) -> Option<Vec<Constraint>> {
    let origin =
        if reading.is_assumed { Origin::Assumed } else { Origin::Statement(sentence.into()) };
    reading
        .constraints
        .iter()
        .map(|text| tree.parse_constraint(text, origin.clone()).ok())
        .collect()
}

/// Takes the first reading of each promise, and moves on to its next for as long as one is refused.
fn settle(base: &Tree, mut choices: Vec<Choice>, samples: &[String]) -> Option<Shape> {
    loop {
        let shape = guess::complete(assemble(base, &choices), samples).ok()?;
        let kept = &shape.tree().constraints;
        let is_same = |a: &Constraint, b: &Constraint| a.to_string() == b.to_string();
        let has_lost = |all: &[Constraint]| {
            all.iter().any(|own| !kept.iter().any(|other| is_same(own, other)))
        };
        if refuse(&mut choices, has_lost) {
            continue;
        }
        let requests = [Request::new(1, 0), Request::new(2, 10)];
        let unmet =
            requests.iter().find_map(|own| kept.get(shape.generate(own).err()?.constraint()?));
        if !unmet.is_some_and(|unmet| {
            refuse(&mut choices, |all| all.iter().any(|own| is_same(own, unmet)))
        }) {
            return Some(shape);
        }
    }
}

/// Whether any was refused.
fn refuse(choices: &mut [Choice], is_refused: impl Fn(&[Constraint]) -> bool) -> bool {
    let refused =
        choices.iter_mut().filter(|own| own.readings.first().is_some_and(|all| is_refused(all)));
    refused.map(|own| own.readings.remove(0)).count() > 0
}

fn assemble(base: &Tree, choices: &[Choice]) -> Tree {
    let mut tree = base.clone();
    for Choice { sentence, readings } in choices {
        if readings.is_empty() && !tree.unread.iter().any(|own| own == sentence) {
            tree.unread.push(sentence.to_string());
        }
        for constraint in readings.first().into_iter().flatten() {
            if !tree
                .constraints
                .iter()
                .any(|own| (&own.claim, &own.ranges) == (&constraint.claim, &constraint.ranges))
            {
                tree.constraints.push(constraint.clone());
            }
        }
    }
    tree
}

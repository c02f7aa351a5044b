//! Choosing the layout and the readings that fit the samples, and listing what is left unread.

use judge_shape::tree::{Claim, Constraint, Options, Origin, Property, Tree};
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
    readings: Vec<(Reading, Vec<Constraint>)>,
    /// Whether a sample broke an earlier reading.
    is_refuted: bool,
}

pub fn best(description: &Description, samples: &[String]) -> Option<Shape> {
    let shape = |layout| shape(layout, description, samples);
    let mut drawn = blocks::layouts(&description.drawings).into_iter();
    let best = drawn.find_map(|parts| shape(Layout { parts, is_unsure: false })).or_else(|| {
        let told = prose::layouts(&description.sentences, samples).into_iter().filter_map(shape);
        told.min_by_key(|own| {
            (own.tree().unread.len(), own.guessed().count(), own.tree().unsure.len())
        })
    });
    Some(guess::enrich(best?, samples))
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
    let (mut stated, mut passing) = (Vec::new(), Vec::new());
    for (number, sentence) in description.sentences.iter().enumerate() {
        let choices = if sentence.is_about_input() { &mut stated } else { &mut passing };
        for readings in translator.of_sentence(number) {
            let most = if choices.len() < MOST_PROMISES { usize::MAX } else { 0 };
            let readings = readings.into_iter().take(most).filter_map(|own| parse(own, &tree));
            choices.push(Choice {
                sentence: &sentence.text,
                readings: readings.collect(),
                is_refuted: false,
            });
        }
    }
    let mut shape = settle(&tree, &mut stated, None, samples)?;
    // What the story says in passing gives way to all else.
    for choice in passing {
        if !choice.only_fills_gaps() || choice.bears_on_a_guess(&shape) {
            let newest = stated.len();
            stated.push(choice);
            shape = settle(&tree, &mut stated, Some(newest), samples)?;
        }
    }
    finish(&tree, &stated, samples)
}

fn parse(reading: Reading, tree: &Tree) -> Option<(Reading, Vec<Constraint>)> {
    let parsed =
        reading.constraints.iter().map(|text| tree.parse_constraint(text, Origin::Written).ok());
    parsed.collect::<Option<_>>().map(|parsed| (reading, parsed))
}

impl Choice<'_> {
    fn position(&self) -> Option<usize> {
        self.readings.iter().position(|(own, _)| self.is_refuted || !own.is_weaker)
    }

    fn only_fills_gaps(&self) -> bool {
        self.readings.iter().any(|(own, _)| *own == Reading::default())
    }

    fn bears_on_a_guess(&self, shape: &Shape) -> bool {
        let guessed = Vec::from_iter(shape.guessed().flat_map(Constraint::names));
        let constraints = self.readings.iter().flat_map(|(_, all)| all);
        constraints.flat_map(Constraint::names).any(|own| guessed.contains(&own))
    }

    fn current(&self) -> Option<&(Reading, Vec<Constraint>)> {
        self.position().map(|at| &self.readings[at])
    }
}

/// Takes the first reading of each promise, and moves on to its next for as long as one is refused.
/// If all but the `newest` were settled, any refusal is its fault.
fn settle(
    base: &Tree,
    choices: &mut [Choice],
    newest: Option<usize>,
    samples: &[String],
) -> Option<Shape> {
    loop {
        // For now a constraint's origin is the number of its promise, by which a refusal is traced.
        let numbered = assemble(base, choices, |number| Origin::Statement(number.to_string()));
        let shape = guess::complete(numbered, samples).ok()?;
        let refused = shape.tree().unread.iter().find_map(|own| own.parse().ok());
        let Some(number) = refused.or_else(|| unmet(&shape)) else { return Some(shape) };
        let choice = choices.get_mut(newest.unwrap_or(number))?;
        let Some(position) = choice.position() else { return Some(shape) };
        let (_, constraints) = choice.readings.remove(position);
        choice.is_refuted |= breaks(samples, &constraints, &shape);
    }
}

fn finish(base: &Tree, choices: &[Choice], samples: &[String]) -> Option<Shape> {
    let mut tree = assemble(base, choices, |number| match choices[number].current() {
        Some((reading, _)) if reading.is_assumed => Origin::Assumed,
        _ => Origin::Statement(choices[number].sentence.into()),
    });
    for Choice { sentence, .. } in choices.iter().filter(|own| own.current().is_none()) {
        tree.unread
            .extend((!tree.unread.iter().any(|own| own == sentence)).then(|| sentence.to_string()));
    }
    guess::complete(tree, samples).ok()
}

fn assemble(base: &Tree, choices: &[Choice], origin: impl Fn(usize) -> Origin) -> Tree {
    let mut tree = base.clone();
    for (number, choice) in choices.iter().enumerate() {
        for constraint in choice.current().iter().flat_map(|(_, all)| all) {
            if !tree
                .constraints
                .iter()
                .any(|own| (&own.claim, &own.ranges) == (&constraint.claim, &constraint.ranges))
            {
                tree.constraints.push(Constraint { origin: origin(number), ..constraint.clone() });
            }
        }
    }
    // An alphabet says that it is a word.
    let spelled = Vec::from_iter(
        tree.constraints.iter().filter(|own| is_alphabet(&own.claim)).flat_map(Constraint::names),
    );
    tree.constraints.retain(|own| {
        !spelled.iter().any(|name| own.claim == Claim::is(&[name], &[Property::Word]))
    });
    tree
}

fn is_alphabet(claim: &Claim) -> bool {
    matches!(claim, Claim::In(_, Options::Letters(_) | Options::Words(_) | Options::Pattern(_)))
}

/// The promise, if any, because of which no input can be generated.
fn unmet(shape: &Shape) -> Option<usize> {
    let requests = [Request::new(1, 0), Request::new(2, 10)];
    let blamed = requests.iter().find_map(|own| shape.generate(own).err()?.constraint())?;
    let Origin::Statement(number) = &shape.tree().constraints.get(blamed)?.origin else {
        return None;
    };
    number.parse().ok()
}

/// Whether the constraints have a meaning in the shape, and a sample breaks them.
fn breaks(samples: &[String], constraints: &[Constraint], shape: &Shape) -> bool {
    let mut tree = shape.tree().clone();
    tree.constraints.extend_from_slice(constraints);
    Shape::new(tree).is_ok_and(|shape| samples.iter().any(|own| shape.check(own).is_err()))
}

//! Filling in the meaning of a table's row.

use super::formulas::{Positions, in_step};
use super::{Reading, Scoped, Translator};
use crate::layout::quoted;
use crate::reading::Subject;
use crate::text::{Kind, Token};

impl Translator<'_> {
    pub(super) fn readings(&self, scoped: &Scoped) -> Vec<Reading> {
        let mut readings = Vec::new();
        for meaning in scoped.promise.meaning.split(" || ") {
            for positions in [Positions::AsStated, Positions::All] {
                let parts = meaning.split(" && ").map(|part| self.part(part, scoped, positions));
                readings.extend(
                    parts.collect::<Option<Vec<_>>>().map(|all| Reading::from(all.concat())),
                );
            }
        }
        readings.dedup_by(|a, b| a.constraints == b.constraints);
        readings
    }

    fn part(&self, meaning: &str, scoped: &Scoped, positions: Positions) -> Option<Vec<String>> {
        let captures = &scoped.promise.captures;
        match meaning {
            "distinct" => self.distinct(scoped),
            "differ" => self.differ(&captures[0], &captures[1], scoped),
            "single" => self.fill("|@| = 1", scoped, Positions::All),
            "characters" => self.fill("|@| = $1", scoped, Positions::All),
            _ => self.fill(meaning, scoped, positions),
        }
    }

    fn fill(&self, meaning: &str, scoped: &Scoped, positions: Positions) -> Option<Vec<String>> {
        let (promise, sentence) = (scoped.promise, scoped.promise.place.0);
        let (mut parts, mut rest) = (Vec::new(), meaning);
        while let Some(at) = rest.find(['$', '@', '~']) {
            let (before, mark) = rest.split_at(at);
            let is_letters = before.ends_with("letters ");
            parts.push(vec![before.trim_end_matches("letters ").to_string()]);
            rest = &mark[1..];
            parts.push(match &mark[..1] {
                "~" => vec![self.edges()?],
                "@" => self
                    .subjects(promise)?
                    .iter()
                    .map(|own| self.mention(own, sentence, positions))
                    .collect::<Option<_>>()?,
                _ => {
                    let capture = promise.captures.get(rest[..1].parse::<usize>().ok()? - 1)?;
                    rest = &rest[1..];
                    if is_letters {
                        vec![alphabet(capture)?]
                    } else {
                        self.spell(capture, sentence, positions)?
                    }
                }
            });
        }
        parts.push(vec![rest.into()]);
        for range in scoped.ranges.iter().filter(|_| positions == Positions::AsStated) {
            parts.push(
                self.spell(range, sentence, positions)?
                    .iter()
                    .map(|own| format!(" ({own})"))
                    .collect(),
            );
        }
        Some(in_step(&parts)?.iter().map(|own| own.concat()).collect())
    }

    fn distinct(&self, scoped: &Scoped) -> Option<Vec<String>> {
        let subjects = self.subjects(scoped.promise)?;
        let labels = Vec::from_iter(subjects.iter().map(|own| own.field.label.as_str()));
        if matches!(&scoped.promise.subject, Subject::Names(tokens) if tokens[0].is("("))
            && labels.len() > 1
        {
            return Some(vec![format!("{} is distinct", labels.join(" "))]);
        }
        let mut constraints = Vec::new();
        for (at, own) in subjects.iter().enumerate() {
            let (label, repeats) = (&own.field.label, self.depth(own.field) > 0);
            constraints.extend(repeats.then(|| format!("{label} is distinct")));
            let [i, j] = if repeats { ["_i", "_j"] } else { ["", ""] };
            constraints
                .extend(labels[..at].iter().map(|other| format!("{other}{i} != {label}{j}")));
        }
        Some(constraints)
    }

    fn differ(&self, a: &[Token], b: &[Token], scoped: &Scoped) -> Option<Vec<String>> {
        let terms = |tuple: &[Token]| {
            let terms = tuple[1..tuple.len() - 1].split(|own| own.is(","));
            terms
                .map(|own| self.spell(own, scoped.promise.place.0, Positions::All)?.pop())
                .collect::<Option<Vec<_>>>()
        };
        let (a, b) = (terms(a)?, terms(b)?);
        let pairs = Vec::from_iter(a.iter().zip(&b).map(|(a, b)| format!("{a} != {b}")));
        Some(vec![if a == b { format!("{} is distinct", a.join(" ")) } else { pairs.join(" or ") }])
    }
}

/// Of options that are each one letter.
fn alphabet(options: &[Token]) -> Option<String> {
    let mut letters = Vec::from_iter(
        options.iter().filter(|own| own.kind != Kind::Sign).map(|own| own.text.as_str()),
    );
    // A dash between two letters would make a range.
    letters.sort_by_key(|own| *own != "-");
    letters.iter().all(|own| own.chars().count() == 1).then(|| quoted(&letters.concat()))
}

//! The ways to say that values differ.

use super::formulas::Positions;
use super::{Reading, Scoped, Translator};
use crate::layout::names::{self, Meant};
use crate::reading::Subject;
use crate::text::{Kind, Token, is_letter};

impl Translator<'_> {
    /// "A and B are distinct"
    pub(super) fn distinct(&self, scoped: &Scoped) -> Option<Vec<Reading>> {
        let subjects = self.subjects(scoped.promise)?;
        let labels = Vec::from_iter(subjects.iter().map(|own| own.field.label.as_str()));
        let tokens =
            if let Subject::Names(tokens) = &scoped.promise.subject { &tokens[..] } else { &[] };
        if tokens.first().is_some_and(|own| own.is("(")) && labels.len() > 1 {
            return Some(vec![Reading::new(vec![format!("{} is distinct", labels.join(" "))])]);
        }
        let pairs = |[i, j]: [&str; 2]| {
            let later = labels
                .iter()
                .enumerate()
                .flat_map(|(at, a)| labels[at + 1..].iter().map(move |b| (a, b)));
            Vec::from_iter(later.map(|(a, b)| format!("{a}{i} != {b}{j}")))
        };
        let is_list = |own: &Meant| self.depth(own.field) > 0;
        let is_of_a_row =
            tokens.iter().any(|own| own.kind == Kind::List && own.subscripts.len() > 1);
        let within = |is_whole| {
            Vec::from_iter(subjects.iter().map(|own| self.differs_within(own, is_whole)))
        };
        Some(match &subjects[..] {
            [one] if !is_list(one) => Vec::new(),
            [_] => vec![Reading::new(within(!is_of_a_row)), Reading::weaker(within(false))],
            _ if !subjects.iter().any(is_list) => vec![Reading::new(pairs(["", ""]))],
            _ => vec![
                Reading::new([within(true), pairs(["_i", "_j"])].concat()),
                Reading::weaker(if tokens.iter().any(|own| own.kind == Kind::List) {
                    within(true)
                } else {
                    pairs(["", ""])
                }),
            ],
        })
    }

    /// "All points are distinct", if only one line is repeated and it holds a pair.
    pub(super) fn distinct_pairs(&self) -> Option<Reading> {
        let lines = self.layout.lines();
        let deepest =
            lines.iter().map(|line| line.repeats.len()).max().filter(|depth| *depth > 0)?;
        let rows = Vec::from_iter(lines.iter().filter(|line| line.repeats.len() == deepest));
        let [row] = rows[..] else { return None };
        let [x, y] = row.fields else { return None };
        Some(Reading::new(vec![format!("{} {} is distinct", x.label, y.label)]))
    }

    fn differs_within(&self, Meant { field, .. }: &Meant, is_whole: bool) -> String {
        let is_table =
            field.is_array() && field.subscripts.iter().filter(|own| own.is_none()).count() > 1;
        format!("{}{} is distinct", if is_table && is_whole { "all " } else { "" }, field.label)
    }

    /// `A_i ≠ A_j`, `(x_i, y_i) ≠ (x_j, y_j)` or `(x, y) ≠ (0, 0)`, by the terms of each side.
    pub(super) fn unequal(
        &self,
        a: &[&[Token]],
        b: &[&[Token]],
        sentence: usize,
    ) -> Option<String> {
        let spell = |terms: &[&[Token]]| {
            terms
                .iter()
                .map(|own| self.spell_one(own, sentence, Positions::All))
                .collect::<Option<Vec<_>>>()
        };
        let (left, right) = (spell(a)?, spell(b).filter(|own| own.len() == a.len())?);
        let ([first], [second]) = (a[0], b[0]) else { return None };
        let is_of_rows =
            first.subscripts.iter().zip(&second.subscripts).any(|(i, j)| i != j && is_letter(i));
        match (is_of_rows, &left[..]) {
            (false, _) => Some(
                Vec::from_iter(left.iter().zip(&right).map(|(a, b)| format!("{a} != {b}")))
                    .join(" or "),
            ),
            (true, [_]) if left == right => {
                let meant = names::resolve(first, &self.fields, sentence).pop()?;
                let is_of_letters = self.is_of_letters(&meant);
                (!is_of_letters).then(|| {
                    self.differs_within(&meant, first.subscripts[0] != second.subscripts[0])
                })
            }
            (true, _) if left == right => Some(format!("{} is distinct", left.join(" "))),
            (true, [u, v]) if right == [v.as_str(), u] => Some(format!("{u} {v} is simple")),
            _ => None,
        }
    }
}

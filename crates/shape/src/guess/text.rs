//! Writing a guess down, with the ranges and the rules of one stage.

use judge_common::text::count;

use super::Guess;
use super::ranges::{Reach, Seen};
use super::rules::Strength;
use super::words::{self, Type};
use crate::tree::show;

impl Guess {
    /// The guess as a user would write it, with comments on what is unsure.
    pub fn printed(&self) -> String {
        let cases = count(self.inputs, "case");
        let mut text = format!(
            "# A guess from {cases}. Check it against the statement; `shape --help` has the language.\n"
        );
        if self.sketch.misses > 0 {
            text +=
                &format!("# Unsure: this layout does not fit {} of them.\n", self.sketch.misses);
        }
        text += &self.sketch.layout;
        if let Some(rival) = &self.rival {
            text += &format!(
                "# Unsure: it could also be {}\n",
                Vec::from_iter(rival.lines().map(str::trim)).join(" / ").replace(": /", ":")
            );
        }
        let rules = self.rules(Strength::Slight);
        text += &format!(
            "\n# Unsure: these are only what the cases reach. Put in the statement's.\n{}{}",
            self.ranges(Reach::Samples, &rules),
            self.spellings(Reach::Samples)
        );
        if !rules.is_empty() {
            text += &format!(
                "\n# Unsure: true of every case, perhaps by chance. Delete what the statement does not say.\n{}\n",
                rules.join("\n")
            );
        }
        text
    }

    pub(super) fn text(&self, reach: Reach, rules: &[&str]) -> String {
        [
            self.sketch.layout.clone(),
            self.ranges(reach, rules),
            self.spellings(reach),
            rules.join("\n"),
        ]
        .concat()
    }

    /// The strictest form of each rule that is at least this strong.
    pub(super) fn rules(&self, weakest: Strength) -> Vec<&str> {
        self.ladders
            .iter()
            .filter_map(|ladder| ladder.iter().find(|(_, strength)| *strength >= weakest))
            .map(|(rule, _)| rule.as_str())
            .collect()
    }

    pub(super) fn ranges(&self, reach: Reach, rules: &[&str]) -> String {
        // A position's rule starts with its lower bound, as in `1 <= u, v <= N`.
        let names = |rule: &str, term: &str| {
            rule.starts_with(['0', '1'])
                && rule
                    .split('<')
                    .nth(1)
                    .is_some_and(|names| names.split([' ', ',']).any(|name| name == term))
        };
        let is_bounded = |seen: &Seen| {
            seen.is_position
                && !(seen.is_code() && reach == Reach::Samples)
                && rules.iter().any(|rule| names(rule, &seen.term))
        };
        let ranged = Vec::from_iter(self.seen.iter().filter(|seen| !is_bounded(seen)));
        let line = |alike: &[&Seen]| {
            let (range, names) = (
                alike[0].range(reach),
                Vec::from_iter(alike.iter().map(|seen| &*seen.term)).join(", "),
            );
            let [low, high] = [range.low, range.high].map(|end| show(end, alike[0].decimals));
            if low == high {
                format!("{names} = {low}\n")
            } else {
                format!("{low} <= {names} <= {high}\n")
            }
        };
        ranged
            .chunk_by(|a, b| {
                (a.range(reach), a.decimals) == (b.range(reach), b.decimals)
                    && !b.term.contains(' ')
            })
            .map(line)
            .collect()
    }

    pub(super) fn spellings(&self, reach: Reach) -> String {
        let spelling = |(name, own): &(String, Type)| match own {
            Type::Number(_) => None,
            Type::Letters(letters) => Some(format!(
                "{name} in {}\n",
                words::alphabet(letters, if reach == Reach::Limits { 5 } else { 16 })
            )),
            Type::Spelled(how) => Some(format!("{name} {how}\n")),
        };
        self.sketch
            .lengths
            .iter()
            .map(|length| format!("{length}\n"))
            .chain(self.sketch.names.iter().filter_map(spelling))
            .collect()
    }

    /// Constraints that only make names reals.
    pub(super) fn reals(&self) -> String {
        let real = |(name, own): &(String, Type)| {
            if let Type::Number(decimals @ 1..) = own {
                Some(format!("{name} <= {}\n", show(10i128.pow(29), *decimals)))
            } else {
                None
            }
        };
        self.sketch.names.iter().filter_map(real).collect()
    }
}

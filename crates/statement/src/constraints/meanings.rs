//! Filling in the meaning of a table's row.

use super::formulas::{Positions, in_step};
use super::{Reading, Scoped, Translator};
use crate::layout::{names, quoted};
use crate::reading::Subject;
use crate::text::{Kind, Token, formula_tokens};

impl Translator<'_> {
    pub(super) fn readings(&self, scoped: &Scoped) -> Vec<Reading> {
        let mut readings = Vec::new();
        for (at, meanings) in scoped.promise.meaning.split(" else ").enumerate() {
            let all = meanings.split(" || ").flat_map(|meaning| self.of_meaning(meaning, scoped));
            readings.extend(all.map(|own| Reading { is_weaker: own.is_weaker || at > 0, ..own }));
        }
        readings.dedup_by(|a, b| a.constraints == b.constraints);
        readings
    }

    fn of_meaning(&self, meaning: &str, scoped: &Scoped) -> Vec<Reading> {
        let whole = |positions| {
            let parts = meaning.split(" && ").map(|part| self.part(part, scoped, positions));
            Some(Reading::new(parts.collect::<Option<Vec<_>>>()?.concat()))
        };
        let is_plain =
            scoped.promise.captures.iter().flatten().all(|own| own.subscripts.is_empty());
        match meaning {
            "$1" => self.chain(scoped),
            "distinct" => self.distinct(scoped).unwrap_or_default(),
            "pairs are distinct" => Vec::from_iter(self.distinct_pairs()),
            // An integer is always written so, and a word of digits is not.
            "no leading zeros" => Vec::from_iter((!self.may_have_words()).then(Reading::default)),
            _ if meaning.starts_with("graph is ") => self.graph(meaning),
            // It only helps to read the other promises.
            "@ is a word" => {
                whole(Positions::All).into_iter().chain([Reading::default()]).collect()
            }
            // A count in each row is no count in the whole grid.
            _ if meaning.starts_with("count ") => whole(Positions::AsStated).into_iter().collect(),
            _ if scoped.ranges.is_empty() && is_plain => {
                [Positions::All, Positions::AsStated].into_iter().filter_map(whole).collect()
            }
            _ => [Positions::AsStated, Positions::All].into_iter().filter_map(whole).collect(),
        }
    }

    fn may_have_words(&self) -> bool {
        let mut phrases = self
            .description
            .sentences
            .iter()
            .filter(|own| own.is_about_input())
            .flat_map(|own| &own.phrases);
        self.fields.iter().any(|own| self.is_word(own))
            || phrases.any(|own| {
                own.meaning.contains("is a word")
                    || own.meaning.contains("|@|")
                    || own.meaning.contains("@ in $")
            })
    }

    fn part(&self, meaning: &str, scoped: &Scoped, positions: Positions) -> Option<Vec<String>> {
        match meaning {
            "either differs" => self.either_differs(scoped),
            "each once" => self.each_once(scoped),
            "single" => {
                let words = self
                    .subjects(scoped.promise)?
                    .into_iter()
                    .filter(|own| !self.is_of_letters(own));
                Some(words.map(|own| format!("|{}| = 1", own.field.label)).collect())
            }
            "characters" => self.fill("|@| = $1", scoped, Positions::All),
            _ => self.fill(meaning, scoped, positions),
        }
    }

    pub(super) fn fill(
        &self,
        meaning: &str,
        scoped: &Scoped,
        positions: Positions,
    ) -> Option<Vec<String>> {
        let (promise, sentence) = (scoped.promise, scoped.sentence());
        let (mut parts, mut rest) = (Vec::new(), meaning);
        while let Some(at) = rest.find(['$', '@']) {
            let (before, mark) = rest.split_at(at);
            let own = before.trim_end_matches("letters ").trim_end_matches("whole ");
            parts.push(vec![own.to_string()]);
            let positions = if before.ends_with("whole ") { Positions::All } else { positions };
            if let Some(after) = mark.strip_prefix('@') {
                let subjects = self.subjects(promise)?;
                parts.push(
                    subjects
                        .iter()
                        .map(|own| self.mention(own, sentence, positions))
                        .collect::<Option<_>>()?,
                );
                rest = after;
                continue;
            }
            let capture = promise.captures.get(mark[1..2].parse::<usize>().ok()? - 1)?;
            parts.push(match before.ends_with("letters ") {
                true => vec![quoted(&letters(capture)?.concat())],
                false => self.spell(&with_commas(capture), sentence, positions)?,
            });
            rest = &mark[2..];
        }
        parts.push(vec![rest.into()]);
        if positions == Positions::AsStated {
            for range in self.ranges(scoped)? {
                parts.push(
                    self.spell(&range, sentence, positions)?
                        .iter()
                        .map(|own| format!(" ({own})"))
                        .collect(),
                );
            }
        }
        Some(in_step(&parts)?.iter().map(|own| own.concat()).collect())
    }

    /// A shape would misplace a range in a list that is not numbered from 1, unless it is of the whole.
    fn ranges(&self, scoped: &Scoped) -> Option<Vec<Vec<Token>>> {
        let subject =
            if let Subject::Names(tokens) = &scoped.promise.subject { &tokens[..] } else { &[] };
        let subject = if scoped.promise.meaning.contains('@') { subject } else { &[] };
        let tokens = Vec::from_iter(scoped.promise.captures.iter().flatten().chain(subject));
        let meant =
            tokens.iter().flat_map(|own| names::resolve(own, &self.fields, scoped.sentence()));
        let meant = Vec::from_iter(meant.filter(|own| !own.subscripts.is_empty()));
        let Some(numbering) = meant.iter().find_map(|own| own.field.numbering.as_ref()) else {
            return Some(scoped.ranges.iter().map(|own| own.to_vec()).collect());
        };
        let is_bare = |own: &&&Token| own.kind == Kind::Name && own.subscripts.is_empty();
        let index = tokens
            .iter()
            .filter(is_bare)
            .find(|own| meant.iter().any(|name| name.subscripts.contains(&own.text)));
        let whole = index.map(|index| {
            formula_tokens(&format!("{} ≤ {} ≤ {}", numbering.0, index.text, numbering.1))
        });
        meant
            .iter()
            .all(|own| own.field.numbering.as_ref() == Some(numbering))
            .then(|| Vec::from_iter(whole))
    }

    /// A word that has each of the quoted letters once, and no other.
    fn each_once(&self, scoped: &Scoped) -> Option<Vec<String>> {
        let quotes =
            scoped.promise.captures.iter().flatten().filter(|own| own.kind == Kind::Quoted);
        let letters = Vec::from_iter(quotes.flat_map(|own| own.text.chars()));
        let [word] = &self.subjects(scoped.promise)?[..] else { return None };
        let label = Some(&word.field.label).filter(|_| {
            self.depth(word.field) == 0 && letters.iter().all(char::is_ascii_alphanumeric)
        })?;
        let times = |letter| letters.iter().filter(|own| *own == letter).count();
        let counts = letters
            .iter()
            .map(|letter| format!("count \"{letter}\" in {label} = {}", times(letter)));
        let whole = [
            format!("{label} in \"{}\"", String::from_iter(&letters)),
            format!("|{label}| = {}", letters.len()),
        ];
        Some(whole.into_iter().chain(counts).collect())
    }
}

/// `N and M` as `N, M`.
fn with_commas(tokens: &[Token]) -> Vec<Token> {
    let comma = |own: &Token| {
        if own.kind == Kind::Word { Token::new(Kind::Sign, ",") } else { own.clone() }
    };
    let mut tokens = Vec::from_iter(tokens.iter().map(comma));
    tokens.dedup_by(|a, b| a.is(",") && b.is(","));
    tokens
}

/// Of options that are each one letter.
fn letters(options: &[Token]) -> Option<Vec<&str>> {
    let options = options.iter().filter(|own| !own.is(","));
    let mut letters = options
        .map(|own| {
            (own.kind != Kind::Sign && own.text.chars().count() == 1).then_some(own.text.as_str())
        })
        .collect::<Option<Vec<_>>>()?;
    // A dash between two letters would make a range.
    letters.sort_by_key(|own| *own != "-");
    Some(letters)
}

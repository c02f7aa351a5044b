//! Which words a name may stand for.

use std::collections::BTreeSet;

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::Span;
use crate::tree::Operator::{Add, Multiply};
use crate::tree::Options;

pub enum Spelling {
    /// Anything without a space. Small letters are generated.
    Any(Alphabet),
    Letters(Alphabet),
    OneOf(Vec<Vec<char>>),
    Matching(Pattern),
}

/// Ranges of letters. The first letter is the simplest.
#[derive(Clone)]
pub struct Alphabet(Vec<(char, char)>);

pub enum Pattern {
    Letter(Alphabet),
    /// A class such as `.` or `[^a]`. It also matches any letter past ASCII, but none is generated.
    Wide(Alphabet),
    Sequence(Vec<Pattern>),
    Either(Vec<Pattern>),
    Repeated(Box<Pattern>, Span),
}

impl Spelling {
    /// An error is about a pattern.
    pub fn of(options: &Options) -> Result<Spelling, String> {
        Ok(match options {
            Options::Letters(letters) => Spelling::Letters(Alphabet::parse(letters)),
            Options::Words(words) => {
                Spelling::OneOf(words.iter().map(|word| word.chars().collect()).collect())
            }
            Options::Pattern(pattern) => Spelling::Matching(Pattern::parse(pattern)?),
            Options::Numbers(_) | Options::ValuesOf(_) => Spelling::any(),
        })
    }

    pub fn any() -> Spelling {
        Spelling::Any(Alphabet::parse("a-z"))
    }

    pub fn admits(&self, word: &[char]) -> bool {
        match self {
            Spelling::Any(_) => true,
            Spelling::Letters(alphabet) => word.iter().all(|&letter| alphabet.contains(letter)),
            Spelling::OneOf(words) => words.iter().any(|known| known == word),
            Spelling::Matching(pattern) => {
                pattern.ends(word, BTreeSet::from([0])).contains(&word.len())
            }
        }
    }

    /// Such a word takes the rest of its line.
    pub fn has_spaces(&self) -> bool {
        match self {
            Spelling::Any(_) => false,
            Spelling::Letters(alphabet) => alphabet.contains(' '),
            Spelling::OneOf(words) => words.iter().any(|word| word.contains(&' ')),
            Spelling::Matching(pattern) => pattern.has(&|alphabet| alphabet.contains(' ')),
        }
    }

    /// Whether it has no letters but those of an integer.
    pub fn is_of_digits(&self) -> bool {
        let is_stray = |letter: char| !letter.is_ascii_digit() && letter != '-';
        match self {
            Spelling::Any(_) => false,
            Spelling::Letters(alphabet) => alphabet.letters().all(|own| own.is_ascii_digit()),
            Spelling::OneOf(words) => !words.iter().flatten().copied().any(is_stray),
            Spelling::Matching(pattern) => !pattern.has(&|own| own.letters().any(is_stray)),
        }
    }

    pub fn alphabet(&self) -> Option<&Alphabet> {
        if let Spelling::Any(alphabet) | Spelling::Letters(alphabet) = self {
            Some(alphabet)
        } else {
            None
        }
    }

    pub fn lengths(&self) -> Span {
        let lengths = match self {
            Spelling::OneOf(words) => {
                words.iter().map(|word| Span::of(word.len() as i128)).fold(Span::EMPTY, Span::hull)
            }
            Spelling::Matching(pattern) => pattern.lengths(),
            _ => Span::ALL,
        };
        lengths.within(Span::from(1))
    }
}

impl Alphabet {
    /// A dash makes a range between letters or digits, or up to `~`. So `+-*/` is four signs.
    pub fn parse(text: &str) -> Alphabet {
        let (letters, mut ranges) = (Vec::from_iter(text.chars()), Vec::new());
        let mut rest = &letters[..];
        loop {
            let (range, after) = match *rest {
                [first, '-', last, ..]
                    if first < last
                        && (first.is_alphanumeric() && last.is_alphanumeric() || last == '~') =>
                {
                    ((first, last), &rest[3..])
                }
                [letter, ..] => ((letter, letter), &rest[1..]),
                [] => return Alphabet(ranges),
            };
            ranges.push(range);
            rest = after;
        }
    }

    pub fn contains(&self, letter: char) -> bool {
        self.0.iter().any(|&(first, last)| first <= letter && letter <= last)
    }

    pub fn ranges(&self) -> impl Iterator<Item = (char, char)> {
        self.0.iter().copied()
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|&(first, last)| last as usize - first as usize + 1).sum()
    }

    pub fn letter(&self, mut index: usize) -> char {
        for &(first, last) in &self.0 {
            match index.checked_sub(last as usize - first as usize + 1) {
                Some(later) => index = later,
                None => return char::from_u32(first as u32 + index as u32).unwrap_or(first),
            }
        }
        self.0[0].0
    }
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Pattern, String> {
        let mut parser = regex_syntax::ParserBuilder::new();
        let parsed =
            parser.nest_limit(16).unicode(!text.is_ascii()).utf8(false).build().parse(text);
        // The lines before the last only draw the pattern.
        let last_line = |error: regex_syntax::Error| {
            error.to_string().rsplit("error: ").next().unwrap_or_default().to_string()
        };
        let parsed = parsed.map_err(last_line)?;
        match has_inner_anchor(&parsed, true, true) {
            true => Err("`\\b` is not checked, nor are `^` and `$` amid a word, whose letters are `\\^` and `\\$`".into()),
            false => Ok(Pattern::of(&parsed)),
        }
    }

    fn of(parsed: &Hir) -> Pattern {
        let letter = |letter| Pattern::Letter(Alphabet(vec![(letter, letter)]));
        let printable = |ranges: Vec<(char, char)>, most| {
            let clipped = ranges.into_iter().map(|(first, last)| (first.max(' '), last.min(most)));
            Alphabet(clipped.filter(|(first, last)| first <= last).collect())
        };
        let alphabet = match parsed.kind() {
            HirKind::Empty | HirKind::Look(_) => return Pattern::Sequence(Vec::new()),
            HirKind::Literal(bytes) => {
                return Pattern::Sequence(
                    String::from_utf8_lossy(&bytes.0).chars().map(letter).collect(),
                );
            }
            HirKind::Capture(group) => return Pattern::of(&group.sub),
            HirKind::Concat(parts) => {
                return Pattern::Sequence(parts.iter().map(Pattern::of).collect());
            }
            HirKind::Alternation(parts) => {
                return Pattern::Either(parts.iter().map(Pattern::of).collect());
            }
            HirKind::Repetition(repeated) => {
                let times = Span {
                    low: repeated.min.into(),
                    high: repeated.max.map_or(i128::MAX, i128::from),
                };
                return Pattern::Repeated(Box::new(Pattern::of(&repeated.sub)), times);
            }
            HirKind::Class(Class::Unicode(class)) => printable(
                class.iter().map(|range| (range.start(), range.end())).collect(),
                char::MAX,
            ),
            HirKind::Class(Class::Bytes(class)) => printable(
                class.iter().map(|range| (range.start().into(), range.end().into())).collect(),
                '~',
            ),
        };
        match parsed.kind() {
            _ if alphabet.0.is_empty() => letter('\0'),
            HirKind::Class(Class::Bytes(class)) if !class.is_ascii() => Pattern::Wide(alphabet),
            _ => Pattern::Letter(alphabet),
        }
    }

    /// Where a match that begins at one of `starts` can end.
    fn ends(&self, word: &[char], starts: BTreeSet<usize>) -> BTreeSet<usize> {
        match self {
            Pattern::Letter(alphabet) | Pattern::Wide(alphabet) => {
                let is_wide = matches!(self, Pattern::Wide(_));
                let fits = |&start: &usize| {
                    word.get(start).is_some_and(|&letter| {
                        alphabet.contains(letter) || is_wide && !letter.is_ascii()
                    })
                };
                starts.into_iter().filter(fits).map(|start| start + 1).collect()
            }
            Pattern::Sequence(parts) => {
                parts.iter().fold(starts, |starts, part| part.ends(word, starts))
            }
            Pattern::Either(parts) => {
                parts.iter().flat_map(|part| part.ends(word, starts.clone())).collect()
            }
            Pattern::Repeated(part, times) => {
                let needed = if part.lengths().low == 0 { 0 } else { times.low };
                let (mut ends, mut front, mut done) = (BTreeSet::new(), starts, 0);
                while !front.is_empty() && done <= times.high {
                    front.retain(|&end| done < needed || ends.insert(end));
                    (front, done) = (part.ends(word, front), done + 1);
                }
                ends
            }
        }
    }

    fn has(&self, fits: &dyn Fn(&Alphabet) -> bool) -> bool {
        match self {
            Pattern::Letter(alphabet) | Pattern::Wide(alphabet) => fits(alphabet),
            Pattern::Sequence(parts) | Pattern::Either(parts) => {
                parts.iter().any(|part| part.has(fits))
            }
            Pattern::Repeated(part, _) => part.has(fits),
        }
    }

    pub fn lengths(&self) -> Span {
        match self {
            Pattern::Letter(_) | Pattern::Wide(_) => Span::of(1),
            Pattern::Sequence(parts) => {
                parts.iter().fold(Span::of(0), |sum, part| Add.apply(sum, part.lengths()))
            }
            Pattern::Either(parts) => {
                parts.iter().map(Pattern::lengths).fold(Span::EMPTY, Span::hull)
            }
            Pattern::Repeated(part, times) => Multiply.apply(part.lengths(), *times),
        }
    }

    /// Adds a match that is as near to `length` as it easily can be.
    pub fn spell(&self, length: i128, rng: &mut Rng, word: &mut Vec<char>) {
        let mut share = |part: &Pattern, later: Span, left: &mut i128, word: &mut Vec<char>| {
            let own = part.lengths();
            let [least, most] =
                [later.high, later.low].map(|later| own.nearest(left.saturating_sub(later)));
            let before = word.len();
            part.spell(rng.i128(least..=most), rng, word);
            *left -= (word.len() - before) as i128;
        };
        let mut left = length;
        match self {
            Pattern::Letter(alphabet) | Pattern::Wide(alphabet) => {
                word.push(alphabet.letter(rng.usize(..alphabet.size())))
            }
            Pattern::Either(parts) => {
                let miss = |part: &Pattern| (part.lengths().nearest(length) - length).abs();
                let nearest = parts.iter().min_by_key(|part| (miss(part), rng.u32(..)));
                nearest.expect("there are alternatives").spell(length, rng, word);
            }
            Pattern::Sequence(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let later = parts[index + 1..].iter().map(Pattern::lengths);
                    let later = later.fold(Span::of(0), |sum, next| Add.apply(sum, next));
                    share(part, later, &mut left, word);
                }
            }
            Pattern::Repeated(part, times) => {
                let own = part.lengths();
                let mut done = 0;
                while done < times.high.min(length.max(1))
                    && (done < times.low || left >= own.low.max(1))
                {
                    done += 1;
                    let later = Span { low: (times.low - done).max(0), high: times.high - done };
                    share(part, Multiply.apply(own, later), &mut left, word);
                }
            }
        }
    }
}

/// A pattern matches a whole word, so `^` at its start and `$` at its end can be left out.
fn has_inner_anchor(part: &Hir, is_first: bool, is_last: bool) -> bool {
    match part.kind() {
        HirKind::Look(Look::Start | Look::StartLF) => !is_first,
        HirKind::Look(Look::End | Look::EndLF) => !is_last,
        HirKind::Capture(group) => has_inner_anchor(&group.sub, is_first, is_last),
        HirKind::Alternation(parts) => {
            parts.iter().any(|own| has_inner_anchor(own, is_first, is_last))
        }
        HirKind::Concat(parts) => parts.iter().enumerate().any(|(at, own)| {
            has_inner_anchor(own, is_first && at == 0, is_last && at + 1 == parts.len())
        }),
        _ => !part.properties().look_set().is_empty(),
    }
}

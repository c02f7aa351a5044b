//! The random choices. Even ones find few bugs, so each variable gets a style, which it keeps for
//! a whole array: ties, ends of the range, a narrow band, a rising run.

use fastrand::Rng;

use super::{Aim, Pattern, Request, sequences};
use crate::spelling::Alphabet;
use crate::{Id, Span};

pub struct Dice {
    pub rng: Rng,
    pub size: u64,
    pub is_largest: bool,
    /// Sets the styles aside, for a row that has to differ from the earlier ones.
    pub is_even: bool,
    /// Whether the wishes are a sample, whose graphs are to stay.
    pub is_varying: bool,
    /// Decides the topological order of an acyclic graph.
    pub salt: u64,
    pub aim: Option<Aim>,
    magnitude: u64,
    /// One that most variables take, so that their values meet or all reach a limit together.
    shared: Option<Style>,
    styles: Vec<Style>,
}

#[derive(Clone, Copy)]
struct Style {
    window: Window,
    trend: Trend,
}

/// Which of a range's values come up. A salt stands for fixed values, whatever the range.
#[derive(Clone, Copy)]
enum Window {
    All,
    NearZero(i128),
    Bottom(i128),
    Top(i128),
    Ends,
    /// Each number of digits is as likely as any other.
    AnyMagnitude,
    Few {
        salt: u64,
        count: u64,
    },
    /// One value, and any other this often.
    Mostly {
        salt: u64,
        rest: f64,
    },
    /// The low end or the high one, nine times in ten.
    MostlyEnd {
        is_high: bool,
    },
    /// A few values in a cycle, and with `has_flaws` one or two others.
    Cycle {
        salt: u64,
        has_flaws: bool,
    },
    /// Close to one of a few values.
    Clusters {
        salt: u64,
    },
    Multiples(i128),
    DictProbes,
    ThueMorse,
}

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    None,
    Rising,
    Falling,
    Zigzag,
    Peak,
}

/// The index of a round, and how many there are.
pub type Position = (usize, usize);

const EVEN: Style = Style { window: Window::All, trend: Trend::None };

impl Style {
    fn of(pattern: Pattern, aim: &Aim, salt: u64, is_label: bool) -> Style {
        let window = match pattern {
            Pattern::Rising => return Style { trend: Trend::Rising, ..EVEN },
            Pattern::Falling => return Style { trend: Trend::Falling, ..EVEN },
            Pattern::Zigzag => return Style { trend: Trend::Zigzag, ..EVEN },
            Pattern::Peak => return Style { trend: Trend::Peak, ..EVEN },
            Pattern::Periodic => Window::Cycle { salt: aim.salt, has_flaws: false },
            Pattern::NearlyEqual => Window::Cycle { salt: aim.salt, has_flaws: true },
            Pattern::Clustered => Window::Clusters { salt },
            Pattern::AnyMagnitude => Window::AnyMagnitude,
            Pattern::Multiples(step) => Window::Multiples(step),
            Pattern::DictProbes => Window::DictProbes,
            Pattern::ThueMorse => Window::ThueMorse,
            Pattern::Even => Window::All,
            Pattern::Low => Window::Bottom(0),
            Pattern::High => Window::Top(0),
            Pattern::Equal => Window::Few { salt, count: 1 },
            Pattern::Narrow => Window::NearZero(if is_label { 1 } else { 4 }),
            Pattern::MostlyLow => Window::MostlyEnd { is_high: false },
            Pattern::MostlyHigh => Window::MostlyEnd { is_high: true },
        };
        Style { window, ..EVEN }
    }
}

impl Dice {
    pub fn new(request: &Request, attempt: u64, variables: usize) -> Dice {
        // Neighbouring seeds must not give neighbouring streams.
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(
            &request.seed.to_le_bytes(),
            attempt << 8 | request.size,
        );
        let Request { size, magnitude, is_largest, .. } = *request;
        let mut dice = Dice {
            rng: Rng::with_seed(seed),
            size,
            is_largest,
            is_even: false,
            is_varying: false,
            salt: if seed.is_multiple_of(3) { 0 } else { seed },
            aim: None,
            magnitude,
            shared: None,
            styles: vec![EVEN; variables],
        };
        dice.shared = dice.chance(0.5).then(|| dice.style());
        dice
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    pub fn pattern(&self, id: Id) -> Option<Pattern> {
        self.aim.as_ref()?.patterns[id]
    }

    /// The size that is aimed at, in the round with this index.
    pub fn aimed_size(&mut self, id: Id, index: usize) -> Option<i128> {
        let Aim { sizes, alternates, .. } = self.aim.as_ref()?;
        let size = sizes[id].map(|span| self.rng.i128(span.low..=span.high))?;
        Some(if *alternates && index % 2 == 1 { size / 3 } else { size })
    }

    /// `is_label` is for letters and other things whose order means little.
    pub fn restyle(&mut self, id: Id, is_label: bool) {
        let (salt, rest) = (self.rng.u64(..), self.pick(&[0.1, 0.25, 0.5]));
        let labels = [
            Window::All,
            Window::All,
            Window::All,
            Window::Bottom(1),
            Window::Bottom(2),
            Window::Few { salt, count: 2 },
            Window::Mostly { salt, rest },
            Window::Mostly { salt, rest },
        ];
        let shared = self.shared;
        if let (Some(pattern), Some(aim)) = (self.pattern(id), &self.aim) {
            self.styles[id] = Style::of(pattern, aim, salt, is_label);
            return;
        }
        self.styles[id] = match shared {
            // Words meet far more often if they are made of the same few letters.
            Some(Style {
                window: Window::NearZero(..4) | Window::Bottom(_) | Window::Ends,
                ..
            }) if is_label => Style { window: Window::Bottom(1), trend: Trend::None },
            _ if is_label && self.chance(0.9) => {
                Style { window: self.pick(&labels), trend: Trend::None }
            }
            Some(shared) if !is_label && self.chance(0.8) => {
                Style { window: shared.window, ..self.style() }
            }
            _ => self.style(),
        };
    }

    fn style(&mut self) -> Style {
        let (salt, narrow) = (self.rng.u64(..), self.pick(&[1, 2, 3, 5, 9]));
        let roll = self.rng.u32(..20);
        let window = match roll {
            // Small values make a largest input easy.
            4..11 if self.is_largest && self.chance(0.8) => Window::All,
            0..4 => Window::All,
            4..8 => Window::NearZero(narrow),
            8..11 => Window::NearZero(self.pick(&[10, 20, 100])),
            11 => Window::Bottom(narrow),
            12..14 => Window::Top(narrow - 1),
            14 => Window::Ends,
            15..17 => Window::AnyMagnitude,
            17..19 => Window::Few { salt, count: self.rng.u64(1..=4) },
            _ => Window::Mostly { salt, rest: 0.2 },
        };
        let trend = if self.chance(0.2) {
            self.pick(&[Trend::Rising, Trend::Falling])
        } else {
            Trend::None
        };
        Style { window, trend }
    }

    /// A value that is no size.
    pub fn value(&mut self, id: Id, span: Span, position: Position) -> i128 {
        let zero = span.nearest(0);
        let span = match self.magnitude {
            100.. => span,
            share => {
                let reach =
                    3 + (span.high.abs_diff(span.low) as f64).powf(share as f64 / 100.0) as i128;
                span.within(Span { low: zero - reach, high: zero + reach })
            }
        };
        self.in_style(id, span, position)
    }

    pub fn in_style(&mut self, id: Id, span: Span, (index, count): Position) -> i128 {
        let Style { window, trend } = if self.is_even { EVEN } else { self.styles[id] };
        let zero = span.nearest(0);
        let fixed = |salt: u64| Rng::with_seed(salt).i128(span.low..=span.high);
        let wanted = match window {
            Window::All => span,
            Window::NearZero(reach) => Span { low: zero - reach, high: zero + reach },
            Window::Bottom(reach) => Span::up_to(span.low + reach),
            Window::Top(reach) => Span::from(span.high - reach),
            Window::Ends => Span::of(self.pick(&[span.low, span.high, span.low, span.high, zero])),
            Window::AnyMagnitude => {
                let reach =
                    1 << self.rng.u32(..=128 - span.high.abs_diff(span.low).leading_zeros());
                Span { low: zero - reach, high: zero + reach }
            }
            Window::Few { salt, count } => {
                Span::of(fixed(salt.wrapping_add(self.rng.u64(..count) << 32)))
            }
            Window::Mostly { salt, rest } if !self.chance(rest) => Span::of(fixed(salt)),
            Window::MostlyEnd { is_high } if self.chance(0.9) => {
                Span::of(if is_high { span.high } else { span.low })
            }
            Window::Cycle { salt, has_flaws } if !has_flaws || self.rng.usize(..=count) > 1 => {
                let period = if has_flaws { [1, 1, 2, 3] } else { [2, 2, 3, 7] }[salt as usize % 4];
                let offset = fixed(salt) - span.low
                    + (index % period) as i128 * (1 + fixed(!salt) - span.low);
                Span::of(span.low + offset % (span.high - span.low + 1).max(2))
            }
            Window::Clusters { salt } => {
                let centre = fixed(salt.wrapping_add(self.rng.u64(..2 + salt % 9) << 32));
                let reach = ((span.high - span.low) / 1000).clamp(1, count as i128);
                Span { low: centre - reach, high: centre + reach }
            }
            Window::Multiples(step) if span.high > 2 * step => {
                Span::of(sequences::multiple(step, span, (index, count)))
            }
            Window::DictProbes if span.high > 2 => {
                Span::of(sequences::dict_probe(span, (index, count)))
            }
            Window::ThueMorse => Span::of(span.low + sequences::thue_morse(index)),
            _ => span,
        };
        let (low, high) = (span.nearest(wanted.low), span.nearest(wanted.high));
        match (trend, u64::try_from(high - low)) {
            (Trend::None, Ok(width)) => low + i128::from(self.rng.u64(..=width)),
            (Trend::None, _) => self.rng.i128(low..=high),
            _ => {
                let progress = (index as f64 + self.rng.f64()) / count as f64;
                let (share, falls) = match trend {
                    Trend::Zigzag => (progress / 2.0, index % 2 == 1),
                    Trend::Peak => (1.0 - (2.0 * progress - 1.0).abs(), false),
                    _ => (progress, trend == Trend::Falling),
                };
                let offset = (share * (high - low + 1) as f64) as i128;
                Span { low, high }.nearest(if falls { high - offset } else { low + offset })
            }
        }
    }

    /// A count or a length. `is_relative` is for one that an earlier size bounds, as N does M.
    pub fn count(&mut self, span: Span, is_relative: bool) -> i128 {
        let width = if self.size == 0 { 0.0 } else { (span.high - span.low) as f64 };
        let usual = (width.powf(self.size as f64 / 100.0).min(width) + self.size as f64 / 2.0)
            .round() as i128;
        let reach =
            if is_relative && self.chance(0.4) { (usual + 2).saturating_mul(usual) } else { usual };
        let most = span.nearest(span.low.saturating_add(reach));
        match self.rng.u32(..20) {
            0 => span.low,
            1..8 => most,
            8..16 => self.rng.i128(span.low.midpoint(most)..=most),
            _ => self.rng.i128(span.low..=most),
        }
    }

    pub fn word(&mut self, id: Id, alphabet: &Alphabet, length: usize) -> Vec<char> {
        let letters = Span { low: 0, high: alphabet.size() as i128 - 1 };
        let mut word =
            Vec::from_iter((0..length).map(|index| {
                alphabet.letter(self.in_style(id, letters, (index, length)) as usize)
            }));
        let period = self.rng.usize(1..=4);
        match self.rng.u32(..16) {
            _ if self.is_even || self.pattern(id).is_some() => {}
            0 => (0..length / 2).for_each(|index| word[length - 1 - index] = word[index]),
            1 => (period..length).for_each(|index| word[index] = word[index - period]),
            _ => {}
        }
        if alphabet.contains(' ') {
            // Among many letters, spaces would be rare.
            word.iter_mut().filter(|_| self.rng.u32(..6) == 0).for_each(|letter| *letter = ' ');
        }
        word
    }

    /// The edges of a tree on `0..vertices`: a path, a star, a binary tree, a deep one or any.
    /// Each leads from a parent to its child. With `is_rooted`, the root is 0.
    pub fn tree(&mut self, vertices: usize, is_rooted: bool) -> Vec<(usize, usize)> {
        if let Some(kind) = self.aim.as_ref().and_then(|aim| aim.tree) {
            return (1..vertices).map(|child| (kind.parent(child, vertices), child)).collect();
        }
        let kind = self.rng.u32(..9);
        let mut labels = Vec::from_iter(0..vertices);
        if self.chance(0.6) {
            // The first vertex is the root in most statements.
            let kept = usize::from(self.rng.bool() || is_rooted).min(vertices);
            self.rng.shuffle(&mut labels[kept..]);
        }
        let edge = |child: usize| {
            let parent = match kind {
                0 | 1 => child - 1,
                2 => 0,
                3 => (child - 1) / 2,
                4 => child.saturating_sub(self.rng.usize(1..=3)),
                5 => (child - 1).min(vertices / 2),
                _ => self.rng.usize(..child),
            };
            (labels[parent], labels[child])
        };
        (1..vertices).map(edge).collect()
    }

    /// Turns some edges round, unless a kind of tree is aimed at.
    pub fn undirected_tree(&mut self, vertices: usize) -> Vec<(usize, usize)> {
        let mut edges = self.tree(vertices, false);
        if self.aim.as_ref().is_none_or(|aim| aim.tree.is_none()) && self.chance(0.5) {
            edges.iter_mut().filter(|_| self.rng.bool()).for_each(|edge| *edge = (edge.1, edge.0));
        }
        edges
    }
}

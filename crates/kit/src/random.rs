use std::ops::RangeInclusive;

/// A seeded random source (SplitMix64) whose draws `stress` can record, edit and replay.
///
/// A draw is the outcome, counted from the low end of its range, whatever the odds were.
/// Shrinking lowers draws, so put the simplest choice first.
pub struct Rng {
    state: u64,
    size: u64,
    pub(crate) replay: Option<std::vec::IntoIter<u64>>,
    pub(crate) record: Option<Vec<Draw>>,
}

/// The value `low + offset`, chosen from `low..=low + span`.
pub(crate) struct Draw {
    pub(crate) offset: u64,
    pub(crate) span: u64,
    pub(crate) low: i128,
}

impl Rng {
    /// `size` runs from 0 to 100 and scales [`Rng::length`].
    pub fn new(seed: u64, size: u64) -> Rng {
        Rng { state: seed, size: size.min(100), replay: None, record: None }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Any integer in `range`, each as likely as the next.
    pub fn range<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        self.draw(range, Rng::up_to)
    }

    /// A count or a side. It grows with the size, and favours the shortest and the longest.
    pub fn length<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        self.draw(range, |rng, span| {
            let scaled = (u128::from(span) * u128::from(rng.size) / 100) as u64;
            let longest = scaled.max(span.min(1 + rng.size / 2));
            match rng.up_to(7) {
                0 => rng.up_to(longest.min(1)),
                1 | 2 => longest,
                _ => rng.up_to(longest),
            }
        })
    }

    /// An integer from a vast range: often near either end, else of any order of magnitude.
    pub fn skewed<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        self.draw(range, |rng, span| match rng.up_to(3) {
            0 | 1 => rng.up_to(span.min(15)),
            2 => span - rng.up_to(span.min(15)),
            _ => {
                let shift = rng.up_to(u64::from(63 - (span | 1).leading_zeros()));
                rng.up_to(span >> shift)
            }
        })
    }

    /// True with the given probability. Shrinks towards false.
    pub fn chance(&mut self, probability: f64) -> bool {
        let hit =
            |rng: &mut Rng, _| u64::from((rng.next() >> 11) as f64 / 2f64.powi(53) < probability);
        self.draw(0..=1, hit) == 1
    }

    /// Panics if there are no choices.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.range(1..=choices.len()) - 1].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for first in 0..items.len() {
            items.swap(first, self.range(first..=items.len() - 1));
        }
    }

    fn draw<T: Integer>(
        &mut self,
        range: RangeInclusive<T>,
        sample: impl FnOnce(&mut Rng, u64) -> u64,
    ) -> T {
        let (low, high) = (range.start().widen(), range.end().widen());
        assert!(low <= high, "cannot draw from the empty range {low}..={high}");
        let span = (high - low) as u64;
        let offset = match &mut self.replay {
            Some(offsets) => offsets.next().unwrap_or(0).min(span),
            None => sample(self, span),
        };
        if let Some(record) = &mut self.record {
            record.push(Draw { offset, span, low });
        }
        T::narrow(low + i128::from(offset))
    }

    fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.next()) * (u128::from(most) + 1)) >> 64) as u64
    }

    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }
}

/// The integer types of at most 64 bits.
pub trait Integer: Copy {
    fn widen(self) -> i128;
    fn narrow(wide: i128) -> Self;
}

macro_rules! integers {
    ($($name:ty)*) => {$(
        impl Integer for $name {
            fn widen(self) -> i128 {
                self as i128
            }

            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

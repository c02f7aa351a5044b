//! Values that follow from their positions alone.

use crate::Span;

/// `count` keys in a row, which collide in a table of so many buckets. The table has that many only
/// while it holds from half as many keys up to as many, so other keys come first to make it grow.
pub fn multiple(buckets: i128, span: Span, (index, count): (usize, usize)) -> i128 {
    let (index, most) = (index as i128, (span.high / buckets).min(buckets / 2 - 1));
    let fillers = (buckets / 2 + 1000 - most).clamp(0, count as i128 / 2);
    if index < fillers {
        span.nearest(0) + index + 1
    } else {
        (1 + (index - fillers) % most) * buckets
    }
}

/// CPython looks for the key 1 in the slots 1, 6, 31 and so on, each five times the last and one more.
/// The first half of the keys fill those slots, and the rest are all 1.
pub fn dict_probe(span: Span, (index, count): (usize, usize)) -> i128 {
    let bits = (span.high - 1).ilog2().min(count.max(4).ilog2() + 2);
    match index {
        0 => (1 << bits) + 1,
        _ if index >= (count / 2).min(1 << bits >> 2) => 1,
        // The sum 1 + 5 + … + 5^index, of which only the low bits count.
        _ => i128::from((5u64.wrapping_pow(index as u32 + 1) - 1) / 4 % (1 << bits)),
    }
}

pub fn thue_morse(index: usize) -> i128 {
    i128::from(index.count_ones() % 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dict_probes_are_the_path_of_the_key_that_follows_them() {
        let keys = Vec::from_iter(
            (0..1000).map(|at| dict_probe(Span { low: 1, high: 1 << 30 }, (at, 1000))),
        );
        assert_eq!((keys[0] % 2048, &keys[500..]), (1, &[1; 500][..]));
        assert!(keys[..500].windows(2).all(|pair| (5 * pair[0] + 1) % 2048 == pair[1]));
    }
}

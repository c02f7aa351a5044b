//! Stable sorts that are compiled once. The standard library's are compiled anew at each call,
//! which came to an eighth of the judge's machine code, and so of every user's first build.

use std::cmp::Ordering;

pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        let order = sorted_indices(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }
}

fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings the item at `order[index]` to each index.
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        while let next = std::mem::replace(&mut order[at], at)
            && next != start
        {
            swap(at, next);
            at = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let items = Vec::from_iter((0..length).map(|index| (rng.u8(..20), index)));
            let [mut expected, mut compared, mut keyed] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0);
            compared.order_by(|a, b| a.0.cmp(&b.0));
            keyed.order_by_key(|item| item.0);
            assert_eq!((&compared, &keyed), (&expected, &expected));
        }
    }
}

use kit::Rng;
use std::collections::BTreeSet;

fn seen(size: u64, mut draw: impl FnMut(&mut Rng) -> i64) -> BTreeSet<i64> {
    let mut rng = Rng::new(7, size);
    (0..5000).map(|_| draw(&mut rng)).collect()
}

#[test]
fn draws_cover_their_range_and_stay_inside_it() {
    assert_eq!(seen(0, |rng| rng.range(-3..=3)), (-3..=3).collect());
    assert_eq!(seen(100, |rng| rng.length(1..=50)), (1..=50).collect());
    assert_eq!(seen(0, |rng| rng.length(1..=200)), (1..=2).collect());
    let vast = seen(0, |rng| rng.skewed(i64::MIN..=i64::MAX));
    assert!(vast.contains(&i64::MIN) && vast.contains(&i64::MAX));
}

#[test]
fn a_seed_fixes_the_shuffle() {
    let shuffled = |seed| {
        let mut items: Vec<u32> = (0..20).collect();
        Rng::new(seed, 0).shuffle(&mut items);
        items
    };
    assert_eq!(shuffled(1), shuffled(1));
    assert_ne!(shuffled(1), shuffled(2));
    assert_eq!(BTreeSet::from_iter(shuffled(1)), (0..20).collect());
}

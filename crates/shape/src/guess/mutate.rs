//! New inputs for samples that no layout fits: the same tokens in the same places, a few changed.

use fastrand::Rng;

use super::form::integer;

/// A token takes the value of another in the same place of a line as long, or one between those.
/// What stands on the first line or alone on one is likely to be a count, and is left.
pub fn mutate(samples: &[String], seed: u64) -> String {
    let mut rng = Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()));
    let split = |text| {
        Vec::from_iter(str::lines(text).map(|line| Vec::from_iter(line.split_ascii_whitespace())))
    };
    let original = split(&samples[rng.usize(..samples.len())]);
    let has_rows = original.iter().skip(1).any(|line| line.len() > 1);
    let may_change = |row: usize| !has_rows || row > 0 && original[row].len() > 1;
    let places = Vec::from_iter(
        (0..original.len())
            .filter(|&row| may_change(row))
            .flat_map(|row| (0..original[row].len()).map(move |column| (row, column))),
    );
    let mut lines = Vec::from_iter(
        original.iter().map(|line| Vec::from_iter(line.iter().map(|token| token.to_string()))),
    );
    for _ in 0..rng.usize(1..=places.len().clamp(1, 6)).min(places.len()) {
        let (row, column) = places[rng.usize(..places.len())];
        let peers = Vec::from_iter(
            (0..original.len())
                .filter(|&other| may_change(other) && original[other].len() == original[row].len())
                .map(|other| original[other][column]),
        );
        let (own, peer) = (original[row][column], peers[rng.usize(..peers.len())]);
        lines[row][column] = match (integer(own), integer(peer)) {
            (Some(a), Some(b)) if a != b => rng.i64(a.min(b)..=a.max(b)).to_string(),
            (Some(a), _) => a.saturating_add(if a > 1 { -1 } else { 1 }).to_string(),
            _ if own != peer && rng.bool() => peer.into(),
            _ => {
                let mut letters = Vec::from_iter(own.chars());
                let [a, b] = [0; 2].map(|_| rng.usize(..letters.len()));
                letters.swap(a, b);
                String::from_iter(letters)
            }
        };
    }
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

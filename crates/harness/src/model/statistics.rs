//! Deciding from timed rounds which solution is faster. Times at one index are from one round.

use crate::model::Sorting;

/// Differences smaller than this come and go with where a binary lands in memory.
const NEGLIGIBLE: f64 = 0.03;
/// A tie is settled once the difference is known to be under this.
const CLOSE: f64 = 0.05;
const FEWEST_ROUNDS: usize = 10;
/// Enough where one solution is far behind the other in every round.
const FEWEST_ROUNDS_IF_OBVIOUS: usize = 3;

pub fn median(values: &[f64]) -> f64 {
    let sorted = sorted(values.iter().copied());
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median distance from the median.
pub fn spread(values: &[f64]) -> f64 {
    let middle = median(values);
    median(&values.iter().map(|value| (value - middle).abs()).collect::<Vec<_>>())
}

/// Indices with their ranks, fastest first. One shares a rank unless it is slower than its leader.
pub fn ranks(times: &[&[f64]]) -> Vec<(usize, usize)> {
    ranks_in(by_speed(times), |own, leader| is_slower(times[own], times[leader]))
}

/// The same for scores, the highest mean first. Those at one index are from one case, and a paired
/// t-test at 95% tells whether one solution is behind another.
pub fn ranks_by_score(scores: &[Vec<f64>]) -> Vec<(usize, usize)> {
    let mut order = Vec::from_iter(0..scores.len());
    order.order_by(|&a, &b| mean(&scores[b]).total_cmp(&mean(&scores[a])));
    ranks_in(order, |own, leader| {
        let gaps = Vec::from_iter(
            scores[leader].iter().zip(&scores[own]).map(|(ahead, behind)| ahead - behind),
        );
        let (gap, freedom) = (mean(&gaps), gaps.len() as f64 - 1.0);
        let error =
            (gaps.iter().map(|own| (own - gap).powi(2)).sum::<f64>() / freedom / gaps.len() as f64)
                .sqrt();
        let table = [f64::INFINITY, 12.71, 4.30, 3.18, 2.78];
        gap > error
            * table
                .get(freedom as usize)
                .copied()
                .unwrap_or(1.96 + 2.37 / freedom + 3.4 / freedom.powi(2))
    })
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn ranks_in(order: Vec<usize>, is_behind: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let mut ranked: Vec<(usize, usize)> = Vec::new();
    let mut leader = 0;
    for (position, index) in order.into_iter().enumerate() {
        if position > 0 && is_behind(index, ranked[leader].0) {
            leader = position;
        }
        ranked.push((index, leader + 1));
    }
    ranked
}

/// The indices whose place beside a neighbour is still open.
pub fn unsettled(times: &[&[f64]]) -> Vec<usize> {
    let order = by_speed(times);
    let open = order.windows(2).filter(|pair| !is_settled(times[pair[1]], times[pair[0]]));
    let mut indices: Vec<usize> = open.flatten().copied().collect();
    indices.extend(order.iter().filter(|&&index| times[index].len() < FEWEST_ROUNDS_IF_OBVIOUS));
    indices.order_by(Ord::cmp);
    indices.dedup();
    indices
}

fn by_speed(times: &[&[f64]]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..times.len()).collect();
    order.order_by(|&a, &b| median(times[a]).total_cmp(&median(times[b])));
    order
}

fn is_slower(slow: &[f64], fast: &[f64]) -> bool {
    is_obvious(slow, fast) || log_ratio_interval(slow, fast).0 > NEGLIGIBLE
}

fn is_settled(slow: &[f64], fast: &[f64]) -> bool {
    let (low, high) = log_ratio_interval(slow, fast);
    is_obvious(slow, fast)
        || slow.len().min(fast.len()) >= FEWEST_ROUNDS
            && (low > NEGLIGIBLE || -CLOSE < low && high < CLOSE)
}

fn is_obvious(slow: &[f64], fast: &[f64]) -> bool {
    // The more rounds show it, the smaller a gap will do. The 5 ms keep one hiccup in a very
    // short run from deciding.
    let gap = 1.0 + 0.5 / slow.len().min(fast.len()).min(FEWEST_ROUNDS_IF_OBVIOUS) as f64;
    slow.iter().zip(fast).all(|(slow, fast)| *slow > gap * fast + 0.005)
}

/// A 99% interval for the trimmed mean of the per-round log ratios (Tukey and McLaughlin).
/// Pairing by round cancels drift, and trimming a fifth from each end ignores hiccups.
fn log_ratio_interval(slow: &[f64], fast: &[f64]) -> (f64, f64) {
    let ratios = sorted(slow.iter().zip(fast).map(|(slow, fast)| (slow / fast).ln()));
    let trim = ratios.len() / 5;
    let kept = &ratios[trim..ratios.len() - trim];
    let [lowest, .., highest] = *kept else { return (f64::NEG_INFINITY, f64::INFINITY) };

    let winsorised: Vec<f64> = ratios.iter().map(|ratio| ratio.clamp(lowest, highest)).collect();
    let centre = mean(&winsorised);
    let squares: f64 = winsorised.iter().map(|ratio| (ratio - centre).powi(2)).sum();
    let margin =
        student_t(kept.len() - 1) * (squares / (kept.len() * (kept.len() - 1)) as f64).sqrt();
    (mean(kept) - margin, mean(kept) + margin)
}

/// The two-sided 99% point; past the table, its expansion in 1/n.
fn student_t(freedom: usize) -> f64 {
    let table = [63.66, 9.92, 5.84, 4.60, 4.03, 3.71, 3.50, 3.36];
    let n = freedom as f64;
    table.get(freedom - 1).copied().unwrap_or(2.576 + 4.92 / n + 10.0 / (n * n))
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.order_by(f64::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs rounds as `compare` does, with drift, 8% of noise and a hiccup in one run of ten.
    fn simulated_ranks(costs: [f64; 2], seed: u64) -> Vec<(usize, usize)> {
        let mut draws = (0..).map(|n: u64| {
            xxhash_rust::xxh3::xxh3_64_with_seed(&n.to_le_bytes(), seed) as f64 / u64::MAX as f64
        });
        let mut draw = || draws.next().unwrap();
        let mut times = [Vec::new(), Vec::new()];
        while times[0].is_empty()
            || times[0].len() < 90 && !unsettled(&[&times[0], &times[1]]).is_empty()
        {
            let drift = 1.0 + draw() / 2.0;
            for (times, cost) in times.iter_mut().zip(costs) {
                times.push(
                    cost * drift * (0.92 + 0.16 * draw()) * if draw() < 0.1 { 2.0 } else { 1.0 },
                );
            }
        }
        ranks(&[&times[0], &times[1]])
    }

    #[test]
    fn equals_tie_and_a_fifth_more_work_does_not() {
        let ties = (0..100).filter(|&seed| simulated_ranks([0.05, 0.05], seed)[1].1 == 1).count();
        let told_apart = (0..100)
            .filter(|&seed| simulated_ranks([0.06, 0.05], seed) == [(1, 1), (0, 2)])
            .count();
        assert!(ties >= 98 && told_apart >= 98, "{ties} ties, {told_apart} told apart");
    }

    #[test]
    fn one_round_decides_only_the_obvious() {
        assert_eq!(ranks(&[&[0.5], &[0.11], &[0.1]]), [(2, 1), (1, 1), (0, 3)]);
    }
}

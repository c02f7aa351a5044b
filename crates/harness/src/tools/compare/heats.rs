//! Choosing who runs the next timed round.

use crate::model::{Sorting, statistics};

/// A new league starts where a solution takes this many times as long, and these seconds more.
const LEAGUE_RATIO: f64 = 4.0;
const LEAGUE_MARGIN: f64 = 0.1;

/// All times are in seconds.
pub struct Runner<'a> {
    /// About how long a round of it takes.
    pub pace: f64,
    /// Of its rounds so far, or else of its judging.
    pub totals: &'a [f64],
    pub is_timed: bool,
}

impl Runner<'_> {
    pub fn rounds(&self) -> usize {
        if self.is_timed { self.totals.len() } else { 0 }
    }
}

/// Of those that need a round, the league that has had the least time; and of that, unless the
/// number of `runs` is fixed, as many of the quickest as fit in the time that is `left`.
///
/// Far slower solutions race apart. They would use up the budget of a close race between quick
/// ones, and leave cold caches to whoever came after them.
pub fn next_heat(runners: &[Runner], runs: Option<usize>, left: f64) -> Option<Vec<usize>> {
    let pace = |index: usize| runners[index].pace;
    let mut due = match runs {
        Some(runs) => (0..runners.len()).filter(|&index| runners[index].rounds() < runs).collect(),
        None => statistics::unsettled(&Vec::from_iter(runners.iter().map(|runner| runner.totals))),
    };
    due.order_by(|&a, &b| pace(a).total_cmp(&pace(b)));
    let fitting = |league: &[usize]| {
        let mut taken = 0.0;
        let fits = |&index: &usize| {
            taken += pace(index);
            runs.is_some() || taken < left
        };
        let heat = Vec::from_iter(league.iter().copied().take_while(fits));
        // One that ran without its rivals would have no round to be paired with.
        (heat.len() >= league.len().min(2)).then_some(heat)
    };
    let time_had = |heat: &[usize]| {
        heat.iter().map(|&index| pace(index) * runners[index].rounds() as f64).sum::<f64>()
    };
    let leagues = due.chunk_by(|&a, &b| pace(b) < LEAGUE_RATIO * pace(a) + LEAGUE_MARGIN);
    leagues.filter_map(fitting).min_by(|a, b| time_had(a).total_cmp(&time_had(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that a race of 10 s takes, and each one's rounds. The noise settles nothing.
    fn race(paces: &[f64], runs: Option<usize>) -> (f64, Vec<usize>) {
        let (mut totals, mut elapsed) = (vec![Vec::new(); paces.len()], 0.0);
        let mut rng = fastrand::Rng::with_seed(1);
        loop {
            let runners = Vec::from_iter(paces.iter().zip(&totals).map(|(pace, own)| Runner {
                pace: *pace,
                totals: if own.is_empty() { std::slice::from_ref(pace) } else { own },
                is_timed: !own.is_empty(),
            }));
            let Some(heat) = next_heat(&runners, runs, 10.0 - elapsed) else {
                return (elapsed, totals.iter().map(Vec::len).collect());
            };
            for index in heat {
                totals[index].push(paces[index] * (0.5 + rng.f64()));
                elapsed += paces[index];
            }
        }
    }

    #[test]
    fn many_slow_solutions_keep_to_the_budget() {
        for pace in [0.1, 0.4, 3.0] {
            let (elapsed, _) = race(&[pace; 30], None);
            assert!((5.0..=10.0).contains(&elapsed), "{elapsed} at {pace}");
        }
    }

    #[test]
    fn a_slow_solution_leaves_the_time_to_quick_ones_unless_the_runs_are_fixed() {
        let (_, rounds) = race(&[0.05, 0.05, 60.0], None);
        assert!(rounds[0] >= 10 && rounds[0] == rounds[1] && rounds[2] == 0, "{rounds:?}");
        assert_eq!(race(&[0.05, 0.05, 60.0], Some(2)).1, [2, 2, 2]);
    }
}

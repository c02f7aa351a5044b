//! How a solution's time grows with the size of its input.

use serde::Serialize;

use super::Verdict;

/// The top of a curve says most about larger inputs, so only so many points are fitted.
const FITTED: usize = 5;
/// How far a long run's time may be off, as a share of it.
const JITTER: f64 = 0.06;
/// An exponent that is less sure than this is not given.
const MOST_ERROR: f64 = 0.14;

pub struct Growth {
    /// What a size counts, such as `N` or `bytes`.
    pub unit: String,
    pub limit_ms: f64,
    /// `None` where the constraints are not known.
    pub largest: Option<u64>,
    pub curves: Vec<Curve>,
}

/// It is written to `--json` as it is: add to its fields, and never change one.
#[derive(Default, Serialize)]
pub struct Curve {
    pub solution: String,
    pub exponent: Option<f64>,
    /// Of the runs that got to their end, by rising size.
    pub points: Vec<Point>,
    pub stopped: Option<Stop>,
    pub at_largest: Option<Forecast>,
    pub overtakes: Vec<Overtaking>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Point {
    pub size: u64,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}

#[derive(Serialize)]
pub struct Stop {
    pub size: u64,
    pub verdict: &'static str,
}

#[derive(Serialize)]
pub struct Forecast {
    pub size: u64,
    pub cpu_ms: f64,
    pub fits: bool,
    pub extrapolated: bool,
}

/// From about this size on, the curve's own solution is the faster.
#[derive(Serialize)]
pub struct Overtaking {
    pub solution: String,
    pub size: u64,
    pub extrapolated: bool,
}

impl Growth {
    /// Works out all that follows from the points.
    pub fn conclude(&mut self) {
        for curve in &mut self.curves {
            curve.exponent = curve.fit();
            if curve.is_belied_by_its_stop(self.limit_ms) {
                curve.exponent = None;
            }
            curve.at_largest = self.largest.and_then(|size| {
                let (cpu_ms, extrapolated) = curve.time_at(size)?;
                Some(Forecast {
                    size,
                    cpu_ms,
                    extrapolated,
                    fits: cpu_ms <= self.limit_ms && curve.stopped.is_none(),
                })
            });
        }
        let sizes = std::collections::BTreeSet::from_iter(
            self.curves
                .iter()
                .flat_map(|curve| &curve.points)
                .map(|point| point.size)
                .chain(self.largest),
        );
        let sizes = Vec::from_iter(sizes);
        for own in 0..self.curves.len() {
            let overtakes =
                self.curves.iter().filter_map(|other| self.curves[own].overtaking(other, &sizes));
            self.curves[own].overtakes = overtakes.collect();
        }
    }
}

impl Curve {
    /// What it takes to start, and how far that is off. The smallest inputs cost nothing else.
    fn start_up(&self) -> (f64, f64) {
        let first = Vec::from_iter(self.points.iter().take(5).map(|point| point.cpu_ms));
        let (usual, spread) =
            (super::statistics::median(&first), super::statistics::spread(&first));
        (usual, 2.0 * spread + 0.02 * usual + 0.2)
    }

    /// The slope of log time against log size, by least squares in which a point near the start-up
    /// time counts for little.
    fn fit(&self) -> Option<f64> {
        self.points.first()?;
        let (start_up, noise) = self.start_up();
        let weighed = |point: &Point| {
            let net = point.cpu_ms - start_up;
            (net > 3.0 * noise).then(|| {
                ((point.size as f64).ln(), net.ln(), 1.0 / (JITTER.powi(2) + (noise / net).powi(2)))
            })
        };
        let points = Vec::from_iter(self.points.iter().rev().take(FITTED).map_while(weighed));
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(x, y, weight)| weight * term(x, y)).sum::<f64>()
        };
        let [x_mean, y_mean] =
            [sum(&|x, _| x), sum(&|_, y| y)].map(|total| total / sum(&|_, _| 1.0));
        let breadth = sum(&|x, _| (x - x_mean).powi(2));
        let slope = sum(&|x, y| (x - x_mean) * (y - y_mean)) / breadth;
        (points.len() >= 3 && breadth.sqrt().recip() <= MOST_ERROR)
            .then_some((slope * 100.0).round() / 100.0)
    }

    /// Whether it ran out of time where its exponent promises far less, as an exponential curve does.
    fn is_belied_by_its_stop(&self, limit_ms: f64) -> bool {
        let stop = self.stopped.as_ref().filter(|stop| stop.verdict == Verdict::TimeLimit.code());
        stop.and_then(|stop| self.time_at(stop.size)).is_some_and(|(ms, _)| ms < limit_ms / 3.0)
    }

    /// In milliseconds, and whether that is extrapolated.
    pub fn time_at(&self, size: u64) -> Option<(f64, bool)> {
        if let Some(point) = self.points.iter().find(|point| point.size == size) {
            return Some((point.cpu_ms, false));
        }
        let (last, exponent) =
            (self.points.last().filter(|last| last.size < size)?, self.exponent?);
        let start_up = self.start_up().0;
        Some((
            start_up + (last.cpu_ms - start_up) * (size as f64 / last.size as f64).powf(exponent),
            true,
        ))
    }

    /// Only if it is clearly behind at some size, and clearly ahead in the end.
    fn overtaking(&self, other: &Curve, sizes: &[u64]) -> Option<Overtaking> {
        let lead = |&size: &u64| {
            let ((ours, is_ours_guessed), (theirs, is_theirs_guessed)) =
                (self.time_at(size)?, other.time_at(size)?);
            let is_clear = (theirs / ours).ln().abs() > 0.25 && (theirs - ours).abs() > 2.0;
            Some((
                size as f64,
                (theirs / ours).ln(),
                is_clear,
                is_ours_guessed || is_theirs_guessed,
            ))
        };
        let leads = Vec::from_iter(sizes.iter().filter_map(lead));
        leads.last().filter(|(_, lead, is_clear, _)| *lead > 0.0 && *is_clear)?;
        leads.iter().find(|(_, lead, is_clear, _)| *lead < 0.0 && *is_clear)?;
        let behind = leads.iter().rposition(|(_, lead, ..)| *lead <= 0.0)?;
        let ((from, lag, ..), (to, lead, _, extrapolated)) = (leads[behind], leads[behind + 1]);
        Some(Overtaking {
            solution: other.solution.clone(),
            size: (from * (to / from).powf(lag / (lag - lead))) as u64,
            extrapolated,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(name: &str, sizes: u32, time: impl Fn(f64) -> f64) -> Curve {
        let mut noise = fastrand::Rng::with_seed(1);
        let point = |power| Point {
            size: 1u64 << power,
            cpu_ms: time(f64::from(1u32 << power)) * (0.97 + 0.06 * noise.f64()),
            memory_kib: 0,
        };
        Curve {
            solution: name.into(),
            points: (3..=sizes).map(point).collect(),
            ..Curve::default()
        }
    }

    #[test]
    fn an_exponent_that_cannot_explain_a_time_out_is_withheld() {
        let stopped_at = |size| Curve {
            stopped: Some(Stop { size, verdict: "TLE" }),
            ..curve("linear", 20, |n| 1.0 + n / 1e4)
        };
        let curves = vec![stopped_at(1 << 21), stopped_at(1 << 25)];
        let mut growth = Growth { unit: "N".into(), limit_ms: 2000.0, largest: None, curves };
        growth.conclude();
        assert!(growth.curves[0].exponent.is_none() && growth.curves[1].exponent.is_some());
    }

    #[test]
    fn exponents_are_net_of_start_up_and_absent_where_times_are_too_small() {
        let curves = vec![
            curve("linear", 20, |n| 50.0 + n / 4e3),
            curve("square", 15, |n| 1.0 + n * n / 1e6),
            curve("flat", 20, |n| 50.0 + n / 1e5),
        ];
        let mut growth =
            Growth { unit: "N".into(), limit_ms: 2000.0, largest: Some(1 << 20), curves };
        growth.conclude();
        let [linear, square, flat] = &growth.curves[..] else { unreachable!() };
        assert!(
            (linear.exponent.unwrap() - 1.0).abs() < 0.1
                && (square.exponent.unwrap() - 2.0).abs() < 0.1
                && flat.exponent.is_none()
        );
        let forecasts = [linear, square]
            .map(|curve| curve.at_largest.as_ref().map(|at| (at.fits, at.extrapolated)));
        assert_eq!(forecasts, [Some((true, false)), Some((false, true))]);
        assert!(
            matches!(
                linear.overtakes[..],
                [Overtaking { size: 6000..8000, extrapolated: false, .. }]
            ) && square.overtakes.is_empty()
        );
    }
}

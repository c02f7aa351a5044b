//! The lines that take the time, and how their work grows with the input.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;

use super::Inquiry;
use crate::judge::verdict::Ran;
use crate::model::diagnosis::{Finding, Kind};
use crate::model::probes::{self, Dialect};
use crate::model::{Case, Verdict, units};
use crate::sys::Worker;
use crate::tools::inputs::InputFile;

/// The failing input is run for this share of the limit, and then for twice as long.
const SHARE_OF_THE_LIMIT: u32 = 4;
const LONGEST_LOOK: Duration = Duration::from_millis(500);
/// Parts of the input are doubled in size until one takes this long.
const TIME_FOR_A_PART: Duration = Duration::from_millis(300);
/// Below this, a time is mostly noise.
const LEAST_TIME: Duration = Duration::from_millis(15);
/// The counts explain the time if they grow at least as this power of the size.
const LEAST_POWER: f64 = 1.4;

/// Where a counted step takes longer, most of it is spent in a call, and the busiest line may be innocent.
const STEP: Duration = Duration::from_nanos(30);
const STEP_IN_PYTHON: Duration = Duration::from_nanos(700);

struct Measure {
    counts: Vec<u64>,
    time: Duration,
    has_ended: bool,
}

impl Inquiry<'_> {
    pub(super) fn slow(&self) -> Result<Option<Finding>> {
        let Some(warm) = self.tester.solution.warm() else { return Ok(None) };
        let worker = &mut *self.builder.machine.worker()?;
        let look = (self.tester.judge.limits.cpu / SHARE_OF_THE_LIMIT).min(LONGEST_LOOK);
        let (early, late) = (
            self.measure(worker, self.failed.case, look)?,
            self.measure(worker, self.failed.case, 2 * look)?,
        );
        // Whatever ran between the two is where the time goes, even if that is inside a library's call.
        let gains = early.counts.iter().zip(&late.counts);
        let gains = Vec::from_iter(gains.map(|(early, late)| late.saturating_sub(*early)));
        let busiest = gains.iter().zip(0..).max().filter(|(gain, _)| **gain > 0 && !late.has_ended);
        let Some((&gain, probe)) = busiest else { return Ok(None) };
        let for_a_step = if self.dialect == Dialect::Python { STEP_IN_PYTHON } else { STEP };
        let are_steps_quick = look.div_f64(probes::work(&gains) as f64) <= for_a_step;
        let ran = warm.probes.lines().zip(&gains).zip(0..);
        let ran =
            ran.filter(|((_, gain), own)| if are_steps_quick { *own == probe } else { **gain > 0 });
        let lines = BTreeSet::from_iter(ran.flat_map(|((lines, _), _)| lines).copied());
        let lines = Vec::from_iter(lines);
        let (place, times) = (units::line_numbers(&lines), units::count(gain as usize, "time"));
        let look = units::time(look);
        let mut message = match lines.len() {
            0 => return Ok(None),
            _ if are_steps_quick => format!("the time goes into {place}, run {times} in {look}"),
            _ => format!(
                "the time goes into a slow call or operation on {place}: no line runs more than {times} in {look}"
            ),
        };
        message.extend(self.growth(worker, probe)?.map(|growth| format!("\n{growth}")));
        let line = lines.first().copied().filter(|_| are_steps_quick || lines.len() == 1);
        Ok(Some(Finding::new(Kind::Slow, line, message)))
    }

    fn measure(&self, worker: &mut Worker, case: &Case, limit: Duration) -> Result<Measure> {
        Ok(
            match self.tester.judge.warm().with_time_limit(limit).run(
                worker,
                &self.tester.solution,
                case,
            )? {
                Ran::Finished(run) => {
                    Measure { counts: run.counts, time: run.usage.cpu, has_ended: true }
                }
                Ran::Failed(it) => Measure {
                    time: it.usage.cpu,
                    has_ended: it.verdict != Verdict::TimeLimit,
                    counts: it.counts,
                },
            },
        )
    }

    /// From the two largest parts of the input that are got through quickly.
    fn growth(&self, worker: &mut Worker, probe: usize) -> Result<Option<String>> {
        let Some((shape, input)) = self.shaped_input() else { return Ok(None) };
        let mut measured = Vec::new();
        for (name, size, part) in shape.doublings(&input) {
            let file = InputFile::of_text(worker, &part.text)?;
            let measure = self.measure(
                worker,
                &self.tester.problem.loose_case("", &file.path),
                TIME_FOR_A_PART,
            )?;
            if !measure.has_ended {
                break;
            }
            measured.push((
                name,
                size,
                measure.counts.get(probe).copied().unwrap_or(0),
                measure.time,
            ));
        }
        let [.., (_, small, few, short), (name, large, many, long)] = &measured[..] else {
            return Ok(None);
        };
        let power = |ratio: f64| ratio.ln() / (*large as f64 / *small as f64).ln();
        let (by_counts, by_time) =
            (power(*many as f64 / *few as f64), power(long.div_duration_f64(*short)));
        let like = |power: f64| match (2.0 * power).round() / 2.0 {
            1.0 => format!("as {name} does"),
            4.5.. => format!("faster than {name}^4"),
            power => format!("like {name}^{power}"),
        };
        Ok(
            match by_counts.is_finite()
                && (by_counts >= LEAST_POWER || *short < LEAST_TIME || by_time < LEAST_POWER)
            {
                true if by_counts > 0.25 => Some(format!(
                    "it runs {few} times for {name} = {small}, and {many} for {large}: that grows {}",
                    like(by_counts)
                )),
                false if *short >= LEAST_TIME && by_time >= LEAST_POWER => Some(format!(
                    "it takes {} for {name} = {small}, and {} for {large}: that grows roughly {}",
                    units::time(*short),
                    units::time(*long),
                    like(by_time)
                )),
                _ => None,
            },
        )
    }
}

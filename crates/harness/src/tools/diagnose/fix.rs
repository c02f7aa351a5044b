//! One small edit after which the solution passes every case, the failing input and a further search.

use std::collections::HashMap;
use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Inquiry;
use super::evidence::{Evidence, Witness};
use crate::model::diagnosis::{Finding, Kind};
use crate::model::probes::{self, Dialect};
use crate::model::repair::{self, Edit, Likelihood, schema};
use crate::model::{Case, Origin, Program, Verdict, units};
use crate::programs::{Executable, Variant, Variants};
use crate::sys::Worker;
use crate::tools::inputs::Clues;
use crate::tools::stress::{self, Bounds};
use crate::tools::warming::Warming;

/// How many edits go into one build. A method of Java's may have 64 KiB of code.
const EDITS_PER_BUILD: usize = 700;
const EDITS_PER_BUILD_IN_PYTHON: usize = 5000;
/// So many of the edits that need a build each are tried after each build of the others.
const APART_PER_BATCH: usize = 4;
/// An edited program that needs so many times as long as the solution, and this long more, loops.
const LOOP_FACTOR: u32 = 4;
const LOOP_MARGIN: Duration = Duration::from_millis(15);
const JVM_LOOP_MARGIN: Duration = Duration::from_millis(120);
/// The further search tries this many inputs, for at most this long, and has to get through the least.
const FURTHER_INPUTS: usize = 4000;
const FURTHER_TIME: Duration = Duration::from_millis(2500);
const LEAST_INPUTS: usize = 50;
/// Edits are tried up to this share of the time, since one that is found has yet to be confirmed.
const SHARE_FOR_EDITS: f64 = 0.85;

/// Makes the edit with an index ready to run, and gives any build that it has to itself.
type Prepare<'p> =
    &'p (dyn Fn(&mut Worker, usize) -> Result<Option<(Edit, Executable, Option<Variant>)>> + Sync);

impl Inquiry<'_> {
    pub(super) fn fix(
        &self,
        evidence: &mut Evidence,
        warming: &Warming,
    ) -> Result<Option<Finding>> {
        let (tester, worker) = (self.tester, &mut *self.builder.machine.worker()?);
        let variants =
            Variants::in_haste(self.builder, worker, &tester.program, &tester.judge.limits)?;
        let (edits, sites) = (
            self.likeliest_edits(&variants.text, evidence),
            probes::sites(&variants.text, self.dialect),
        );
        let (together, mut apart): (Vec<_>, Vec<_>) =
            edits.iter().partition(|edit| schema::can_hold(edit, self.dialect, &sites));
        // A build each is dear. Those that need one are mostly types and sizes in declarations.
        apart.retain(|edit| match edit.likelihood {
            Likelihood::Usual => edit.text.starts_with(|first: char| first.is_ascii_digit()),
            likelihood => likelihood == Likelihood::Common,
        });
        let per_build = if self.dialect == Dialect::Python {
            EDITS_PER_BUILD_IN_PYTHON
        } else {
            EDITS_PER_BUILD
        };
        let mut batches = together.chunks(per_build);
        while (batches.len() > 0 || !apart.is_empty())
            && !self.until(SHARE_FOR_EDITS).is_cancelled()
        {
            let batch = batches.next().unwrap_or_default();
            let built =
                (!batch.is_empty()).then(|| variants.build_together(worker, batch)).transpose()?;
            if let Some(built) = built.flatten() {
                let prepare = |_: &mut Worker, index: usize| {
                    Ok(Some((
                        batch[built.held[index]].clone(),
                        built.with_edit(built.held[index]),
                        None,
                    )))
                };
                if let found @ Some(_) =
                    self.first_confirmed(&variants, evidence, warming, built.held.len(), &prepare)?
                {
                    return Ok(found);
                }
            } else {
                apart.extend(batch);
            }
            let next = Vec::from_iter(apart.drain(
                ..if batches.len() == 0 { apart.len() } else { apart.len().min(APART_PER_BATCH) },
            ));
            let prepare = |worker: &mut Worker, index: usize| {
                let built = variants.build(worker, &next[index].apply(&variants.text))?;
                Ok(built.map(|built| (next[index].clone(), built.executable.clone(), Some(built))))
            };
            if let found @ Some(_) =
                self.first_confirmed(&variants, evidence, warming, next.len(), &prepare)?
            {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Those on the lines that every failure has reached, by Ochiai's measure of how much a line goes with failing.
    fn likeliest_edits(&self, source: &str, evidence: &Evidence) -> Vec<Edit> {
        let (mut of_line, failures) = (HashMap::<usize, f64>::new(), evidence.failed().count());
        let counted = self
            .tester
            .solution
            .warm()
            .filter(|_| evidence.failed().all(|it| !it.counts.is_empty()));
        for (probe, lines) in counted.iter().flat_map(|warm| warm.probes.lines()).enumerate() {
            let [failed, passed] = evidence.reaching(probe);
            let measure = if failed < failures {
                0.0
            } else {
                (failed as f64 / (failed + passed) as f64).sqrt()
            };
            for &line in lines {
                of_line.insert(line, measure.max(of_line.get(&line).copied().unwrap_or(0.0)));
            }
        }
        let usual = (failures as f64 / evidence.witnesses.len() as f64).sqrt();
        let promise = |edit: &Edit| {
            of_line.get(&edit.line).unwrap_or(&usual) / [1.0, 2.0, 4.0][edit.likelihood as usize]
        };
        let constants = Clues::of(self.tester.problem, &self.tester.program, []).dictionary.numbers;
        let mut edits = repair::edits(source, self.dialect, &constants);
        edits.retain(|edit| promise(edit) > 0.0);
        edits.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        edits
    }

    /// Goes through `count` edits, each of which `prepare` makes ready to run.
    fn first_confirmed(
        &self,
        variants: &Variants,
        evidence: &mut Evidence,
        warming: &Warming,
        count: usize,
        prepare: Prepare,
    ) -> Result<Option<Finding>> {
        let mut done = 0;
        while done < count {
            let mut witnesses = Vec::from_iter(&evidence.witnesses);
            witnesses.sort_by_key(|witness| (!witness.has_failed, witness.time.as_millis()));
            let first = done;
            let task = |worker: &mut Worker, index: usize| {
                let Some((edit, executable, built)) = prepare(worker, first + index)? else {
                    return Ok(None);
                };
                Ok(self.passes_all(worker, &executable, &witnesses)?.then_some((edit, built)))
            };
            let mut nominee = None;
            self.builder.machine.in_order_until(
                &self.until(SHARE_FOR_EDITS),
                count - first,
                task,
                |index, passed| {
                    (done, nominee) = (first + index + 1, passed);
                    Ok(if nominee.is_some() { Break(()) } else { Continue(()) })
                },
            )?;
            self.tester.events.trace(|| format!("tried {done} of {count} edits"));
            let Some((edit, built)) = nominee else { break };
            if let found @ Some(_) = self.confirm(variants, &edit, built, evidence, warming)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn passes_all(
        &self,
        worker: &mut Worker,
        edited: &Executable,
        witnesses: &[&Witness],
    ) -> Result<bool> {
        let (judge, margin) = (
            self.tester.judge.warm(),
            if self.dialect == Dialect::Java { JVM_LOOP_MARGIN } else { LOOP_MARGIN },
        );
        for witness in witnesses {
            let limit = (LOOP_FACTOR * witness.time + margin).min(judge.limits.cpu);
            if judge.with_time_limit(limit).judge(worker, edited, &witness.case)?.verdict
                != Verdict::Accepted
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// By a build of its own and ordinary runs, and then by a search. An input that refutes it joins the evidence.
    fn confirm(
        &self,
        variants: &Variants,
        edit: &Edit,
        built: Option<Variant>,
        evidence: &mut Evidence,
        warming: &Warming,
    ) -> Result<Option<Finding>> {
        let (tester, worker) = (self.tester, &mut *self.builder.machine.worker()?);
        tester
            .events
            .trace(|| format!("trying line {} as `{}`", edit.line, edit.diff(&variants.text)[1]));
        let built = built.map_or_else(
            || variants.build(worker, &edit.apply(&variants.text)),
            |it| Ok(Some(it)),
        )?;
        let (Some(built), Some(source)) = (built, self.source) else { return Ok(None) };
        let cases = tester.problem.cases.iter().filter(|case| case.answer.is_some());
        let cases = Vec::from_iter([&evidence.witnesses[0].case].into_iter().chain(cases));
        let mut refuted_by = self.first_failing(&built.executable, &cases)?;
        // The search may repeat the evidence, so the larger of the two counts is all that is sure.
        let (mut runs, mut inputs) = (0, evidence.new_inputs);
        if refuted_by.is_none() {
            let program =
                Program { origin: Origin::Source(built.source.clone()), ..tester.program.clone() };
            let edited =
                tester.for_programs(&program, &built.executable, tester.references.first());
            let time = FURTHER_TIME.min(self.time_left().mul_f64(0.6));
            let bounds = Bounds {
                first_seed: 1 << 20,
                iterations: Some(FURTHER_INPUTS),
                time: Some(time),
                cut_off: Some(Instant::now() + time.mul_f64(1.4)),
            };
            let searched = stress::search(None, &edited, warming, source, &bounds)?;
            (runs, inputs) = (inputs + searched.compared, inputs.max(searched.different));
            refuted_by = searched
                .first
                .map(|first| evidence.keep(tester.problem, &first.failure))
                .transpose()?;
        }
        if let Some(case) = refuted_by {
            let time = tester.judge.judge(worker, &tester.solution, &case)?.usage.cpu;
            evidence.witnesses.push(Witness { case, has_failed: true, counts: Vec::new(), time });
            return Ok(None);
        }
        let (line, more) = (edit.line, units::count(inputs, "more input"));
        let message = format!(
            "line {line} may be the mistake: with this edit it passes every case and {more}"
        );
        Ok((runs >= LEAST_INPUTS).then(|| Finding {
            edit: Some(edit.diff(&variants.text)),
            ..Finding::new(Kind::Fix, Some(line), message)
        }))
    }

    fn first_failing(&self, edited: &Executable, cases: &[&Case]) -> Result<Option<Case>> {
        let (judge, mut failing) = (&self.tester.judge, None);
        let task = |worker: &mut Worker, index: usize| {
            Ok(judge.judge(worker, edited, cases[index])?.verdict)
        };
        judge.machine.in_order(cases.len(), task, |index, verdict| {
            failing = (verdict != Verdict::Accepted).then(|| cases[index].clone());
            Ok(if failing.is_some() { Break(()) } else { Continue(()) })
        })?;
        Ok(failing)
    }
}

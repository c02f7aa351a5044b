//! One small edit after which the solution passes every case, the failing input and a further search.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Inquiry;
use super::evidence::{Evidence, Witness};
use crate::model::diagnosis::{Finding, Kind};
use crate::model::probes::{self, Dialect};
use crate::model::repair::{self, Edit, Likelihood, schema};
use crate::model::{Case, Origin, Program, Verdict, units};
use crate::programs::{Executable, Schemata, Variant, Variants};
use crate::sys::Worker;
use crate::tools::inputs::Clues;
use crate::tools::stress::{self, Bounds};
use crate::tools::warming::Warming;

/// How many edits go into one build. A method of Java's may have 64 KiB of code.
const EDITS_PER_BUILD: usize = 700;
const EDITS_PER_BUILD_IN_PYTHON: usize = 5000;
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

#[derive(Clone)]
struct Edited {
    edit: Edit,
    executable: Executable,
    /// If it has one to itself.
    build: Option<Arc<Variant>>,
}

/// Makes the edit with an index ready to run, unless it does not compile.
type Prepare<'p> = &'p (dyn Fn(&mut Worker, usize) -> Result<Option<Edited>> + Sync);

impl Edited {
    fn apart(edit: &Edit, build: Variant) -> Edited {
        let executable = build.executable.clone();
        Edited { edit: edit.clone(), executable, build: Some(Arc::new(build)) }
    }
}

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
        // A build each is dear. Those that are worth one are types and sizes in declarations.
        apart.retain(|edit| match edit.likelihood {
            Likelihood::Usual => {
                edit.text.starts_with("long") || edit.text.starts_with(char::is_numeric)
            }
            likelihood => likelihood == Likelihood::Common,
        });
        let mut apart = VecDeque::from(apart);
        let per_build = if self.dialect == Dialect::Python {
            EDITS_PER_BUILD_IN_PYTHON
        } else {
            EDITS_PER_BUILD
        };
        for batch in together.chunks(per_build) {
            if self.until(SHARE_FOR_EDITS).is_cancelled() {
                break;
            }
            let (schemata, alone) = self.build_side_by_side(&variants, batch, &mut apart)?;
            let (held, count) = (schemata.as_ref().map_or(&[][..], |it| &it.held), alone.len());
            let prepare = |_: &mut Worker, index: usize| {
                Ok(match (alone.get(index), &schemata) {
                    (Some(edited), _) => Some(edited.clone()),
                    (None, schemata) => schemata.as_ref().map(|schemata| Edited {
                        edit: batch[held[index - count]].clone(),
                        executable: schemata.with_edit(held[index - count]),
                        build: None,
                    }),
                })
            };
            let found =
                self.first_confirmed(&variants, evidence, warming, count + held.len(), &prepare)?;
            if found.is_some() {
                return Ok(found);
            }
            apart.extend(batch.iter().filter(|_| schemata.is_none()));
        }
        let prepare = |worker: &mut Worker, index: usize| {
            let built = variants.build(worker, &apart[index].apply(&variants.text))?;
            Ok(built.map(|built| Edited::apart(apart[index], built)))
        };
        self.first_confirmed(&variants, evidence, warming, apart.len(), &prepare)
    }

    /// Builds a batch as one program, and meanwhile the first of the edits that need a build each.
    fn build_side_by_side(
        &self,
        variants: &Variants,
        batch: &[&Edit],
        apart: &mut VecDeque<&Edit>,
    ) -> Result<(Option<Schemata>, Vec<Edited>)> {
        let machine = self.builder.machine;
        thread::scope(|scope| {
            let together = scope.spawn(|| variants.build_together(&mut *machine.worker()?, batch));
            let (worker, mut alone) = (&mut *machine.worker()?, Vec::new());
            while !together.is_finished()
                && let Some(edit) = apart.pop_front()
            {
                let built = variants.build(worker, &edit.apply(&variants.text))?;
                alone.extend(built.map(|built| Edited::apart(edit, built)));
            }
            Ok((together.join().unwrap_or(Ok(None))?, alone))
        })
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
                let Some(edited) = prepare(worker, first + index)? else { return Ok(None) };
                Ok(self.passes_all(worker, &edited.executable, &witnesses)?.then_some(edited))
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
            let Some(Edited { edit, build, .. }) = nominee else { break };
            if let found @ Some(_) = self.confirm(variants, &edit, build, evidence, warming)? {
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
        built: Option<Arc<Variant>>,
        evidence: &mut Evidence,
        warming: &Warming,
    ) -> Result<Option<Finding>> {
        let (tester, worker) = (self.tester, &mut *self.builder.machine.worker()?);
        tester
            .events
            .trace(|| format!("trying line {} as `{}`", edit.line, edit.diff(&variants.text)[1]));
        let built = built.map_or_else(
            || variants.build(worker, &edit.apply(&variants.text)).map(|it| it.map(Arc::new)),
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

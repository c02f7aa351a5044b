//! Checking the constraints on a value as it is read, and putting what it breaks into words.

use std::collections::BTreeSet;

use judge_common::text::shorten;

use super::{Fault, Reader};
use crate::pairings::{Arrival, Pairing};
use crate::{Id, Measure, Node, Span};

impl Reader<'_> {
    pub(super) fn assign(&mut self, id: Id, value: i128) -> Result<(), Fault> {
        let shape = self.shape;
        self.spans[id] = Span::of(value);
        for &number in &shape.variables[id].conditions {
            let condition = &shape.conditions[number];
            if condition.is_implied || !condition.variables.contains(&id) {
                continue;
            }
            let mut holds_for = |spans: &[Span]| {
                self.reach.iter_mut().for_each(|reach| reach.note(number, condition, spans));
                condition.is_possible(spans)
            };
            let each = condition.for_each.filter(|&earlier| earlier < id);
            let index = each.map(|each| shape.loops[shape.variables[each].scope].index);
            let holds = match each.zip(index) {
                None => holds_for(&self.spans),
                Some((each, index)) => {
                    self.recalled[each].iter().zip(1..).all(|(&value, round)| {
                        (self.spans[each], self.spans[index]) = (Span::of(value), Span::of(round));
                        holds_for(&self.spans)
                    })
                }
            };
            if !holds {
                self.breaks(condition.rule, |reader| reader.describe(id, &condition.variables))?;
            }
            each.into_iter().chain(index).for_each(|own| self.spans[own] = Span::ALL);
        }
        Ok(())
    }

    /// Before the value is recalled.
    pub(super) fn check_pairings(&mut self, id: Id, value: i128) -> Result<(), Fault> {
        let shape = self.shape;
        for pairing @ Pairing { condition, .. } in &shape.pairings {
            let (value, recalled) = (Span::of(value), &self.recalled[..]);
            let arrival = Arrival { shape, variable: id, value, recalled, looks_ahead: false };
            if !pairing.holds_at(arrival, &mut self.spans, |spans, _| condition.is_possible(spans))
            {
                self.breaks(condition.rule, |reader| reader.describe(id, &condition.variables))?;
            }
        }
        for (index, pairs) in shape.all_pairs.iter().enumerate() {
            if !self.sides[index].allow(id, value) {
                self.breaks(pairs.rule, |reader| reader.describe(id, &[]))?;
            }
            self.sides[index].add(id, value);
        }
        Ok(())
    }

    pub(super) fn add_to_totals(&mut self, id: Id, node: &Node) {
        let shape = self.shape;
        for &total in
            shape.variables[id].totals.iter().filter(|&&total| shape.totals[total].source == id)
        {
            let added = match &shape.totals[total].measure {
                Measure::Distinct => self.distinct[total].insert(node.clone()).into(),
                measure => measure.of(node, &self.spans),
            };
            self.totals[total] = self.totals[total].saturating_add(added);
        }
    }

    pub(super) fn track(&mut self, id: Id) -> Result<(), Fault> {
        let shape = self.shape;
        for &index in &shape.variables[id].groups {
            let group = &shape.groups[index];
            let Some(tracker) =
                self.trackers[index].as_mut().filter(|_| group.variables.iter().max() == Some(&id))
            else {
                continue;
            };
            let row: Vec<&Node> = group.variables.iter().map(|&id| &self.latest[id]).collect();
            let objection = tracker.objection(&row, usize::MAX);
            tracker.add(&row);
            if let Some(objection) = objection {
                self.breaks(group.rule, |reader| {
                    format!("{} {objection}, which", reader.describe_row(&group.variables))
                })?;
            }
        }
        Ok(())
    }

    /// What can be checked only once a loop is over.
    pub(super) fn check_whole(&mut self, id: Id, nodes: &[Node], rows: usize) -> Result<(), Fault> {
        let (shape, repeat) = (self.shape, &self.shape.loops[id]);
        for &group in &repeat.groups {
            if let Some(objection) =
                self.trackers[group].take().and_then(|mut tracker| tracker.last_objection())
            {
                self.breaks(shape.groups[group].rule, |_| format!("{objection}, which"))?;
            }
        }
        for table in shape.tables.iter().filter(|table| table.over == id) {
            if let Some((row, column)) = table.mend(shape, &mut nodes.to_vec()) {
                let line = self.tokens.line.saturating_sub(rows - row);
                self.breaks(table.rule, |_| format!("the cell in row {row}, column {column}"))
                    .map_err(|fault| Fault { line, ..fault })?;
            }
        }
        Ok(())
    }

    pub(super) fn breaks(
        &mut self,
        rule: Id,
        culprit: impl FnOnce(&Reader) -> String,
    ) -> Result<(), Fault> {
        if let Some(broken) = &mut self.broken {
            broken.insert(rule);
            return Ok(());
        }
        let rule = &self.shape.rules[rule];
        Err(Fault {
            place: rule.place,
            ..self.fault(format!("{} breaks `{}`", culprit(self), rule.text))
        })
    }

    /// Such as "K = 7, with N = 5,".
    fn describe(&self, culprit: Id, all: &[Id]) -> String {
        let state = |&id: &Id| {
            let variable = &self.shape.variables[id];
            Some(format!("{} = {}", variable.term(), variable.show(self.spans[id].single()?)))
        };
        // The round's own number would contradict the constraint's `i`.
        let is_renumbered = |id: Id| {
            let repeat = &self.shape.loops[self.shape.variables[id].scope];
            id == repeat.index
                && repeat.numbering.as_ref().is_some_and(|(start, _)| start.as_number() != Some(1))
        };
        let others = Vec::from_iter(
            all.iter().filter(|&&id| id != culprit && !is_renumbered(id)).filter_map(state),
        )
        .join(" and ");
        let own = state(&culprit).unwrap_or_default() + &self.position(culprit);
        if others.is_empty() { own } else { format!("{own}, with {others},") }
    }

    pub(super) fn describe_row(&self, ids: &[Id]) -> String {
        let show = |&id: &Id| match &self.latest[id] {
            Node::Word(word) => shorten(&String::from_iter(word), 40),
            node => self.shape.variables[id].show(node.number()),
        };
        let names = Vec::from_iter(ids.iter().map(|&id| &*self.shape.variables[id].name)).join(" ");
        format!(
            "{names} = {}{}",
            Vec::from_iter(ids.iter().map(show)).join(" "),
            self.position(ids[0])
        )
    }

    pub(super) fn position(&self, id: Id) -> String {
        let is_element = self.shape.loops[self.shape.variables[id].scope].is_array;
        if is_element {
            format!(" (value {} of the line)", self.tokens.taken)
        } else {
            String::new()
        }
    }
}

impl Measure {
    /// What one value adds to a total.
    pub fn of(&self, node: &Node, spans: &[Span]) -> i128 {
        match (self, node) {
            (Measure::Sum(term), _) => term.span(spans).single().unwrap_or(0),
            (Measure::Letters(counted), Node::Word(word)) => {
                word.iter().filter(|&&letter| counted.contains(letter)).count() as i128
            }
            (Measure::DistinctLetters, Node::Word(word)) => BTreeSet::from_iter(word).len() as i128,
            (Measure::Lines(counted), Node::Choice(taken, _)) => {
                (*counted == *taken as usize).into()
            }
            (Measure::Equal(counted), _) => (counted == node).into(),
            _ => 0,
        }
    }
}

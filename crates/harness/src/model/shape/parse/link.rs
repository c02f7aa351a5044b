//! Working out when each constraint is to be checked, and telling the variables and loops.

use crate::model::shape::expr::{Comparison, Expr, Operator, Relation};
use crate::model::shape::{Id, Measure, Mistake, ROOT, Shape};

impl Shape {
    pub(super) fn link(&mut self) -> Result<(), Mistake> {
        for total in 0..self.totals.len() {
            self.link_total(total);
        }
        for id in 0..self.variables.len() {
            for scope in Vec::from_iter(self.scopes(self.variables[id].scope)) {
                self.loops[scope].inner.push(id);
            }
        }
        (0..self.conditions.len()).try_for_each(|condition| self.link_condition(condition))?;
        (0..self.groups.len()).try_for_each(|group| self.link_group(group))
    }

    /// A sum is over the whole input, and a count over a word or a grid. Either is over less if it
    /// is compared with something that repeats.
    fn link_total(&mut self, id: Id) {
        let (result, source) = (self.totals[id].result, self.totals[id].source);
        let own = self.variables[source].scope;
        let is_grid_row = self.length_of(source).is_some_and(|length| {
            length.variables().iter().all(|&id| self.variables[id].scope != own)
        });
        let (usual, parts) = match &self.totals[id].measure {
            Measure::Sum(term) => (ROOT, term.variables()),
            Measure::Letters(_) if !is_grid_row => (own, vec![source]),
            _ => (self.loops[self.table_of(own)].parent, vec![source]),
        };
        let compared =
            self.conditions.iter().filter(|condition| condition.variables.contains(&result));
        let scopes = compared
            .flat_map(|condition| &condition.variables)
            .map(|&other| self.variables[other].scope);
        let scope = scopes.filter(|&scope| self.encloses(scope, own)).fold(usual, Id::max);
        self.variables[result].scope = scope;
        self.loops[scope].totals.push(id);
        for part in parts {
            if !self.variables[part].totals.contains(&id) {
                self.variables[part].totals.push(id);
            }
        }
    }

    pub(super) fn link_condition(&mut self, id: Id) -> Result<(), Mistake> {
        let (variables, is_implied) =
            (self.conditions[id].variables.clone(), self.conditions[id].is_implied);
        let place = self.rules[self.conditions[id].rule].place;
        let scope = variables.last().map_or(ROOT, |&last| self.variables[last].scope);
        for &other in variables.iter().filter(|_| !is_implied) {
            let (own, name) = (self.variables[other].scope, &self.variables[other].name);
            let (earlier, later) = (&self.loops[own], &self.loops[scope]);
            if self.encloses(own, scope) && later.counter() != Some(other) {
                continue;
            } else if own != scope
                && scope != ROOT
                && earlier.parent == later.parent
                && earlier.count == later.count
            {
                self.loops[scope].paired.push(other);
            } else if earlier.parent == scope && self.conditions[id].for_each.is_none() {
                self.conditions[id].for_each = Some(other);
            } else {
                return Err(place.mistake(format!("{name} does not go in step with the other names here; put this constraint in a `validate` program")));
            }
            self.variables[other].is_recalled = true;
            if self.variables[other].is_hidden {
                return Err(place.mistake("a position or a total cannot be compared with a later value; put this constraint in a `validate` program"));
            }
        }
        // It binds only once its loops are known to run, so their counts wake it too.
        let counts = self.scopes(scope).flat_map(|scope| self.loops[scope].count.variables());
        for watcher in Vec::from_iter(variables.iter().copied().chain(counts)) {
            if self.variables[watcher].conditions.last() != Some(&id) {
                self.variables[watcher].conditions.push(id);
            }
        }
        self.conditions[id].scope = scope;
        Ok(())
    }

    fn link_group(&mut self, id: Id) -> Result<(), Mistake> {
        let variables = self.groups[id].variables.clone();
        variables.iter().for_each(|&variable| self.variables[variable].groups.push(id));
        self.loops[self.groups[id].over].groups.push(id);
        if self.groups[id].property.is_of_a_graph() {
            let end = |is_upper, operator| {
                Some(
                    self.bound(variables[0], is_upper)?
                        .join(operator, self.bound(variables[1], is_upper)?),
                )
            };
            let Some((first, last)) = end(false, Operator::Min).zip(end(true, Operator::Max))
            else {
                let [u, v] = [0, 1].map(|end| &self.variables[variables[end]].name);
                return Err(self.rules[self.groups[id].rule].place.mistake(format!(
                    "the vertices are not known; add a line such as `1 <= {u}, {v} <= N`"
                )));
            };
            self.groups[id].vertices = Some([first, last]);
        }
        Ok(())
    }

    /// The plain comparisons with the variable on one side: how it relates, to what, and whether it
    /// is on the left.
    pub(in crate::model::shape) fn comparisons_of(
        &self,
        id: Id,
    ) -> impl Iterator<Item = (Relation, &Expr, bool)> {
        let stated = self.conditions.iter().filter(|condition| !condition.is_implied);
        stated.filter_map(|condition| condition.as_comparison()).filter_map(
            move |Comparison(left, relation, right)| {
                let is_left = left.as_variable() == Some(id);
                (is_left || right.as_variable() == Some(id)).then_some((
                    *relation,
                    if is_left { right } else { left },
                    is_left,
                ))
            },
        )
    }

    /// What a word's length is said to equal.
    pub(in crate::model::shape) fn length_of(&self, word: Id) -> Option<&Expr> {
        let is_earlier = |other: &Expr| other.variables().iter().all(|&id| id < word);
        self.comparisons_of(word)
            .find(|(relation, other, _)| *relation == Relation::Equal && is_earlier(other))
            .map(|(_, other, _)| other)
    }

    /// A variable's least or greatest value, in terms of what is known before its loop. Through
    /// `u < v <= N`, that of `u` is `N`.
    pub(super) fn bound(&self, id: Id, is_upper: bool) -> Option<Expr> {
        let scope = self.variables[id].scope;
        let first_unknown = if scope == ROOT { id } else { self.loops[scope].index };
        let (mut reached, mut bounds) = (vec![id], Vec::new());
        for next in 0.. {
            let Some(&own) = reached.get(next) else { break };
            for (relation, other, is_left) in self.comparisons_of(own) {
                if relation == Relation::Unequal
                    || relation != Relation::Equal && is_left != is_upper
                {
                    continue;
                }
                if other.variables().iter().all(|&known| {
                    known < first_unknown && self.encloses(self.variables[known].scope, scope)
                }) {
                    bounds.push(other.clone().plus(
                        i128::from(relation == Relation::Below) * if is_upper { -1 } else { 1 },
                    ));
                } else if let Some(peer) =
                    other.as_variable().filter(|peer| !reached.contains(peer))
                {
                    reached.push(peer);
                }
            }
        }
        bounds
            .into_iter()
            .take(8)
            .reduce(|a, b| a.join(if is_upper { Operator::Min } else { Operator::Max }, b))
    }
}

//! Working out when each constraint is to be checked, and telling the variables and loops.

use crate::expr::{Comparison, Expr, Operator, Relation};
use crate::groups::Property;
use crate::{Id, Item, Measure, Mistake, Part, Place, ROOT, Shape};

impl Shape {
    pub(super) fn link(&mut self) -> Result<(), Mistake> {
        (0..self.totals.len()).try_for_each(|total| self.link_total(total))?;
        for id in 0..self.variables.len() {
            for scope in Vec::from_iter(self.scopes(self.variables[id].scope)) {
                self.loops[scope].inner.push(id);
            }
        }
        for tie in self.ties.iter().filter(|tie| tie.relation.is_some()) {
            self.check_come_together(&tie.variables, self.rules[tie.rule].place)?;
        }
        for total in &self.totals {
            if let Measure::Sum(term) = &total.measure {
                self.check_come_together(&term.variables(), self.variables[total.result].place)?;
            }
        }
        (0..self.conditions.len()).try_for_each(|condition| self.link_condition(condition))?;
        (0..self.groups.len()).try_for_each(|group| self.link_group(group))
    }

    /// A sum is over the whole input, and a count over a word or a grid. Either is over less if it
    /// is compared with something that repeats.
    fn link_total(&mut self, id: Id) -> Result<(), Mistake> {
        let (result, source) = (self.totals[id].result, self.totals[id].source);
        let own = self.variables[source].scope;
        let is_grid_row = self.length_of(source).is_some_and(|length| {
            length.variables().iter().all(|&id| self.variables[id].scope != own)
        });
        let (usual, parts) = match &self.totals[id].measure {
            Measure::Sum(term) if self.totals[id].is_per_test => {
                (self.loops_around(source)[0], term.variables())
            }
            Measure::Sum(term) => (ROOT, term.variables()),
            Measure::DistinctLetters => (own, vec![source]),
            Measure::Letters(_) if !is_grid_row => (own, vec![source]),
            _ => (self.loops[self.table_of(own)].parent, vec![source]),
        };
        let compared =
            self.conditions.iter().filter(|condition| condition.variables.contains(&result));
        let scopes = compared
            .flat_map(|condition| &condition.variables)
            .map(|&other| self.variables[other].scope);
        let scope = scopes.filter(|&scope| self.encloses(scope, own)).fold(usual, Id::max);
        let (place, name) = (self.variables[result].place, &self.variables[source].name);
        let is_of_letters =
            matches!(self.totals[id].measure, Measure::Letters(_) | Measure::DistinctLetters);
        if scope == own && own != ROOT && !is_of_letters {
            return Err(place.mistake(format!("a total cannot be compared with what repeats as often as {name}; put this constraint in a `validate` program")));
        }
        let row =
            if is_of_letters || self.table_of(own) == own { own } else { self.loops[own].parent };
        if self.totals[id].may_be_of_a_row && scope != row && (is_of_letters || row != own) {
            return Err(place.mistake(format!("this count is over the whole grid, and not over each row; write {name} with no subscript, or use a `validate` program")));
        }
        self.variables[result].scope = scope;
        self.loops[scope].totals.push(id);
        for part in parts {
            if !self.variables[part].totals.contains(&id) {
                self.variables[part].totals.push(id);
            }
        }
        Ok(())
    }

    /// Names on lines of which only one comes would never be checked together.
    pub(super) fn check_come_together(
        &self,
        variables: &[Id],
        place: Place,
    ) -> Result<(), Mistake> {
        let has = |line: &[Item], id: Id| {
            line.iter().any(|item| match item.part {
                Part::Value(own) => own == id,
                Part::Repeat(own) => self.loops[own].inner.contains(&id),
                _ => false,
            })
        };
        for item in self.loops.iter().flat_map(|repeat| &repeat.body) {
            let Part::Choice(_, lines) = &item.part else { continue };
            let offered = variables.iter().filter(|&&id| lines.iter().any(|line| has(line, id)));
            if !lines.iter().any(|line| offered.clone().all(|&id| has(line, id))) {
                return Err(place.mistake("these names are on lines of which only one comes; constrain each by itself, or use a `validate` program"));
            }
        }
        Ok(())
    }

    /// Whether a variable has its one value by the time that a loop starts.
    pub(super) fn is_known_before(&self, id: Id, scope: Id) -> bool {
        let own = self.variables[id].scope;
        let mut inside = self.scopes(scope).take_while(|&inner| inner != own);
        own != scope
            && self.encloses(own, scope)
            && inside.all(|inner| {
                id < self.loops[inner].index && self.loops[inner].counter() != Some(id)
            })
    }

    /// Finds how each variable gets its value to where the condition is checked.
    fn link_variables(&mut self, id: Id, scope: Id) -> Result<(), Mistake> {
        let (variables, place) =
            (self.conditions[id].variables.clone(), self.rules[self.conditions[id].rule].place);
        self.check_come_together(&variables, place)?;
        for &other in variables.iter().rev() {
            let (own, name) = (self.variables[other].scope, &self.variables[other].name);
            let (earlier, later) = (&self.loops[own], &self.loops[scope]);
            let each = self.conditions[id].for_each.filter(|&each| earlier.slot_of(each).is_some());
            if own == scope
                || self.is_known_before(other, scope)
                || each.is_some() && other == earlier.index
            {
                continue;
            } else if self.variables[other].is_hidden {
                return Err(place.mistake("a position or a total cannot be compared with a value that comes at another time; put this constraint in a `validate` program"));
            } else if own != ROOT
                && own < scope
                && earlier.parent == later.parent
                && self.gap(&earlier.count, &later.count) == Some(0)
                && earlier.slot_of(other).is_some()
            {
                if variables.contains(&later.index) {
                    self.loops[own].followers.push(scope);
                }
                self.loops[scope].paired.push(other);
            } else if own != ROOT
                && earlier.parent == scope
                && self.conditions[id].for_each.is_none()
            {
                self.conditions[id].for_each = Some(other);
            } else {
                return Err(place.mistake(format!("{name} does not go in step with the other names here; put this constraint in a `validate` program")));
            }
            self.variables[other].is_recalled = true;
        }
        Ok(())
    }

    pub(super) fn link_condition(&mut self, id: Id) -> Result<(), Mistake> {
        let variables = self.conditions[id].variables.clone();
        let scope = variables.last().map_or(ROOT, |&last| self.variables[last].scope);
        if !self.conditions[id].is_implied {
            self.link_variables(id, scope)?;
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
        if let Property::Parents { has_one_root, .. } = self.groups[id].property {
            self.groups[id].property = self.parents(&self.groups[id], has_one_root)?;
        } else if self.groups[id].property.is_of_a_graph() {
            let end = |is_upper, operator| {
                let [u, v] = [0, 1].map(|end| self.bound(variables[end], is_upper));
                Some(u?.join(operator, v?))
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
    pub(crate) fn comparisons_of(&self, id: Id) -> impl Iterator<Item = (Relation, &Expr, bool)> {
        let stated = self.conditions.iter().filter(|condition| !condition.is_implied);
        stated.filter_map(move |condition| {
            let Comparison(left, relation, right) = condition.as_comparison()?;
            let is_left = left.as_variable() == Some(id);
            let (own, other) = if is_left { (left, right) } else { (right, left) };
            (own.as_variable() == Some(id)).then_some((*relation, other, is_left))
        })
    }

    /// What a word's length is said to equal.
    pub(crate) fn length_of(&self, word: Id) -> Option<&Expr> {
        let is_earlier = |other: &Expr| other.variables().iter().all(|&id| id < word);
        self.comparisons_of(word)
            .find(|(relation, other, _)| *relation == Relation::Equal && is_earlier(other))
            .map(|(_, other, _)| other)
    }

    /// A variable's least or greatest value, in terms of what is known before its loop. Through
    /// `u < v <= N`, that of `u` is `N`.
    pub(crate) fn bound(&self, id: Id, is_upper: bool) -> Option<Expr> {
        let scope = self.variables[id].scope;
        let first_unknown = if scope == ROOT { id } else { self.loops[scope].index };
        let (mut reached, mut bounds) = (vec![id], Vec::new());
        let is_known =
            |&id: &Id| id < first_unknown && self.encloses(self.variables[id].scope, scope);
        let (inwards, tightest) = if is_upper { (-1, Operator::Min) } else { (1, Operator::Max) };
        for next in 0.. {
            let Some(&own) = reached.get(next) else { break };
            for (relation, other, is_left) in self.comparisons_of(own) {
                if relation == Relation::Unequal
                    || relation != Relation::Equal && is_left != is_upper
                {
                    continue;
                } else if other.variables().iter().all(is_known) {
                    bounds.push(other.clone().plus(if relation == Relation::Below {
                        inwards
                    } else {
                        0
                    }));
                } else {
                    reached.extend(other.as_variable().filter(|peer| !reached.contains(peer)));
                }
            }
        }
        bounds.into_iter().take(8).reduce(|a, b| a.join(tightest, b))
    }
}

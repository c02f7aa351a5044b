//! Conditions that follow from the constraints. With them a size is chosen such that what it counts
//! can be built: no more distinct values than there are, and no fewer edges than connect a graph.

use judge_common::Sorting;

use crate::all_pairs::AllPairs;
use crate::condition::Condition;
use crate::expr::Operator::{Add, Divide, Max, Min, Multiply, Power, Subtract};
use crate::expr::Relation::{AtMost, Below, Equal, Unequal};
use crate::expr::{Comparison, Expr};
use crate::groups::{Group, Property};
use crate::number::LARGEST;
use crate::spelling::Spelling;
use crate::tables::{Feature, Table};
use crate::{End, Id, Item, Loop, Measure, Mistake, Part, ROOT, Rule, Shape, Span, Total, number};

/// Each with the rule that it follows from.
type Implied = Vec<(Id, Vec<Comparison>)>;

impl Shape {
    pub(super) fn prepared_for_building(mut self) -> Result<Shape, Mistake> {
        let of_layout = self.implied_by_layout();
        self.imply(of_layout)?;
        (0..self.variables.len()).try_for_each(|id| self.imply_by_ranges(id))?;
        let spans = self.widest_spans()?;
        self.check_positions(&spans)?;
        self.check_overflow(&spans)?;
        let mut implied = Implied::new();
        for group in &self.groups {
            implied.extend(each_of(group.rule, self.implied_by_group(group, &spans)));
        }
        implied.extend(self.of_each_total(|total| self.implied_by_total(total, &spans)));
        for pairs in &self.all_pairs {
            implied.extend(each_of(pairs.rule, implied_by_pairs(pairs, &spans)));
        }
        self.imply(implied)?;
        // Only now is a sum's limit known, if it shares one with another.
        let spans = self.widest_spans()?;
        self.imply(self.of_each_total(|total| self.limit_of_a_term(total, &spans)))?;
        let spans = self.widest_spans()?;
        self.find_traits(&spans);
        Ok(self)
    }

    fn of_each_total(&self, implied: impl Fn(&Total) -> Vec<Comparison>) -> Implied {
        let of_one = |total: &Total| {
            let condition = *self.variables[total.result].conditions.first()?;
            Some(each_of(self.conditions[condition].rule, implied(total)))
        };
        self.totals.iter().filter_map(of_one).flatten().collect()
    }

    /// One comparison of each list must hold.
    fn imply(&mut self, implied: Implied) -> Result<(), Mistake> {
        for (rule, any_of) in implied {
            let any_of = any_of.into_iter().map(|one| vec![one]).collect();
            let condition = Condition::new(rule, Vec::new(), any_of, []);
            if !condition.variables.is_empty() {
                self.conditions.push(Condition { is_implied: true, ..condition });
                self.link_condition(self.conditions.len() - 1)?;
            } else if !condition.is_possible(&[]) {
                return Err(self.cannot_meet(rule));
            }
        }
        Ok(())
    }

    fn implied_by_layout(&mut self) -> Implied {
        let mut implied = Implied::new();
        for repeat in &self.loops[1..] {
            let (rule, index) = (self.rules.len(), &self.variables[repeat.index]);
            self.rules.push(Rule::new(index.place, "this repeat's count"));
            let (round, count) = (Expr::Variable(repeat.index), &repeat.count);
            implied.push((rule, vec![at_most(Expr::Number(0), count.clone())]));
            if !index.conditions.is_empty() || self.is_in_a_count(repeat.index) {
                let first = at_most(Expr::Number(1), round.clone());
                implied.extend(each_of(rule, [first, at_most(round, count.clone())]));
            }
            implied.extend(self.unlike_its_mark(repeat).map(|any_of| (rule, any_of)));
        }
        implied.extend(self.tables.iter().filter_map(|own| Some((own.rule, self.square(own)?))));
        for (id, variable) in self.variables.iter().enumerate() {
            let Some((spelling, rule)) = &variable.spelling else { continue };
            let (Span { low, high }, length) = (spelling.lengths(), Expr::Variable(id));
            let most = (high <= LARGEST).then(|| at_most(length.clone(), Expr::Number(high)));
            implied.extend(each_of(
                *rule,
                [at_most(Expr::Number(low), length)].into_iter().chain(most),
            ));
        }
        implied
    }

    /// No round may look like the line that ends them.
    fn unlike_its_mark(&self, repeat: &Loop) -> Option<Vec<Comparison>> {
        let End::Mark(mark) = &repeat.end else { return None };
        let width = repeat.body.iter().position(|item| item.ends_line)? + 1;
        let differs = |(token, item): (&str, &Item)| match item.part {
            Part::Value(id) if self.variables[id].spelling.is_none() => {
                let value = number::parse(token, self.variables[id].decimals)?;
                Some(Comparison(Expr::Variable(id), Unequal, Expr::Number(value)))
            }
            _ => None,
        };
        let tokens =
            Some(mark.split_ascii_whitespace()).filter(|own| own.clone().count() == width)?;
        tokens.zip(&repeat.body).map(differs).collect()
    }

    /// A symmetric table is square, or has no rows.
    fn square(&self, table: &Table) -> Option<Vec<Comparison>> {
        let (height, scope) = (&self.loops[table.over].count, self.variables[table.variable].scope);
        let width = match scope == table.over {
            true => Expr::Variable(table.variable),
            false => self.loops[scope].count.clone(),
        };
        let is_empty = Comparison(height.clone(), Equal, Expr::Number(0));
        (matches!(table.feature, Feature::Symmetric) && width != *height)
            .then(|| vec![Comparison(width, Equal, height.clone()), is_empty])
    }

    /// How many rounds the loops from `inner` out to `outer` make together, if that is one product.
    fn rounds(&self, inner: Id, outer: Id) -> Option<Expr> {
        let counts = self
            .scopes(inner)
            .take_while(|&scope| scope != outer)
            .map(|scope| self.loops[scope].count.clone());
        let product = counts.reduce(|a, b| a.join(Multiply, b)).unwrap_or_default();
        product
            .variables()
            .iter()
            .all(|&id| self.encloses(self.variables[id].scope, outer))
            .then_some(product)
    }

    /// At most how many different values a variable has.
    fn variety(&self, id: Id, spans: &[Span]) -> Expr {
        let end = |is_upper, known| self.bound(id, is_upper).unwrap_or(Expr::Number(known));
        let (low, high) = (
            end(false, spans[id].low).join(Max, Expr::Number(spans[id].low)),
            end(true, spans[id].high).join(Min, Expr::Number(spans[id].high)),
        );
        match self.variables[id].spelling() {
            Some(Spelling::OneOf(words)) => Expr::Number(words.len() as i128),
            Some(Spelling::Letters(alphabet)) if alphabet.size() > 1 => {
                let power = |length: Expr| {
                    Expr::Number(alphabet.size() as i128)
                        .join(Power, length.join(Min, Expr::Number(20)))
                };
                let all = power(high.clone().plus(1))
                    .join(Subtract, power(low.join(Min, Expr::Number(19))));
                all.join(Divide, Expr::Number(alphabet.size() as i128 - 1))
                    .join(Max, high.plus(-18).join(Multiply, Expr::Number(1 << 24)))
            }
            Some(_) => Expr::Number(LARGEST),
            None => high.join(Subtract, low).join(Divide, Expr::Number(self.step_of(id).0)).plus(1),
        }
    }

    fn implied_by_group(&self, group: &Group, spans: &[Span]) -> Vec<Comparison> {
        let scope = self.variables[group.variables[0]].scope;
        let Some(rounds) = self.rounds(scope, self.loops[group.over].parent) else {
            return Vec::new();
        };
        let Some([first, last]) = group.vertices.clone() else {
            let limits = self.most_different_rows(group, spans).into_iter();
            return limits.map(|most| at_most(rounds.clone(), most)).collect();
        };
        let (spanning, [u, v]) =
            (last.join(Subtract, first), [0, 1].map(|end| group.variables[end]));
        let no_loop = Comparison(Expr::Variable(u), Unequal, Expr::Variable(v));
        let is_distinct =
            |own: &Group| own.variables == [u, v] && own.property == Property::Distinct;
        match group.property {
            Property::Connected => vec![at_most(spanning, rounds)],
            Property::Forest => vec![no_loop, at_most(rounds, spanning)],
            Property::Acyclic if !self.groups.iter().any(is_distinct) => vec![no_loop],
            _ => vec![no_loop, at_most(rounds, triangle(spanning))],
        }
    }

    /// Limits on the number of rows, if the group lets none repeat.
    fn most_different_rows(&self, group: &Group, spans: &[Span]) -> Vec<Expr> {
        let varieties = group.variables.iter().map(|&id| self.variety(id, spans));
        let widest = varieties.clone().reduce(|a, b| a.join(Max, b)).unwrap_or_default();
        let all = varieties.reduce(|a, b| a.join(Multiply, b)).unwrap_or_default();
        let between =
            if let [a, b] = group.variables[..] { self.relation_between(a, b) } else { None };
        match (group.property, between) {
            (Property::Ordered { strictly: false, .. } | Property::Parents { .. }, _) => Vec::new(),
            (_, Some((AtMost | Below, _))) => vec![all, triangle(widest)],
            (_, Some((Unequal, _))) => {
                vec![
                    all.clone().join(Subtract, all.join(Divide, widest.join(Max, Expr::Number(1)))),
                ]
            }
            _ => vec![all],
        }
    }

    fn implied_by_total(&self, total: &Total, spans: &[Span]) -> Vec<Comparison> {
        let (result, source) = (&self.variables[total.result], &self.variables[total.source]);
        let rounds = self.rounds(source.scope, result.scope);
        let times = |each| rounds.clone().map(|rounds| rounds.join(Multiply, each));
        let own = Expr::Variable(total.result);
        let (least, most) = match &total.measure {
            Measure::Sum(term) => {
                let Span { low, high } = term.span(spans);
                let least = times(Expr::Number(low)).or((low >= 0).then_some(Expr::Number(0)));
                (least, vec![times(Expr::Number(high))])
            }
            Measure::Distinct => {
                let is_in_scope = |&id: &Id| self.encloses(self.variables[id].scope, result.scope);
                let variety = self.variety(total.source, spans).join(Max, Expr::Number(0));
                let variety = Some(variety).filter(|own| own.variables().iter().all(is_in_scope));
                (rounds.clone().map(|own| own.join(Min, Expr::Number(1))), vec![variety, rounds])
            }
            Measure::DistinctLetters => {
                let letters = match source.spelling() {
                    Some(Spelling::Letters(alphabet)) => {
                        Some(Expr::Number(alphabet.size() as i128))
                    }
                    _ => None,
                };
                (Some(Expr::Number(1)), vec![letters, Some(Expr::Variable(total.source))])
            }
            Measure::Letters(_) | Measure::Equal(_) | Measure::Lines(_) => {
                let length = self.length_of(total.source).cloned();
                let cells = times(match total.measure {
                    Measure::Letters(_) => length.unwrap_or(Expr::Variable(total.source)),
                    _ => Expr::Number(1),
                });
                let share = cells.map(|cells| at_most(self.counts_beside(total), cells));
                return [at_most(Expr::Number(0), own)].into_iter().chain(share).collect();
            }
        };
        let below = most.into_iter().flatten().map(|most| at_most(own.clone(), most));
        least.map(|least| at_most(least, own.clone())).into_iter().chain(below).collect()
    }

    /// Counts of different things share the cells. This is their sum.
    fn counts_beside(&self, total: &Total) -> Expr {
        let peers = self.variables[total.source].totals.iter().map(|&peer| &self.totals[peer]);
        let counts = peers.filter(|peer| peer.measure.counts_cells());
        let mut results = Vec::from_iter(counts.map(|peer| peer.result));
        results.order_by_key(|&id| (&self.variables[id].name, id != total.result));
        results.dedup_by_key(|id| &self.variables[*id].name);
        results.into_iter().map(Expr::Variable).reduce(|a, b| a.join(Add, b)).unwrap_or_default()
    }

    /// No term is above the sum of all, unless another is negative.
    fn limit_of_a_term(&self, total: &Total, spans: &[Span]) -> Vec<Comparison> {
        let Measure::Sum(term) = &total.measure else { return Vec::new() };
        let applies = term.span(spans).low >= 0 && self.variables[total.result].scope == ROOT;
        Vec::from_iter(
            applies.then(|| at_most(term.clone(), Expr::Number(spans[total.result].high))),
        )
    }
}

fn at_most(left: Expr, right: Expr) -> Comparison {
    Comparison(left, AtMost, right)
}

/// 1 + 2 + ... + `last`
fn triangle(last: Expr) -> Expr {
    last.clone().join(Multiply, last.plus(1)).join(Divide, Expr::Number(2))
}

/// All of them hold.
fn each_of(rule: Id, all: impl IntoIterator<Item = Comparison>) -> Implied {
    all.into_iter().map(|comparison| (rule, vec![comparison])).collect()
}

/// Each side leaves the other a value.
fn implied_by_pairs(pairs: &AllPairs, spans: &[Span]) -> Vec<Comparison> {
    let &AllPairs { variables: [a, b], relation: relation @ (Below | AtMost), .. } = pairs else {
        return Vec::new();
    };
    vec![
        Comparison(Expr::Variable(a), relation, Expr::Number(spans[b].high)),
        Comparison(Expr::Number(spans[a].low), relation, Expr::Variable(b)),
    ]
}

//! Conditions that follow from the constraints. With them a size is chosen such that what it counts
//! can be built: no more distinct values than there are, and no fewer edges than connect a graph.

use judge_common::Sorting;

use crate::all_pairs::AllPairs;
use crate::expr::Operator::{Add, Divide, Max, Min, Multiply, Power, Subtract};
use crate::expr::Relation::{AtMost, Below, Equal, Unequal};
use crate::expr::{Comparison, Condition, Expr, LARGEST};
use crate::groups::{Group, Property};
use crate::spelling::Spelling;
use crate::tables::Feature;
use crate::{End, Id, Item, Measure, Mistake, Part, ROOT, Rule, Shape, Span, read};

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
        let mut implied: Implied = Vec::new();
        for group in &self.groups {
            implied.extend(
                self.implied_by_group(group, &spans)
                    .into_iter()
                    .map(|comparison| (group.rule, vec![comparison])),
            );
        }
        (0..self.totals.len()).for_each(|total| self.implied_by_total(total, &spans, &mut implied));
        implied.extend(self.all_pairs.iter().flat_map(|pairs| implied_by_pairs(pairs, &spans)));
        self.imply(implied)?;
        let spans = self.widest_spans()?;
        self.find_traits(&spans);
        Ok(self)
    }

    /// One comparison of each list must hold.
    fn imply(&mut self, implied: Implied) -> Result<(), Mistake> {
        for (rule, any_of) in implied {
            let condition = Condition::new(
                rule,
                Vec::new(),
                any_of.into_iter().map(|one| vec![one]).collect(),
                [],
            );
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
            implied.push((rule, vec![Comparison(Expr::Number(0), AtMost, repeat.count.clone())]));
            if !index.conditions.is_empty() || self.is_in_a_count(repeat.index) {
                implied.push((
                    rule,
                    vec![Comparison(Expr::Number(1), AtMost, Expr::Variable(repeat.index))],
                ));
                implied.push((
                    rule,
                    vec![Comparison(Expr::Variable(repeat.index), AtMost, repeat.count.clone())],
                ));
            }
            // No round may look like the line that ends them.
            if let End::Mark(mark) = &repeat.end
                && repeat.body.iter().position(|item| item.ends_line)
                    == Some(mark.split_ascii_whitespace().count() - 1)
            {
                let differs = |(token, item): (&str, &Item)| match item.part {
                    Part::Value(id) if self.variables[id].spelling.is_none() => Some(Comparison(
                        Expr::Variable(id),
                        Unequal,
                        Expr::Number(read::number(token, self.variables[id].decimals)?),
                    )),
                    _ => None,
                };
                implied.extend(
                    mark.split_ascii_whitespace()
                        .zip(&repeat.body)
                        .map(differs)
                        .collect::<Option<_>>()
                        .map(|any_of| (rule, any_of)),
                );
            }
        }
        for table in self.tables.iter().filter(|table| matches!(table.feature, Feature::Symmetric))
        {
            let (height, scope) =
                (&self.loops[table.over].count, self.variables[table.variable].scope);
            let width = match scope == table.over {
                true => Expr::Variable(table.variable),
                false => self.loops[scope].count.clone(),
            };
            // With no rows, any width will do.
            let is_empty = Comparison(height.clone(), Equal, Expr::Number(0));
            if width != *height {
                implied
                    .push((table.rule, vec![Comparison(width, Equal, height.clone()), is_empty]));
            }
        }
        for (id, variable) in self.variables.iter().enumerate() {
            if let Some((spelling, rule)) = &variable.spelling {
                let Span { low, high } = spelling.lengths();
                implied
                    .push((*rule, vec![Comparison(Expr::Number(low), AtMost, Expr::Variable(id))]));
                implied.extend((high <= LARGEST).then(|| {
                    (*rule, vec![Comparison(Expr::Variable(id), AtMost, Expr::Number(high))])
                }));
            }
        }
        implied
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
        let Some(rounds) =
            self.rounds(self.variables[group.variables[0]].scope, self.loops[group.over].parent)
        else {
            return Vec::new();
        };
        let at_most = |most: Expr| Comparison(rounds.clone(), AtMost, most);
        let pairs = |count: Expr, more| {
            count.clone().join(Multiply, count.plus(more)).join(Divide, Expr::Number(2))
        };
        let has = |property| {
            self.groups
                .iter()
                .any(|other| other.variables == group.variables && other.property == property)
        };
        let Some([first, last]) = group.vertices.clone() else {
            let varieties = group.variables.iter().map(|&id| self.variety(id, spans));
            let widest =
                varieties.clone().reduce(|a, b| a.join(Max, b)).unwrap_or_default().plus(1);
            let between = if let [a, b] = group.variables[..] {
                self.relation_between(a, b).map(|(relation, _)| relation)
            } else {
                None
            };
            let all = varieties.reduce(|a, b| a.join(Multiply, b)).unwrap_or_default();
            return match (group.property, between) {
                (Property::Ordered { strictly: false, .. } | Property::Parents { .. }, _) => {
                    Vec::new()
                }
                (_, Some(AtMost | Below)) => vec![at_most(all), at_most(pairs(widest, -1))],
                (_, Some(Unequal)) => {
                    vec![at_most(all.clone().join(
                        Subtract,
                        all.join(Divide, widest.plus(-1).join(Max, Expr::Number(1))),
                    ))]
                }
                _ => vec![at_most(all)],
            };
        };
        let spanning = last.join(Subtract, first);
        let no_loop = Comparison(
            Expr::Variable(group.variables[0]),
            Unequal,
            Expr::Variable(group.variables[1]),
        );
        match group.property {
            Property::Connected => vec![Comparison(spanning, AtMost, rounds)],
            Property::Forest => vec![no_loop, at_most(spanning)],
            Property::Acyclic if !has(Property::Distinct) => vec![no_loop],
            _ => vec![no_loop, at_most(pairs(spanning, 1))],
        }
    }

    fn implied_by_total(&self, id: Id, spans: &[Span], implied: &mut Implied) {
        let total = &self.totals[id];
        let (result, source) = (&self.variables[total.result], &self.variables[total.source]);
        let Some(rule) =
            result.conditions.first().map(|&condition| self.conditions[condition].rule)
        else {
            return;
        };
        let rounds = self.rounds(source.scope, result.scope);
        let mut at_most = |left, right| implied.push((rule, vec![Comparison(left, AtMost, right)]));
        let own = Expr::Variable(total.result);
        if let Measure::DistinctLetters = total.measure {
            if let Some(Spelling::Letters(alphabet)) = source.spelling() {
                at_most(own.clone(), Expr::Number(alphabet.size() as i128));
            }
            at_most(Expr::Number(1), own.clone());
            return at_most(own, Expr::Variable(total.source));
        }
        if let Measure::Distinct = total.measure {
            let variety = self.variety(total.source, spans);
            let is_in_scope = |&id: &Id| self.encloses(self.variables[id].scope, result.scope);
            if variety.variables().iter().all(is_in_scope) {
                at_most(own.clone(), variety.join(Max, Expr::Number(0)));
            }
            if let Some(rounds) = rounds {
                at_most(rounds.clone().join(Min, Expr::Number(1)), own.clone());
                at_most(own, rounds);
            }
            return;
        }
        let Measure::Sum(term) = &total.measure else {
            at_most(Expr::Number(0), own);
            // Counts of different things share the cells.
            let text = |total: Id| self.variables[self.totals[total].result].name.as_str();
            let mut peers = Vec::from_iter(source.totals.iter().copied().filter(|&peer| {
                matches!(self.totals[peer].measure, Measure::Letters(_) | Measure::Equal(_))
            }));
            peers.order_by_key(|&peer| (text(peer), peer != id));
            peers.dedup_by_key(|peer| text(*peer));
            let counted = peers
                .iter()
                .map(|&peer| Expr::Variable(self.totals[peer].result))
                .reduce(|a, b| a.join(Add, b));
            let letters = matches!(total.measure, Measure::Letters(_)).then(|| {
                self.length_of(total.source).cloned().unwrap_or(Expr::Variable(total.source))
            });
            if let Some((counted, rounds)) = counted.zip(rounds) {
                at_most(counted, rounds.join(Multiply, letters.unwrap_or_default()));
            }
            return;
        };
        let each = term.span(spans);
        if each.low >= 0 && result.scope == ROOT {
            at_most(term.clone(), Expr::Number(spans[total.result].high));
        }
        if let Some(rounds) = rounds {
            at_most(rounds.clone().join(Multiply, Expr::Number(each.low)), own.clone());
            at_most(own, rounds.join(Multiply, Expr::Number(each.high)));
        }
    }
}

/// Each side leaves the other a value.
fn implied_by_pairs(pairs: &AllPairs, spans: &[Span]) -> Implied {
    let &AllPairs { rule, variables: [a, b], relation: relation @ (Below | AtMost), .. } = pairs
    else {
        return Vec::new();
    };
    let below = Comparison(Expr::Variable(a), relation, Expr::Number(spans[b].high));
    let above = Comparison(Expr::Number(spans[a].low), relation, Expr::Variable(b));
    vec![(rule, vec![below]), (rule, vec![above])]
}

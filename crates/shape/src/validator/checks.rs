//! The statements that check each kind of constraint.

use super::{Writer, terms};
use crate::code::quoted;
use crate::expr::Relation;
use crate::groups::{Group, Property};
use crate::number::LARGEST;
use crate::pairings::{Pairing, Position};
use crate::tables::{Feature, Table};
use crate::{Id, Measure, Node, Variable};

/// Each with its number, by which its C++ variable is named.
fn numbered<T>(all: &[T], is_wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = (Id, &T)> {
    all.iter().enumerate().filter(move |(_, own)| is_wanted(own))
}

impl Writer<'_> {
    fn require(&mut self, holds: &str, rule: Id) {
        let text = quoted(&self.shape.rules[rule].text);
        self.code.line(format!("input.require({holds}, {text});"));
    }

    pub fn declare_for_checks(&mut self) {
        let (shape, code) = (self.shape, &mut self.code);
        for (id, total) in shape.totals.iter().enumerate() {
            code.line(format!("Span total_{id} = 0_n;"));
            match &total.measure {
                Measure::Distinct => code.line(format!("std::set<Int> seen_{id};")),
                Measure::Letters(counted) => {
                    let letters = terms::alphabet(counted.ranges());
                    code.line(format!("const Alphabet counted_{id} = {letters};"))
                }
                _ => {}
            }
        }
        for (id, group) in shape.groups.iter().enumerate() {
            let is_an_order = matches!(group.property, Property::Ordered { .. });
            code.line(format!("{} group_{id};", if is_an_order { "Values" } else { "Rows" }));
        }
        (0..shape.ties.len()).for_each(|id| code.line(format!("Values tie_{id}[2];")));
        (0..shape.tables.len()).for_each(|id| code.line(format!("Grid grid_{id};")));
        (0..shape.all_pairs.len()).for_each(|id| code.line(format!("Sides sides_{id};")));
    }

    /// For a value that has just been read.
    pub fn check_value(&mut self, id: Id) {
        let (shape, variable, name) = (self.shape, &self.shape.variables[id], self.name(id));
        if let Some((spelling, rule)) = &variable.spelling
            && let constant = format!("spelling_{id}")
            && let Some((value, test)) = terms::spelling(spelling, &constant, &name)
        {
            self.code.line(format!("static const auto {constant} = {value};"));
            self.require(&test, *rule);
        }
        self.check_conditions(id);
        if variable.is_recalled {
            shape.pairings.iter().for_each(|pairing| self.check_pairing(pairing, id));
            self.check_all_pairs(id);
            self.code.line(format!("{name}.values.push_back({name}.low);"));
        }
        self.add_to_totals(id);
        self.gather(id);
    }

    /// For a variable that the input does not show.
    pub fn assign(&mut self, id: Id, value: &str) {
        self.code.line(format!("{} = {value};", self.name(id)));
        self.check_conditions(id);
    }

    fn check_conditions(&mut self, id: Id) {
        let shape = self.shape;
        let stated = shape.conditions_of(id).filter(|own| !own.is_implied);
        for condition in stated.filter(|own| own.variables.contains(&id)) {
            let holds = self.condition(condition);
            let Some(each) = condition.for_each.filter(|&earlier| earlier < id) else {
                self.require(&holds, condition.rule);
                continue;
            };
            let index = self.name(shape.loops[shape.variables[each].scope].index);
            let each = self.name(each);
            self.code.open(format!(
                "for ({index} = 1_n; {each}.take({index}, {each}.values, nullptr); {index} = {index} + 1_n) {{"
            ));
            self.require(&holds, condition.rule);
            self.code.close();
            self.code.line(format!("{each} = ANY, {index} = ANY;"));
        }
    }

    fn check_pairing(&mut self, pairing: &Pairing, id: Id) {
        let (variables, name, letter) =
            (&self.shape.variables, self.name(id), self.name(pairing.letter));
        let earlier =
            |writer: &Writer, other: Id| match variables[other].scope <= variables[id].scope {
                true => format!("{}.values", writer.name(other)),
                false => "Rows()".into(),
            };
        let round = format!("Int({name}.values.size()) + 1");
        let running = pairing.members.iter().find_map(|member| match member.position {
            Position::Running(shift) => Some((shift, earlier(self, member.variable))),
            Position::Fixed(_) => None,
        });
        let mut is_filled = Vec::from_iter(
            pairing.excuses.iter().map(|excuse| format!("!({})", self.comparison(excuse))),
        );
        is_filled.extend(pairing.members.iter().map(|member| {
            let position = match &member.position {
                Position::Fixed(position) => self.term(position),
                Position::Running(shift) => format!("{letter} + {}", terms::number(*shift)),
            };
            let next = if member.variable == id { format!("&{name}") } else { "nullptr".into() };
            let (slot, earlier) = (self.name(member.slot), earlier(self, member.variable));
            format!("{slot}.take({position}, {earlier}, {next})")
        }));
        for member in pairing.members.iter().filter(|own| own.variable == id) {
            let (first, last) = match (&member.position, &running) {
                (Position::Running(shift), _) => (format!("{round} - {shift}"), "first".into()),
                (_, Some((shift, all))) => {
                    ((1 - shift).to_string(), format!("first + Int({all}.size())"))
                }
                (_, None) => ("1".into(), "1".into()),
            };
            let is_due = match &member.position {
                Position::Fixed(at) => format!("is_zero({} - exactly({round})) && ", self.term(at)),
                Position::Running(_) => String::new(),
            };
            self.code.open(format!(
                "for (Int first = {first}, at = first; {is_due}at <= {last}; at++) {{"
            ));
            self.code.line(format!("{letter} = exactly(at);"));
            self.code.line(format!("if (!({})) continue;", is_filled.join(" && ")));
            self.require(&self.condition(&pairing.condition), pairing.condition.rule);
            self.code.close();
        }
    }

    fn check_all_pairs(&mut self, id: Id) {
        let value = format!("{}.low", self.name(id));
        for (number, pairs) in self.shape.all_pairs.iter().enumerate() {
            let Some(side) = pairs.variables.iter().position(|&own| own == id) else { continue };
            let test = match pairs.relation {
                Relation::Below => "are_in_order(1)".into(),
                Relation::AtMost => "are_in_order(0)".into(),
                Relation::Equal => "are_equal()".into(),
                Relation::Unequal => format!("stay_apart({side}, {value})"),
            };
            self.code.line(format!("sides_{number}.add({side}, {value});"));
            self.require(&format!("sides_{number}.{test}"), pairs.rule);
        }
    }

    pub fn add_to_totals(&mut self, id: Id) {
        let (shape, name) = (self.shape, self.name(id));
        for &total in
            shape.variables[id].totals.iter().filter(|&&own| shape.totals[own].source == id)
        {
            let added = match &shape.totals[total].measure {
                Measure::Sum(term) => format!("or_zero({})", self.term(term)),
                Measure::Letters(_) => format!("counted_{total}.count({name}.word)"),
                Measure::Equal(node) => format!("exactly({name}.key() == {})", terms::key(node)),
                Measure::Distinct => format!("exactly(seen_{total}.insert({name}.key()).second)"),
                Measure::DistinctLetters => format!("{name}.distinct_letters()"),
                Measure::Lines(counted) => format!("exactly(line_{id} == {counted})"),
            };
            self.code.line(format!("total_{total} = total_{total} + {added};"));
        }
    }

    /// For the constraints that are checked once a round or a loop is over.
    fn gather(&mut self, id: Id) {
        let (shape, name) = (self.shape, self.name(id));
        for (number, group) in
            numbered(&shape.groups, |own| own.variables.iter().max() == Some(&id))
        {
            let part =
                if matches!(group.property, Property::Ordered { .. }) { "value" } else { "key" };
            for &own in &group.variables {
                self.code.line(format!("group_{number}.push_back({}.{part}());", self.name(own)));
            }
        }
        for (number, tie) in shape.ties.iter().enumerate() {
            if let Some(side) = tie.variables.iter().position(|&own| own == id) {
                self.code.line(format!("tie_{number}[{side}].push_back({name}.value());"));
            }
        }
        for (number, table) in numbered(&shape.tables, |own| own.variable == id) {
            self.code.line(match self.is_of_words(table) {
                true => {
                    format!("grid_{number}.back().assign({name}.word.begin(), {name}.word.end());")
                }
                false => format!("grid_{number}.back().push_back({name}.key());"),
            });
        }
    }

    fn is_of_words(&self, table: &Table) -> bool {
        self.shape.variables[table.variable].scope == table.over
    }

    pub fn start_loop(&mut self, id: Id) {
        for number in &self.shape.loops[id].groups {
            self.code.line(format!("group_{number}.clear();"));
        }
        for (number, _) in numbered(&self.shape.tables, |own| own.over == id) {
            self.code.line(format!("grid_{number}.clear();"));
        }
        self.forget(id, |_| true);
    }

    /// The earlier values of some of a loop's variables.
    pub fn forget(&mut self, id: Id, is_forgotten: impl Fn(&Variable) -> bool) {
        for &inner in &self.shape.loops[id].inner {
            let variable = &self.shape.variables[inner];
            if variable.is_recalled && is_forgotten(variable) {
                self.code.line(format!("{}.values.clear();", self.name(inner)));
            }
        }
    }

    pub fn start_round(&mut self, id: Id) {
        for (number, _) in numbered(&self.shape.all_pairs, |own| own.scope == id) {
            self.code.line(format!("sides_{number} = {{}};"));
        }
        for (number, _) in numbered(&self.shape.tables, |own| own.over == id) {
            self.code.line(format!("grid_{number}.emplace_back();"));
        }
    }

    pub fn end_round(&mut self, id: Id) {
        let shape = self.shape;
        for (number, tie) in numbered(&shape.ties, |own| own.scope == id) {
            let both = format!("tie_{number}[0], tie_{number}[1]");
            let test = match tie.relation {
                Some(relation) => {
                    let compare =
                        ["less", "less_equal", "equal_to", "not_equal_to"][relation as usize];
                    format!("are_pairwise({both}, std::{compare}<>())")
                }
                None => {
                    let longest = shape.variables[tie.variables[1]].widest().high;
                    format!("are_among({both}, {})", !(2..=LARGEST).contains(&longest))
                }
            };
            self.require(&test, tie.rule);
            self.code.line(format!("tie_{number}[0].clear(), tie_{number}[1].clear();"));
        }
        for &total in &shape.loops[id].totals {
            self.assign(shape.totals[total].result, &format!("total_{total}"));
            self.code.line(format!("total_{total} = 0_n;"));
            if matches!(shape.totals[total].measure, Measure::Distinct) {
                self.code.line(format!("seen_{total}.clear();"));
            }
        }
    }

    pub fn end_loop(&mut self, id: Id) {
        let shape = self.shape;
        for &number in &shape.loops[id].groups {
            let group = &shape.groups[number];
            self.require(&self.group_test(group, &format!("group_{number}")), group.rule);
        }
        for (number, table) in numbered(&shape.tables, |own| own.over == id) {
            let test = match &table.feature {
                Feature::Symmetric => format!("is_symmetric(grid_{number})"),
                Feature::Filled(region, cell) => {
                    let due = match cell {
                        Node::Word(word) if self.is_of_words(table) => terms::letter(word[0]),
                        _ => terms::key(cell),
                    };
                    let region = ["DIAGONAL", "BORDER", "ENDS"][*region as usize];
                    format!("is_filled(grid_{number}, {region}, {due})")
                }
            };
            self.require(&test, table.rule);
        }
    }

    fn group_test(&self, group: &Group, rows: &str) -> String {
        match group.property {
            Property::Distinct => format!("are_distinct({rows}, {})", group.variables.len()),
            Property::Ordered { descends, strictly } => {
                format!("are_ordered({rows}, {descends}, {strictly})")
            }
            Property::Simple => format!("is_simple({rows})"),
            Property::Forest => format!("is_forest({rows})"),
            Property::Acyclic => format!("is_acyclic({rows})"),
            Property::Connected => {
                let ends =
                    group.vertices.as_ref().map(|ends| ends.each_ref().map(|end| self.term(end)));
                format!(
                    "is_connected({rows}, {})",
                    ends.map_or("0_n, 0_n".into(), |ends| ends.join(", "))
                )
            }
            Property::Parents { first, has_one_root } => {
                format!("are_parents({rows}, {first}, {has_one_root})")
            }
        }
    }
}

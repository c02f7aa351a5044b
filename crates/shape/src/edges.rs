//! The edges of a shape: the inputs that a setter would write first, each with its purpose.

use judge_common::Sorting;

use super::build::{Aim, Pattern, TreeKind};
use super::groups::Property;
use super::{Id, Input, ROOT, Shape, Span};

/// Sizes at which a pattern shows, and an input can still be read.
const MODEST: Span = Span { low: 5, high: 12 };
/// For the other sizes, while one is at its limit.
const TINY: Span = Span { low: 2, high: 7 };
pub(super) const LEAST: Span = Span { low: i128::MIN, high: i128::MIN };
pub(super) const MOST: Span = Span { low: i128::MAX, high: i128::MAX };
/// The limits on all sizes together are seldom meant, so most edges stop at this many values.
pub(super) const USUAL_ROOM: f64 = 2e6;

pub struct Edge {
    pub name: String,
    pub purpose: String,
    /// Whether it gives way to other cases where there is no room for all.
    pub is_minor: bool,
    pub(super) aim: Aim,
    /// The variables that make it what it is. With none, no other input can stand in for it.
    pub(super) subjects: Vec<Id>,
    /// Those that must not be at an end too, since a grid of one cell does not stand in for one row.
    pub(super) bystanders: Vec<Id>,
}

/// A shape's variables, by what they are for.
pub(super) struct Roles<'a> {
    shape: &'a Shape,
    pub sizes: Vec<Id>,
    /// Numbers that come once in a test.
    pub lone: Vec<Id>,
    /// Elements and letters, but not the ends of edges.
    pub columns: Vec<Id>,
}

impl Shape {
    /// The most useful first.
    pub fn edges(&self) -> Vec<Edge> {
        let roles = Roles::of(self);
        let mut edges = roles.ends();
        edges.extend(roles.structures());
        edges.extend(roles.largest());
        edges.order_by_key(|edge| edge.is_minor);
        edges
    }

    /// `None` if this seed gives no valid input at the edge.
    pub fn generate_at(&self, edge: &Edge, seed: u64) -> Option<Input> {
        self.aim_at(&edge.aim, seed)
    }

    /// The numbers of vertices and of edges, where a graph that is no forest has one of each.
    pub(super) fn sizes_of_a_graph(&self) -> Option<(Id, Id)> {
        let graph = self.groups.iter().find(|group| group.property.is_of_a_graph())?;
        let is_a_forest = self.groups.iter().any(|group| group.property == Property::Forest);
        let count = self.loops[graph.over].count.as_variable().filter(|_| !is_a_forest)?;
        let last = &graph.vertices.as_ref()?[1];
        Some((*last.variables().first().filter(|&&id| id != count)?, count))
    }

    /// Whether each round of a loop has sizes of its own.
    pub(super) fn holds_tests(&self, scope: Id) -> bool {
        let is_count =
            |&id: &Id| self.variables[id].traits.is_size && self.variables[id].spelling.is_none();
        scope != ROOT && self.loops[scope].inner.iter().any(is_count)
    }
}

impl Edge {
    pub fn is_largest(&self) -> bool {
        self.aim.is_largest
    }

    fn sized(mut self, ids: &[Id], span: Span) -> Edge {
        ids.iter().for_each(|&id| self.aim.sizes[id] = Some(span));
        self
    }

    fn filled(mut self, ids: &[Id], pattern: Pattern) -> Edge {
        ids.iter().for_each(|&id| self.aim.patterns[id] = Some(pattern));
        self
    }

    fn about(mut self, subjects: &[Id]) -> Edge {
        self.bystanders.retain(|id| !subjects.contains(id));
        Edge { subjects: subjects.into(), ..self }
    }

    fn minor(self) -> Edge {
        Edge { is_minor: true, ..self }
    }

    fn with(mut self, change: impl FnOnce(&mut Aim)) -> Edge {
        change(&mut self.aim);
        self
    }
}

impl Roles<'_> {
    pub fn of(shape: &Shape) -> Roles<'_> {
        let (variables, all) = (&shape.variables, || 0..shape.variables.len());
        let varies = |id: &Id| variables[*id].widest().single().is_none();
        let is_value = |&id: &Id| {
            let variable = &variables[id];
            let is_number = !variable.traits.is_size && !variable.is_hidden && varies(&id);
            let is_vertex = shape.properties_of(id).any(Property::has_vertices);
            (variable.spelling.is_some() || is_number) && !is_vertex
        };
        let (lone, columns) = all().filter(is_value).partition(|&id| {
            let scope = variables[id].scope;
            variables[id].spelling.is_none() && (scope == ROOT || shape.holds_tests(scope))
        });
        let sizes = all().filter(|&id| variables[id].traits.is_size).filter(varies).collect();
        Roles { shape, sizes, lone, columns }
    }

    fn edge(&self, name: String, purpose: String) -> Edge {
        let aim = Aim::new(self.shape.variables.len(), USUAL_ROOM);
        let (name, subjects, bystanders) = (name.to_lowercase(), Vec::new(), Vec::new());
        Edge { name, purpose, is_minor: false, aim, subjects, bystanders }
    }

    fn small(&self, name: &str, purpose: &str) -> Edge {
        let edge = self.edge(format!("edge-{name}"), purpose.into()).sized(&self.sizes, MODEST);
        Edge { bystanders: [&self.sizes[..], &self.lone].concat(), ..edge }
    }

    pub fn large(&self, name: &str, purpose: &str) -> Edge {
        let edge = self.edge(format!("largest-{name}"), format!("largest, {purpose}"));
        edge.with(|aim| aim.is_largest = true).filled(&self.columns, Pattern::Even)
    }

    /// Whether the constraints leave some column free to show a pattern.
    fn can_show(&self, pattern: Pattern) -> bool {
        let forbids = |property| match property {
            Property::Ordered { strictly: false, .. } => {
                matches!(pattern, Pattern::Rising | Pattern::Falling)
            }
            Property::Ordered { .. } => true,
            _ => matches!(pattern, Pattern::Equal | Pattern::Narrow),
        };
        self.columns.iter().any(|&id| !self.shape.properties_of(id).any(forbids))
    }

    /// A name and a purpose, such as `n-1` and `N = 1`.
    fn at_an_end(&self, id: Id, is_high: bool, is_size: bool) -> (String, String) {
        let variable = &self.shape.variables[id];
        let term = if is_size { variable.term() } else { variable.name.clone() };
        let stem = Vec::from_iter(
            term.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty()),
        )
        .join("-");
        let (low, is_letters) = (variable.widest().low, !is_size && variable.spelling.is_some());
        match is_high {
            false if is_letters => {
                (format!("{stem}-first"), format!("{term} has only its first letter or word"))
            }
            true if is_letters => {
                (format!("{stem}-last"), format!("{term} has only its last letter or word"))
            }
            false if is_size && low >= 0 => {
                (format!("{stem}-{low}"), format!("{term} at its least"))
            }
            false => (format!("{stem}-min"), format!("{term} at its least")),
            true => (format!("{stem}-max"), format!("{term} at its most")),
        }
    }

    /// Each variable at each end.
    fn ends(&self) -> Vec<Edge> {
        let values = [&self.lone[..], &self.columns].concat();
        let mut edges = Vec::new();
        for &id in &self.sizes {
            let (name, purpose) = self.at_an_end(id, false, true);
            edges.push(self.small(&name, &purpose).sized(&[id], LEAST).about(&[id]));
            if self.sizes.len() > 1 {
                let (name, purpose) = self.at_an_end(id, true, true);
                let edge = self.small(&name, &format!("{purpose}, and the other sizes small"));
                edges.push(edge.sized(&self.sizes, TINY).sized(&[id], MOST));
            }
        }
        for (&id, (is_high, pattern)) in
            values.iter().flat_map(|id| [(id, (false, Pattern::Low)), (id, (true, Pattern::High))])
        {
            let (name, purpose) = self.at_an_end(id, is_high, false);
            let edge = self.small(&name, &purpose).filled(&[id], pattern).about(&[id]);
            edges.push(if self.lone.contains(&id) { edge } else { edge.minor() });
        }
        let everything = [&self.sizes[..], &values].concat();
        let smallest = self.small("smallest", "everything at its least").sized(&self.sizes, LEAST);
        edges.push(smallest.filled(&values, Pattern::Low).about(&everything));
        edges
    }

    fn structures(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        if (0..self.shape.loops.len()).any(|scope| self.shape.holds_tests(scope)) {
            let edge = self.small(
                "carry-over",
                "a small test after each larger one, for state that is not reset",
            );
            edges.push(edge.with(|aim| aim.alternates = true));
        }
        for (name, purpose, pattern) in
            ORDERS.into_iter().filter(|(.., pattern)| self.can_show(*pattern))
        {
            let edge = self.small(name, purpose).filled(&self.columns, pattern);
            edges.push(edge.about(&self.columns).minor());
        }
        edges.extend(self.trees().map(|(name, kind)| {
            self.small(name, &format!("a {name}")).with(|aim| aim.tree = Some(kind)).minor()
        }));
        edges
    }

    fn trees(&self) -> impl Iterator<Item = (&'static str, TreeKind)> {
        let has_a_graph = self.shape.groups.iter().any(|group| group.property.has_vertices());
        [("path", TreeKind::Path), ("star", TreeKind::Star)]
            .into_iter()
            .filter(move |_| has_a_graph)
    }

    fn largest(&self) -> Vec<Edge> {
        let (lone, columns) = (&self.lone[..], &self.columns[..]);
        let values = [lone, columns].concat();
        let highest = self
            .large("max", "every value at its most, for overflow")
            .filled(&values, Pattern::High);
        let mut edges = vec![highest.about(&values)];
        if self.sizes.is_empty() && columns.is_empty() {
            return edges;
        }
        let random = self.large("random", "random values").with(|aim| aim.room = f64::INFINITY);
        edges.insert(0, random.filled(lone, Pattern::Even).about(&values));
        edges.extend(self.trees().map(|(name, kind)| {
            self.large(name, &format!("a {name}")).with(|aim| aim.tree = Some(kind))
        }));
        for &id in self.sizes.iter().filter(|_| self.sizes.len() > 1) {
            let (name, purpose) = self.at_an_end(id, true, true);
            edges.push(self.large(&name, &purpose).sized(&[id], MOST).about(&[id]));
            let (name, purpose) = self.at_an_end(id, false, true);
            edges.push(self.large(&name, &purpose).sized(&[id], LEAST).about(&[id]).minor());
        }
        edges.extend(self.dense_graph());
        if !columns.is_empty() {
            edges.extend(self.largest_columns());
        }
        if !lone.is_empty() {
            let edge = self.large("low-parameters", "lone values at their least");
            edges.push(edge.filled(lone, Pattern::Low).about(lone).minor());
        }
        edges
    }

    fn largest_columns(&self) -> Vec<Edge> {
        let (shape, lone, columns) = (self.shape, &self.lone[..], &self.columns[..]);
        let lowest = self.large("min", "every element at its least").filled(lone, Pattern::High);
        let mut edges = vec![lowest.filled(columns, Pattern::Low).about(columns)];
        let ties = self.large("ties", "a few small values").filled(columns, Pattern::Narrow);
        edges.extend(self.can_show(Pattern::Narrow).then(|| ties.filled(lone, Pattern::Even)));
        let are_labels = columns.iter().all(|&id| shape.variables[id].is_label());
        let others = if are_labels { &DENSITIES } else { &ORDERS[1..] };
        for &(name, purpose, pattern) in others.iter().filter(|own| self.can_show(own.2)) {
            let edge = self.large(name, purpose).filled(columns, pattern);
            edges.push(edge.filled(lone, Pattern::Even).about(columns));
        }
        let is_a_range = |pair: &&[Id]| shape.relation_between(pair[0], pair[1]).is_some();
        if let Some(pair) = columns.windows(2).find(is_a_range) {
            let edge = self.large("wide", "the widest ranges").filled(&pair[..1], Pattern::Low);
            edges.push(edge.filled(&pair[1..], Pattern::High).about(pair));
        }
        edges
    }

    /// As many edges as there may be, on as few vertices as they need.
    fn dense_graph(&self) -> Option<Edge> {
        let shape = self.shape;
        let (vertices, count) = shape.sizes_of_a_graph()?;
        let fewest =
            Span::of((2 * shape.variables[count].widest().high.clamp(0, 1 << 40)).isqrt() + 2);
        Some(self.large("dense", "a dense graph").sized(&[vertices], fewest).sized(&[count], MOST))
    }
}

const ORDERS: [(&str, &str, Pattern); 3] = [
    ("equal", "equal values", Pattern::Equal),
    ("sorted", "sorted values", Pattern::Rising),
    ("reversed", "values in falling order", Pattern::Falling),
];
const DENSITIES: [(&str, &str, Pattern); 2] = [
    ("sparse", "mostly the first letter or value", Pattern::MostlyLow),
    ("full", "mostly the last letter or value", Pattern::MostlyHigh),
];

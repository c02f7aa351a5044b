//! Large inputs that have a structure: periodic values, nearly equal words, cliques, and the known
//! attacks on hashing. Even random ones are easy for most slow or wrong solutions.

use fastrand::Rng;

use super::build::{Links, Pattern, TreeKind};
use super::edges::{LEAST, MOST, Roles};
use super::groups::Property;
use super::{Edge, Id, Measure, Shape, Span, Spelling};

/// How many separate choices a structure has.
const CHOICES: usize = 20;

/// How each part of an input is filled. It means the same at any size, so one that is slow on a small
/// input can be made large.
#[derive(Clone)]
pub struct Structure {
    choices: [u64; CHOICES],
    attack: Option<Attack>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attack {
    /// Keys that share a bucket of libstdc++'s `unordered_map`, once it has so many.
    UnorderedMap(i128),
    /// Keys that fill the path along which Python's `dict` and `set` look for another.
    PythonDict,
    /// The Thue-Morse word, whose halves have the same polynomial hash modulo 2^64.
    PolynomialHash,
}

const NUMBERS: [(&str, Pattern); 16] = [
    ("random", Pattern::Even),
    ("random", Pattern::Even),
    ("least", Pattern::Low),
    ("greatest", Pattern::High),
    ("equal", Pattern::Equal),
    ("rising", Pattern::Rising),
    ("falling", Pattern::Falling),
    ("small", Pattern::Narrow),
    ("mostly-least", Pattern::MostlyLow),
    ("mostly-greatest", Pattern::MostlyHigh),
    ("periodic", Pattern::Periodic),
    ("nearly-equal", Pattern::NearlyEqual),
    ("clustered", Pattern::Clustered),
    ("zigzag", Pattern::Zigzag),
    ("peaked", Pattern::Peak),
    ("any-magnitude", Pattern::AnyMagnitude),
];
const LETTERS: [(&str, Pattern); 9] = [
    ("random", Pattern::Even),
    ("first-letter", Pattern::Low),
    ("last-letter", Pattern::High),
    ("two-letter", Pattern::Narrow),
    ("mostly-first", Pattern::MostlyLow),
    ("mostly-last", Pattern::MostlyHigh),
    ("periodic", Pattern::Periodic),
    ("nearly-equal", Pattern::NearlyEqual),
    ("sorted", Pattern::Rising),
];
const LONE_VALUES: [Pattern; 5] =
    [Pattern::Even, Pattern::AnyMagnitude, Pattern::Narrow, Pattern::High, Pattern::High];
const SIZES: [Option<Span>; 6] =
    [None, None, None, Some(MOST), Some(LEAST), Some(Span { low: 2, high: 3 })];
const TREES: [(&str, Option<TreeKind>); 6] = [
    ("path", Some(TreeKind::Path)),
    ("star", Some(TreeKind::Star)),
    ("binary-tree", Some(TreeKind::Binary)),
    ("caterpillar", Some(TreeKind::Caterpillar)),
    ("broom", Some(TreeKind::Broom)),
    ("", None),
];
const LINKS: [(&str, Links); 6] = [
    ("", Links::Anywhere),
    ("clique", Links::Clusters(1)),
    ("clusters", Links::Clusters(3)),
    ("clusters", Links::Clusters(40)),
    ("bipartite", Links::Bipartite),
    ("band", Links::Band),
];
/// Of the edges that a simple graph could have. At 0, it has as many vertices as it may.
const DENSITIES: [f64; 7] = [0.0, 0.0, 0.0, 0.05, 0.3, 0.5, 0.9];

impl Attack {
    /// The two primes are numbers of buckets in old and in new versions of the library.
    pub const ON_UNORDERED_MAP: [Attack; 2] =
        [Attack::UnorderedMap(85_229), Attack::UnorderedMap(107_897)];
}

impl Structure {
    pub fn random(seed: u64) -> Structure {
        let mut rng = Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()));
        Structure { choices: [(); CHOICES].map(|()| rng.u64(..)), attack: None }
    }

    pub fn attacking(attack: Attack, seed: u64) -> Structure {
        Structure { attack: Some(attack), ..Structure::random(seed) }
    }

    /// With about a quarter of its choices made again.
    pub fn changed(&self, seed: u64) -> Structure {
        let (mut changed, other) = (self.clone(), Structure::random(seed));
        for (own, new) in changed.choices.iter_mut().zip(other.choices) {
            *own = if new >> 62 == 0 { new.rotate_left(17) } else { *own };
        }
        changed
    }

    fn pick<T: Copy>(&self, choice: usize, options: &[T]) -> T {
        options[(self.choices[choice % CHOICES] % options.len() as u64) as usize]
    }
}

impl Shape {
    /// The inputs that have this structure, and at most about so many values. `None` if the shape
    /// has nothing that its attack could use.
    pub fn structured(&self, structure: &Structure, room: f64) -> Option<Edge> {
        let roles = Roles::of(self);
        let (mut edge, mut parts) = (roles.large("", ""), Vec::new());
        (edge.aim.room, edge.aim.salt) = (room, structure.choices[0]);
        // Where sizes compete, as under a sum, each may be the one that wins.
        for (index, &id) in roles.sizes.iter().enumerate().filter(|_| roles.sizes.len() > 1) {
            edge.aim.sizes[id] =
                structure.pick(16 + index % 4, &SIZES).filter(|_| structure.attack.is_none());
        }
        let is_few = |id: &&Id| edge.aim.sizes[**id].is_some_and(|size| size != MOST);
        let few = match Vec::from_iter(roles.sizes.iter().filter(is_few))[..] {
            [&only] if !self.groups.iter().any(|group| group.property.has_vertices()) => Some(only),
            _ => None,
        };
        for &id in roles.sizes.iter().filter(|&&id| Some(id) != few) {
            edge.aim.sizes[id] =
                edge.aim.sizes[id].filter(|size| *size == MOST).or(few.map(|_| MOST));
        }
        let few = few.map(|id| format!("small-{}", self.variables[id].name.to_lowercase()));
        parts.extend(few.as_deref());
        parts.extend(self.structure_graph(structure, &mut edge));
        // Columns that go together, as two words or the ends of ranges do, are often best alike.
        let are_alike = structure.pick(1, &[true, false]);
        let mut attacked = Vec::new();
        for (index, &id) in roles.columns.iter().enumerate() {
            let patterns = if self.variables[id].is_label() { &LETTERS[..] } else { &NUMBERS };
            let attack = structure.attack.and_then(|attack| self.attack_on(id, attack));
            let own = structure.pick(if are_alike { 8 } else { 8 + index % 8 }, patterns);
            let (name, pattern) =
                attack.unwrap_or(if self.can_take(id, own.1) { own } else { patterns[0] });
            edge.aim.patterns[id] = Some(pattern);
            attacked.extend(attack.map(|_| name));
            parts.push(name);
        }
        for (index, &id) in roles.lone.iter().enumerate() {
            edge.aim.patterns[id] = Some(structure.pick(5 + index % 3, &LONE_VALUES));
        }
        if structure.attack.is_some() {
            parts = vec![*attacked.first()?];
        }
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.extend(parts.is_empty().then_some("random"));
        edge.name = format!("largest-{}", parts[..parts.len().min(2)].join("-"));
        edge.purpose =
            format!("at the limits, with this pattern: {}", parts.join(", ").replace('-', " "));
        Some(edge)
    }

    /// Returns the names of what it has chosen.
    fn structure_graph(&self, structure: &Structure, edge: &mut Edge) -> Vec<&'static str> {
        if !self.groups.iter().any(|group| group.property.has_vertices()) {
            return Vec::new();
        }
        let (tree_name, tree) = structure.pick(2, &TREES);
        edge.aim.tree = tree;
        let Some((vertices, edges)) = self.sizes_of_a_graph() else { return vec![tree_name] };
        let ((links_name, links), density) =
            (structure.pick(3, &LINKS), structure.pick(4, &DENSITIES));
        let most = |id: Id| (self.variables[id].widest().high as f64).min(edge.aim.room / 3.0);
        let vertex_count = most(vertices).min((2.0 * most(edges) / density).sqrt().ceil());
        let possible = vertex_count * (vertex_count - 1.0) / 2.0;
        let edge_count = if density > 0.0 {
            density * possible
        } else {
            (possible / 2.0).min(4.0 * vertex_count)
        };
        edge.aim.sizes[vertices] = Some(Span::of(vertex_count as i128));
        edge.aim.sizes[edges] = Some(Span::of(edge_count.min(most(edges)) as i128));
        edge.aim.links = links;
        match links {
            Links::Anywhere if density > 0.0 => vec!["partly-dense"],
            Links::Anywhere => vec![tree_name, "with-more-edges"],
            _ => vec![links_name],
        }
    }

    /// Whether the constraints leave a column free to be what the pattern's name says.
    fn can_take(&self, id: Id, pattern: Pattern) -> bool {
        let is_an_order =
            matches!(pattern, Pattern::Rising | Pattern::Falling | Pattern::Zigzag | Pattern::Peak);
        let is_a_spread = matches!(pattern, Pattern::Clustered | Pattern::AnyMagnitude);
        let allows = |property| match property {
            Property::Distinct => is_an_order || is_a_spread,
            Property::Ordered { strictly, .. } => {
                is_a_spread || !strictly && !is_an_order && !matches!(pattern, Pattern::Periodic)
            }
            _ => false,
        };
        let variable = &self.variables[id];
        let is_counted = variable
            .totals
            .iter()
            .any(|&total| !matches!(self.totals[total].measure, Measure::Sum(_)));
        let has_a_form = matches!(variable.spelling(), Some(Spelling::Matching(_)));
        !is_counted && !has_a_form && self.properties_of(id).all(allows)
    }

    fn attack_on(&self, id: Id, attack: Attack) -> Option<(&'static str, Pattern)> {
        let (variable, high) = (&self.variables[id], self.variables[id].widest().high);
        match attack {
            Attack::UnorderedMap(buckets) => (variable.is_integer() && high > 1000 * buckets)
                .then_some(("anti-unordered-map", Pattern::Multiples(buckets))),
            Attack::PythonDict => (variable.is_integer() && high > 1 << 16)
                .then_some(("anti-dict", Pattern::DictProbes)),
            Attack::PolynomialHash => (variable.alphabet().is_some() && high >= 1 << 10)
                .then_some(("thue-morse", Pattern::ThueMorse)),
        }
    }
}

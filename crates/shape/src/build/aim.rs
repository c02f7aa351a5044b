//! What an edge asks of the dice, in place of the styles that they would choose.

use crate::Span;

#[derive(Clone)]
pub struct Aim {
    pub is_largest: bool,
    /// How many values the input may have.
    pub room: f64,
    /// For each variable that is a size, where it is wanted.
    pub sizes: Vec<Option<Span>>,
    /// For each variable, its values or its letters.
    pub patterns: Vec<Option<Pattern>>,
    pub tree: Option<TreeKind>,
    pub links: Links,
    /// Decides what repeats in a pattern, so that it is the same in every row and word.
    pub salt: u64,
    /// Whether every second test is much smaller.
    pub alternates: bool,
}

#[derive(Clone, Copy)]
pub enum Pattern {
    Low,
    High,
    Even,
    Equal,
    Rising,
    Falling,
    Narrow,
    MostlyLow,
    MostlyHigh,
    Periodic,
    /// Periodic, apart from a value or two.
    NearlyEqual,
    Clustered,
    /// Low and high in turn, closing in on the middle.
    Zigzag,
    /// Rising, and then falling.
    Peak,
    AnyMagnitude,
    Multiples(i128),
    DictProbes,
    ThueMorse,
}

/// On vertices in their own order, so that the first is an end of the path.
#[derive(Clone, Copy)]
pub enum TreeKind {
    Path,
    Star,
    Binary,
    /// A path with a leaf on each vertex.
    Caterpillar,
    /// A path with a star at its end.
    Broom,
}

/// Where a graph has the edges that are not its spanning tree's.
#[derive(Clone, Copy)]
pub enum Links {
    Anywhere,
    /// In so many cliques.
    Clusters(usize),
    /// Between odd and even vertices.
    Bipartite,
    /// Between vertices whose numbers are near.
    Band,
}

impl TreeKind {
    pub fn parent(self, child: usize, vertices: usize) -> usize {
        match self {
            TreeKind::Path => child - 1,
            TreeKind::Star => 0,
            TreeKind::Binary => (child - 1) / 2,
            TreeKind::Caterpillar => (child - 1) & !1,
            TreeKind::Broom => (child - 1).min(vertices / 2),
        }
    }
}

impl Links {
    /// The pairs of vertices, the most wanted first.
    pub fn pairs(self, vertices: usize) -> Box<dyn Iterator<Item = (usize, usize)>> {
        let below = |end: usize| (1..end).flat_map(|high| (0..high).map(move |low| (low, high)));
        match self {
            Links::Anywhere => Box::new(std::iter::empty()),
            Links::Clusters(count) => {
                let size = vertices / count;
                let in_each =
                    move |(a, b)| (0..count).map(move |at| (at * size + a, at * size + b));
                Box::new(below(size).flat_map(in_each))
            }
            Links::Bipartite => Box::new(below(vertices).filter(|(a, b)| (a + b) % 2 == 1)),
            Links::Band => Box::new(
                (1..vertices).flat_map(move |gap| (gap..vertices).map(move |b| (b - gap, b))),
            ),
        }
    }
}

impl Aim {
    pub fn new(variables: usize, room: f64) -> Aim {
        Aim {
            is_largest: false,
            room,
            sizes: vec![None; variables],
            patterns: vec![None; variables],
            tree: None,
            links: Links::Anywhere,
            salt: 0,
            alternates: false,
        }
    }
}

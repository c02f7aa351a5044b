//! Drawing a small input that is a tree or a graph.

use std::f64::consts::TAU;

use judge_shape::Graph;

use super::escape_markup as escape;
use crate::model::styled::{Line, Role};

const RADIUS: f64 = 14.0;
/// Between neighbours in a picture.
const GAP: f64 = 56.0;

/// A vertex of a tree, in the order in which they are drawn from the top.
struct Row<'a> {
    vertex: usize,
    depth: usize,
    /// Of the edge from its parent.
    label: &'a str,
    /// The lines that lead to it.
    branches: String,
}

fn rows(tree: &Graph, root: usize) -> Vec<Row<'_>> {
    let (mut rows, mut open) = (Vec::new(), vec![(root, root, "", String::new(), String::new())]);
    while let Some((vertex, parent, label, branches, trunk)) = open.pop() {
        let neighbours = tree.edges.iter().filter_map(|(ends, label)| {
            let other = ends[1 - ends.iter().position(|end| *end == vertex)?];
            (other != parent).then_some((other, &**label))
        });
        for (from_the_end, (child, label)) in neighbours.rev().enumerate() {
            let (branch, below) =
                if from_the_end == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            open.push((
                child,
                vertex,
                label,
                format!("{trunk}{branch}"),
                format!("{trunk}{below}"),
            ));
        }
        rows.push(Row { vertex, depth: trunk.chars().count() / 3, label, branches });
    }
    rows
}

/// Nothing, unless it is a tree.
pub fn lines(graph: &Graph) -> Vec<Line> {
    let line = |row: Row| {
        let line = Line::new(Role::Faint, row.branches)
            .then(Role::Plain, graph.vertices[row.vertex].to_string());
        if row.label.is_empty() {
            line
        } else {
            line.then(Role::Faint, format!("  ({})", row.label))
        }
    };
    graph.root.into_iter().flat_map(|root| rows(graph, root)).map(line).collect()
}

/// A tree hangs from its root, and any other graph lies on a circle.
fn places(graph: &Graph) -> Vec<(f64, f64)> {
    let count = graph.vertices.len() as f64;
    let Some(root) = graph.root else {
        let radius = (GAP * count / TAU).max(1.2 * GAP);
        let place = |index: usize| (TAU * index as f64 / count).sin_cos();
        return (0..graph.vertices.len())
            .map(place)
            .map(|(sin, cos)| (radius * (1.0 + sin), radius * (1.0 - cos)))
            .collect();
    };
    let (rows, mut places) = (rows(graph, root), vec![(0.0, 0.0); graph.vertices.len()]);
    let is_a_leaf = |at: usize| rows.get(at + 1).is_none_or(|next| next.depth <= rows[at].depth);
    for (at, row) in rows.iter().enumerate() {
        let end =
            at + 1 + rows[at + 1..].iter().take_while(|below| below.depth > row.depth).count();
        let [before, within] =
            [0..at, at..end].map(|range| range.filter(|&at| is_a_leaf(at)).count() as f64);
        places[row.vertex] = (GAP * (before + (within - 1.0) / 2.0), GAP * row.depth as f64);
    }
    places
}

pub fn picture(graph: &Graph) -> String {
    let places = Vec::from_iter(
        places(graph).into_iter().map(|(x, y)| (x + 3.0 * RADIUS, y + 3.0 * RADIUS)),
    );
    let (width, height) =
        places.iter().fold((0.0, 0.0), |(width, height), (x, y)| (x.max(width), y.max(height)));
    let (width, height) = (width + 3.0 * RADIUS, height + 3.0 * RADIUS);
    let mut svg = format!(
        "<svg class=graph role=img aria-label=\"The input, drawn\" width={width:.0} viewBox=\"0 0 {width:.0} {height:.0}\">\n"
    );
    let mut labels = String::new();
    for (index, (ends, label)) in graph.edges.iter().enumerate() {
        let [(x1, y1), (x2, y2)] = ends.map(|end| places[end]);
        // Each further edge between two vertices bends further out.
        let is_parallel = |(other, _): &&([usize; 2], String)| {
            other.contains(&ends[0])
                && other.contains(&ends[1])
                && ends.contains(&other[0])
                && ends.contains(&other[1])
        };
        let bend = 1.6 * RADIUS * graph.edges[..index].iter().filter(is_parallel).count() as f64;
        let length = (x2 - x1).hypot(y2 - y1);
        let (path, x, y) = if ends[0] == ends[1] {
            let reach = 3.0 * RADIUS + bend;
            (
                format!("M{x1:.0} {y1:.0}c-{reach} -{reach} {reach} -{reach} 0 0"),
                x1,
                y1 - 0.75 * reach,
            )
        } else {
            let (x, y) = (
                x1.midpoint(x2) + bend * (y2 - y1) / length,
                y1.midpoint(y2) - bend * (x2 - x1) / length,
            );
            let (at_x, at_y) = (0.36 * x1 + 0.48 * x + 0.16 * x2, 0.36 * y1 + 0.48 * y + 0.16 * y2);
            (format!("M{x1:.0} {y1:.0}Q{x:.0} {y:.0} {x2:.0} {y2:.0}"), at_x, at_y)
        };
        svg += &format!("<path d=\"{path}\"></path>\n");
        if graph.is_directed && ends[0] != ends[1] {
            let angle = (y2 - y).atan2(x2 - x).to_degrees();
            svg += &format!(
                "<path class=arrow transform=\"translate({x2:.0} {y2:.0}) rotate({angle:.0})\" d=\"M-{RADIUS} 0l-9 -4v8z\"></path>\n"
            );
        }
        labels += &format!("<text class=weight x={x:.0} y={y:.0}>{}</text>\n", escape(label));
    }
    for (vertex, (x, y)) in graph.vertices.iter().zip(places) {
        svg += &format!(
            "<circle cx={x:.0} cy={y:.0} r={RADIUS}></circle><text x={x:.0} y={y:.0}>{vertex}</text>\n"
        );
    }
    svg + &labels + "</svg>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_hangs_from_its_root_with_its_weights() {
        let edges =
            [([1, 0], "7"), ([1, 3], ""), ([0, 2], "")].map(|(ends, label)| (ends, label.into()));
        let tree = Graph {
            vertices: vec![1, 2, 3, 4],
            edges: edges.into(),
            root: Some(0),
            is_directed: false,
        };
        assert_eq!(
            Vec::from_iter(lines(&tree).iter().map(Line::to_string)),
            ["1", "├─ 2  (7)", "│  └─ 4", "└─ 3"]
        );
        assert_eq!(places(&tree), [(GAP / 2.0, 0.0), (0.0, GAP), (GAP, GAP), (0.0, 2.0 * GAP)]);
    }
}

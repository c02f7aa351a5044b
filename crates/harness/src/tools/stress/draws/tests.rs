//! The shrinker against generators and bugs that live in memory.

use anyhow::Result;

use super::record::Draw;
use super::shrink::{Oracle, Sample, shrink};
use crate::tools::stress::schedule::size_at;

type Grid = Vec<Vec<u64>>;
/// Takes a way to draw from `low..=high`.
type Generator = fn(&mut dyn FnMut(u64, u64) -> u64) -> Vec<Grid>;

struct Simulation {
    generator: Generator,
    bug: fn(&[Grid]) -> bool,
    last: Vec<Grid>,
    best: Vec<Grid>,
}

impl Oracle for Simulation {
    fn replay(&mut self, offsets: &[u64]) -> Result<Option<Sample>> {
        let mut draws = Vec::new();
        self.last = (self.generator)(&mut |low, high| {
            let offset = offsets.get(draws.len()).map_or(0, |offset| *offset.min(&(high - low)));
            draws.push(Draw { offset, span: high - low, low: low.into() });
            low + offset
        });
        Ok(Some(Sample { draws, input_bytes: cells(&self.last) as u64 }))
    }

    fn still_fails(&mut self) -> Result<bool> {
        let fails = (self.bug)(&self.last);
        if fails {
            self.best = self.last.clone();
        }
        Ok(fails)
    }
}

fn cells(grids: &[Grid]) -> usize {
    grids.iter().flatten().map(Vec::len).sum()
}

/// Shrinks the first few random failures, and expects each to end with this many cells.
#[track_caller]
fn check(generator: Generator, bug: fn(&[Grid]) -> bool, expected_cells: usize) {
    let mut simulation = Simulation { generator, bug, last: Vec::new(), best: Vec::new() };
    let mut shrunk = 0;
    for seed in 0..5000 {
        let mut offsets = Vec::new();
        generator(&mut |low, high| {
            offsets.push(
                xxhash_rust::xxh3::xxh3_64_with_seed(&offsets.len().to_le_bytes(), seed)
                    % (high - low + 1),
            );
            low + offsets[offsets.len() - 1]
        });
        let first = simulation.replay(&offsets).unwrap().unwrap();
        if simulation.still_fails().unwrap() {
            shrink(first, &mut simulation).unwrap();
            assert_eq!(
                cells(&simulation.best),
                expected_cells,
                "seed {seed}: {:?}",
                simulation.best
            );
            shrunk += 1;
            if shrunk == 15 {
                return;
            }
        }
    }
    panic!("the bug showed only {shrunk} times");
}

fn one_grid(draw: &mut dyn FnMut(u64, u64) -> u64) -> Vec<Grid> {
    let (rows, columns, _parameter) = (draw(1, 30), draw(1, 70), draw(0, 1000));
    vec![(0..rows).map(|_| (0..columns).map(|_| draw(0, 1)).collect()).collect()]
}

fn many_grids(draw: &mut dyn FnMut(u64, u64) -> u64) -> Vec<Grid> {
    (0..draw(1, 6)).flat_map(|_| one_grid(draw)).collect()
}

fn has_pattern(grids: &[Grid]) -> bool {
    let pattern = [[1, 0, 1, 1], [0, 1, 0, 0], [1, 1, 0, 1]];
    let is_at = |rows: &[Vec<u64>], left: usize| {
        rows.iter().zip(pattern).all(|(row, wanted)| row[left..].starts_with(&wanted))
    };
    grids
        .iter()
        .any(|grid| grid.windows(3).any(|rows| (0..rows[0].len()).any(|left| is_at(rows, left))))
}

#[test]
fn a_pattern_in_mid_grid_is_cut_out() {
    check(one_grid, has_pattern, 12);
    check(many_grids, has_pattern, 12);
}

#[test]
fn a_bug_that_needs_65_columns_gets_one_row() {
    check(
        one_grid,
        |grids| grids[0].iter().any(|row| row.iter().skip(64).any(|&cell| cell == 1)),
        65,
    );
}

#[test]
fn a_list_keeps_only_the_values_that_matter() {
    let list: Generator = |draw| vec![vec![(0..draw(1, 100)).map(|_| draw(0, 500)).collect()]];
    let has_twins = |grids: &[Grid]| {
        grids[0][0].iter().enumerate().any(|(i, a)| *a > 400 && grids[0][0][..i].contains(a))
    };
    check(list, has_twins, 2);
}

#[test]
fn sizes_reach_both_ends_within_five_inputs() {
    let sizes: Vec<u64> = (0..5).map(|index| size_at(index, 100)).collect();
    assert!(sizes.is_sorted() && sizes[0] == 0 && sizes[4] == 100);
}

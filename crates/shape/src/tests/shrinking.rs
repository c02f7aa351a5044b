use super::*;
use crate::Request;

fn smallest(text: &str, input: &str, shows: impl Fn(&str) -> bool) -> String {
    let shape = shape(text);
    shrink(&shape, shape.read(&lines(input)).unwrap(), &shows).0
}

/// From several large inputs, to at most this many tokens and in few runs.
#[track_caller]
fn assert_shrinks(text: &str, tokens: usize, shows: impl Fn(&str) -> bool) -> Vec<String> {
    let shape = shape(text);
    let inputs = (0..400).map(|seed| shape.generate(&Request::new(seed, 45)).unwrap());
    let shrink = |input| {
        let (smallest, runs) = shrink(&shape, input, &shows);
        let is_small = smallest.split_whitespace().count() <= tokens;
        assert!(is_small && runs < 400, "{runs} runs:\n{smallest}");
        smallest
    };
    let results = Vec::from_iter(
        inputs.filter(|input| input.text.len() > 300 && shows(&input.text)).take(6).map(shrink),
    );
    assert_eq!(results.len(), 6);
    results
}

#[test]
fn arrays_lose_elements_and_their_values_become_plain() {
    let is_unsorted = |text: &str| !numbers(text)[1..].is_sorted();
    assert_eq!(assert_shrinks(ARRAY, 3, is_unsorted), ["2\n2 1\n"; 6]);
    let has_twins = |text: &str| numbers(text)[1..].windows(2).any(|pair| pair[0] == pair[1]);
    assert_eq!(assert_shrinks(ARRAY, 3, has_twins), ["2\n1 1\n"; 6]);
    assert_shrinks(ARRAY, 5, |text| numbers(text)[1..].iter().sum::<i128>() > i32::MAX.into());
}

#[test]
fn one_test_is_taken_out_of_many() {
    assert_shrinks(TESTS, 5, |text| {
        text.lines().skip(2).step_by(2).any(|line| !numbers(line).is_sorted())
    });
}

#[test]
fn grids_lose_rows_and_columns() {
    let has_a_stack = |text: &str| {
        let rows = Vec::from_iter(text.lines().skip(1));
        rows.windows(2)
            .any(|pair| pair[0].chars().zip(pair[1].chars()).any(|cells| cells == ('O', 'O')))
    };
    assert_eq!(assert_shrinks(GRID, 5, has_a_stack), ["2 1 1\nO\nO\n"; 6]);
}

#[test]
fn a_triangle_loses_rows() {
    let has_a_fall = |text: &str| text.lines().any(|line| !numbers(line).is_sorted());
    let triangle = "N / N times: A[i] / 1 <= N <= 500 / 0 <= A <= 99";
    assert_shrinks(triangle, 1 + 10, has_a_fall);
}

#[test]
fn trees_and_graphs_are_contracted_and_renumbered() {
    let has_a_fork = |text: &str| {
        let ends = Vec::from_iter(text.lines().skip(2).flat_map(numbers));
        ends.iter().any(|vertex| ends.iter().filter(|&other| other == vertex).count() > 2)
    };
    assert_shrinks(TREE, 1 + 4 + 6, has_a_fork);
    assert_shrinks(GRAPH, 2 + 9, |text| numbers(text)[1] >= numbers(text)[0]);
}

#[test]
fn queries_keep_pointing_at_their_elements() {
    let covers_a_fall = |text: &str| {
        let lines = Vec::from_iter(text.lines().map(numbers));
        lines[2..].iter().any(|query| {
            query[0] == 2 && lines[1][query[1] as usize - 1] > lines[1][query[2] as usize - 1]
        })
    };
    assert_eq!(assert_shrinks(QUERIES, 7, covers_a_fall), ["2 1\n1 0\n2 1 2\n"; 6]);
}

#[test]
fn a_query_that_must_come_stays() {
    let has_an_update = |text: &str| text.lines().skip(2).any(|line| line.starts_with("1 "));
    let smallest = assert_shrinks(&format!("{QUERIES} / count lines 2 >= 1"), 9, has_an_update);
    assert!(smallest.iter().all(|text| text.contains("\n2 1 1\n")), "{smallest:?}");
}

#[test]
fn words_and_lines_with_no_count_get_short() {
    assert_eq!(
        assert_shrinks(COMMANDS, 3, |text| text
            .lines()
            .any(|line| line.starts_with("pop") && line.contains('z'))),
        ["pop z 0.00\n"; 6]
    );
}

#[test]
fn a_path_is_shortened_and_keeps_its_length() {
    let is_long =
        |text: &str| text.lines().skip(1).map(|line| numbers(line)[2]).sum::<i128>() == 12;
    assert_eq!(smallest(GRAPH, "4 3 / 1 2 3 / 2 3 4 / 3 4 5", is_long), "2 1\n1 2 12\n");
}

#[test]
fn a_lone_number_goes_down_to_the_least_that_fails() {
    let shows = |text: &str| [17, 288].contains(&numbers(text)[0]);
    assert_eq!(smallest("N / 1 <= N <= 10^6", "288", shows), "17\n");
}

#[test]
fn a_target_goes_down_with_the_elements_that_make_it() {
    let shape = "N K / A[N] / 2 <= N <= 9 / 1 <= K <= 99 / 1 <= A <= 9";
    let shows = |text: &str| numbers(text)[2..].iter().sum::<i128>() == numbers(text)[1];
    assert_eq!(numbers(&smallest(shape, "5 41 / 9 8 9 7 8", shows))[0], 2);
}

#[test]
fn a_list_of_parents_keeps_to_its_ranges() {
    let ends_deep = |text: &str| numbers(text)[1..].contains(&3);
    let rooted = "N / P[N] / 1 <= N <= 10^5 / P_1 = 0 / 1 <= P_i < i (2 <= i <= N)";
    assert_eq!(assert_shrinks(rooted, 5, ends_deep), ["4\n0 1 1 3\n"; 6]);
    let unrooted = "N / P[N-1] / 1 <= N <= 10^5 / 1 <= P_i < i (2 <= i <= N)";
    assert_eq!(assert_shrinks(unrooted, 4, ends_deep), ["4\n1 1 3\n"; 6]);
}

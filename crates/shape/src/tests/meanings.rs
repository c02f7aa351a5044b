//! Whatever a shape accepts has its true meaning, and the rest is refused.

use super::*;

const ONE: &str = "N / A[N] / 1 <= N <= 9";
const TWO: &str = "N / A[N] / B[N]";
const TABLE: &str = "N M / N times: A[M]";

#[track_caller]
fn assert_mean(layout: &str, rules: &[&str], valid: &[&str], invalid: &[&str]) {
    rules.iter().for_each(|rule| assert_reads(&format!("{layout} / {rule}"), valid, invalid));
}

/// Each is refused on its last line, with a message that has these words.
#[track_caller]
fn assert_refused(layout: &str, rules: &[(&str, &str)]) {
    for (rule, words) in rules {
        let text = lines(&format!("{layout} / {rule}"));
        let said = Shape::parse(&text).err().map(|mistake| mistake.to_string()).unwrap_or_default();
        let line = format!("line {}, column ", text.lines().count());
        assert!(said.starts_with(&line) && said.contains(words), "{rule}: {said}");
    }
}

#[test]
fn a_range_leaves_out_elements() {
    let later = [
        "A_i < i (2 <= i <= N)",
        "A < i (1 < i <= N)",
        "A_j < j (N >= j >= 2)",
        "A_t < t (for 2 <= t <= N)",
        "A[i] < i (i = 2, 3, ..., N)",
        "A_i < i (i = 2, ..., N-1, N)",
        "A_i < i (i != 1)",
        "A_i < i, 2 <= i <= N",
        "if i > 1: A_i < i",
        "A_{i+1} <= i (1 <= i < N)",
    ];
    assert_mean(ONE, &later, &["3 / 9 1 2", "1 / 9"], &["3 / 0 2 2", "3 / 0 1 3"]);
    assert_mean(ONE, &["A_i = 0 (1 <= i <= N-1)", "A_i in 0 (i < N)"], &["2 / 0 9"], &["2 / 9 0"]);
    for within in ["K <= N", "K-1 < N", "K <= 2 / 3 <= N"] {
        let layout = format!("N K / A[N] / {within}");
        assert_mean(&layout, &["A_i = 0 (1 <= i <= K)"], &["3 2 / 0 0 9"], &["3 2 / 0 9 0"]);
    }
    assert_mean("A[3] / K", &["A_i <= K (2 <= i <= 3)"], &["9 1 2 / 2"], &["1 1 3 / 2"]);
    assert_mean(TWO, &["A_i < B_i (2 <= i <= N)"], &["2 / 5 1 / 0 2"], &["2 / 0 2 / 5 1"]);
    assert_mean("K / A[2]", &["K <= i <= A_i"], &["1 / 1 2"], &["2 / 1 2", "1 / 1 1"]);
}

#[test]
fn a_range_as_long_as_its_array_numbers_it() {
    let parents = ["1 <= P_i < i (2 <= i <= N)", "1 <= P_i <= i (1 <= i <= N-1)"];
    assert_mean("N / P[N-1]", &parents, &["3 / 1 2", "1"], &["3 / 2 1", "3 / 1 3"]);
    assert_mean("N M / P[M] / M = N-1", &parents, &["3 2 / 1 2"], &["3 2 / 2 1"]);
    assert_mean(ONE, &["A_i <= i (0 <= i < N)"], &["2 / 0 1"], &["2 / 1 1"]);
    assert_mean("N M / B[M]", &["B_i < i (N+1 <= i <= N+M)"], &["3 2 / 3 4"], &["3 2 / 4 4"]);
}

#[test]
fn a_position_is_one_element() {
    assert_mean(ONE, &["A_{N-1} = 0", "A[N-1] in 0"], &["3 / 1 0 1", "1 / 1"], &["3 / 0 1 0"]);
    assert_mean(ONE, &["A_1 is even"], &["2 / 2 1"], &["2 / 1 2"]);
    assert_mean(ONE, &["if A_1 = 0: N = 2"], &["3 / 1 0 0", "2 / 0 1"], &["3 / 0 1 1"]);
    assert_mean(ONE, &["A_1 = 0 or A_1 = 5"], &["2 / 5 1"], &["2 / 1 5"]);
    assert_mean(TWO, &["A_N = B_N"], &["2 / 1 2 / 3 2"], &["2 / 1 2 / 1 3"]);
    assert_mean("N i / A[N]", &["0 <= A_i <= 1"], &["2 1 / 0 1"], &["2 1 / 0 2"]);
}

#[test]
fn two_subscripts_are_a_row_and_a_column() {
    assert_mean(TABLE, &["A_{1,2} = 0"], &["2 2 / 1 0 / 1 1"], &["2 2 / 0 1 / 0 0"]);
    assert_mean(TABLE, &["A[i][i] = 0"], &["2 2 / 0 1 / 1 0"], &["2 2 / 0 0 / 0 1"]);
    assert_mean(TABLE, &["A_{i,j} = 0 (i < j)"], &["2 2 / 1 0 / 1 1"], &["2 2 / 0 1 / 0 0"]);
    let by_row =
        ["A_{i,j} <= i", "A_ij <= i (1 <= i <= N) (1 <= j <= M)", "A_i <= i (1 <= i <= N)"];
    assert_mean(TABLE, &by_row, &["2 2 / 1 1 / 2 2"], &["2 2 / 1 2 / 1 2"]);
    assert_mean(
        "2 times: K A[K]",
        &["A_{i,j} <= K_i", "A_i <= K_i"],
        &["1 1 / 2 2 2"],
        &["1 2 / 1 1"],
    );
    assert_mean("2 times: S", &["S_{i,j} in \".#\""], &[".# / ##"], &[".# / #x"]);
    assert_mean(TABLE, &["A is symmetric"], &["1 1 / 5"], &["1 2 / 5 5", "2 1 / 5 / 5"]);
}

#[test]
fn elements_are_compared_for_their_order() {
    let distinct =
        ["A_i != A_j", "A_i != A_j (i != j)", "A_i ≠ A_j (1 ≤ i < j ≤ N)", "if i != j: A_i != A_j"];
    assert_mean(ONE, &distinct, &["3 / 2 3 1"], &["3 / 1 2 1"]);
    let rising = [
        "A_i < A_{i+1} (1 <= i < N)",
        "A_{i-1} < A_i (2 <= i <= N)",
        "A_i < A_{i+1} (0 <= i < N-1)",
        "A_i < A_j (1 <= i < j <= N)",
        "A_i > A_j (j < i)",
        "A_N > ... > A_2 > A_1",
        "A_0 < A_1 < ... < A_{N-1}",
        "A is strictly sorted",
    ];
    assert_mean(ONE, &rising, &["3 / 1 2 3"], &["3 / 2 2 3", "3 / 1 2 2", "3 / 3 2 1"]);
    assert_mean(ONE, &["0 = A_1 < ... < A_N = 9"], &["3 / 0 5 9"], &["3 / 1 5 9", "3 / 0 5 8"]);
    assert_mean(ONE, &["1 <= A_1, A_2, ..., A_N <= 3"], &["3 / 3 1 2"], &["4 / 1 1 4 1"]);
    assert_mean("2 times: S / S is a word", &["|S_i| < |S_{i+1}|"], &["b / aa"], &["a / b"]);
    assert_mean(ONE, &["A is non increasing"], &["3 / 2 2 1"], &["2 / 1 2"]);
    assert_mean("2 times: S / S is a word", &["S_i != S_j (i != j)"], &["a / b"], &["a / a"]);
}

#[test]
fn tuples_and_single_values_differ() {
    assert_mean("a b c", &["(a, b) != (c, 1)"], &["2 2 2", "3 1 2"], &["2 1 2"]);
    assert_mean("a b c", &["a, b, c are distinct"], &["1 3 2"], &["1 2 1", "1 1 2", "2 1 1"]);
    let (rows, rule) = ("2 times: S x / S is a word", "if i != j: (S_i, x_i) != (S_j, x_j)");
    assert_mean(rows, &[rule], &["a 1 / b 1", "a 1 / a 2"], &["a 1 / a 1"]);
    assert_refused(
        "N / N times: u v / A[N]",
        &[
            ("(u, v) < (1, 2)", "two tuples"),
            ("(u, v) != (1, 2, 3)", "two tuples"),
            ("{u_i, v_i} != {u_j, v_j}", "is missing"),
            ("(u_i, v_i) != (v_j, u_j)", "two indices"),
            ("(u_i, v_i) != (u_j, v_j) (2 <= i < j <= N)", "all the elements"),
            ("(u_i, A_i) != (u_j, A_j)", "repeat together"),
        ],
    );
}

#[test]
fn an_order_is_of_each_row() {
    let rising = [
        "1 <= A_{i,1} < A_{i,2} < ... < A_{i,K_i}",
        "1 <= A_{i,j} < A_{i,j+1} (1 <= i <= N, 1 <= j < K_i)",
        "1 <= A_{i,1}, ..., A_{i,K} / A[i][j] < A[i][k] (j < k)",
    ];
    let invalid = ["2 / 1 5 / 2 2 2", "2 / 1 0 / 2 1 2"];
    assert_mean("N / N times: K A[K]", &rising, &["2 / 1 5 / 2 1 2"], &invalid);
    assert_refused(
        TABLE,
        &[
            ("A_{i,1} < ... < A_{i,M} (2 <= i <= N)", "every element"),
            ("A_{i,j} < A_{i+1,j}", "their order"),
            ("A_{i,j} != A_{i,i}", "their order"),
        ],
    );
}

#[test]
fn a_row_may_be_as_long_as_its_index_says() {
    let (lower, upper) = ("N / N times: A[i]", "N / N-1 times: A[N-i]");
    let rules = ["A_{i,j} <= j", "A_{i,j} <= j (1 <= j <= i <= N)", "A_{i,j} <= j+1 (0 <= j < i)"];
    assert_mean(lower, &rules, &["2 / 1 / 1 2"], &["2 / 1 / 2 2", "2 / 1 / 1", "2 / 1 1 / 1 1"]);
    let rules = ["A_{i,j} = j (1 <= i < j <= N)", "A_{i,j} = j (1 <= i < N, i+1 <= j <= N)"];
    assert_mean(upper, &rules, &["3 / 2 3 / 3", "1"], &["3 / 1 3 / 3", "3 / 2 3 / 2"]);
    let partial =
        ["(i < j)", "(i != j)", "(1 <= j <= N)"].map(|own| format!("A_{{i,j}} > 0 {own}"));
    assert_refused(upper, &partial.each_ref().map(|rule| (rule.as_str(), "whole rows")));
    assert_refused(lower, &[("all A are a permutation", "a stated count")]);
    assert_refused("N", &[("A[i]", "not in the layout")]);
}

#[test]
fn the_lines_of_a_choice_are_counted_in_each_test() {
    let layout = "2 times: /   2 times: 1 x or 2 or \"pop\"";
    let (valid, invalid) = (["2 / pop / 1 2 / 2"], ["2 / 2 / 1 2 / pop"]);
    assert_mean(layout, &["count lines 2 >= 1", "count lines 2 = 1"], &valid, &invalid);
    assert_mean(layout, &["count lines \"pop\" <= count lines 2"], &valid, &invalid);
    assert_refused(
        layout,
        &[("count lines 3 = 1", "must start"), ("count lines = 1", "give what")],
    );
}

#[test]
fn a_word_is_spelled_as_a_whole() {
    let rules = ["S matches \"^[0-9]+$\"", "S in \"0-9\" / S is an integer"];
    assert_mean("S", &rules, &["12"], &["1a"]);
    assert_refused(
        "N / N times: S / S is a word",
        &[
            ("S_{i,j} in \".\" (j = 1)", "all of a word's letters"),
            ("S_{i,i} in \".\"", "all of a word's letters"),
            ("count \"#\" in S_{i,1} = 1", "all of a word's letters"),
            ("border of S_{i,j} is \"#\" (j = 1)", "all of a word's letters"),
            ("S matches \"$[0-9]\"", "amid a word"),
            ("S matches \"[0-9]^[0-9]\"", "amid a word"),
            ("S matches \"[a-z]+\" / S is an integer", "a word"),
        ],
    );
}

#[test]
fn an_overflow_decides_nothing() {
    let large = "a b c / 1 <= a, b, c <= 10^18";
    let vast = ["1000000000000000000"; 3].join(" ");
    assert_mean(large, &["a*b*c <= 10^18", "a^b - 1 <= 99"], &["2 3 4"], &[&vast]);
    let inexact = ["a*b*c % 2 = 1", "a*b*c = b^3", "a^b - b^a = 0", "a*b*c/2 >= c"];
    assert_refused(large, &inexact.map(|rule| (rule, "exactly")));
    assert_refused("p / 2 <= p <= 10^20", &[("p is prime", "exactly")]);
}

#[test]
fn reals_keep_their_scale() {
    let real = "x / 0.0 <= x <= 9.0";
    assert_mean(real, &["x^3 <= 8"], &["2"], &["2.1"]);
    assert_mean(real, &["x is a multiple of 2"], &["4.0"], &["0.4"]);
    assert_mean(real, &["x is an integer"], &["3.0"], &["3.5"]);
    assert_mean("A[2] / 0.0 <= A <= 9.0", &["count 1 in A = 1"], &["1 0.1"], &["2 0.1"]);
    assert_refused(
        real,
        &[
            ("x is even", "a real"),
            ("x <= 1/2", "rounds"),
            ("x <= 2^0.5", "exponent"),
            ("x >= 2^-1", "exponent"),
        ],
    );
}

#[test]
fn a_list_of_words_that_are_all_short_is_no_alphabet() {
    let layout = "c[2] / S / c, S in \"a-z\" / S in c";
    assert_mean(layout, &["|c| = 1"], &["a b / ab"], &["a b / ac"]);
    assert_mean(layout, &["|c| <= 5"], &["a b / b"], &["a b / ab"]);
}

#[test]
fn a_class_of_all_but_some_letters_has_those_past_ascii() {
    assert_mean("S", &["S matches \"[^a ]{2}\""], &["가나", "bc"], &["가a"]);
}

#[test]
fn an_index_without_one_meaning_is_refused() {
    assert_refused(
        ONE,
        &[
            ("A_0 = 1", "count from 1"),
            ("if i = 0: A_i = 1", "counts from 1"),
            ("A_i = 1 (0 <= i <= N)", "count from 1"),
            ("A_{N+1} = 1", "past the last"),
            ("A_i = 1 (3 <= i <= N+1)", "past the last"),
            ("A_10 = 1", "no input has"),
            ("A_i = 1 (3 <= i <= 2)", "empty"),
            ("A_{i-1} = 1", "add its range"),
            ("A_{2i} = 1", "a subscript is"),
            ("A_{A_i} = 1", "a subscript is"),
            ("A_n = 1", "did you mean `N`"),
            ("A_{i,j} = 1", "more subscripts"),
            ("N_1 = 1", "more subscripts"),
            ("A_j = 1 (2 <= i <= N)", "index of no name"),
            ("A_i = 1 (1 <= i < j <= N)", "index of no name"),
            ("A_i = 1 (i = 1, 3, ..., N)", "write this range"),
            ("A_i = 1 (i = 1, ..., 2, 5)", "write this range"),
            ("A_i < A_i+1", "same value twice"),
            ("|A_i - A_i+1| >= 1", "same value twice"),
            ("A_i = 1 (N > 2)", "only the range"),
            ("A_i + A_j <= 9", "one position"),
            ("A_i = 0 (0 <= i < N) / A_1 = 0", "another number"),
            ("A_i != A_j (2 <= i < j <= N)", "all the elements"),
            ("A_2 < ... < A_N", "all the elements"),
            ("1 <= A_1, A_3, ..., A_N", "all the elements"),
            ("A_1 < A_2 <= ... <= A_N", "their order"),
            ("A_i < A_j", "their order"),
            ("A_i != A_j or N = 2", "beside `if`"),
            ("A_1 is distinct", "every element"),
            ("sum A_1 <= 5", "every element"),
            ("sum A_i <= 5 (2 <= i <= N)", "every element"),
        ],
    );
    assert_refused(
        TWO,
        &[
            ("A_i + B_j <= 9", "two indices"),
            ("A_i != B_j (i < j)", "two indices"),
            ("A_i != B_j (2 <= j <= N)", "all the elements"),
            ("A_0 = B_1", "count from 1"),
            ("A is a tree", "vertices are not known"),
            ("1 <= A, B <= N / A, B is a tree", "name both"),
            ("count distinct N = 1", "a name that repeats"),
            ("sum A per test = 1", "within each test"),
            ("B_i <= A_1 < ... < A_N", "one value"),
            ("all A, B are distinct", "each name"),
        ],
    );
    assert_refused("N / A[N] / K", &[("A_1 + A_2 <= K", "come before them")]);
    assert_refused("N k / A[N]", &[("A_k = 1", "rename")]);
    assert_refused("N / A[N] / N times: i x", &[("x <= A_i", "rename")]);
    assert_refused(
        "N M / M times: u v / N-1 <= M",
        &[
            ("1 <= u_i, v_i <= N (1 <= i <= N)", "does not count"),
            ("1 <= N <= M, u <= v", "two lines"),
        ],
    );
    assert_refused("N K / A[N] / 0 <= K < N", &[("A_K = 1", "may be 0")]);
    assert_refused(
        "N / P[N-1]",
        &[("P_N = 1", "past the last"), ("P_i < i (i >= 2)", "both its ends")],
    );
    assert_refused("2 times: K", &[("A[K_1]", "remove the subscript")]);
    assert_refused(
        TABLE,
        &[
            ("A_{i,j} is distinct", "each row"),
            ("count 1 in A_i = 1", "whole grid"),
            ("sum A_i = 1 (1 <= i <= N)", "all the rows"),
            ("sum A_{i,j} = 1 (1 <= i <= N)", "all the rows"),
        ],
    );
    assert_refused("S T / S, T is a word", &[("S_i != T_i", "more subscripts")]);
}

#[test]
fn what_would_never_be_checked_or_has_two_readings_is_refused() {
    assert_refused(
        "a b c d",
        &[
            ("a <= b, c <= d", "two lines"),
            ("1 <= a <= b, c != 0", "two lines"),
            ("a = 1, b = 1 or b = 2", "one side"),
            ("not (a = 1)", "only the range"),
            ("a in 100,200", "put a space"),
            ("a in 1-9", "range of numbers"),
            ("a in b", "a list"),
        ],
    );
    assert_refused(
        ONE,
        &[
            ("2 * A <= sum A", "as often as"),
            ("sum A % 2 = 0", "parentheses"),
            ("count (N) in A = 1", "give a number"),
            ("A is pairwise prime", "no property"),
            ("A is non prime", "no property"),
        ],
    );
    assert_refused(
        "2 times: 1 x or 2 y",
        &[("x <= y", "only one comes"), ("sum x*y = 1", "only one comes")],
    );
    assert_refused("2 times: 1 x or 2 / B[2]", &[("x <= B", "in step")]);
    assert_refused("2 times: u v", &[("u, v are distinct", "a != b")]);
    assert_refused("2 times: K A[K]", &[("all A are distinct", "for a table")]);
    assert_refused(
        "2 times: S / K / S in \"ab#\"",
        &[
            ("count \"a\" in S <= K", "in step"),
            ("|S_i| < |S_j| (i < j)", "their order"),
            ("S is even", "a word"),
            ("S in 1, 2", "in quotes"),
            ("border of S is \"##\"", "one cell"),
        ],
    );
}

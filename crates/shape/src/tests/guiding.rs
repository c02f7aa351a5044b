//! What a guided search asks of a shape: mutations, structures and packs.

use std::collections::HashSet;

use crate::{Attack, Dictionary, Input, Mutation, Request, Shape, Structure};

const SHAPES: [&str; 6] = [
    "N K\nA[N]\n1 <= K <= N <= 2000\n-10^18 <= A <= 10^18",
    "N\nP[N]\n1 <= N <= 500\nP is a permutation",
    "N M\nM times: u v w\n2 <= N <= 300\nN - 1 <= M <= 2000\n1 <= u, v <= N\nu v is simple\nu v is connected\n1 <= w <= 9",
    "N\nS\nT\n1 <= N <= 3000\n|S| = N\n1 <= |T| <= N\nS, T in \"a-z\"",
    "T\nT times:\n  N\n  A[N]\n1 <= T <= 50\n1 <= N <= 100\nsum N <= 100\n0 <= A <= 1",
    "x\n0.000 <= x <= 1.000",
];

fn numbers(input: &Input) -> Vec<i128> {
    input.text.split_whitespace().flat_map(str::parse).collect()
}

#[test]
fn every_mutation_and_structure_is_valid() {
    let dictionary =
        Dictionary { numbers: vec![0, 77, i128::MAX], words: vec!["abc".into(), "É".into()] };
    for shape in SHAPES.map(|text| Shape::parse(text).unwrap()) {
        let (mut input, mut made) = (shape.generate(&Request::new(1, 10)).unwrap(), HashSet::new());
        for seed in 0..150 {
            let mutation = [Mutation::Any, Mutation::Constants, Mutation::Plant][seed as usize % 3];
            let mutated = shape.mutate(&input, mutation, &dictionary, &Request::new(seed, 5));
            let structured = shape
                .generate_at(&shape.structured(&Structure::random(seed), 300.0).unwrap(), seed);
            let moved =
                shape.axis(&input, seed).and_then(|axis| shape.moved(&input, &axis, axis.far));
            for new in [&mutated, &structured, &moved].into_iter().flatten() {
                assert!(shape.check(&new.text).is_ok(), "{shape}\n{}", new.text);
                made.insert(new.text.clone());
            }
            input = mutated.filter(|new| new.text.len() < 500).unwrap_or(input);
        }
        assert!(made.len() > 50, "{shape}");
    }
}

#[test]
fn large_graphs_come_between_empty_and_complete() {
    let shape = Shape::parse(
        "N M\nM times: u v\n1 <= N <= 60\n0 <= M <= N*(N-1)/2\n1 <= u, v <= N\nu v is simple",
    )
    .unwrap();
    let graph = |seed| shape.generate_at(&shape.structured(&Structure::random(seed), 1e6)?, seed);
    let graphs = Vec::from_iter((0..60).filter_map(graph).map(|input| numbers(&input)));
    let is_partly_dense = |graph: &&Vec<i128>| graph[0] == 60 && (400..1400).contains(&graph[1]);
    let is_bipartite =
        |graph: &&Vec<i128>| graph[2..].chunks(2).all(|edge| (edge[0] + edge[1]) % 2 == 1);
    assert!(graphs.iter().filter(is_partly_dense).count() > 5);
    assert!(graphs.iter().any(|graph| graph[1] > 100 && is_bipartite(&graph)));
}

#[test]
fn an_attack_is_made_only_where_the_limits_allow_it() {
    let attacked = |text: &str, attack| {
        let shape = Shape::parse(text).unwrap();
        shape.generate_at(&shape.structured(&Structure::attacking(attack, 1), 1e6)?, 1)
    };
    let word = attacked("S\n1 <= |S| <= 2048\nS in \"a-z\"", Attack::PolynomialHash).unwrap().text;
    let hash = |half: &str| {
        half.bytes().fold(0u64, |hash, letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
    };
    assert!(word[..1024] != word[1024..2048] && hash(&word[..1024]) == hash(&word[1024..2048]));
    let array = |most: &str| format!("N\nA[N]\n1 <= N <= 100000\n1 <= A <= {most}");
    let keys = numbers(&attacked(&array("10^9"), Attack::UnorderedMap(85_229)).unwrap());
    assert!(keys.iter().filter(|key| *key % 85_229 == 0).count() > 50_000);
    assert!(attacked(&array("1000"), Attack::UnorderedMap(85_229)).is_none());
}

#[test]
fn a_pack_holds_the_tests_of_its_inputs_in_order() {
    let shape = Shape::parse("T\nT times: a\n1 <= T <= 3\n1 <= a <= 9").unwrap();
    let inputs = ["1\n1\n", "2\n2\n3\n", "1\n4\n"].map(|text| shape.read(text).unwrap());
    let packs =
        shape.packs(&inputs.each_ref(), 100).into_iter().map(|(pack, tests)| (pack.text, tests));
    assert_eq!(Vec::from_iter(packs), [("3\n1\n2\n3\n".into(), 3), ("1\n4\n".into(), 1)]);
}

#[test]
fn a_pattern_gives_way_to_a_bound_that_another_value_sets() {
    let shape = Shape::parse("N M\nN times: A B\n1 <= N <= 900\n2 <= M <= 200000\n1 <= A < B <= M")
        .unwrap();
    for attack in [Attack::UnorderedMap(107_897), Attack::PythonDict] {
        let edge = shape.structured(&Structure::attacking(attack, 0), 2000.0);
        let input = edge.and_then(|edge| shape.generate_at(&edge, 1));
        assert!(input.is_none_or(|input| shape.check(&input.text).is_ok()));
    }
}

//! Leaving out the parts of a library whose names nothing mentions.
//!
//! Going by names alone keeps too much at times and never too little, bar tricks with macros,
//! which compiling the bundle then shows.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::programs::rust_syntax::{self as syntax, Item};

/// `users` is all the code that may use the library.
pub fn prune(library: &str, users: &str) -> Result<String> {
    let mentioned: HashSet<String> = names(syntax::lex(users)?).collect();
    let mut text = without_unused_modules(library, mentioned.clone())?;
    loop {
        let shorter = without_unused_functions(&text, &mentioned)?;
        if shorter.len() == text.len() {
            return Ok(text);
        }
        text = shorter;
    }
}

fn without_unused_modules(library: &str, mut mentioned: HashSet<String>) -> Result<String> {
    let mut undecided = syntax::items(syntax::lex(library)?, 0);
    let (mut modules, mut pending) =
        (HashSet::new(), Vec::from_iter(undecided.iter().flat_map(Item::children)));
    modules.extend(undecided.iter().filter(|item| item.keyword() == "mod").map(Item::name));
    while let Some(item) = pending.pop() {
        if item.keyword() == "mod" {
            modules.insert(item.name());
            pending.extend(item.children());
        }
    }
    // A module, and the lines that re-export from it, stay or go together.
    let owners = |item: &Item| match item.keyword().as_str() {
        "mod" => vec![item.name()],
        "use" if item.is_public => {
            let words = Vec::from_iter(
                syntax::words(item.tokens.clone())
                    .into_iter()
                    .map(|(word, _)| word)
                    .filter(|word| word != ":"),
            );
            let is_last_of_its_path = |at: &usize| {
                modules.contains(&words[*at])
                    && words.get(at + 1).is_none_or(|next| !modules.contains(next))
            };
            (0..words.len()).filter(is_last_of_its_path).map(|at| words[at].clone()).collect()
        }
        _ => Vec::new(),
    };
    let mut needed = HashSet::new();
    loop {
        let wanted = undecided
            .iter()
            .filter(|item| offers(item).iter().any(|name| mentioned.contains(name)));
        needed.extend(wanted.flat_map(owners).collect::<Vec<_>>());
        let is_kept = |item: &Item| {
            owners(item).is_empty() || owners(item).iter().any(|owner| needed.contains(owner))
        };
        let (kept, rest): (Vec<Item>, _) = undecided.into_iter().partition(is_kept);
        undecided = rest;
        if kept.is_empty() {
            return Ok(syntax::apply(
                library,
                undecided.into_iter().map(|item| (item.range, String::new())).collect(),
            ));
        }
        for item in kept {
            match item.keyword().as_str() {
                "mod" => undecided.extend(item.children()),
                _ => mentioned.extend(names(item.tokens)),
            }
        }
    }
}

/// The names by which a module, or a re-export, can be reached.
fn offers(item: &Item) -> Vec<String> {
    if item.keyword() == "use" {
        let words: Vec<String> = names(item.tokens.clone()).collect();
        return words
            .windows(2)
            .filter(|pair| pair[0] == "as")
            .map(|pair| pair[1].clone())
            .collect();
    }
    let mut offered = vec![item.name()];
    for child in item.children() {
        match child.keyword().as_str() {
            "trait" | "mod" => offered.extend(offers(&child)),
            "impl" => offered.extend(changed_type(&child)),
            "use" => {}
            _ if child.is_public
                || child.keyword() == "macro_rules"
                || item.keyword() == "trait" =>
            {
                offered.push(child.name())
            }
            _ => {}
        }
    }
    offered
}

/// The type of an `impl` without which a program could still compile, and do something else: one
/// of `Drop`, or one whose methods hide those of a trait.
fn changed_type(item: &Item) -> Option<String> {
    let (mut outer, mut depth, mut previous) = (Vec::new(), 0, String::new());
    for word in item.tokens[..item.tokens.len() - 1].iter().map(ToString::to_string) {
        match &*word {
            "where" => break,
            "<" => depth += 1,
            ">" if previous != "-" => depth -= 1,
            _ if depth == 0 => outer.push(word.clone()),
            _ => {}
        }
        previous = word;
    }
    let of_trait = outer.windows(2).find(|pair| pair[1] == "for").map(|pair| &pair[0]);
    outer.last().filter(|_| of_trait.is_none_or(|name| name == "Drop")).cloned()
}

/// Drops inherent methods and private functions that are named only where they are defined.
fn without_unused_functions(library: &str, mentioned: &HashSet<String>) -> Result<String> {
    let tokens = syntax::lex(library)?;
    let mut counts: HashMap<String, usize> = HashMap::new();
    names(tokens.clone()).for_each(|name| *counts.entry(name).or_default() += 1);
    let mut edits = Vec::new();
    let mut pending = syntax::items(tokens, 0);
    while let Some(item) = pending.pop() {
        let is_inherent = || {
            !item
                .tokens
                .iter()
                .any(|token| matches!(token, proc_macro2::TokenTree::Ident(word) if word == "for"))
        };
        match item.keyword().as_str() {
            "mod" => pending.extend(item.children()),
            "impl" if is_inherent() => pending.extend(item.children()),
            "fn" if counts[&item.name()] == 1 && !mentioned.contains(&item.name()) => {
                edits.push((item.range, String::new()))
            }
            _ => {}
        }
    }
    Ok(syntax::apply(library, edits))
}

fn names(tokens: impl IntoIterator<Item = proc_macro2::TokenTree>) -> impl Iterator<Item = String> {
    syntax::words(tokens).into_iter().map(|(word, _)| word.replace("r#", ""))
}

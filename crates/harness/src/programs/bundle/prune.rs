//! Leaving out the parts of a library whose names nothing mentions.
//!
//! Going by names alone keeps too much at times and never too little, bar tricks with macros,
//! which compiling the bundle then shows.

use super::syntax::{self, Item};
use anyhow::Result;
use std::collections::{HashMap, HashSet};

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
    let items = syntax::items(syntax::lex(library)?, 0);
    let modules: Vec<String> =
        items.iter().filter(|item| item.keyword() == "mod").map(Item::name).collect();
    // A module, and the lines that re-export from it, stay or go together.
    let owner = |item: &Item| match item.keyword().as_str() {
        "mod" => Some(item.name()),
        "use" if item.is_public => names(item.tokens.clone()).find(|name| modules.contains(name)),
        _ => None,
    };
    let mut unused: Vec<&Item> = items.iter().collect();
    loop {
        let needed: Vec<_> = unused
            .iter()
            .filter(|item| offers(item).iter().any(|name| mentioned.contains(name)))
            .map(|item| owner(item))
            .collect();
        let (kept, rest): (Vec<&Item>, _) = unused
            .into_iter()
            .partition(|item| owner(item).is_none() || needed.contains(&owner(item)));
        unused = rest;
        if kept.is_empty() {
            return Ok(syntax::apply(
                library,
                unused.iter().map(|item| (item.range.clone(), String::new())).collect(),
            ));
        }
        mentioned.extend(kept.iter().flat_map(|item| names(item.tokens.clone())));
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
            "use" | "impl" => {}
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
    syntax::words(tokens).into_iter().map(|(word, _)| word)
}

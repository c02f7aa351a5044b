//! Making one Rust file of a solution, its modules and the libraries that it uses by path.

use std::path::Path;

use anyhow::{Result, bail};

use super::paths::{ROOT, exported_macros, relocate, unique};
use super::{editions, flatten, prune};
use crate::programs::builder::Builder;
use crate::programs::cargo::queries;
use crate::programs::crates::Crate;
use crate::programs::projects::{self, Dependency};
use crate::programs::rust_paths::uses_crate;
use crate::programs::rust_syntax as syntax;
use crate::sys::files;

/// What goes into a bundle.
pub struct Parts {
    /// The solution, and then its libraries.
    parts: Vec<Part>,
    /// Those that are left to the judge.
    provided: Vec<Dependency>,
}

struct Part {
    /// `None` for the solution.
    library: Option<String>,
    /// `None` for a solution that rustc builds alone.
    origin: Option<Crate>,
    text: String,
}

impl Parts {
    /// As if `text` were what the file holds.
    pub fn of(builder: &Builder, source: &Path, text: &str) -> Result<Parts> {
        let origin =
            projects::binary(builder, source)?.map(|binary| binary.as_crate()).transpose()?;
        let built_in = origin.as_ref().map(|origin| origin.built_in.clone());
        let solution = with_features(builder, origin.as_ref(), flatten::flatten(source, text)?)?;
        let items = syntax::items(syntax::lex(&solution)?, 0);
        let is_own_module =
            |name: &str| items.iter().any(|item| item.keyword() == "mod" && item.name() == name);

        let (mut users, mut provided) = (solution.clone(), Vec::new());
        let mut parts = vec![Part { library: None, origin, text: solution }];
        for dependency in projects::all_dependencies(builder, source)? {
            let name = &dependency.name;
            if is_own_module(name) || !uses_crate(&users, name)? {
                continue;
            } else if dependency.is_provided(builder.config) {
                provided.push(dependency);
                continue;
            }
            let Some(root) = &dependency.root else {
                bail!("{} {}", files::shown(source), not_provided(&dependency, &provided));
            };
            let origin = dependency.as_crate(built_in.as_deref())?;
            let whole = flatten::library(root)?;
            let text = prune::prune(&with_features(builder, origin.as_ref(), whole)?, &users)?;
            users += &format!("\nmod {name} {{\n{text}\n}}");
            parts.push(Part { library: Some(name.clone()), origin, text });
        }
        Ok(Parts { parts, provided })
    }

    /// The solution comes first and keeps its line numbers, as far as its own modules allow.
    pub fn join(&self) -> Result<String> {
        let libraries =
            Vec::from_iter(self.parts.iter().filter_map(|part| part.library.as_deref()));
        let mut macros = Vec::new();
        for (&library, part) in libraries.iter().zip(&self.parts[1..]) {
            macros.extend(exported_macros(&part.text)?.into_iter().map(|name| (library, name)));
        }
        let mut bundled = String::new();
        for Part { library, origin, text } in &self.parts {
            let inside = library.as_deref();
            let mut text = relocate(text, inside, &libraries, &macros)?;
            for (library, name) in macros.iter().filter(|(library, _)| Some(*library) == inside) {
                text += &format!("\npub use {ROOT}{} as {name};", unique(library, name));
            }
            if self.edition() >= Some(2024) && origin.as_ref().is_some_and(|it| it.edition < 2024) {
                text = editions::respell_for_2024(&text)?;
            }
            bundled += &match inside {
                Some(name) => format!(
                    "\n#[allow(dead_code, unused_imports, unused_macros)]\nmod {name} {}\n",
                    syntax::block(&text)?
                ),
                None => text.trim_end().to_string() + "\n",
            };
        }
        Ok(bundled)
    }

    /// Refuses a part that the bundle's edition would change.
    pub fn check_editions(&self, builder: &Builder) -> Result<()> {
        let Some(edition) = self.edition() else { return Ok(()) };
        for Part { origin, text, .. } in &self.parts {
            if let Some(older) = origin.as_ref().filter(|origin| origin.edition < edition) {
                editions::check_meaning_stays(builder, older, text, edition)?;
                builder.events.note(format!(
                    "`{}` is of edition {}, and the bundle is of {edition}; submit it as that",
                    older.package, older.edition
                ));
            }
        }
        Ok(())
    }

    /// For a file beside it that has the name of the source. `None` if rustc alone will do.
    pub fn manifest(&self, source: &Path) -> Option<String> {
        Some(projects::manifest_of(files::name(source).as_ref(), self.edition()?, &self.provided))
    }

    /// `None` if the solution has none of its own.
    fn edition(&self) -> Option<u16> {
        self.parts[0].origin.as_ref()?;
        let origins = self.parts.iter().filter_map(|part| part.origin.as_ref());
        origins.map(|origin| origin.edition.max(projects::OLDEST_EDITION)).max()
    }
}

fn not_provided(dependency: &Dependency, provided: &[Dependency]) -> String {
    let Dependency { name, package, .. } = dependency;
    if dependency.is_renamed() {
        return format!(
            "calls the crate `{package}` `{name}`, which a judge does not; use its own name"
        );
    }
    let all = Vec::from_iter(provided.iter().chain([dependency]).map(|used| &used.package));
    format!(
        "uses the crate `{package}`, which is not given by path; if the judge has it, list all that you use in .judge/config.toml:\nprovided_crates = {all:?}"
    )
}

/// A bundle is built with no features, so the test for each that is on becomes one that always holds.
fn with_features(builder: &Builder, origin: Option<&Crate>, text: String) -> Result<String> {
    let words = syntax::words(syntax::lex(&text)?);
    // A macro may have a `feature = ".."` of its own.
    let conditions = words.windows(3).filter(|call| call[0].0.starts_with("cfg"));
    let conditions =
        Vec::from_iter(conditions.map(|call| &call[1 + usize::from(call[1].0 == "!")].1));
    let tests = Vec::from_iter(words.windows(3).filter(|test| {
        (&*test[0].0, &*test[1].0) == ("feature", "=")
            && conditions.iter().any(|condition| condition.contains(&test[0].1.start))
    }));
    let Some(origin) = origin.filter(|_| !tests.is_empty()) else { return Ok(text) };
    let enabled = queries::enabled_features(builder, origin)?;
    let true_tests = tests.iter().filter(|test| enabled.contains(&test[2].0.replace('"', "")));
    let edits = true_tests.map(|test| (test[0].1.start..test[2].1.end, "all()".into()));
    Ok(syntax::apply(&text, edits.collect()))
}

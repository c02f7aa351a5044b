//! One source file as the compiler should see it, which is not always as it was saved.

use super::java;
use super::languages::Language;
use crate::cases::text;
use crate::session::Session;
use crate::{bundle, files, process};
use anyhow::Result;
use std::path::{Path, PathBuf};

pub struct Source {
    original: PathBuf,
    /// A file name and text to use in its place, if it will not do as it is.
    pub substitute: Option<(String, String)>,
    pub main_class: Option<String>,
}

impl Source {
    pub fn read(session: &Session, path: &Path) -> Result<Source> {
        let (mut name, mut text, mut main_class) = (files::name(path), text::read(path)?, None);
        if files::extension(path) == "java" {
            let outline = java::outline(&text);
            name = outline.public_class.map_or(name, |class| format!("{class}.java"));
            main_class = outline.main_class;
        }
        if let Some(workspace) =
            session.workspace.as_ref().filter(|_| files::extension(path) == "rs")
        {
            text = bundle::with_kit_if_used(workspace, path).unwrap_or(text);
        }
        let is_changed = name != files::name(path) || text.as_bytes() != files::read(path)?;
        Ok(Source {
            original: path.into(),
            substitute: is_changed.then_some((name, text)),
            main_class,
        })
    }

    pub fn path(&self, out: &Path) -> PathBuf {
        self.substitute
            .as_ref()
            .map_or(self.original.clone(), |(name, _)| out.join("source").join(name))
    }

    /// Writes the substitutes, among links to the modules that lay beside the originals.
    pub fn stage(sources: &[Source], language: &Language, out: &Path) -> Result<()> {
        for source in sources {
            if let Some((_, text)) = &source.substitute {
                files::create(&source.path(out), text.as_bytes())?;
            }
        }
        for source in sources.iter().filter(|source| source.substitute.is_some()) {
            for sibling in files::children(files::parent(&source.original))?
                .iter()
                .filter(|path| path.is_dir() || language.owns(path))
            {
                // A substitute that has the name already is the one to keep.
                let _ = process::symlink(
                    sibling,
                    source.path(out).with_file_name(files::name(sibling)),
                );
            }
        }
        Ok(())
    }

    /// The one named `main`, or else the only one that no other mentions.
    pub fn entry(sources: &[Source]) -> Option<&Source> {
        let stem = |source: &Source| files::stem(&source.original);
        let mentions = |other: &Source, name: &str| {
            text::read(&other.original).is_ok_and(|text| {
                text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
            })
        };
        let is_unmentioned = |source: &&Source| {
            stem(source) != "__init__"
                && sources.iter().all(|other| {
                    other.original == source.original || !mentions(other, &stem(source))
                })
        };
        let named = sources
            .iter()
            .find(|source| matches!(&*stem(source).to_lowercase(), "__main__" | "main"));
        named.or_else(|| match sources.iter().filter(is_unmentioned).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        })
    }
}

//! One source file as the compiler should see it, which is not always as it was saved.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::languages::Language;
use super::{Builder, java};
use crate::programs::bundle;
use crate::sys::{files, process, text};

/// The folder of a build that holds the substitutes.
pub const STAGED: &str = "source";

#[derive(Clone, PartialEq)]
pub struct Source {
    pub original: PathBuf,
    /// A file name and contents to use in its place, if it will not do as it is.
    pub substitute: Option<(String, Vec<u8>)>,
    pub main_class: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// As far as any compiler could take it.
    AsSaved,
    /// Without a BOM, and with U+FFFD for the bytes of a legacy code page.
    Utf8,
}

impl Source {
    pub fn read(
        builder: &Builder,
        path: &Path,
        language: &Language,
        encoding: Encoding,
    ) -> Result<Source> {
        let (saved, text) = (files::read(path)?, text::read(path)?);
        let (mut name, mut bytes, mut main_class) = (language.file_name(path), saved.clone(), None);
        let is_utf16 = matches!(saved[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        if language.compile.is_none()
            && (saved.starts_with(b"\xef\xbb\xbf") || saved.contains(&b'\r'))
        {
            // No compiler will say whether it can take these, and a shell cannot.
            bytes.clear();
            text::tidy(&saved[..], &mut bytes)?;
        } else if is_utf16 || name.ends_with(".java") {
            bytes = text::bytes(path)?;
        }
        if encoding == Encoding::Utf8 {
            bytes = text.clone().into();
        }
        if name.ends_with(".java") {
            let outline = java::outline(&text);
            name = outline.public_class.map_or(name, |class| format!("{class}.java"));
            main_class = outline.main_class;
        }
        // rustc could not otherwise link a lone file to `kit`.
        if builder.workspace.is_some()
            && name.ends_with(".rs")
            && bundle::rust::uses_crate(&text, "kit").unwrap_or(false)
        {
            bytes = bundle::rust::bundle(builder, path, &text).map_or(bytes, Vec::from);
        }
        let is_changed = name != files::name(path) || bytes != saved;
        Ok(Source {
            original: path.into(),
            substitute: is_changed.then_some((name, bytes)),
            main_class,
        })
    }

    pub fn path(&self, out: &Path) -> PathBuf {
        self.substitute
            .as_ref()
            .map_or(self.original.clone(), |(name, _)| out.join(STAGED).join(name))
    }

    /// Writes the substitutes, among links to the modules that lay beside the originals.
    pub fn stage(sources: &[Source], language: &Language, out: &Path) -> Result<()> {
        for source in sources {
            if let Some((_, bytes)) = &source.substitute {
                files::create(&source.path(out), bytes)?;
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

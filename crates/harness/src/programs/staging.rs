//! One source file as the compiler should see it, which is not always as it was saved.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::builder::Builder;
use super::languages::Language;
use super::{bundle, entry, java, legacy_comments, rust_paths};
use crate::model::tokens::Syntax;
use crate::sys::aliases::Aliases;
use crate::sys::{disk, files, text};

/// The folder of a build that holds the substitutes.
pub const STAGED: &str = "source";
/// The extensions of sources whose compilers refuse any other bytes, even in a comment.
const NEED_UTF8: [&str; 5] = ["go", "java", "py", "py3", "rs"];

#[derive(Clone, PartialEq)]
pub struct Source {
    pub original: PathBuf,
    /// A file name and contents to use in its place, if it will not do as it is.
    pub substitute: Option<(String, Vec<u8>)>,
    pub main_class: Option<String>,
}

impl Source {
    pub fn read(builder: &Builder, path: &Path, language: &Language) -> Result<Source> {
        let (saved, text) = (files::read(path)?, text::read(path)?);
        let (mut name, mut bytes, mut main_class) = (language.file_name(path), saved.clone(), None);
        let syntax = Syntax::of(files::extension(name.as_ref()));
        let is_utf16 = matches!(saved[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        if language.compile.is_none()
            && (saved.starts_with(b"\xef\xbb\xbf") || saved.contains(&b'\r'))
        {
            // No compiler will say whether it can take these, and a shell cannot.
            bytes.clear();
            text::tidy(&saved[..], &mut bytes)?;
        } else if is_utf16 || name.ends_with(".java") || syntax == Syntax::Unknown {
            bytes = text::bytes(path)?;
        }
        if NEED_UTF8.contains(&files::extension(name.as_ref())) {
            bytes = legacy_comments::blank(bytes, syntax);
        }
        if name.ends_with(".java") {
            let outline = java::outline(&text);
            name = outline.public_class.map_or(name, |class| format!("{class}.java"));
            main_class = outline.main_class;
        }
        // rustc could not otherwise link a lone file to `kit`.
        if builder.workspace.is_some()
            && name.ends_with(".rs")
            && rust_paths::uses_crate(&text, "kit").unwrap_or(false)
            && str::from_utf8(&bytes).is_ok()
        {
            bytes = bundle::rust::Parts::of(builder, path, &text)
                .and_then(|parts| parts.join())
                .map_or(bytes, Vec::from);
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
        let is_header = |path: &Path| matches!(files::extension(path), "h" | "hh" | "hpp");
        for source in sources.iter().filter(|source| source.substitute.is_some()) {
            for sibling in files::children(files::parent(&source.original))?
                .iter()
                .filter(|path| path.is_dir() || language.owns(path) || is_header(path))
            {
                // A substitute that has the name already is the one to keep.
                let _ =
                    disk::symlink(sibling, source.path(out).with_file_name(files::name(sibling)));
            }
        }
        Ok(())
    }

    /// What leads from the substitutes, and the links beside them, back to the user's files.
    pub fn aliases(sources: &[Source], out: &Path) -> Aliases {
        let mut aliases = Aliases::default();
        let staged = || sources.iter().filter(|source| source.substitute.is_some());
        for source in staged() {
            let (copy, original) = (source.path(out), &source.original);
            aliases.add(copy.display(), original.display());
            // A stack trace of Java's has only the name.
            aliases
                .add(format!("({}:", files::name(&copy)), format!("({}:", files::name(original)));
        }
        if let Some(source) = staged().next() {
            aliases.add(out.join(STAGED).display(), files::parent(&source.original).display());
        }
        aliases
    }

    /// The topmost one named `main`, or else the only one that no other mentions.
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
        let mains = sources.iter().filter(|source| entry::is_main(&source.original));
        let named = mains.min_by_key(|source| entry::depth(&source.original));
        named.or_else(|| match sources.iter().filter(is_unmentioned).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        })
    }
}

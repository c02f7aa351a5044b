//! The crates that Cargo is asked to build, or is asked about.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::{Origin, Program};
use crate::sys::manifest;

pub struct Crate {
    pub package: String,
    /// `None` for the package's library.
    pub binary: Option<String>,
    pub edition: u16,
    /// The folder of the package for which it is built.
    pub built_in: PathBuf,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binary {
    pub package: String,
    pub name: String,
    pub source: PathBuf,
    /// The names of all the binaries of its package.
    siblings: Vec<String>,
    /// Its package's folder, unless it is of our workspace.
    pub dir: Option<PathBuf>,
}

impl Binary {
    pub fn of(program: &Program) -> Option<Binary> {
        let Origin::Cargo { package, binary, source, siblings } = program.origin.clone() else {
            return None;
        };
        Some(Binary { package, name: binary, source, siblings, dir: None })
    }

    pub fn in_package(dir: &Path, package: &str, name: &str, source: &Path) -> Binary {
        Binary {
            package: package.into(),
            name: name.into(),
            source: source.into(),
            siblings: Vec::new(),
            dir: Some(dir.into()),
        }
    }

    pub fn as_crate(&self) -> Result<Crate> {
        let built_in = self.dir.clone().unwrap_or_default();
        let (package, binary) = (self.package.clone(), Some(self.name.clone()));
        Ok(Crate { package, binary, edition: manifest::edition(&built_in)?, built_in })
    }

    /// Whether building both at once could also build a namesake of this one in the other's
    /// package. The two would be written to the same file.
    pub fn collides_with(&self, other: &Binary) -> bool {
        self.package != other.package && other.siblings.contains(&self.name)
    }
}

//! Making a solver crate. A half-made one would break Cargo for the whole workspace, so it is
//! put together elsewhere and renamed into place.

use std::path::PathBuf;

use anyhow::Result;

use crate::model::Workspace;
use crate::sys::{files, text};

pub const TEMPLATE: &str = include_str!("../../../templates/main.rs");
const MANIFEST: &str = include_str!("../../../templates/manifest.toml");
/// Cargo keeps these for its own folders, and refuses binaries named so.
const RESERVED: [&str; 4] = ["build", "deps", "examples", "incremental"];

/// Returns its main source.
pub fn create(
    workspace: &Workspace,
    name: &str,
    main: &[u8],
    dependencies: &str,
) -> Result<PathBuf> {
    let manifest = MANIFEST.replace("{package}", &package_name(workspace, name)?) + dependencies;
    let solver = workspace.solvers().join(name);
    files::create_folder(&solver, &workspace.staging(), |staged| {
        files::create(&staged.join("Cargo.toml"), manifest.as_bytes())?;
        files::create(&staged.join("src/main.rs"), main).map(drop)
    })?;
    Ok(solver.join("src/main.rs"))
}

/// The problem's name, with a prefix if Cargo forbids it or another package has it.
fn package_name(workspace: &Workspace, name: &str) -> Result<String> {
    let mut manifests = vec![workspace.root.join("Cargo.lock"), workspace.kit().join("Cargo.toml")];
    manifests.extend(
        files::children(&workspace.solvers())?.iter().map(|solver| solver.join("Cargo.toml")),
    );
    let known: String = manifests.iter().filter_map(|path| text::read(path).ok()).collect();
    let is_taken =
        |name: &str| RESERVED.contains(&name) || known.contains(&format!("name = \"{name}\""));
    let mut package = if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("p{name}")
    } else {
        name.into()
    };
    while is_taken(&package) {
        package.insert_str(0, "p-");
    }
    Ok(package)
}

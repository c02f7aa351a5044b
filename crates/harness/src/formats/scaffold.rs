//! Making a solver crate. A half-made one would break Cargo for the whole workspace, so it is
//! put together elsewhere and renamed into place.

use anyhow::{Result, ensure};

use super::{SETTINGS_FILE, Settings};
use crate::model::{Events, Workspace};
use crate::sys::{files, text};

const TEMPLATE: &str = include_str!("../../templates/main.rs");
const MANIFEST: &str = include_str!("../../templates/manifest.toml");
const OWN_TEMPLATE: &str = ".judge/template.rs";
/// Cargo keeps these for its own folders, and refuses binaries named so.
const RESERVED: [&str; 4] = ["build", "deps", "examples", "incremental"];

/// Makes whichever of the crate and problem.toml is missing, and says so.
pub fn complete(
    workspace: &Workspace,
    name: &str,
    settings: &Settings,
    events: &Events,
) -> Result<()> {
    check_name(name)?;
    let solver = workspace.solvers().join(name);
    let is_new = !solver.exists();
    let own = workspace.root.join(OWN_TEMPLATE);
    let source = if is_new && own.exists() { text::read(&own)? } else { TEMPLATE.into() };
    files::create(
        &workspace.cases().join(name).join(SETTINGS_FILE),
        settings.to_toml()?.as_bytes(),
    )?;
    if is_new {
        let manifest = MANIFEST.replace("{package}", &package_name(workspace, name)?);
        files::create_folder(&solver, &workspace.staging(), |staged| {
            files::create(&staged.join("Cargo.toml"), manifest.as_bytes())?;
            files::create(&staged.join("src/main.rs"), source.as_bytes()).map(drop)
        })?;
        let made = [solver.join("src/main.rs"), workspace.cases().join(name)];
        events.note(format!("created {}", made.map(|path| files::shown(&path)).join(" and ")));
    }
    Ok(())
}

pub fn check_name(name: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '가'..='힣');
    ensure!(
        (1..=64).contains(&name.chars().count())
            && name.chars().all(allowed)
            && !name.starts_with(['-', '_']),
        "`{name}` cannot name a problem; use up to 64 letters, digits, `-` and `_`, such as `abc300-a`"
    );
    Ok(())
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

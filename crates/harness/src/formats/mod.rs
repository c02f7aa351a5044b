//! Problems as they lie on disk. Each format is read into the same finished `Problem`.

mod beside;
pub mod cases;
pub mod companion;
mod draft;
mod finish;
pub mod flat;
mod folder;
mod home;
mod icpc;
mod load;
pub mod lookup;
mod merge;
mod naming;
mod near_misses;
mod part;
mod polygon;
pub mod scaffold;
mod search;
mod settings;
mod site;
mod sites;
mod source;
pub mod statement;
mod subtasks;
mod yaml;

pub use beside::cph::records_in as cph_records_in;
pub use finish::Overrides;
pub use home::{Home, problem_meant_by, workspace_around_here};
pub use icpc::write as package;
pub use settings::{SETTINGS_FILE, Settings, parse_tolerance};
pub use site::Site;
pub use source::Source;

pub const SHAPE_FILE: &str = "input.shape";

/// Whether a folder has a file that only a problem's folder would.
fn is_marked(dir: &std::path::Path) -> bool {
    [SETTINGS_FILE, SHAPE_FILE].iter().any(|file| dir.join(file).exists())
}

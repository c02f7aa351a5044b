//! Catching what Cargo misses. It goes by modification times, so an older file that is moved over
//! a source leaves the old program in place.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use serde_json::Value;

use crate::programs::dependencies::Listed;
use crate::programs::stamp::Stamp;
use crate::sys::files;

/// The packages with an artifact that was not made from its sources as they now are.
///
/// `messages` are those of a run of Cargo in `root` that began at `started`.
pub fn stale_packages(
    messages: &[Value],
    root: &Path,
    stamps: &Path,
    started: SystemTime,
) -> Result<Vec<String>> {
    let mut stale = Vec::new();
    for message in messages.iter().filter(|message| message["reason"] == "compiler-artifact") {
        let (Some(package), Some(artifact)) =
            (message["package_id"].as_str(), message["filenames"][0].as_str())
        else {
            continue;
        };
        let built_now = (message["fresh"] == false).then_some(started);
        let entry = Path::new(message["target"]["src_path"].as_str().unwrap_or_default());
        let is_build_script = message["target"]["kind"][0] == "custom-build";
        if package.starts_with("path+")
            && !is_build_script
            && !is_current(artifact.as_ref(), entry, root, stamps, built_now)?
        {
            stale.push(package.to_string());
        }
    }
    Ok(stale)
}

/// The Rust files of a local package that a message is about.
pub fn sources(message: &Value, root: &Path) -> Vec<std::path::PathBuf> {
    let is_local =
        message["package_id"].as_str().is_some_and(|package| package.starts_with("path+"));
    let (Some(manifest), Some(entry), true) =
        (message["manifest_path"].as_str(), message["target"]["src_path"].as_str(), is_local)
    else {
        return Vec::new();
    };
    let listed = message["executable"]
        .as_str()
        .and_then(|binary| Listed::read(&Path::new(binary).with_extension("d"), root));
    // A build that failed lists nothing.
    let blamed = message["message"]["spans"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|span| Some(root.join(span["file_name"].as_str()?)));
    listed
        .unwrap_or_default()
        .files
        .into_iter()
        .chain([manifest.into(), entry.into()])
        .chain(blamed)
        .collect()
}

/// What Cargo reused and what it built, for `-v`.
pub fn describe(messages: &[Value], stale: &[String]) -> String {
    let targets = |is_fresh: bool| {
        let artifacts = messages.iter().filter(|message| message["fresh"] == is_fresh);
        Vec::from_iter(artifacts.filter_map(|artifact| artifact["target"]["name"].as_str()))
    };
    format!(
        "Cargo reused {:?} and built {:?}; it missed a change in {stale:?}",
        targets(true),
        targets(false)
    )
}

fn is_current(
    artifact: &Path,
    entry: &Path,
    root: &Path,
    stamps: &Path,
    built_now: Option<SystemTime>,
) -> Result<bool> {
    let Some(built) = artifact.metadata().ok().filter(|file| file.len() > 0) else {
        return Ok(false);
    };
    let hash = xxhash_rust::xxh3::xxh3_64(artifact.as_os_str().as_encoded_bytes());
    let (path, built) = (stamps.join(format!("{hash:016x}")), built.modified()?);
    let is_of_this_build = built_now.is_none()
        && path.metadata().and_then(|file| file.modified()).is_ok_and(|stamped| stamped >= built);
    if let Some(stamp) = Stamp::read(&path).filter(|_| is_of_this_build) {
        return Ok(stamp.first_change().is_none());
    }
    // It is new, or the user's own Cargo built it.
    let stem = files::stem(artifact);
    let name = if files::extension(artifact).is_empty() {
        &stem
    } else {
        stem.strip_prefix("lib").unwrap_or(&stem)
    };
    let listed = Listed::read(&artifact.with_file_name(format!("{name}.d")), root);
    // Cargo lists no files for a binary if another of the batch failed.
    let mut sources =
        listed.map_or_else(|| files::below(files::parent(entry)), |listed| Ok(listed.files))?;
    sources.retain(|file| !file.starts_with(files::parent(files::parent(artifact))));
    let stamp = Stamp::of(&sources.into_iter().collect());

    let is_current = stamp.newest < Some(built_now.unwrap_or(built));
    if is_current {
        stamp.write(&path)?;
    }
    Ok(is_current)
}

//! Unpacking a zip of cases into a scratch folder.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use zip::ZipArchive;

use crate::model::units::{self, GIB, MIB};
use crate::sys::cancel::Cancel;
use crate::sys::{file_names, files};

const MOST_ENTRIES: usize = 100_000;
const MOST_BYTES: u64 = 4 * GIB;
const DEEPEST: usize = 32;

pub struct Unpacked {
    /// Inside any folders that merely wrap the contents.
    pub root: PathBuf,
    /// Entries that were left out, and why.
    pub rejected: Vec<String>,
    /// The code page that the names were read in, if they are not UTF-8.
    pub guessed_encoding: Option<&'static str>,
}

pub fn unpack(zip: &Path, into: &Path, cancel: &Cancel) -> Result<Unpacked> {
    let shown = zip.display();
    let mut archive = ZipArchive::new(BufReader::new(files::open(zip)?)).with_context(|| {
        format!("{shown} is neither a folder nor a zip file; unpack it, and import the folder")
    })?;
    ensure!(
        archive.len() <= MOST_ENTRIES,
        "{shown} has more than {MOST_ENTRIES} entries; unpack the part you need"
    );
    ensure!(
        !archive.has_duplicate_names(),
        "{shown} holds two files of one name; unpack the one you mean"
    );
    let mut total = 0u64;
    // Windows writes names in its own code page, and macOS in UTF-8, both without saying so.
    let (mut detector, mut is_utf8) = (EncodingDetector::new(Iso2022JpDetection::Deny), true);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        total = total.saturating_add(entry.size());
        if str::from_utf8(entry.name_raw()).is_err() {
            detector.feed(&[entry.name_raw(), b"\n"].concat(), false);
            is_utf8 = false;
        }
    }
    // A few short names fit many code pages. Korean is the likeliest among this judge's users.
    let code_page = detector.guess(Some(b"kr"), Utf8Detection::Deny);
    let limit = units::size(MOST_BYTES);
    ensure!(
        total <= MOST_BYTES,
        "{shown} unpacks to {}, past the limit of {limit}; unpack the part you need",
        units::size(total)
    );

    let mut rejected = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive
            .by_index(index)
            .with_context(|| format!("cannot unpack {shown}; unpack it, and import the folder"))?;
        let name = String::from_utf8(entry.name_raw().to_vec())
            .unwrap_or_else(|_| code_page.decode_without_bom_handling(entry.name_raw()).0.into())
            .replace('\\', "/");
        if !file_names::stays_inside(&name)
            || name.contains('\0')
            || name.matches('/').count() > DEEPEST
        {
            rejected
                .push(format!("{name}: its path leads outside the folder, or too deep into it"));
        } else if let Err(forbidden) = file_names::check(&name) {
            rejected.push(format!("{name}: {forbidden}"));
        } else if entry.is_symlink() {
            rejected.push(format!(
                "{name}: a symlink; unpack the zip and import the folder to follow it"
            ));
        } else if !entry.is_dir() {
            let size = entry.size();
            extract(&mut entry, size, &into.join(&name), cancel)
                .with_context(|| format!("cannot unpack {name} from {shown}"))?;
        }
    }
    Ok(Unpacked {
        root: unwrap_folders(into)?,
        rejected,
        guessed_encoding: (!is_utf8).then(|| code_page.name()),
    })
}

fn extract(entry: &mut impl Read, declared: u64, path: &Path, cancel: &Cancel) -> Result<()> {
    files::create_dir(files::parent(path))?;
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            anyhow::anyhow!("another entry has that name, perhaps in other letter case; rename one")
        }
        _ => error.into(),
    })?;
    let mut written = 0;
    while let count @ 1.. = io::copy(&mut entry.take(MIB), &mut file)? {
        cancel.check()?;
        written += count;
        ensure!(written <= declared, "it is larger than the archive says");
    }
    Ok(())
}

fn unwrap_folders(dir: &Path) -> Result<PathBuf> {
    let mut children = files::children(dir)?;
    children.retain(|child| files::name(child) != "__MACOSX");
    match &children[..] {
        [only] if only.is_dir() && !matches!(&*files::name(only), "in" | "input") => {
            unwrap_folders(only)
        }
        _ => Ok(dir.into()),
    }
}

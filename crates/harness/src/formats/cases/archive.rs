//! Unpacking a zip of cases into a scratch folder, and packing one.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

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
}

/// Whatever its name: an ICPC package may be called `.kpp`.
pub fn is_one(path: &Path) -> bool {
    path.is_file()
        && files::open(path).is_ok_and(|file| ZipArchive::new(BufReader::new(file)).is_ok())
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
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_data(index)?.size());
    }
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
        let name = escaped(entry.name_raw());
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
    Ok(Unpacked { root: unwrap_folders(into)?, rejected })
}

/// The folder's files lie at the top of the zip, where DOMjudge looks for them.
pub fn pack(dir: &Path, zip: &mut File, cancel: &Cancel) -> Result<()> {
    let mut writer = ZipWriter::new(zip);
    for file in files::below(dir)? {
        cancel.check()?;
        let mode = if matches!(&*files::name(&file), "build" | "run") { 0o755 } else { 0o644 };
        let options =
            SimpleFileOptions::default().unix_permissions(mode).compression_level(Some(1));
        writer.start_file(
            files::with_slashes(file.strip_prefix(dir)?),
            options.large_file(files::size(&file)? >= 2 * GIB),
        )?;
        io::copy(&mut files::open(&file)?, &mut writer)?;
    }
    Ok(writer.finish().map(drop)?)
}

/// A zip does not say which code page a name is in, so one that is not UTF-8 is spelt like `%B0%A1`.
fn escaped(name: &[u8]) -> String {
    let part = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => {
            let before = [&0].into_iter().chain(bytes);
            String::from_iter(bytes.iter().zip(before).map(|(&byte, before)| {
                // In Shift JIS, the second byte of a character may be that of `\`.
                match byte.is_ascii() && byte != b'%' && (byte != b'\\' || before.is_ascii()) {
                    true => char::from(byte).to_string(),
                    false => format!("%{byte:02X}"),
                }
            }))
        }
    };
    Vec::from_iter(name.split(|&byte| byte == b'/').map(part)).join("/").replace('\\', "/")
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

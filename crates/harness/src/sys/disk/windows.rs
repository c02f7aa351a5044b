//! Files, on Windows.

#![allow(unsafe_code)]

use std::fs::{self, File};
use std::os::windows::fs::{FileExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
};

use super::revision::Revision;
use crate::sys::digest::Digest;
use crate::sys::paths::{self, RealPath};

pub const NULL_DEVICE: &str = "NUL";
/// What [`widen_stack`] gives a program. Each of its threads reserves as much by default.
pub const STACK: u32 = 256 << 20;
/// A file's times are in ticks since 1601.
const TICKS_IN_A_SECOND: i64 = 10_000_000;
const UNIX_EPOCH: i64 = 11_644_473_600 * TICKS_IN_A_SECOND;

pub fn cache_folder() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

pub fn settings_folder() -> Option<PathBuf> {
    env::var_os("APPDATA").map(PathBuf::from)
}

pub fn memory_file(dir: &Path) -> io::Result<File> {
    tempfile::tempfile_in(dir)
}

/// Fails outside Developer Mode. A copy would not do: a cached build would miss its changes.
pub fn symlink(original: &Path, link: PathBuf) -> io::Result<()> {
    if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) }
}

/// What to lock in order to lock a folder. Only files can be locked, so one stands for it.
pub fn folder_lock(dir: &Path) -> io::Result<File> {
    let mut name = Digest::default();
    name.add(dir.real_path()?.as_os_str().as_encoded_bytes());
    let locks = cache_folder().unwrap_or_else(env::temp_dir).join("judge-harness-locks");
    fs::create_dir_all(&locks)?;
    let path = locks.join(format!("{:x}", name.finish()));
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Being open is enough. A lock would keep even this process from reading it by name.
pub fn claim(_file: &File) {}

/// Acts if no process has the file open, or has locked the folder. None can lock it until that is done.
pub fn if_abandoned(path: &Path, act: impl FnOnce()) {
    if !path.is_dir() {
        if !is_held_open(path) {
            act();
        }
    } else if let Ok(lock) = folder_lock(path)
        && lock.try_lock().is_ok()
    {
        act();
    }
}

/// Whether its being open keeps a file from being replaced.
pub fn is_held_open(path: &Path) -> bool {
    path.is_file() && File::options().read(true).share_mode(0).open(path).is_err()
}

/// A copy, since a running link would keep the original from being rebuilt.
pub fn keep_executable(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).and_then(|_| widen_stack(to))
}

/// Sets the field that a linker's `/STACK` does, so that no linker's own flag has to be known.
/// What is not a PE image is left alone.
pub fn widen_stack(executable: &Path) -> io::Result<()> {
    const SIGNATURE_OFFSET_AT: u64 = 0x3c;
    const STACK_RESERVE_AFTER_SIGNATURE: u64 = 24 + 72;
    let file = match File::options().read(true).write(true).open(executable.with_extension("exe")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    let word = |at| {
        let mut bytes = [0; 4];
        file.seek_read(&mut bytes, at).map(|_| bytes)
    };
    let signature = u64::from(u32::from_le_bytes(word(SIGNATURE_OFFSET_AT)?));
    let reserve = signature + STACK_RESERVE_AFTER_SIGNATURE;
    if word(signature)? == *b"PE\0\0" && u32::from_le_bytes(word(reserve)?) < STACK {
        file.seek_write(&STACK.to_le_bytes(), reserve)?;
    }
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    let extension = paths::extension(path).to_ascii_lowercase();
    ["exe", "com", "bat", "cmd"].contains(&&*extension) && path.is_file()
}

/// Whether it is a compiled program or library.
pub fn is_machine_code(path: &Path) -> bool {
    ["exe", "dll"].contains(&&*paths::extension(path).to_ascii_lowercase())
}

/// There is no such permission, so this only fails if there is no such file.
pub fn make_executable(path: &Path) -> io::Result<()> {
    path.metadata().map(drop)
}

pub fn sync_file_system(_file: &Path) -> Option<io::Result<()>> {
    None
}

pub fn launch_obstacle(_path: &Path) -> Option<String> {
    None
}

impl Revision {
    pub fn of(path: &Path) -> Option<Revision> {
        let file = File::options().access_mode(FILE_READ_ATTRIBUTES).open(path).ok()?;
        let length = file.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let mut times = FILE_BASIC_INFO::default();
        let (into, size) = ((&raw mut times).cast(), size_of::<FILE_BASIC_INFO>() as u32);
        // SAFETY: the structure is the one for that class, and the size is its own.
        if unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, into, size) }
            == 0
        {
            return None;
        }
        let FILE_BASIC_INFO { CreationTime, LastWriteTime, ChangeTime, .. } = times;
        // FAT has no time of change, and rounds the others to as much as two seconds.
        let ticks = match ChangeTime {
            0 => CreationTime.max(LastWriteTime) + 2 * TICKS_IN_A_SECOND,
            _ => ChangeTime,
        };
        let changed = Duration::from_nanos((ticks - UNIX_EPOCH).max(0) as u64).saturating_mul(100);
        Some(Revision {
            mark: format!("{CreationTime}:{length}:{LastWriteTime}:{ChangeTime}"),
            changed: SystemTime::UNIX_EPOCH + changed,
        })
    }
}

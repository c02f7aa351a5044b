//! Files, on Linux and macOS.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::revision::Revision;

pub const NULL_DEVICE: &str = "/dev/null";

pub fn cache_folder() -> Option<PathBuf> {
    Some(env::home_dir()?.join(".cache"))
}

pub fn settings_folder() -> Option<PathBuf> {
    Some(env::home_dir()?.join(".config"))
}

/// A nameless file that, on Linux, costs no entry in the file system's journal.
pub fn memory_file(dir: &Path) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(file) = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(file.into());
    }
    tempfile::tempfile_in(dir)
}

/// `None` on a system that cannot do it in one call.
#[cfg(target_os = "linux")]
pub fn sync_file_system(file: &Path) -> Option<io::Result<()>> {
    Some(File::open(file).and_then(|file| Ok(rustix::fs::syncfs(file)?)))
}

#[cfg(not(target_os = "linux"))]
pub fn sync_file_system(_file: &Path) -> Option<io::Result<()>> {
    None
}

/// What to lock in order to lock a folder.
pub fn folder_lock(dir: &Path) -> io::Result<File> {
    File::open(dir)
}

/// Marks a file as in use for as long as it is open.
pub fn claim(file: &File) {
    let _ = file.lock();
}

/// Acts if no process has claimed the file, or locked the folder. None can until that is done.
pub fn if_abandoned(path: &Path, act: impl FnOnce()) {
    if let Ok(file) = File::open(path)
        && file.try_lock().is_ok()
    {
        act();
    }
}

/// Whether its being open keeps a file from being replaced, which it never does here.
pub fn is_held_open(_path: &Path) -> bool {
    false
}

/// A second name for an executable, which outlasts a rebuild of the first.
pub fn keep_executable(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// The monitor sets a program's stack as it starts it, so the file needs no change.
pub fn widen_stack(_executable: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// Whether it is a compiled program or library.
pub fn is_machine_code(path: &Path) -> bool {
    const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let start = start_of(path);
    MAGIC.iter().any(|magic| start.starts_with(magic))
}

fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}

/// Why a file that is marked as executable cannot be started all the same.
pub fn launch_obstacle(path: &Path) -> Option<String> {
    let start = start_of(path);
    let Some(line) = start.strip_prefix(b"#!") else {
        return (!is_machine_code(path)).then(|| "it has no `#!` line".into());
    };
    let line = String::from_utf8_lossy(line);
    let words = line.split('\n').next()?.split([' ', '\t']);
    let mut words =
        words.filter(|word| !word.is_empty() && !word.starts_with('-') && !word.contains('='));
    let first = words.next().unwrap_or_default();
    let interpreter = if first.ends_with("/env") { words.next().unwrap_or(first) } else { first };
    which::which(interpreter)
        .err()
        .map(|_| format!("its `#!` line names `{interpreter}`, which is not installed"))
}

impl Revision {
    pub fn of(path: &Path) -> Option<Revision> {
        let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
        // Where times are whole seconds, or pairs of them, they have been rounded down.
        let rounding = if file.ctime_nsec() == 0 { 2 } else { 0 };
        let changed =
            Duration::new(file.ctime().max(0) as u64 + rounding, file.ctime_nsec() as u32);
        Some(Revision {
            mark: format!("{}:{}:{}", file.ino(), file.len(), changed.as_nanos()),
            changed: SystemTime::UNIX_EPOCH + changed,
        })
    }
}

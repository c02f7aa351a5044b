//! All in which the systems' files differ.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod revision;

pub use os::*;
pub use revision::Revision;

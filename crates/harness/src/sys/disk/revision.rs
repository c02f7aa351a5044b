//! Telling that a file has changed.

use std::time::SystemTime;

/// What changes whenever a file is written or replaced, even by an older one.
pub struct Revision {
    pub mark: String,
    /// No earlier than the change.
    pub changed: SystemTime,
}

//! Proof that a file is one that we wrote, and that nobody has changed since. Only such a file is
//! replaced unasked.
//!
//! A format that has room for it carries a seal, which holds on any machine. For the others, a
//! receipt is kept among the judge's own files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::{self, Digest, RealPath};

/// Stands in a text where its seal is to go.
pub const BLANK_SEAL: &str = "judge-harness:00000000000000000000000000000000";
const LABEL: &str = "judge-harness:";
/// No report or bundle is larger, so a larger file need not be read.
const LARGEST: u64 = 1 << 30;

/// Writes the files that the user names, and knows them again.
#[derive(Clone, Default)]
pub struct Ownership {
    /// The judge's own folder.
    pub state: Option<PathBuf>,
}

impl Ownership {
    /// Whether writing there would lose nothing.
    pub fn may_replace(&self, path: &Path) -> bool {
        if path.symlink_metadata().is_err() || files::is_a_stream(path) {
            return true;
        }
        let is_ours = |old: Vec<u8>| {
            old.is_empty()
                || is_sealed(&old)
                || self.receipt(path, &old).is_some_and(|receipt| receipt.exists())
        };
        files::size(path).is_ok_and(|size| size <= LARGEST) && files::read(path).is_ok_and(is_ours)
    }

    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        files::replace(path, contents)?;
        if let Some(receipt) = self.receipt(path, contents).filter(|_| !is_sealed(contents)) {
            // Without it the file is only kept, which is safe.
            let _ = files::create(&receipt, b"");
        }
        Ok(())
    }

    fn receipt(&self, path: &Path, contents: &[u8]) -> Option<PathBuf> {
        let mut digest = Digest::default();
        digest.add(path.real_path().ok()?.as_os_str().as_encoded_bytes());
        digest.add(contents);
        Some(self.state.as_ref()?.join(format!("receipts/{:032x}", digest.finish())))
    }
}

/// Fills in the last [`BLANK_SEAL`] of a text, if it has one.
pub fn sealed(text: String) -> String {
    match text.rsplit_once(BLANK_SEAL) {
        Some((before, after)) => format!("{before}{}{after}", seal_between(before, after)),
        None => text,
    }
}

fn is_sealed(contents: &[u8]) -> bool {
    let parts = || {
        let text = str::from_utf8(contents).ok()?;
        let (before, rest) = text.split_at(text.rfind(LABEL)?);
        Some((before, rest.split_at_checked(BLANK_SEAL.len())?))
    };
    parts().is_some_and(|(before, (seal, after))| seal == seal_between(before, after))
}

/// Git may change the ends of lines, and that is no edit.
fn seal_between(before: &str, after: &str) -> String {
    let mut digest = Digest::default();
    [before, after].iter().for_each(|part| digest.add(part.replace("\r\n", "\n")));
    format!("{LABEL}{:032x}", digest.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_survives_new_line_ends_and_no_edit() {
        let text = sealed(format!("quoted: {BLANK_SEAL}\n<!-- {BLANK_SEAL} -->\n"));
        assert!(is_sealed(text.as_bytes()) && is_sealed(text.replace('\n', "\r\n").as_bytes()));
        for edited in [format!("{text}a note"), text.replace("quoted", "mine"), BLANK_SEAL.into()] {
            assert!(!is_sealed(edited.as_bytes()), "{edited}");
        }
    }
}

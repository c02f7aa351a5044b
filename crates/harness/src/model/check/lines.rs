//! The `lines` and `exact` checks. On a mismatch, both streams are left at it.

use super::is_space;
use super::stream::Stream;
use std::io;

pub fn matches_exactly(expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
    expected.skip_common(actual)?;
    Ok(expected.peek()?.is_none() && actual.peek()?.is_none())
}

/// Two lines that part somewhere match only if both are blank from there on. An output that has
/// ended counts as blank lines for ever.
pub fn matches(expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
    let is_blank = |byte| byte != b'\n' && is_space(byte);
    loop {
        expected.skip_common(actual)?;
        let blanks = (expected.skip_while(is_blank)?, actual.skip_while(is_blank)?);
        match (expected.peek()?, actual.peek()?) {
            (None, None) => return Ok(true),
            (ours @ (None | Some(b'\n')), theirs @ (None | Some(b'\n'))) => {
                expected.advance(usize::from(ours.is_some()));
                actual.advance(usize::from(theirs.is_some()));
            }
            _ => {
                expected.retreat(blanks.0);
                actual.retreat(blanks.1);
                return Ok(false);
            }
        }
    }
}

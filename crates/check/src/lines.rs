//! The `lines`, `strict` and `exact` checks. On a mismatch, both streams are left at it.

use std::io;

use super::is_space;
use super::stream::Stream;

pub fn matches_exactly(expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
    expected.skip_common(actual)?;
    Ok(expected.peek()?.is_none() && actual.peek()?.is_none())
}

pub fn matches_strictly(expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
    loop {
        expected.skip_common(actual)?;
        let is_within_a_line = expected.is_within_a_line() && actual.is_within_a_line();
        match (line_end(expected)?, line_end(actual)?) {
            (Some(0), Some(0)) => return Ok(true),
            (Some(0), _) | (_, Some(0)) if !is_within_a_line => return Ok(false),
            (Some(ours), Some(theirs)) => {
                expected.advance(ours);
                actual.advance(theirs);
            }
            _ => return Ok(false),
        }
    }
}

/// Its length, if a line or the output ends here.
fn line_end(stream: &mut Stream) -> io::Result<Option<usize>> {
    Ok(match stream.ahead(2)? {
        [] => Some(0),
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    })
}

/// Two lines that part somewhere match only if both are blank from there on. An output that has
/// ended counts as blank lines for ever.
pub fn matches(expected: &mut Stream, actual: &mut Stream) -> io::Result<bool> {
    let is_blank = |byte| byte != b'\n' && is_space(byte);
    loop {
        expected.skip_common(actual)?;
        let (ours, theirs) = common_but_for_line_ends(expected.ahead(1)?, actual.ahead(1)?);
        expected.advance(ours);
        actual.advance(theirs);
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

/// How far two texts agree, apart from a CR or a space before a line break. Where one has that on
/// every line, this passes it several times as fast as a line at a time.
fn common_but_for_line_ends(expected: &[u8], actual: &[u8]) -> (usize, usize) {
    let (mut ours, mut theirs) = (expected, actual);
    while let (Some(&a), Some(&b)) = (ours.first_chunk(), theirs.first_chunk()) {
        let same =
            ((u128::from_le_bytes(a) ^ u128::from_le_bytes(b)).trailing_zeros() / 8) as usize;
        (ours, theirs) = match (&ours[same..], &theirs[same..]) {
            ([b'\r' | b' ', b'\n', ours @ ..], [b'\n', theirs @ ..])
            | ([b'\n', ours @ ..], [b'\r' | b' ', b'\n', theirs @ ..]) => (ours, theirs),
            rest if same == a.len() => rest,
            _ => break,
        };
    }
    (expected.len() - ours.len(), actual.len() - theirs.len())
}

//! Numbers as inputs and shapes spell them. A real is kept as its digits, without the point.

use std::fmt::Write;

/// No number in a shape or an input is larger, so a bound past this says nothing.
pub const LARGEST: i128 = 10i128.pow(30);

/// A number's digits, with zeros added up to `decimals` places. No judge writes `+1`, `01` or `-0`.
pub fn parse(token: &str, decimals: u32) -> Option<i128> {
    if let (0, [b'1'..=b'9', ..], Ok(plain)) = (decimals, token.as_bytes(), token.parse::<i64>()) {
        return Some(plain.into());
    }
    let unsigned = token.strip_prefix('-').unwrap_or(token).as_bytes();
    let point = unsigned.iter().position(|&byte| byte == b'.');
    let (whole, fraction) =
        point.map_or((unsigned, &[][..]), |at| (&unsigned[..at], &unsigned[at + 1..]));
    let padding = decimals.checked_sub(fraction.len().min(99) as u32)?;
    if matches!(whole, [] | [b'0', _, ..])
        || point.is_some() && fraction.is_empty()
        || whole.len() + decimals as usize > 36
    {
        return None;
    }
    let mut value = 0;
    for &digit in whole.iter().chain(fraction) {
        value = 10 * value + i128::from(digit.is_ascii_digit().then_some(digit & 15)?);
    }
    value *= 10i128.pow(padding);
    let is_negative = unsigned.len() < token.len();
    (value <= LARGEST && (value > 0 || !is_negative || decimals > 0)).then_some(if is_negative {
        -value
    } else {
        value
    })
}

pub fn show(value: i128, decimals: u32) -> String {
    let mut text = String::new();
    write(&mut text, value, decimals);
    text
}

pub fn write(text: &mut String, value: i128, decimals: u32) {
    let _ = match (i64::try_from(value), decimals) {
        // Several times as fast as the wide type.
        (Ok(value), 0) => write!(text, "{value}"),
        (_, 0) => write!(text, "{value}"),
        _ => {
            let (unit, digits) = (10u128.pow(decimals), value.unsigned_abs());
            let (sign, width) = (if value < 0 { "-" } else { "" }, decimals as usize);
            write!(text, "{sign}{}.{:0width$}", digits / unit, digits % unit)
        }
    };
}

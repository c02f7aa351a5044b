//! Times, sizes and counts as people write and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;
pub const DAY: Duration = Duration::from_secs(86_400);

/// A bare number counts seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| (Duration::from_millis(1)..=DAY).contains(time))
        .ok_or_else(|| format!("`{text}` is not a time from 1ms to 24h; write it like 2s or 500ms"))
}

/// A bare number counts mebibytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let bytes = match text.parse::<f64>() {
        Ok(mebibytes) => Some((mebibytes * MIB as f64) as u64),
        Err(_) => text.parse().ok().map(|size: bytesize::ByteSize| size.as_u64()),
    };
    bytes
        .filter(|bytes| (1..=1024 * GIB).contains(bytes))
        .ok_or_else(|| format!("`{text}` is not a size from 1B to 1TiB; write it like 256MiB"))
}

/// A limit, in a form that [`parse_time`] reads back.
pub fn time_limit(time: Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

/// A limit, in a form that [`parse_size`] reads back.
pub fn size_limit(bytes: u64) -> String {
    match bytes {
        _ if bytes.is_multiple_of(MIB) => format!("{}MiB", bytes / MIB),
        _ if bytes.is_multiple_of(KIB) => format!("{}KiB", bytes / KIB),
        _ => format!("{bytes}B"),
    }
}

/// Rounded to the microsecond.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn time(time: Duration) -> String {
    match milliseconds(time) {
        ms if ms < 99.95 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{:.2} s", ms / 1000.0),
    }
}

pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().iec().to_string()
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_back_as_written() {
        for (text, ms) in [("2s", 2000), ("1.5s", 1500), ("250ms", 250), ("0.5", 500)] {
            let time = parse_time(text).unwrap();
            assert_eq!(time, Duration::from_millis(ms));
            assert_eq!(parse_time(&time_limit(time)), Ok(time));
        }
        for (text, bytes) in [("256MiB", 256 * MIB), ("64", 64 * MIB), ("1 kB", 1000)] {
            assert_eq!(parse_size(text), Ok(bytes));
            assert_eq!(parse_size(&size_limit(bytes)), Ok(bytes));
        }
    }

    #[test]
    fn senseless_limits_are_refused() {
        for text in ["", "0", "-1", "nan", "inf", "1e300", "soon"] {
            assert!(parse_time(text).is_err() && parse_size(text).is_err(), "{text}");
        }
    }
}

//! Times, sizes and counts as people write and read them.

use std::time::Duration;

pub use judge_common::text::count;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;
pub const DAY: Duration = Duration::from_secs(86_400);

/// A bare number counts seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    const WORDS: [(&str, &str); 10] = [
        ("밀리초", "ms"),
        ("ミリ秒", "ms"),
        ("毫秒", "ms"),
        ("milliseconds", "ms"),
        ("초", "s"),
        ("秒", "s"),
        ("секунды", "s"),
        ("секунда", "s"),
        ("секунд", "s"),
        ("мс", "ms"),
    ];
    let plain = as_typed(text, &WORDS);
    let time = match plain.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&plain).ok(),
    };
    time.filter(|time| (Duration::from_millis(1)..=DAY).contains(time))
        .ok_or_else(|| format!("`{text}` is not a time from 1ms to 24h; write it like 2s or 500ms"))
}

/// A bare number counts mebibytes, and so do "megabytes", as on the judges that print the word.
pub fn parse_size(text: &str) -> Result<u64, String> {
    const WORDS: [(&str, &str); 12] = [
        ("bytes", "byte"),
        ("kilobyte", "kib"),
        ("megabyte", "mib"),
        ("gigabyte", "gib"),
        ("kibibyte", "kib"),
        ("mebibyte", "mib"),
        ("gibibyte", "gib"),
        ("byte", "b"),
        ("메가바이트", "mib"),
        ("メガバイト", "mib"),
        ("мегабайта", "mib"),
        ("мегабайт", "mib"),
    ];
    let plain = as_typed(text, &WORDS);
    let bytes = match plain.parse::<f64>() {
        Ok(mebibytes) => Some((mebibytes * MIB as f64) as u64),
        Err(_) => plain.parse().ok().map(|size: bytesize::ByteSize| size.as_u64()),
    };
    bytes
        .filter(|bytes| (1..=1024 * GIB).contains(bytes))
        .ok_or_else(|| format!("`{text}` is not a size from 1B to 1TiB; write it like 256MiB"))
}

/// From a limit as a statement prints it, such as "2 초 (추가 시간 없음)" or "65,536 KB".
fn as_typed(printed: &str, words: &[(&str, &str)]) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let text = printed.chars().map(narrow).collect::<String>().to_lowercase();
    let text = text.split('(').next().unwrap_or_default().trim();
    let is_thousands = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let text = if text.split(',').skip(1).all(is_thousands) && !text.starts_with("0,") {
        text.replace(',', "")
    } else {
        text.into()
    };
    words.iter().fold(text, |text, (word, unit)| text.replace(word, unit))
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

/// Such as `lines 3, 7-9`.
pub fn line_numbers(lines: &[usize]) -> String {
    const SHOWN_RUNS: usize = 12;
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let mut runs = Vec::from_iter(lines.chunk_by(|a, b| a + 1 == *b).map(run));
    if runs.len() > SHOWN_RUNS {
        runs.splice(SHOWN_RUNS.., ["…".into()]);
    }
    format!("{} {}", if lines.len() == 1 { "line" } else { "lines" }, runs.join(", "))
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
    fn limits_are_read_as_statements_print_them() {
        for text in [
            "2S",
            "2초",
            "2秒",
            "2 초 (추가 시간 없음)",
            "2 Seconds",
            "2.0\u{a0}sec",
            "2,000 MS",
            "２秒",
            "2 секунды",
        ] {
            assert_eq!(parse_time(text), Ok(Duration::from_secs(2)), "{text}");
        }
        for text in
            ["256 megabytes", "256 Mebibytes", "262,144 kilobytes", "256 MIB", "256 мегабайт"]
        {
            assert_eq!(parse_size(text), Ok(256 * MIB), "{text}");
        }
        assert!(parse_time("1,5 s").is_err() && parse_time("0,500 s").is_err());
    }

    #[test]
    fn senseless_limits_are_refused() {
        for text in ["", "0", "-1", "nan", "inf", "1e300", "soon"] {
            assert!(parse_time(text).is_err() && parse_size(text).is_err(), "{text}");
        }
    }
}

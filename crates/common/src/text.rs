//! Users' text as it is quoted in a message.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Escapes whatever a terminal would obey, or XML would refuse.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders || matches!(character, '\u{fffe}' | '\u{ffff}') {
            shown.push_str(&escape(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn escape(character: char) -> String {
    match character {
        '\t' | '\r' | '\n' => character.escape_default().to_string(),
        _ if character.is_ascii() => escape_byte(character as u8),
        _ => character.escape_unicode().to_string(),
    }
}

pub fn escape_byte(byte: u8) -> String {
    format!("\\x{byte:02x}")
}

/// Cuts `text` to `width` columns, ending in an ellipsis if anything is lost.
pub fn shorten(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0).max(1);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The end of a message about a name that does not exist.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => String::new(),
        Some(name) if likeness(name) > 0.75 => format!("; did you mean `{name}`?"),
        Some(_) => {
            known.dedup();
            format!("; there are: {}", shorten(&known.join(", "), 200))
        }
    }
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

//! One spelling for formulas: TeX's commands and the many forms of a sign become a few plain signs.

/// In a formula, only this one parts two names.
pub const HARD_SPACE: &str = "\u{2009}";
/// What each command becomes, with its arguments as `@`. A `#` is an argument that is dropped.
#[rustfmt::skip]
const COMMANDS: [(&str, &[&str]); 26] = [
    ("≤", &["le", "leq", "leqq", "leqslant"]), ("≥", &["ge", "geq", "geqq", "geqslant"]),
    ("<", &["lt"]), (">", &["gt"]), ("≠", &["ne", "neq"]), ("×", &["times", "cdot", "ast"]),
    ("…", &["dots", "ldots", "cdots", "dotsc", "dotsb"]), ("⋮", &["vdots"]),
    ("⇒", &["Rightarrow", "implies", "Longrightarrow"]), ("∉", &["notin"]), ("∈", &["in"]), ("∑", &["sum", "Sigma"]), (" % ", &["bmod", "mod"]), ("~", &["sim"]),
    ("|", &["lvert", "rvert", "vert", "mid", "|"]), ("(", &["lfloor"]), (")", &["rfloor"]),
    ("⦃", &["{", "lbrace"]), ("⦄", &["}", "rbrace"]), ("$", &["(", ")", "[", "]"]),
    (HARD_SPACE, &[",", ";", ":", " ", "\\", "quad", "qquad", "space", "enspace", "thinspace"]),
    ("", &["left", "right", "displaystyle", "limits", "big", "Big", "bigl", "bigr", "!", "rm", "it", "bf", "tt"]),
    (" #", &["hspace", "vspace", "phantom", "color"]), ("((@)/(@))", &["frac", "dfrac", "tfrac"]),
    ("`@`", &["texttt", "mathtt", "t"]),
    ("@", &["mathrm", "mathit", "mathbf", "text", "textrm", "textit", "textbf", "operatorname", "boldsymbol", "bm", "mbox"]),
];
#[rustfmt::skip]
const SIGNS: [(&str, &[&str]); 23] = [
    ("_", &["$$_"]), ("$", &["$$$", "$$"]), ("≤", &["<=", "≦", "⩽", "=<"]), ("≥", &[">=", "≧", "⩾"]), ("≠", &["!=", "\\not=", "\\not =", "\u{338}="]),
    ("…", &["......", ".....", "....", "...", "⋯", "・・・", "···", ". . ."]), ("×", &["·", "⋅", "∙", "∗"]),
    ("-", &["−"]), ("|", &["∣"]), (",", &["{,}", "、"]), ("∑", &["Σ"]), ("~", &["〜", "∼"]),
    ("(", &["⌊"]), (")", &["⌋"]), ("∉", &["\\not\\in", "\\not \\in"]), ("", &["\u{200b}", "\u{2061}"]), ("\\mathrm{", &["{\\rm ", "{\\it "]),
    ("_i", &["ᵢ"]), ("_j", &["ⱼ"]), ("_1", &["₁"]), ("_2", &["₂"]), ("_n", &["ₙ"]), ("'", &["’", "‘", "′", "^\\prime", "^{\\prime}"]),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// No argument is longer, or nested more deeply.
const LONGEST: usize = 4000;
const DEEPEST: usize = 8;

pub fn plain(text: &str) -> String {
    let mut spelled = String::new();
    expand(&respell(text), 0, &mut spelled);
    spelled
}

fn respell(mut rest: &str) -> String {
    let mut text = String::new();
    let digit = |c| SUPERSCRIPTS.chars().position(|own| own == c);
    while let Some(first) = rest.chars().next() {
        let signs =
            SIGNS.iter().filter(|_| !first.is_alphanumeric() || first < 'ぁ' && !first.is_ascii());
        let mut spellings = signs.flat_map(|(sign, all)| all.iter().map(move |own| (*sign, *own)));
        let mut length = first.len_utf8();
        if let Some(end) = rest.strip_prefix('`').and_then(|after| find_near(after, '`')) {
            length = end + 2;
            text.push_str(&rest[..length]);
        } else if let Some((sign, own)) = spellings.find(|(_, own)| rest.starts_with(own)) {
            length = own.len();
            text.push_str(sign);
        } else if digit(first).is_some() {
            length = rest.find(|c| digit(c).is_none()).unwrap_or(rest.len());
            text.push('^');
            text.extend(rest[..length].chars().filter_map(digit).map(|own| own.to_string()));
        } else {
            text.push(match first {
                '！'..='～' => char::from_u32(first as u32 - 0xfee0).unwrap_or(first),
                '𝐴'..='𝑍' => char::from(b'A' + (first as u32 - '𝐴' as u32) as u8),
                '𝑎'..='𝑧' => char::from(b'a' + (first as u32 - '𝑎' as u32) as u8),
                _ if first.is_whitespace() && first != '\n' => ' ',
                _ => first,
            });
        }
        rest = &rest[length..];
    }
    text
}

/// Where a closing quote is, if it is near enough to be one.
pub fn find_near(text: &str, closing: char) -> Option<usize> {
    text.char_indices().take(100).find(|(_, c)| *c == closing).map(|(at, _)| at)
}

fn expand(mut rest: &str, depth: usize, text: &mut String) {
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let letters = after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len());
        let name;
        (name, rest) = after.split_at(letters.max(after.chars().next().map_or(0, char::len_utf8)));
        let known = COMMANDS.iter().find(|(_, names)| names.contains(&name) && depth < DEEPEST);
        let Some((template, _)) = known else {
            text.extend([if letters > 0 { " " } else { "" }, name]);
            continue;
        };
        for sign in template.chars() {
            match sign {
                '@' => expand(argument(&mut rest), depth + 1, text),
                '#' => _ = argument(&mut rest),
                _ => text.push(sign),
            }
        }
    }
    text.push_str(rest);
}

/// Takes a group in braces, or else one letter.
pub fn argument<'a>(rest: &mut &'a str) -> &'a str {
    let (text, mut depth) = (rest.trim_start(), 0);
    let Some(inside) = text.strip_prefix('{') else {
        let letter;
        (letter, *rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
        return letter;
    };
    let closing = inside.char_indices().take(LONGEST).find(|&(_, c)| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth < 0
    });
    let end = closing.map_or(inside.floor_char_boundary(LONGEST), |(at, _)| at);
    *rest = &inside[end + usize::from(closing.is_some())..];
    &inside[..end]
}

//! Text and formulas, as LaTeX that is sure to mean them.

/// Those that LaTeX knows with its AMS packages, and that read or write nothing.
const COMMANDS: &str = "alpha approx ast bar begin beta big Big bigl bigr bigoplus binom bmod boldsymbol bot cap cdot \
    cdots circ colon cos cup ddots deg delta Delta dfrac displaystyle div dots dotsb dotsc ell emptyset end epsilon equiv \
    eta exists exp forall frac gamma Gamma gcd ge geq geqq geqslant gets gg hat hspace iff implies in infty int lambda land \
    langle lbrace lbrack lceil ldots le left leftarrow Leftarrow leftrightarrow Leftrightarrow leq leqq leqslant lfloor lim \
    limits ll ln lnot log lor lvert mapsto mathbb mathbf mathcal mathit mathrm mathsf mathtt max mid min mod mu ne neg neq \
    nmid not notin omega Omega operatorname oplus otimes overbrace overline overrightarrow phi Phi pi pm pmod prime prod psi \
    qquad quad rangle rbrace rbrack rceil rfloor rho right rightarrow Rightarrow rm rvert setminus sigma Sigma sim simeq sin \
    sqrt star subset subseteq sum supset tan tau text textbf textit textrm texttt tfrac theta Theta tilde times to \
    underbrace underline varepsilon varnothing varphi vdots vec vee vert wedge xi zeta";
const ENVIRONMENTS: [&str; 8] =
    ["aligned", "array", "bmatrix", "cases", "gathered", "matrix", "pmatrix", "vmatrix"];
#[rustfmt::skip]
const SIGNS: [(&str, &str); 36] = [
    ("≤", "\\le "), ("≦", "\\le "), ("≥", "\\ge "), ("≧", "\\ge "), ("≠", "\\ne "), ("×", "\\times "), ("·", "\\cdot "),
    ("⋅", "\\cdot "), ("…", "\\ldots "), ("⋮", "\\vdots "), ("⋯", "\\cdots "), ("−", "-"), ("→", "\\to "), ("∑", "\\sum "),
    ("⌊", "\\lfloor "), ("⌋", "\\rfloor "), ("⌈", "\\lceil "), ("⌉", "\\rceil "), ("∈", "\\in "), ("∉", "\\notin "),
    ("⊕", "\\oplus "), ("∞", "\\infty "), ("√", "\\surd "), ("≈", "\\approx "), ("≡", "\\equiv "), ("←", "\\gets "),
    ("∪", "\\cup "), ("∩", "\\cap "), ("⊆", "\\subseteq "), ("∧", "\\land "), ("∨", "\\lor "), ("∅", "\\emptyset "),
    ("∏", "\\prod "), ("⩽", "\\le "), ("⩾", "\\ge "), ("∣", "\\mid "),
];
/// Each with the mark that sets it, and the plain letters in the same order.
const SCRIPTS: [(&str, char, &str); 2] =
    [("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ", '^', "0123456789+-nik"), ("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₘ", '_', "0123456789+-ijknm")];

/// For a formula, if it is a letter that the usual fonts lack.
fn as_math(letter: char) -> Option<String> {
    let script = SCRIPTS.iter().find_map(|(raised, mark, plain)| {
        Some(format!(
            "{{}}{mark}{}",
            plain.chars().nth(raised.chars().position(|own| own == letter)?)?
        ))
    });
    script.or_else(|| {
        SIGNS
            .iter()
            .find(|(sign, _)| sign.starts_with(letter))
            .map(|(_, command)| command.to_string())
    })
}

pub fn plain(text: &str) -> String {
    let escaped = |(before, letter): (char, char)| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        // LaTeX would join the two into another sign.
        '<' | '>' => format!("{letter}\\/"),
        '-' | ',' | '`' | '\'' if before == letter => format!("\\/{letter}"),
        // It would be taken for the start of an option.
        '[' => "{[}".into(),
        _ if letter.is_control() => " ".into(),
        _ => as_math(letter).map_or(letter.into(), |math| format!("${}${{}}", math.trim_end())),
    };
    [' '].into_iter().chain(text.chars()).zip(text.chars()).map(escaped).collect()
}

/// As [`plain`], with quotes that open.
pub fn prose(text: &str) -> String {
    plain(text).replace(" \"", " ``")
}

pub fn literal(text: &str) -> String {
    format!("\\texttt{{{}}}", plain(text).replace("  ", " ~"))
}

/// One that is not sure to compile is set as it was typed, and noted as `odd`.
pub fn formula(tex: &str, delimiters: [&str; 2], odd: &mut Vec<String>) -> String {
    // Only this kind may stand inside a formula.
    let nested = tex.replace("{align}", "{aligned}").replace("{align*}", "{aligned}");
    let mut begun = nested.split("\\begin{").skip(1).flat_map(|rest| rest.split('}').next());
    let mut is_sound = begun.all(|name| ENVIRONMENTS.contains(&name));
    let (mut latex, mut depth, mut rest) = (String::new(), 0, nested.trim());
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let name = after.split(|own: char| !own.is_ascii_alphabetic()).next().unwrap_or_default();
        let escaped = name.len().max(after.chars().next().map_or(0, char::len_utf8));
        let token;
        (token, rest) = rest.split_at(if letter == '\\' { 1 + escaped } else { letter.len_utf8() });
        depth += i32::from(token == "{") - i32::from(token == "}");
        let math = as_math(letter);
        latex += match token {
            "\\lt" => "<",
            "\\gt" => ">",
            "\\bm" => "\\boldsymbol",
            "#" => "\\#",
            "%" => "\\%",
            "&" if !tex.contains("\\begin") => "\\&",
            _ => {
                let is_known =
                    letter != '\\' || name.is_empty() || COMMANDS.split(' ').any(|own| own == name);
                is_sound &= is_known && depth >= 0 && !matches!(token, "\\" | "$");
                math.as_deref().unwrap_or(token)
            }
        };
    }
    if latex.is_empty() {
        return latex;
    } else if is_sound && depth == 0 && !latex.ends_with(['_', '^']) {
        return format!("{}{latex}{}", delimiters[0], delimiters[1]);
    }
    odd.push(tex.into());
    literal(tex)
}

/// A formula stands between dollars, and a literal between backticks.
pub fn with_formulas(text: &str, odd: &mut Vec<String>) -> String {
    let text = text.replace("$$$", "$").replace("$$", "$").replace("\\(", "$").replace("\\)", "$");
    let (mut latex, mut rest) = (String::new(), &*text);
    while let Some(at) = rest.find(['$', '`']) {
        let (before, mark, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
        latex += &with_scripts(before, odd);
        // As in "from $5 to $10".
        let is_no_price = |(_, later): &(&str, &str)| {
            mark == "`" || !later.starts_with(|own: char| own.is_ascii_digit())
        };
        let piece;
        (piece, rest) = match after.split_once(mark).filter(is_no_price) {
            Some((inner, later)) if mark == "`" => (literal(inner), later),
            Some((inner, later)) => (formula(inner, ["$", "$"], odd), later),
            None => (plain(mark), after),
        };
        latex += &piece;
    }
    latex + &with_scripts(rest, odd)
}

/// HTML's raised and lowered text has become `^{…}` and `_{…}`.
fn with_scripts(mut text: &str, odd: &mut Vec<String>) -> String {
    let mut latex = String::new();
    while let Some(start) = ["^{", "_{"].iter().filter_map(|mark| text.find(mark)).min()
        && let Some(length) = text[start..].find('}')
    {
        let script = format!("{{}}{}", &text[start..=start + length]);
        latex += &(prose(&text[..start]) + &formula(&script, ["$", "${}"], odd));
        text = &text[start + length + 1..];
    }
    latex + &prose(text)
}

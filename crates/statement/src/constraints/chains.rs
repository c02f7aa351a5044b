//! The chains of comparisons that a shape says in another way than a statement does.

use super::formulas::Positions;
use super::{Reading, Scoped, Translator};
use crate::layout::{Form, names};
use crate::text::{COMPARISONS, Kind, Token, formula};

/// A shape has no longer number.
const MOST_DIGITS: u32 = 30;

/// A bound, and 1 if it is strict.
type End<'a> = (&'a [Token], u8);

struct Chain<'a> {
    links: Vec<&'a [Token]>,
    signs: Vec<&'a str>,
}

impl<'a> Chain<'a> {
    fn new(tokens: &'a [Token]) -> Chain<'a> {
        let is_sign = |own: &Token| own.is_any(&COMPARISONS);
        let signs = tokens.iter().filter(|own| is_sign(own)).map(|own| own.text.as_str());
        Chain { links: tokens.split(is_sign).collect(), signs: signs.collect() }
    }

    /// The names and the two ends of `1 ≤ a, b < 9`.
    fn as_bounds(&self) -> Option<(Vec<&'a Token>, [End<'a>; 2])> {
        let ([low, names, high], [a @ ("≤" | "<"), b @ ("≤" | "<")]) =
            (&self.links[..], &self.signs[..])
        else {
            return None;
        };
        let names = Vec::from_iter(names.iter().filter(|own| !own.is(",")));
        let ends = [(*low, u8::from(*a == "<")), (*high, u8::from(*b == "<"))];
        names.iter().all(|own| own.is_named()).then_some((names, ends))
    }
}

impl Translator<'_> {
    pub(super) fn chain(&self, scoped: &Scoped) -> Vec<Reading> {
        let (chain, sentence) = (Chain::new(&scoped.promise.captures[0]), scoped.sentence());
        // A shape's `/` rounds down, which would loosen a lower bound.
        let lower = if matches!(chain.signs[0], "≤" | "<") { chain.links[0] } else { &[] };
        if lower.iter().any(|own| own.is("/")) && chain.links.len() > 2 {
            return Vec::new();
        }
        let respelled =
            self.digits(&chain, sentence).or_else(|| self.long_numbers(&chain, sentence));
        if let Some(constraints) = respelled.or_else(|| self.differing(&chain, sentence)) {
            return vec![Reading::new(constraints)];
        }
        let stated = [Positions::AsStated, Positions::All].map(|own| self.fill("$1", scoped, own));
        stated
            .into_iter()
            .chain([self.ordered(&chain, sentence)])
            .flatten()
            .map(Reading::new)
            .collect()
    }

    /// `x_i ≠ x_j or y_i ≠ y_j`
    pub(super) fn either_differs(&self, scoped: &Scoped) -> Option<Vec<String>> {
        let chains = Vec::from_iter(scoped.promise.captures.iter().map(|own| Chain::new(own)));
        let side = |at: usize| {
            chains
                .iter()
                .map(|own| (own.signs == ["≠"]).then(|| own.links[at]))
                .collect::<Option<Vec<_>>>()
        };
        Some(vec![self.unequal(&side(0)?, &side(1)?, scoped.sentence())?])
    }

    fn differing(&self, chain: &Chain, sentence: usize) -> Option<Vec<String>> {
        let ([a, b], ["≠"]) = (&chain.links[..], &chain.signs[..]) else { return None };
        let [left, right] = [a, b].map(|own| formula::members(own));
        let is_plain = left.len() == 1 && a[0].text != b[0].text;
        let text = self.unequal(&left, &right, sentence).filter(|_| !is_plain)?;
        // Sets have no order.
        Some(vec![if a[0].is("{") { text.replace("distinct", "simple") } else { text }])
    }

    /// `0 ≤ A_1 < A_2 < … < A_N ≤ 9`
    fn ordered(&self, chain: &Chain, sentence: usize) -> Option<Vec<String>> {
        let dots = chain.links.iter().position(|own| matches!(own, [own] if own.is("…")))?;
        let [name] = chain.links.get(dots.checked_sub(1)?)? else { return None };
        let is_element =
            |link: &&[Token]| matches!(link, [own] if own.text == name.text || own.is("…"));
        let (first, last) =
            (chain.links.iter().position(is_element)?, chain.links.iter().rposition(is_element)?);
        let order = match chain.signs[first..last]
            .iter()
            .all(|own| *own == chain.signs[first])
            .then(|| chain.signs[first])?
        {
            "<" => "increasing",
            "≤" => "sorted",
            ">" => "decreasing",
            "≥" => "nonincreasing",
            _ => return None,
        };
        let label = &names::resolve(name, &self.fields, sentence).pop()?.field.label;
        let mut constraints = vec![format!("{label} is {order}")];
        let link = |at: usize| match (first..=last).contains(&at) {
            true => Some(label.clone()),
            false => self.spell_one(chain.links[at], sentence, Positions::All),
        };
        for at in (0..first).chain(last..chain.signs.len()) {
            constraints.push(format!("{} {} {}", link(at)?, chain.signs[at], link(at + 1)?));
        }
        Some(constraints)
    }

    /// `1 ≤ c_{i,j} ≤ 9`, of digits that are written without spaces.
    fn digits(&self, chain: &Chain, sentence: usize) -> Option<Vec<String>> {
        let (names, [(low, above), (high, below)]) = chain.as_bounds()?;
        let digit = |end| formula::value(end, &|_| None).filter(|own| (0..=10).contains(own));
        let (low, high) = (digit(low)? + i64::from(above), digit(high)? - i64::from(below));
        let alphabet = |name: &&Token| {
            let field = names::resolve(name, &self.fields, sentence).pop()?.field;
            let is_digit = matches!(field.form, Form::Letters(_)) && high < 10;
            is_digit.then(|| format!("{} in \"{low}-{high}\"", field.label))
        };
        names.iter().map(alphabet).collect()
    }

    /// `1 ≤ N < 10^{200000}`
    fn long_numbers(&self, chain: &Chain, sentence: usize) -> Option<Vec<String>> {
        let (names, [([low], above), ([ten, power, exponent @ ..], _)]) = chain.as_bounds()? else {
            return None;
        };
        let digits = formula::value(exponent, &|_| None)
            .filter(|own| *own >= MOST_DIGITS.into() && ten.is("10") && power.is("^"))?;
        let zero = match (low.kind, low.text.as_str(), above) {
            (Kind::Number, "0", 0) => "0|",
            (Kind::Number, "0", 1) | (Kind::Number, "1", 0) => "",
            _ => return None,
        };
        let spelling = |name: &&Token| {
            let label = self.spell_one(std::slice::from_ref(name), sentence, Positions::All)?;
            Some([
                format!("{label} matches \"{zero}[1-9][0-9]*\""),
                format!("|{label}| <= {digits}"),
            ])
        };
        Some(names.iter().map(spelling).collect::<Option<Vec<_>>>()?.concat())
    }
}

//! Parsing the ranges of a line's indices, as in `(1 <= i < j <= N)`.

use judge_common::Sorting;

use super::chain::Chain;
use super::elements::{Element, Subscript, USUAL_LETTERS};
use super::formula::Formula;
use super::lex::{Kind, Token};
use crate::Mistake;
use crate::expr::{Comparison, Expr, Operator, Relation};

#[derive(Default)]
pub struct Ending {
    ranges: Vec<(char, Range)>,
    /// What is no end of a range, such as `i < j` or `i != K`.
    pub others: Vec<Comparison>,
}

/// Both ends belong to it.
#[derive(Clone, Default)]
pub struct Range {
    pub first: Option<Expr>,
    pub last: Option<Expr>,
}

impl Range {
    pub fn plus(self, offset: i128) -> Range {
        let [first, last] = [self.first, self.last].map(|end| end.map(|end| end.plus(offset)));
        Range { first, last }
    }
}

impl Ending {
    pub fn range(&self, letter: char) -> Range {
        let stated = self.ranges.iter().filter(|(own, _)| *own == letter).map(|(_, range)| range);
        let tightest = |end: fn(&Range) -> Option<Expr>, operator| {
            stated
                .clone()
                .filter_map(end)
                .reduce(|a, b| if a == b { a } else { a.join(operator, b) })
        };
        Range {
            first: tightest(|range| range.first.clone(), Operator::Max),
            last: tightest(|range| range.last.clone(), Operator::Min),
        }
    }

    fn add(&mut self, comparison: Comparison) {
        let Comparison(left, relation, right) = &comparison;
        let (letter, end, is_upper) = match (left, right) {
            _ if *relation == Relation::Unequal => return self.others.push(comparison),
            (&Expr::Letter(letter), end) if end.letters().is_empty() => (letter, end, true),
            (end, &Expr::Letter(letter)) if end.letters().is_empty() => (letter, end, false),
            _ => return self.others.push(comparison),
        };
        let inwards = i128::from(*relation == Relation::Below) * if is_upper { -1 } else { 1 };
        let end = |applies: bool| {
            (applies || *relation == Relation::Equal).then(|| end.clone().plus(inwards))
        };
        self.ranges.push((letter, Range { first: end(!is_upper), last: end(is_upper) }));
    }
}

impl Formula<'_, '_> {
    /// Statements put a constraint in parentheses, after its name, and end one with its ranges.
    pub fn strip_parentheses(&mut self) -> Result<(), Mistake> {
        while let Some((before, inside)) = last_parentheses(self.cursor.tokens)
            && inside.iter().any(Token::compares)
        {
            let named = |token: &Token| self.shape.lookup(token.name()?).map(|(id, _)| id);
            self.cursor.tokens = inside;
            match before {
                [] => {}
                [name]
                    if named(name).is_some()
                        && inside.iter().any(|own| named(own) == named(name)) => {}
                _ => {
                    self.ranges_after(before)?;
                    self.cursor.tokens = before;
                }
            }
        }
        Ok(())
    }

    fn ranges_after(&mut self, body: &[Token]) -> Result<(), Mistake> {
        let is_subscript = |name: &str| {
            let mut written = body.iter().filter_map(|token| self.shape.lookup(token.name()?));
            written.any(|(_, subscript)| subscript.contains(name))
                || body.windows(2).any(|pair| pair[0].is("[") && pair[1].is(name))
        };
        let letter = |name: &str| {
            let letter = name.parse().ok().filter(char::is_ascii_lowercase)?;
            let is_usual = USUAL_LETTERS.contains(&letter) && is_subscript(name);
            (is_usual || self.shape.lookup(name).is_none()).then_some(letter)
        };
        let own = self.cursor.tokens.iter().filter_map(|token| letter(token.name()?)).collect();
        let earlier = std::mem::replace(&mut self.letters, own);
        self.prefers_letters = true;
        while ["for", "all", "each", "every"].iter().any(|filler| self.cursor.eat(filler)) {}
        if self.cursor.tokens.iter().any(|token| token.is("...") || token.is(".")) {
            self.enumeration()?;
        } else {
            self.chains()?.into_iter().try_for_each(|chain| self.add_range(chain))?;
        }
        self.prefers_letters = false;
        self.letters.extend(earlier);
        match self.cursor.tokens {
            [] => Ok(()),
            _ => Err(self.cursor.mistake("the range should end here; write it as `(1 <= i <= N)`")),
        }
    }

    /// `i = 1, 2, ..., N`
    fn enumeration(&mut self) -> Result<(), Mistake> {
        let unknown_form = self.cursor.mistake("write this range as `(1 <= i <= N)`");
        let Expr::Letter(letter) = self.sum()?.expr else { return Err(unknown_form) };
        self.cursor.expect("=")?;
        let (mut listed, mut leaps) = (vec![self.sum()?], 0);
        while matches!(self.cursor.peek(), Some(Kind::Sign("," | "." | "..."))) {
            self.cursor.eat(",");
            let mut is_leap = false;
            while self.cursor.eat(".") || self.cursor.eat("...") {
                is_leap = true;
            }
            self.cursor.eat(",");
            let next = self.sum()?;
            if !is_leap && self.shape.gap(&next.expr, &listed[listed.len() - 1].expr) != Some(1) {
                return Err(unknown_form);
            }
            leaps += usize::from(is_leap);
            listed.push(next);
        }
        let are_plain = listed.iter().all(|own| own.decimals == 0 && own.expr.letters().is_empty())
            && std::mem::take(&mut self.elements).iter().all(Element::is_plain);
        if !are_plain || leaps != 1 {
            return Err(unknown_form);
        }
        let [first, last] = [listed.first(), listed.last()].map(|end| Some(end?.expr.clone()));
        let range = Range { first, last };
        self.ending.ranges.push((letter, range));
        Ok(())
    }

    pub fn add_range(&mut self, chain: Chain) -> Result<(), Mistake> {
        let is_plain = chain.operands().all(|operand| {
            operand.term.decimals == 0 && operand.elements.iter().all(Element::is_plain)
        });
        let comparisons = Vec::from_iter(chain.pairs().map(|(a, sign, b)| a.compare(sign, b)));
        if !is_plain || chain.has_dots() || comparisons.iter().any(|own| own.letters().is_empty()) {
            return Err(chain.place.mistake("only the range of an index goes here, as in `(1 <= i <= N)`; put other conditions after `if`, or on a line of their own"));
        }
        comparisons.into_iter().for_each(|comparison| self.ending.add(comparison));
        Ok(())
    }

    /// A letter that is no name's subscript is that of the names which repeat most deeply, as in
    /// `A < i`. One that is left over would be a range without effect.
    pub fn attach_letters(&self, mut elements: Vec<&mut Element>) -> Result<(), Mistake> {
        let mut loose = self.mentioned.clone();
        loose.retain(|&(letter, _)| !elements.iter().any(|element| element.has_letter(letter)));
        loose.order_by_key(|&(letter, _)| letter);
        loose.dedup_by_key(|(letter, _)| *letter);
        let Some(&(letter, place)) = loose.last() else { return Ok(()) };
        let depth = elements.iter().map(|element| self.shape.depth(element)).max().unwrap_or(0);
        elements.retain(|element| self.shape.depth(element) == depth);
        let is_bare = elements.iter().all(|element| element.subscripts.is_empty());
        let are_usual = loose.iter().zip(USUAL_LETTERS).all(|(own, usual)| own.0 == usual);
        if is_bare && are_usual && loose.len() <= depth {
            for element in elements {
                element.subscripts.extend(loose.iter().map(|own| Subscript::Running(own.0, 0)));
            }
            Ok(())
        } else if depth > 0 && USUAL_LETTERS.contains(&letter) {
            Err(place.mistake(format!("`{letter}` is the index of no name on this line; use the letter of the subscript, or remove it")))
        } else {
            Err(self.shape.unknown(&letter.to_string(), place))
        }
    }
}

/// What comes before the parentheses that end the tokens, and what is in them.
fn last_parentheses(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let mut depth = 0;
    tokens.last().filter(|last| last.is(")"))?;
    let open = tokens.iter().rposition(|token| {
        depth += i32::from(token.is(")")) - i32::from(token.is("("));
        depth == 0
    })?;
    Some((&tokens[..open], &tokens[open + 1..tokens.len() - 1]))
}

//! Short ways for a program to write the parts of a tree.

use super::*;

impl Field {
    pub fn value(name: &str) -> Field {
        Field::Value(name.into(), Place::default())
    }
}

impl Constraint {
    pub fn new(claim: Claim, origin: Origin) -> Constraint {
        Constraint { claim, ranges: Vec::new(), origin }
    }
}

impl Claim {
    /// `A is sorted`, or `u v is simple, connected`.
    pub fn is(subject: &[&str], properties: &[Property]) -> Claim {
        let subject = subject.iter().map(|name| Mention::new(name)).collect();
        Claim::Is { subjects: vec![subject], is_of_table: false, properties: properties.into() }
    }

    /// `a <= b`
    pub fn compare(a: impl Into<Formula>, sign: Sign, b: impl Into<Formula>) -> Claim {
        Chain::pair(a, sign, b).into()
    }

    /// `if t = 2: l <= r`
    pub fn only_if(premise: Chain, chain: Chain) -> Claim {
        Claim::Comparisons { premises: vec![premise], any_of: vec![vec![chain]] }
    }

    /// `S in "a-z"`
    pub fn among(name: &str, options: Options) -> Claim {
        Claim::In(vec![Mention::new(name)], options)
    }
}

impl From<Chain> for Claim {
    fn from(chain: Chain) -> Claim {
        Claim::Comparisons { premises: Vec::new(), any_of: vec![vec![chain]] }
    }
}

impl Chain {
    pub fn new(links: Vec<Vec<Formula>>, signs: &[Sign]) -> Chain {
        Chain { links, signs: signs.into(), place: Place::default() }
    }

    pub fn pair(a: impl Into<Formula>, sign: Sign, b: impl Into<Formula>) -> Chain {
        Chain::new(vec![vec![a.into()], vec![b.into()]], &[sign])
    }
}

impl Formula {
    pub fn number(digits: i128, decimals: u32) -> Formula {
        let size = Formula::Number(digits.abs(), decimals);
        if digits < 0 { Formula::Negative(Box::new(size)) } else { size }
    }

    /// `|S|`
    pub fn length(name: &str) -> Formula {
        Formula::Size(Box::new(name.into()))
    }

    pub fn join(self, operator: Operator, other: impl Into<Formula>) -> Formula {
        Formula::Binary(operator, Box::new([self, other.into()]), Place::default())
    }
}

impl From<&str> for Formula {
    fn from(name: &str) -> Formula {
        Formula::Name(Mention::new(name))
    }
}

impl From<i128> for Formula {
    fn from(number: i128) -> Formula {
        Formula::number(number, 0)
    }
}

impl Mention {
    pub fn new(name: &str) -> Mention {
        Mention { name: name.into(), ..Mention::default() }
    }
}

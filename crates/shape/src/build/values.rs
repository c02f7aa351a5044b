//! Choosing one number or word.

use super::{Builder, MOST_VALUES, Unmet};
use crate::number::LARGEST;
use crate::spelling::{Alphabet, Spelling};
use crate::{Id, Node, Part, ROOT, Span};

/// Where nothing bounds how often something repeats, it is at most this often.
const OPEN_COUNT: i128 = 1000;

impl Builder<'_> {
    pub(super) fn value(&mut self, id: Id, wish: &Node) -> Result<Node, Unmet> {
        let variable = &self.shape.variables[id];
        let node = match (variable.spelling(), wish) {
            (None, Node::Number(wish)) => Node::Number(self.number(id, Some(*wish))?),
            (None, _) => Node::Number(self.number(id, None)?),
            (Some(spelling), Node::Word(wish)) => {
                Node::Word(self.word(id, spelling, Some(wish))?)
            }
            (Some(spelling), _) => Node::Word(self.word(id, spelling, None)?),
        };
        if variable.is_recalled {
            self.recalled[id].push(node.number());
            self.sides.iter_mut().for_each(|sides| sides.add(id, node.number()));
        }
        self.values_made +=
            if variable.spelling.is_some() { (node.number() as f64 / 8.0).max(1.0) } else { 1.0 };
        self.add_to_sums(id);
        Ok(node)
    }

    pub(super) fn number(&mut self, id: Id, wish: Option<i128>) -> Result<i128, Unmet> {
        let variable = &self.shape.variables[id];
        let span = self.span_within_sums(id, wish.is_none());
        let is_open = variable.is_hidden && wish.is_none() && span.high > LARGEST;
        let high = if is_open { span.low + OPEN_COUNT } else { LARGEST };
        let span = span.within(Span { low: -LARGEST, high });
        let span =
            if variable.traits.is_paired { self.span_within_pairings(id, span) } else { span };
        let mut wanted = wish.unwrap_or_else(|| self.draw(id, self.share_of_range(id, span)));
        if !variable.traits.is_size || wish.is_some() && self.here().room.is_infinite() {
            return self.fix_near(id, wanted, span);
        }
        // A size gives way until what it counts has room.
        loop {
            let before = self.domains.spans.clone();
            let value = self.fix_near(id, wanted, span)?;
            let body = &self.shape.loops[self.here().id].body;
            let needed = self.shape.values_in(body, &self.domains.spans, |span| span.low);
            if needed <= self.here().room || wanted <= span.low {
                let fits = needed + self.values_made <= 3.0 * MOST_VALUES;
                return if fits { Ok(value) } else { Err(Unmet(0)) };
            }
            let share = (self.here().room / needed).sqrt().min(0.95);
            (self.domains.spans, wanted) =
                (before, span.low + ((wanted - span.low) as f64 * share) as i128);
        }
    }

    /// One of `count` options.
    pub(super) fn label(&mut self, id: Id, count: usize) -> usize {
        let (options, position) = (Span { low: 0, high: count as i128 - 1 }, self.here().position);
        self.dice.as_mut().map_or(0, |dice| dice.in_style(id, options, position) as usize)
    }

    pub(super) fn draw(&mut self, id: Id, span: Span) -> i128 {
        let (variable, position) = (&self.shape.variables[id], self.here().position);
        if let Some(size) = self.dice.as_mut().and_then(|dice| dice.aimed_size(id, position.0)) {
            return span.nearest(size);
        }
        if variable.traits.is_size && self.dice.as_ref().is_some_and(|dice| dice.is_largest) {
            return self.largest(id, span);
        }
        let Some(dice) = self.dice.as_mut().filter(|_| span.low < span.high) else {
            return span.nearest(0);
        };
        let bound = variable.traits.indexes.map(|bound| &self.shape.variables[bound]);
        let bounds_others = || {
            self.shape
                .variables
                .iter()
                .any(|other| other.traits.indexes == Some(id) && other.scope != ROOT)
        };
        match &variable.traits {
            traits if !traits.is_size && dice.pattern(id).is_some() => {
                dice.in_style(id, span, position)
            }
            traits if !traits.listed.is_empty() && dice.chance(0.6) => dice.pick(&traits.listed),
            // An input with nothing in it shows little.
            traits if traits.is_size && span.low == 0 && dice.chance(0.8) => {
                dice.count(Span { low: 1, ..span }, bound.is_some())
            }
            traits if traits.is_size => dice.count(span, bound.is_some()),
            _ if dice.is_largest && variable.scope == ROOT && bound.is_none() => span.high,
            // A position in an array is as good anywhere, and the ends come up by chance.
            _ if bound.is_some_and(|bound| bound.traits.is_size) && dice.chance(0.7) => {
                dice.rng.i128(span.low..=span.high)
            }
            _ if variable.scope == ROOT && bounds_others() && dice.chance(0.7) => {
                dice.count(span, false)
            }
            _ => dice.value(id, span, position),
        }
    }

    /// Where sizes compete, as by `N*M <= 10^6` or a sum over the tests, the seed decides who wins.
    fn largest(&mut self, id: Id, span: Span) -> i128 {
        let shape = self.shape;
        let rivals = Vec::from_iter(
            (id + 1..shape.variables.len()).filter(|&later| shape.variables[later].traits.is_size),
        );
        let highs = |spans: &[Span]| Vec::from_iter(rivals.iter().map(|&rival| spans[rival].high));
        let mut options = vec![span.high];
        let before = self.domains.spans.clone();
        if !rivals.is_empty() && self.fix_near(id, span.high, span).is_ok() {
            let body = &shape.loops[self.here().id].body;
            let is_crowded =
                shape.values_in(body, &self.domains.spans, |span| span.high) > self.here().room;
            let counted = body.iter().filter_map(|item| {
                if let Part::Repeat(inner) = item.part { Some(&shape.loops[inner]) } else { None }
            });
            let tests = counted.filter(|repeat| repeat.count.as_variable() == Some(id));
            match tests
                .flat_map(|repeat| &repeat.inner)
                .find_map(|&inner| self.rounds_to_fill_a_sum(inner))
            {
                Some(fewest) => options.extend([fewest; 2]),
                None if is_crowded || highs(&self.domains.spans) != highs(&before) => {
                    options.extend([1, span.high.max(0).isqrt()])
                }
                None => {}
            }
        }
        self.domains.spans = before;
        match &mut self.dice {
            Some(dice) if dice.aim.is_none() => dice.pick(&options),
            // An edge wants few tests and even sides, unless it says otherwise.
            _ => options[options.len() - 1],
        }
    }

    /// Fixes a variable at the nearest value that leaves the others a choice.
    fn fix_near(&mut self, id: Id, wish: i128, span: Span) -> Result<i128, Unmet> {
        let traits = &self.shape.variables[id].traits;
        let wish = span.nearest(wish);
        if traits.is_independent {
            self.domains.spans[id] = Span::of(wish);
            return Ok(wish);
        }
        let (step, remainder) = traits.step;
        let align = |value: i128| {
            if step == 1 { value } else { value - (value - remainder).rem_euclid(step) }
        };
        let around = |distance: i128| {
            [-1, 1].map(|sign| align(wish).saturating_add(sign * distance.saturating_mul(step)))
        };
        let near = (1..3).flat_map(around).chain(traits.listed.iter().copied());
        // Primes are the sparsest values that are met this way.
        let far = (3..300)
            .chain((9..100).map(|bits| 1 << bits))
            .flat_map(around)
            .chain([align(span.low + step - 1), align(span.high)]);
        let mut unmet = Unmet(self.shape.conditions_of(id).last().map_or(0, |last| last.rule));
        for value in
            [align(wish)].into_iter().chain(near).chain(far).filter(|&value| span.contains(value))
        {
            let paired = if traits.is_paired { self.check_pairings(id, value) } else { Ok(()) };
            match paired.and_then(|()| self.domains.assign(id, value)) {
                Ok(()) => return Ok(value),
                Err(rule) => unmet = rule,
            }
        }
        Err(unmet)
    }

    fn word(
        &mut self,
        id: Id,
        spelling: &Spelling,
        wish: Option<&Vec<char>>,
    ) -> Result<Vec<char>, Unmet> {
        let wish = wish.filter(|wish| spelling.alphabet().is_some() || spelling.admits(wish));
        let mut word = match (spelling, wish) {
            (Spelling::Any(alphabet) | Spelling::Letters(alphabet), _) => {
                let length = self.number(id, wish.map(|wish| wish.len() as i128))? as usize;
                let mut word = match (wish, &mut self.dice) {
                    (None, Some(dice)) => dice.word(id, alphabet, length),
                    _ => wish.cloned().unwrap_or_default(),
                };
                word.resize(length, alphabet.letter(0));
                word
            }
            (_, Some(wish)) => wish.clone(),
            (Spelling::OneOf(words), None) => words[self.label(id, words.len())].clone(),
            (Spelling::Matching(pattern), None) => {
                let before = self.domains.spans.clone();
                let (length, mut word) = (self.number(id, None)?, Vec::new());
                let mut rng =
                    self.dice.as_mut().map_or(fastrand::Rng::with_seed(0), |dice| dice.rng.fork());
                pattern.spell(length, &mut rng, &mut word);
                self.domains.spans = before;
                word
            }
        };
        match spelling.alphabet() {
            Some(alphabet) => mend_spaces(&mut word, alphabet),
            None => self.domains.assign(id, word.len() as i128)?,
        }
        Ok(word)
    }
}

/// Spaces at the ends of a line are not read, and few statements allow two in a row.
fn mend_spaces(word: &mut [char], alphabet: &Alphabet) {
    let Some(letter) = alphabet.letters().find(|&letter| letter != ' ') else { return };
    for at in 0..word.len() {
        if word[at] == ' ' && (at == 0 || at + 1 == word.len() || word[at - 1] == ' ') {
            word[at] = letter;
        }
    }
}

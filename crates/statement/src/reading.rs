//! What one sentence promises, and whether anything in it is left over.

use crate::Error;
use crate::layout::blocks;
use crate::page::Block;
use crate::phrases::{self, Phrase, Role};
use crate::sections::{Section, Topic};
use crate::text::{self, Kind, Token};

/// A longer sentence is not read.
const MOST_TOKENS: usize = 400;
/// Left over in a description, these hide no promise.
const CALM_SIGNS: [&str; 6] = ["'", "\"", "?", "/", "…", "&"];

/// No statement has more, outside its samples.
const MOST_PROSE: usize = 200 << 10;

/// All that a statement says, outside its samples.
#[derive(Debug, Default)]
pub struct Description {
    pub sentences: Vec<Sentence>,
    /// The format blocks.
    pub drawings: Vec<String>,
    /// Whether powers may have lost their height, so that `105` may be 10^5.
    pub is_flat: bool,
}

#[derive(Debug)]
pub struct Sentence {
    /// As a person is shown it.
    pub text: String,
    pub topic: Topic,
    pub tokens: Vec<Token>,
    pub phrases: Vec<Phrase>,
    /// Whether it says that something is guaranteed, and does not ask it.
    is_a_guarantee: bool,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Names(Vec<Token>),
    /// The words, the numbers, or whatever the line that was last described holds.
    Words,
    Numbers,
    Unnamed,
}

/// A constraint in the statement's own terms.
#[derive(Clone, Debug)]
pub struct Promise {
    pub meaning: &'static str,
    pub captures: Vec<Vec<Token>>,
    pub subject: Subject,
    /// Whether unknown words stand between it and its subject, and may be the real one.
    pub is_loose: bool,
    /// The sentence's number and the phrase's.
    pub place: (usize, usize),
}

impl Description {
    pub fn new(sections: &[Section], is_flat: bool) -> Result<Description, Error> {
        let is_data =
            |topic| matches!(topic, Topic::Examples | Topic::SampleInput | Topic::SampleOutput);
        let (mut description, mut bytes) = (Description { is_flat, ..Description::default() }, 0);
        for Section { topic, blocks } in sections.iter().filter(|own| !is_data(own.topic)) {
            bytes += blocks.iter().map(|block| block.text().len()).sum::<usize>();
            if bytes > MOST_PROSE {
                return Err(Error::TooLarge);
            }
            let is_drawn = |block: &Block| match block {
                Block::Line(line) => *topic == Topic::Input && blocks::is_drawn(line),
                _ => false,
            };
            for run in blocks.chunk_by(|a, b| is_drawn(a) && is_drawn(b)) {
                let text = Vec::from_iter(run.iter().map(Block::text)).join("\n");
                if is_drawn(&run[0])
                    || *topic == Topic::Input && matches!(run, [Block::Preformatted(_)])
                {
                    description.drawings.push(text);
                } else {
                    let sentences = text::sentences::split(&text);
                    description
                        .sentences
                        .extend(sentences.iter().map(|own| Sentence::new(own, *topic)));
                }
            }
        }
        Ok(description)
    }
}

impl Sentence {
    pub fn new(plain: &str, topic: Topic) -> Sentence {
        let tokens = text::tokens(plain);
        let phrases = if tokens.len() > MOST_TOKENS { Vec::new() } else { phrases::cover(&tokens) };
        let says = |role| phrases::occurs(role, &tokens);
        let is_a_guarantee = says(Role::Promise) && !says(Role::Question);
        let text = text::sentences::quote(plain);
        let mut sentence = Sentence { text, topic, tokens, phrases, is_a_guarantee };
        // "It is not guaranteed that" must not leave what it denies to be enforced.
        if !sentence.is_remark() {
            let denials = sentence.phrases.iter_mut().filter(|own| own.meaning == "denies");
            denials.for_each(|own| own.role = Role::Hedge);
        }
        sentence
    }

    pub fn has(&self, roles: &[Role]) -> bool {
        self.phrases.iter().any(|phrase| roles.contains(&phrase.role))
    }

    /// Whether it has to be enforced or listed.
    pub fn is_about_input(&self) -> bool {
        let is_there = matches!(self.topic, Topic::Input | Topic::Constraints);
        let is_restated = self.topic == Topic::Constraints
            && self.phrases.first().is_some_and(|own| own.meaning == "again");
        (is_there || self.is_a_guarantee) && !self.is_remark() && !is_restated
    }

    /// A sentence that allows something may also forbid: "no two may coincide".
    pub fn is_remark(&self) -> bool {
        let may_forbid =
            self.has(&[Role::Hedge, Role::Promise, Role::Line, Role::Rows, Role::Same])
                || self.phrases.iter().any(|own| own.meaning == "$1" || own.tokens[0].is("only"));
        let mut remarks = self.phrases.iter().filter(|own| own.role == Role::Remark);
        remarks.any(|own| own.meaning.is_empty() || !may_forbid)
    }

    fn is_covered(&self) -> bool {
        !self.phrases.is_empty()
            && !self.has(&[Role::Unknown, Role::Alarm, Role::Hedge])
            && !(0..self.phrases.len()).any(|at| self.is_left_over(at))
    }

    /// Whether it is a name of which nothing is said, as B in "A is a permutation of B".
    fn is_left_over(&self, at: usize) -> bool {
        let tells = |own: &Phrase| {
            matches!(own.role, Role::Claim | Role::Noun | Role::Count | Role::Gloss)
                || own.meaning == "tells"
        };
        let mut later = self.phrases[at + 1..].iter().take_while(|own| own.role != Role::Subject);
        self.phrases[at].role == Role::Subject
            && !self.phrases[at].tokens[0].is_index()
            && !later.any(tells)
            && !self.phrases[..at].last().is_some_and(tells)
    }

    /// What a story tells before it sets a task or a condition. `None` if it tells nothing.
    pub fn before_its_task(&self, is_given: bool) -> Option<Sentence> {
        let task = phrases::position(Role::Task, &self.tokens);
        let tokens = self.tokens[..task.unwrap_or(self.tokens.len())].to_vec();
        let phrases = if task.is_some() { phrases::cover(&tokens) } else { self.phrases.clone() };
        let is_told = (is_given || task.is_none()) && !self.phrases.is_empty();
        is_told.then(|| Sentence { text: self.text.clone(), tokens, phrases, ..*self })
    }

    /// Whether it promises no more than its claims. Unknown words pass only in a description of the
    /// input's lines or names, and only if none of them is of the kind that promises are made of.
    pub fn is_understood(&self) -> bool {
        let describes = [Role::Line, Role::Rows, Role::Same, Role::Test];
        let before_a_gloss = || self.phrases.iter().take_while(|own| own.role != Role::Gloss);
        let has_a_name = |own: &Phrase| {
            own.tokens.iter().any(|own| own.kind != Kind::Word && own.kind != Kind::Sign)
        };
        let explains = self.has(&[Role::Gloss]) && before_a_gloss().any(has_a_name);
        self.is_covered()
            || self.topic == Topic::Input
                && (self.has(&describes) || explains)
                && (0..self.phrases.len()).all(|at| self.is_calm(at))
    }

    fn is_calm(&self, at: usize) -> bool {
        let (phrase, token) = (&self.phrases[at], &self.phrases[at].tokens[0]);
        let mut before = self.phrases[..at].iter().map(|own| own.role);
        let opening =
            before.rfind(|own| matches!(own, Role::Gloss | Role::Line | Role::Rows | Role::Same));
        let explains_a_name = opening == Some(Role::Gloss);
        // A hedge keeps the claims outside brackets from being enforced.
        let drops_a_claim =
            || self.phrases.iter().any(|own| own.role == Role::Claim && !own.is_bracketed);
        match phrase.role {
            Role::Unknown if token.kind == Kind::Number => explains_a_name && !phrase.is_bracketed,
            Role::Unknown => token.kind == Kind::Word || token.is_any(&CALM_SIGNS),
            // It is a promise of its own, which is enforced or listed.
            Role::Alarm if phrase.meaning == "tree" => true,
            Role::Alarm => explains_a_name && phrase.meaning == "mild",
            Role::Hedge => explains_a_name && phrase.meaning == "mild" && !drops_a_claim(),
            role => role != Role::Promise,
        }
    }

    /// `number` is the sentence's own. A claim near a negation or a condition is left out.
    pub fn promises(&self, number: usize) -> Vec<Promise> {
        self.passing_promises(number, true)
    }

    /// Unless it tells what is given, only those that are all of it or stand in brackets.
    pub fn passing_promises(&self, number: usize, is_given: bool) -> Vec<Promise> {
        let is_plain = self.is_covered() || is_given && !self.has(&[Role::Hedge]);
        let (mut promises, mut subject, mut is_loose) = (Vec::new(), Subject::Unnamed, false);
        for (at, phrase) in self.phrases.iter().enumerate() {
            match phrase.role {
                Role::Subject => (subject, is_loose) = (Subject::of(phrase), false),
                Role::Line | Role::Rows | Role::Same => {
                    (subject, is_loose) = (Subject::Unnamed, false)
                }
                Role::Unknown | Role::Gloss => is_loose = true,
                Role::Claim | Role::Noun | Role::Count if !phrase.meaning.is_empty() => {
                    let (subject, is_loose) = match self.described_by(at) {
                        Some(later) => (later, false),
                        None if phrase.role == Role::Noun && is_loose => continue,
                        None => (subject.clone(), is_loose),
                    };
                    let (meaning, captures) = (phrase.meaning, phrase.captures.clone());
                    let promise =
                        Promise { meaning, captures, subject, is_loose, place: (number, at) };
                    promises.extend((is_plain || phrase.is_bracketed).then_some(promise));
                }
                _ => {}
            }
        }
        promises
    }

    /// The names that come right after a phrase such as "distinct positive integers".
    fn described_by(&self, at: usize) -> Option<Subject> {
        let is_attribute = |own: &&Phrase| {
            matches!(own.role, Role::Claim | Role::Noun | Role::Count) || own.meaning == "links"
        };
        let next = self.phrases[at..].iter().find(|own| !is_attribute(own))?;
        (next.role == Role::Subject).then(|| Subject::of(next))
    }
}

impl Subject {
    fn of(phrase: &Phrase) -> Subject {
        match (phrase.meaning, phrase.captures.last()) {
            ("words", _) => Subject::Words,
            ("numbers", _) => Subject::Numbers,
            (_, Some(names)) => Subject::Names(names.clone()),
            (_, None) => Subject::Numbers,
        }
    }
}

//! The lines that the sentences tell of, and what they say that each holds.

use crate::layout::Count;
use crate::phrases::{Phrase, Role};
use crate::reading::Sentence;
use crate::sections::Topic;
use crate::text::Token;

/// No statement tells of more, in a line or of lines.
const MOST: usize = 30;

#[derive(Default)]
pub struct Told {
    pub lines: Vec<Line>,
    pub has_tests: bool,
    /// Whether it says how an input ends that states no count.
    pub has_ending: bool,
    /// Every name of the statement, in small letters.
    names: Vec<String>,
}

#[derive(Default)]
pub struct Line {
    /// The numbers of the sentence and of the phrase that begin it.
    pub place: (usize, usize),
    pub rows: Rows,
    pub items: Vec<Item>,
    /// Whether the text calls it a line. If not, it may go on about the one before.
    pub is_announced: bool,
}

#[derive(Default)]
pub enum Rows {
    #[default]
    One,
    Counted(Count),
    Uncounted,
}

pub enum Item {
    /// A name is introduced where the grammar says that it is given: "contains an integer n".
    Name { name: Token, is_introduced: bool },
    /// So many values, which the names after it may name.
    Values(Count),
    /// One word, of this length if that is told.
    Word(Option<Count>),
}

impl Told {
    pub fn new(sentences: &[Sentence]) -> Told {
        let names = sentences.iter().flat_map(|own| &own.tokens).filter(|own| own.is_named());
        let names = names.map(|own| own.text.to_lowercase()).collect();
        let mut told = Told { names, ..Told::default() };
        for (number, sentence) in sentences.iter().enumerate() {
            if sentence.topic == Topic::Input && told.lines.len() < MOST {
                told.add(sentence, number);
            }
        }
        told.lines.truncate(MOST);
        told.lines.iter_mut().for_each(|line| line.items.truncate(MOST));
        told
    }

    /// This name, or one like it, that the statement has for nothing else.
    pub fn unused(&self, name: &str) -> String {
        let longer = std::iter::successors(Some(name.to_string()), |own| Some(format!("{own}x")));
        longer.take(MOST).find(|own| !self.names.contains(&own.to_lowercase())).unwrap_or_default()
    }

    fn add(&mut self, sentence: &Sentence, number: usize) {
        let says = |meaning| sentence.phrases.iter().any(|own| own.meaning == meaning);
        self.has_tests |= sentence.has(&[Role::Test]) || says("tests");
        self.has_ending |= sentence.has(&[Role::Ending]);
        let tells_of_lines = sentence.has(&[Role::Line, Role::Rows, Role::Same]);
        if !tells_of_lines && !gives_values(sentence) {
            return;
        }
        // Whether this sentence has come to its line, and whether it now only explains it.
        let (mut is_at_line, mut is_gloss) = (false, false);
        for (at, phrase) in sentence.phrases.iter().enumerate() {
            let place = (number, at);
            match phrase.role {
                Role::Line | Role::Rows | Role::Same if !phrase.is_bracketed => {
                    self.begin(phrase, place, is_at_line);
                    (is_at_line, is_gloss) = (true, false);
                }
                Role::Gloss => is_gloss = phrase.meaning != "before",
                _ => {
                    let items = items(&sentence.phrases, at, is_gloss);
                    let is_waiting = self.lines.last().is_some_and(Line::is_waiting);
                    if !items.is_empty() && !std::mem::replace(&mut is_at_line, true) && !is_waiting
                    {
                        self.lines.push(Line { place: (number, 0), ..Line::default() });
                    }
                    if let Some(line) = self.lines.last_mut() {
                        line.items.extend(items);
                    }
                }
            }
        }
    }

    /// Starts a line, unless the phrase says more about the present one.
    fn begin(&mut self, phrase: &Phrase, place: (usize, usize), is_at_line: bool) {
        let rows = match (phrase.role, phrase.meaning, phrase.captures.last()) {
            (Role::Line, ..) | (_, "this", _) => Rows::One,
            (Role::Rows, "last", Some(count)) => Rows::Counted(count.clone()),
            _ => Rows::Uncounted,
        };
        let goes_on = |line: &&mut Line| match (&line.rows, &rows) {
            _ if is_at_line && !line.is_announced || phrase.meaning == "this" => true,
            (Rows::One, Rows::Uncounted) => is_at_line || line.items.is_empty(),
            (Rows::Counted(old), Rows::Counted(new)) => line.is_waiting() && old == new,
            (Rows::Uncounted, Rows::Counted(_)) => is_at_line && line.items.is_empty(),
            (_, Rows::Uncounted) => phrase.role == Role::Same,
            _ => false,
        };
        match self.lines.last_mut().filter(goes_on) {
            Some(line) => {
                line.is_announced = true;
                if matches!((&line.rows, &rows), (Rows::One, _) | (_, Rows::Counted(_))) {
                    line.rows = rows;
                }
            }
            None => self.lines.push(Line { place, rows, items: Vec::new(), is_announced: true }),
        }
    }
}

impl Line {
    /// Whether it is rows of which only the purpose is told so far: "n lines describe the roads".
    fn is_waiting(&self) -> bool {
        !matches!(self.rows, Rows::One) && self.items.iter().all(|own| !own.is_firm())
    }
}

impl Item {
    /// Whether it is surely in the line, and not only mentioned.
    pub fn is_firm(&self) -> bool {
        !matches!(self, Item::Name { is_introduced: false, .. })
    }
}

/// Whether a sentence that mentions no line still says that something is given.
fn gives_values(sentence: &Sentence) -> bool {
    let is_verb = |own: &Phrase| own.meaning == "given" || own.role == Role::Test;
    let has_firm = |at| items(&sentence.phrases, at, false).iter().any(Item::is_firm);
    !sentence.has(&[Role::Promise])
        && (sentence.phrases.iter().any(is_verb) || sentence.has(&[Role::Count]))
        && (0..sentence.phrases.len()).any(has_firm)
}

fn items(phrases: &[Phrase], at: usize, is_gloss: bool) -> Vec<Item> {
    let phrase = &phrases[at];
    let names = |is_introduced| {
        let names = phrase.tokens.iter().filter(|own| own.is_named() && !own.is_index());
        names.map(|own| Item::Name { name: own.clone(), is_introduced }).collect()
    };
    let count = phrase.captures.first().cloned();
    match phrase.role {
        Role::Subject => names(!is_gloss && is_introduced(phrases, at)),
        Role::Claim if phrase.meaning == "$1" => names(false),
        _ if is_gloss || phrase.is_bracketed => Vec::new(),
        Role::Count if phrase.meaning.starts_with("characters") => vec![Item::Word(count)],
        Role::Count => count.map(Item::Values).into_iter().collect(),
        Role::Noun if phrase.meaning.contains("is a word") => vec![Item::Word(None)],
        _ => Vec::new(),
    }
}

/// Whether the names come after a noun, or before their bounds or a Korean subject's particle.
fn is_introduced(phrases: &[Phrase], at: usize) -> bool {
    let is_joiner = |own: &Phrase| {
        own.tokens.iter().all(|own| own.is_any(&[",", "and", "(", ")", ":", "와", "과"]))
    };
    let is_passed = |at: &usize| phrases[*at].is_bracketed || is_joiner(&phrases[*at]);
    let is_bounded = phrases.get(at + 1..at + 3).is_some_and(|next| {
        let is_own = |name: &Token| phrases[at].tokens.iter().any(|own| own.text == name.text);
        next[0].tokens[0].is("(") && next[1].tokens.iter().any(|own| own.is_named() && is_own(own))
    });
    let follows_noun = (0..at).rfind(|at| !is_passed(at)).is_some_and(|at| {
        matches!(phrases[at].role, Role::Noun | Role::Count) || phrases[at].meaning == "given"
    });
    let next = (at + 1..phrases.len()).find(|at| !is_passed(at)).map(|at| &phrases[at]);
    let has_particle = next.is_some_and(|own| own.tokens[0].is_any(&["이", "가"]));
    let is_listed = phrases.get(at + 1).is_some_and(|own| own.tokens[0].is_any(&["와", "과"]));
    let follows_name =
        (0..at).rfind(|at| !is_passed(at)).is_some_and(|at| phrases[at].role == Role::Subject);
    !phrases[at].is_bracketed
        && (is_bounded || follows_noun || follows_name || has_particle || is_listed)
}

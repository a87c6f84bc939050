//! Finding a function without knowing its glyph: from an example of what it does, or from words.

use std::sync::mpsc;
use std::time::Duration;

use burin_eval_core::{Capture, Found, Interrupt, Query, Result, Setup, bail, error, stack};
use burin_glyphs::Meaning;
use burin_ide_core::aloud::Reader;
use burin_ide_core::{Database, Idiom, TextRange, TextSize};

use crate::Hosted;

/// How long a search by example runs, and how much longer it has to hand over what it found.
const SEARCH_TIME: Duration = Duration::from_millis(1400);
const GRACE: Duration = Duration::from_millis(400);

const MAX_MATCHES: usize = 8;

/// Words that say nothing about what is wanted.
const FILLERS: [&str; 22] = [
    "a",
    "an",
    "the",
    "of",
    "to",
    "in",
    "on",
    "how",
    "do",
    "i",
    "get",
    "my",
    "it",
    "for",
    "if",
    "from",
    "into",
    "with",
    "list",
    "array",
    "vector",
    "calculate",
];

/// An idiom or a record of the manifest that some words describe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub code: String,
    pub title: String,
    /// A sentence or two of Markdown.
    pub about: String,
    /// A transcript: input is indented by six spaces, and output isn't.
    pub example: String,
    /// The topic of its help page, if it has one.
    pub topic: Option<&'static str>,
}

impl Hosted {
    /// The shortest functions that turn one or two arguments into a result, all given as code.
    /// It takes up to two seconds.
    pub fn find(&self, arguments: &[&str], result: &str) -> Result<Vec<Found>> {
        self.find_within(arguments, result, SEARCH_TIME)
    }

    /// As [`Self::find`], with the time that the search may take.
    pub fn find_within(&self, arguments: &[&str], result: &str, time: Duration) -> Result<Vec<Found>> {
        let (left, right) = match *arguments {
            [right] => (None, right.into()),
            [left, right] => (Some(left.into()), right.into()),
            _ => bail!(Length, "a search needs one or two arguments, not {}", arguments.len()),
        };
        let has_effect = |idiom: &&Idiom| {
            self.records.meanings.iter().any(|it| !it.effects.is_empty() && idiom.code.contains(it.spelling))
        };
        let idioms = self.language.idioms().iter().filter(|it| it.arguments == arguments.len() && !has_effect(it));
        let mut idioms: Vec<_> = idioms.map(|idiom| idiom.code.clone()).collect();
        idioms.sort();
        idioms.dedup();
        let query = Query { left, right, result: result.into(), idioms };
        let (interrupt, start, (sender, receiver)) = (Interrupt::default(), self.start, mpsc::channel());
        let flag = interrupt.clone();
        let search = move || {
            let mut session = start(Setup::new(Capture::default(), flag));
            session.seal();
            _ = sender.send(session.find(&query));
        };
        stack::spawn(search)?;
        let outcome = receiver.recv_timeout(time).or_else(|_| {
            interrupt.time_out();
            receiver.recv_timeout(GRACE)
        });
        let found = outcome.map_err(|_| error!(Timeout, "the search didn't finish: try a smaller example"))??;
        Ok(found.into_iter().map(|it| Found { words: self.describe(&it, arguments.len()), ..it }).collect())
    }

    /// The name of the idiom that a function is, or else the names of its glyphs.
    fn describe(&self, found: &Found, arguments: usize) -> String {
        let fits = |it: &&Idiom| it.code == found.function && it.arguments == arguments;
        if let Some(idiom) = self.language.idioms().iter().find(fits).filter(|it| it.code.chars().count() > 1) {
            return idiom.name.to_lowercase();
        }
        let mut db = Database::new("", |_| None);
        let file = db.set_text(format!("found.{}", self.records.extension), &*found.call);
        let range = TextRange::at(TextSize::new(found.start as u32), TextSize::of(&*found.function));
        Reader::new(self.language, &db, file).names(range)
    }

    /// The idioms and the records that some words describe, best first.
    pub fn search(&self, words: &str) -> Vec<Match> {
        let wanted = stems(words);
        let idioms = self.language.idioms().iter().map(|it| {
            let fit = fit(&wanted, [&it.name], &it.search, &it.about);
            (if it.code == words.trim() { (usize::MAX, 1) } else { fit }, Match::from(it))
        });
        let spelled = self.records.by_spelling(words.trim());
        let records = self.records.meanings.iter().map(|it| {
            let fit = fit(&wanted, it.roles().into_iter().chain([it.name]), it.search, it.summary());
            (if spelled == Some(it) { (usize::MAX, 2) } else { fit }, Match::from(it))
        });
        let mut all: Vec<_> = idioms.chain(records).filter(|(fit, _)| fit.0 > 0).collect();
        all.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
        // Those that lack a word, or have it only in passing, are shown only if there is nothing better.
        let best = all.first().map_or((0, 0), |(fit, _)| *fit);
        all.into_iter()
            .take_while(|(fit, _)| fit.0 == best.0 && 4 * fit.1 >= best.1)
            .take(MAX_MATCHES)
            .map(|(_, it)| it)
            .collect()
    }
}

/// How many of the wanted words something has, and a score for how prominently.
fn fit(
    wanted: &[String],
    names: impl IntoIterator<Item = impl AsRef<str>>,
    keywords: &[impl AsRef<str>],
    about: &str,
) -> (usize, usize) {
    let names = names.into_iter().map(|it| (stems(it.as_ref()), 4));
    let phrases: Vec<_> =
        names.chain(keywords.iter().map(|it| (stems(it.as_ref()), 3))).chain([(stems(about), 1)]).collect();
    let weight = |word: &String| phrases.iter().filter(|it| it.0.contains(word)).map(|it| it.1).max();
    let weights: Vec<usize> = wanted.iter().filter_map(weight).collect();
    let exact = phrases.iter().filter(|it| it.0 == wanted).map(|it| 2 * it.1).max().unwrap_or(0);
    (weights.len(), weights.iter().sum::<usize>() + exact)
}

/// The words of a text that matter, in lower case and without their commonest endings.
fn stems(text: &str) -> Vec<String> {
    let stem = |word: &str| {
        let stem = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending));
        stem.filter(|stem| stem.len() >= 3).unwrap_or(word).to_owned()
    };
    let text = text.to_lowercase();
    let words: Vec<_> = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let are_all_fillers = words.iter().all(|word| FILLERS.contains(word));
    words.into_iter().filter(|word| are_all_fillers || !FILLERS.contains(word)).map(stem).collect()
}

impl From<&Idiom> for Match {
    fn from(Idiom { name, code, about, example, result, .. }: &Idiom) -> Self {
        let example = format!("      {example}\n{result}");
        Self { code: code.clone(), title: name.clone(), about: about.clone(), example, topic: None }
    }
}

impl From<&Meaning> for Match {
    fn from(meaning: &Meaning) -> Self {
        Self {
            code: meaning.spelling.into(),
            title: meaning.title(),
            about: meaning.summary().replace('\n', " "),
            example: meaning.examples().next().unwrap_or_default().trim_end().into(),
            topic: Some(meaning.spelling),
        }
    }
}

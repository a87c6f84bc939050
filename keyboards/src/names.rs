//! Finds glyphs by name, by the start of a name, and by what they do.

use burin_glyphs::{Category, Character, Language, Manifest, Meaning, typed};

/// Something that the input method can type.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// What goes into the text: a glyph, or a system function's name.
    pub text: &'static str,
    /// Its names, with its character's name first.
    pub names: Vec<&'static str>,
    pub character: Option<&'static Character>,
    pub meaning: &'static Meaning,
}

/// How well a query fits a candidate, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    StartOfName,
    Word,
    StartOfWord,
    Inside,
}

impl Candidate {
    /// A line for a menu: `iota, indices, index-of (Alt+i)`.
    pub fn description(&self) -> String {
        let shortcut = self.character.and_then(Character::shortcut).map(|it| format!(" ({it})"));
        self.names.join(", ") + &shortcut.unwrap_or_default()
    }

    fn fit(&self, query: &str) -> Option<Fit> {
        // Glyphs come before system functions, which can be typed without help.
        let name_fits = if self.character.is_some() { NAME_FITS } else { WORD_FITS };
        let names = self.names.iter().map(|name| (name, name_fits));
        let words = self.meaning.search.iter().map(|word| (word, WORD_FITS));
        let fits = names.chain(words).filter_map(|(text, [whole, start])| match typed(text) {
            text if text == query => Some(whole),
            text if text.starts_with(query) => Some(start),
            text => text.contains(query).then_some(Fit::Inside),
        });
        fits.min()
    }
}

const NAME_FITS: [Fit; 2] = [Fit::Name, Fit::StartOfName];
const WORD_FITS: [Fit; 2] = [Fit::Word, Fit::StartOfWord];

/// All of a language's candidates.
#[derive(Debug, Clone)]
pub struct Names(Vec<Candidate>);

impl Names {
    pub fn new(manifest: &Manifest, language: &Language) -> Self {
        let mut candidates = Vec::new();
        for meaning in language.meanings {
            for text in meaning.spellings() {
                let character = text.parse().ok().and_then(|glyph| manifest.character(glyph));
                let own = (meaning.category == Category::System).then_some(meaning.name);
                let mut names: Vec<_> = character.map(|it| it.name).or(own).into_iter().collect();
                if text == meaning.spelling {
                    names.extend(meaning.roles());
                }
                names.dedup();
                if !names.is_empty() {
                    candidates.push(Candidate { text, names, character, meaning });
                }
            }
        }
        Self(candidates)
    }

    /// The glyph with this name, or the only one with a name that starts so. A name also beats those that merely
    /// extend it, so that `ome` is `omega` although there is an `omega-underbar`.
    pub fn resolve(&self, start: &str) -> Option<&Candidate> {
        let start = Some(typed(start)).filter(|it| !it.is_empty())?;
        // Only a glyph's names count, so that a new system function never makes one ambiguous.
        let glyphs = self.0.iter().filter(|it| it.character.is_some());
        let names = glyphs.flat_map(|it| it.names.iter().map(move |name| (typed(name), it)));
        let names: Vec<_> = names.filter(|(name, _)| name.starts_with(&start)).collect();
        let (shortest, best) = names.iter().min_by_key(|(name, _)| name.len())?;
        names.iter().all(|(name, it)| it.text == best.text || name.starts_with(shortest)).then_some(best)
    }

    /// Everything that fits, best first.
    pub fn search(&self, query: &str) -> Vec<Candidate> {
        let query = typed(query);
        let mut found: Vec<_> = self.0.iter().filter_map(|it| Some((it.fit(&query)?, it))).collect();
        let resolved = self.resolve(&query).map(|it| it.text);
        found.sort_by_key(|&(fit, it)| (resolved != Some(it.text), fit));
        found.into_iter().map(|(_, candidate)| candidate.clone()).collect()
    }
}
